#!/bin/bash
test_description='Each call reaches the function that it reaches without us, however it is linked'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
# shellcheck source=tests/lib/bare.sh
. "$TESTS/lib/bare.sh"

SOLVE="solver_start solver_step solver_stop"

# For the tests that unload an MPI and then load a library. UCX's hook for dlopen keeps each library's
# symbols by its load address, and forgets only the one that is passed to dlclose, not its dependencies.
# With or without us, it crashes if a later library happens to get such an address.
without_ucx_hooks() {
	UCX_MEM_EVENTS=n "$@"
}

# Prints the names of libc that the library has a stub for, or that it asks the loader for.
names_of_libc() {
	{
		cc -E -dM -x assembler-with-cpp "$SOURCE_DIR/interposer/loading/libc_stubs.S" | sed -n 's/^#define FUNCTIONS //p'
		nm -D --undefined-only "$LIBRARY" | awk '$1 != "v" { sub(/@.*/, "", $2); print $2 }' | grep -v ^_
		echo dlopen dlsym dlclose dlerror dlinfo
	} | tr -d , | xargs -n 1
}

test_expect_success 'the library needs nothing but glibc 2.17' '
	readelf -d "$LIBRARY" | sed -n "s/.*NEEDED.*\[\(.*\)\]/\1/p" | grep -v ^ld-linux >needed &&
	echo libc.so.6 | test_cmp - needed &&
	readelf -V "$LIBRARY" | grep -o "GLIBC_[^ )]*" | sort -V | tail -n 1 >newest &&
	echo GLIBC_2.17 >>newest && sort -CV newest
'

test_expect_success 'it imports only names that C reserves' '
	nm -D --undefined-only "$LIBRARY" >imports &&
	grep __errno_location imports &&
	lacks imports -E " [Uw] [^_]"
'

test_expect_success 'a program may give each name of libc to a function of its own' '
	names_of_libc >names &&
	test "$(grep -cx -e flock -e realpath -e getrlimit -e fchmod -e posix_fallocate -e dl_iterate_phdr names)" = 6 &&
	sed "s/.*/void &(void) { __builtin_trap(); }/" names | cc -w -fno-builtin -c -xc -o traps.o - &&
	cc -shared -fPIC -o libone.so "$TESTS/programs/one_rank_mpi.c" &&
	cc -rdynamic -o namesake "$TESTS/programs/namesake.c" traps.o ./libone.so &&
	profiles_as_bare ./namesake &&
	grep "status 0" profiled &&
	holds ".state == \"complete\" and site(\"MPI_Send\").count == 2"
'

test_expect_success 'a serial stub, and things that merely have MPI names, are left untouched' '
	build_stub stub cc &&
	runs_untouched stub/serial &&
	stub_has_answered
'

test_expect_success mumps 'so is the stub of MUMPS, from Fortran' '
	gfortran -I/usr/include/mumps_seq -o mumps "$TESTS/programs/serial.F90" -lmpiseq_seq &&
	runs_untouched ./mumps &&
	grep -x " *42" out
'

test_expect_success 'so is an MPI of no known family, which is asked nothing' '
	build_stub unknown cc -DUNKNOWN &&
	runs_untouched unknown/serial &&
	stub_has_answered
'

test_expect_success 'a stub that is unloaded is found again where it is loaded next' '
	cc -o loads "$TESTS/programs/loads.c" -ldl &&
	runs_untouched ./loads ./stub/libuser.so use_stub close ./stub/libuser.so use_stub &&
	grep "loaded: 0" out &&
	stub_has_answered 2
'

test_expect_success 'weak references find no MPI where there is none' '
	cc -fPIE -pie -Wl,-z,relro,-z,now -o weak "$TESTS/programs/weak.c" &&
	runs_untouched ./weak &&
	echo 0 0 0 0 0 0 | test_cmp - out
'

