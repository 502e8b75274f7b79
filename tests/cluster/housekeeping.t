#!/bin/bash
test_description='prune, and the report in the mail at the end of a job'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"

HOME_IN_STORE=$STORE/private.$(user id -u)

# stored_job ID AGE puts an empty profile of that age, such as "31 days", in the store.
stored_job() {
	user mkdir -p "$HOME_IN_STORE/$1" &&
		user touch -d "$2 ago" "$HOME_IN_STORE/$1/profile.1000.0.1000.json.gz"
}

stored_jobs() {
	find "$HOME_IN_STORE" -maxdepth 1 -name '[0-9]*' -printf '%f\n' | sort -n | xargs
}

has_mail() {
	grep -rqsx "end of mail about .*$1.*" mailbox
}

test_expect_success 'mail about the end of a profiled job has its report, and other mail is as it was' '
	mpi-profile init &&
	build $SRUN_MPI barriers barriers.c &&
	mkdir mailbox &&
	printf "%s\n" "#!/bin/sh" "{ cat; echo end of mail about \"\$*\"; } >$PWD/mailbox/\$SLURM_JOB_ID.\$SLURM_JOB_MAIL_TYPE" |
		install /dev/stdin "$SCRATCH/bin/mail" &&
	sed "s|^PATH=.*|PATH=$PATH; export SLURM_CONF=$SLURM_CONF|" "$BUILD_DIR/etc/mail.sh" | install /dev/stdin mail.sh &&
	sed -i "s|^MailProg=.*|MailProg=$PWD/mail.sh|" "$SLURM_CONF" &&
	stop_daemon slurmctld && "$TESTS/lib/cluster/cluster.sh" restart slurmctld &&
	batch "srun $PMI ./barriers 3" --mpi-profile -N2 -n2 --mail-type=BEGIN,END --mail-user=someone &&
	batch false --mail-type=FAIL --mail-user=someone &&
	eventually has_mail "Job_id=1 .*Ended.* someone" && eventually has_mail "Job_id=2 .*Failed" &&
	cat mailbox/1.Ended &&
	grep "^ MPI_Barrier  *6 " mailbox/1.Ended &&
	test "$(cat mailbox/1.Began mailbox/2.Failed | wc -l)" = 2
'

test_expect_success 'prune needs a retention time, with its unit' '
	test_expect_code 1 mpi-profile prune 2>err && grep "give --older-than, or set PruneAfter" err &&
	test_expect_code 1 mpi-profile prune --older-than=30 2>err && grep "such as 90days" err
'

test_expect_success 'a dry run lists what is too old, and changes nothing' '
	eventually no_reporter_runs &&
	stored_job 101 "31 days" && stored_job 102 "29 days" &&
	stored_job 103 "400 days" && user touch "$HOME_IN_STORE/103/profile.2000.1.json.gz" &&
	stored_job 104 "400 days" && user touch "$HOME_IN_STORE/queue/todo.104" &&
	user mkdir precious && user touch -d "400 days ago" precious/file precious &&
	user ln -s "$PWD/precious" "$HOME_IN_STORE/105" && user touch -h -d "400 days ago" "$HOME_IN_STORE/105" &&
	user cp -a "$HOME_IN_STORE" "$STORE/another.$(user id -u)" &&
	find "$STORE" -ls >before &&
	configure_profiler "PruneAfter = 30Days" &&
	mpi-profile prune --dry-run >out &&
	printf "Would remove %s.\n" "job 101 of user $(user id -un)" "1 job, with 0 B" | test_cmp - out &&
	find "$STORE" -ls | test_cmp before -
'

test_expect_success 'it keeps what is recent or unfinished, what a link leads to, and other clusters' '
	mpi-profile prune | grep -x "Removed 1 job, with 0 B." &&
	test "$(stored_jobs)" = "1 102 103 104 105" &&
	test -e precious/file && test -d "$STORE"/another.*/101
'

test_expect_success 'the option overrides the config, and the summary outlives the profile' '
	job=1 && eventually has_summary &&
	find "$HOME_IN_STORE/1" -exec touch -d "3 hours ago" {} + &&
	user mpi-profile prune --older-than="2 hours" &&
	test "$(stored_jobs)" = "103 104 105" &&
	test ! -e "$HOME_IN_STORE/queue/done.1" &&
	test_expect_code 2 user mpi-profile show 1 2>err && grep "summary in accounting says: complete" err
'

test_expect_success root 'root removes nothing that the user could not' '
	stored_job 106 "400 days" &&
	mkdir "$HOME_IN_STORE/106/roots" && touch -d "400 days ago" "$HOME_IN_STORE/106/roots"{/file,} &&
	test_expect_code 1 mpi-profile prune 2>err && grep "cannot remove job 106" err &&
	test -e "$HOME_IN_STORE/106/roots/file"
'

test_done
