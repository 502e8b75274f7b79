#!/bin/bash
test_description='A program does what it does without us, whatever goes wrong on our side'
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

# preloaded SPOOL COMMAND... runs the command as the plugin would start it.
preloaded() {
	user env LD_PRELOAD="$LIBRARY" MPI_PROFILE_SPOOL="$1" "${@:2}" >out 2>err
}

mkdir -m 777 spool

test_expect_success 'a program without MPI leaves no file and no word' '
	preloaded "$PWD/spool" sh -c "echo hello" &&
	echo hello | test_cmp - out &&
	test_must_be_empty err &&
	test -z "$(ls spool)"
'

test_expect_success 'a serial stub gets its arguments, returns its results, and is not recorded' '
	cc -shared -fPIC -o libstub.so "$TESTS/programs/serial_stub.c" &&
	cc -DMAIN -o serial "$TESTS/programs/serial_stub.c" -L. -lstub -Wl,-rpath,"$PWD" &&
	preloaded "$PWD/spool" ./serial &&
	printf "%s\n" "stub starts" "result 1234" "stub ends" | test_cmp - out &&
	test_must_be_empty err &&
	test -z "$(ls spool)"
'

test_expect_success openmpi 'without a spool, the run goes on and says so once' '
	build openmpi barriers barriers.c &&
	preloaded "$PWD/missing" mpirun.openmpi -n 3 ./barriers 2 &&
	test "$(grep -c done out)" = 3 &&
	test "$(wc -l <err)" = 1 &&
	grep "not profiling: cannot create a file in $PWD/missing: No such file" err
'

test_expect_success openmpi 'a file size limit does not kill the rank, and the profile is partial' '
	user mpi-profile run --output=limited.gz -- mpirun.openmpi --mca btl self -n 1 \
		sh -c "ulimit -f 100; exec ./barriers 2" >out 2>err &&
	grep done out &&
	grep "not profiling: no room" err &&
	user mpi-profile show --json limited.gz >profile.json &&
	holds ".state == \"partial\" and .runs == [] and .efficiency.mpi_share == null"
'

test_expect_success openmpi 'the calls of a forked child do not reach the file of its parent' '
	profile openmpi 1 ./barriers 2 fork &&
	holds ".state == \"complete\" and function(\"MPI_Send\").count == 1"
'

test_expect_success openmpi 'errno survives the first call at a site, and the next' '
	profile openmpi 1 ./barriers 0 errno &&
	holds "function(\"MPI_Send\").count == 2"
'

test_expect_success openmpi 'a program built with AddressSanitizer starts, and is counted' '
	build openmpi sanitized barriers.c -fsanitize=address &&
	ASAN_OPTIONS=detect_leaks=0 profile openmpi 2 ./sanitized 4 &&
	holds "function(\"MPI_Barrier\").count == 8"
'

test_expect_success openmpi 'if only some ranks are profiled, all finish, and the profile is partial' '
	profile openmpi 3 sh -c "test \$PMIX_RANK != 2 || unset LD_PRELOAD; exec ./barriers 3" >out &&
	test "$(grep -c done out)" = 3 &&
	holds ".state == \"partial\" and run.size == 3 and run.ranks_seen == 2" &&
	holds "function(\"MPI_Barrier\").count == 6" &&
	grep "partial: the figures are those of 2 of its 3 ranks" report
'

test_done
