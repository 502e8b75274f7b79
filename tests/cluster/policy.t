#!/bin/bash
test_description='Which jobs are profiled by default, and what the administrator can forbid'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"
# shellcheck source=tests/lib/cluster/accounts.sh
. "$TESTS/lib/cluster/accounts.sh"

NAME=$(user id -un)

# gets PRELOAD SRUN-OPTION... succeeds if the tasks of such a job have that LD_PRELOAD, and the job
# is told nothing.
gets() {
	job srun --quiet "${@:2}" sh -c "$SHOW_PRELOAD" && test_must_be_empty err && sort -uo out out &&
		preload_is "$1"
}

has_account() {
	scontrol show assoc_mgr flags=assoc | grep -q "Account=$1 UserName=$NAME"
}

test_expect_success 'the cluster has two partitions and two accounts' '
	mpi-profile init &&
	build $SRUN_MPI barriers barriers.c &&
	scontrol create partition=Large nodes=ALL &&
	enrol physics "$NAME" && enrol biology "$NAME" &&
	eventually has_account biology
'

test_expect_success 'SLURM_MPI_PROFILE acts as the flag, and --no-mpi-profile wins' '
	SLURM_MPI_PROFILE=1 job srun sh -c "$SHOW_PRELOAD" &&
	preload_is "$LIBRARY" &&
	SLURM_MPI_PROFILE=1 job srun --no-mpi-profile sh -c "$SHOW_PRELOAD" &&
	preload_is unset &&
	job srun --no-mpi-profile --mpi-profile sh -c "$SHOW_PRELOAD" &&
	preload_is unset &&
	test_must_be_empty err
'

test_expect_success 'Default=on profiles in silence, unless the job declines' '
	test_when_finished configure_profiler &&
	configure_profiler Default=on &&
	job srun sh -c "$SHOW_PRELOAD" &&
	preload_is "$LIBRARY" &&
	test_must_be_empty err &&
	SLURM_MPI_PROFILE=0 job srun sh -c "$SHOW_PRELOAD" &&
	preload_is unset &&
	batch "$SHOW_PRELOAD" --no-mpi-profile --export=NONE &&
	preload_is unset
'

test_expect_success 'under Default=on, MPI_Pcontrol is ignored, unless the job asked' '
	test_when_finished configure_profiler &&
	configure_profiler Default=on &&
	build $SRUN_MPI controlled controlled.c -pthread &&
	job srun $PMI -n2 ./controlled barrier 0 barrier sleep 2 barrier &&
	fetch_profile &&
	holds "function(\"MPI_Barrier\").count == 6 and all(run.ranks[]; .paused_seconds == 0)" &&
	batch "srun $PMI --mpi-profile-opts=paused,depth=2 ./controlled barrier sleep 1 barrier" -n2 &&
	fetch_profile &&
	holds "site(\"MPI_Barrier\") | .count == 2 and .stack[-1].module != null" &&
	test "$(our_lines)" = 1 &&
	summary paused | satisfies ". >= 0.3"
'

test_expect_success 'Partitions, Accounts, Users and MinNodes each narrow it, with no restart' '
	configure_profiler Default=on "Partitions=debug, large" &&
	gets "$LIBRARY" -p Large && gets unset -p all &&
	configure_profiler Default=on "Accounts=BIO*" &&
	gets "$LIBRARY" -A biology && gets unset -A physics &&
	configure_profiler Default=on "Users=someone,$NAME" && gets "$LIBRARY" &&
	configure_profiler Default=on "Users=$(user id -u)" && gets "$LIBRARY" &&
	configure_profiler Default=on "Users=${NAME}2" && gets unset &&
	configure_profiler Default=on MinNodes=2 &&
	gets "$LIBRARY" -N2 && gets unset -N1 -n2
'

test_expect_success 'together they must all hold, and they hold for every step of a batch job' '
	configure_profiler Default=on Partitions=Large Accounts=biology "Users=$NAME" MinNodes=2 &&
	script="$SHOW_PRELOAD; $(command -v srun) -N1 -n1 /bin/sh -c ${SHOW_PRELOAD@Q}" &&
	batch "$script" -p Large -A biology -N2 --export=NONE &&
	preload_is "$LIBRARY" "$LIBRARY" && test_must_be_empty err &&
	batch "$script" -p Large -A physics -N2 &&
	preload_is unset unset
