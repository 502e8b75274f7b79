#!/bin/bash
test_description='From addresses to source lines, symbols, or modules and offsets'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"

build_both() {
	build openmpi libsolver.so solver.c -shared -fPIC "$@" &&
		build openmpi uses_solver uses_solver.c -L. -lsolver -Wl,-rpath,"$PWD" "$@"
}

# Succeeds if a run of uses_solver on four ranks has one call site for each line, in the program and
# in its library.
has_lines() {
	holds "site(\"MPI_Allreduce\") | .file == \"$TESTS/programs/uses_solver.c\" and
		.line == $(line_of uses_solver.c "MPI_Allreduce(") and .caller == \"add_up\" and
		[.count, .bytes, .min_bytes, .max_bytes] == [12, 192, 8, 24] and .spread.ranks == 4 and
		[.cells[] | [.[0], .[1], .[3]]] == [[0, 3, 48], [1, 3, 48], [2, 3, 48], [3, 3, 48]]" &&
		holds "site(\"MPI_Bcast\") | .file == \"$TESTS/programs/solver.c\" and .count == 8 and
			.line == $(line_of solver.c "MPI_Bcast(") and .caller == \"solver_step\""
}

test_expect_success 'addresses are randomised here' '
	test "$(head -n 1 /proc/self/maps)" != "$(head -n 1 /proc/self/maps)"
'

test_expect_success 'a line is one site on all ranks, when inlined and in a library' '
	build_both &&
	profile openmpi 4 ./uses_solver &&
	has_lines &&
	grep "MPI_Bcast .* solver.c:$(line_of solver.c "MPI_Bcast(") in solver_step" report
'

test_expect_success 'so it is in a program at a fixed address' '
	build openmpi uses_solver uses_solver.c -no-pie -L. -lsolver -Wl,-rpath,"$PWD" &&
	profile openmpi 4 ./uses_solver &&
	has_lines
'

test_expect_success clang 'so it is with clang' '
	OMPI_CC=clang build_both &&
	profile openmpi 4 ./uses_solver &&
	has_lines
'

test_expect_success 'so it is without a build id' '
	build_both -Wl,--build-id=none &&
	profile openmpi 4 ./uses_solver &&
	has_lines
'

test_expect_success 'so it is with the debug information in a file of its own' '
	build_both &&
	objcopy --only-keep-debug libsolver.so libsolver.debug &&
	objcopy --strip-all --add-gnu-debuglink=libsolver.debug libsolver.so &&
	profile openmpi 4 ./uses_solver &&
	has_lines
'

# Of two jumps to MPI_Barrier nobody knows which was taken, so that site is the line of the caller.
for compiler in gcc "gcc -gdwarf-4" clang; do
	test_expect_success "$([[ $compiler != clang ]] || echo clang)" "a call that became a jump has its own line ($compiler)" '
		OMPI_CC=$compiler build openmpi tail_calls tail_calls.c "$TESTS/programs/solver.c" &&
		objdump -d tail_calls | grep -E "(jmp|	b	).*MPI_Allreduce" &&
		profile openmpi 2 ./tail_calls &&
		holds "site(\"MPI_Allreduce\") | [.count, .caller, .line] ==
			[4, \"add_up\", $(line_of tail_calls.c "MPI_Allreduce(")]" &&
		holds "site(\"MPI_Scan\") | [.caller, .line] == [\"solver_scan\", $(line_of solver.c "MPI_Scan(")]" &&
		holds "site(\"MPI_Barrier\").line == $(line_of tail_calls.c "either(argc")"
	'
done

test_expect_success 'without debug information, a site has its symbol' '
	build_both -g0 &&
	profile openmpi 4 ./uses_solver &&
	holds "site(\"MPI_Barrier\") | [.file, .line, .caller, .count] == [null, null, \"private_step\", 8]" &&
	holds "[sites(\"MPI_Allreduce\")[] | [.caller, .count]] == [range(3) | [\"main\", 4]]" &&
	grep "MPI_Barrier .* private_step at 0x" report
'

test_expect_success 'without a symbol, it has its module and the offset after the call' '
	build_both -fno-toplevel-reorder &&
	mkdir unstripped &&
	cp libsolver.so uses_solver unstripped &&
	strip libsolver.so uses_solver &&
	offset=$(objdump -d libsolver.so | grep -A1 "call.*MPI_Barrier" | sed -n "2s/^ *\([0-9a-f]*\):.*/\1/p") &&
	profile openmpi 4 ./uses_solver &&
	holds "site(\"MPI_Barrier\") | [.caller, .module, .offset] == [null, \"$PWD/libsolver.so\", $((0x$offset))]" &&
	grep "MPI_Barrier .* libsolver.so+0x$offset" report
'

test_expect_success 'show --exe takes the lines from unstripped copies' '
	user mpi-profile show --json --exe=unstripped/uses_solver --exe=unstripped/libsolver.so \
		profile.gz >profile.json &&
	has_lines
'

test_expect_success 'show --exe refuses another build' '
	build openmpi other barriers.c &&
	test_expect_code 1 user mpi-profile show --exe=other profile.gz 2>err &&
	grep "other .* is not the build" err
'

for id in sha1 none; do
	test_expect_success "a program that is rebuilt during the job gets no wrong line (build id: $id)" '
		build_both -Wl,--build-id=$id &&
		build openmpi other barriers.c -Wl,--build-id=$id &&
		user mpi-profile run --output=rebuilt.gz -- sh -c "
			mpirun.openmpi -n 2 ./uses_solver && mv -f other uses_solver" &&
		user mpi-profile show --json rebuilt.gz >profile.json &&
		holds "[sites(\"MPI_Allreduce\")[] | [.file, .caller]] == [range(3) | [null, null]]" &&
		holds "site(\"MPI_Bcast\").caller == \"solver_step\""
	'
done

test_done
