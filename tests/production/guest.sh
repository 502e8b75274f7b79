#!/bin/bash
# The first thing that the emulated machine runs. It starts a cluster of one node, n1, and then the
# test scripts that $SCRIPTS lists. Their output goes to the second serial port.
#
# n1 is also the controller and the file server. It mounts its own /export as /shared, with root
# squashed. The login host is a second NFS client, with its own network, mounts and caches.
set -euo pipefail
export HOME=/root

await() {
	local deadline=$((SECONDS + 180))
	until "$@" >/dev/null 2>&1; do
		((SECONDS < deadline)) || { echo "gave up on: $*" && journalctl -n 40 && return 1; }
		sleep 0.5
	done
}

start_network() {
	printf '%s\n' '127.0.0.1 localhost' '10.213.1.1 n1' '10.213.1.2 login' >/etc/hosts
	ip netns add login
	ip link add to-login type veth peer name eth0 netns login
	ip address add 10.213.1.1/24 dev to-login
	ip link set to-login up
	ip -netns login address add 10.213.1.2/24 dev eth0
	ip -netns login link set eth0 up
	ip -netns login link set lo up
}

start_file_server() {
	mkdir -p /export /shared
	echo '/export 10.213.1.0/24(rw,async,root_squash,no_subtree_check,fsid=0)' >/etc/exports
	printf '[nfsd]\ngrace-time=10\nlease-time=10\n' >/etc/nfs.conf
	# Directory delegations, which the kernels of most clusters lack, could spare the client its stale answers.
	echo 'options nfsv4 directory_delegations=0' >/etc/modprobe.d/nfs-caches.conf
	systemctl start nfs-server
	mount -t nfs4 n1:/ /shared
	nsenter --net=/run/netns/login unshare --mount --uts sh -c '
		hostname login && umount /shared && mount -t nfs4 n1:/ /shared &&
		echo $$ >/run/login.pid && exec sleep infinity' &
	await test -s /run/login.pid
}

configure_slurm() {
	install -d -o slurm /var/lib/slurm/slurmctld /var/log/slurm /run/slurm
	cat >/etc/slurm/slurm.conf <<-END
		ClusterName=production
		SlurmctldHost=n1
		SlurmUser=slurm
		MailProg=/bin/true
		StateSaveLocation=/var/lib/slurm/slurmctld
		SlurmdSpoolDir=/var/lib/slurm/slurmd
		SlurmctldPidFile=/run/slurm/slurmctld.pid
		SlurmctldLogFile=/var/log/slurm/slurmctld.log
		SlurmdLogFile=/var/log/slurm/slurmd.log
		AccountingStorageType=accounting_storage/slurmdbd
		AccountingStorageHost=n1
		ProctrackType=proctrack/cgroup
		TaskPlugin=task/cgroup,task/affinity
		JobAcctGatherType=jobacct_gather/cgroup
		SelectType=select/cons_tres
		SelectTypeParameters=CR_Core_Memory
		DefMemPerCPU=400
		MpiDefault=none
		MessageTimeout=30
		KillWait=5
		UnkillableStepTimeout=60
		SchedulerParameters=batch_sched_delay=0
		$(slurmd -C | head -n 1)
		PartitionName=all Nodes=ALL Default=YES
		Include /etc/slurm/extra.conf
	END
	echo "# For the tests to change." >/etc/slurm/extra.conf
	: >/etc/slurm/plugstack.conf
	printf '%s=yes\n' ConstrainCores ConstrainRAMSpace ConstrainSwapSpace ConstrainDevices >/etc/slurm/cgroup.conf
	install -o slurm -m 600 /dev/stdin /etc/slurm/slurmdbd.conf <<-END
		DbdHost=n1
		SlurmUser=slurm
		PidFile=/run/slurm/slurmdbd.pid
		LogFile=/var/log/slurm/slurmdbd.log
		StorageType=accounting_storage/mysql
		StorageHost=localhost
		StorageUser=slurm
		StoragePass=slurm
	END
}

node_is_idle() {
	[[ $(sinfo --noheader --format=%t) == idle ]]
}

start_slurm() {
	systemctl start munge mariadb
	mariadb -e "create database slurm_acct_db; create user slurm@localhost identified by 'slurm';
		grant all on slurm_acct_db.* to slurm@localhost"
	configure_slurm
	systemctl start slurmdbd
	await sacctmgr --noheader list cluster
	systemctl start slurmctld slurmd
	await node_is_idle
}

exec &>/dev/ttyS1
stty -F /dev/ttyS1 -opost
trap 'stty -F /dev/ttyS1 -opost' EXIT # which waits until the output has left
echo 1 >/sys/devices/system/cpu/cpu1/online
start_network
start_file_server
start_slurm
echo "# $(sinfo -V), Linux $(uname -r), $(stat -fc %T /sys/fs/cgroup) at /sys/fs/cgroup, up after $(cut -d. -f1 /proc/uptime) s"
for script in ${SCRIPTS//,/ }; do
	echo "# $script"
	"/src/tests/production/$script" </dev/null || [[ $script != rollout.t ]] || break
done
