#!/bin/bash
test_description='What each rank has used of its node, and the budget of a run without Slurm'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
# shellcheck source=tests/lib/budget.sh
. "$TESTS/lib/budget.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"

MIB=1048576

test_expect_success 'a run that computes is good, and its CPU time is what the ranks measure' '
	build openmpi budget budget.c "${BUDGET_FLAGS[@]}" &&
	profile openmpi 2 ./budget writes-little >out &&
	holds_beside_truth "all(run.ranks[]; \$truth[.rank] as \$own | .threads == 1 and
		(.cpu_seconds | near(\$own.cpu; 0.02)) and (.written_bytes | near(\$own.bytes; 10000)))" &&
	holds "all(run.ranks[]; .read_bytes | below(100))" &&
	holds "kinds == [] and .budget.allocated == false and (.budget.shares | add | near(1; 1e-9))" &&
	share_is computing 4 &&
	grep "went into computing: good$" report
'

test_expect_success 'threads that share a CPU are starved, and without Slurm each counts as a CPU' '
	profile openmpi 1 taskset -c "$FIRST_CPU" env OMP_NUM_THREADS=4 ./budget shares-work >out &&
	holds "run.ranks[0].threads == 4" &&
	holds_beside_truth ".budget.core_seconds | near(4 * \$elapsed; 0.1)" &&
	holds "run.ranks[0].starved_seconds > 3 and (.budget.shares.computing | near(0.25; 0.05))" &&
	lacks report good
'

test_expect_success 'threads that have ended before MPI_Finalize still count' '
	profile openmpi 1 taskset -c "$FIRST_CPU" ./budget joins-threads 2 >out &&
	holds "run.ranks[0] | .threads == 3 and (.cpu_seconds | near(2; 0.05)) and .starved_seconds > 1.5" &&
	first_finding_is oversubscribed
'

test_expect_success 'reading from the page cache is time in files' '
	profile openmpi 2 ./budget all-read >out &&
	holds_beside_truth "all(run.ranks[]; \$truth[.rank].bytes as \$bytes | .read_bytes | near(\$bytes; 100000))" &&
	share_is files "total(.part)" &&
	first_finding_is io_bound "Ranks 0-1 spent" "iB/s"
'

test_expect_success 'a rank that is blocked on a FIFO is asleep, and not in files' '
	cat >reads.py <<-\END &&
		from mpi4py import MPI
		with open("fifo", "rb", buffering=0) as fifo:
		    while fifo.read(1): pass
	END
	mkfifo -m 666 fifo &&
	{ for _ in $(seq 150); do echo && sleep 0.01; done >fifo & } &&
	profile openmpi 1 /usr/bin/python3 reads.py &&
	holds ".budget.shares.asleep > 0.9 and kinds == []"
'

test_expect_success 'the peak of memory is that of GNU time' '
	profile openmpi 2 sh -c "exec /usr/bin/time -f %M -o peak.\$OMPI_COMM_WORLD_RANK ./budget root-takes-memory 200" >out &&
	holds "[$(cat peak.0), $(cat peak.1)] as \$kib | (\$kib, [run.ranks[].peak_memory_bytes / 1024] | debug) as \$logged |
		all(run.ranks[]; .peak_memory_bytes / 1024 / \$kib[.rank] | near(1; 0.05))" &&
	holds "run.ranks[0].peak_memory_bytes - run.ranks[1].peak_memory_bytes | near(200 * $MIB; 5 * $MIB)"
'

test_expect_success 'a rank that is killed has its figures as of shortly before' '
	rm -f ready &&
	test_expect_code 137 user mpi-profile run --output=killed.gz -- sh -c "
		mpirun.openmpi -n 1 sh -c \"echo \\\$\\\$ >pid; exec ./budget never-ends 100\" &
		until test -e ready; do sleep 0.1; done; kill -KILL \$(cat pid); wait \$!" 2>report &&
	user mpi-profile show --json killed.gz >profile.json &&
	holds "run.ranks[0] | .finalized == false and .peak_memory_bytes > 100 * $MIB and .threads == 1 and
		.usage_seconds > 0.85 * .elapsed_seconds and (.cpu_seconds / .usage_seconds | near(1; 0.1))" &&
	holds ".budget.shares.computing > 0.9" &&
	first_finding_is failed "exit code 137, which usually stands for signal 9" &&
	lacks report good
'

test_expect_success mpich 'MPICH over TCP within a node is found too, and over shared memory is not' '
	build mpich budget-mpich budget.c "${BUDGET_FLAGS[@]}" &&
	profile mpich 2 env MPIR_CVAR_NOLOCAL=1 UCX_TLS=tcp,self UCX_NET_DEVICES=lo ./budget-mpich exchanges >out &&
	first_finding_is tcp "on the interface lo " "MPIR_CVAR_NOLOCAL=0" &&
	profile mpich 2 ./budget-mpich exchanges >out &&
	holds "kinds | index(\"tcp\") | not"
'

# LAMMPS counts only the time in user mode. Ranks that yield while they wait spend more in the kernel.
test_expect_success lammps 'the CPU use of LAMMPS is the one that it prints, also when it is starved' '
	sed "s/^run.*/run 400/" "$TESTS/programs/in.melt" >in.melt &&
	for launcher in "env" "taskset -c $FIRST_CPU" "taskset -c $FIRST_CPU env OMPI_MCA_mpi_yield_when_idle=0"; do
		profile openmpi 2 $launcher lmp -in in.melt -log none >out &&
		own=$(sed -n "s/% CPU use.*//p" out) &&
		ours=$(sed -n "s/^CPU use .* \([0-9.]*\)% in user mode.*/\1/p" report) &&
		echo "# LAMMPS prints $own%, and the report $ours%" &&
		echo "$ours" | satisfies "near($own; 3)" || return 1
	done
'

test_done
