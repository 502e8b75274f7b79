#!/bin/bash
test_description='When accounting, the store, a node or the merging fails, and what flush does after'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"
# shellcheck source=tests/lib/cluster/halo.sh
. "$TESTS/lib/cluster/halo.sh"

has_profile_in_store() {
	compgen -G "$STORE/*/$job/profile.*" >/dev/null
}

# Kills the epilog reporters once they have delivered their parts. That leaves the rest to flush, as
# their timeout would.
interrupt_merging() {
	eventually queue_is_empty && eventually spool_is_empty && kill_reporters epilog &&
		eventually no_reporter_runs
}

flush_nodes() {
	on n1 mpi-profile flush --spool && on n2 mpi-profile flush --spool
}

set_comment() {
	sacctmgr --immediate modify job jobid="$job" set "$1=$2" >/dev/null
}

# age_store AGE makes the files of $job in the store seem that old.
age_store() {
	find "$STORE"/*/"$job" "$STORE"/*/queue/*."$job" -exec touch -h -d "$1 ago" {} +
}

files_of_job() {
	find "$STORE"/*/"$job" -mindepth 1 -printf '%f\n' | cut -d. -f1 | sort | xargs
}

test_expect_success 'with the store unmounted, the data waits in the spool, and show says so' '
	build $SRUN_MPI barriers barriers.c &&
	build $SRUN_MPI halo halo.c &&
	mkdir -m 777 "$STORE" &&
	barrier_job 5 &&
	eventually queue_is_empty &&
	prints_nothing ls -A "$STORE" &&
	test "$(find "$CLUSTER"/hosts/n1/local/spool/ -path "*/ranks/*" -type f -size +0 | wc -l)" = 1 &&
	grep "data of job $job waits in .*not mounted" "$CLUSTER"/log/n?.log &&
	test_expect_code 2 user mpi-profile show "$job" 2>err &&
	grep "not mounted.*waits in each node.s spool" err &&
	test_expect_code 1 on n1 mpi-profile flush 2>err &&
	grep "not mounted" err
'

test_expect_success 'once it is back, flush delivers, twice at once on each of two nodes' '
	mpi-profile init &&
	pids=() &&
	for node in n1 n2 n1 n2; do
		{ on $node mpi-profile flush & } && pids+=($!) || return 1
	done &&
	for pid in "${pids[@]}"; do wait "$pid" || return 1; done &&
	spool_is_empty &&
	has_barriers 20 &&
	comment | grep "^mpi1:state=complete,prog=barriers,ranks=4,seen=4," &&
	mpi-profile flush >out &&
	test_must_be_empty out
'

test_expect_success 'if the merging is killed, show merges the parts itself, and flush completes the job' '
	barrier_job 6 &&
	interrupt_merging &&
	! has_profile_in_store &&
	has_barriers 24 &&
	has_no_comment &&
	mpi-profile flush | grep -x "Wrote the summary of job $job." &&
	has_profile_in_store &&
	test "$(summary seen)" = 4
'

test_expect_success 'flush removes the parts after a day, and the profile stays' '
	age_store "23 hours" &&
	mpi-profile flush &&
	[[ $(files_of_job) == *part* ]] &&
	age_store "25 hours" &&
	mpi-profile flush &&
	test "$(files_of_job)" = profile &&
	has_barriers 24
'

test_expect_success 'flush --rewrite restores a summary, but leaves the comment of another tool' '
	ours=$(comment) &&
	set_comment SystemComment js1:theirs &&
	mpi-profile flush --rewrite 2>err &&
	grep "job $job gets no summary: the field holds another tool" err &&
	test "$(comment "$job" SystemComment,AdminComment)" = "js1:theirs|" &&
	test_when_finished configure_profiler &&
	configure_profiler Field=AdminComment &&
	mpi-profile flush --rewrite &&
	test "$(comment "$job" SystemComment,AdminComment)" = "js1:theirs|$ours"
'

test_expect_success 'where the profile is gone, show finds the summary in either field' '
	rm -r "$STORE"/*/"$job" &&
	test_expect_code 2 user mpi-profile show "$job" 2>err &&
	grep "no longer in the store. Its summary in accounting says: complete, barriers on 4 ranks" err
'

test_expect_success 'a comment that is there when the job ends is not overwritten' '
	test_when_finished configure_profiler &&
	configure_profiler Field=AdminComment &&
	job=$(user sbatch --parsable --mpi-profile --hold --wrap=true) &&
	scontrol update job="$job" AdminComment=JS1:theirs &&
	scontrol release "$job" &&
	eventually queue_is_empty &&
	eventually no_reporter_runs &&
	has_profile_in_store &&
	test "$(comment "$job" AdminComment,SystemComment)" = "JS1:theirs|"
'

