#!/bin/bash
test_description='More planted causes of waste, beside those of cluster/budget.t'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
# shellcheck source=tests/lib/cluster/budget.sh
. "$TESTS/lib/cluster/budget.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"

# over_tcp COMMAND... runs a job whose Open MPI has no shared memory.
over_tcp() {
	OMPI_MCA_btl=self,tcp "$@"
}

test_expect_success 'oversubscribed: more ranks than CPUs' '
	mpi-profile init && build_budget_programs &&
	script "taskset -c $FIRST_CPU mpirun.openmpi --oversubscribe -n 2 ./budget-openmpi computes" -n1 &&
	first_finding_is oversubscribed "2 ranks share 1 CPU" "--ntasks-per-node=1" &&
	share_is starved "\$elapsed / 2"
'

test_expect_success 'oversubscribed: the load of another job, on the CPU of one rank' '
	{ taskset -c "$FIRST_CPU" sh -c "while :; do :; done" & } &&
	test_when_finished "kill $!" &&
	step -n2 sh -c "exec taskset -c \$(($FIRST_CPU + SLURM_PROCID)) ./budget computes" &&
	first_finding_is oversubscribed "Rank 0 had no CPU" "other processes" "--exclusive" &&
	share_is starved "\$elapsed - \$truth[0].cpu" &&
	holds "kinds == [\"oversubscribed\"]"
'

test_expect_success 'idle_threads: a hybrid job that is mostly serial, and not one that is not' '
	step -n1 -c2 env OMP_NUM_THREADS=2 ./budget is-mostly-serial &&
	first_finding_is idle_threads "--cpus-per-task=1 and OMP_NUM_THREADS=1" &&
	share_is idle_cpus "total(.part)" &&
	step -n1 -c2 env OMP_NUM_THREADS=2 ./budget fills-threads &&
	holds "kinds == [] and run.ranks[0].threads == 2" &&
	share_is computing 4
'

test_expect_success 'io_bound: one rank writes, and the decomposition is not blamed' '
	step -n2 ./budget root-writes &&
	first_finding_is io_bound "Rank 0 spent .* while the others waited" &&
	holds "kinds == [\"io_bound\"]" &&
	share_is files "total(.part - .hidden)" &&
	share_is waiting "total(.part)"
'

test_expect_success 'sleep is stated and not blamed, but uneven sleep is imbalance' '
	step -n2 ./budget sleeps &&
	holds "kinds == []" &&
	share_is asleep "total(.part)" &&
	grep "Asleep" report &&
	lacks report good &&
	step -n2 ./budget sleeps-unevenly &&
	first_finding_is load_imbalance
'

test_expect_success namespaces 'tcp: within a node, and not over shared memory' '
	over_tcp script "mpirun.openmpi ./budget-openmpi exchanges" -N1 -n2 &&
	first_finding_is tcp "on the interface eth0 between ranks of one node" "OMPI_MCA_btl=self,(vader|sm),tcp" &&
	holds_beside_truth "(.budget.shares | .transfer + .waiting + .starved) * ([.budget.core_seconds, 2 * \$elapsed] | max) |
		near(2 * \$elapsed - 1.2; 0.1 * \$elapsed)" &&
	holds "all(run.ranks[]; .written_bytes | below(1e6))" &&
	script "mpirun.openmpi ./budget-openmpi exchanges" -N1 -n2 &&
	holds "kinds | index(\"tcp\") | not"
'

# The device is made up of the one file that the kernel would have for its port.
test_expect_success namespaces 'tcp: between nodes only if they have a working RDMA device' '
	for node in n1 n2; do
		on $node mount -t tmpfs devices /sys/class &&
		test_when_finished "on $node umount /sys/class" &&
		on $node sh -c "mkdir -p /sys/class/infiniband/mlx5_0/ports/1" || return 1
	done &&
	for state in "1: DOWN" "4: ACTIVE"; do
		on n1 sh -c "echo $state >/sys/class/infiniband/mlx5_0/ports/1/state" &&
		on n2 sh -c "echo $state >/sys/class/infiniband/mlx5_0/ports/1/state" &&
		script "mpirun.openmpi ./budget-openmpi exchanges" -N2 -n2 &&
		holds "(kinds | index(\"tcp\") != null) == (\"$state\" == \"4: ACTIVE\")" || return 1
	done &&
	first_finding_is tcp "on the interface eth0 between nodes" "mlx5_0" "OMPI_MCA_pml=ucx"
'

test_done
