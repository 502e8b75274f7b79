#!/bin/bash
test_description='check names each fault that is planted'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq namespaces,openmpi || skip_script "it takes root, namespaces and Open MPI"

command -v faketime >/dev/null && test_set_prereq faketime
PLUGIN=$SCRATCH/bin/spank_mpi_profile.so

restore() {
	echo "$PLUGSTACK_LINE" >"$CLUSTER/etc/plugstack.conf" && configure_profiler
}

# finds PATTERN [OPTION...] succeeds if check reports just one fault, which matches. If $offset is
# set, check runs with its clock that many seconds off.
finds() {
	test_expect_code 1 ${offset:+faketime -f "$offset"} mpi-profile check "${@:2}" >out && cat out &&
		test "$(grep -c ^FAULT out)" = 1 && grep -q "^FAULT *$1" out
}

# warns PATTERN [OPTION...] succeeds if check passes, with a warning that matches.
warns() {
	mpi-profile check "${@:2}" >out && cat out && grep -q "^warning *$1" out
}

# plug_in WORDS makes them the line of plugstack.conf, followed by the path of our config.
plug_in() {
	echo "$1 config=$CONFIG" >"$CLUSTER/etc/plugstack.conf"
}

test_expect_success 'before init, the store is the one fault' '
	finds "store .*mpi-profile init"
'

test_expect_success 'a sound installation passes, on the nodes and with a job too, and for any user' '
	mpi-profile init &&
	chmod +t . &&
	mount -t tmpfs -o mode=755 none "$CLUSTER/local" &&
	mpi-profile check --nodes --job >out && cat out &&
	test "$(sed -n "s/^ok *\([a-z]*\) .*/\1/p" out | grep -v nodes | xargs)" = \
		"slurm config plugin library reporter spool store clock accounting job" &&
	test "$(comment "$(last_job)")" = mpi1:state=nompi &&
	build $SRUN_MPI barriers barriers.c &&
	user mpi-profile check --job -- $PMI -N2 ./barriers 2 >out &&
	grep "^ok *job .*has its profile and its summary" out &&
	test "$(ls -A "$STORE" | xargs)" = ".mpi-profile-store private.0 private.$(user id -u)"
'

test_expect_success 'a plugin that is not switched on, missing, no plugin, or required' '
	test_when_finished restore &&
	plug_in "optional /missing/spank_mpi_profile.so" && finds "plugin *cannot read /missing" &&
	echo text >spank_mpi_profile.so && plug_in "optional $PWD/spank_mpi_profile.so" &&
	finds "plugin .*is not a Slurm plugin" &&
	plug_in "required $PLUGIN" && warns "plugin .*make it optional" &&
	plug_in "#optional $PLUGIN" && test_expect_code 1 mpi-profile check >out &&
	grep "^FAULT *plugin *it is not switched on; add the line .optional /.* to $CLUSTER/etc/plugstack.conf" out
'

test_expect_success 'a plugin for another version of Slurm, and one that does not load' '
	test_when_finished restore &&
	plug_in "optional $PWD/spank_mpi_profile.so" &&
	echo "const unsigned plugin_version = 0x140b09;" | cc -shared -s -xc -o spank_mpi_profile.so - &&
	finds "plugin .*built for Slurm 20.11, and this is $(srun --version | cut -d" " -f2); rebuild" &&
	IFS=. read -r major minor _ < <(srun --version | cut -d" " -f2) &&
	echo "const unsigned plugin_version = $major << 16 | ${minor#0} << 8;" | cc -shared -xc -o spank_mpi_profile.so - &&
	finds "plugin *srun does not load"
'

