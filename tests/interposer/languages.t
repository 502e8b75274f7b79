#!/bin/bash
test_description='Fortran, C++ and Python: each call counts once, at the line of the program'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
# shellcheck source=tests/lib/counting.sh
. "$TESTS/lib/counting.sh"

for mpi in openmpi mpich; do
	test_fortran_interfaces $mpi

	test_expect_success "$mpi" "$mpi: C++ and Fortran in one program, with readable callers" '
		build $mpi fortran.o mixed.F90 -c &&
		build $mpi cxx.o mixed.cpp -c &&
		mpif90.$mpi -o mixed cxx.o fortran.o -lstdc++ &&
		profile $mpi 2 ./mixed &&
		holds "[sites(\"MPI_Bcast\")[] | [(.caller | sub(\" .clone.*\"; \"\")), .line, .count, .bytes]] | sort == [
			[\"fortran_step\", $(line_of mixed.F90 "MPI_Bcast("), 6, 24],
			[\"physics::Field<double>::share(int)\", $(line_of mixed.cpp "MPI_Bcast("), 6, 48]]" &&
		grep "mixed.cpp:[0-9]* in physics::Field<double>::share$" report
	'

	test_expect_success "$mpi" "$mpi: OpenMP threads count exactly, from Fortran" '
		build $mpi openmp openmp.F90 -fopenmp &&
		OMP_WAIT_POLICY=passive profile $mpi 1 ./openmp &&
		holds "site(\"MPI_Send\") | [.count, .line] == [500000, $(line_of openmp.F90 "MPI_Send(")]"
	'
done

test_expect_success openmpi 'Fortran with two underscores has its lines' '
	build openmpi underscores serial.F90 -fsecond-underscore &&
	nm underscores | grep mpi_allreduce__ &&
	profile openmpi 2 ./underscores &&
	holds "site(\"MPI_Allreduce\") | [.count, .bytes, .line] == [2, 8, $(line_of serial.F90 "MPI_Allreduce(")]"
'

test_expect_success openmpi 'Fortran that is loaded outside the global scope has its lines' '
	build openmpi libknown.so known.F90 -DUSE_MPI_F08 -shared -fPIC &&
	cc -o loads "$TESTS/programs/loads.c" -ldl &&
	rm -f known.data &&
	profile openmpi 3 ./loads ./libknown.so main &&
	has_known_figures &&
	sites_are_lines_of "$TESTS/programs/known.F90"
'

/usr/bin/python3 -c "import mpi4py" 2>/dev/null && test_set_prereq mpi4py
test_python mpi4py openmpi /usr/bin/python3

test_done
