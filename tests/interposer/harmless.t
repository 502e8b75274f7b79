#!/bin/bash
test_description='A program does what it does without us, whatever it does and whatever goes wrong'
wants_mounts=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
# shellcheck source=tests/lib/bare.sh
. "$TESTS/lib/bare.sh"

test_expect_success 'a program without MPI leaves no file and no word' '
	runs_untouched sh -c "echo hello; ls /proc/self/fd; exit 3" &&
	grep hello out &&
	runs_untouched sh -c "sh -c \"kill -SEGV \\\$\\\$\"; echo \$?" &&
	grep -x 139 out
'

test_expect_success 'a variable that main forgets to set holds nothing of ours' '
	cc -O0 -w -o forgetful "$TESTS/programs/forgetful.c" &&
	LD_BIND_NOW=1 preloaded profiled ./forgetful &&
	grep "status 0" profiled
'

test_expect_success 'the comparison with the bare run notices a difference' '
	! acts_as_bare printenv MPI_PROFILE_SPOOL &&
	grep "status 1" bare && grep "status 0" profiled
'

for mpi in openmpi mpich; do
	test_expect_success $mpi "$mpi: errno survives the first call at a site, and the next" '
		build $mpi habits habits.c -D_GNU_SOURCE -lm &&
		profiles_as_bare mpirun.$mpi -n 1 ./habits errno &&
		test "$(grep -c "^33 " out)" = 2 &&
		holds "function(\"MPI_Send\").count == 2"
	'

	test_expect_success $mpi "$mpi: no thread, signal handler or blocked signal is added" '
		profiles_as_bare mpirun.$mpi -n 1 ./habits process &&
		grep SigCgt out &&
		opts=depth=4 profiles_as_bare mpirun.$mpi -n 1 ./habits process
	'

	test_expect_success $mpi "$mpi: the calls of a forked child do not reach the file of its parent" '
		profiles_as_bare mpirun.$mpi -n 1 ./habits fork &&
		grep "child: 768" out &&
		holds ".state == \"complete\" and [function(\"MPI_Send\", \"MPI_Barrier\").count] == [1, 2]"
	'

	test_expect_success $mpi "$mpi: system and exec in a child work, and inherit no descriptor" '
		profiles_as_bare mpirun.$mpi -n 1 ./habits system &&
		grep "system: 1024" out &&
		grep "from exec" out &&
		holds ".state == \"complete\" and (.runs | length) == 1"
	'

	test_expect_success $mpi "$mpi: MPI_Finalize from atexit completes the profile" '
		profiles_as_bare ./habits atexit &&
		grep "status 5" profiled &&
		holds ".state == \"complete\" and function(\"MPI_Barrier\").count == 2"
	'

	test_expect_success $mpi "$mpi: a rank that clears its environment is still profiled" '
		profiles_as_bare mpirun.$mpi -n 2 ./habits clearenv &&
		holds ".state == \"complete\" and function(\"MPI_Send\").count == 2"
	'

	test_expect_success $mpi "$mpi: floating-point traps stay unsprung" '
		cc -D_GNU_SOURCE -shared -fPIC -o libhook.so "$TESTS/programs/computing_hook.c" -ldl &&
		preload=$PWD/libhook.so profiles_as_bare mpirun.$mpi -n 1 ./habits traps &&
		grep "raised: 0" out &&
		holds "function(\"MPI_Bcast\").count == 1"
	'

	test_expect_success $mpi "$mpi: counting goes on after an error handler has left by longjmp" '
		profiles_as_bare mpirun.$mpi -n 1 ./habits longjmp &&
		grep back out &&
		holds ".state == \"complete\" and [function(\"MPI_Send\", \"MPI_Barrier\").count] == [3, 2]"
	'

	test_expect_success $mpi "$mpi: exceptions and pthread_cancel pass through a call, and end it" '
		build $mpi unwinds unwinds.cpp -pthread &&
		for opts in "" depth=8; do
			profiles_as_bare mpirun.$mpi -n 1 ./unwinds &&
			test "$(sort out | uniq -c | xargs)" = "1 cancelled 3 caught 4 unwound" &&
			holds "function(\"MPI_Send\") | .count == 408 and .seconds >= 0.399" &&
			holds ".state == \"complete\" and function(\"MPI_Barrier\").count == 1" || return 1
		done &&
		opts=
	'
