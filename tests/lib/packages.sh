#!/bin/bash
# Usage: packages.sh GROUP...     (build, cluster, test, bench, slow, production, lint)
#
# Says which packages are missing, and on Debian and Ubuntu installs them. It starts no service,
# and leaves alone a Slurm that is already there.
set -euo pipefail
export PATH=$PATH:/usr/sbin:/sbin

# group, Debian's package, RHEL's and Fedora's, how to tell that it is there
table='
build   gcc                     gcc                   cmd:cc
build   libc6-dev               glibc-devel           header:stdio.h
build   g++                     gcc-c++               cmd:g++
build   make                    make                  cmd:make
build   autoconf                autoconf              cmd:autoreconf
build   automake                automake              cmd:automake
build   pkgconf                 pkgconf-pkg-config    cmd:pkg-config
build   python3                 python3               cmd:python3
build   libglib2.0-dev          glib2-devel           pc:glib-2.0
build   libjansson-dev          jansson-devel         pc:jansson
build   zlib1g-dev              zlib-devel            pc:zlib
build   libdw-dev               elfutils-devel        pc:libdw
build   libsmartcols-dev        libsmartcols-devel    pc:smartcols
cluster libslurm-dev            slurm-devel           header:slurm/spank.h
cluster slurm-client            slurm                 cmd:srun
cluster slurmctld               slurm-slurmctld       cmd:slurmctld
cluster slurmd                  slurm-slurmd          cmd:slurmd
cluster slurmdbd                slurm-slurmdbd        cmd:slurmdbd
cluster slurm-wlm-mysql-plugin  slurm-slurmdbd        plugin:accounting_storage_mysql.so
cluster libpmix-dev             pmix-devel            pc:pmix
cluster munge                   munge                 cmd:munged
cluster mariadb-server-core     mariadb-server        cmd:mariadbd
cluster mariadb-client-core     mariadb               cmd:mariadb
cluster iproute2                iproute               cmd:ip
cluster openmpi-bin             openmpi               cmd:ompi_info
cluster lammps                  lammps-openmpi        cmd:lmp
test    libopenmpi-dev          openmpi-devel         pc:ompi
test    mpich                   mpich                 cmd:mpichversion
test    libmpich-dev            mpich-devel           pc:mpich
test    sharness                sharness              file:/usr/share/sharness/sharness.sh
test    jq                      jq                    cmd:jq
test    time                    time                  cmd:/usr/bin/time
test    clang                   clang                 cmd:clang
test    gfortran                gcc-gfortran          cmd:gfortran
test    libunwind-dev           libunwind-devel       pc:libunwind
test    python3-dev             python3-devel         cmd:/usr/bin/python3-config
test    python3-mpi4py          python3-mpi4py-openmpi python:mpi4py
test    libmumps-seq-dev        MUMPS-devel           file:/usr/include/mumps_seq/mpif.h
test    musl-tools              musl-gcc              cmd:musl-gcc
test    libclang-rt-dev         compiler-rt           fuzzer:clang
test    gcc                     libasan-static        archive:libasan.a
test    gcc                     libubsan-static       archive:libubsan.a
test    systemd                 systemd               cmd:systemd-analyze
test    groff-base              groff-base            cmd:groff
test    prometheus              prometheus            cmd:promtool
test    chromium                chromium              cmd:chromium
test    chromium-driver         chromedriver          cmd:chromedriver
test    firefox-esr             firefox               cmd:firefox-esr
test    poppler-utils           poppler-utils         cmd:pdftotext
test    python3-selenium        python3-selenium      python:selenium
test    python3-jsonschema      python3-jsonschema    python:jsonschema
test    faketime                libfaketime           cmd:faketime
test    gdb                     gdb                   cmd:gdb
test    strace                  strace                cmd:strace
test    charliecloud-runtime    charliecloud          cmd:ch-run
slow    debhelper               debhelper             cmd:dh
slow    lintian                 lintian               cmd:lintian
slow    rpm                     rpm-build             cmd:rpmbuild
slow    debootstrap             debootstrap           cmd:debootstrap
test    valgrind                valgrind              cmd:valgrind
bench   hpcc                    hpcc                  cmd:hpcc
bench   gromacs                 gromacs-openmpi       cmd:gmx_mpi
slow    nwchem-openmpi          nwchem-openmpi        cmd:nwchem.openmpi
slow    nwchem-data             nwchem-common         file:/usr/share/nwchem/libraries
bench   openfoam                openfoam              cmd:icoFoam
slow    quantum-espresso        quantum-espresso      cmd:pw.x
slow    quantum-espresso-data   quantum-espresso      file:/usr/share/espresso/pseudo
slow    python3-h5py-mpi        python3-h5py-openmpi  file:/usr/lib/python3/dist-packages/h5py/_debian_h5py_mpi
slow    qemu-user               qemu-user             cmd:qemu-aarch64
slow    libc6-dev-arm64-cross   sysroot-aarch64-glibc file:/usr/aarch64-linux-gnu/include/stdio.h
slow    g++-aarch64-linux-gnu   gcc-c++-aarch64-linux-gnu cmd:aarch64-linux-gnu-g++
slow    gfortran-aarch64-linux-gnu gcc-aarch64-linux-gnu cmd:aarch64-linux-gnu-gfortran
production python3              python3               cmd:python3
production debootstrap          debootstrap           cmd:debootstrap
production e2fsprogs            e2fsprogs             cmd:mke2fs
production qemu-system-x86      qemu-system-x86       cmd:qemu-system-x86_64
lint    clang-format            clang-tools-extra     cmd:clang-format
lint    clang-tidy              clang-tools-extra     cmd:clang-tidy
lint    shellcheck              ShellCheck            cmd:shellcheck
lint    eslint                  nodejs-eslint         cmd:eslint
lint    flake8                  python3-flake8        cmd:flake8
lint    mypy                    python3-mypy          cmd:mypy
'

