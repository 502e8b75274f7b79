#!/bin/bash
# Each case runs ROUNDS times on each MPI, by default once. The environment variable CASES picks cases by a pattern.
test_description='The scorecard: each planted cause gets its finding and its true waiting, and no healthy job gets any'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
# shellcheck source=tests/lib/planted.sh
. "$TESTS/lib/planted.sh"
# shellcheck source=tests/lib/budget.sh
. "$TESTS/lib/budget.sh"

# Each line has the findings that are due, the number of ranks, and a command.
SCORECARD='
load_imbalance                2 planted first-is-heavy barrier    8        40   30000
load_imbalance                4 planted first-is-heavy bcast      8        20   60000
load_imbalance                2 planted first-is-heavy send       400000   60   20000
load_imbalance                2 planted first-is-heavy testall    2000     50   20000
load_imbalance                2 planted first-is-heavy waitall    800      6000 200
load_imbalance                3 planted rising         gather     100000   20   60000
load_imbalance                4 planted rising         wait       8000     15   90000
load_imbalance                2 planted rising         iallreduce 64       100  10000
load_imbalance                4 planted in-turn        waitall    1000000  16   100000
load_imbalance                2 planted in-turn        sendrecv   100000   4000 400
load_imbalance                3 planted in-turn        neighbours 4000     18   80000
load_imbalance                2 planted in-turn        probe      16       200  5000
load_imbalance                2 planted in-turn        persistent 50000    300  4000
load_imbalance                2 planted at-random      waitany    20000    400  3000
load_imbalance                3 planted at-random      allreduce  8        24   60000
load_imbalance                8 planted in-turn        wait       100      24   60000
load_imbalance                2 planted two-phases     barrier    8        20   30000
load_imbalance,load_imbalance 4 planted two-faults     barrier    8        12   80000
load_imbalance,load_imbalance 2 planted two-faults     waitall    4000     60   10000
serial_phase                  2 planted serial-start   bcast      1000     2000 300
serial_phase                  4 planted serial-start   waitall    100      10   80000
dependency_chain              4 planted wavefront      allreduce  8        8    50000
dependency_chain              2 planted wavefront      barrier    1000     1500 400
dependency_chain              3 planted ring           barrier    64       12   40000
large_messages                2 planted even           waitall    16000000 100  2000
large_messages                2 planted even           send       500000   6000 20
large_messages                2 planted two-exchange   barrier    32000000 60   2000
large_messages                2 planted even           testall    16000000 100  2000
small_messages                2 planted even           sendrecv   8        800000 0
collective_bound              2 planted even           allreduce  8        400000 0
collective_bound              2 planted even           alltoall   4000000  400  500
polling                       2 planted needless-polls barrier    8        20   50000
io_bound                      2 budget  all-write
io_bound                      2 budget  root-writes
io_bound                      2 budget  all-read
oversubscribed                2 budget  shares-work
binding                       2 bound   even           waitall    800      2000 400
failed                        2 budget  aborts 3
none                          2 planted even           allreduce  8        50   20000
none                          4 planted even           waitall    4000     10   150000
none                          2 planted even           send       200000   600  1900
none                          2 planted even           testall    1000     50   20000
none                          3 planted even           neighbours 1000     10   150000
none                          2 planted even           bcast      100000   600  1900
none                          2 planted even           waitall    800      8000 150
none                          4 planted master         barrier    100      10   100000
none                          2 budget  computes
none                          2 budget  writes-little'

# scores MPI FINDINGS RANKS PROGRAM ARGUMENT... runs one case once.
scores() {
	if [[ $2 == failed ]]; then
		! profile "$1" "$3" "./$4-$1" "${@:5}" >out && user mpi-profile show --json profile.gz >profile.json
	else
		OMP_NUM_THREADS=4 profile "$1" "$3" "./$4-$1" "${@:5}" >out
	fi && findings_are "$2" && { [[ $4 != planted ]] || waiting_is_true; }
}

for mpi in openmpi mpich; do
	test_expect_success $mpi "$mpi: the programs build" "
		build_planted $mpi && provide bound-$mpi taskset -c $FIRST_CPU ./planted-$mpi && ln -s \"\$SCRATCH/bin/bound-$mpi\" . &&
		 build $mpi budget-$mpi budget.c ${BUDGET_FLAGS[*]}
	"
	while read -r -a words <&9; do
		test_expect_success $mpi "$mpi: ${words[*]}" "
			for _ in \$(seq ${ROUNDS:-1}); do scores $mpi ${words[*]} || return 1; done
		"
	done 9< <(grep -Ee "${CASES:-.}" <<<"$SCORECARD")
done
sort -g errors | awk '{ error[NR] = 100 * $1 }
	END { printf "# The error in waiting, in points: median %.1f, largest %.1f, of %d runs\n", error[int((NR + 1) / 2)], error[NR], NR }'

test_done
