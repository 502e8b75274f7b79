#!/bin/bash
# A private Slurm cluster: munge, MariaDB, slurmdbd, slurmctld, and the nodes n1 and n2.
#
#   scratch.py cluster.sh run PLUGSTACK-LINE COMMAND...
#
# runs COMMAND on the head node. scratch.py provides the directory and ends the daemons.
#
# For root, each host gets its own namespaces: a host name, an address on a bridge that leads
# nowhere, a /dev/shm, a munged and a $CLUSTER/local. Where those are not to be had, or with
# CLUSTER_MODE=loopback, all the daemons share this host and listen on loopback. CLUSTER_NODES=16 gives
# more nodes.
#
# COMMAND finds in its environment:
#   CLUSTER        the cluster's directory; a node's local/ shows in hosts/NODE/local
#   CLUSTER_MODE   namespaces or loopback
#   SLURM_CONF     and the settings for MPI that suit the cluster
# It may kill the process in $CLUSTER/run/NAME.pid, where NAME is slurmctld, slurmdbd or a node,
# and then call `cluster.sh restart NAME`. With namespaces, $CLUSTER/shared is a tmpfs that all
# hosts have.
set -euo pipefail

self=$(readlink -f "${BASH_SOURCE[0]}")
mapfile -t nodes < <(seq -f n%g "${CLUSTER_NODES:-2}")
subnet=10.213.0
export PATH=$PATH:/usr/sbin:/sbin
export CLUSTER=${CLUSTER:-$SCRATCH/cluster}
export SLURM_CONF=$CLUSTER/etc/slurm.conf

