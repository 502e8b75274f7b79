#!/bin/bash
test_description='Jobs that are cancelled, killed, crash or run out of time'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"
# shellcheck source=tests/lib/cluster/halo.sh
. "$TESTS/lib/cluster/halo.sh"

# Succeeds if profile.json has the times of a job that has ended after stay_stuck.
has_time_of_deadlock() {
	holds "all(run.ranks[]; .lower_bound == false and .elapsed_seconds > 2)" &&
		holds "all(run.ranks[0, 1, 3]; .in_call.seconds > 2 and .mpi_seconds > .elapsed_seconds - 0.5)" &&
		holds "run.ranks[2] | (.mpi_seconds | below(0.5)) and .after_call.seconds > 2" &&
		holds "site(\"MPI_Wait\").seconds > 6 and (.efficiency.mpi_share | near(0.75; 0.1))"
}

# ends_by STATE succeeds if $job is a stuck_job that has ended in that state of Slurm's, with a
# partial profile and summary, and a whole budget. It leaves the report in report.
ends_by() {
	has_halo_counts && holds ".state == \"partial\"" && test "$(summary state)" = partial &&
		user mpi-profile show "$job" >report && cat report >&2 &&
		eventually has_ended && is_recorded State "$1( by .*)?" &&
		fetch_profile && budget_sums_to_allocation
}

starting_ranks_are() {
	test "$(find "$CLUSTER"/hosts/n?/local/spool/ -name "init.*" -printf "%f\n" | sort -u | wc -l)" = "$1"
}

# slurmctld looks at time limits twice a minute, so this job runs beside the others.
test_expect_success 'a stuck job is given its time limit' '
	mpi-profile init &&
	build $SRUN_MPI halo halo.c &&
	build_for_mpirun halo &&
	build $SRUN_MPI own_count own_count.c &&
	cp halo spared &&
	submit "srun $PMI ./spared wait 10 1 read" --mpi-profile -N2 -n2 &&
	await_ready &&
	stay_stuck &&
	scontrol update job="$job" EndTime=now+5 &&
	expiring=$job
'

test_expect_success 'scancel: a deadlock counts as MPI time, and the report names its culprit' '
	stuck_job "srun $PMI" &&
	stay_stuck &&
	scancel "$job" &&
	eventually has_ended &&
	ends_by CANCELLED &&
	has_time_of_deadlock &&
	holds "kinds[0] == \"stuck\" and (kinds | index(\"failed\") | not)" &&
	names_culprit report
'

test_expect_success 'SIGKILL, under mpirun: the same' '
	halo=openmpi/halo stuck_job mpirun.openmpi &&
	stay_stuck &&
	kill_ranks &&
	eventually has_ended &&
	is_recorded ExitCode "9:0|137:0" &&
	has_halo_counts &&
	has_time_of_deadlock
'

# So it is where Slurm tracks a step by its cgroup.
test_expect_success 'SIGKILL that takes the watchers along: the same' '
	stuck_job "srun $PMI" &&
	stay_stuck &&
	test "$(reporters watch | wc -l)" -ge 3 &&
	kill_reporters watch &&
	scancel --signal=KILL "$job.0" &&
	eventually has_ended &&
	has_halo_counts &&
	has_time_of_deadlock
'

test_expect_success 'the end of a rank is when it died, not when its step or job did' '
	submit "srun $PMI sh -c \"./halo wait 10 0 exit; sleep 2\"; sleep 1" --mpi-profile -n1 &&
	eventually has_ended &&
	fetch_profile &&
	holds "run.ranks[0] | (.elapsed_seconds | near(1; 0.4)) and .lower_bound == false"
'

test_expect_success 'a crash' '
	submit "ulimit -c 0; srun $PMI --kill-on-bad-exit ./halo wait 10 2 crash" --mpi-profile "${HALO_SHAPE[@]}" &&
	eventually has_ended &&
	ends_by FAILED &&
	holds ".findings[0] | .kind == \"failed\" and .ranks == \"2\" and (.evidence | test(\"signal 11\"))" &&
	names_culprit report
'

test_expect_success 'MPI_Abort' '
	submit "mpirun.openmpi openmpi/halo wait 10 2 abort" --mpi-profile "${HALO_SHAPE[@]}" &&
	eventually has_ended &&
	ends_by FAILED &&
	is_recorded ExitCode 7:0 &&
	grep "^  rank 2 .*the likely culprit: .*in MPI_Abort at halo.c:$(line_of halo.c MPI_Abort)" report
'

test_expect_success 'exit without MPI_Finalize' '
	submit "mpirun.openmpi openmpi/halo wait 10 2 exit" --mpi-profile "${HALO_SHAPE[@]}" &&
	eventually has_ended &&
	ends_by FAILED &&
	names_culprit report
'

test_expect_success 'a job that hangs in MPI_Init is partial, and says where' '
	submit "srun $PMI sh -c \"test \\\$SLURM_PROCID = 0 || exec ./halo wait 1 1 none; sleep 100\"" --mpi-profile -N2 -n3 &&
	eventually starting_ranks_are 2 &&
	scancel "$job" &&
	eventually has_ended &&
	user mpi-profile show "$job" >report &&
	grep "partial: 2 ranks never came back from MPI_Init" report &&
	test "$(summary state)" = partial
'

test_expect_success 'the time limit' '
	job=$expiring &&
	eventually has_ended &&
	fetch_profile &&
	holds ".state == \"partial\" and [site(\"MPI_Wait\").cells[][1]] == [40, 40]" &&
	holds "run.ranks[0].in_call | .seconds > 2 and .waiting_for == [1]" &&
	test "$(summary state)" = partial &&
	is_recorded State TIMEOUT &&
	fetch_profile &&
	budget_sums_to_allocation &&
	holds "kinds[:2] == [\"stuck\", \"failed\"] and (finding(\"failed\").evidence | test(\"time limit\"))"
'

test_expect_success 'SIGKILL at 60 seeded moments leaves each count within one call of the program'"'"'s own' '
	batch "$ALONE; for seed in \$(seq 60); do ./own_count own\$seed \$seed; done" --mpi-profile &&
	fetch_profile &&
	holds "(.runs | length) == 60 and .damaged_files == 0" &&
	counts_are_within_one
'

test_expect_success 'no node is drained, and nothing is left on one' 'nodes_are_unharmed'

test_done
