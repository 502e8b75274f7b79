#!/bin/bash
test_description='Fortran, C++ and Python: each call counts once, at the line of the program'
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/counting.sh
. "$TESTS/counting.sh"

for mpi in openmpi mpich; do
	test_fortran_interfaces $mpi
done

test_done