# await NAME COMMAND... waits until the command succeeds, which shows that NAME has started.
await() {
	local what=$1 deadline=$((SECONDS + 60))
	shift
	until "$@" >/dev/null 2>&1; do
		if ((SECONDS > deadline)); then
			echo "cluster: $what did not start. The logs end:" >&2
			tail -n 8 "$CLUSTER"/log/* >&2
			return 1
		fi
		sleep 0.1
	done
}

# daemon NAME COMMAND... starts a daemon out of the terminal's reach, with none of the caller's
# settings.
daemon() {
	local name=$1 preload=
	shift
	[[ $CLUSTER_MODE == namespaces ]] || preload=$CLUSTER/bind_loopback.so
	env -i PATH="$PATH" SLURM_CONF="$SLURM_CONF" MYSQL_UNIX_PORT="$CLUSTER/run/db" \
		TMPDIR="$CLUSTER/run" ${preload:+"LD_PRELOAD=$preload"} \
		setsid -f "$@" </dev/null >>"$CLUSTER/log/$name.out" 2>&1
}

have_namespaces() {
	((EUID == 0)) && unshare --mount --net --uts --ipc --pid --fork --mount-proc sh -c '
		ip link add br0 type bridge && ip link add v0 type veth peer name v1 &&
		mount --bind /etc/hosts /etc/hosts' 2>/dev/null
}

free_ports() {
	python3 -c '
import socket, sys
held = [socket.socket() for _ in range(int(sys.argv[1]))]
for one in held:
    one.bind(("127.0.0.1", 0))
print(*(one.getsockname()[1] for one in held))' $((2 + ${#nodes[@]}))
}

# slurmd insists on a cgroup plugin, and the one for v2 would reach into the host's systemd. Before
# Slurm 24.05, which can disable it, the one for v1 serves: it does nothing unless it is used.
cgroup_plugin() {
	if printf '%s\n' 24.05 "$(slurmd -V | cut -d' ' -f2)" | sort -CV; then
		echo disabled
	else
		echo cgroup/v1
	fi
}

write_config() {
	local plugstack_line=$1 me ports controller database host i
	me=$(id -un)
	if [[ $CLUSTER_MODE == namespaces ]]; then
		ports=(6817 6819) controller=head database=head host=
	else
		read -ra ports < <(free_ports)
		controller="$(hostname -s)(127.0.0.1)" database=localhost host=localhost
	fi
	echo "$plugstack_line" >"$CLUSTER/etc/plugstack.conf"
	echo "CgroupPlugin=$(cgroup_plugin)" >"$CLUSTER/etc/cgroup.conf"
	cat >"$SLURM_CONF" <<-END
		ClusterName=private
		SlurmctldHost=$controller
		SlurmctldPort=${ports[0]}
		SlurmUser=$me
		SlurmdUser=$me
		AuthInfo=socket=$CLUSTER/munge/socket
		AccountingStorageType=accounting_storage/slurmdbd
		AccountingStorageHost=$database
		AccountingStoragePort=${ports[1]}
		AccountingStoragePass=$CLUSTER/munge/socket
		StateSaveLocation=$CLUSTER/state
		SlurmctldPidFile=$CLUSTER/run/slurmctld.pid
		SlurmctldLogFile=$CLUSTER/log/slurmctld.log
		SlurmdPidFile=$CLUSTER/run/%n.pid
		SlurmdLogFile=$CLUSTER/log/%n.log
		SlurmdSpoolDir=$CLUSTER/hosts/%n/slurmd
		TmpFS=$CLUSTER/hosts/%n/tmp
		MailProg=/bin/true
		MpiDefault=none
		ProctrackType=proctrack/linuxproc
		TaskPlugin=task/none
		SelectType=select/cons_tres
		SelectTypeParameters=CR_CPU
		# Only the backfill scheduler starts heterogeneous jobs, by default every 30 s.
		SchedulerParameters=batch_sched_delay=0,sched_interval=1,bf_interval=1
		KillWait=2
		DebugFlags=NO_CONF_HASH
		# The nodes claim more CPUs than the machine may have.
		SlurmdParameters=config_overrides
		$(for i in "${!nodes[@]}"; do
			echo "NodeName=${nodes[i]} NodeHostname=${host:-${nodes[i]}} Port=${ports[2 + i]:-6818} CPUs=4"
		done)
		PartitionName=all Nodes=ALL Default=YES
	END
	install -m 600 /dev/stdin "$CLUSTER/etc/slurmdbd.conf" <<-END
		DbdHost=$database
		DbdPort=${ports[1]}
		SlurmUser=$me
		AuthInfo=socket=$CLUSTER/munge/socket
		PidFile=$CLUSTER/run/slurmdbd.pid
		LogFile=$CLUSTER/log/slurmdbd.log
		StorageType=accounting_storage/mysql
		StorageHost=localhost
		StorageUser=$me
	END
}

start_munged() {
	daemon munged munged --foreground --force --socket="$CLUSTER/munge/socket" \
		--key-file="$CLUSTER/etc/munge.key" --pid-file="$CLUSTER/munge/pid" \
		--seed-file="$CLUSTER/munge/seed"
	await munged munge --no-input --socket="$CLUSTER/munge/socket"
}

start_database() {
	local options=(--no-defaults --user="$(id -un)" --datadir="$CLUSTER/db"
		--innodb-log-file-size=8M --innodb-flush-log-at-trx-commit=0)
	mkdir -m 700 "$CLUSTER/db"
	# If this fails, so does the wait below, which prints the log.
	mariadb-install-db "${options[@]}" --auth-root-socket-user="$(id -un)" --skip-test-db \
		--skip-name-resolve >"$CLUSTER/log/mariadb.out" 2>&1 </dev/null || :
	daemon mariadb mariadbd "${options[@]}" --socket="$CLUSTER/run/db" --skip-networking
	# slurmdbd would create the database itself, but then retries on a handle that MariaDB 11.8's
	# client library has spoiled.
	await MariaDB mariadb --no-defaults --socket="$CLUSTER/run/db" --user="$(id -un)" \
		-e 'create database if not exists slurm_acct_db'
}

start_slurmdbd() {
	daemon slurmdbd slurmdbd -D
	await slurmdbd sacctmgr --noheader list cluster
}

start_slurmctld() {
	daemon slurmctld slurmctld -D
	await slurmctld sinfo
}

become_host() {
	hostname "$1"
	ip link set lo up
	mount -t tmpfs shm /dev/shm
	mount --bind "$CLUSTER/hosts/$1/local" "$CLUSTER/local"
}

start_slurmd() {
	if [[ $CLUSTER_MODE == loopback ]]; then
		daemon "$1" slurmd -D -N "$1"
	else
		daemon "$1" nsenter --net="/run/netns/$1" unshare --mount --uts --ipc \
			env CLUSTER="$CLUSTER" CLUSTER_MODE=namespaces "$self" _node "$1"
	fi
}

connect_node() {
	local name=$1 address=$2
	ip netns add "$name"
	ip link add "to-$name" type veth peer name eth0 netns "$name"
	ip link set "to-$name" master bridge0 up
	ip -netns "$name" address add "$address/24" dev eth0
	ip -netns "$name" link set eth0 up
}

build_network() {
	local node
	printf '%s\n' "127.0.0.1 localhost" "$subnet.254 head" >"$CLUSTER/etc/hosts"
	mount --bind "$CLUSTER/etc/hosts" /etc/hosts
	mount -t tmpfs -o mode=755 run /run
	become_host head
	ip link add bridge0 type bridge
	ip address add "$subnet.254/24" dev bridge0
	ip link set bridge0 up
	for node in "${nodes[@]}"; do
		echo "$subnet.${node#n} $node" >>"$CLUSTER/etc/hosts"
		connect_node "$node" "$subnet.${node#n}"
	done
}

# For --export=NONE, slurmd reads the user's login environment. Slurm 26.05 holds the job if it cannot.
give_login_shell() {
	sed '/^nobody:/s|[^:]*$|/bin/sh|' /etc/passwd >"$CLUSTER/etc/passwd"
	mount --bind "$CLUSTER/etc/passwd" /etc/passwd
}

nodes_are_idle() {
	[[ $(sinfo --noheader --format='%D %t') == "${#nodes[@]} idle" ]]
}

start() {
	local host
	mkdir -p "$CLUSTER"/{etc,run,munge,log,state,local,hosts,shared}
	[[ $CLUSTER_MODE == loopback ]] || mount -t tmpfs -o mode=755 hosts "$CLUSTER/hosts"
	for host in head "${nodes[@]}"; do
		mkdir -p "$CLUSTER/hosts/$host/slurmd"
		mkdir -m 1777 "$CLUSTER/hosts/$host/tmp"
		if [[ $CLUSTER_MODE == loopback ]]; then
			ln -s "$CLUSTER/local" "$CLUSTER/hosts/$host/local"
		else
			mkdir "$CLUSTER/hosts/$host/local"
		fi
	done
	if [[ $CLUSTER_MODE == loopback ]]; then
		cc -D_GNU_SOURCE -shared -fPIC -o "$CLUSTER/bind_loopback.so" "${self%/*}/bind_loopback.c"
	else
		mount -t tmpfs -o mode=755 shared "$CLUSTER/shared"
		build_network
		give_login_shell
	fi
	write_config "$1"
	(umask 077 && head -c 128 /dev/urandom >"$CLUSTER/etc/munge.key")
	start_munged
	start_database
	start_slurmdbd
	start_slurmctld
	for host in "${nodes[@]}"; do
		start_slurmd "$host"
	done
	await "a node" nodes_are_idle
}

export_mpi_settings() {
	# shellcheck source=tests/lib/cluster/prrte.sh
	. "${self%/*}/prrte.sh"
	# With more ranks than cores, a rank that spins keeps its peer from running.
	export OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_hwloc_base_binding_policy=none
	export OMPI_MCA_btl=self,vader,tcp "$PRRTE_BINDING=none"
	# With Slurm 22.05's default algorithm, a tree, ranks can leave the last fence of MPI_Init before all
	# have entered it. Open MPI 4.1 crashes if a message then reaches a rank that is not ready for it.
	export SLURM_PMIX_FENCE=ring
	if [[ $CLUSTER_MODE == loopback ]]; then
		# Two nodes of one name would open each other's shared memory and directories.
		export OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo
	else
		# Left to choose, Open MPI 6.0 finds no way from one node to the other.
		export OMPI_MCA_btl_tcp_if_include=$subnet.0/24
	fi
}

verb=$1
shift
case $verb in
run)
	umask 022
	# Whatever job or cluster the caller is in is none of ours.
	for name in "${!SLURM@}" "${!SBATCH_@}" "${!SALLOC_@}" "${!SRUN_@}" "${!SACCT_@}" "${!SQUEUE_@}"; do
		[[ $name == SLURM_CONF ]] || unset "$name"
	done
	if [[ ${CLUSTER_MODE:-} != loopback ]] && have_namespaces; then
		CLUSTER_MODE=namespaces exec unshare --mount --net --uts --ipc --pid --fork \
			--mount-proc --kill-child "$self" _head "$@"
	fi
	CLUSTER_MODE=loopback exec "$self" _head "$@"
	;;
_head)
	start "$1"
	shift
	export_mpi_settings
	# No exec: as process 1 of its namespace, this shell reaps the daemons' orphans.
	"$@"
	;;
_node)
	become_host "$1"
	# A munged that two nodes shared would take the second's job credential for a replay.
	mount -t tmpfs -o mode=755 munge "$CLUSTER/munge"
	start_munged
	exec slurmd -D -N "$1"
	;;
restart) if [[ $1 == slurm* ]]; then "start_$1"; else start_slurmd "$1"; fi ;;
*)
	echo "usage: scratch.py cluster.sh run PLUGSTACK-LINE COMMAND..." >&2
	exit 1
	;;
esac
