#!/bin/bash
# unit/findings_test.c tests the rules and their thresholds, on constructed profiles. These runs show
# what it cannot: that the interposer records what the rules need, and measures waiting rightly. Each
# fault is several times its threshold. The findings that take several nodes are in cluster/job.t.
test_description='Findings, and the split into waiting and transfer, on real runs with known faults'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"

WAIT_LINE=$(line_of faults.c "of the halo")
CPU=$(taskset -cp $$ | sed 's/.*: \([0-9]*\).*/\1/')
(($(nproc) > 1)) && test_set_prereq two_cpus

# has_finding KIND CONDITION succeeds if profile.json has such a finding, and the condition is true of it.
has_finding() {
	holds "finding(\"$1\") | $2"
}

# waiting_is_true RANKS FUNCTIONS [ARGUMENT] runs late.c, which measures the waiting in so many
# collective functions itself, and compares the profile with that. Time for which the machine has
# stalled a call is neither waiting nor transfer, and may be taken for either.
waiting_is_true() {
	local name share stalled
	profile openmpi "$1" ./late "${@:3}" >truth && cat truth && test "$(wc -l <truth)" = "$2" || return
	while read -r name share stalled; do
		holds "function(\"$name\") | .wait_seconds / .seconds | near($share; 0.15 + $stalled)" || return
	done <truth
}

test_expect_success 'a balanced program gets no finding, though a thread of each rank waits throughout' '
	build openmpi faults faults.c -pthread &&
	profile openmpi 2 ./faults listener sum &&
	holds "kinds == []" &&
	holds "site(\"MPI_Recv\") | .other_threads_seconds == .seconds and .seconds > 1"
'

test_expect_success 'nor does a master that waits for its workers' '
	profile openmpi 4 ./faults master &&
	holds "kinds == []" &&
	grep "^The time that rank 0 waited" report
'

test_expect_success 'load_imbalance names the busy rank, and the line at which the others wait' '
	profile openmpi 4 ./faults uneven &&
	has_finding load_imbalance ".ranks == \"3\" and .call.line == $WAIT_LINE" &&
	grep -A4 "^Finding 1. Load imbalance" report | xargs | grep "Rank 3 works .* MPI_Wait at faults.c:$WAIT_LINE"
'

# Rank 0 works alone for the first 0.6 s, while three of the four ranks wait.
test_expect_success 'serial_phase names the rank, and the timeline shows when' '
	profile openmpi 4 ./faults serial &&
	has_finding serial_phase ".ranks == \"0\"" &&
	holds "run.timeline | .step_seconds as \$step | [.mpi_seconds, .elapsed_seconds] | transpose |
		def share(\$from; \$to): .[\$from / \$step | ceil : \$to / \$step | floor] | transpose | map(add) | .[0] / .[1];
		(share(0.1; 0.5) | near(0.75; 0.05)) and (share(0.8; 1.1) | below(0.2))" &&
	holds "(run.timeline.mpi_seconds | add) - ([run.ranks[].mpi_seconds] | add) | near(0; 1e-3)"
'

test_expect_success 'polls for a late rank are waiting for it, though only some of them are timed' '
	profile openmpi 2 ./faults polls &&
	holds "kinds == [\"load_imbalance\"]" &&
	has_finding load_imbalance ".ranks == \"0\" and .call.line == $(line_of faults.c "MPI_Iprobe(")"
'

test_expect_success 'tests of a barrier with a late rank are not taken for needless polling' '
	profile openmpi 2 ./faults polls-barrier &&
	holds "kinds == [\"load_imbalance\"]" &&
	has_finding load_imbalance ".ranks == \"0\""
'

test_expect_success two_cpus 'binding is found for ranks on one CPU, and for the OpenMP threads of one' '
	profile openmpi 2 taskset -c "$CPU" ./faults balanced &&
	has_finding binding ".ranks == \"0-1\" and (.evidence | test(\"share 1 CPU [(]$CPU[)].*mostly slept\")) and .lost_core_seconds == 0" &&
	build openmpi threaded faults.c -pthread -Wl,--no-as-needed -lgomp &&
	OMP_NUM_THREADS=2 profile openmpi 1 taskset -c "$CPU" ./threaded balanced &&
	has_finding binding ".next_step | test(\"--cpus-per-task=2\")"
'

test_expect_success 'stuck names the rank that stays away, which is not taken for the busiest' '
	test_must_fail user mpi-profile run --output=killed.gz -- mpirun.openmpi -n 3 ./faults hangs &&
	user mpi-profile show --json killed.gz >profile.json &&
	holds "kinds == [\"failed\", \"stuck\"]" &&
	has_finding stuck ".ranks == \"1\" and (.evidence | test(\"^Ranks 0,2 waited in MPI_Wait at faults.c:$WAIT_LINE \"))"
'

# Unoptimised, since GCC 14 would join the two lines of MPI_Allreduce.
for rotates in "" rotates; do
	test_expect_success two_cpus "waiting is within 15 points of the truth, with a late rank that ${rotates:-stays the same}" '
		build openmpi late late.c -O0 &&
		waiting_is_true 2 5 $rotates &&
		holds "[sites(\"MPI_Allreduce\")[].wait_seconds | numbers] | length == 2" &&
		waiting_is_true 4 2 $rotates
	'
done

test_done
