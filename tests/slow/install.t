#!/bin/bash
test_description='Building and installing from the tarball'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq lammps || skip_script "LAMMPS is not installed"

# The jobserver and settings of the `make check` around us are not for these builds.
unset MAKEFLAGS MFLAGS MAKELEVEL
PREFIX=$PWD/usr
with_slurm=$("$TESTS/lib/packages.sh" --configure-option)

test_expect_success 'make dist makes a tarball' '
	make -C "$BUILD_DIR" dist >/dev/null &&
	mv "$BUILD_DIR"/mpi-profile-*.tar.gz . &&
	mkdir source &&
	tar -C source --strip-components=1 -xf mpi-profile-*.tar.gz
'

test_expect_success 'configure names each package that is missing' '
	mkdir bare no-packages &&
	(cd bare && PKG_CONFIG_LIBDIR=$PWD/../no-packages PKG_CONFIG_PATH= test_must_fail ../source/configure >out 2>err) &&
	for package in libglib2.0-dev libjansson-dev zlib1g-dev libdw-dev libsmartcols-dev elfutils-devel; do
		grep "$package" bare/err || return 1
	done
'

test_expect_success 'without the headers of Slurm, all but the plugin is built, and configure says so' '
	(cd bare && ../source/configure --prefix="$PWD/usr" ac_cv_header_slurm_spank_h=no CFLAGS=-O0 >out &&
		make -j2 install >/dev/null) &&
	grep "without Slurm" bare/out &&
	grep libslurm-dev bare/out &&
	prints_nothing find bare/usr -name "spank*.so" &&
	readelf -d bare/usr/bin/mpi-profile >libraries &&
	lacks libraries libslurm
'

test_expect_success 'that build profiles LAMMPS for an ordinary user, with no Slurm and no config' '
	cp "$TESTS/programs/in.melt" . &&
	user env -u SLURM_CONF bare/usr/bin/mpi-profile run -- \
		mpirun.openmpi --oversubscribe -n 2 lmp -in in.melt -log none >out 2>report &&
	cat report &&
	test "$(thermo out | wc -l)" = 7 &&
	grep "^2 ranks on 1 node" report &&
	grep "^Parallel efficiency *[01]\.[0-9]" report
'

test_expect_success 'installed from the tarball, with the sources deleted, it runs the main job' '
	(cd source && ./configure --prefix="$PREFIX" "$with_slurm" >/dev/null &&
		make -j2 install >/dev/null) &&
	rm -r source bare "$SCRATCH"/bin/* "$CONFIG" &&
	PATH=$PREFIX/bin:$PATH &&
	cp "$PREFIX/share/mpi-profile/plugstack.conf" "$CLUSTER/etc" &&
	mkdir "$PREFIX/etc" &&
	sed "s|^StoreDir=.*|StoreDir=$STORE|; s|^#SpoolDir=.*|SpoolDir=$SPOOL|" \
		"$PREFIX/share/mpi-profile/mpi-profile.conf" >"$PREFIX/etc/mpi-profile.conf" &&
	mpi-profile init &&
	job srun --mpi-profile -N2 -n4 --mpi=pmix lmp -in in.melt &&
	user mpi-profile show "$job" >report &&
	grep "^4 ranks on $HOST_COUNT node" report &&
	test "$(summary prog)" = lmp
'

test_done
