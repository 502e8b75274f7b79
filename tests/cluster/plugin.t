#!/bin/bash
test_description='Which tasks the plugin injects, and how it fails'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"

# runs_unprofiled_because PATTERN runs a job that asks for a profile. It must succeed without our
# library, and both its standard error and slurmd's log must give the cause.
runs_unprofiled_because() {
	test_when_finished configure_profiler &&
		job srun --mpi-profile -w n1 -n2 sh -c "$SHOW_PRELOAD" &&
		preload_is unset unset &&
		test "$(wc -l <err)" = 1 &&
		grep "^mpi-profile: job $job runs unprofiled: .*$1" err &&
		grep "job $job runs unprofiled: .*$1" "$CLUSTER/log/n1.log"
}

test_expect_success 'a job that did not ask is untouched' '
	mpi-profile init &&
	job srun -N2 env &&
	test_must_be_empty err &&
	lacks out -Ei "LD_PRELOAD|MPI.PROFILE" &&
	prints_nothing find "$CLUSTER"/hosts/n?/local/ -name spool
'

test_expect_success 'show says that it was not profiled, and accounting has no comment' '
	test_expect_code 2 user mpi-profile show "$job" 2>err &&
	grep "no profile of job $job: it was not profiled" err &&
	has_no_comment
'

test_expect_success 'the options are in the help of all three commands' '
	for command in srun sbatch salloc; do
		test "$($command --help | grep -Ec "^ *--(no-)?mpi-profile")" = 3 || return 1
	done
'

test_expect_success 'the LD_PRELOAD of the user stays, and ours is added once' '
	LD_PRELOAD="libm.so.6 libz.so.1" batch "$SHOW_PRELOAD; srun sh -c ${SHOW_PRELOAD@Q}" --mpi-profile &&
	preload_is "$LIBRARY:libm.so.6 libz.so.1" "$LIBRARY:libm.so.6 libz.so.1"
'

test_expect_success 'a job without MPI is recorded as such, and show says so' '
	test_expect_code 2 user mpi-profile show "$job" 2>err &&
	grep "saw no MPI program" err &&
	eventually has_summary &&
	test "$(comment)" = mpi1:state=nompi
'

test_expect_success 'a step can opt out of a profiled job, and keeps its own LD_PRELOAD' '
	batch "srun --no-mpi-profile sh -c ${SHOW_PRELOAD@Q}
		LD_PRELOAD=libm.so.6:\$LD_PRELOAD srun --no-mpi-profile sh -c ${SHOW_PRELOAD@Q}
		srun --no-mpi-profile printenv MPI_PROFILE_SPOOL" --mpi-profile &&
	preload_is unset libm.so.6
'

test_expect_success 'the option and its list survive --export=NONE' '
	batch "$SHOW_PRELOAD; echo [\$MPI_PROFILE_OPTS]; $(command -v srun) /bin/sh -c ${SHOW_PRELOAD@Q}" \
		--mpi-profile-opts=paused --export=NONE &&
	preload_is "$LIBRARY" paused "$LIBRARY"
'

test_expect_success '--mpi-profile-opts implies the flag, in any letter case' '
	job srun --mpi-profile-opts="Trace, DEPTH=4," sh -c "$SHOW_PRELOAD; echo [\$MPI_PROFILE_OPTS]" &&
	preload_is "$LIBRARY" depth=4,trace &&
	test "$(wc -l <err)" = 1 &&
	grep "show $job\$" err
'

test_expect_success 'a wrong option is refused at submission, with the valid ones named' '
	before=$(last_job) &&
	for command in "srun true" "salloc true" "sbatch --wrap=true"; do
		for list in fast depth=0 depth=17 depth=two; do
			test_must_fail user ${command% *} --mpi-profile-opts=$list ${command#* } 2>err &&
			grep "$list.*depth=N (1 to 16), paused, sample and trace" err || return 1
		done
	done &&
	test "$(last_job)" = "$before"
'

test_expect_success 'sbatch does not take --mpi=pmix for our option' '
	test_must_fail user sbatch --mpi=pmix --wrap=true 2>err &&
	grep -E "option .--mpi.*(ambiguous|allow an argument)|unrecognized option .--mpi" err
'

test_expect_success 'an unknown key in the config' '
	eventually queue_is_empty &&
	configure_profiler "" "StoreDri=/x" &&
	runs_unprofiled_because "line 6: unknown key .StoreDri."
'

test_expect_success 'a broken config says nothing to a job that did not ask' '
	test_when_finished configure_profiler &&
	echo nonsense >"$CONFIG" &&
	job srun true &&
	test_must_be_empty err &&
	batch true &&
	test_must_be_empty err
'

test_expect_success 'a config that is missing' '
	rm "$CONFIG" &&
	runs_unprofiled_because "No such file"
'

test_expect_success 'a config without a store' '
	sed -i /StoreDir/d "$CONFIG" &&
	runs_unprofiled_because "StoreDir is not set"
'

test_expect_success 'a spool that cannot be made' '
	configure_profiler SpoolDir=/proc/spool &&
	runs_unprofiled_because "cannot create /proc/spool"
'

test_expect_success 'a spool in which users could replace our directories' '
	mkdir -m 777 open &&
	configure_profiler "SpoolDir=$PWD/open" &&
	runs_unprofiled_because "others may write"
'

test_expect_success 'a library that is missing' '
	configure_profiler Library=/missing/libmpi-profile.so &&
	runs_unprofiled_because "cannot read /missing"
'

test_expect_success 'a reporter that is missing' '
	configure_profiler Reporter=/missing/mpi-profile &&
	runs_unprofiled_because "cannot run /missing"
'

test_expect_success 'with all the settings on an included plugstack line, show finds the store too' '
	test_when_finished "echo \"\$PLUGSTACK_LINE\" >\"\$CLUSTER/etc/plugstack.conf\"" &&
	eventually queue_is_empty &&
	mkdir "$CLUSTER/etc/plugstack.d" &&
	echo "include plugstack.d/*.conf" >"$CLUSTER/etc/plugstack.conf" &&
	echo "${PLUGSTACK_LINE% *}" $(cat "$CONFIG") "storedir=$PWD/store2 # here" \
		>"$CLUSTER/etc/plugstack.d/ours.conf" &&
	mpi-profile init &&
	job srun --mpi-profile true &&
	test_expect_code 2 user mpi-profile show "$job" 2>err &&
	grep "saw no MPI program" err &&
	test -d store2/*/"$job"
'

test_expect_success 'no node is drained, and nothing is left on one' 'nodes_are_unharmed'

test_expect_success 'a reporter that hangs gets none of the descriptors of the epilog, and does not hold it' '
	printf "%s\n" "#!/bin/sh" "echo \$\$ >$PWD/reporter.pid" "exec sleep 600" >reporter &&
	chmod +x reporter &&
	configure_profiler "Reporter=$PWD/reporter" &&
	job srun --mpi-profile -w n1 true &&
	eventually queue_is_empty &&
	pid=$(cat reporter.pid) &&
	test "$(ls /proc/$pid/fd | xargs)" = "0 1 2" &&
	test /proc/$pid/fd/0 -ef /dev/null &&
	test /proc/$pid/fd/1 -ef /dev/null &&
	kill "$pid" &&
	nodes_are_idle
'

test_done
