#!/bin/bash
test_description='Real jobs on 16 nodes'
needs_cluster=yes
export CLUSTER_NODES=16
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi,lammps,namespaces || skip_script "it needs Open MPI, LAMMPS and namespaces"

test_expect_success 'LAMMPS gives its bare result, and one complete profile and summary' '
	mpi-profile init &&
	sed "s/^run .*/run 100/" "$TESTS/programs/in.melt" >in.melt &&
	job srun -N16 -n32 --mpi=pmix lmp -in in.melt -log none &&
	thermo out >bare &&
	job srun --mpi-profile -N16 -n32 --mpi=pmix lmp -in in.melt -log none &&
	thermo out | test_cmp bare - &&
	fetch_profile &&
	holds ".state == \"complete\" and ([run.ranks[].host] | unique | length) == 16 and
		function(\"MPI_Send\").count == function(\"MPI_Irecv\").count" &&
	test "$(summary seen)" = 32
'

test_expect_success 'a trace of 16 nodes, each with another clock, has every arrow' '
	build openmpi traffic traffic.c -pthread &&
	traced_job_with_clocks_apart 60 "./traffic 2" -N16 -n32 &&
	user mpi-profile show --timeline "$job" >timeline.json &&
	test "$(python3 "$TESTS/lib/check_timeline.py" timeline.json whole)" = $((32 * 2 * 17 + 1)) &&
	fetch_profile &&
	holds "run.traffic.count == 32 * 2 * 17 + 1 and run.sampling.ranks == 32"
'

test_expect_success 'no node is drained, and nothing is left on one' 'nodes_are_unharmed'

test_done
