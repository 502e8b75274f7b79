#!/bin/bash
# Usage: tests/debian.sh [RELEASE [COMMAND...]]
#
# Bootstraps a minimal Debian, by default 13 (trixie), and runs tests/run.sh or COMMAND in it, in a
# copy of the sources at /src. It takes root. With ROOT=DIRECTORY, the system is kept for next time.
set -euo pipefail
export PATH=$PATH:/usr/sbin:/sbin

self=$(readlink -f "${BASH_SOURCE[0]}")
tests=${self%/*}

bootstrap() {
	local file
	[[ -e $ROOT/usr/bin/apt-get ]] || debootstrap --variant=minbase "$1" "$ROOT" >"$SCRATCH/log" 2>&1 || {
		tail "$SCRATCH/log" >&2
		return 1
	}
	# The way to the network is the host's.
	for file in /etc/hosts /etc/resolv.conf; do
		[[ ! -e $file ]] || install -D -m 644 "$file" "$ROOT$file"
	done
	apt-config dump | grep -E '^Acquire::(Check-|https?::Proxy)' >"$ROOT/etc/apt/apt.conf.d/90host" || :
	if file=$(command -v micromamba); then
		install "$file" "$ROOT/usr/local/bin"
		install -m 644 /etc/ssl/certs/ca-certificates.crt "$ROOT/etc/host-certificates.crt"
		echo "ssl_verify: /etc/host-certificates.crt" | install -D -m 644 /dev/stdin "$ROOT/etc/conda/.condarc"
	fi
	rm -rf "$ROOT/src"
	mkdir "$ROOT/src"
	tar -C "$tests/.." --exclude=./.git --exclude=./build -cf - . | tar -C "$ROOT/src" --no-same-owner -xf -
}

# Not chroot, inside which the test cluster could not make its namespaces.
enter() {
	mount --bind "$ROOT" "$ROOT"
	cd "$ROOT"
	mount -t proc proc proc
	mount --rbind /sys sys
	mount --rbind /dev dev
	pivot_root . mnt
	umount --lazy /mnt
	cd /src
	env -i PATH=/usr/local/bin:/usr/bin:/usr/sbin HOME=/root LANG=C.UTF-8 ${CI:+"CI=$CI"} \
		${http_proxy:+"http_proxy=$http_proxy"} "$@"
}

case ${1:-} in
_in_scratch)
	export ROOT=${ROOT:-$SCRATCH/root}
	bootstrap "$2"
	exec unshare --mount --pid --fork --kill-child "$self" _in_namespaces "${@:3}"
	;;
_in_namespaces) enter "${@:2}" ;;
*)
	if ((EUID != 0)) || ! command -v debootstrap >/dev/null; then
		echo "debian.sh: this takes root, and debootstrap" >&2
		exit 1
	fi
	(($# > 1)) || set -- "${1:-trixie}" tests/run.sh
	exec "$tests/lib/scratch.py" "$self" _in_scratch "$@"
	;;
esac
