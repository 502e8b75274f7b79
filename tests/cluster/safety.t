#!/bin/bash
test_description='What one user can and cannot do to another, and to root'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"
test_have_prereq root || skip_script "it takes root to be several users"

OURS=$STORE/private.$(id -u nobody)
THEIRS=$STORE/private.$(id -u daemon)

# The directory "treasure" is root's, and holds a copy of the other user's profile. This succeeds if
# no process has opened or changed anything in it. Events are logged in order, so once the log has a
# marker that is made here, it has every earlier access too.
treasure_is_untouched() {
	local marker=marker$((++marker_count))
	: >"treasure/$marker" && eventually grep -q "^$marker " accesses &&
		lacks accesses -Ev '^(watching$|marker[0-9]+ )'
}

# leaving COMMANDS runs a job that makes 2 × 3 barriers and then runs the commands in its spool.
leaving() {
	batch "srun $PMI ./barriers 3; cd \$MPI_PROFILE_SPOOL && $1" --mpi-profile -n2 &&
		test "$(our_lines)" = "$(wc -l <err)"
}

test_expect_success 'two users run a job each' '
	mpi-profile init &&
	build $SRUN_MPI barriers barriers.c &&
	other_user srun --mpi-profile -n2 $PMI ./barriers 7 &&
	their_job=$(last_job) &&
	job srun --mpi-profile -n3 $PMI ./barriers 1 &&
	test "$(summary ranks "$their_job") $(summary ranks)" = "2 3" &&
	their_summary=$(comment "$their_job") &&
	our_job=$job &&
	mkdir -m 700 treasure &&
	cp "$THEIRS/$their_job"/profile.* treasure/secret &&
	{ python3 "$TESTS/cluster/log_accesses.py" treasure >accesses & } &&
	eventually grep -qx watching accesses &&
	treasure_is_untouched
'

test_expect_success 'neither can read the profile of the other' '
	test_expect_code 1 user mpi-profile show "$their_job" >out 2>err &&
	test_must_be_empty out &&
	grep "another user" err &&
	is_denied user ls "$THEIRS" &&
	is_denied user cat "$THEIRS/$their_job"/profile.*
'

test_expect_success 'or the spool of a running job, or put anything there' '
	submit "touch ready; sleep 100" --mpi-profile -w n1 &&
	await_ready &&
	spool=$CLUSTER/hosts/n1/local/spool &&
	user ls "$spool/job.$job/ranks" &&
	is_denied other_user ls "$spool/job.$job/ranks" &&
	is_denied other_user mkdir "$spool/job.$job/ranks/x" &&
	is_denied user mv "$spool/job.$job/ranks" "$spool/job.$job/other" &&
	is_denied user mkdir "$spool/job.999" &&
	test "$(for pid in $(reporters watch); do grep -h ^Uid: "/proc/$pid/status"; done | xargs)" = \
		"Uid: $(yes "$(id -u nobody)" | head -n 4 | xargs)" &&
	on n1 mpi-profile flush --spool &&
	test -d "$spool/job.$job" &&
	scancel "$job"
'

test_expect_success 'links, FIFOs and huge files in the spool are left out and removed' '
	leaving "ln -s $PWD/treasure/secret rank.link; ln -s $PWD/treasure/secret part.json.gz
		ln -s $PWD/treasure/secret pack.1.json.gz; ln -s $PWD/treasure tree
		rm watcher; ln -s $PWD/treasure/new watcher; mkfifo rank.fifo pack.2.json.gz pack.1.list
		truncate -s 1T rank.huge pack.3.json.gz; mkdir -p a/b; touch a/b/c; chmod 0 a/b a ." &&
	has_barriers 6 &&
	holds ".state == \"partial\" and .damaged_files == 6" &&
	eventually spool_is_empty &&
	treasure_is_untouched
'

test_expect_success 'so is a part that swells beyond the limit when it is unpacked' '
	head -c 600M /dev/zero | tr "\0" " " | gzip -1 >bomb.gz &&
	leaving "cp $PWD/bomb.gz pack.1.json.gz" &&
	has_barriers 6 &&
	holds ".damaged_files == 1"
'

