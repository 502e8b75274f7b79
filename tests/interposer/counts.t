#!/bin/bash
test_description='What the interposer counts, on each MPI, from one library file'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
# shellcheck source=tests/lib/counting.sh
. "$TESTS/lib/counting.sh"

test_expect_success 'the library exports the names in the table, and the sanitizer hook' '
	nm -D --defined-only "$LIBRARY" | cut -d" " -f3 | sort >actual &&
	{ table_holds list && echo __asan_default_options; } | sort >expect &&
	test_cmp expect actual &&
	grep -Eiv "^p?mpi_" actual >others &&
	echo __asan_default_options | test_cmp - others
'

for mpi in openmpi mpich; do
	test_c_interface $mpi

	test_expect_success "$mpi" "$mpi: NCSA's example has its figures, each on its own line" '
		build $mpi greetings greetings.c &&
		profile $mpi 8 ./greetings &&
		has_greetings_figures &&
		holds "run.mpi | ascii_downcase | gsub(\" \"; \"\") | test(\"^$mpi[0-9.]+(rc[0-9])?\$\")"
	'

	test_expect_success "$mpi" "$mpi: two runs of one command stay apart" '
		build $mpi barriers barriers.c &&
		user mpi-profile run --output=two.gz -- sh -c "
			mpirun.$mpi -n 2 ./barriers 3 & mpirun.$mpi -n 2 ./barriers 5; wait" &&
		user mpi-profile show --json two.gz >profile.json &&
		holds "[.runs[].functions[] | select(.name == \"MPI_Barrier\").count] | sort == [6, 10]"
	'

	test_expect_success "$mpi" "$mpi: four threads count exactly, and make the efficiency estimated" '
		build $mpi threads threads.c -pthread &&
		profile $mpi 2 ./threads 4 1000000 &&
		holds "[site(\"MPI_Send\").cells[][1]] == [4000000, 4000000]" &&
		holds ".efficiency.estimated" &&
		grep estimated report
	'

	# About once in a thousand runs, profiled or not, MPICH's launcher loses the code and exits with 1.
	test_expect_success "$mpi" "$mpi: MPI_Abort is counted, and is where the rank was left" '
		{
			test_expect_code 7 user mpi-profile run --output=aborted.gz -- \
				mpirun.$mpi -n 1 ./barriers 3 abort >out 2>&1 ||
				{ cat out && grep "^Abort(7)" out && grep "EXIT CODE: 1$" out; }
		} &&
		user mpi-profile show --json aborted.gz >profile.json &&
		holds ".state == \"partial\" and [function(\"MPI_Barrier\", \"MPI_Abort\").count] == [3, 1]" &&
		holds "run.ranks[0].in_call.name == \"MPI_Abort\""
	'
done

test_sessions mpich

test_expect_success openmpi 'spawned programs are runs of their own, and the calls that connect them count' '
	build openmpi spawns spawns.c &&
	cc -D_GNU_SOURCE -shared -fPIC -o bind_loopback.so "$TESTS/lib/cluster/bind_loopback.c" &&
	LD_PRELOAD=$PWD/bind_loopback.so OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo \
		OMPI_MCA_oob_tcp_if_include=lo profile openmpi 1 ./spawns &&
	holds ".state == \"complete\" and [.runs[].size] == [1, 1, 1]" &&
	jq -r ".runs[].functions[] | .name[4:] + (range(.count) | \"\")" profile.json | sort >actual &&
	printf "%s\n" {Init,Finalize}{,,} Barrier{,,,} Comm_disconnect{,,,,,} Comm_{spawn,spawn_multiple,accept,connect} \
		{Open,Close}_port {Publish,Unpublish,Lookup}_name | sort >expect &&
	test_cmp expect actual
'

test_expect_success openmpi 'the check of the table notices a wrong argument count and a wrong role' '
	preprocessed_header openmpi >header &&
	sed "s/int MPI_Barrier(/&int extra, /; s/\(int MPI_Send([^,]*,\) int count/\1 long count/" header >wrong &&
	test_must_fail table_holds header <wrong 2>faults &&
	grep "MPI_Barrier has 2 arguments" faults &&
	grep "MPI_Send has long as count" faults
'

test_expect_success 'it notices a function that nobody has decided on, and a new Fortran spelling' '
	echo MPI_Send MPI_Comm_rank MPI_Teleport | test_must_fail table_holds exports 2>faults &&
	echo "MPI_Teleport is neither wrapped nor left out" | test_cmp - faults &&
	echo mpi_send_f08_ mpi_send_f08x_ | test_must_fail table_holds fortran 2>faults &&
	echo "mpi_send_f08x_ is not exported" | test_cmp - faults
'

test_expect_success openmpi 'the times at a site are those of the waits that the program makes' '
	build openmpi uneven uneven.c &&
	profile openmpi 2 ./uneven &&
	holds "run.elapsed_seconds | near(1; 0.15)" &&
	holds "site(\"MPI_Barrier\") | .count == 10 and (.seconds | near(0.5; 0.15)) and
		(.min_seconds | below(0.02)) and .max_seconds > 0.08 and .max_seconds < 0.2 and
		.spread.max_rank == 0 and .spread.min_rank == 1 and
		[.cells[] | .[0:2]] == [[0, 5], [1, 5]]"
'

test_expect_success openmpi 'totals stay exact with more sites than the file holds' '
	build openmpi many_sites many_sites.c &&
	profile openmpi 1 ./many_sites &&
	holds "function(\"MPI_Bcast\") | [.count, .bytes] == [8192, 32768]" &&
	holds "[sites(\"MPI_Bcast\")[].module == null] | sort == [false, true]" &&
	holds "function(\"MPI_Barrier\").count == 1 and .state == \"complete\"" &&
	grep "(other places)" report
'

# A thread that is not followed by the next would take a page or more.
test_expect_success openmpi 'thousands of short-lived threads keep their site, in bounded memory' '
	build openmpi threads threads.c -pthread &&
	profile openmpi 1 ./threads 8000 500 >growth &&
	holds "site(\"MPI_Send\") | .count == 4000000 and .line == $(line_of threads.c "MPI_Send(")" &&
	test "$(cat growth)" -lt 1000
'

test_expect_success openmpi 'totals stay exact with more threads at once than the file holds' '
	profile openmpi 1 ./threads 1400 500 700 &&
	holds "function(\"MPI_Send\").count == 700000 and .state == \"complete\"" &&
	holds "[sites(\"MPI_Send\")[].module == null] | sort == [false, true]"
'

test_expect_success openmpi 'a run of one rank has a share of MPI time, but no efficiency' '
	build openmpi barriers barriers.c &&
	profile openmpi 1 ./barriers 3 &&
	holds ".efficiency | .mpi_share >= 0 and [.parallel, .load_balance, .communication] == [null, null, null]" &&
	grep "efficiency *unknown" report
'

test_expect_success openmpi 'a rank that is killed keeps its counts, and the call it was in' '
	test_expect_code 137 user mpi-profile run --output=killed.gz -- ./barriers 1234 kill 2>report &&
	user mpi-profile show --json killed.gz >profile.json &&
	holds ".state == \"partial\" and site(\"MPI_Barrier\").count == 1234 and
		(site(\"MPI_Comm_dup\") | .count == 0 and .seconds > 0 and .min_seconds == null)" &&
	holds "run.ranks[0] | .finalized == false and .in_call.name == \"MPI_Comm_dup\" and
		.in_call.line == $(line_of barriers.c "MPI_Comm_dup(")" &&
	grep "partial: 1 rank never reached MPI_Finalize" report
'

test_done
