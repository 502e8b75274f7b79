#!/bin/bash
test_description='From a job option to the report and the summary in accounting'
needs_cluster=yes
# The main path is tested with the reporter as it is shipped, under its limits on memory.
needs_plain_reporter=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"

has_greetings_on_both_nodes() {
	fetch_profile && has_greetings_figures &&
		holds "[run.ranks[].host] | unique | length == $HOST_COUNT" &&
		test "$(our_lines)" = 1 && grep "mpi-profile show $job\$" err &&
		test "$(summary seen)" = 8
}

# between LOW HIGH succeeds if standard input has at least one number, and all lie in that range.
between() {
	awk -v low="$1" -v high="$2" '{ seen = 1; if ($1 < low || $1 > high) exit 1 } END { if (!seen) exit 1 }'
}

# LAMMPS is built with Open MPI, which srun may be unable to start.
lammps_job() {
	if [[ $SRUN_MPI == openmpi ]]; then
		job srun "$@" -N2 -n4 "$PMI" lmp -in in.melt -log none
	else
		batch "mpirun.openmpi lmp -in in.melt -log none" "$@" -N2 -n4
	fi
}

test_expect_success 'init makes the store' '
	build $SRUN_MPI greetings greetings.c &&
	build_for_mpirun greetings &&
	build $SRUN_MPI barriers barriers.c &&
	mpi-profile init &&
	test "$(stat -c %a "$STORE")" = 3777
'

test_expect_success 'srun: show, right after the job, has the figures of the NCSA example' '
	job srun --mpi-profile -N2 -n8 $PMI ./greetings &&
	has_greetings_on_both_nodes &&
	test "$(wc -l <err)" = 1 &&
	grep -x "total 196" out &&
	holds ".job == {cluster: \"private\", id: $job}"
'

