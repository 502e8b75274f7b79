#!/bin/bash
# Builds mpi-profile, starts a private two-node Slurm cluster, and profiles LAMMPS on it: once with
# an uneven box, and once more with the report's advice applied.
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
	cp "$tests/programs/in.slab" "$SCRATCH/home"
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

# run_lammps JOB INPUT runs one rank on each node. More would have to share the cores of a small machine.
run_lammps() {
	say_and_run srun --mpi-profile -N2 -n2 --mpi=pmix lmp -in "$2" -screen none -log none </dev/null
	await_summary "$1"
}

demonstrate() {
	export PATH=$SCRATCH/usr/bin:$PATH
	unset MPI_PROFILE_CONF
	cd "$SCRATCH/home"
	mpi-profile init >/dev/null
	[[ $CLUSTER_MODE == namespaces ]] ||
		echo "Without namespaces, which take root, both nodes are this host: reports count one node."
	run_lammps 1 in.slab
	say_and_run mpi-profile show 1
	printf '\n%s\n' "LAMMPS evens out its work with the command balance. in.balanced has it:"
	sed 's/^run /balance      1.0 shift x 20 1.0\n&/' in.slab >in.balanced
	say_and_run tail -n 2 in.balanced
	run_lammps 2 in.balanced
	say_and_run mpi-profile diff 1 2
	say_and_run mpi-profile list
	if [[ ${1:-} == --shell ]]; then
		printf '\n%s\n' "You are on the cluster's head node. Type exit to leave and remove it."
		PS1='demo$ ' "$tests/lib/cluster/as-user.sh" bash --norc -i || :
	fi
}

case "$*" in
"" | --shell)
	if (($(nproc) < 2)); then
		echo "demo.sh: the demo takes two cores, one for each rank" >&2
		exit 1
	fi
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
