#!/bin/bash
test_description='The causes of waste that take CPU binding or a memory limit'
# shellcheck source=tests/production/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/lib/budget.sh
. "$TESTS/lib/budget.sh"

# Under emulation, asking Slurm whether the job has ended would take a CPU from it, so the job says so
# through a FIFO. And a launch takes many seconds, which are rightly reported, so the tests leave that
# finding out.
script() {
	rm -f ended && mkfifo -m 666 ended &&
		submit "trap 'echo >$PWD/ended' EXIT; $1" --mpi-profile "${@:2}" &&
		timeout 120 cat ended && eventually has_ended && cat err >&2 && fetch_report &&
		jq '.findings |= map(select(.kind != "outside_mpi"))' profile.json >rest.json && mv rest.json profile.json
}

# The srun of Slurm 22.05 does not inherit the option. On a later one, the test stages that.
test_expect_success 'idle_cpus: srun does not inherit --cpus-per-task' '
	forgetful=$(! slurm_is_at_least 23.02 || echo "-c1 env SLURM_CPUS_PER_TASK=2") &&
	script "OMP_NUM_THREADS=2 srun --cpu-bind=threads $PMI $forgetful ./budget fills-threads" -n1 -c2 &&
	holds "run.ranks[0].cpus == 1" &&
	first_finding_is idle_cpus "srun --cpus-per-task=2" &&
	share_is starved "2 * \$elapsed - total(.cpu)" &&
	script "OMP_NUM_THREADS=2 srun -c2 $PMI ./budget fills-threads" -n1 -c2 &&
	holds "kinds == []"
'

test_expect_success 'oversubscribed: four threads in a cgroup of one CPU' '
	script "OMP_NUM_THREADS=4 srun $PMI ./budget fills-threads" -n1 &&
	first_finding_is oversubscribed "4 busy threads of 1 rank share 1 CPU" &&
	share_is starved "0.75 * \$elapsed"
'

test_expect_success 'memory_imbalance: only if the one large rank comes near the limit' '
	script "srun $PMI ./budget root-takes-memory 300" -n2 --mem=450M &&
	holds "finding(\"memory_imbalance\") | .ranks == \"0\" and (.message | test(\"--mem=675M\"))" &&
	first_finding_is memory_imbalance &&
	script "srun $PMI ./budget root-takes-memory 300" -n2 --mem=1500M &&
	holds "kinds | index(\"memory_imbalance\") | not"
'

test_expect_success 'a CPU that is left free for its memory is stated, and not blamed' '
	script "srun $PMI -n1 ./budget all-take-memory 300" -n2 --mem-per-cpu=220M &&
	holds "kinds == [] and .budget.excused.idle_cpus > 0" &&
	share_is idle_cpus "\$elapsed" &&
	report_says "need their memory" &&
	script "srun $PMI -n1 ./budget all-take-memory 10" -n2 --mem-per-cpu=220M &&
	first_finding_is idle_cpus
'

test_expect_success 'failed: out of memory' '
	script "srun --kill-on-bad-exit $PMI ./paced 2 swell" -n2 --mem=300M &&
	holds "finding(\"failed\").message | test(\"ran out of memory.*--mem=450M\")" &&
	budget_sums_to_allocation
'

test_expect_success 'io_bound: writes to NFS' '
	mkdir -m 777 /export/scratch &&
	script "cd /shared/scratch && srun $PMI $PWD/budget all-write" -n1 &&
	first_finding_is io_bound &&
	share_is files "total(.part - .hidden)" &&
	node_is_unharmed
'

test_done
