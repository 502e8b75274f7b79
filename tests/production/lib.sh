# shellcheck shell=bash
# The start of every script that runs in the machine of guest.sh. The scripts run as root on n1, and
# `user` runs a command as alice on the login host.

TESTS=/src/tests
CONFIG=/etc/mpi-profile.conf
CLUSTER_MODE=production
SHARNESS_TEST_DIRECTORY=$(mktemp -d)
export HARNESS_ACTIVE=1 SHARNESS_TEST_DIRECTORY SHARNESS_BUILD_DIRECTORY=$SHARNESS_TEST_DIRECTORY
export OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader DEBIAN_FRONTEND=noninteractive
chain_lint=t
# shellcheck source=/dev/null
. /usr/share/sharness/sharness.sh
exec 3>&2 4>&2
set -o pipefail
# shellcheck source=tests/lib/assertions.sh
. "$TESTS/lib/assertions.sh"
# shellcheck source=tests/lib/cluster/jobs.sh
. "$TESTS/lib/cluster/jobs.sh"

work=$(mktemp -d)
chmod 777 "$work"
cd "$work" || exit 1
cp /opt/tests/"$SRUN_MPI"/* .
STORE=/shared/mpi-profile
STORE_OF_USER=$STORE/production.$(id -u alice)

on_login() {
	nsenter --mount --net --uts --wd="$PWD" --target "$(cat /run/login.pid)" "$@"
}

user() {
	on_login env TEST_USER="${TEST_USER:-alice}" "$TESTS/lib/cluster/as-user.sh" timeout --foreground -k 5 150 "$@"
}

# Rewrites our config file: the store, and then the given lines.
configure_profiler() {
	printf '%s\n' "StoreDir=$STORE" "$@" >$CONFIG
}

node_is_idle() {
	sinfo --noheader --format=%t | grep -Eqx 'idle|plnd'
}

# Restarts Slurm with these lines added to slurm.conf.
configure_slurm() {
	eventually queue_is_empty &&
		printf '%s\n' '# For the tests to change.' "$@" >/etc/slurm/extra.conf &&
		systemctl restart slurmctld slurmd &&
		eventually srun --immediate=5 true 2>/dev/null
}

# What Slurm makes for a job: job_ID, or since 26.05 a directory that is named after its SLUID.
cgroups_of_jobs() {
	find /sys/fs/cgroup -type d -regextype egrep -regex '.*/(job_[0-9]+|slurmstepd.scope/s[0-9A-Z]{13}|[^/]*_slurmstepd.scope/s[0-9A-Z]{13})'
}

has_no_leftovers() {
	prints_nothing ls -A /run/mpi-profile && test -z "$(cgroups_of_jobs)$(pgrep -u alice)$(pgrep -x mpi-profile)"
}

# Succeeds if slurmd's log is missing, or has a step that Slurm gave up or an error of ours. A
# reporter that outlasts the epilog's short wait, as under emulation, is no trouble.
log_shows_trouble() {
	[[ -s /var/log/slurm/slurmd.log ]] || return 0
	grep -E 'STEPD TERMINATED|giving up after|mpi-profile' /var/log/slurm/slurmd.log |
		grep -v 'the reporter goes on in the background' >&2
}

# Succeeds if the node is idle, Slurm has never had to give a step up, and jobs have left nothing.
node_is_unharmed() {
	eventually queue_is_empty && node_is_idle && eventually has_no_leftovers && ! log_shows_trouble && return
	{ sinfo -R && cgroups_of_jobs && ps -f -u alice -C mpi-profile; ls -R /run/mpi-profile; } >&2
	return 1
}