done

test_expect_success mpich 'a rank that becomes another program leaves its counts' '
	profiles_as_bare ./habits exec &&
	grep replaced out &&
	holds ".state == \"partial\" and function(\"MPI_Barrier\").count == 1"
'

test_expect_success openmpi 'a run that has lost our settings, or all its environment, is left alone' '
	build openmpi barriers barriers.c &&
	runs_untouched mpirun.openmpi -n 2 env -u MPI_PROFILE_SPOOL ./barriers 2 &&
	test "$(grep -c done out)" = 2 &&
	runs_untouched env -i PATH="$PATH" HOME="$PWD" mpirun.openmpi --mca btl self -n 1 ./barriers 2 &&
	grep done out
'

test_expect_success openmpi 'without a spool, the run goes on and says so once' '
	spool=$PWD/missing says_once "not profiling: cannot create a file in $PWD/missing: No such file" \
		mpirun.openmpi -n 3 ./barriers 2 &&
	test "$(grep -c done out)" = 3
'

test_expect_success openmpi 'so it does with a read-only spool' '
	mkdir -m 555 read-only &&
	spool=$PWD/read-only says_once "not profiling: .*Permission denied" mpirun.openmpi -n 3 ./barriers 2 &&
	test "$(grep -c done out)" = 3
'

test_expect_success openmpi,mounts 'so it does with a full spool' '
	mkdir full &&
	mount -t tmpfs -o size=64k none full &&
	test_when_finished umount full &&
	spool=$PWD/full says_once "not profiling: no room" mpirun.openmpi -n 3 ./barriers 2 &&
	test "$(grep -c done out)" = 3
'

test_expect_success openmpi 'a file size limit does not kill the rank, and the profile is partial' '
	says_once "not profiling: no room" mpirun.openmpi --mca btl self -n 1 \
		sh -c "ulimit -f 100; exec ./barriers 2" &&
	grep done out &&
	read_spool &&
	holds ".state == \"partial\" and .runs == [] and .efficiency.mpi_share == null"
'

# Open MPI 6 crashes by itself if it patches the sanitizer's mmap().
test_expect_success openmpi 'a program built with AddressSanitizer starts, and is counted' '
	build openmpi sanitized barriers.c -fsanitize=address &&
	OMPI_MCA_memory=^patcher ASAN_OPTIONS=detect_leaks=0 profiles_as_bare mpirun.openmpi -n 2 ./sanitized 4 &&
	holds "function(\"MPI_Barrier\").count == 8"
'

test_expect_success openmpi 'if only some ranks are profiled, all finish, and the profile is partial' '
	profiles_as_bare mpirun.openmpi -n 3 sh -c "test \$PMIX_RANK != 2 || unset LD_PRELOAD; exec ./barriers 3" &&
	test "$(grep -c done out)" = 3 &&
	holds ".state == \"partial\" and run.size == 3 and run.ranks_seen == 2" &&
	holds "function(\"MPI_Barrier\").count == 6" &&
	grep "partial: the figures are those of 2 of its 3 ranks" report
'

test_expect_success openmpi,mounts 'where the kernel does not trust the counter, times are as good' '
	sources=/sys/devices/system/clocksource/clocksource0/available_clocksource &&
	echo "hpet acpi_pm " >sources &&
	mount --bind sources $sources &&
	test_when_finished umount $sources &&
	build openmpi uneven uneven.c &&
	preloaded profiled mpirun.openmpi -n 2 ./uneven &&
	ticks_are_nanoseconds spool/rank.* &&
	read_spool &&
	holds "run.elapsed_seconds | near(1; 0.15)" &&
	holds "site(\"MPI_Barrier\") | .count == 10 and (.seconds | near(0.5; 0.15))"
'

test_done
