#!/bin/bash
# Usage: build.sh DIRECTORY [CONFIGURE-OPTION...]
#
# Builds the project in DIRECTORY against the Slurm that is on PATH, and prints only failures.
set -euo pipefail

self=$(readlink -f "${BASH_SOURCE[0]}")
source_dir=${self%/*/*/*}
mkdir -p "$1"
directory=$(readlink -f "$1")
shift

quietly() {
	"$@" >"$directory/step.log" 2>&1 || {
		tail -n 40 "$directory/step.log" >&2
		return 1
	}
}

with_slurm=$("$source_dir/tests/lib/packages.sh" --configure-option)

# Autotools builds beside neither a configured tree nor one with a space in its path. A copy of the
# sources has no such trouble, and leaves the checkout as it was.
tar -C "$source_dir" --exclude=./.git --exclude=./build --exclude=autom4te.cache --exclude=.deps \
	--exclude='*.[oa]' --exclude='*.so' -cf - . | tar -C "$directory" --no-same-owner -xf -
cd "$directory"
quietly autoreconf --install --force
quietly ./configure "$with_slurm" "$@"
quietly make -j"$(nproc)"
