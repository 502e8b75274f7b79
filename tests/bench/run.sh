#!/bin/bash
# Usage: run.sh [--build=DIRECTORY] [--peer=NAME=LIBRARY[,VARIABLE=VALUE]...]... [SECTION...]
#
# Prints the table of docs/admin/performance.md, or those of its sections that are named:
# instructions, calls, applications, process, watcher, jobs and scale. A peer is another profiler
# for Open MPI that can be preloaded. Without a build, it makes one.
set -euo pipefail

self=$(readlink -f "${BASH_SOURCE[0]}")
tests=${self%/*/*}

if [[ ${1:-} != _in_scratch ]]; then
	if [[ $(uname -m) != x86_64 ]]; then
		echo "run.sh: the unit of this benchmark is x86-64's time-stamp counter" >&2
		exit 1
	fi
	"$tests/lib/packages.sh" build cluster test bench
	exec "$tests/lib/scratch.py" "$self" _in_scratch "$@"
fi
shift

build=$SCRATCH/build
if [[ ${1:-} == --build=* ]]; then
	build=${1#*=}
	shift
else
	"$tests/lib/build.sh" "$build"
fi
cp "$build"/{interposer/libmpi-profile.so,reporter/mpi-profile,spank-plugin/spank_mpi_profile.so} "$SCRATCH"
PYTHONDONTWRITEBYTECODE=1 exec python3 "$tests/bench/table.py" "$@"
