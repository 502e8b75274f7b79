#!/bin/bash
test_description='Real applications give their bare results, and complete profiles'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"

export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

# gives_bare_results RESULTS RANKS COMMAND... runs the command bare and profiled. The function
# RESULTS must print the same after each run, and the profile must be complete.
gives_bare_results() {
	user mpirun.openmpi -n "${@:2}" >out &&
		"$1" >bare &&
		profile openmpi "${@:2}" >out &&
		"$1" >profiled &&
		cat profiled &&
		test_cmp bare profiled &&
		holds ".state == \"complete\" and (.runs | length) == 1 and run.ranks_seen == $2" &&
		holds '.efficiency.parallel > 0 and all(run.sites[]; .module // "" | test("/libmpi|/mca_") | not)'
}

lammps_results() {
	thermo out
}

test_expect_success lammps 'LAMMPS' '
	cp "$TESTS/programs/in.melt" . &&
	gives_bare_results lammps_results 4 lmp -in in.melt -log none &&
	test "$(wc -l <bare)" = 7 &&
	holds "function(\"MPI_Send\").count == function(\"MPI_Irecv\").count"
'

# The residuals of its other parts come from random numbers that are seeded by the clock.
hpcc_results() {
	grep -E '^(Success|HPL_(RnormI|XnormI|BnormI)|PTRANS_residual|MPIRandomAccess(_LCG)?_Errors)=' hpccoutf.txt &&
		rm -f hpccoutf.txt
}

test_expect_success 'HPCC' '
	cp /usr/share/doc/hpcc/examples/_hpccinf.txt hpccinf.txt &&
	gives_bare_results hpcc_results 4 hpcc &&
	grep -x Success=1 bare &&
	holds "function(\"MPI_Alltoall\").bytes > 0"
'

gromacs_results() {
	grep -A4 "Energies (kJ/mol)" md.log && tail -n +2 confout.gro | cksum
}

test_expect_success 'GROMACS' '
	cp "$TESTS"/programs/water.{top,mdp} . &&
	user gmx -quiet genconf -f /usr/share/gromacs/top/spc216.gro -nbox 2 -o conf.gro &&
	user gmx -quiet grompp -f water.mdp -p water.top &&
	gives_bare_results gromacs_results 4 gmx_mpi -quiet -nobackup mdrun -reprod -dlb no -notunepme &&
	grep Potential bare &&
	holds "function(\"MPI_Sendrecv\").bytes > 0"
'

# Its ranks take their tasks as they come, so the last digits vary from run to run.
nwchem_results() {
	awk '/Total (SCF|DFT) energy/ { printf "%s %.7f\n", $2, $NF }' out
}

test_expect_success 'NWChem, which is Fortran over one-sided calls' '
	cp "$TESTS/programs/water.nw" . &&
	gives_bare_results nwchem_results 2 sh -c "rm -f water.movecs; exec nwchem.openmpi water.nw" &&
	test "$(wc -l <bare)" = 2 &&
	holds "any(run.functions[]; (.name | test(\"^MPI_(R?[gG]et|R?[aA]ccumulate)\")) and .bytes > 0)" &&
	holds ".efficiency.parallel >= 0.8 or kinds != []"
'

test_done
