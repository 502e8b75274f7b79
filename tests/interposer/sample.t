#!/bin/bash
# STRESS_RUNS=50 runs the stress program more often.
test_description='The option sample: hot spots, stacks, and what a sampler must not do to a program'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi,mpich || skip_script "Open MPI or MPICH is not installed"

export opts=sample
# shellcheck disable=SC2016 # for jq
SPOTS='def spot($name): [run.hot_spots[] | select(.symbol == $name and .inside == null)][0];
	def split($heavy; $light): spot($heavy).seconds / (spot($heavy).seconds + spot($light).seconds);'

# share_of PATTERN prints the share of the folded stacks' time that matches.
share_of() {
	mpi-profile show --folded profile.json |
		awk -v pattern="$1" '{ all += $NF } $0 ~ pattern { part += $NF } END { if (all) print part / all }'
}

# mostly PATTERN [SHARE] succeeds if the stacks that match have more than that share of the time, by
# default 0.9.
mostly() {
	share_of "$1" | satisfies ". > ${2:-0.9}" && return
	mpi-profile show --folded profile.json >&2
	return 1
}

test_expect_success 'a 3:1 split shows within 5 points, in C, with its stacks and lines' '
	build mpich hot hot.c &&
	profile mpich 1 ./hot split &&
	holds "$SPOTS split(\"heavy\"; \"light\") | near(0.75; 0.05)" &&
	holds "run.sampling | (.seconds | near(1.2; 0.1)) and (.cpu_seconds | near(1.2; 0.1))" &&
	holds "run.hot_lines[0] | .symbol == \"heavy\" and .line == $(line_of hot.c "the loop of heavy")" &&
	mostly "^hot;_start;.*;main;step;(heavy|light) [0-9]+$" &&
	grep "^heavy .* hot$" report
'

test_expect_success 'and in Fortran, over the threads of OpenMP' '
	build openmpi threaded hot.F90 -fopenmp -ffree-line-length-none &&
	OMP_WAIT_POLICY=passive profile openmpi 1 ./threaded &&
	holds "$SPOTS (split(\"work::heavy\"; \"work::light\") | near(0.75; 0.05)) and
		(run.sampling.seconds | near(2.4; 0.2))"
'

test_expect_success 'an imbalance is traced to the function and line that cause it' '
	profile mpich 2 ./hot uneven &&
	holds "$SPOTS spot(\"extra\").spread | .ranks == 1 and .max_rank == 1 and (.max_seconds | near(1.2; 0.1))" &&
	holds "$SPOTS spot(\"heavy\").spread | .ranks == 2 and (.min_seconds | near(0.9; 0.1))" &&
	holds ".findings[0].evidence |
		test(\"Rank 1 spends .* in extra, above all at hot.c:$(line_of hot.c "the loop of extra")[.]\")"
'

test_expect_success "MPI's own functions lie beneath the call, and a library without symbols is named" '
	mostly ";main;step;MPI_Barrier;" 0.15 &&
	LENGTH=0.5 profile mpich 2 ./hot broadcast &&
	mostly ";main;broadcast;MPI_Bcast;" &&
	holds "run.hot_spots[0] | .inside == \"MPI_Bcast\" and (.module | test(\"/lib\"))" &&
	grep -A1 "^MPI_Bcast .*%  *$" report | grep "^  [^ ]"
'

test_expect_success "the profiler's own functions are one frame, which is no hot spot of the program" '
	profile mpich 1 ./hot calls &&
	mostly ";make_empty_calls;(MPI_Send;)?[(]profiler[)] [0-9]+$" 0.2 &&
	lacks profile.json libmpi-profile &&
	holds "$SPOTS spot(\"(profiler)\") == null"
'

test_expect_success 'a stripped program says so, and its separate debug file is used' '
	objcopy --only-keep-debug hot hot.debug &&
	objcopy --strip-all --add-gnu-debuglink=hot.debug hot stripped &&
	mv hot.debug away &&
	profile mpich 1 ./stripped deep &&
	paste -sd " " report | grep "Symbols are missing from stripped" &&
	holds "run.hot_spots[0] | .symbol == null and (.module | endswith(\"/stripped\"))" &&
	mv away hot.debug &&
	mpi-profile show --json --exe=stripped profile.gz >profile.json &&
	holds "run.hot_spots[0].symbol == \"heavy\" and run.hot_lines[0].symbol == \"heavy\""
'

test_expect_success 'a stack that is too large to follow is marked, and keeps its inner frames' '
	mostly "^stripped;[(]callers unknown[)];with_large_frame;heavy " 0.8
'

test_expect_success 'only a program without lines is told to use -g, not one that hardly computes' '
	objcopy --strip-debug hot lineless &&
	profile mpich 1 ./lineless deep &&
	paste -sd " " report | grep "need a build with -g" &&
	build mpich uneven uneven.c &&
	profile mpich 2 ./uneven &&
	paste -sd " " report >joined && grep -q "MPI profile" joined &&
	lacks joined "need a build with -g"
'

test_expect_success 'what is paused or reset has no samples, and a killed rank keeps its own' '
	profile mpich 1 ./hot paused &&
	holds "$SPOTS spot(\"light\") == null and spot(\"extra\") == null and spot(\"heavy\").seconds > 0.2" &&
	test_must_fail profile mpich 1 ./hot killed >/dev/null &&
	mpi-profile show --json profile.gz >profile.json &&
	holds "$SPOTS .state == \"partial\" and spot(\"heavy\").seconds > 0.1"
'

test_expect_success 'without libunwind there are still hot spots, and one line says why no stacks' '
	mkdir broken && touch "broken/libunwind-$(uname -m).so.8" &&
	LD_LIBRARY_PATH=$PWD/broken profile mpich 2 ./hot deep &&
	test "$(grep -c "^mpi-profile: sampling without call stacks" report)" = 1 &&
	mostly "^hot;[(]callers unknown[)];heavy " 0.8
'

test_expect_success 'a job without samples is told how to get them' '
	fails_with 2 "opts=sample" show --folded "$TESTS/samples/profile-1.json"
'

# With or without us, the memory hooks of Debian 13's UCX hang a child that is forked amid threads.
export UCX_MEM_EVENTS=n UCX_MEM_MMAP_HOOK_MODE=none

test_expect_success 'threads, dlopen, malloc, fork, exec, sleeps and signals are all undisturbed' '
	build mpich stress stress.c -D_GNU_SOURCE -pthread -ldl &&
	for run in $(seq "${STRESS_RUNS:-2}"); do
		user mpi-profile run --opts=sample --output=profile.gz -- ./stress 1 $( ((run % 2)) || echo exec) >out 2>report &&
		test "$(cat out)" = done &&
		mpi-profile show --json profile.gz >profile.json &&
		holds "run.sampling.seconds > 0.1" || { cat report >&2; return 1; }
	done
'

test_done
