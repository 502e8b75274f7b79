#!/bin/bash
# Usage: tests/run.sh --production [MACHINE...] [SCRIPT.t...]
#
# Boots each machine of the table below in qemu, and runs the test scripts of this directory in it.
# It takes root. With ROOTS=DIRECTORY, the bootstrapped systems are kept there for the next time.
set -euo pipefail
export PATH=$PATH:/usr/sbin:/sbin

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")

# name, Debian's release, version of cgroups
machines='
22.05          bookworm  2
22.05-cgroup1  bookworm  1
26.05          testing   2
'
# rollout.t installs the package, so it always comes first. cure.t drains the node, so it comes last.
all_scripts=(endings.t budget.t stalls.t setups.t containers.t cure.t)
LIMIT_S=3600

# Leaves the release's disk in $SCRATCH/RELEASE.img.
make_disk() {
	export ROOT=${ROOTS:-$SCRATCH}/$1
	[[ ! -e $SCRATCH/$1.img ]] || return 0
	echo "Preparing Debian $1..."
	"$here/../debian.sh" "$1" tests/production/prepare.sh >"$SCRATCH/log" 2>&1 || {
		tail -n 40 "$SCRATCH/log" >&2
		return 1
	}
	mke2fs -q -t ext4 -O ^has_journal -d "$ROOT" "$SCRATCH/$1.img" 6G >/dev/null
}

# boot RELEASE CGROUP-VERSION SCRIPT... prints what the scripts print. The machine has no network
# card, and its disk stays as it was. It boots on one CPU, which is much quicker under emulation.
boot() {
	local kernel options=(root=/dev/vda rw console=ttyS0 quiet panic=-1 mitigations=off init_on_alloc=0
		apparmor=0 nowatchdog maxcpus=1 tsc=reliable systemd.unit=tests.service)
	kernel=$(find "$ROOT/boot" -name 'vmlinuz-*' | sort -V | tail -n 1)
	(($2 == 2)) || options+=(systemd.unified_cgroup_hierarchy=0)
	options+=("systemd.setenv=SCRIPTS=$(IFS=, && echo "${*:3}")")
	timeout --foreground $LIMIT_S qemu-system-x86_64 -nodefaults -display none -no-reboot -nic none \
		-accel tcg,thread=multi -cpu Nehalem,+rdtscp -smp 2 -m 3072 \
		-kernel "$kernel" -initrd "${kernel/vmlinuz/initrd.img}" -append "${options[*]}" \
		-drive "file=$SCRATCH/$1.img,format=raw,if=virtio,snapshot=on" \
		-serial "file:$SCRATCH/console" -serial stdio </dev/null
}

count() {
	grep -Ec "$1" "$SCRATCH/results" || :
}

((EUID == 0)) || {
	echo "The production suite takes root, to bootstrap Debian." >&2
	exit 1
}
wanted=() scripts=()
for word; do
	if [[ $word == *.t && -e $here/${word##*/} ]]; then
		scripts+=("${word##*/}")
	elif grep -q "^$word " <<<"$machines"; then
		wanted+=("$word")
	else
		echo "'$word' is neither a machine nor a script of tests/production" >&2
		exit 1
	fi
done
((${#scripts[@]})) || scripts=("${all_scripts[@]}")
mapfile -t scripts < <(echo rollout.t && printf '%s\n' "${scripts[@]}" | grep -vx rollout.t)

: >"$SCRATCH/results"
while read -r name release cgroups <&3; do
	[[ -n $name && (${#wanted[@]} == 0 || " ${wanted[*]} " == *" $name "*) ]] || continue
	make_disk "$release"
	echo "Booting $name..."
	boot "$release" "$cgroups" "${scripts[@]}" | tee "$SCRATCH/output" || :
	# Each script ends with its plan, unless it has died.
	if [[ $(grep -Ec '^1\.\.[0-9]' "$SCRATCH/output") != "${#scripts[@]}" ]]; then
		tail -n 20 "$SCRATCH/console"
		echo "not ok - $name has not run all of its scripts" | tee -a "$SCRATCH/output"
	fi
	cat "$SCRATCH/output" >>"$SCRATCH/results"
done 3<<<"$machines"

skipped=$(count '^ok [0-9]+ # skip') failed=$(count '^not ok')
passed=$(($(count '^ok [0-9]') - skipped))
echo "$passed passed, $failed failed, $skipped skipped"
((passed > 0 && failed == 0))
