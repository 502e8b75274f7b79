#!/bin/bash
# Builds mpi-profile, starts a private two-node Slurm cluster, and profiles LAMMPS on it.
# With --shell, you then get a prompt on that cluster. Nothing of it outlasts this script.
set -euo pipefail

self=$(readlink -f "${BASH_SOURCE[0]}")
tests=${self%/*}/tests

say_and_run() {
	printf '\n$ %s\n' "$*"
	"$tests/lib/cluster/as-user.sh" "$@"
}

build() {
	echo "Building mpi-profile..."
	"$tests/lib/build.sh" "$SCRATCH/build" --prefix="$SCRATCH/usr"
	make -C "$SCRATCH/build" install >/dev/null
	mkdir -p "$SCRATCH/usr/etc"
	printf '%s\n' "StoreDir=$SCRATCH/store" "SpoolDir=$SCRATCH/cluster/local/spool" \
		>"$SCRATCH/usr/etc/mpi-profile.conf"
	mkdir -m 1777 "$SCRATCH/home"
	cp "$tests/programs/in.melt" "$SCRATCH/home"
}

await_summary() {
	local deadline=$((SECONDS + 60))
	until [[ $(sacct -nPX -j "$1" -o SystemComment) == mpi1:* ]]; do
		if ((SECONDS > deadline)); then
			echo "demo.sh: no summary reached accounting" >&2
			return 1
		fi
		sleep 0.5
	done
}

demonstrate() {
	export PATH=$SCRATCH/usr/bin:$PATH
	unset MPI_PROFILE_CONF
	cd "$SCRATCH/home"
	mpi-profile init >/dev/null
	[[ $CLUSTER_MODE == namespaces ]] ||
		echo "Without namespaces, which take root, both nodes are this host: reports count one node."
	say_and_run srun --mpi-profile -N2 -n4 --mpi=pmix lmp -in in.melt -screen none </dev/null
	await_summary 1
	say_and_run sacct -j 1 -XP -o JobID,SystemComment
	say_and_run mpi-profile show 1
	if [[ ${1:-} == --shell ]]; then
		printf '\n%s\n' "You are on the cluster's head node. Type exit to leave and remove it."
		PS1='demo$ ' "$tests/lib/cluster/as-user.sh" bash --norc -i || :
	fi
}

case "$*" in
"" | --shell)
	"$tests/lib/packages.sh" build cluster
	exec "$tests/lib/scratch.py" "$self" _in_scratch "$@"
	;;
_in_scratch*)
	umask 022
	build
	echo "Starting the cluster..."
	exec "$tests/lib/cluster/cluster.sh" run "optional $SCRATCH/usr/lib/slurm/spank_mpi_profile.so" \
		"$self" _on_cluster "${@:2}"
	;;
_on_cluster*) demonstrate "${@:2}" ;;
-h | --help) echo "usage: demo.sh [--shell]" ;;
*)
	echo "usage: demo.sh [--shell]" >&2
	exit 1
	;;
esac
