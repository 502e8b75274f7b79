#!/bin/bash
test_description='Stalls of jobs on two nodes, and top without a job'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"
# shellcheck source=tests/lib/cluster/stalls.sh
. "$TESTS/lib/cluster/stalls.sh"

test_expect_success 'a deadlock is told with its whole cycle, and cancelled' '
	mpi-profile init &&
	build $SRUN_MPI stands_still stands_still.c -pthread &&
	is_cancelled deadlock &&
	grep "in MPI_Recv at stands_still.c:$(line_of stands_still.c "MPI_Recv(") in deadlock" err &&
	grep "waits for the next: 0 -> 1 -> 2 -> 3 -> 0" err
'

test_expect_success 'steady steps, and a serial phase of rank 0, ask nothing of Slurm and write nothing to the store' '
	submit "srun $PMI ./stands_still steps 2 && srun $PMI ./stands_still serial-root 2 && ls $STORE/* >stored" \
		--mpi-profile-opts=stall=1s,cancel -N2 -n4 &&
	eventually has_ended && notice_count_is 0 && our_step_count_is 0 && lacks stored -x "$job"
'

test_expect_success 'cancel without a time is refused at submission, unless the site has set one' '
	test_must_fail job srun --mpi-profile-opts=cancel true && grep "this site has set no StallTime" err &&
	test_must_fail job srun --mpi-profile-opts=stall=soon true && grep "stall must be a time" err &&
	configure_profiler StallTime=1s &&
	! stall_job --mpi-profile-opts=cancel $PROGRAM deadlock && says_why_it_ended
'

test_expect_success 'the site is told once, as the user, of a job that has not asked, which is neither told nor ended' '
	provide alert "sh -c '\''{ id -un; printf \"%s\\n\" \"\$@\"; } >>$PWD/alerts'\'' sh" &&
	configure_profiler Default=on StallTime=1s "StallProgram=$SCRATCH/bin/alert" &&
	submit "srun $PMI ./stands_still deadlock" -N2 -n4 &&
	eventually grep -s "0 -> 1 -> 2 -> 3 -> 0" alerts && sleep 2 &&
	test "$(head -n 2 alerts | xargs)" = "$(user id -un) $job" &&
	test "$(grep -c "$NOTICE" alerts)" = 1 &&
	is_in_state RUNNING && test_must_be_empty err
'

test_expect_success 'top without a job lists the stalled job, a healthy one and one that is not profiled' '
	configure_profiler && stalled=$job &&
	submit "srun $PMI ./stands_still steps 100" --mpi-profile -n1 && await_ready && healthy=$job &&
	submit "touch ready; sleep 100" -n1 && await_ready &&
	user mpi-profile top --json >jobs.json && cat jobs.json &&
	satisfies "[.jobs[] | [.id, .user, .state]] | sort_by(.[0] | tonumber) ==
		([[$stalled, \"stalled\"], [$healthy, \"running\"], [$job, \"unprofiled\"]] | map([\"\(.[0])\", \"$(user id -un)\", .[1]]))" <jobs.json &&
	satisfies ".jobs[0] | .mpi_share > 0.8 and .stalled_seconds > 3 and .program == \"stands_still\"" <jobs.json &&
	satisfies ".jobs[] | select(.id == \"$healthy\") | (.mpi_share | below(0.1)) and .stalled_seconds == 0" <jobs.json &&
	user mpi-profile top >screen && cat screen &&
	grep -E "^$stalled .* stalled [0-9.]+ s" screen && lacks screen -E ".{81}"
'

test_expect_success root 'root sees the jobs of all users, also as metrics, and another user sees none' '
	mpi-profile top --prometheus >metrics &&
	grep -E "^mpi_profile_job_stalled_seconds[{]jobid=\"$stalled\",user=\"nobody\"[}] [1-9]" metrics &&
	promtool check metrics <metrics &&
	other_user mpi-profile top --json | satisfies ".jobs == []"
'

test_expect_success 'it looks into no more jobs than --limit says, the largest first, and not too often' '
	user mpi-profile top --json --limit=1 | satisfies "[.jobs[].state] == [\"stalled\", \"skipped\", \"skipped\"]" &&
	fails_with 1 "at least 30 seconds" top --interval=2
'

test_expect_success 'top of one job fits 80 columns, and q ends it with the terminal as it was' '
	user python3 - "$stalled" >screens <<-\END &&
	import os, pty, re, sys, termios
	child, terminal = pty.fork()
	if child == 0:
	    os.execvpe("mpi-profile", ["mpi-profile", "top", "-i", "60", sys.argv[1]], dict(os.environ, TERM="xterm"))
	seen = b""
	while not re.search(rb"3 -> 0.*MPI_Barrier.*\n", seen, re.S):
	    seen += os.read(terminal, 4096)
	os.write(terminal, b"q")
	assert os.waitpid(child, 0)[1] == 0
	assert termios.tcgetattr(terminal)[3] & termios.ECHO
	print(seen.decode().replace("\r", "").replace("\033[H\033[2J", ""))
	END
	cat screens && grep "3 -> 0" screens && lacks screens -E ".{81}" &&
	scancel "$stalled" "$healthy" "$job"
'

test_expect_success 'no node is drained, and nothing is left on one' 'nodes_are_unharmed'

test_done
