#!/bin/bash
# For packaging.t: on a private cluster in a throw-away root, with the .deb in /root, runs the
# commands of docs/admin/install.md as they stand, and profiles a job in between.
set -euxo pipefail

self=$(readlink -f "$0")
TESTS=${self%/*/*}
[[ $TESTS == /src/tests && $CLUSTER_MODE == namespaces ]]
# shellcheck source=tests/lib/assertions.sh
. "$TESTS/lib/assertions.sh"

is_eventually() {
	local deadline=$((SECONDS + 60))
	until [[ $("${@:2}") == "$1" ]]; do
		((SECONDS < deadline))
		sleep 0.5
	done
}

# systemd does not run here. Units are enabled on disk, and slurmd is restarted by hand.
systemctl() {
	local node pid
	if [[ $* != "restart slurmd" ]]; then
		[[ $2 == --now ]]
		SYSTEMD_OFFLINE=1 command systemctl "$1" "${@:3}"
		return
	fi
	for node in n1 n2; do
		pid=$(cat "$CLUSTER/run/$node.pid")
		kill "$pid"
		is_eventually "" find /proc -maxdepth 1 -name "$pid"
		"$TESTS/lib/cluster/cluster.sh" restart $node
	done
	is_eventually "n1 n2" sh -c 'srun -N2 --immediate=5 hostname | sort | xargs'
}

apt() {
	apt-get -qqy --no-install-recommends "$@" >/dev/null
}

as_user() {
	"$TESTS/lib/cluster/as-user.sh" "$@"
}

rm -rf /etc/slurm
ln -s "$CLUSTER/etc" /etc/slurm
cd /root

# Before the plugin is switched on, and again before slurmd knows of it, check says what is missing.
eval "$(guide_commands admin/install.md 'Roll out' | sed '/plugstack/,$d')"
{ mpi-profile check || :; } | grep '^FAULT *plugin *it is not switched on'
eval "$(guide_commands admin/install.md 'Roll out' | grep plugstack)"
{ mpi-profile check --job || :; } | grep '^FAULT *job .*restart slurmd'
eval "$(guide_commands admin/install.md 'Roll out' | sed '1,/plugstack/d')"
[[ $(command systemctl is-enabled 'run-mpi\x2dprofile.mount' mpi-profile-flush{,-store}.timer | xargs) == "enabled enabled enabled" ]]

mkdir -m 777 "$SCRATCH/work"
cd "$SCRATCH/work"
cp "$TESTS/programs/in.melt" .
as_user srun --job-name=melt -N2 -n4 --mpi=pmix lmp -in in.melt >/dev/null
job=$(squeue --noheader --states=all --name=melt --format=%A)
as_user mpi-profile show "$job" | tee report
grep '^4 ranks on 2 nodes' report
is_eventually "nobody|1" mpi-profile site -nP -o Name,Jobs

# The mail recipe, for a SlurmUser that is not root.
sed -n 's/^#   \(slurm ALL\)/\1/p' /usr/share/mpi-profile/mail.sh >/etc/sudoers.d/mpi-profile
printf '#!/bin/sh\nexec cat\n' | install /dev/stdin /usr/local/bin/mail
setpriv --reuid=slurm --regid=slurm --clear-groups env -i SLURM_JOB_ID="$job" SLURM_JOB_UID="$(id -u nobody)" \
	SLURM_JOB_MAIL_TYPE=Ended /usr/share/mpi-profile/mail.sh -s Ended nobody | grep '^ 4 ranks on 2 nodes'

cd /root
eval "$(guide_commands admin/install.md Remove)"
as_user srun -D / -N2 sh -c 'printenv LD_PRELOAD || :' >"$SCRATCH/said"
[[ ! -e /usr/bin/mpi-profile && ! -s $SCRATCH/said ]]
compgen -G "/shared/mpi-profile/*/$job/profile.*"
