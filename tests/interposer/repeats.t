#!/bin/bash
test_description='Calls that repeat are cached, and still counted exactly'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
# shellcheck source=tests/lib/counting.sh
. "$TESTS/lib/counting.sh"

REPEATS=1600

# counts MPI CASE
counts() {
	profile "$1" 2 ./repeats "$2" && has_expected_functions
}

# sends FROM TO MESSAGES BYTES takes the last two for one of the program's repeats.
sends() {
	holds "run.matrix[] | select([.from, .to] == [$1, $2]) | [.count, .bytes] == [$3 * $REPEATS, $4 * $REPEATS]"
}

for mpi in openmpi mpich; do
	test_expect_success $mpi "$mpi: messages, polls, collectives and one-sided calls keep their arguments and figures" '
		build $mpi repeats repeats.c &&
		counts $mpi messages && sends 0 1 4 64 && sends 1 0 4 64 &&
		counts $mpi collectives && holds "site(\"MPI_Allreduce\").wait_seconds | type == \"number\"" &&
		counts $mpi one-sided
	'

	test_expect_success $mpi "$mpi: a call site whose size starts to vary has its whole histogram" '
		counts $mpi sizes &&
		holds "site(\"MPI_Sendrecv\").sizes | map([.min_bytes, .count]) ==
			[[1, 50], [2, 100], [4, 200], [8, 400 + 2 * $REPEATS], [16, 800], [32, 1600]]"
	'

	test_expect_success $mpi "$mpi: a handle that is used again has its new size, or its new ranks" '
		counts $mpi handles && sends 0 1 2 16 && sends 0 0 2 24
	'

	test_expect_success $mpi "$mpi: a call that fails, is nested, or is left by longjmp counts as any other would" '
		counts $mpi errors
	'

	test_expect_success $mpi "$mpi: a reset, a pause and a fork take effect at once" 'counts $mpi interruptions'

	test_expect_success $mpi "$mpi: two functions at one return address stay apart" 'counts $mpi pointers'
done

test_done