test_expect_success 'with slurmdbd down, profiles are written, and flush adds the summaries later' '
	stop_daemon slurmdbd &&
	barrier_job 7 && first=$job &&
	job srun --mpi-profile -n3 $PMI ./barriers 1 &&
	has_barriers 3 &&
	interrupt_merging &&
	test_expect_code 1 mpi-profile flush 2>err &&
	test "$(grep -c error: err)" = 1 &&
	echo CommitDelay=2 >>"$CLUSTER/etc/slurmdbd.conf" &&
	"$TESTS/lib/cluster/cluster.sh" restart slurmdbd &&
	mpi-profile flush &&
	test "$(summary ranks "$first") $(summary ranks)" = "4 3"
'

test_expect_success 'with slurmdbd lagging, the summary arrives by itself' '
	barrier_job 8 &&
	test "$(summary seen)" = 4
'

test_expect_success 'with slurmdbd frozen, the job and its profile do not wait' '
	eventually no_reporter_runs &&
	test_when_finished "kill -CONT $(cat "$CLUSTER/run/slurmdbd.pid")" &&
	kill -STOP "$(cat "$CLUSTER/run/slurmdbd.pid")" &&
	barrier_job 9 &&
	eventually queue_is_empty &&
	nodes_are_idle &&
	has_barriers 36 &&
	has_profile_in_store &&
	test -n "$(reporters epilog)" &&
	kill -CONT "$(cat "$CLUSTER/run/slurmdbd.pid")" &&
	test "$(summary seen)" = 4
'

test_expect_success namespaces 'with the store full, the data waits until there is room' '
	test_when_finished configure_profiler &&
	configure_profiler "StoreDir=$CLUSTER/shared/store" &&
	mpi-profile init &&
	mount -o remount,size=64k "$CLUSTER/shared" &&
	test_must_fail dd if=/dev/zero of="$CLUSTER/shared/filler" &&
	barrier_job 10 &&
	eventually queue_is_empty &&
	nodes_are_idle &&
	grep "data of job $job waits in .*No space" "$CLUSTER/log/n1.log" &&
	test_expect_code 1 flush_nodes 2>err && grep "No space" err &&
	rm "$CLUSTER/shared/filler" &&
	flush_nodes &&
	has_barriers 40 &&
	test "$(summary seen)" = 4
'

# A FUSE mount whose server never answers. Closing the device fails all that has been waiting.
test_expect_success namespaces,fuse 'with the store hung, the epilog lets the node go' '
	eventually no_reporter_runs &&
	exec 9<>/dev/fuse &&
	on n1 mount -i -t fuse -o fd=9,rootmode=40000,user_id=0,group_id=0,allow_other hung "$STORE" &&
	job srun --mpi-profile -w n1 -n2 $PMI ./barriers 11 9>&- &&
	eventually queue_is_empty &&
	nodes_are_idle &&
	grep "job $job: the reporter goes on in the background" "$CLUSTER/log/n1.log" &&
	exec 9>&- &&
	eventually no_reporter_runs &&
	on n1 umount "$STORE" &&
	flush_nodes &&
	has_barriers 22 &&
	test "$(summary seen)" = 2
'

test_expect_success namespaces 'when a node dies, the job gets the ranks of the others, marked partial' '
	stuck_job "srun $PMI" --no-requeue &&
	sleep 1 &&
	ip netns pids n2 | xargs kill -KILL &&
	scontrol update node=n2 state=down reason=test &&
	eventually has_summary &&
	comment | grep "^mpi1:state=partial,prog=halo,ranks=4,seen=2," &&
	user mpi-profile show "$job" >report &&
	cat report &&
	grep "partial: a node failed" report &&
	grep -A1 "^Where the ranks" report | grep "ranks 2-3: no data" &&
	grep "rank 1 waiting for rank 2" report
'

# slurmctld may still be trying to end the job there, and then the node's epilog gets in first.
test_expect_success namespaces 'when it comes back days later, flush adds its ranks to the profile' '
	eventually no_reporter_runs &&
	age_store "3 days" &&
	mpi-profile flush &&
	test "$(files_of_job)" = profile &&
	"$TESTS/lib/cluster/cluster.sh" restart n2 &&
	eventually scontrol update node=n2 state=resume &&
	eventually nodes_are_idle &&
	flush_nodes &&
	eventually no_reporter_runs &&
	has_halo_counts &&
	test "$(summary seen)" = 4 &&
	age_store "2 days" &&
	mpi-profile flush &&
	test "$(files_of_job)" = profile &&
	has_halo_counts
'

test_expect_success 'a job that gives up a node has its summary in the record that sacct shows' '
	batch "srun $PMI ./barriers 2; sleep 1; scontrol update job=\$SLURM_JOB_ID NumNodes=1; sleep 2" --mpi-profile -N2 -n2 &&
	eventually no_reporter_runs &&
	is_recorded State "RESIZING COMPLETED" &&
	sacct -nPX -j "$job" -o SystemComment | tail -n 1 | grep "^mpi1:state=complete,prog=barriers,ranks=2,seen=2," &&
	test "$(mpi-profile list -j "$job" --kind=all -nP -o State,NNodes,Program)" = "COMPLETED|2|barriers"
'

test_expect_success 'no node is drained, and nothing is left on one' 'nodes_are_unharmed'

test_done
