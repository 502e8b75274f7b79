#!/bin/bash
test_description='Real applications: the sampled waiting agrees with a trace, and the findings fit and keep their promises'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
# shellcheck source=tests/lib/budget.sh
. "$TESTS/lib/budget.sh"
# shellcheck source=tests/lib/planted.sh
. "$TESTS/lib/planted.sh"

export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 WM_PROJECT_DIR=/usr/share/openfoam H5PY_ALWAYS_USE_MPI=1

test_expect_success 'the inputs are made' '
	mpi-profile init && build_editor && build_planted $SRUN_MPI &&
	cp "$TESTS"/programs/{in.melt,in.slab,water.top,water.mdp,silicon.in,cavity.sh} . &&
	sed "s/^run /balance 1.0 shift x 20 1.0\n&/" in.slab >in.balanced &&
	user gmx -quiet genconf -f /usr/share/gromacs/top/spc216.gro -nbox 2 -o conf.gro &&
	user gmx -quiet grompp -f water.mdp -p water.top &&
	for division in even lopsided striped; do user ./cavity.sh $division $division >out || return 1; done
'

# agrees_with_trace NODES COMMAND traces two ranks, and reads their rank files with and without the trace. Each call
# site must then have the same waiting, within 5 points of the run's time. Unknown waiting is wrong by the site's whole time.
agrees_with_trace() {
	rm -rf files && user mkdir files &&
		job srun --mpi-profile-opts=trace "$PMI" -N"$1" -n2 sh -c "MPI_PROFILE_SPOOL=\$PWD/files exec $2" &&
		user mpi-profile show --json files >traced.json &&
		./edit_rank_files untraced files/rank.* &&
		user mpi-profile show files >&2 &&
		user mpi-profile show --json files >profile.json &&
		jq --slurpfile traced traced.json '.runs[0] | ([.ranks[].elapsed_seconds] | add) as $whole |
			[.sites, $traced[0].runs[0].sites] | transpose | map(select(.[1].wait_seconds)) |
			{waiting: (map(.[1].wait_seconds) | add / $whole),
			 error: (map((.[0].wait_seconds // (.[1].wait_seconds + .[1].seconds)) - .[1].wait_seconds | fabs) | max / $whole)}' \
			-c profile.json >comparison &&
		cat comparison >&2 && satisfies '.waiting > 0 and (.error | below(0.05))' <comparison
}

for nodes in 1 2; do
	while read -r command <&9; do
		test_expect_success "on $nodes node(s), the waiting is that of the trace: $command" "
			agrees_with_trace $nodes '$command'
		"
	done 9<<-END
		lmp -in in.melt -log none
		lmp -in in.slab -log none
		gmx_mpi -quiet -nobackup mdrun
		icoFoam -parallel -case even
		icoFoam -parallel -case lopsided
		icoFoam -parallel -case striped
		pw.x -in silicon.in
	END
done

# Each node writes to a directory of its own, so that the files of the second can be edited.
for case in "first-is-heavy sendrecv 400000 60 20000" "in-turn waitall 800 4000 400" "wavefront barrier 1000 1500 400"; do
	test_expect_success "the waiting is true though the counters of two nodes drift apart: $case" '
		rm -rf files && user mkdir files files/0 files/1 &&
		job srun --mpi-profile "$PMI" -N2 -n2 sh -c "MPI_PROFILE_SPOOL=\$PWD/files/\$SLURM_NODEID exec ./planted-$SRUN_MPI $case" &&
		./edit_rank_files drifting files/1/rank.* && mv files/[01]/rank.* files &&
		user mpi-profile show --json files >profile.json &&
		holds ".state == \"complete\"" &&
		waiting_is_true
	'
done

# run_on NODES COMMAND... profiles two ranks, and fetches the report.
run_on() {
	job srun --mpi-profile "$PMI" -N"$1" -n2 "${@:2}" && fetch_report
}

# keeps_promise FAULTY MENDED runs both commands on one node. The time that the first finding of the one promises must be within
# 15% of the other's.
# shellcheck disable=SC2086 # lists of words
keeps_promise() {
	local promised_s
	run_on 1 $1 && promised_s=$(jq ".findings[0].seconds_without" profile.json) &&
		run_on 1 $2 && echo "promised $promised_s s, took $(jq ".runs[0].elapsed_seconds" profile.json) s" >&2 &&
		holds "kinds == [] and (run.elapsed_seconds as \$took | $promised_s | near(\$took; 0.15 * \$took))"
}

test_expect_success 'LAMMPS with balance takes the time that was promised without' '
	keeps_promise "lmp -in in.slab" "lmp -in in.balanced"
'

# The mended programs do the same work in all: 1 + 0.25 units in each step, and 1 + 1.
test_expect_success 'so do ranks that were late in turn, and ranks that worked one after another' '
	keeps_promise "./planted-$SRUN_MPI in-turn waitall 4000 2000 1600" "./planted-$SRUN_MPI even waitall 4000 2000 1000" &&
	keeps_promise "./planted-$SRUN_MPI wavefront barrier 8 2000 1000" "./planted-$SRUN_MPI even barrier 8 2000 1000"
'

names_the_solver() {
	report_says "Callers of MPI_Allreduce [(]Foam::reduce [^)]*[)], from the nearest outwards [0-9]+% Foam::PCG::"
}

test_expect_success 'an even division of an OpenFOAM case gets no finding, and the report names the solver' '
	run_on 1 icoFoam -parallel -case even &&
	holds "kinds == []" &&
	names_the_solver
'

test_expect_success 'a lopsided one is a load imbalance, which list names too' '
	run_on 1 icoFoam -parallel -case lopsided &&
	first_finding_is load_imbalance "^Rank 1 works" "called from Foam::" &&
	names_the_solver &&
	user mpi-profile list -j "$job" | grep -w load_imbalance
'

test_expect_success 'a striped one sends large messages' '
	run_on 2 icoFoam -parallel -case striped &&
	first_finding_is large_messages "between nodes, at"
'

test_expect_success 'under h5py, the callers of HDF5 are the lines of the script, and its late rank is not taken for slow files' '
	cp "$TESTS/programs/stores.py" . &&
	run_on 1 /usr/bin/python3 stores.py &&
	holds "any(finding(\"load_imbalance\"); .ranks == \"0\") and (kinds | index(\"io_bound\") == null)" &&
	report_says " 7[0-9]% H5.* < stores.py:$(line_of stores.py "the slow one") in store"
'

test_done
