#!/bin/bash
test_description='What merging a job, in the epilog or by flush, asks of the cluster'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"
test_have_prereq root,namespaces || skip_script "it takes root to be several users"

OURS=$STORE/private.$(id -u nobody)

# trace_reporters CALLS [CONFIG-LINE...] has each node's epilog reporter run under strace, which
# logs those system calls to traces/NODE.
trace_reporters() {
	rm -rf traces && mkdir -m 777 traces &&
		printf '%s\n' '#!/bin/sh' "test \$1 = epilog || exec $SCRATCH/bin/mpi-profile \"\$@\"" \
			"exec $(command -v strace) -Dfqo $PWD/traces/\$3 -e trace=$1 $SCRATCH/bin/mpi-profile \"\$@\"" |
		install /dev/stdin "$SCRATCH/bin/traced" &&
		configure_profiler "Reporter=$SCRATCH/bin/traced" "${@:2}"
}

has_profile() {
	compgen -G "$OURS/$job/profile.*" >/dev/null
}

# Succeeds if some process holds the lease on $job, which gives it the right to merge the job.
is_leased() {
	compgen -G "$OURS/$job/lock.*" >/dev/null
}

is_settled() {
	eventually queue_is_empty && eventually spool_is_empty && eventually no_reporter_runs
}

# unmerged_job BARRIERS runs a job, and leaves its parts in the store for flush to merge.
unmerged_job() {
	configure_profiler NodesWriteSummaries=off && barrier_job "$1" && is_settled && configure_profiler &&
		rm "$OURS/$job"/profile.*
}

test_expect_success 'the nodes look up no user or group' '
	mpi-profile init &&
	build $SRUN_MPI barriers barriers.c &&
	test_when_finished configure_profiler &&
	trace_reporters openat,connect,setgroups NodesWriteSummaries=off &&
	barrier_job 2 && is_settled &&
	has_barriers 8 &&
	test "$(grep -l "setgroups([1-9]" traces/n[12] | wc -l)" = 2 &&
	cat traces/n1 traces/n2 >calls &&
	grep -q openat calls &&
	lacks calls -E "/etc/(passwd|group|nsswitch)|nscd"
'

test_expect_success 'with NodesWriteSummaries=off they contact no daemon, and a flush of the store writes the summary' '
	test_when_finished configure_profiler &&
	trace_reporters connect,setgroups NodesWriteSummaries=off &&
	barrier_job 3 && is_settled &&
	has_profile &&
	grep -q setgroups traces/n1 &&
	lacks traces/n1 connect && lacks traces/n2 connect &&
	on n1 mpi-profile flush --spool &&
	has_no_comment &&
	mpi-profile flush | grep -x "Wrote the summary of job $job." &&
	test "$(summary seen)" = 4
'

test_expect_success 'the timer of an idle node runs no command, and opens no connection' '
	on n1 strace -fqo calls -e trace=connect,clone,clone3,vfork "$SCRATCH/bin/mpi-profile" flush --spool &&
	lacks calls -v "exited with 0"
'

test_expect_success 'while slurmdbd is frozen, just one process merges a job, at the lowest priority' '
	dbd=$(cat "$CLUSTER/run/slurmdbd.pid") &&
	test_when_finished "kill -CONT $dbd" &&
	kill -STOP "$dbd" &&
	barrier_job 4 &&
	eventually has_profile &&
	for pid in $(reporters epilog); do
		echo "$(cut -d" " -f19 /proc/$pid/stat) $(ionice -p $pid) $(nsenter --uts --target $pid hostname)"
	done | sort -u >mergers &&
	test "$(wc -l <mergers)" = 1 &&
	grep "^19 best-effort: prio 7 n" mergers &&
	rm "$OURS/$job"/profile.* &&
	test_expect_code 1 mpi-profile flush 2>err &&
	grep "job $job: another process is finishing it" err &&
	kill -CONT "$dbd" &&
	test "$(summary seen)" = 4 &&
	is_settled &&
	! is_leased
'

test_expect_success 'a helper that is killed, as by an epilog script, is run again' '
	unmerged_job 5 &&
	{ strace -fqo calls -e trace=symlink,symlinkat -e inject=symlink,symlinkat:delay_exit=1000000:when=1 \
		mpi-profile flush >said & } &&
	flush=$! &&
	eventually is_leased &&
	kill -KILL "$(grep -m 1 symlink calls | cut -d" " -f1)" &&
	wait "$flush" &&
	grep "killed by SIGKILL" calls &&
	grep -x "Wrote the summary of job $job." said &&
	! is_leased
'

for obstacle in "cannot be read" "has a newer format"; do
	test_expect_success "a part that $obstacle for a while is not given up" '
		unmerged_job 6 &&
		part=$(echo "$OURS/$job"/part.*.rest.*) &&
		cp -p "$part" kept.gz &&
		if [[ $obstacle == cannot* ]]; then chmod 0 "$part"; else zcat kept.gz | jq ".format = 2" | gzip >"$part"; fi &&
		test_expect_code 1 mpi-profile flush 2>err &&
		grep -E "job $job: .*(Permission denied|a newer mpi-profile can read it)" err &&
		! has_profile &&
		has_barriers 12 && holds ".state == \"partial\"" &&
		cp -p kept.gz "$part" &&
		mpi-profile flush &&
		has_barriers 24 &&
		test "$(summary state)" = complete
	'
done

test_expect_success 'a profile that cannot be read when its parts are due to go is kept, and so are they' '
	chmod 0 "$OURS/$job"/profile.* &&
	touch -d "2 days ago" "$OURS/queue/done.$job" &&
	ls "$OURS/$job" >before &&
	test_expect_code 1 mpi-profile flush 2>err && grep "job $job: .*Permission denied" err &&
	ls "$OURS/$job" | test_cmp before - &&
	chmod 640 "$OURS/$job"/profile.* &&
	mpi-profile flush
'

test_expect_success 'a thousand forged jobs of one user hold up neither flush nor the job of another' '
	unmerged_job 7 &&
	forged=$STORE/private.$(id -u daemon) &&
	cp "$OURS/$job"/part.*.lead.* part.gz && chmod 644 part.gz &&
	other_user sh -c "mkdir -p $forged/queue && cd $forged && for id in \$(seq 5001 6000); do
		mkdir \$id && cp $PWD/part.gz \$id/part.1.2.lead.\$id.n1.json.gz && : >queue/todo.\$id; done" &&
	test_when_finished "rm -r $forged" &&
	test_expect_code 1 timeout 300 mpi-profile flush >said 2>&1 &&
	cat said &&
	sed -n 1p said | grep -x "Wrote the summary of job $job." &&
	sed -n 2p said | grep "1000 of the jobs of user $(id -u daemon) wait for accounting"
'

test_expect_success 'no node is drained, and nothing is left on one' 'nodes_are_unharmed'

test_done
