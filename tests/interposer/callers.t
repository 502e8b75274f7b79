#!/bin/bash
test_description='The sampled callers of a call site'
wants_mounts=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
# shellcheck source=tests/lib/budget.sh
. "$TESTS/lib/budget.sh"
# shellcheck source=tests/lib/callers.sh
. "$TESTS/lib/callers.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"

test_expect_success 'a call in a stripped library is traced back to the lines of the program' '
	build openmpi libsolver.so solver.c -shared -fPIC && strip libsolver.so &&
	build openmpi callers callers.c -L. -lsolver -Wl,-rpath,"$PWD" &&
	profile openmpi 2 ./callers &&
	shares_are_true callers.c &&
	report_says "wait, above all in MPI_Bcast in solver_step [(]called from callers.c:$(line_of callers.c "return solver_step") in step" &&
	grep -A1 "^Callers of MPI_Bcast" report | grep "100%  callers.c:" &&
	lacks report "build it with -g"
'

test_expect_success 'the code that calls main() has its name, but is not searched for lines' '
	holds "[site(\"MPI_Bcast\").callers[].stack[] | select(.caller // \"\" | startswith(\"__libc_start_\"))] |
		length > 0 and all(.file == null)"
'

# Rank 0 keeps no callers if the call has under 0.2% of its time, which is then missing from their share.
test_expect_success 'the page has the callers too' '
	mpi-profile show --html profile.json | grep -E "(100.0|99.[89])% from callers.c:$(line_of callers.c "return solver_step") in step"
'

test_expect_success 'if the program is stripped too, the report says once how to get the lines' '
	strip -o stripped callers &&
	profile openmpi 2 ./stripped &&
	test "$(tr -s " \n" " " <report | grep -o "build it with -g" | wc -l)" = 1
'

test_expect_success 'under Python, they are the lines of the script' '
	cp "$TESTS/programs/callers.py" . &&
	profile openmpi 2 /usr/bin/python3 callers.py &&
	shares_are_true callers.py &&
	report_says "called from callers.py:$(line_of callers.py "solver.solver_step") in step"
'

for mpi in openmpi mpich; do
	test_expect_success $mpi "$mpi: a Fortran program's own wrapper is traced back to its callers" '
		build $mpi fortran callers.F90 -O0 &&
		profile $mpi 2 ./fortran &&
		shares_are_true callers.F90 &&
		holds "site(\"MPI_Bcast\") | .line as \$line | all(.callers[]; .stack[0].line == \$line)"
	'
done

test_expect_success mounts 'libunwind is not needed' '
	libunwind=$(readlink -f "$(cc -print-file-name=libunwind.so.8)") &&
	mount --bind /dev/null "$libunwind" &&
	test_when_finished umount "$libunwind" &&
	profile openmpi 2 ./callers &&
	shares_are_true callers.c
'

test_expect_success 'coroutines, signal stacks, deep recursion and false unwind tables do no harm' '
	user mpirun.openmpi -n 2 ./callers odd >bare &&
	profile openmpi 2 ./callers odd >profiled &&
	test_cmp bare profiled &&
	test "$(wc -l <bare)" = 5 &&
	holds "[site(\"MPI_Bcast\").callers[].stack[].caller] | contains([\"handler\", \"under_false_frame\", \"deep_down\"])"
'

test_done
