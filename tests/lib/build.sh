#!/bin/bash
# Usage: build.sh [--sanitized] DIRECTORY [CONFIGURE-OPTION...]
#
# Builds the project in DIRECTORY against the Slurm that is on PATH, and prints only failures. With
# --sanitized, it builds just the reporter and the unit tests, with AddressSanitizer and UBSan.
set -euo pipefail

self=$(readlink -f "${BASH_SOURCE[0]}")
source_dir=${self%/*/*/*}
is_sanitized=false
if [[ $1 == --sanitized ]]; then
	is_sanitized=true
	shift
fi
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

# Autotools cannot build outside a source tree that is configured itself, or that has a space in its
# path. A copy of the sources has no such trouble, and leaves the checkout as it was.
tar -C "$source_dir" --exclude=./.git --exclude=./build --exclude=autom4te.cache --exclude=.deps \
	--exclude='*.[oa]' --exclude='*.so' --exclude='*.trs' -cf - . | tar -C "$directory" --no-same-owner -xf -
cd "$directory"
quietly autoreconf --install --force
if $is_sanitized; then
	# shellcheck source=tests/lib/sanitizer.sh
	. tests/lib/sanitizer.sh
	quietly cc -D_GNU_SOURCE -g -c tests/lib/sanitizer.c
	quietly ./configure "$with_slurm" CFLAGS="$SANITIZER_CFLAGS" LDFLAGS="$SANITIZER_LDFLAGS $PWD/sanitizer.o" "$@"
	quietly make -j"$(nproc)" reporter-and-unit-tests
else
	quietly ./configure "$with_slurm" "$@"
	quietly make -j"$(nproc)"
fi
