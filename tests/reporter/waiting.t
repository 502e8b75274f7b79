#!/bin/bash
# slow/scorecard.t has many more cases, on both MPIs. unit/waiting_test.c tests the method on constructed logs.
test_description='Waiting is measured and traced to its cause, on real runs with known faults'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
# shellcheck source=tests/lib/budget.sh
. "$TESTS/lib/budget.sh"
# shellcheck source=tests/lib/planted.sh
. "$TESTS/lib/planted.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"

# finds KINDS RANKS ARGUMENT... runs planted.c, which must get those findings and its true waiting.
finds() {
	profile openmpi "$2" ./planted-openmpi "${@:3}" && findings_are "$1" && waiting_is_true
}

at() {
	echo "$1 at planted.c:$(line_of planted.c "${2:-$1(}")"
}

# Rank 0 works 20 ms in each of 40 steps, and rank 1 6 ms. With even work, each would work 13 ms.
test_expect_success 'a send waits for a late receiver, and the finding names the stretch of work' '
	build_planted openmpi &&
	finds load_imbalance 2 first-is-heavy send 400000 40 20000 &&
	first_finding_is load_imbalance \
		"^Rank 0 works .* between the $(at MPI_Wait "ONLY(left), MPI_Wait(") .* and the $(at MPI_Irecv "MPI_ANY_SOURCE, 0, WORLD, &request") " \
		"wait, above all in $(at MPI_Send "ONLY(right), MPI_Send(") " &&
	holds ".findings[0].seconds_without | near(0.52; 0.52 * 0.15)"
'

test_expect_success 'the report and the page name the same main cause' '
	grep "^Main cause: Load imbalance" report &&
	mpi-profile show --html profile.json | grep "Main cause: Load imbalance"
'

test_expect_success 'the trace counts the late receiver too' '
	opts=trace finds load_imbalance 2 first-is-heavy send 400000 40 20000
'

test_expect_success 'ranks that are late in turn are found among thousands of short steps' '
	finds load_imbalance 2 in-turn waitall 800 4000 200 &&
	first_finding_is load_imbalance "^The ranks are late in turn"
'

test_expect_success 'a delay that travels round a ring is no dependency chain' '
	finds load_imbalance 8 in-turn wait 100 24 40000 &&
	holds "kinds == [\"load_imbalance\"]"
'

test_expect_success 'polls for messages that never come are polling, and no waiting' '
	finds polling 2 needless-polls barrier 8 20 50000 &&
	holds ".findings[0].call.line == $(line_of planted.c "MPI_Iprobe(")"
'

test_expect_success 'ranks wait for a late root, and a rooted collective for late members' '
	finds load_imbalance 4 first-is-heavy bcast 8 10 60000 &&
	finds load_imbalance 3 rising gather 100000 12 60000
'

test_expect_success 'one long transfer among hundreds of short ones is no waiting' '
	finds collective_bound 2 even once-slow 2000000 400 1000
'

test_expect_success 'a fixed and a moving imbalance are two findings' '
	finds load_imbalance,load_imbalance 4 two-faults barrier 8 8 80000 &&
	holds "[.findings[] | [.ranks, .call.name]] | sort == [[null, \"MPI_Barrier\"], [\"0\", \"MPI_Allreduce\"]]"
'

test_expect_success 'equal work, done one rank after another, is a dependency chain' '
	finds dependency_chain 4 wavefront allreduce 8 6 40000 &&
	holds "kinds == [\"dependency_chain\"]"
'

test_expect_success 'waiting for a slow transfer is put down to that transfer' '
	finds large_messages 3 two-exchange barrier 32000000 40 2000 &&
	first_finding_is large_messages "above all in $(at MPI_Sendrecv_replace) " "wait for others .* in $(at MPI_Barrier) " "within nodes, at" &&
	holds "kinds | index(\"collective_bound\") == null"
'

test_done
