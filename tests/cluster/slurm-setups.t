#!/bin/bash
test_description='Ways in which administrators set Slurm up'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"
# shellcheck source=tests/lib/cluster/accounts.sh
. "$TESTS/lib/cluster/accounts.sh"

# wrap COMMAND LINE puts a script in front of Slurm's command, which runs the line first.
wrap() {
	test_when_finished "rm -f $SCRATCH/bin/$1 && hash -r" &&
		printf '#!/bin/sh\n%s\nexec %s "$@"\n' "$2" "$(command -v "$1")" | install /dev/stdin "$SCRATCH/bin/$1"
}

task_prolog() {
	printf '#!/bin/sh\necho "export LD_PRELOAD=%s"\n' "$1" | install /dev/stdin prolog
}

test_expect_success 'a TaskProlog that replaces LD_PRELOAD is named, and the job does not pass for one without MPI' '
	mpi-profile init &&
	build $SRUN_MPI barriers barriers.c &&
	task_prolog libm.so.6 &&
	job srun --mpi-profile --task-prolog="$PWD/prolog" -N2 -n2 $PMI ./barriers 2 &&
	test "$(summary state)" = unseen &&
	test_expect_code 2 user mpi-profile show "$job" 2>err &&
	grep "after its TaskProlog. Either that has replaced LD_PRELOAD" err
'

test_expect_success 'one that adds to it changes nothing' '
	task_prolog "\${LD_PRELOAD:+\$LD_PRELOAD:}libm.so.6" &&
	job srun --mpi-profile --task-prolog="$PWD/prolog" -N2 -n2 $PMI sh -c "./barriers 2; :" &&
	has_barriers 4 &&
	holds ".state == \"complete\" and .lost_preload == false" &&
	job srun --mpi-profile --task-prolog="$PWD/prolog" true &&
	test "$(summary state)" = nompi
'

test_expect_success 'where ranks are missing for no other cause, the report names ssh' '
	job srun --mpi-profile -N2 -n2 $PMI sh -c "test \$SLURM_PROCID = 0 || unset LD_PRELOAD; exec ./barriers 2" &&
	user mpi-profile show "$job" | xargs -d "\n" | grep "1 of its 2 ranks.* started over ssh"
'

test_expect_success root 'a suspension that no watcher has seen makes a job partial, with no efficiency' '
	build $SRUN_MPI paced paced.c &&
	submit "srun $PMI ./paced 40" --mpi-profile -N1 -n2 &&
	await_ready &&
	kill_reporters watch &&
	scontrol suspend "$job" && sleep 9 && scontrol resume "$job" &&
	eventually has_summary &&
	comment | grep ^mpi1:state=partial | grep -Ev ",(pe|a|find)=" &&
	fetch_profile &&
	holds "run.caveats == [\"unseen_suspension\"]"
'

test_expect_success 'a command of Slurm may take as long as MessageTimeout allows' '
	barrier_job 3 && eventually has_summary &&
	wrap squeue "sleep 8; echo >>$PWD/answered" &&
	has_barriers 12 &&
	test -s answered
'

test_expect_success root 'the commands keep SLURM_SACK_SOCKET, also once root has become the user' '
	submit "touch ready; sleep 60" --mpi-profile && await_ready &&
	wrap srun "echo \$(id -un) \$SLURM_SACK_SOCKET >$PWD/socket" &&
	SLURM_SACK_SOCKET=/run/sack.socket mpi-profile top "$job" &&
	scancel "$job" &&
	echo "nobody /run/sack.socket" | test_cmp - socket
'

test_expect_success 'SlurmBinDir goes before the PATH, and no PATH is needed' '
	test_when_finished configure_profiler &&
	mkdir elsewhere &&
	printf "#!/bin/sh\necho >$PWD/asked\nexec %s \"\$@\"\n" "$(command -v scontrol)" | install /dev/stdin elsewhere/scontrol &&
	configure_profiler "SlurmBinDir=$PWD/elsewhere" &&
	eventually queue_is_empty && eventually no_reporter_runs &&
	PATH=/missing MPI_PROFILE_CONF=$CONFIG "$SCRATCH/bin/mpi-profile" flush &&
	test -s asked
'

test_expect_success 'list takes its period from no message of sacct' '
	wrap sacct "exec 2>/dev/null" &&
	TZ=UTC mpi-profile list -a --json -S 2025-03-01 -E 2025-04-01T12:00 >list.json &&
	satisfies "[.start_time, .end_time] == [1740787200, 1743508800]" <list.json
'

test_expect_success 'the id of a federated job is taken, and its profile found under the cluster that ran it' '
	barrier_job 4 && eventually has_summary && eventually no_reporter_runs &&
	uid=$(user id -u) &&
	plant job_db_inx=4000000 id_job=4026531841 &&
	user mkdir "$STORE/sibling.$uid" &&
	user mv "$STORE/private.$uid/$job" "$STORE/sibling.$uid/4026531841" &&
	job=4026531841 has_barriers 16
'

test_expect_success root 'root can diff the jobs of two users, and neither of them can' '
	barrier_job 5 && first=$job &&
	other_user srun --mpi-profile -n2 $PMI ./barriers 7 &&
	mpi-profile diff --json "$first" "$(last_job)" >diff.json &&
	satisfies "[.functions[] | select(.name == \"MPI_Barrier\") | .a.count, .b.count] == [5, 7]" <diff.json &&
	test_expect_code 1 user mpi-profile diff "$first" "$(last_job)" 2>err && grep "another user" err &&
	fails_with 2 "no profile of job 999" diff "$first" 999
'

flags=Contain
! slurm_is_at_least 24.11 || flags=RunInJob

test_expect_success "with PrologFlags=$flags, a heterogeneous job gets one profile of both its nodes" '
	eventually queue_is_empty &&
	restart_nodes_with PrologFlags=$flags &&
	stop_daemon slurmctld && "$TESTS/lib/cluster/cluster.sh" restart slurmctld &&
	batch "srun --het-group=0 $PMI ./barriers 2; srun --het-group=1 $PMI ./barriers 9" --mpi-profile -n1 -w n1 : -n1 -w n2 &&
	test "$(summary runs)" = 2 &&
	fetch_profile &&
	holds "[.runs[].functions[] | select(.name == \"MPI_Barrier\").count] == [2, 9]"
'

test_expect_success 'no node is drained, and nothing is left on one' 'nodes_are_unharmed'

test_done
