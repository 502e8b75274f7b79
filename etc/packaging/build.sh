#!/bin/bash
# Usage: build.sh deb|rpm TARBALL [OPTION...]      `make deb` and `make rpm` run this script.
#
# Builds a package from the release tarball, against the Slurm whose headers are installed, and
# leaves it in the current directory. The options are for dpkg-buildpackage or rpmbuild.
set -euo pipefail
unset MAKEFLAGS MFLAGS MAKELEVEL

kind=$1 tarball=$(readlink -f "$2") destination=$PWD
shift 2
name=$(basename "$tarball" .tar.gz)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tar -C "$work" -xf "$tarball"

# Slurm loads a plugin only if it was built for the same major and minor version.
number=$(echo SLURM_VERSION_NUMBER | cc -E -P -include slurm/slurm_version.h - | tail -n 1)
printf -v slurm '%d.%02d' $((number >> 16)) $((number >> 8 & 255))

build_deb() {
	cd "$work/$name"
	cp -r etc/packaging/debian .
	sed -e "s/@VERSION@/${name##*-}/; s/@SLURM@/$slurm/g; s/@DATE@/$(date -R -r configure)/" \
		debian/changelog.in >debian/changelog
	cp LICENSE debian/copyright
	dpkg-buildpackage --build=binary --no-sign "$@"
	cp "$work"/*.deb "$destination"
}

build_rpm() {
	rpmbuild -bb --define "_topdir $work/rpm" --define "_sourcedir ${tarball%/*}" \
		--define "our_version ${name##*-}" --define "slurm_version $slurm" "$@" \
		"$work/$name/etc/packaging/mpi-profile.spec"
	cp "$work"/rpm/RPMS/*/*.rpm "$destination"
}

"build_$kind" "$@"
