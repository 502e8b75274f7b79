#!/bin/bash
test_description='The way of the data when something on it is damaged, and where the summary goes'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"

test_expect_success 'a job leaves a part from each node, and one profile' '
	mpi-profile init &&
	build $SRUN_MPI barriers barriers.c &&
	barrier_job 5 &&
	has_barriers 20 &&
	eventually no_reporter_runs &&
	test "$(ls "$STORE"/*/"$job" | cut -d. -f1 | uniq | xargs)" = "part profile"
'

test_expect_success namespaces 'a damaged part is left out' '
	rm "$STORE"/*/"$job"/profile.* &&
	truncate -s 50 "$STORE"/*/"$job"/part.*.n2.json.gz &&
	has_barriers 10 &&
	holds ".state == \"partial\" and .damaged_files == 1"
'

test_expect_success 'a damaged rank file is left out, and accounting says partial too' '
	batch "srun $PMI ./barriers 5; set -- \$MPI_PROFILE_SPOOL/rank.*; truncate -s 100 \$1" \
		--mpi-profile -N2 -n4 &&
	has_barriers 15 &&
	eventually has_summary &&
	comment | grep "^mpi1:state=partial,prog=barriers,ranks=4,seen=3,"
'

test_expect_success namespaces 'with one spool full, the job runs, says so once, and is partial' '
	on n1 mount -t tmpfs -o size=4k full "$SPOOL" &&
	test_when_finished "eventually on n1 umount \$SPOOL" &&
	barrier_job 5 &&
	test "$(grep -c done out)" = 4 &&
	test "$(grep -c "not profiling: no room" err)" = 1 &&
	has_barriers 10 &&
	holds ".state == \"partial\" and .damaged_files == 2"
'

test_expect_success 'a job whose ranks are killed keeps its counts' '
	test_expect_code 137 job srun --mpi-profile -n1 $PMI ./barriers 77 kill &&
	has_barriers 77 &&
	test "$(summary state)" = partial
'

test_expect_success 'a program that the job deletes afterwards shows its module and offset' '
	batch "cp barriers mine && srun $PMI ./mine 2; rm mine" --mpi-profile -N2 -n4 &&
	fetch_profile &&
	holds "site(\"MPI_Barrier\") | .count == 8 and .file == null and .module == \"$PWD/mine\""
'

test_expect_success 'show says why a job that is pending or unknown has no profile' '
	job=$(user sbatch --parsable --mpi-profile --hold --wrap="sleep 100") &&
	test_expect_code 2 user mpi-profile show "$job" 2>err &&
	grep "has not started" err &&
	scancel "$job" &&
	test_expect_code 2 user mpi-profile show 99999 2>err &&
	grep "Slurm knows no such job" err
'

test_expect_success 'Field chooses where the summary goes, if anywhere' '
	test_when_finished configure_profiler &&
	configure_profiler field=admincomment &&
	barrier_job 1 &&
	eventually has_summary "$job" AdminComment &&
	has_no_comment &&
	configure_profiler Field=None &&
	barrier_job 2 &&
	has_barriers 8 &&
	eventually no_reporter_runs &&
	test "$(comment "$job" AdminComment,SystemComment)" = "|"
'

test_expect_success 'the name of a program stays text in accounting' '
	name=$(printf "It\047s \$A|b\033") &&
	cp barriers "$name" &&
	job srun --mpi-profile --job-name=odd -n2 $PMI "./$name" 1 &&
	test "$(summary prog)" = "%49t%27s%20%24%41%7cb%1b"
'

test_expect_success 'no node is drained, and nothing is left on one' 'nodes_are_unharmed'

test_done
