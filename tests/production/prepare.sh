#!/bin/bash
# Turns a minimal Debian into the machine of the production suite: Debian's own Slurm, units and
# kernel, our package in /root, and the test programs in /opt/tests. It runs under tests/debian.sh,
# which is far quicker than the emulated machine.
set -euxo pipefail
[[ $PWD == /src ]]

install_packages() {
	export DEBIAN_FRONTEND=noninteractive
	tests/lib/packages.sh build cluster
	printf '#!/bin/sh\nexit 101\n' | install /dev/stdin /usr/sbin/policy-rc.d
	apt-get update -qq
	apt-get install -qq --no-install-recommends linux-image-amd64 systemd systemd-sysv udev dbus kmod \
		mariadb-server nfs-kernel-server openssh-server libpam-slurm-adopt podman crun uidmap \
		build-essential debhelper libopenmpi-dev mpich libmpich-dev libunwind-dev sharness jq procps strace >/dev/null
	rm /usr/sbin/policy-rc.d
	apt-get clean
	# Under emulation, apt would take half a minute to read these.
	rm -rf /var/lib/apt/lists/* /var/lib/man-db/auto-update
}

build_package() {
	rm -rf /build /root/*.deb
	cp -r /src /build
	(cd /build && autoreconf --install --force && ./configure)
	DH_QUIET=1 DEB_BUILD_OPTIONS="parallel=$(nproc) noautodbgsym" make -C /build deb
	mv /build/*.deb /root
	rm -r /build
}

build_programs() {
	local mpi name
	rm -rf /opt/tests
	for mpi in openmpi mpich; do
		mkdir -p /opt/tests/$mpi
		for name in barriers budget paced stands_still; do
			"mpicc.$mpi" -g -O2 -D_GNU_SOURCE -fopenmp -o /opt/tests/$mpi/$name tests/programs/$name.c
		done
	done
}

# For cure.t: the plugin as it would be if it left its processes in the step's cgroup.
build_faulty_plugin() {
	cc -D_GNU_SOURCE -I. -shared -fPIC -o /opt/tests/staying_plugin.so spank-plugin/*.c common/*.c \
		tests/production/stay_in_cgroup.c -Wl,--wrap=cgroup_leave,--version-script=spank-plugin/exports.map \
		-DINSTALLED_CONFIG='"/etc/mpi-profile.conf"' -DINSTALLED_REPORTER='"/usr/bin/mpi-profile"' \
		-DINSTALLED_LIBRARY="\"/usr/lib/$(cc -dumpmachine)/mpi-profile/libmpi-profile.so\""
}

configure_system() {
	local user
	for user in alice bob; do
		id $user >/dev/null 2>&1 || useradd --create-home --shell /bin/bash $user
	done
	echo n1 >/etc/hostname
	# guest.sh starts the services that the tests need, in their order.
	rm -rf /etc/systemd/system/*.wants
	cat >/etc/systemd/system/tests.service <<-END
		[Unit]
		Wants=dbus.service
		After=dbus.service
		SuccessAction=poweroff-immediate
		FailureAction=poweroff-immediate

		[Service]
		ExecStart=/src/tests/production/guest.sh
	END
}

install_packages
build_package
build_programs
build_faulty_plugin
configure_system
