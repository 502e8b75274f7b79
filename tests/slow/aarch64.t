#!/bin/bash
test_description='The interposer, cross-built for AArch64, with the MPICH of Debian under qemu-user'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
# shellcheck source=tests/lib/counting.sh
. "$TESTS/lib/counting.sh"
# shellcheck source=tests/lib/bare.sh
. "$TESTS/lib/bare.sh"
# shellcheck source=tests/lib/callers.sh
. "$TESTS/lib/callers.sh"

unset MAKEFLAGS MFLAGS MAKELEVEL
# With all of UCX's transports, the emulated MPICH often hangs at its end, profiled or not.
export UCX_TLS=self,posix
ROOT=$SCRATCH/arm64
LIBS=$ROOT/usr/lib/aarch64-linux-gnu
ARM_LIBRARY=$SCRATCH/arm64-build/interposer/libmpi-profile.so
CLOCKS=$ROOT/sys/devices/system/clocksource/clocksource0/available_clocksource

# Unpacks arm64 packages and all that they need in $ROOT. The system's own apt is left as it is.
unpack() {
	local package options=(-qq -o APT::Architecture=arm64 -o APT::Architectures::=arm64
		-o Dir::State="$PWD/apt" -o Dir::State::status="$PWD/apt/status" -o Dir::Cache="$PWD/apt")
	mkdir -p apt/{lists,archives}/partial &&
		touch apt/status &&
		apt-get "${options[@]}" update &&
		apt-get "${options[@]}" install --download-only --no-install-recommends "$@" &&
		(cd apt/archives && apt-get "${options[@]}" download libmpich-dev) &&
		for package in apt/archives/*.deb; do
			dpkg-deb -x "$package" "$ROOT" || return
		done &&
		ln -sf aarch64-linux-gnu/ld-linux-aarch64.so.1 "$ROOT/lib/ld-linux-aarch64.so.1"
}

provide_compilers() {
	local flags="-I$ROOT/usr/include/aarch64-linux-gnu/mpich -I$LIBS/fortran/gfortran-mod-15/mpich"
	flags+=" -Wl,--allow-shlib-undefined -Wl,-rpath-link,$LIBS -Wl,--no-as-needed"
	provide mpicc.arm aarch64-linux-gnu-gcc "$flags" "$LIBS/libmpich.so.12" &&
		provide mpicxx.arm aarch64-linux-gnu-g++ "$flags" "$LIBS/libmpich.so.12" &&
		provide mpif90.arm aarch64-linux-gnu-gfortran "$flags" "$LIBS"/libmpich{fort,}.so.12
}

# The launcher is the host's, and only the emulated program gets the cross-built library.
provide_launcher() {
	provide qemu qemu-aarch64 -L "$ROOT" -E LD_PRELOAD="$ARM_LIBRARY" -E UCX_MEM_EVENTS=n \
		-E LD_LIBRARY_PATH="$LIBS:$ROOT/lib/aarch64-linux-gnu" &&
		printf '#!/bin/bash\nexec mpirun.mpich -n "$2" qemu "${@:3}"\n' >"$SCRATCH/bin/mpirun.arm" &&
		chmod +x "$SCRATCH/bin/mpirun.arm"
}

test_expect_success 'it builds without a warning, for glibc 2.17' '
	mkdir "$SCRATCH/arm64-build" &&
	tar -C "$SOURCE_DIR" --exclude=.git --exclude="*.o" --exclude="*.so" --exclude=.deps -cf - . |
		tar -C "$SCRATCH/arm64-build" -xf - &&
	(cd "$SCRATCH/arm64-build" && autoreconf -if && ./configure -q --enable-werror &&
		make -s -j2 interposer/{cached_wrappers.inc,call_ids.h,relays.inc} &&
		make -s -j2 CC=aarch64-linux-gnu-gcc CCAS=aarch64-linux-gnu-gcc JUMP_CFLAGS= interposer/libmpi-profile.so) &&
	readelf -h "$ARM_LIBRARY" | grep AArch64 &&
	aarch64-linux-gnu-nm -D --undefined-only "$ARM_LIBRARY" >imports &&
	lacks imports -E " [Uw] [^_]" &&
	test "$(readelf -V "$ARM_LIBRARY" | grep -o "GLIBC_[^ )]*" | sort -u)" = GLIBC_2.17
'

test_expect_success 'an MPI for it can be unpacked' '
	unpack libmpich12 libunwind8 libstdc++6 &&
	provide_compilers &&
	provide_launcher &&
	mkdir -p "${CLOCKS%/*}" &&
	echo "arch_sys_counter " >"$CLOCKS"
'

test_expect_success 'every wrapped call has its count and its bytes' '
	counts_every_call arm &&
	counts_every_call arm -DLARGE
'

for program in known.c "known.F90 -DMPIF_H" "known.F90 -DUSE_MPI" "known.F90 -DUSE_MPI_F08"; do
	test_expect_success "$program gives the known answer, each call on its line" '
		gives_known_answer arm $program
	'
done

test_expect_success 'threads count exactly' '
	build arm threads threads.c -pthread &&
	profile arm 1 ./threads 8 20000 &&
	holds "site(\"MPI_Send\").count == 160000"
'

test_expect_success 'exceptions and pthread_cancel end a call' '
	build arm unwinds unwinds.cpp -pthread &&
	profile arm 1 ./unwinds &&
	holds "function(\"MPI_Send\") | .count == 408 and .seconds >= 0.399"
'

test_expect_success 'depth=2 tells callers apart' '
	build arm layers layers.c &&
	opts=depth=2 profile arm 1 ./layers &&
	holds "[sites(\"MPI_Barrier\")[].count] | sort == [1, 2, 4, 8]"
'

test_expect_success 'the sampled callers are true, also with signed return addresses, and odd stacks do no harm' '
	build arm callers callers.c "$TESTS/programs/solver.c" -mbranch-protection=standard &&
	profile arm 2 ./callers &&
	shares_are_true callers.c &&
	profile arm 2 ./callers odd >out &&
	test "$(wc -l <out)" = 5
'

test_expect_success 'weak references, and the arguments of a namesake, are as they were' '
	aarch64-linux-gnu-gcc -o weak "$TESTS/programs/weak.c" &&
	test "$(qemu ./weak)" = "0 0 0 0 0 0" &&
	build_stub stub aarch64-linux-gnu-gcc &&
	qemu stub/serial >out &&
	stub_has_answered
'

# keeps_time CLOCK-SOURCES succeeds if a run has the right times where the kernel lists those
# sources.
keeps_time() {
	echo "$1 " >"$CLOCKS" &&
		build arm controlled controlled.c -pthread &&
		preloaded profiled mpirun.arm -n 1 ./controlled sleep 0 sleep sleep 1 barrier &&
		read_spool &&
		holds 'run.ranks[0] | (.elapsed_seconds | near(0.3; 0.14)) and (.paused_seconds | near(0.6; 0.14))'
}

test_expect_success 'times are right by the counter' '
	keeps_time arch_sys_counter &&
	! ticks_are_nanoseconds spool/rank.*
'

test_expect_success 'and by clock_gettime, where the kernel has no steady counter' '
	keeps_time jiffies &&
	ticks_are_nanoseconds spool/rank.*
'

test_done