test_expect_success 'a forged job id in the store writes to no record of another user' '
	eventually no_reporter_runs &&
	start=$(SLURM_TIME_FORMAT=%s comment "$their_job" Start) &&
	user sh -c "mkdir $OURS/$their_job &&
		cp $OURS/$our_job/profile.* $OURS/$their_job/part.$start.$start.lead.$their_job.n1.json.gz &&
		touch -d \"8 days ago\" $OURS/queue/todo.$their_job" &&
	mpi-profile flush 2>err &&
	grep "giving up .*job $their_job: accounting has no ended record of it for user $(id -u nobody)" err &&
	mpi-profile flush --rewrite &&
	test "$(comment "$their_job")" = "$their_summary" &&
	mpi-profile show --json "$their_job" >profile.json &&
	holds "run.size == 2"
'

test_expect_success 'links in the store make root read, write and remove nothing' '
	user sh -c "ln -s $PWD/treasure $OURS/777 && ln -s $PWD/treasure/secret $OURS/queue/done.777 &&
		touch -h -d \"8 days ago\" $OURS/queue/done.777 &&
		cd $OURS/$our_job && for file in *; do rm \$file && ln -s $PWD/treasure/secret \$file; done &&
		mkfifo part.1.2.rest.3.n1.json.gz" &&
	test_might_fail mpi-profile flush --rewrite &&
	test_might_fail mpi-profile show --json "$our_job" >out &&
	test_expect_code 1 grep barriers out &&
	treasure_is_untouched &&
	user rm -r "$OURS/777" "$OURS/$our_job" "$OURS/queue"
'

test_expect_success 'had root read the file behind those links, the tests above would have seen it' '
	cat treasure/secret >/dev/null &&
	! treasure_is_untouched &&
	grep "^secret " accesses
'

test_expect_success 'a user who takes the name of another in the store gets nothing, and is moved aside' '
	rm -r "$THEIRS" &&
	user mkdir -m 777 "$THEIRS" &&
	other_user srun --mpi-profile -w n1 -n2 $PMI ./barriers 4 &&
	job=$(last_job) &&
	eventually queue_is_empty &&
	prints_nothing ls -A "$THEIRS" &&
	on n1 mpi-profile flush 2>err &&
	grep "was made by user $(id -u nobody); moved it aside" err &&
	test "$(summary ranks)" = 2 &&
	test "$(stat -c %U "$THEIRS")" = daemon
'

# To a server that squashes it, root is a user like any other, without the powers over files.
test_expect_success 'all of it works where root is squashed' '
	test_when_finished configure_profiler &&
	chown -R sys "$STORE/.mpi-profile-store" && chown sys:sys "$STORE" && chgrp -R sys "$STORE" &&
	provide squashed setpriv --bounding-set=-dac_override,-dac_read_search,-fowner,-chown &&
	provide squashed-reporter "$SCRATCH/bin/squashed" "$SCRATCH/bin/mpi-profile" &&
	sed -i "s|exec setpriv|exec $(command -v setpriv)|" "$SCRATCH/bin/squashed" &&
	is_denied squashed ls "$OURS" &&
	configure_profiler "Reporter=$SCRATCH/bin/squashed-reporter" &&
	barrier_job 2 &&
	test "$(summary seen)" = 4 &&
	ours=$(comment) &&
	squashed mpi-profile show "$job" | grep "^4 ranks" &&
	configure_profiler Field=AdminComment &&
	squashed mpi-profile flush --rewrite &&
	test "$(comment "$job" AdminComment)" = "$ours"
'

test_expect_success namespaces 'a job that fills the capped tmpfs harms neither the node nor the next job' '
	on n1 mount -t tmpfs -o "$(sed -n "s/^Options=//p" "$SOURCE_DIR/etc/spool.mount")" spool "$SPOOL" &&
	test_when_finished "eventually on n1 umount \$SPOOL" &&
	batch "fallocate -l 513M \$MPI_PROFILE_SPOOL/filler || echo refused
		cat /dev/zero >\$MPI_PROFILE_SPOOL/filler; srun $PMI ./barriers 1" --mpi-profile -w n1 -n2 &&
	test "$(xargs <out)" = "refused done done" &&
	test "$(summary state)" = partial &&
	prints_nothing on n1 ls "$SPOOL" &&
	job srun --mpi-profile -w n1 -n2 $PMI ./barriers 5 &&
	has_barriers 10
'

test_expect_success 'no node is drained, and nothing is left on one' 'nodes_are_unharmed'

test_done
