#!/bin/bash
test_description='Each planted cause of waste gets its finding and its share, and its healthy twin gets none'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
# shellcheck source=tests/lib/cluster/budget.sh
. "$TESTS/lib/cluster/budget.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"

# failing_step SRUN-OPTION... COMMAND... is `step` for a job that must fail.
failing_step() {
	! job srun --mpi-profile --kill-on-bad-exit "$PMI" "$@" && fetch_report && lacks report good
}

test_expect_success 'a job that computes on all its CPUs has no finding' '
	mpi-profile init &&
	build_budget_programs &&
	step -n2 ./budget writes-little &&
	healthy=$job &&
	holds "kinds == [] and .ending.state == \"COMPLETED\"" &&
	share_is computing 4 &&
	budget_sums_to_allocation
'

test_expect_success 'idle_cpus: two ranks hold four CPUs' '
	script "srun $PMI -n2 ./budget computes" -N1 -n4 &&
	half_idle=$job &&
	first_finding_is idle_cpus "srun --ntasks=4" "sbatch --ntasks=2" &&
	share_is idle_cpus "2 * \$elapsed" &&
	lacks report good
'

test_expect_success 'the summary, list and site have that waste, and diff has the CPUs that were held' '
	idle=$(jq .budget.shares.idle_cpus profile.json) && held=$(comment "$job" CPUTimeRAW) &&
	test "$(summary find)" = idle_cpus &&
	mpi-profile list -a -j "$job" --json | satisfies ".jobs[0] | (.budget_idle_cpus | near($idle; 0.002)) and
		.wasted_on[0].name == \"idle_cpus\" and (.wasted_core_hours * 3600 / $held | near($idle; 0.06))" &&
	mpi-profile site --json | satisfies ".worst_jobs[0].id == \"$job\" and
		(.totals.complete.wasted_idle_cpus_core_hours * 3600 / $held | near($idle; 0.002))" &&
	user mpi-profile diff --json "$healthy" "$half_idle" |
	satisfies ".b.budget.core_seconds == $held and .b.core_seconds >= $held and .a.budget.shares.idle_cpus < 0.05"
'

test_expect_success 'idle_cpus: a node has no rank' '
	script "srun $PMI -N1 -n2 ./budget computes" -N2 --ntasks-per-node=2 &&
	first_finding_is idle_cpus "sbatch --nodes=1" &&
	share_is outside_runs "([.budget.core_seconds, 4 * \$elapsed] | max) - 2 * \$elapsed"
'

test_expect_success 'outside_mpi: a serial step holds the CPUs, and is named' '
	script "srun -n1 --job-name=meshing sleep 7; srun $PMI ./budget computes" -N1 -n2 &&
	first_finding_is outside_mpi "before MPI_Init" "Step 0 \(meshing\)" "--ntasks=1" &&
	share_is outside_runs ".budget.core_seconds - 2 * \$elapsed" &&
	lacks report good
'

test_expect_success 'a step that was not profiled may have been an MPI run, and is unknown' '
	batch "srun sleep 7; srun --mpi-profile $PMI ./budget computes" -N1 -n2 &&
	fetch_report &&
	holds "kinds == [] and (.budget.shares.unknown * .budget.core_seconds | near(14; 2.1))" &&
	lacks report good
'

test_expect_success 'oversubscribed: a pool of threads in each rank' '
	step -n2 taskset -c "$FIRST_CPU,$((FIRST_CPU + 1))" env OMP_NUM_THREADS=4 ./budget shares-work &&
	first_finding_is oversubscribed "8 busy threads of 2 ranks share 2 CPUs" "OMP_NUM_THREADS=1" &&
	lacks report good
'

test_expect_success 'io_bound: all ranks write' '
	step -n2 ./budget all-write &&
	first_finding_is io_bound "Ranks 0-1 spent" "B/s" "call moves only [34][0-9]{3} B" &&
	share_is files "total(.part - .hidden)" &&
	lacks report good
'

test_expect_success 'failed: the rank and its signal' '
	failing_step -n2 ./budget gets-signal 6 &&
	first_finding_is failed "Rank 1 on .* was killed by signal 6" &&
	holds ".findings[0].ranks == \"1\" and run.ranks[1].signal == 6" &&
	budget_sums_to_allocation
'

test_expect_success 'failed: the rank and its exit code, though the script ends well' '
	script "srun --kill-on-bad-exit $PMI ./budget exits 3; true" -n2 &&
	is_recorded State COMPLETED &&
	first_finding_is failed "Rank 1 on .* ended with exit code 3, after MPI_Allreduce"
'

test_expect_success 'failed: MPI_Abort under mpirun' '
	script "mpirun.openmpi ./budget-openmpi aborts 7" -N1 -n2 &&
	first_finding_is failed "Rank 1 on .* called MPI_Abort at budget.c:$(line_of budget.c "MPI_Abort(") in aborts" "exit code 7"
'

test_expect_success 'failed: the script, after a good run' '
	script "srun $PMI ./budget computes; exit 5" -n2 &&
	holds ".state == \"complete\"" &&
	first_finding_is failed "The job ended with exit code 5" &&
	lacks report good
'

test_expect_success 'a running job has a budget, and one that is cancelled has not failed' '
	submit "srun $PMI ./budget never-ends 1" --mpi-profile -N1 -n1 -c2 &&
	await_ready &&
	fetch_profile &&
	holds ".state == \"running\" and .allocation.cpus == 2 and .budget.shares.idle_cpus > 0.3 and .ending == null" &&
	scancel "$job" &&
	fetch_report &&
	holds "kinds == [\"idle_cpus\"] and .ending.state == \"CANCELLED\"" &&
	budget_sums_to_allocation
'

test_expect_success 'without accounting, slurmctld tells the allocation' '
	test_when_finished configure_profiler &&
	configure_profiler Field=none &&
	batch "srun $PMI -n1 ./budget computes" --mpi-profile -N1 -n2 &&
	nodes_are_unharmed &&
	gzip -dc "$STORE"/*/"$job"/profile*.json.gz >profile.json &&
	holds ".allocation.cpus == 2 and kinds == [\"idle_cpus\"]"
'

# From here on, each node has two cores of two hardware threads, and a device that passes for a GPU.
test_expect_success 'the second hardware thread of a core is stated, and not blamed' '
	echo "Name=gpu File=/dev/zero" >"${SLURM_CONF%/*}/gres.conf" &&
	sed -i "s/CR_CPU/CR_Core\nGresTypes=gpu/; s/CPUs=4/Sockets=1 CoresPerSocket=2 ThreadsPerCore=2 Gres=gpu:1/" "$SLURM_CONF" &&
	stop_daemon slurmctld &&
	"$TESTS/lib/cluster/cluster.sh" restart slurmctld &&
	restart_nodes_with &&
	script "srun $PMI ./budget computes" -N1 -n2 --ntasks-per-core=1 &&
	holds ".allocation.cpus == 4 and kinds == []" &&
	share_is idle_cpus "2 * \$elapsed" &&
	report_says "idle hardware threads" &&
	script "srun $PMI -n1 ./budget computes" -N1 -n2 --ntasks-per-core=1 &&
	first_finding_is idle_cpus "srun --ntasks=2"
'

test_expect_success 'so are the idle CPUs and the sleep of a job with a GPU' '
	script "srun $PMI -n1 ./budget sleeps" -N1 --exclusive --gres=gpu:1 &&
	holds "run.gpus and kinds == [] and .budget.excused.asleep == .budget.shares.asleep" &&
	share_is asleep "total(.part)" &&
	report_says "while GPUs do the work"
'

test_done
