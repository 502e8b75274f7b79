#!/bin/bash
test_description='What counts as a stall, under mpi-profile run'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
# shellcheck source=tests/lib/stalls.sh
. "$TESTS/lib/stalls.sh"

# run_with OPTIONS MPI RANKS ARGUMENT... runs stands_still, and returns the status of `run`.
run_with() {
	local status=0
	rm -f ready told profile.gz
	user mpi-profile run --opts="$1" --output=profile.gz -- "mpirun.$2" -n "$3" "./stands_still-$2" "${@:4}" 2>&1 >out |
		stamps >err || status=$?
	cat err >&2
	user mpi-profile show profile.gz >report && user mpi-profile show --json profile.gz >profile.json || return 125
	return $status
}

is_cancelled() {
	! run_with stall=1s,cancel "$@" && was_told_in_time 1 && says_why_it_ended
}

is_left_alone() {
	run_with stall=1s,cancel "$@" && notice_count_is 0 && grep -x "done" out &&
		holds '.state == "complete" and run.stall_seconds == null'
}

for mpi in openmpi mpich; do
	test_expect_success $mpi "$mpi: an endless poll is told and cancelled, whether or not it sleeps" '
		build $mpi stands_still-$mpi stands_still.c -pthread &&
		is_cancelled $mpi 2 poll &&
		grep "ranks 0-1 on .*: polling with MPI_Iprobe at stands_still.c:$(line_of stands_still.c "MPI_Iprobe(")" err &&
		is_cancelled $mpi 2 sleepy-poll
	'

	test_expect_success $mpi "$mpi: a rank that computes between its polls is left alone" 'is_left_alone $mpi 2 polling-work 2.5'
done

test_expect_success openmpi 'so is one that also sleeps between them' 'is_left_alone openmpi 2 sleepy-work 2.5'

test_expect_success openmpi 'the cycle of a deadlock is shown whole' '
	is_cancelled openmpi 5 deadlock &&
	grep "waits for the next: 0 -> 1 -> 2 -> 3 -> 4 -> 0" err &&
	grep "rank 4 waiting for rank 0" report &&
	holds "run.deadlock_cycle == [0, 1, 2, 3, 4]"
'

test_expect_success openmpi 'a rank that waits in MPI_Finalize, and ranks that are all outside MPI, stall too' '
	is_cancelled openmpi 2 finalize &&
	grep "rank 1 on .*, the likely culprit: in MPI_Finalize" err &&
	is_cancelled openmpi 2 all-on-pipes
'

for pattern in thread child socket; do
	test_expect_success openmpi "work through a $pattern is no stall" 'is_left_alone openmpi 2 $pattern 2.5'
done

test_expect_success openmpi 'nor is a single long write' '
	drain_slowly && is_left_alone openmpi 2 one-write 2.5
'

test_expect_success openmpi 'without cancel, a run that stands still is told once, and goes on' '
	run_with stall=1s openmpi 2 sleep 3.5 &&
	was_told_in_time 1 && grep -x done out &&
	holds ".state == \"complete\" and run.stall_seconds >= 1 and (run.stall_cancelled | not)" &&
	grep "^A stall was noticed" report
'

test_expect_success openmpi 'a rank that may be waiting for its GPU is told of, and not cancelled' '
	SLURM_JOB_GPUS=0 run_with stall=1s,cancel openmpi 2 sleep 2.5 &&
	notice_count_is 1 && grep "is not cancelled yet, since a rank outside MPI may be waiting for its GPU" err &&
	grep -x done out
'

test_expect_success 'a time that cannot be read is refused before the command starts' '
	fails_with 1 "stall must be a time, such as 30s, 10min or 2h, not .soon." run --opts=stall=soon -- echo started &&
	fails_with 1 "need a time" run --opts=cancel -- echo started
'

test_done
