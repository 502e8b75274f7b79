#!/bin/bash
test_description='The packages, and the install guide in a clean root'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
for program in dh lintian rpmbuild debootstrap; do
	command -v $program >/dev/null || skip_script "$program is not installed"
done

((EUID == 0)) && test_set_prereq root
unset MAKEFLAGS MFLAGS MAKELEVEL
SLURM=$(dpkg-query -W -f '${Version}' libslurm-dev | cut -d. -f1,2)
export ROOT=$PWD/root

# The newest symbol versions that Rocky 9.0 has: glibc 2.34, elfutils 0.186, util-linux 2.37, GCC 11
# and zlib 1.2.11. GLib has none; the build refuses what is newer than 2.56.
ROCKY='GLIBC_2.34 ELFUTILS_0.186 ELFUTILS_1.7 SMARTCOLS_2.37 CXXABI_1.3.13 ZLIB_1.2.11'

is_in_rocky() {
	local limit
	for limit in $ROCKY; do
		[[ ${1%%.*} == "${limit%%.*}" ]] && printf '%s\n' "$1" "$limit" | sort -CV && return
	done
	echo "Rocky 9 lacks $1" >&2
	return 1
}

has_all_parts() {
	local part
	for part in bin/mpi-profile mpi-profile/libmpi-profile.so 'slurm[a-z-]*/spank_mpi_profile.so' \
		etc/mpi-profile.conf completions/mpi-profile mpi-profile/mail.sh 'system/run-mpi.*mount' \
		system/mpi-profile-{flush,flush-store,prune}.{service,timer} man{1,5,8}/'.*'; do
		grep -q "/$part$" "$1" || { echo "$part is missing" >&2 && return 1; }
	done
}

in_root() {
	"$TESTS/debian.sh" "$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" "$@"
}

test_expect_success 'make deb makes a package of which lintian has no complaint' '
	make -C "$BUILD_DIR" deb >log 2>&1 &&
	mv "$BUILD_DIR"/mpi-profile*+slurm"$SLURM"_*.deb . &&
	lintian --no-override --fail-on error,warning ./*.deb &&
	dpkg --contents mpi-profile_*.deb >files && has_all_parts files
'

test_expect_success 'with the hardening flags of a package, the library still needs only glibc 2.17' '
	dpkg --extract mpi-profile_*.deb unpacked &&
	objdump -p unpacked/usr/lib/*/mpi-profile/libmpi-profile.so >needs &&
	{ grep -o "GLIBC_[0-9.]*" needs | sort -V && echo GLIBC_2.17; } | sort -CV &&
	test "$(awk "/NEEDED/ { print \$2 }" needs | grep -v ^ld-linux | sort | xargs)" = libc.so.6
'

test_expect_success 'make rpm makes a package that needs nothing newer than Rocky 9 has' '
	make -C "$BUILD_DIR" rpm PACKAGE_FLAGS=--nodeps >log 2>&1 &&
	mv "$BUILD_DIR"/mpi-profile-*.slurm"$SLURM".*.rpm . &&
	rpm -qlp ./*.rpm >files && has_all_parts files &&
	rpm -qp --requires ./*.rpm | grep -o "([A-Z]*_[0-9.]*)" | tr -d "()" >versions &&
	grep -q GLIBC versions && test_must_fail is_in_rocky GLIBC_2.36 &&
	for version in $(cat versions); do is_in_rocky "$version" || return 1; done
'

test_expect_success 'with the Slurm of OpenHPC, and without EPEL, the RPM lacks nothing to build or to run' '
	spec=(--define "our_version 1" --define "slurm_version $SLURM" --without libunwind) &&
	for part in --buildrequires --requires; do
		rpmspec -q $part "${spec[@]}" "$SOURCE_DIR/etc/packaging/mpi-profile.spec" || return 1
	done >needs &&
	lacks needs libunwind &&
	printf "%s\n" "Name: ohpc" "Version: 1" "Release: 1" "Summary: -" "License: MIT" "BuildArch: noarch" \
		"Provides: slurm-ohpc slurm-devel-ohpc $(grep -v slurm needs | xargs)" %description %files >ohpc.spec &&
	rpmbuild --quiet -bb --define "_topdir $PWD/top" ohpc.spec &&
	mkdir -p top/SOURCES && cp "$BUILD_DIR"/mpi-profile-*.tar.gz top/SOURCES &&
	build_source=(rpmbuild --quiet -br --define "_topdir $PWD/top" --dbpath "$PWD/db" "${spec[@]}"
		--define "our_version $(mpi-profile --version | cut -d" " -f2)" "$SOURCE_DIR/etc/packaging/mpi-profile.spec") &&
	test_must_fail "${build_source[@]}" &&
	rpm --dbpath "$PWD/db" --justdb -i top/RPMS/noarch/ohpc-*.rpm &&
	"${build_source[@]}" &&
	grep -x "(slurm or slurm-ohpc)" needs
'

test_expect_success root 'in a minimal root, the .deb brings what it needs, and switches nothing on' '
	in_root true &&
	cp mpi-profile_*.deb "$ROOT/root" &&
	in_root sh -c "apt-get install -qqy --no-install-recommends /root/*.deb >/dev/null && mpi-profile --version" &&
	{ test ! -e "$ROOT/etc/slurm" || test_expect_code 1 grep -r mpi_profile "$ROOT/etc/slurm"; } &&
	prints_nothing find "$ROOT/etc" -path "*/etc/systemd/*" -name "*mpi*"
'

# The cluster has no network, so what the package needs stays installed.
test_expect_success root 'on a cluster there, the commands of the guide roll it out and remove it' '
	in_root sh -c "apt-get purge -qqy mpi-profile >/dev/null && tests/lib/packages.sh cluster &&
		apt-get install -qqy --no-install-recommends python3 systemd sudo >/dev/null" &&
	in_root tests/lib/scratch.py tests/lib/cluster/cluster.sh run "" tests/slow/follow-guide.sh
'

test_done
