#!/bin/bash
test_description='What the interposer counts, on each MPI, from one library file'
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

table_names() {
	awk '/^MPI_/ { print $1 }' "$SOURCE_DIR/interposer/calls.tbl" | sort
}

preprocessed_header() {
	echo '#include <mpi.h>' | "mpicc.$1" -E -P -x c -
}

# name, count, bytes, least bytes and most bytes, from what every_call.c wrote.
expected_functions() {
	awk '{ count[$1]++; sum[$1] += $2
	       if (count[$1] == 1 || $2 < least[$1]) least[$1] = $2
	       if (count[$1] == 1 || $2 > most[$1]) most[$1] = $2 }
	     END { for (name in count) print name, count[name], sum[name], least[name], most[name] }
	' expected.[012] | sort
}

counted_functions() {
	jq -r '.runs[0].functions[] | "\(.name) \(.count) \(.bytes) \(.min_bytes) \(.max_bytes)"' \
		profile.json | sort
}

test_expect_success 'the library needs only glibc' '
	readelf -d "$LIBRARY" | grep NEEDED >needed &&
	grep libc.so needed &&
	test_must_fail grep -Ev "\[(libc|libdl|libpthread|ld-linux[^.]*)\.so" needed
'

test_expect_success 'the library exports the names in the table, and the sanitizer hook' '
	nm -D --defined-only "$LIBRARY" | cut -d" " -f3 | sort >actual &&
	{ table_names && echo __asan_default_options; } | sort >expect &&
	test_cmp expect actual
'

for mpi in openmpi mpich; do
	test_expect_success $mpi "$mpi: the table and the constants agree with mpi.h" '
		preprocessed_header $mpi | python3 "$TESTS/check_table.py" &&
		build $mpi abi_constants abi_constants.c -I"$SOURCE_DIR" &&
		./abi_constants
	'

	test_expect_success $mpi "$mpi: every wrapped call has its count and its bytes" '
		build $mpi every_call every_call.c &&
		profile $mpi 3 ./every_call &&
		expected_functions >expect &&
		counted_functions >actual &&
		test_cmp expect actual &&
		table_names | grep -vx MPI_Init_thread >all &&
		cut -d" " -f1 expect | test_cmp all -
	'

	test_expect_success $mpi "$mpi: NCSA's example has its figures, each on its own line" '
		build $mpi greetings greetings.c &&
		profile $mpi 8 ./greetings &&
		has_greetings_figures &&
		holds "run.mpi | ascii_downcase | gsub(\" \"; \"\") | test(\"^$mpi[0-9.]+\$\")"
	'

	test_expect_success $mpi "$mpi: two runs of one command stay apart" '
		build $mpi barriers barriers.c &&
		user mpi-profile run --output=two.gz -- sh -c "
			mpirun.$mpi -n 2 ./barriers 3 & mpirun.$mpi -n 2 ./barriers 5; wait" &&
		user mpi-profile show --json two.gz >profile.json &&
		holds "[.runs[].functions[] | select(.name == \"MPI_Barrier\").count] | sort == [6, 10]"
	'

	test_expect_success $mpi "$mpi: an MPI that is loaded outside the global scope is counted" '
		build $mpi libsolver.so solver.c -shared -fPIC &&
		cc -o loads_solver "$TESTS/programs/loads_solver.c" -ldl &&
		profile $mpi 2 ./loads_solver ./libsolver.so &&
		holds "site(\"MPI_Bcast\") | [.count, .bytes] == [2, 8]"
	'

	test_expect_success $mpi "$mpi: four threads count exactly, and make the efficiency estimated" '
		build $mpi threads threads.c -pthread &&
		profile $mpi 2 ./threads 4 200000 &&
		holds "site(\"MPI_Send\") | .count == 1600000 and .spread.ranks == 2" &&
		holds ".efficiency.estimated" &&
		grep estimated report
	'
done

test_expect_success openmpi 'the check of the table notices a wrong argument count and a wrong role' '
	preprocessed_header openmpi >header &&
	sed "s/int MPI_Barrier(/&int extra, /; s/\(int MPI_Send([^,]*,\) int count/\1 long count/" header >wrong &&
	test_must_fail python3 "$TESTS/check_table.py" <wrong 2>faults &&
	grep "MPI_Barrier has 2 arguments" faults &&
	grep "MPI_Send has long as count" faults
'

test_expect_success openmpi 'the times at a site are those of the waits that the program makes' '
	build openmpi uneven uneven.c &&
	profile openmpi 2 ./uneven &&
	holds "run.elapsed_seconds | near(1; 0.15)" &&
	holds "site(\"MPI_Barrier\") | .count == 10 and (.seconds | near(0.5; 0.15)) and
		.min_seconds < 0.02 and .max_seconds > 0.08 and .max_seconds < 0.2 and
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

test_expect_success openmpi 'totals stay exact with more threads than the file holds' '
	build openmpi threads threads.c -pthread &&
	profile openmpi 1 ./threads 2000 500 &&
	holds "function(\"MPI_Send\").count == 1000000 and .state == \"complete\""
'

test_expect_success openmpi 'a world of one rank has a share of MPI time, but no efficiency' '
	build openmpi barriers barriers.c &&
	profile openmpi 1 ./barriers 3 &&
	holds ".efficiency | .mpi_share >= 0 and [.parallel, .load_balance, .communication] == [null, null, null]" &&
	grep "efficiency *unknown" report
'

test_expect_success openmpi 'a rank that is killed keeps its counts, and the call it was in' '
	test_expect_code 137 user mpi-profile run --output=killed.gz -- ./barriers 1234 kill 2>report &&
	user mpi-profile show --json killed.gz >profile.json &&
	holds ".state == \"partial\" and site(\"MPI_Barrier\").count == 1234 and sites(\"MPI_Comm_dup\") == []" &&
	holds "run.ranks[0] | .finalized == false and .in_call.name == \"MPI_Comm_dup\" and
		.in_call.line == $(line_of barriers.c "MPI_Comm_dup(")" &&
	grep "partial: 1 rank never reached MPI_Finalize" report
'

test_done
