#!/bin/bash
test_description='What real clusters have: NFS, units, epilogs, ssh, and Slurm in other places'
# shellcheck source=tests/production/lib.sh
. "$(dirname "$0")/lib.sh"

slurm_is_at_least 26.05 && test_set_prereq sluids
COMMANDS=(scontrol squeue sacct sinfo)

has_profile_on_server() {
	compgen -G "/export/mpi-profile/*/$job/profile.*" >/dev/null
}

# after_missing_job COMMAND runs a job whose directory the login host has looked for, and so believes
# to be missing, and then the command. It all happens in one shell, as for a user who has logged in:
# since Linux 6.2, the NFS client asks the server afresh at each login. By default its caches also expire
# every 30 to 60 s, which may fall into the job, so the rest of the test has a mount that keeps them.
after_missing_job() {
	on_login mount -t nfs4 -o nosharecache,acdirmin=600,acdirmax=600 n1:/ /shared &&
		test_when_finished 'on_login umount --lazy /shared' &&
		submit "srun $PMI ./barriers 3" --mpi-profile -n2 --hold && user env job="$job" sh -ec "
		test ! -e $STORE_OF_USER/$job
		scontrol release $job
		until ls ${STORE_OF_USER/shared/export}/$job/profile.* >/dev/null 2>&1; do sleep 0.5; done
		if test -e $STORE_OF_USER/$job; then echo the NFS client has seen the directory too early >&2; exit 1; fi
		$1"
}

move_commands() {
	(cd "$1" && mkdir -p "$2" && mv "${COMMANDS[@]}" "$2") && hash -r
}

# The timer would write the summaries that these tests expect to be missing.
test_expect_success 'the timer of the store stops' 'systemctl stop mpi-profile-flush-store.{timer,service}'

test_expect_success 'show finds a profile that the NFS client still takes for missing' '
	after_missing_job "mpi-profile show --json \$job" >profile.json &&
	holds "function(\"MPI_Barrier\").count == 6"
'

test_expect_success 'so does flush, which writes the summary that the node may not' '
	test_when_finished configure_profiler &&
	configure_profiler NodesWriteSummaries=off &&
	eventually has_no_leftovers &&
	after_missing_job true &&
	eventually has_no_leftovers &&
	has_no_comment &&
	on_login mpi-profile flush | grep -x "Wrote the summary of job $job."
'

test_expect_success 'run keeps its rank files on NFS, inside a job' '
	install -d -m 777 /export/scratch &&
	batch "mpi-profile run --dir=/shared/scratch --output=run.gz -- srun $PMI ./paced 20" -n2 &&
	mpi-profile show --json run.gz >profile.json &&
	holds ".state == \"complete\" and function(\"MPI_Barrier\").count == 42" &&
	node_is_unharmed
'

test_expect_success 'an epilog that kills the processes of the user does not keep a job from its summary' '
	printf "%s\n" "#!/bin/sh" "test \$SLURM_JOB_UID != 0 || exit 0" \
		"for i in \$(seq 12); do pkill -KILL -u \$SLURM_JOB_UID; sleep 0.25; done" |
		install /dev/stdin /etc/slurm/epilog &&
	configure_slurm Epilog=/etc/slurm/epilog &&
	test_when_finished configure_slurm &&
	submit "srun $PMI ./barriers 4" --mpi-profile -n2 &&
	test "$(summary seen)" = 2 &&
	node_is_unharmed
'

test_expect_success 'ranks that pam_slurm_adopt takes into a job over ssh run unharmed, and show says why it lacks them' '
	configure_slurm PrologFlags=Contain &&
	test_when_finished configure_slurm &&
	echo "account required pam_slurm_adopt.so" >>/etc/pam.d/sshd &&
	sed -i /pam_systemd/d /etc/pam.d/common-session &&
	systemctl start systemd-user-sessions ssh &&
	runuser -u alice -- sh -c "cd && ssh-keygen -qt ed25519 -N \"\" -f .key && mkdir .ssh && cp .key.pub .ssh/authorized_keys" &&
	batch "ssh -i ~alice/.key -o StrictHostKeyChecking=no n1 \"cat /proc/self/cgroup; mpirun.mpich -launcher fork -n 1 /opt/tests/mpich/barriers 1\"" --mpi-profile &&
	grep step_extern out &&
	grep -x done out &&
	test_expect_code 2 user mpi-profile show "$job" 2>err &&
	grep "started over ssh" err &&
	node_is_unharmed
