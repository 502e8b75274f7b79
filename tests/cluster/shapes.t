#!/bin/bash
test_description='Jobs of every shape: each gets its runs, and its own summary'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"

# Succeeds if the budget of $job, with all its components, is the core time that accounting has.
budget_adds_up() {
	eventually has_summary "${leader:-$job}" && fetch_profile && budget_sums_to_allocation "${leader:-$job}"
}

# runs_are LIST succeeds if $job is complete, and its runs, each as [ranks, barriers], make that
# sorted list. Unless $job is a step, its budget must add up too.
runs_are() {
	fetch_profile && { [[ $job == *.* ]] || budget_adds_up; } && holds ".state == \"complete\" and
		([.runs[] | [.size, (.functions[] | select(.name == \"MPI_Barrier\").count)]] | sort) == $1"
}

# Prints the id of each srun in this directory that has a thread in pmixp_abort_agent_stop().
sruns_in_abort_agent_stop() {
	local process
	for process in /proc/[0-9]*; do
		[[ $process/cwd -ef . && $(cat "$process/comm") == srun ]] || continue
		gdb -nx -batch -iex 'set debuginfod enabled off' -p "${process##*/}" -ex 'thread apply all backtrace' |
			grep ' in pmixp_abort_agent_stop ' >/dev/null && echo "${process##*/}"
	done 2>/dev/null
}

# Kills an srun that stays in that function after its three ranks have finished, and notes it.
kill_hung_srun() {
	local now before=
	while sleep 3; do
		[[ $(grep -scx "done" out) == 3 ]] || continue
		now=$(sruns_in_abort_agent_stop)
		if [[ -n $now && $now == "$before" ]]; then
			echo "srun has hung in pmixp_abort_agent_stop(), and is killed" | tee hung >&2
			kill -KILL "$now"
			return
		fi
		before=$now
	done
}

# despite_hung_srun COMMAND... runs a job with a heterogeneous step of three ranks. At the end of a few
# such steps in a hundred, the srun of Slurm 22.05 hangs, profiled or not: its PMIx plugin starts a thread
# for each component but remembers only one, which both components then try to join. That hang is
# recognised by srun's stack, and only srun's exit status is forgiven. The job is not run again.
despite_hung_srun() {
	local watchdog status=0
	rm -f out hung
	kill_hung_srun &
	watchdog=$!
	"$@" || status=$?
	kill "$watchdog" 2>/dev/null
	wait "$watchdog"
	((status == 0)) || [[ $status == 137 && -e hung ]]
}

test_expect_success 'steps in a row, steps side by side and mpiruns are runs of their own' '
	mpi-profile init &&
	build $SRUN_MPI barriers barriers.c &&
	build_for_mpirun barriers &&
	batch "srun $PMI -n4 ./barriers 1
		srun $PMI -N2 -n2 --exact ./barriers 3000 &
		sleep 0.3
		srun $PMI -N2 -n2 --exact ./barriers 2000
		wait
		mpirun.openmpi openmpi/barriers 10
		mpirun.openmpi openmpi/barriers 11
		srun true" --mpi-profile -N2 --ntasks-per-node=2 &&
	runs_are "[[2, 4000], [2, 6000], [4, 4], [4, 40], [4, 44]]" &&
	test "$(summary runs)" = 5
'

test_expect_success 'show JOB.STEP has that step alone' '
	whole=$job &&
	job=$whole.0 && runs_are "[[4, 4]]" &&
	job=$whole.2 && runs_are "[[2, 4000]]" &&
	holds ".job.step == \"2\"" &&
	job=$whole.4 && runs_are "[[4, 44]]" &&
	job=$whole.BATCH && runs_are "[[4, 40], [4, 44]]" &&
	user mpi-profile show "$whole.1" | grep "^Job $whole.1: .*barriers 3000" &&
	test_expect_code 2 user mpi-profile show "$whole.5" 2>err &&
	grep "no profile of step $whole.5: the profiler saw no MPI program in it" err
'

test_expect_success 'the negative ids that new releases of Slurm give the script and the shell are not step 0' '
	batch "SLURM_STEP_ID=-5 mpirun.openmpi openmpi/barriers 3; SLURM_STEP_ID=-6 mpirun.openmpi openmpi/barriers 4
		srun $PMI ./barriers 5" --mpi-profile -N1 -n2 &&
	runs_are "[[2, 6], [2, 8], [2, 10]]" &&
	job=$job.0 && runs_are "[[2, 10]]" &&
	job=${job%.0}.batch && runs_are "[[2, 6]]"
'

test_expect_success 'a job with --export=NONE' '
	batch "export HOME=$PWD $(env | grep ^OMPI_ | xargs)
		$(command -v srun) --export=ALL $PMI ./barriers 3" --mpi-profile --export=NONE -N2 -n2 &&
	runs_are "[[2, 6]]" &&
	test "$(summary seen)" = 2
'

test_expect_success 'the programs of an MPMD step are one run' '
	cp barriers solver &&
	printf "%s\n" "0 ./barriers 5" "1-3 ./solver 5" >programs.conf &&
	job srun --mpi-profile $PMI -N2 -n4 --multi-prog programs.conf &&
	runs_are "[[4, 20]]" &&
	user mpi-profile show "$job" | grep -x "Programs: barriers (rank 0), solver (ranks 1-3)"
'

test_expect_success 'each MPI_COMM_WORLD that is spawned is a run' '
	build openmpi spawns spawns.c &&
	batch "mpirun.openmpi -n 1 ./spawns" --mpi-profile -n4 &&
	runs_are "[[1, 1], [1, 1], [1, 2]]" &&
	test "$(summary runs)" = 3
'

test_expect_success 'each task of an array gets its own profile and summary' '
	batch "srun $PMI -n\$SLURM_ARRAY_TASK_ID ./barriers 10" --mpi-profile --array=1-3 -n3 &&
	array=$job &&
	eventually no_reporter_runs &&
	for task in 1 2 3; do
		job=${array}_$task &&
		has_barriers ${task}0 &&
		budget_adds_up &&
		test "$(summary ranks)" = $task || return 1
	done &&
	test "$(mpi-profile list -j "$array" --sort=jobid -nP -o JobID,Ranks | xargs)" = "${array}_1|1 ${array}_2|2 ${array}_3|3"
'

test_expect_success 'a heterogeneous job has one profile, and the summary is on its leader' '
	despite_hung_srun job srun --mpi-profile $PMI -n1 -w n1 ./barriers 10 : -n2 -w n2 ./barriers 10 &&
	test "$(our_lines)" = 1 &&
	leader=$((job - 1)) &&
	job=$leader+1 &&
	has_barriers 30 &&
	test_when_finished "unset leader" &&
	budget_adds_up &&
	test "$(summary seen $leader+0)" = 3 &&
	has_no_comment &&
	test "$(mpi-profile list -j $leader --kind=all -nP -o JobID,NNodes,NCPUS,Ranks)" = "$leader+0|2|3|3"
'

test_expect_success 'a heterogeneous batch job is profiled whole if its first component asks' '
	despite_hung_srun batch "#SBATCH -n1 -w n1 --mpi-profile${LF}#SBATCH hetjob${LF}#SBATCH -n2 -w n2
		srun $PMI --het-group=0,1 ./barriers 10
		srun $PMI --het-group=1 ./barriers 1" &&
	runs_are "[[2, 2], [3, 30]]" &&
	test "$(summary runs "$job+0")" = 2 &&
	printf "%s\n" "#!/bin/sh" "#SBATCH -n1 --output=/dev/null" "#SBATCH hetjob" "#SBATCH -n1 --mpi-profile" true >late.sh &&
	user sbatch late.sh 2>err &&
	grep "give it to the first component" err
'

test_expect_success 'each attempt of a requeued job gets its own summary, and show has the last' '
	batch "srun $PMI -n\$((\${SLURM_RESTART_COUNT:-0} + 2)) ./barriers 10" --mpi-profile -n3 &&
	test "$(summary ranks)" = 2 &&
	requeue &&
	eventually summary_count_is 2 &&
	test "$(summary ranks | xargs)" = "2 3" &&
	has_barriers 30 &&
	budget_adds_up
'

test_expect_success namespaces 'a node without the plugin runs its ranks, and the profile is partial' '
	: >empty &&
	on n2 mount --bind empty "$CLUSTER/etc/plugstack.conf" &&
	on n2 mount -t tmpfs empty "$SCRATCH/bin" &&
	test_when_finished "on n2 umount \$CLUSTER/etc/plugstack.conf \$SCRATCH/bin" &&
	barrier_job 3 &&
	has_barriers 6 &&
	batch "srun $PMI ./barriers 5" --mpi-profile -N2 --ntasks-per-node=2 &&
	test "$(grep -c done out)" = 4 &&
	test "$(wc -l <err)" = 1 &&
	has_barriers 10 &&
	budget_adds_up &&
	comment | grep "^mpi1:state=partial,prog=barriers,ranks=4,seen=2,"
'

test_expect_success 'a job without MPI gets a summary only if it asked, or spans nodes' '
	test_when_finished configure_profiler &&
	configure_profiler Default=on &&
	job srun true && plain=$job &&
	job srun --mpi-profile true && asked=$job &&
	batch true -N2 &&
	test "$(summary state "$asked")" = nompi &&
	test "$(summary state)" = nompi &&
	eventually no_reporter_runs &&
	has_no_comment "$plain" &&
	prints_nothing find "$STORE" -name "*$plain" &&
	test_expect_code 2 user mpi-profile show "$plain" 2>err &&
	grep "it ran no MPI program, or was not profiled" err
'

# Fewer than 64 files are left unpacked, each of at most 24 KiB. All 600 would take at least 7 MiB, and 225 MiB
# if they were not cut down.
test_expect_success mpich 'the files of 600 ranks that have ended are packed, and none is lost' '
	build mpich brief barriers.c &&
	wait_s=300 batch "seq 75 | xargs -I{} srun --mpi=none -n8 --overcommit ./brief {} >/dev/null
		du -sk \$MPI_PROFILE_SPOOL 2>/dev/null; ls \$MPI_PROFILE_SPOOL | grep -c ^pack" --mpi-profile -n1 &&
	cat out &&
	test "$(head -n 1 out | cut -f1)" -lt 2400 &&
	test "$(tail -n 1 out)" = $((600 / 64)) &&
	runs_are "[range(1; 76) as \$count | range(8) | [1, \$count]]"
'

test_expect_success 'no node is drained, and nothing is left on one' 'nodes_are_unharmed'

test_done