slurm_prefix() {
	local srun
	srun=$(readlink -f "$(command -v srun || echo /usr/bin/srun)")
	echo "${srun%/bin/srun}"
}

is_there() {
	local what=${1#*:}
	case $1 in
	cmd:*) command -v "$what" ;;
	pc:*) pkg-config --exists "$what" ;;
	header:*) cc -E -I"$(slurm_prefix)/include" -include "$what" - </dev/null ;;
	plugin:*) compgen -G "$(slurm_prefix)/lib*/slurm*/$what" || compgen -G "/usr/lib/*/slurm*/$what" ;;
	python:*) /usr/bin/python3 -c "import $what" ;;
	fuzzer:*) compgen -G "$("$what" -print-resource-dir)/lib/*/libclang_rt.fuzzer*" ;;
	archive:*) [[ $(cc -print-file-name="$what") == /* ]] ;;
	file:*) [[ -e $what ]] ;;
	esac >/dev/null 2>&1
}

refuse() {
	printf '%s\n' "$@" >&2
	exit 1
}

is_debian() {
	grep -Eqs '^ID(_LIKE)?=.*(debian|ubuntu)' "${OS_RELEASE:-/etc/os-release}"
}

# Exits with an error if installing the packages would put a second Slurm beside one, or change the
# one that is there.
protect_slurm() {
	local name path plan
	for name in srun slurmd slurmctld slurmdbd; do
		path=$(command -v "$name") || continue
		if [[ $* == *slurm* ]] && ! dpkg -S "$(readlink -f "$path")" 2>/dev/null | grep -qv '^slurm-smd'; then
			refuse "$path is not from the distribution's packages, so none of them will be put beside it." \
				"Add the missing parts of Slurm from the same source, and run this again."
		fi
	done
	plan=$(apt-get --simulate --no-install-recommends install "$@")
	if grep -E '^(Remv \S*(slurm|munge)|Inst \S*(slurm|munge)\S* \[)' <<<"$plan" >&2; then
		refuse "Installing would change the Slurm that is here, as shown above. Nothing was installed."
	fi
}

restore_policy() {
	rm -f /usr/sbin/policy-rc.d
	[[ ! -e /usr/sbin/policy-rc.d.saved ]] || mv /usr/sbin/policy-rc.d.saved /usr/sbin/policy-rc.d
}

install_as_root() {
	local service new_services=()
	export DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1
	apt-get update -qq
	protect_slurm "$@"
	for service in munge prometheus slurmctld slurmd slurmdbd; do
		dpkg -s "$service" >/dev/null 2>&1 || new_services+=("$service")
	done
	# Debian's packages start their services unless this script forbids it...
	[[ ! -e /usr/sbin/policy-rc.d ]] || mv /usr/sbin/policy-rc.d /usr/sbin/policy-rc.d.saved
	trap restore_policy EXIT
	printf '#!/bin/sh\nexit 101\n' | install /dev/stdin /usr/sbin/policy-rc.d
	apt-get install -qq --no-install-recommends --no-remove "$@" >/dev/null
	# ...and at the next boot in any case.
	for service in "${new_services[@]}"; do
		deb-systemd-helper disable "$service.service" >/dev/null 2>&1 || :
		update-rc.d "$service" disable >/dev/null 2>&1 || :
	done
}

case ${1:-} in
--install-as-root)
	shift
	install_as_root "$@"
	exit
	;;
--configure-option)
	# The system's own Slurm needs no path, and must not become an rpath.
	prefix=$(slurm_prefix)
	[[ $prefix != /usr ]] || prefix=yes
	echo "--with-slurm=$prefix"
	exit
	;;
esac

debs=() rpms=()
while read -r group deb rpm probe; do
	if [[ -n $group && " $* " == *" $group "* ]] && ! is_there "$probe"; then
		debs+=("$deb") rpms+=("$rpm")
	fi
done <<<"$table"
((${#debs[@]})) || exit 0

is_debian || refuse "Packages are missing. Install them, and run this again." \
	"RHEL and Fedora call them: ${rpms[*]}" "Debian calls them: ${debs[*]}"
echo "Installing the missing packages: ${debs[*]}"
if ((EUID == 0)); then
	install_as_root "${debs[@]}"
elif command -v sudo >/dev/null; then
	sudo env PATH="$PATH" "$0" --install-as-root "${debs[@]}"
else
	refuse "That takes root, and there is no sudo. Ask an administrator to run: $0 $*"
fi
