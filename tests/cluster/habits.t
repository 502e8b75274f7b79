#!/bin/bash
test_description='show without a job, the job option report, and list on a terminal'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"

report_count_is() {
	test "$(grep -c "^Job $job" out)" = "$1"
}

# ends_with_report succeeds once out has the output of the job's programs, and after it one report.
ends_with_report() {
	eventually grep -q "^Sums over ranks" out && cat out && report_count_is 1 &&
		head -n 1 out | grep -x "done" && sed -n "/^Job $job/,\$p" out >report && lacks report -x "done"
}

test_expect_success 'show without a job says that there is none yet' '
	mpi-profile init && build $SRUN_MPI barriers barriers.c &&
	test_expect_code 2 user mpi-profile show 2>err && grep "no profiled job of yours has ended yet" err
'

test_expect_success 'it shows the job that has ended last, at once, and passes over one that was not profiled' '
	submit "touch ready; until test -e go; do sleep 0.1; done; srun $PMI ./barriers 7" --mpi-profile -n1 &&
	await_ready && first=$job &&
	barrier_job 3 &&
	user mpi-profile show --json | satisfies ".job.id == $job" &&
	sleep 1 && touch go && eventually queue_is_empty && job srun true &&
	user mpi-profile show --json | satisfies ".job.id == $first"
'

test_expect_success 'inside a job, it shows that job' '
	batch "srun $PMI ./barriers 5 >/dev/null; mpi-profile show --json" --mpi-profile -N2 -n2 &&
	satisfies ".job.id == $job and .state == \"running\"" <out
'

test_expect_success 'report ends the output of a batch job, once for all its steps' '
	batch "srun $PMI ./barriers 5; srun $PMI ./barriers 5" --mpi-profile-opts=report -N2 -n4 &&
	ends_with_report && grep "^Job $job: 2 MPI runs, complete" report
'

test_expect_success 'and that of one which was cancelled' '
	submit "srun $PMI ./barriers 5; touch ready; sleep 100" --mpi-profile-opts=report -N2 -n4 &&
	await_ready && scancel "$job" && ends_with_report
'

test_expect_success 'and that of srun, whose exit status stays' '
	test_expect_code 3 job srun --mpi-profile-opts=report -N2 -n4 $PMI sh -c "./barriers 5; exit 3" &&
	ends_with_report && grep -E "^MPI_Barrier +20 " report
'

test_expect_success 'and that of salloc' '
	job salloc --mpi-profile-opts=report -N2 -n4 srun $PMI ./barriers 5 && ends_with_report
'

test_expect_success 'a step that asks for it gets the report of that step' '
	batch "srun --mpi-profile $PMI ./barriers 1; srun --mpi-profile-opts=report $PMI ./barriers 5" -N2 -n4 &&
	ends_with_report && grep "^Job $job.1: " report && grep -E "^MPI_Barrier +20 " report
'

test_expect_success root 'the report is appended as the user, and so to no file of another' '
	echo precious >roots && chmod 644 roots &&
	batch "ln -sf $PWD/roots \$MPI_PROFILE_SPOOL/report" --mpi-profile-opts=report -n1 &&
	eventually no_reporter_runs && test "$(cat roots)" = precious
'

test_expect_success 'on a terminal, list has the name, the start and the finding of each job' '
	user script -qec "mpi-profile list" /dev/null >screen && cat screen &&
	grep -E "^JobID +JobName .* Start .* Finding" screen && grep -E "^$first +job.sh .* $(date +%Y)-" screen &&
	user mpi-profile list >piped && lacks piped JobName
'

test_expect_success 'no node is drained, and nothing is left on one' 'nodes_are_unharmed'

test_done