test_expect_success 'a config with an unknown key, without a store, or with names that do not exist' '
	test_when_finished restore &&
	configure_profiler Partitons=all && finds "config .*line 5: unknown key .Partitons." &&
	sed -i "/^StoreDir/d; /^Partitons/d" "$CONFIG" && finds "config *StoreDir is not set" &&
	configure_profiler MinNodes=2 && warns "config .*add Default=on" &&
	configure_profiler Default=on Partitions=ALL,alll Accounts=root,phisics Users=nobody,nobdy &&
	warns config && test "$(grep ^warning.*config out | cut -d"'"'"'" -f2 | xargs)" = "alll phisics nobdy"
'

test_expect_success 'a library that is missing, closed to users, damaged, or open to all' '
	test_when_finished restore &&
	configure_profiler "Library=$PWD/libmpi-profile.so" && finds "library *cannot read .*No such file" &&
	install -m 700 "$LIBRARY" . && finds "library *cannot read .*Permission denied" &&
	chmod 777 libmpi-profile.so && finds "library *every user may write" &&
	echo text >libmpi-profile.so && finds "library .*does not load"
'

for what in Library Reporter; do
	test_expect_success "$what: whoever but root could replace it, through a directory or a link too" '
		test_when_finished "restore; rm -r guarded alias" &&
		file=$(sed -n "s/^$what=//p" "$CONFIG") &&
		mkdir -p guarded/inner && cp "$file" guarded/inner && ln -s guarded/inner alias &&
		configure_profiler "$what=$PWD/alias/${file##*/}" && mpi-profile check &&
		chown nobody guarded/inner/* && finds "${what,} *user $(id -u nobody) may change" &&
		chown root guarded/inner/* && chmod g+w guarded/inner && finds "${what,} *group 0 may write to .*inner" &&
		chmod g-w guarded/inner && chown nobody guarded && finds "${what,} *user .* may change $PWD/guarded, and so replace"
	'
done

test_expect_success 'so for the config' '
	test_when_finished restore &&
	chown nobody "$CONFIG" && finds "config *user .* may change $CONFIG"
'

test_expect_success 'a reporter that is missing, or of another version' '
	test_when_finished restore &&
	configure_profiler "Reporter=$PWD/reporter" && finds "reporter .*does not run" &&
	printf "#!/bin/sh\necho mpi-profile 0.0\n" | install /dev/stdin reporter && warns "reporter .*0\.0"
'

test_expect_success 'a spool that cannot be made, is open to all, read-only, full, or on a disk' '
	test_when_finished restore &&
	configure_profiler SpoolDir=/missing/spool && finds "spool *cannot use /missing" &&
	mkdir -m 777 spool && configure_profiler "SpoolDir=$PWD/spool" && finds "spool *others may write" &&
	chmod 755 spool && chown nobody spool && finds "spool .*not a directory owned by" &&
	mount -t tmpfs -o mode=755,size=64k none spool && finds "spool .*no room" &&
	mount -o remount,ro,size=1g spool && finds "spool .*read-only" &&
	umount spool &&
	configure_profiler SpoolDir=/var/mpi-profile && warns "spool .*not on a tmpfs"
'

test_expect_success 'data that waits in the spool' '
	mkdir -p "$SPOOL/ended.9.9.1000.1000.head@private/ranks" &&
	test_when_finished "rm -r \"\$SPOOL\"" &&
	warns "spool .*flush --spool"
'

test_expect_success 'a store that has the wrong mode, or is full' '
	test_when_finished restore &&
	configure_profiler "StoreDir=$CLUSTER/shared/store" && mpi-profile init &&
	chmod 2755 "$CLUSTER/shared/store" && finds "store .*has mode 2755.*mpi-profile init" &&
	mpi-profile init && mount -o remount,size=4k "$CLUSTER/shared" && finds "store .*No space"
'

test_expect_success faketime 'a clock that is ahead or behind, and a counter that the kernel distrusts' '
	export FAKETIME_DONT_FAKE_MONOTONIC=1 &&
	provide sdiag env -u LD_PRELOAD "$(command -v sdiag)" &&
	offset=+60 finds "clock *it is ahead of" &&
	offset=-60 finds "clock *it is behind" &&
	echo "hpet acpi_pm " >sources &&
	on n1 mount --bind "$PWD/sources" /sys/devices/system/clocksource/clocksource0/available_clocksource &&
	test_when_finished "on n1 umount /sys/devices/system/clocksource/clocksource0/available_clocksource" &&
	warns "clock *on n1: the kernel does not trust" --nodes
'

test_expect_success 'a fault of one node is found only with --nodes, which names the node' '
	mkdir empty &&
	on n2 mount --bind "$PWD/empty" "$STORE" &&
	mpi-profile check --nodes=n1 &&
	finds "store *on n2: .*not mounted" --nodes &&
	on n1 mount --bind "$PWD/empty" "$STORE" &&
	finds "store *on n1,n2: .*not mounted" --nodes &&
	on n1 umount "$STORE" && on n2 umount "$STORE" &&
	on n2 mount --bind /dev/null "$SCRATCH/bin/mpi-profile" &&
	test_when_finished "on n2 umount \"\$SCRATCH/bin/mpi-profile\"" &&
	finds "reporter *on n2: .*does not run" --nodes
'

test_expect_success 'with a list of nodes, the job runs on one of them' '
	mpi-profile check --nodes=n2 --job &&
	test "$(comment "$(last_job)" NodeList)" = n2
'

test_expect_success 'a node that is busy or drained is not taken for sound' '
	submit "touch ready; sleep 60" -w n2 --exclusive && await_ready &&
	warns "nodes *n2 could not be checked" --nodes &&
	scontrol update node=n1 state=drain reason=test &&
	finds "nodes *n1,n2 could not be checked" --nodes &&
	scontrol update node=n1 state=resume && scancel "$job" && eventually nodes_are_idle &&
	finds "nodes *sinfo lists no such node" --nodes=n9
'

test_expect_success 'with --job: a job that is refused, and a node whose plugin cannot work' '
	finds "job *it failed.*partition" --job --partition=none &&
	on n1 mount --bind /dev/null "$LIBRARY" && on n1 mount -t tmpfs -o ro none "$CLUSTER/local" &&
	test_when_finished "on n1 umount \"\$LIBRARY\" \"\$CLUSTER/local\"" &&
	finds "job *it failed.*runs unprofiled: cannot create" --job
'

test_expect_success 'with --job: a node that does not deliver' '
	on n1 mount --bind "$PWD/empty" "$STORE" &&
	finds "job .*no profile in the store" --job &&
	on n1 umount "$STORE" && on n1 mpi-profile flush --spool
'

test_expect_success 'with --job: a job that drains its node, or holds it up' '
	printf "#!/bin/sh\nexit 1\n" | install /dev/stdin hook &&
	test_when_finished "restart_nodes_with" &&
	restart_nodes_with "Epilog=$PWD/hook" &&
	finds "job .*has drained node n1: Epilog error" --job &&
	scontrol update node=n1 state=resume &&
	printf "#!/bin/sh\nexec sleep 22\n" >hook &&
	restart_nodes_with "TaskEpilog=$PWD/hook" &&
	finds "job .*has held its node up for 2[2-9] s" --job
'

test_expect_success 'the comments of another tool, a slurmdbd that is down, and a controller that is' '
	job srun true && eventually sacctmgr --immediate modify job jobid="$job" set SystemComment=theirs &&
	warns "accounting *1 of the last hour" &&
	stop_daemon slurmdbd && finds "accounting .*slurmdbd must run" &&
	configure_profiler Field=None && mpi-profile check &&
	echo PrologEpilogTimeout=5 >>"$SLURM_CONF" && "$TESTS/lib/cluster/cluster.sh" restart slurmdbd &&
	scontrol reconfigure && eventually finds "slurm .*raise PrologEpilogTimeout" &&
	stop_daemon slurmctld &&
	test_expect_code 1 mpi-profile check >out && grep "^FAULT *slurm .*gets no answer" out
'

test_done
