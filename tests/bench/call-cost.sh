#!/bin/bash
# Usage: call-cost.sh [BUILD-DIRECTORY]
#
# Prints what the interposer adds to a call, on each MPI. Without a build, it makes one.
# OPTS=depth=4 gives the cost with that option.
set -euo pipefail

self=$(readlink -f "${BASH_SOURCE[0]}")
tests=${self%/*/*}

if [[ ${1:-} != _in_scratch ]]; then
	if [[ $(uname -m) != x86_64 ]]; then
		echo "call-cost.sh: the unit of this benchmark is x86-64's time-stamp counter" >&2
		exit 1
	fi
	"$tests/packages.sh" build cluster test
	exec "$tests/scratch.py" "$self" _in_scratch "$@"
fi

build=$(readlink -f "${2:-$SCRATCH/build}")
[[ -n ${2:-} ]] || "$tests/build.sh" "$build"
cd "$SCRATCH"
cp "$build/interposer/libmpi-profile.so" "$build/reporter/mpi-profile" .
echo "Library=$PWD/libmpi-profile.so" >config

for mpi in openmpi mpich; do
	"mpicc.$mpi" -O2 -D_GNU_SOURCE -c "$tests/bench/call_cost.c"
	"mpif90.$mpi" -o call_cost call_cost.o -ldl
	cp "$(ldd call_cost | awk '/mpifh|mpichfort/ { print $3 }')" binding.so
	MPI_PROFILE_CONF=config "$tests/cluster/as-user.sh" ./mpi-profile run --output=profile \
		${OPTS:+"--opts=$OPTS"} -- "mpirun.$mpi" -n 1 ./call_cost >table 2>report || { cat report >&2 && exit 1; }
	./mpi-profile show --json profile >profile.json
	# A wrapper that recorded nothing would be cheap too. The 3 are MPI_Init, MPI_Send_init and
	# MPI_Finalize.
	recorded=$(jq '[.runs[0].functions[].count] | add - 3' profile.json)
	if ! grep -qx "Wrapped calls: $recorded" table; then
		echo "call-cost.sh: the profile has $recorded calls, but $(tail -n 1 table)" >&2
		exit 1
	fi
	printf '\n%s\n' "$(jq -r '.runs[0].mpi' profile.json)"
	head -n -1 table
done
printf '\n%s\n' "Ratio: added time over the unit, two counter reads. Medians; the target is 1.5."
