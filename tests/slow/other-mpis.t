#!/bin/bash
test_description='The MPIs and Pythons of conda-forge, from the same library file'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
# shellcheck source=tests/lib/counting.sh
. "$TESTS/lib/counting.sh"
test_have_prereq conda || skip_script "micromamba is not installed"

export OMPI_MCA_btl=self,sm OMPI_CC=gcc OMPI_FC=gfortran MPICH_CC=gcc
# MPICH's modules can be read only by as new a compiler as made them.
export MPICH_FC=$SCRATCH/conda/mpich5/bin/gfortran

# install_mpi NAME PACKAGE... installs an MPI from conda-forge as mpicc.NAME, mpif90.NAME and
# mpirun.NAME, and sets the prerequisite NAME.
install_mpi() {
	local prefix=$SCRATCH/conda/$1
	conda_install "$@" &&
		provide "mpicc.$1" "$prefix/bin/mpicc" -Wl,-rpath,"$prefix/lib" &&
		provide "mpif90.$1" "$prefix/bin/mpif90" -Wl,-rpath,"$prefix/lib" &&
		provide "mpirun.$1" "$prefix/bin/mpirun" &&
		test_set_prereq "$1"
}

test_expect_success 'the MPIs can be installed' '
	install_mpi openmpi5 openmpi=5 &&
	install_mpi mpich5 mpich=5 gfortran &&
	install_mpi mvapich mvapich
'

test_expect_success mpich5 'MPICH 5 also has the standard ABI' '
	provide mpicc.standard mpicc.mpich5 -mpi-abi &&
	provide mpirun.standard mpirun.mpich5 &&
	build standard known known.c &&
	ldd known | grep libmpi_abi &&
	test_set_prereq standard
'

# Its package has no headers, and it runs programs that were built for MPICH.
test_expect_success mpich5 'Intel MPI can be installed' '
	install_mpi intel impi_rt &&
	prefix=$SCRATCH/conda/intel &&
	provide mpicc.intel gcc -I"$SCRATCH/conda/mpich5/include" -Wl,--no-as-needed \
		"$prefix/lib/libmpi.so.12" -Wl,-rpath,"$prefix/lib" &&
	provide mpirun.intel env I_MPI_FABRICS=shm I_MPI_ROOT="$prefix" PATH="$prefix/bin:\$PATH" mpiexec
'

for mpi in openmpi5 mpich5 standard; do
	test_c_interface $mpi
	test_sessions "$mpi"
done

test_fortran_interfaces openmpi5
gfortran=$MPICH_FC test_fortran_interfaces mpich5

test_expect_success mpich5 'the time between two sessions is left out, and both are counted' '
	build mpich5 sessions sessions.c &&
	profile mpich5 2 ./sessions again &&
	holds ".state == \"complete\" and function(\"MPI_Allreduce\").count == 8" &&
	holds "all(run.ranks[]; .paused_seconds > 0.3)"
'

for mpi in intel mvapich; do
	test_expect_success "$mpi" "$mpi: C gives the known answer, and each function is wrapped or left out" '
		gives_known_answer $mpi known.c &&
		holds "run.mpi | test(\"$mpi\"; \"i\")" &&
		mpi_exports known | table_holds exports
	'
done

test_expect_success intel 'two runs of Intel MPI at once keep their own ranks' '
	build intel paced paced.c &&
	user mpi-profile run --output=profile.gz -- sh -c "mpirun.intel -n 2 ./paced 10 & mpirun.intel -n 2 ./paced 20; wait" &&
	user mpi-profile show --json profile.gz >profile.json &&
	holds ".state == \"complete\" and ([.runs[].id] | unique | length) == 2" &&
	holds "[.runs[] | [.sites[] | select(.count > 2).cells[][1]]] | sort == [[10, 10], [20, 20]]"
'

test_expect_success intel 'so it does through the standard ABI of Intel MPI' '
	provide mpicc.intel gcc -DMPI_ABI -I"$SCRATCH/conda/mpich5/include" -Wl,--no-as-needed \
		"$SCRATCH/conda/intel/lib/libmpi_abi.so.1" -Wl,-rpath,"$SCRATCH/conda/intel/lib" &&
	LD_LIBRARY_PATH=$SCRATCH/conda/intel/lib gives_known_answer intel known.c
'

for version in 3.9 3.10 3.11 3.12 3.13 3.14; do
	name=python$version
	test_expect_success "$name can be installed" '
		install_mpi $name python=$version mpi4py openmpi=5
	'
	test_python $name $name "$SCRATCH/conda/$name/bin/python"
done

# mpi4py asks by weak references for the large-count calls, which Open MPI 5 lacks.
test_expect_success "$name" 'mpi4py works when it is imported after MPI has started' '
	build $name libsolver.so solver.c -shared -fPIC &&
	profile $name 2 "$SCRATCH/conda/$name/bin/python" -c "
import ctypes
solver = ctypes.CDLL(\"./libsolver.so\")
solver.solver_start()
from mpi4py import MPI
MPI.COMM_WORLD.Bcast(bytearray(5))
solver.solver_stop()" &&
	holds ".state == \"complete\" and function(\"MPI_Bcast\").bytes == 10"
'

test_done