'

test_expect_success 'a job outside them may still ask, and one inside may decline' '
	job srun --mpi-profile sh -c "$SHOW_PRELOAD" && preload_is "$LIBRARY" &&
	gets unset -p Large -A biology -N2 --no-mpi-profile &&
	configure_profiler Partitions=all && gets unset
'

test_expect_success 'the first component and the whole size decide for a heterogeneous job' '
	configure_profiler Default=on Partitions=Large MinNodes=2 &&
	eventually queue_is_empty &&
	batch "srun --het-group=1 sh -c ${SHOW_PRELOAD@Q}" -p Large -N1 : -p all -N1 &&
	preload_is "$LIBRARY"
'

test_expect_success 'a job that is profiled by default is not told of our troubles either' '
	configure_profiler Default=on &&
	job srun $PMI -n1 sh -c "MPI_PROFILE_SPOOL=/missing exec ./barriers 2" &&
	grep done out && test_must_be_empty err
'

test_expect_success 'an excluded program does not load the library, and a job that asked is told' '
	configure_profiler "ExcludePrograms=other, PRINT*" &&
	test_must_fail job srun --mpi-profile -N2 "$(command -v printenv)" LD_PRELOAD &&
	test_must_be_empty out &&
	test "$(our_lines)" = 1 && grep "runs unprofiled: .*ExcludePrograms" err
'

test_expect_success 'started by a script, it runs unmeasured, and is not taken for a job without MPI' '
	configure_profiler Default=on ExcludePrograms=barriers &&
	batch "srun $PMI sh -c \"./barriers 2\"" -N2 -n2 &&
	test "$(grep -c done out)" = 2 && test_must_be_empty err &&
	test "$(summary state)" = excluded &&
	test_expect_code 2 user mpi-profile show "$job" 2>err && grep ExcludePrograms err &&
	test "$(mpi-profile list -j "$job" --kind=all -nP -o Kind)" = unprofiled
'

test_expect_success 'the other programs of its job are measured' '
	cp barriers another &&
	batch "srun $PMI ./barriers 2; srun $PMI ./another 3" -n2 &&
	has_barriers 6 &&
	user mpi-profile show "$job" | grep "program that the site excludes"
'

test_expect_success 'a forbidden option is dropped, the job runs, and its one line says so' '
	configure_profiler DenyOptions=Depth &&
	for command in srun "salloc -Q srun"; do
		job ${command%% *} --mpi-profile-opts=depth=4,paused $(cut -s -d" " -f2- <<<"$command") printenv MPI_PROFILE_OPTS &&
		test "$(cat out) $(our_lines)" = "paused 1" && grep "show $job .*forbids depth=4)" err || return 1
	done
'

test_expect_success 'MPIP cannot get round that, and means nothing to a job that has not asked' '
	MPIP=-k3 job srun --mpi-profile $PMI -n2 ./barriers 2 && fetch_profile &&
	holds "site(\"MPI_Barrier\") | .count == 4 and .stack == null" &&
	configure_profiler Default=on &&
	MPIP="-k3 -o" job srun $PMI -n2 ./barriers 2 && fetch_profile &&
	holds "site(\"MPI_Barrier\") | .count == 4 and .stack == null" &&
	configure_profiler
'

test_expect_success 'with RecordCommands=off, no file has the arguments' '
	job srun --mpi-profile $PMI -n2 ./barriers 2 s3cret && fetch_profile && grep -q s3cret profile.json &&
	configure_profiler RecordCommands=off &&
	batch "srun $PMI ./barriers 2 s3cret; cat \$MPI_PROFILE_SPOOL/rank.* >spooled" --mpi-profile -n2 &&
	grep -q barriers spooled && lacks spooled s3cret &&
	fetch_profile && holds "run.command == \"barriers\"" &&
	zcat "$STORE"/*/"$job"/*.gz >stored && lacks stored s3cret
'

test_expect_success 'no node is drained, and nothing is left on one' '
	eventually queue_is_empty && scontrol delete partition=Large && nodes_are_unharmed
'

test_done
