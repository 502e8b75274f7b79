#!/bin/bash
test_description='The way of the data when something on it is missing, late or damaged'
needs_cluster=yes
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"

# Four ranks on two nodes make COUNT barriers.
barrier_job() {
	job srun --mpi-profile -N2 --ntasks-per-node=2 --mpi=pmix ./barriers "$1"
}

has_barriers() {
	fetch_profile && holds "function(\"MPI_Barrier\").count == $1"
}

is_in_state() {
	test "$(squeue --noheader --jobs "$job" --format=%T)" = "$1"
}

flush_node() {
	printf '%s\n' "$(cat "$CONFIG")" "SpoolDir=$CLUSTER/hosts/$1/local/spool" >"$1.conf" &&
		MPI_PROFILE_CONF=$1.conf mpi-profile flush
}

on_n1() {
	nsenter --mount --root --target "$(cat "$CLUSTER/run/n1.pid")" "$@"
}

is_gone() {
	test ! -e "/proc/$1"
}

summary_count_is() {
	test "$(comment | grep -c ^mpi1:)" = "$1"
}

test_expect_success 'without the store, the data waits in the spool, and show says so' '
	build openmpi barriers barriers.c &&
	mkdir -m 777 "$STORE" &&
	barrier_job 5 &&
	eventually queue_is_empty &&
	test -z "$(ls -A "$STORE")" &&
	test "$(find "$CLUSTER"/hosts/n1/local/spool/ -type f | wc -l)" = 1 &&
	grep "data of job $job waits in .*not mounted" "$CLUSTER"/log/n?.log &&
	test_expect_code 2 user mpi-profile show "$job" 2>err &&
	grep "not mounted.*waits in each node.s spool" err &&
	test_expect_code 1 flush_node n1
'

test_expect_success 'once the store is there, flush delivers it' '
	mpi-profile init &&
	flush_node n2 &&
	flush_node n1 &&
	spool_is_empty &&
	has_barriers 20 &&
	test "$(summary state)" = complete &&
	test "$(ls "$STORE"/*/"$job" | grep -c ^profile)" = 1
'

test_expect_success 'if the finisher died, show merges the parts itself' '
	rm "$STORE"/*/"$job"/profile.* &&
	has_barriers 20
'

test_expect_success namespaces 'a damaged part is left out' '
	truncate -s 50 "$STORE"/*/"$job"/part.*.n2.json.gz &&
	has_barriers 10 &&
	holds ".state == \"partial\" and .damaged_files == 1"
'

test_expect_success 'a damaged rank file is left out, and accounting says partial too' '
	batch "srun --mpi=pmix ./barriers 5; set -- \$MPI_PROFILE_SPOOL/rank.*; truncate -s 100 \$1" \
		--mpi-profile -N2 -n4 &&
	has_barriers 15 &&
	eventually has_summary &&
	comment | grep "^mpi1:state=partial,prog=barriers,ranks=4,seen=3,"
'

test_expect_success namespaces 'with one spool full, the job runs, says so once, and is partial' '
	on_n1 mount -t tmpfs -o size=4k full "$SPOOL" &&
	test_when_finished "eventually on_n1 umount \$SPOOL" &&
	barrier_job 5 &&
	test "$(grep -c done out)" = 4 &&
	test "$(grep -c "not profiling: no room" err)" = 1 &&
	has_barriers 10 &&
	holds ".state == \"partial\" and .damaged_files == 2"
'

test_expect_success 'a job whose ranks are killed keeps its counts' '
	test_expect_code 137 job srun --mpi-profile -n1 --mpi=pmix ./barriers 77 kill &&
	has_barriers 77 &&
	test "$(summary state)" = partial
'

test_expect_success 'what a job leaves in its spool is removed, but not what that points to' '
	user sh -c "mkdir precious && touch precious/file" &&
	job srun --mpi-profile sh -c "cd \$MPI_PROFILE_SPOOL && ln -s $PWD/precious rank.link &&
		mkfifo rank.fifo && mkdir -p a/b && touch a/b/c && chmod 0 ." &&
	eventually queue_is_empty &&
	spool_is_empty &&
	test -e precious/file
'

