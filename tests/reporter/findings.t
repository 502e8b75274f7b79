#!/bin/bash
# The kinds that take several nodes or srun are in job.t.
test_description='Findings, and the split into waiting and transfer, on programs with known faults'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"

WAIT_LINE=$(line_of faults.c "of the halo")
SUM_LINE=$(line_of faults.c "of the sum")
CPU=$(taskset -cp $$ | sed 's/.*: \([0-9]*\).*/\1/')
(($(nproc) > 1)) && test_set_prereq two_cpus

# finds KINDS RANKS ARGUMENT... runs faults.c, and compares the kinds in any order.
finds() {
	profile openmpi "$2" ./faults "${@:3}" && holds "kinds | sort | join(\" \") == \"$1\""
}

# says CONDITION is about the first finding.
says() {
	holds ".findings[0] | $1"
}

# What the machine has stalled is neither waiting nor transfer, and may be taken for either.
waits_as_it_says() {
	local name share stalled
	profile openmpi "$1" ./late "${@:3}" >truth && cat truth && test "$(wc -l <truth)" = "$2" || return
	while read -r name share stalled; do
		holds "function(\"$name\") | .wait_seconds / .seconds | near($share; 0.15 + $stalled)" || return
	done <truth
}

test_expect_success 'a balanced program gets no finding, with or without a listening thread' '
	build openmpi faults faults.c -pthread &&
	finds "" 4 balanced &&
	finds "" 2 listener sum &&
	holds "site(\"MPI_Recv\") | .other_threads_seconds == .seconds and .seconds > 1"
'

test_expect_success 'nor do a master or an I/O server, though they make the efficiency low' '
	for pattern in master orderly-master io-server; do
		finds "" 4 $pattern && holds ".efficiency.parallel < 0.8" || return 1
	done &&
	grep "^The time that rank 3 waited" report
'

# The ranks work 1, 1, 1 and 4 units, so 9 of 16 are lost.
test_expect_success 'load_imbalance names the busy rank and the line, in a collective and in a halo' '
	finds load_imbalance 4 uneven sum &&
	says ".ranks == \"3\" and .call.line == $SUM_LINE and (.share | near(9 / 16; 0.08))" &&
	holds ".efficiency.wait_share | near(9 / 16; 0.08)" &&
	finds load_imbalance 4 uneven &&
	says ".ranks == \"3\" and .call.line == $WAIT_LINE and (.share | near(9 / 16; 0.08))" &&
	grep -A2 "^Finding 1. Load imbalance" report | xargs | grep "Rank 3 worked .* MPI_Wait at faults.c:$WAIT_LINE"
'

test_expect_success 'it suggests depth=4 while one function has all the time, and no stacks are kept' '
	says ".next_step | test(\"calls from exchange; .*depth=4\")" &&
	opts=depth=4 finds load_imbalance 2 uneven &&
	says ".message | test(\"depth\") | not"
'

test_expect_success 'it is found also where the ranks are late in turn, and their totals are even' '
	finds load_imbalance 4 in-turn sum &&
	holds ".efficiency.load_balance > 0.9" &&
	says ".call.line == $SUM_LINE and (.share | near(9 / 16; 0.08))" &&
	grep "mainly from late ranks" report &&
	finds load_imbalance 4 in-turn &&
	says ".call.line == $WAIT_LINE and (.evidence | test(\"late in turn\"))"
'

test_expect_success 'serial_phase names the rank, and the timeline shows when' '
	finds serial_phase 4 serial &&
	says ".ranks == \"0\" and (.share | near(3 / 8; 0.08))" &&
	holds "run.timeline | .step_seconds as \$step | [.mpi_seconds, .elapsed_seconds] | transpose |
		def share(\$from; \$to): .[\$from / \$step | ceil : \$to / \$step | floor] | transpose | map(add) | .[0] / .[1];
		(share(0.1; 0.5) | near(0.75; 0.05)) and share(0.8; 1.1) < 0.2" &&
	holds "(run.timeline.mpi_seconds | add) - ([run.ranks[].mpi_seconds] | add) | fabs < 1e-3"
'

test_expect_success two_cpus 'small_messages names the send, and collective_bound the collective' '
	finds small_messages 2 chatter &&
	says ".call.line == $(line_of faults.c "MPI_Isend(") and (.evidence | test(\"100% of them\"))" &&
	finds collective_bound 2 chatter sum &&
	says ".call.line == $SUM_LINE"
'

test_expect_success 'polling comes beside the imbalance that it waits for' '
	finds "load_imbalance polling" 2 polls &&
	holds "finding(\"polling\").call.line == $(line_of faults.c "MPI_Iprobe(")"
'

test_expect_success two_cpus 'io_bound names the write' '
	finds io_bound 2 writes &&
	says ".call.line == $(line_of faults.c "MPI_File_write_at(") and (.next_step | test(\"larger pieces\"))"
'

test_expect_success two_cpus 'binding is found for ranks on one CPU, and for the OpenMP threads of one' '
	profile openmpi 2 taskset -c "$CPU" ./faults balanced &&
	holds "kinds == [\"binding\"]" &&
	says ".ranks == \"0-1\" and (.evidence | test(\"share 1 CPU [(]$CPU[)]\"))" &&
	build openmpi threaded faults.c -pthread -Wl,--no-as-needed -lgomp &&
	OMP_NUM_THREADS=2 profile openmpi 1 taskset -c "$CPU" ./threaded balanced &&
	says ".kind == \"binding\" and (.next_step | test(\"--cpus-per-task=2\"))"
'

test_expect_success 'stuck names the rank that stays away, which is not taken for the busiest' '
	test_must_fail user mpi-profile run --output=killed.gz -- mpirun.openmpi -n 3 ./faults hangs &&
	user mpi-profile show --json killed.gz >profile.json &&
	holds "kinds == [\"stuck\"]" &&
	says ".ranks == \"1\" and (.evidence | test(\"^Ranks 0,2 waited in MPI_Wait at faults.c:$WAIT_LINE \"))"
'

# Unoptimised, since GCC 14 would join the two lines of MPI_Allreduce.
for rotates in "" rotates; do
	test_expect_success two_cpus "waiting is within 15 points of the truth, with a late rank that ${rotates:-stays the same}" '
		build openmpi late late.c -O0 &&
		waits_as_it_says 2 5 $rotates &&
		holds "[sites(\"MPI_Allreduce\")[].wait_seconds | numbers] | length == 2" &&
		waits_as_it_says 4 2 $rotates
	'
done

test_done
