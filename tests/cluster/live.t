#!/bin/bash
test_description='show and top of a running job'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"
# shellcheck source=tests/lib/cluster/halo.sh
. "$TESTS/lib/cluster/halo.sh"

# Prints the state and exit code of each step that top or show has started in $job.
our_steps() {
	sacct -nP -j "$job" -o JobName,State,ExitCode | sed -n 's/^mpi-profile|//p'
}

our_steps_are() {
	test "$(our_steps | xargs)" = "$1"
}

screens_are_at_least() {
	test "$(grep -c "^Job $job" screens)" -ge "$1"
}

test_expect_success 'top names the rank that is blocked in read, and who waits for it' '
	mpi-profile init &&
	build $SRUN_MPI halo halo.c &&
	build $SRUN_MPI barriers barriers.c &&
	stuck_job "srun $PMI" &&
	sleep 1 &&
	user mpi-profile top "$job" >screen &&
	cat screen &&
	names_culprit screen &&
	grep "^4 ranks on $HOST_COUNT node.*, running for" screen &&
	grep -E "^MPI_Wait .* 165 +halo.c" screen
'

test_expect_success 'so does show, for the job and for its step, as a running profile' '
	has_halo_counts &&
	holds ".state == \"running\" and run.state == \"running\" and .job.id == $job" &&
	user mpi-profile show "$job.0" >report &&
	names_culprit report
'

test_expect_success 'top refreshes through one step, and gives the share since the last screen' '
	user mpi-profile top --count=3 --interval=0.5 "$job" >screens &&
	test "$(grep -c "^Job $job" screens)" = 3 &&
	test "$(grep -Ec "^Time in MPI: .* overall, (6[5-9]|7[0-9]|8[0-5])\.[0-9]% in the last" screens)" = 2 &&
	eventually our_steps_are "COMPLETED|0:0 COMPLETED|0:0 COMPLETED|0:0 COMPLETED|0:0"
'

test_expect_success 'on a terminal it redraws until Ctrl-C, which leaves no failed step' '
	user python3 - "$job" >screens <<-\END &&
	import os, pty, sys
	child, terminal = pty.fork()
	if child == 0:
	    os.execvpe("mpi-profile", ["mpi-profile", "top", sys.argv[1]], dict(os.environ, TERM="xterm"))
	seen = b""
	while seen.count(b"\033[2J") < 2:
	    seen += os.read(terminal, 4096)
	os.write(terminal, b"\003")
	os.waitpid(child, 0)
	print(seen.decode())
	END
	grep "the likely culprit" screens &&
	eventually our_steps_are "COMPLETED|0:0 COMPLETED|0:0 COMPLETED|0:0 COMPLETED|0:0 COMPLETED|0:0"
'

test_expect_success root 'root may look, and another user may not' '
	mpi-profile top "$job" >screen &&
	names_culprit screen &&
	for command in top show; do
		test_expect_code 1 other_user mpi-profile $command "$job" >out 2>err &&
		test_must_be_empty out &&
		grep "another user.s; while it runs, only its owner and root" err || return 1
	done
'

test_expect_success 'after scancel, top says that the job has ended, and show names the rank too' '
	{ user mpi-profile top --interval=0.3 "$job" >screens & } &&
	eventually screens_are_at_least 1 &&
	scancel "$job" &&
	wait $! &&
	tail -n 1 screens | grep "Job $job has ended" &&
	user mpi-profile show "$job" >report &&
	names_culprit report &&
	has_halo_counts &&
	holds "(.runs | length) == 1 and .state == \"partial\"" &&
	test_expect_code 2 user mpi-profile top "$job" 2>err &&
	grep "has ended; for its report" err
'

# The job holds every CPU, starts a step and is sent a signal while it is watched.
test_expect_success 'a job that is watched to its end has the output and exit codes of one that is not' '
	submit "trap \"\" USR1; touch ready; until test -e go; do sleep 0.1; done
		srun $PMI ./barriers 5" --mpi-profile -N2 -n8 &&
	await_ready &&
	{ user mpi-profile top --interval=0.2 "$job" >screens & } &&
	eventually screens_are_at_least 1 &&
	grep "no MPI program is running" screens &&
	scancel --signal=USR1 "$job" &&
	eventually screens_are_at_least 4 &&
	touch go &&
	wait $! &&
	has_barriers 40 &&
	holds ".state == \"complete\"" &&
	test "$(sort -u out)" = done &&
	test "$(wc -l <err)" = 1 &&
	eventually has_summary &&
	is_recorded State,ExitCode,DerivedExitCode "COMPLETED[|]0:0[|]0:0"
'

test_expect_success 'show of a running job has the steps that are over too' '
	submit "srun $PMI ./barriers 5; touch ready; sleep 100" --mpi-profile -N2 -n2 &&
	await_ready &&
	has_barriers 10 &&
	holds ".state == \"running\" and run.state == \"complete\"" &&
	scancel "$job"
'

test_expect_success 'a heterogeneous job is seen whole' '
	submit "#SBATCH -n2 -w n1 --mpi-profile${LF}#SBATCH hetjob${LF}#SBATCH -n2 -w n2 --mpi-profile
		srun $PMI --het-group=0,1 ./halo wait 10 2 read" &&
	await_ready &&
	sleep 1 &&
	user mpi-profile top "$job+1" >screen &&
	scancel "$job" &&
	names_culprit screen
'

test_expect_success 'each task of an array is seen alone' '
	eventually queue_is_empty &&
	submit "srun $PMI ./barriers \$SLURM_ARRAY_TASK_ID; touch ready\$SLURM_ARRAY_TASK_ID; sleep 100" \
		--mpi-profile --array=1-2 -n1 &&
	eventually test -e ready1 -a -e ready2 &&
	array=$job &&
	job=${array}_1 && has_barriers 1 &&
	job=${array}_2 && has_barriers 2 &&
	scancel "$array"
'

test_expect_success 'a running job that is not profiled, and a wrong command line, are told so' '
	submit "touch ready; sleep 100" &&
	await_ready &&
	test_expect_code 2 user mpi-profile show "$job" 2>err &&
	grep "it is running, but no step of it has been profiled" err &&
	test_expect_code 2 user mpi-profile top "$job" 2>err && grep "no step of it has been profiled" err &&
	scancel "$job" &&
	test_expect_code 2 user mpi-profile top 99999 2>err && grep "Slurm knows no such job" err &&
	test_expect_code 1 user mpi-profile top --interval=0 "$job" 2>err && grep -e "--interval takes" err &&
	test_expect_code 1 user mpi-profile top profile.json 2>err && grep "is not a job id" err
'

test_expect_success 'no node is drained, and nothing is left on one' 'nodes_are_unharmed'

test_done
