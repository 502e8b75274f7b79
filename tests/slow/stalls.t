#!/bin/bash
test_description='More stalls on two nodes, and long phases that are none'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"
# shellcheck source=tests/lib/cluster/stalls.sh
. "$TESTS/lib/cluster/stalls.sh"

test_expect_success 'a mismatched collective is told and cancelled' '
	mpi-profile init &&
	build $SRUN_MPI stands_still stands_still.c -pthread &&
	is_cancelled mismatch &&
	grep "rank 3 on .*, the likely culprit: in MPI_Allreduce" err &&
	grep "ranks 0-2.*: in MPI_Barrier at stands_still.c:$(line_of stands_still.c "the last one")" err
'

test_expect_success 'so is a rank that is blocked on a pipe' '
	is_cancelled pipe &&
	grep "rank 3 on .*, the likely culprit: outside MPI for .*, after MPI_Barrier" err
'

test_expect_success 'so is an endless poll' '
	is_cancelled poll &&
	grep "ranks 0-3.*: polling with MPI_Iprobe" err
'

for pattern in serial write; do
	test_expect_success "a $pattern phase of ten times the stall time on the other node is left alone" '
		stall_job --mpi-profile-opts=stall=1s,cancel $PROGRAM $pattern 10 &&
		notice_count_is 0 && grep -x done out && our_step_count_is $((HOST_COUNT - 1))
	'
done

test_expect_success 'a suspended job has not stalled' '
	submit "srun $PMI ./stands_still steps 2" --mpi-profile-opts=stall=1s,cancel -N2 -n4 &&
	await_ready && scontrol suspend "$job" && sleep 5 && scontrol resume "$job" &&
	eventually has_ended && notice_count_is 0 && grep -x done out
'

test_expect_success 'a batch script goes on after its mpirun has been cancelled' '
	build openmpi stands_still-openmpi stands_still.c -pthread &&
	batch "mpirun.openmpi ./stands_still-openmpi deadlock || echo went on" --mpi-profile-opts=stall=1s,cancel -N2 -n4 &&
	notice_count_is 1 && grep -x "went on" out && fetch_report && says_why_it_ended
'

test_expect_success 'of two steps side by side, only the stalled one is ended' '
	batch "srun --exact --overlap -N2 -n2 $PMI ./stands_still steps 3 & srun --exact --overlap -N2 -n2 $PMI ./stands_still deadlock; wait" \
		--mpi-profile-opts=stall=1s,cancel -N2 -n4 &&
	notice_count_is 1 && grep -x done out && fetch_profile &&
	holds "[.runs[] | [.state, .stall_cancelled]] | sort == [[\"complete\", false], [\"partial\", true]]"
'

test_expect_success 'under run, a deadlock across nodes is told and cancelled too' '
	rm -f ready told &&
	! MPI_PROFILE_CONF=$CONFIG user mpi-profile run --opts=stall=2s,cancel --output=profile.gz -- srun $PROGRAM deadlock 2>&1 | stamps >err &&
	cat err && was_told_in_time 2 && eventually queue_is_empty &&
	user mpi-profile show profile.gz >report && user mpi-profile show --json profile.gz >profile.json && says_why_it_ended
'

test_expect_success 'no node is drained, and nothing is left on one' 'nodes_are_unharmed'

test_done