for mpi in openmpi mpich; do
	test_expect_success $mpi "$mpi: an MPI that is loaded outside the global scope is counted" '
		build $mpi libsolver.so solver.c -shared -fPIC &&
		profiles_as_bare mpirun.$mpi -n 2 ./loads ./libsolver.so $SOLVE &&
		holds ".state == \"complete\" and (site(\"MPI_Bcast\") | [.count, .bytes] == [2, 8])"
	'

	for scope in "" global; do
		test_expect_success $mpi "$mpi: a stub beside ${scope:-a local} MPI keeps its own callers" '
			profiles_as_bare mpirun.$mpi -n 1 ./loads ./stub/libuser.so use_stub \
				./libsolver.so $scope solver_start solver_step ./stub/libuser.so use_stub \
				./libsolver.so solver_step solver_stop ./stub/libuser.so use_stub &&
			stub_has_answered 3 &&
			holds ".state == \"complete\" and (site(\"MPI_Bcast\") | [.count, .bytes] == [2, 8])"
		'

		test_expect_success $mpi "$mpi: ${scope:-a local} MPI can be unloaded" '
			without_ucx_hooks profiles_as_bare mpirun.$mpi -n 1 ./loads ./libsolver.so $scope $SOLVE close \
				./stub/libuser.so use_stub &&
			grep "loaded: 0" out &&
			holds ".state == \"complete\" and site(\"MPI_Bcast\").count == 1"
		'
	done

	test_expect_success $mpi "$mpi: weak references find what the MPI has, whenever they are loaded" '
		build $mpi libweak.so weak.c -DONLY_C -shared -fPIC -Wl,--no-as-needed &&
		cp libweak.so libweak-later.so &&
		profiles_as_bare mpirun.$mpi -n 1 ./loads ./libweak.so ./libsolver.so solver_start \
			./libweak.so list_functions ./libweak-later.so list_functions ./libsolver.so solver_stop &&
		grep "^1 1 " out &&
		holds ".state == \"complete\""
	'

	for ending in "" close; do
		test_expect_success $mpi "$mpi: calls from a library with RTLD_DEEPBIND make a run partial${ending:+, though it is unloaded}" '
			cp libsolver.so libdeep.so &&
			profiles_as_bare mpirun.$mpi -n 2 ./loads ./libsolver.so solver_start \
				deep ./libdeep.so solver_step $ending ./libsolver.so solver_stop &&
			holds ".state == \"partial\" and run.caveats == [\"unseen_calls\"] and .efficiency.mpi_share == null" &&
			grep RTLD_DEEPBIND report &&
			lacks report good
		'
	done

	test_expect_success $mpi "$mpi: a library with RTLD_DEEPBIND that calls no MPI does not" '
		echo "int idle(void) { return 0; }" | cc -shared -fPIC -xc -o libidle.so - &&
		profiles_as_bare mpirun.$mpi -n 2 ./loads ./libsolver.so solver_start \
			deep ./libidle.so idle ./libsolver.so solver_stop &&
		holds ".state == \"complete\""
	'

	test_expect_success $mpi "$mpi: another profiler that is preloaded sees every call, and so do we" '
		build $mpi barriers barriers.c &&
		build $mpi libtool.so other_tool.c -shared -fPIC &&
		preload=$PWD/libtool.so profiles_as_bare mpirun.$mpi -n 2 ./barriers 3 region &&
		grep "tool: 6 barriers" out &&
		grep "tool: region last 2.5" out &&
		holds "[run.functions[] | [.name, .count]] | sort ==
			[[\"MPI_Barrier\", 6], [\"MPI_Finalize\", 2], [\"MPI_Init\", 2]]" &&
		holds "site(\"MPI_Barrier\").line == $(line_of barriers.c "MPI_Barrier(")"
	'

	test_expect_success $mpi "$mpi: so does one that is linked into the program" '
		build $mpi with_tool barriers.c "$TESTS/programs/other_tool.c" &&
		profiles_as_bare mpirun.$mpi -n 2 ./with_tool 3 &&
		grep "tool: 6 barriers" out &&
		holds ".state == \"complete\" and function(\"MPI_Barrier\").count == 6"
	'
done

test_expect_success mpich 'an MPI that is unloaded and started again is counted both times' '
	without_ucx_hooks profiles_as_bare ./loads ./libsolver.so $SOLVE close ./libsolver.so $SOLVE &&
	grep "its MPI: 0" out &&
	holds ".state == \"complete\" and [function(\"MPI_Init\", \"MPI_Bcast\").count] == [2, 2]"
'

test_expect_success conda 'under glibc 2.17, programs run as they do without us' '
	conda_install old sysroot_linux-64=2.17 &&
	root=$(echo "$SCRATCH"/conda/old/*/sysroot) &&
	printf "#!/bin/sh\nexec cc -std=gnu11 --sysroot=$root -B$root/usr/lib64 \"\$@\"\n" >cc-2.17 &&
	chmod +x cc-2.17 &&
	build_stub old ./cc-2.17 &&
	runs_untouched "$root/lib64/ld-2.17.so" --library-path "$root/lib64" old/serial &&
	stub_has_answered
'

test_expect_success conda 'that glibc has each function that the library looks for' '
	nm -D --defined-only "$root"/lib64/lib{c.so.6,dl.so.2} | awk "{ sub(/@.*/, \"\", \$3); print \$3 }" >defined &&
	lacks names -vxFf defined
'

test_expect_success conda 'and there, calls from threads are counted' '
	./cc-2.17 -shared -fPIC -I"$SOURCE_DIR" -o old/libmpi.so "$TESTS/programs/one_rank_mpi.c" &&
	./cc-2.17 -g $(pkg-config --cflags mpich) -o old/threads "$TESTS/programs/threads.c" \
		-pthread -Lold -lmpi -Wl,-rpath,"$PWD/old" -Wl,--dynamic-linker="$root/lib64/ld-2.17.so" \
		-Wl,-rpath,"$root/lib64" -Wl,--disable-new-dtags &&
	preloaded profiled old/threads 2000 10 &&
	grep "status 0" profiled &&
	read_spool &&
	holds ".state == \"complete\" and run.mpi == \"glibc 2.17\" and site(\"MPI_Send\").count == 20000"
'

test_expect_success musl 'under musl, as in an Alpine container, so they do' '
	build_stub musl musl-gcc &&
	runs_untouched musl/serial &&
	stub_has_answered
'

test_done
