#!/bin/bash
test_description='What is seen from outside a rank: its death, a suspension, a hang at either end, and its run'
wants_mounts=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"

ranks_of_test() {
	find /proc/[0-9]*/exe -lname "$PWD/paced" 2>/dev/null | cut -d/ -f3 || :
}

# start [RUN-OPTION...] -- ARGUMENT... starts two ranks of paced, and returns when MPI has started.
start() {
	local options=()
	while [[ $1 != -- ]]; do options+=("$1") && shift; done
	rm -f ready hanging profile.gz
	user mpi-profile run --output=profile.gz "${options[@]}" -- mpirun.openmpi -n 2 ./paced "${@:2}" 2>report &
	run=$!
	eventually test -e ready
}

# await_run [STATUS] waits for the run that was started, which must end with STATUS, and leaves its
# profile in profile.json.
await_run() {
	test_expect_code "${1:-0}" wait "$run"
	local status=$?
	cat report >&2
	((status == 0)) && user mpi-profile show --json profile.gz >profile.json
}

# signal_ranks SIGNAL [COUNT] sends the signal to both ranks, or to COUNT of them.
signal_ranks() {
	ranks_of_test | head -n "${2:-2}" | xargs kill "-$1"
}

# two_runs VARIABLE=VALUE... starts two runs of two ranks at once, which sleep for 1 s and 2 s. The
# variables may use $run. The ranks start in such an order that pairing their files by age would mix
# the runs.
two_runs() {
	local script="" start
	for start in "a 0 x" "b 1 x x" "a 1 x" "b 0 x x"; do
		read -r name rank naps <<<"$start"
		script+="run=$name; env $* ./rank$rank $naps & sleep 0.1; "
	done
	user mpi-profile run --output=profile.gz -- sh -c "$script wait" 2>report &&
		user mpi-profile show --json profile.gz >profile.json
}

# The program takes 2 s, of which rank 1 waits for half.
test_expect_success 'the time for which all ranks are stopped is left out, wherever they are' '
	build openmpi paced paced.c &&
	start -- 20 &&
	for round in 1 2 3; do
		sleep 0.33 && signal_ranks STOP && sleep 1.5 && signal_ranks CONT || return 1
	done &&
	await_run &&
	holds ".state == \"complete\" and (kinds | index(\"serial_phase\") | not)" &&
	holds "all(run.ranks[]; (.suspended_seconds | near(4.4; 0.4)) and (.elapsed_seconds | near(2.2; 0.4)) and .paused_seconds == 0)" &&
	holds "(run.ranks[1].mpi_seconds | near(1.1; 0.4)) and (function(\"MPI_Barrier\").max_seconds | below(0.5))" &&
	holds "run.timeline.elapsed_seconds | add | below(5.2)" &&
	grep "It was suspended for 4\..* s, which is left out" report
'

test_expect_success 'so it is from a call that never returns' '
	start -- 1 hang && eventually test -e hanging && sleep 1 &&
	signal_ranks STOP && sleep 2 && signal_ranks CONT && sleep 0.2 && signal_ranks KILL &&
	await_run 137 &&
	holds "run.ranks[1] | (.in_call.seconds | near(1.5; 0.5)) and (.suspended_seconds | near(1.9; 0.2))"
'

test_expect_success 'one rank that is stopped holds the other up, and that counts' '
	start -- 10 && sleep 0.3 && signal_ranks STOP 1 && sleep 1.5 && signal_ranks CONT &&
	await_run &&
	holds "all(run.ranks[]; .suspended_seconds == 0 and .elapsed_seconds > 2.3)"
'

test_expect_success 'a run that hangs in MPI_Finalize is stuck, partial, and not good' '
	start -- 10 finalize && eventually test -e hanging && sleep 3 && signal_ranks KILL &&
	await_run 137 &&
	holds ".state == \"partial\" and kinds == [\"stuck\", \"failed\"] and .findings[0].call.name == \"MPI_Finalize\"" &&
	holds "(run.elapsed_seconds | near(4.2; 0.5)) and (.efficiency.parallel | near(0.18; 0.05))" &&
	grep "2 ranks never came back from MPI_Finalize" report &&
	lacks report good