'

test_expect_success 'with Slurm in /opt, a unit that fails says what to set, and check sees that it has failed' '
	move_commands /usr/bin /opt/slurm/bin &&
	PATH=$PATH:/opt/slurm/bin &&
	test_must_fail systemctl start mpi-profile-flush-store.service &&
	eventually sh -c "journalctl -u mpi-profile-flush-store.service | grep SlurmBinDir" &&
	test_expect_code 1 mpi-profile check >out &&
	grep "^FAULT *units *mpi-profile-flush-store.service has failed" out
'

test_expect_success 'with that set, the unit and the mail script work' '
	test_when_finished "move_commands /opt/slurm/bin /usr/bin && configure_profiler" &&
	configure_profiler SlurmBinDir=/opt/slurm/bin NodesWriteSummaries=off &&
	job srun --mpi-profile -n2 $PMI ./barriers 5 &&
	eventually has_profile_on_server &&
	systemctl start mpi-profile-flush-store.service &&
	has_summary &&
	mpi-profile check &&
	printf "#!/bin/sh\nexec cat\n" | install /dev/stdin /usr/local/bin/mail &&
	env -i SLURM_JOB_ID="$job" SLURM_JOB_UID="$(id -u alice)" SLURM_JOB_MAIL_TYPE=Ended \
		/usr/share/mpi-profile/mail.sh -s Ended alice | grep "^ 2 ranks on 1 node"
'

test_expect_success 'root can diff the jobs of two users on the squashed store' '
	first=$job &&
	TEST_USER=bob job srun --mpi-profile -n2 $PMI ./barriers 8 &&
	on_login mpi-profile diff --json "$first" "$job" >diff.json &&
	satisfies ".functions[] | select(.name == \"MPI_Barrier\") | [.a.count, .b.count] == [5, 8]" <diff.json
'

test_expect_success sluids 'a SLUID names one attempt of a job, in any letter case' '
	batch "srun $PMI ./barriers \$((\${SLURM_RESTART_COUNT:-0} + 1))" --mpi-profile -n2 &&
	eventually has_summary &&
	sleep 10 &&
	requeue &&
	eventually summary_count_is 2 &&
	comment "$job" SLUID >sluids &&
	job=$(sed -n 1p sluids) has_barriers 2 &&
	job=$(sed -n 2p sluids | tr A-Z a-z) has_barriers 4
'

test_expect_success 'on a configless node, the settings of the plugstack line hold, and an idle flush asks nobody' '
	eventually queue_is_empty &&
	cp /etc/slurm/plugstack.conf plugstack.conf &&
	sed -i "/^optional/s|\$| StoreDir=$STORE|" /etc/slurm/plugstack.conf &&
	: >$CONFIG &&
	mkdir /run/systemd/system/slurmd.service.d &&
	printf "%s\n" "[Service]" "Environment=SLURMD_OPTIONS=--conf-server=n1" "EnvironmentFile=" \
		>/run/systemd/system/slurmd.service.d/configless.conf &&
	systemctl daemon-reload &&
	test_when_finished "rm -r /run/systemd/system/slurmd.service.d && systemctl daemon-reload &&
		cp plugstack.conf /etc/slurm && configure_profiler && configure_slurm" &&
	configure_slurm SlurmctldParameters=enable_configless &&
	grep StoreDir /run/slurm/conf/plugstack.conf &&
	job srun --mpi-profile -n2 $PMI ./barriers 6 &&
	test "$(summary seen)" = 2 &&
	eventually has_no_leftovers &&
	SLURM_CONF=/run/slurm/conf/slurm.conf strace -fo calls -e trace=connect,clone,clone3 mpi-profile flush --spool &&
	lacks calls -v "exited with 0"
'

test_expect_success 'the timer starts again, and the node is unharmed' '
	systemctl start mpi-profile-flush-store.timer && node_is_unharmed
'

test_done
