#!/bin/bash
test_description='The options depth and paused, and MPI_Pcontrol'
wants_mounts=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
# shellcheck source=tests/lib/bare.sh
. "$TESTS/lib/bare.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"

at() {
	line_of layers.c "$1"
}

# stacks_are LIST compares the call sites of MPI_Barrier with a sorted list. Each entry has the
# site's count, and then the lines of its callers, as far as they are in layers.c.
stacks_are() {
	holds "[sites(\"MPI_Barrier\")[] |
		[.count, (.stack[1:][] | select(.file // \"\" | endswith(\"/layers.c\")).line)]] | sort == $1"
}

has_stacks_of_depth_2() {
	stacks_are "[[2, $(at "/* once")], [4, $(at "in step"), $(at twice)],
		[8, $(at "in step"), $(at "four times")], [16, $(at "at the bottom")]]"
}

test_expect_success 'without depth, a wrapper is one site' '
	build openmpi layers layers.c &&
	profile openmpi 2 ./layers &&
	holds "site(\"MPI_Barrier\") | .count == 30 and .caller == \"synchronise\" and .stack == null"
'

for mpi in mpich openmpi; do
	test_expect_success $mpi "$mpi: depth=2 tells its callers apart, also through inlining" '
		build $mpi layers layers.c &&
		opts=depth=2 profile $mpi 2 ./layers &&
		has_stacks_of_depth_2 &&
		holds "[sites(\"MPI_Barrier\")[] | select(.count == 4).stack[] | [.caller, .inlined]] ==
			[[\"synchronise\", false], [\"step\", true], [\"solve\", false]]" &&
		holds "all(sites(\"MPI_Barrier\")[]; .spread.ranks == 2 and .line == $(at "MPI_Barrier("))" &&
		grep -A1 "from layers.c:$(at "in step") in step" report | grep "from layers.c:$(at twice) in solve"
	'
done

test_expect_success 'a stack that was resolved without debug information is resolved by show --exe' '
	strip -o stripped layers &&
	opts=depth=2 profile openmpi 2 ./stripped &&
	user mpi-profile show --json --exe=layers profile.gz >profile.json &&
	has_stacks_of_depth_2
'

test_expect_success 'depth=16 keeps 16 frames, and the report stops at main' '
	opts=depth=16 profile openmpi 1 ./layers &&
	holds "[sites(\"MPI_Barrier\")[] | select(.count == 8).stack[].caller | .[:7]] ==
		[\"synchro\"] + [range(15) | \"descend\"]" &&
	grep "from layers.c:$(at "from main") in main" report &&
	lacks report libc
'

test_expect_success 'from Fortran, a stack starts at the line of the program' '
	build openmpi known known.F90 -DUSE_MPI_F08 -fno-inline &&
	opts=depth=2 profile openmpi 3 ./known &&
	holds "[site(\"MPI_Barrier\").stack[].line] ==
		[$(line_of known.F90 "MPI_Barrier("), $(line_of known.F90 "call collectives")]"
'

test_expect_success 'totals stay exact with more stacks than the file holds' '
	build openmpi many_sites many_sites.c &&
	opts=depth=16 profile openmpi 1 ./many_sites &&
	holds "function(\"MPI_Bcast\").count == 8192 and any(sites(\"MPI_Bcast\")[]; .module == null)"
'

test_expect_success mounts 'without libunwind, the run says so once, and is profiled with depth=1' '
	libunwind=$(readlink -f "$(cc -print-file-name=libunwind.so.8)") &&
	mount --bind /dev/null "$libunwind" &&
	test_when_finished umount "$libunwind" &&
	opts=depth=4 says_once "profiling with depth=1: libunwind" mpirun.openmpi -n 2 ./layers &&
	read_spool &&
	holds "site(\"MPI_Barrier\") | .count == 30 and .stack == null"
'

# measures SECONDS PAUSED-SECONDS BARRIERS succeeds if each rank has a measured interval and pauses
# of those lengths, and has counted so many barriers.
measures() {
	holds "all(run.ranks[]; (.elapsed_seconds | near($1; 0.14)) and (.paused_seconds | near($2; 0.14)))
		and [function(\"MPI_Barrier\").count / run.size] == [$3]"
}

for mpi in mpich openmpi; do
	test_expect_success $mpi "$mpi: MPI_Pcontrol(0) stops the counts and the clock, and 1 starts them" '
		build $mpi controlled controlled.c -pthread &&
		profile $mpi 2 ./controlled barrier sleep 0 barrier sleep 0 sleep 3 barrier 1 1 barrier &&
		measures 0.3 0.6 2 &&
		holds ".state == \"complete\"" &&
		grep "paused or reset: up to .* left out" report
	'

	test_expect_success $mpi "$mpi: so it does from Fortran" '
		build $mpi fortran controlled.F90 &&
		profile $mpi 1 ./fortran &&
		holds "function(\"MPI_Barrier\").count == 2"
	'
done

test_expect_success 'MPI_Pcontrol(2) forgets all but the start of MPI' '
	profile openmpi 2 ./controlled barrier barrier prepare start sleep sleep 2 barrier sleep &&
	measures 0.3 0.6 1 &&
	holds "[run.functions[].name] | sort == [\"MPI_Barrier\", \"MPI_Finalize\", \"MPI_Init_thread\"]" &&
	holds "([run.ranks[].mpi_seconds] | add) as \$all | function(\"MPI_Barrier\").seconds | near(\$all; 1e-9)"
'

test_expect_success 'resets are safe while other threads make calls' '
	profile openmpi 1 ./controlled race &&
	holds ".state == \"complete\" and function(\"MPI_Send\").count == 2000"
'

test_expect_success 'paused waits for MPI_Pcontrol(1), and a request from before has its bytes' '
	opts=paused profile openmpi 2 ./controlled prepare start barrier sleep 1 start barrier sleep 0 &&
	measures 0.3 0.3 1 &&
	holds "function(\"MPI_Start\") | [.count, .bytes] == [2, 8]"
'

test_expect_success 'a run that stays paused has no share of MPI time, rather than none' '
	opts=paused profile openmpi 2 ./controlled barrier sleep &&
	measures 0 0.3 "" &&
	holds ".efficiency | .mpi_share == null and .parallel == null"
'

test_expect_success 'a rank that was paused alone does not pass for an idle one' '
	profile openmpi 2 ./controlled root=0 sleep barrier &&
	holds ".efficiency | .mpi_share != null and .load_balance == null" &&
	grep "unknown  the ranks were profiled for unlike lengths of time" report
'

test_expect_success 'a rank that is killed while paused keeps what was measured' '
	test_expect_code 137 user mpi-profile run --opts=paused --output=killed.gz -- \
		./controlled 1 sleep barrier 0 sleep barrier kill &&
	user mpi-profile show --json killed.gz >profile.json &&
	measures 0.3 0.3 1 &&
	holds "run.whereabouts[0].state == \"unknown\"" &&
	holds ".state == \"partial\""
'

test_done