test_expect_success 'a program that the job deletes afterwards shows its module and offset' '
	batch "cp barriers mine && srun --mpi=pmix ./mine 2; rm mine" --mpi-profile -N2 -n4 &&
	fetch_profile &&
	holds "site(\"MPI_Barrier\") | .count == 8 and .file == null and .module == \"$PWD/mine\""
'

test_expect_success 'show says why a job that is pending, running or unknown has no profile' '
	job=$(user sbatch --parsable --mpi-profile --hold --wrap="sleep 100") &&
	test_expect_code 2 user mpi-profile show "$job" 2>err &&
	grep "has not started" err &&
	scontrol release "$job" &&
	eventually is_in_state RUNNING &&
	test_expect_code 2 user mpi-profile show "$job" 2>err &&
	grep "still running" err &&
	scancel "$job" &&
	test_expect_code 2 user mpi-profile show 99999 2>err &&
	grep "Slurm knows no such job" err
'

test_expect_success 'the summary arrives after an outage of slurmdbd, and the profile does not wait for it' '
	pid=$(cat "$CLUSTER/run/slurmdbd.pid") &&
	kill "$pid" &&
	eventually is_gone "$pid" &&
	barrier_job 7 &&
	has_barriers 28 &&
	ls "$STORE"/*/"$job"/profile.* &&
	"$TESTS/cluster/cluster.sh" restart-slurmdbd &&
	test "$(summary seen)" = 4
'

test_expect_success 'each task of an array gets its own profile and summary' '
	batch "srun --mpi=pmix -n\$SLURM_ARRAY_TASK_ID ./barriers 10" --mpi-profile --array=1-3 -n3 &&
	array=$job &&
	eventually no_reporter_runs &&
	for task in 1 2 3; do
		job=${array}_$task &&
		has_barriers ${task}0 &&
		test "$(summary ranks)" = $task || return 1
	done
'

test_expect_success 'a heterogeneous job has one profile, and the summary is on its leader' '
	job srun --mpi-profile --mpi=pmix -n1 -w n1 ./barriers 10 : -n2 -w n2 ./barriers 10 &&
	test "$(our_lines)" = 1 &&
	leader=$((job - 1)) &&
	job=$leader+1 &&
	has_barriers 30 &&
	test "$(summary seen $leader+0)" = 3 &&
	test -z "$(comment)"
'

test_expect_success 'each attempt of a requeued job gets its own summary, and show has the last' '
	batch "srun --mpi=pmix -n\$((\${SLURM_RESTART_COUNT:-0} + 2)) ./barriers 10" --mpi-profile -n3 &&
	test "$(summary ranks)" = 2 &&
	scontrol requeue "$job" &&
	sleep 2 &&
	scontrol update job="$job" StartTime=now &&
	eventually summary_count_is 2 &&
	test "$(summary ranks | xargs)" = "2 3" &&
	has_barriers 30
'

test_expect_success 'the comment of another tool is not overwritten' '
	test_when_finished configure_site &&
	configure_site Field=AdminComment &&
	job=$(user sbatch --parsable --mpi-profile --hold --wrap=true) &&
	scontrol update job="$job" AdminComment=JS1:theirs &&
	scontrol release "$job" &&
	eventually queue_is_empty &&
	eventually no_reporter_runs &&
	ls "$STORE"/*/"$job"/profile.* &&
	test "$(comment "$job" AdminComment,SystemComment)" = "JS1:theirs|"
'

test_expect_success 'Field chooses where the summary goes, if anywhere' '
	test_when_finished configure_site &&
	configure_site field=admincomment &&
	barrier_job 1 &&
	eventually has_summary "$job" AdminComment &&
	test -z "$(comment)" &&
	configure_site Field=None &&
	barrier_job 2 &&
	has_barriers 8 &&
	eventually no_reporter_runs &&
	test "$(comment "$job" AdminComment,SystemComment)" = "|"
'

test_expect_success 'the name of a program stays text in accounting' '
	name=$(printf "It\047s \$A|b\033") &&
	cp barriers "$name" &&
	job srun --mpi-profile --job-name=odd -n2 --mpi=pmix "./$name" 1 &&
	test "$(summary prog)" = "%49t%27s%20%24%41%7cb%1b"
'

test_expect_success 'no node is drained, and nothing is left on one' 'nodes_are_unharmed'

test_done