test_expect_success 'the text report has them too' '
	user mpi-profile show "$job" >report &&
	grep "^Job $job: .*greetings" report &&
	grep -E "^MPI_Send +7 .* 182 B +greetings.c:$(line_of greetings.c "MPI_Send(") in main" report &&
	grep -E "^MPI_Reduce +8 .* 64 B +greetings.c:$(line_of greetings.c "MPI_Reduce(") in main" report
'

test_expect_success 'the summary is one short line of plain characters' '
	comment | grep -Ex "mpi1:state=complete,prog=greetings,ranks=8,seen=8,[a-z0-9_.,:=%+-]{1,460}"
'

test_expect_success root 'the profile is the user'"'"'s: root may see it, another user may not' '
	mpi-profile show "$job" | test_cmp report - &&
	prints_nothing find "$STORE"/*/ -ignore_readdir_race ! -user nobody -o -perm /007 &&
	test_expect_code 1 other_user mpi-profile show "$job" >out 2>err &&
	test_must_be_empty out &&
	grep "another user" err
'

test_expect_success 'work of 1, 2, 3 and 4 units has a load balance of 0.625, in show and in sacct' '
	build $SRUN_MPI uneven uneven.c &&
	job srun --mpi-profile -N2 -n4 $PMI ./uneven &&
	fetch_profile &&
	holds ".efficiency | (.load_balance | near(0.625; 0.03)) and .communication > 0.85" &&
	user mpi-profile show "$job" >report &&
	cat report &&
	awk "/Load balance/ { print \$3 }" report | between 0.595 0.655 &&
	grep "^Main cause: Load imbalance" report &&
	summary lb | between 0.595 0.655
'

test_expect_success 'sbatch with srun inside' '
	batch "srun $PMI ./greetings" --mpi-profile -N2 -n8 &&
	has_greetings_on_both_nodes
'

test_expect_success 'sbatch with mpirun inside, and the option in the script' '
	batch "#SBATCH --mpi-profile$LF mpirun.openmpi openmpi/greetings" -N2 -n8 &&
	has_greetings_on_both_nodes
'

test_expect_success 'salloc with srun inside' '
	job salloc --mpi-profile -N2 -n8 srun $PMI ./greetings &&
	has_greetings_on_both_nodes
'

test_expect_success 'salloc with mpirun inside' '
	job salloc --mpi-profile -N2 -n8 mpirun.openmpi openmpi/greetings &&
	has_greetings_on_both_nodes
'

# On one node: across two, Debian's MPICH sometimes hangs in MPI_Finalize, profiled or not.
test_expect_success mpich 'MPICH, under srun and under its own mpirun' '
	build mpich barriers_mpich barriers.c &&
	batch "srun --mpi=pmi2 ./barriers_mpich 3; mpirun.mpich ./barriers_mpich 5" --mpi-profile -N1 -n2 &&
	fetch_profile &&
	holds "[.runs[] | [.state, .size, (.functions[] | select(.name == \"MPI_Barrier\").count)]] | sort ==
		[[\"complete\", 2, 6], [\"complete\", 2, 10]]"
'

test_expect_success 'of the steps of a plain job, those that ask are profiled, each as a run' '
	batch "srun $PMI --mpi-profile ./barriers 1
		srun $PMI ./barriers 10
		srun $PMI --mpi-profile ./barriers 100" -N2 -n4 &&
	test "$(our_lines)" = 1 &&
	fetch_profile &&
	holds "[.runs[].functions[] | select(.name == \"MPI_Barrier\").count] == [4, 400]" &&
	test "$(summary runs)" = 2 &&
	user mpi-profile show "$job" >report &&
	cat report &&
	grep "^Job $job: 2 MPI runs, complete" report
'

test_expect_success 'a job that fails keeps its exit status, and gets its profile' '
	test_expect_code 9 job srun --mpi-profile -N2 -n2 $PMI ./barriers 6 9 &&
	fetch_profile &&
	holds "function(\"MPI_Barrier\").count == 12"
'

test_expect_success lammps 'LAMMPS prints the same thermodynamic output profiled as bare' '
	cp "$TESTS/programs/in.melt" . &&
	lammps_job &&
	thermo out >bare &&
	test "$(wc -l <bare)" = 7 &&
	lammps_job --mpi-profile &&
	thermo out | test_cmp bare - &&
	eventually has_summary &&
	comment | grep "^mpi1:state=complete,prog=lmp,ranks=4,seen=4," &&
	user mpi-profile show "$job" >report &&
	test "$(report_length <report)" -le 28
'

test_expect_success namespaces 'a slow node is named, also in the summary, and its ranks keep the others waiting' '
	build $SRUN_MPI faults faults.c &&
	job srun --mpi-profile -N2 --ntasks-per-node=2 $PMI ./faults slow-node sum &&
	fetch_profile &&
	holds "kinds == [\"slow_node\"] and (.findings[0] | .ranks == \"2-3\" and (.next_step | test(\"--exclude=n2[.]\")))" &&
	holds ".efficiency | (.load_balance_between_nodes | near(0.625; 0.08)) and .load_balance_within_nodes > 0.9" &&
	test "$(summary find)" = slow_node &&
	summary wait | between 0.28 0.45
'

test_expect_success namespaces 'pairs that a cyclic distribution has parted get the finding placement' '
	job srun --mpi-profile -N2 --ntasks-per-node=2 --distribution=cyclic $PMI ./faults pairs &&
	fetch_profile &&
	holds "run.traffic.off_node_share == 1 and (finding(\"placement\").next_step | test(\"distribution=block\"))" &&
	job srun --mpi-profile -N2 --ntasks-per-node=2 --distribution=block $PMI ./faults pairs &&
	fetch_profile &&
	holds "run.traffic.off_node_share == 0 and (kinds | index(\"placement\") | not)"
'

test_expect_success namespaces 'a trace and samples come through the store, and no arrow runs backwards with a clock an hour off' '
	build $SRUN_MPI traffic traffic.c -pthread &&
	traced_job_with_clocks_apart 3600 "./traffic 3" -N2 --ntasks-per-node=2 &&
	fetch_profile &&
	holds "run.trace.logs | (.[0].origin_unix_ns - .[3].origin_unix_ns) / 1e9 | near(3600; 10)" &&
	holds "(run.trace.clock_error_seconds | below(0.05)) and run.sampling.ranks == 4" &&
	user mpi-profile show --timeline "$job" >timeline.json &&
	test "$(python3 "$TESTS/lib/check_timeline.py" timeline.json whole)" = $((4 * 3 * 17 + 1)) &&
	satisfies "[.traceEvents[].ts] | max | below(60e6)" <timeline.json
'

test_expect_success mpich 'the wrong --mpi gets the finding singletons, and runs of one task in a row do not' '
	job srun --mpi-profile -N2 -n4 --mpi=none ./barriers_mpich 3 &&
	fetch_profile &&
	holds "kinds == [\"singletons\"] and (.findings[0].message | test(\"^4 tasks of barriers_mpich .* --mpi=pmi2\"))" &&
	job srun --mpi-profile -n1 --mpi=none sh -c "./barriers_mpich 3; ./barriers_mpich 3" &&
	fetch_profile &&
	holds "kinds == [] and [.runs[].size] == [1, 1]"
'

test_expect_success 'no node is drained, and nothing is left on one' 'nodes_are_unharmed'

test_done
