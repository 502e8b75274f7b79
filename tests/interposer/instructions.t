#!/bin/bash
test_description='The instructions that the interposer adds to a call have not grown'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi,mpich || skip_script "Open MPI or MPICH is not installed"
command -v valgrind >/dev/null || skip_script "valgrind is not installed"
[[ $(uname -m) == x86_64 ]] || skip_script "the limits are those of x86-64"

# stays_within LIMITS succeeds if the file "counts" has each row of LIMITS, and exceeds none by a tenth.
stays_within() {
	awk -F'  +' 'FNR == NR { count[$2] = $3 + 0; next }
		/^[a-z]/ { rows++; if (!($1 in count) || count[$1] > 1.1 * $2) { print $1 ": " count[$1] " for " $2; grown = 1 } }
		END { exit grown || !rows }' counts "$1"
}

test_expect_success 'no count exceeds its recorded value by a tenth' '
	mkdir bench && cp "$LIBRARY" "$SCRATCH/bin/mpi-profile" bench &&
	SCRATCH=$PWD/bench python3 "$TESTS/bench/table.py" instructions | tee counts &&
	stays_within "$TESTS/bench/instructions.txt"
'

test_expect_success 'a count that has grown so far is noticed' '
	awk -F"  +" "/MPI_Allreduce/ { print \$2 \"  \" \$3 / 1.11 }" counts >lower &&
	test -s lower && test_must_fail stays_within lower
'

test_done