'

for directory in "" --dir=shared; do
	test_expect_success "so is one that hangs in MPI_Init $directory" '
		test_expect_code 137 user mpi-profile run --output=profile.gz $directory -- \
			mpirun.openmpi -n 1 timeout -s KILL 4 ./paced 1 : -n 1 sleep 10 2>report &&
		cat report &&
		user mpi-profile show --json profile.gz >profile.json &&
		holds ".state == \"partial\" and kinds == [\"stuck\", \"failed\"] and (.init_seconds | near(3.8; 0.5))" &&
		grep "1 rank stayed in MPI_Init for" report
	'
done

test_expect_success mounts 'on overlayfs, where a mapping keeps no lock, a living rank is still seen to live' '
	mkdir layers overlay && mount -t tmpfs none layers && mkdir -m 777 layers/{lower,upper,work} &&
	mount -t overlay -o lowerdir=layers/lower,upperdir=layers/upper,workdir=layers/work none overlay &&
	start --dir=overlay -- 30 && sleep 1.5 &&
	user mpi-profile show --json overlay >profile.json &&
	holds ".state == \"running\"" &&
	await_run &&
	holds ".state == \"complete\" and function(\"MPI_Barrier\").count == 62"
'

test_expect_success mounts 'a watcher that takes living ranks for dead shortens no file that they have mapped' '
	build_editor &&
	rm -f ready && mkdir -m 777 overlay/spool &&
	{ user env LD_PRELOAD="$LIBRARY" MPI_PROFILE_SPOOL="$PWD/overlay/spool" mpirun.openmpi -n 2 ./paced 20 & } &&
	run=$! && eventually test -e ready && sleep 0.3 &&
	set -- overlay/spool/rank.* && exec 8<"$1" &&
	./edit_rank_files locked "$@" &&
	mpi-profile watch "$PWD/overlay/spool" "$(user id -u)" "$(user id -g)" 2<>answer &&
	test "$(stat -c %s "$1")" -lt $((384 * 1024)) &&
	test "$(stat -Lc %s /dev/fd/8)" = $((384 * 1024)) &&
	exec 8<&- &&
	wait "$run"
'

test_expect_success 'runs at once that share PMI_JOBID, as on a Cray, keep their own ranks' '
	for rank in 0 1; do
		cc -DRANK=$rank -DSIZE=2 -shared -fPIC -o librank$rank.so "$TESTS/programs/one_rank_mpi.c" &&
		cc -o rank$rank "$TESTS/programs/namesake.c" ./librank$rank.so || return 1
	done &&
	for variable in PALS_APID=7.\$run SLURM_STEP_ID=\$run; do
		two_runs PMI_JOBID=7 SLURM_JOB_ID=7 "$variable" &&
		holds ".state == \"complete\" and ([.runs[] | [.ranks[].elapsed_seconds | round]] | sort) == [[1, 1], [2, 2]]" || return 1
	done
'

test_expect_success 'where nothing tells them apart, both are partial, and the report says why' '
	two_runs PMI_JOBID=7 &&
	holds ".state == \"partial\" and [.runs[].caveats[]] == [\"mixed_ranks\", \"mixed_ranks\"] and .efficiency.parallel == null" &&
	grep "beside another" report
'

test_expect_success 'runs of one name that follow each other are complete' '
	user mpi-profile run --output=profile.gz -- sh -c \
		"export PMI_JOBID=7; for run in 1 2; do ./rank0 & ./rank1; wait; done" &&
	user mpi-profile show --json profile.gz >profile.json &&
	holds ".state == \"complete\" and (.runs | length) == 2"
'

test_done
