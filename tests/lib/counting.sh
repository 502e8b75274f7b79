# shellcheck shell=bash
# The tests of counts, bytes and source lines that every MPI must pass. Each function test_...
# declares several tests for one MPI, which is named as in mpicc.NAME and mpirun.NAME. That name is
# also the tests' prerequisite.

# table_holds CHECK compares calls.tbl with standard input. check_table.py lists the checks.
table_holds() {
	python3 "$TESTS/lib/check_table.py" "$@"
}

# preprocessed_header MPI prints that MPI's mpi.h.
preprocessed_header() {
	echo '#include <mpi.h>' | "mpicc.$1" -E -P -x c -
}

# mpi_exports PROGRAM prints the functions that the program's MPI libraries export.
mpi_exports() {
	ldd "$1" | awk '$1 ~ /^libmpi/ { print $3 }' | xargs nm -D --defined-only |
		awk '$2 ~ /^[TW]$/ { sub(/@.*/, "", $3); print $3 }' | sort -u
}

# has_large_counts MPI succeeds if it has the large-count calls of MPI 4.
has_large_counts() {
	preprocessed_header "$1" | grep MPI_Send_c >/dev/null
}

# Adds up the files in which the ranks of every_call have noted their calls. It prints for each
# function its name, count, bytes, and minimum and maximum bytes.
expected_functions() {
	awk '{ count[$1]++; sum[$1] += $2
	       if (count[$1] == 1 || $2 < least[$1]) least[$1] = $2
	       if (count[$1] == 1 || $2 > most[$1]) most[$1] = $2 }
	     END { for (name in count) print name, count[name], sum[name], least[name], most[name] }
	' expected.[012] | sort
}

# Succeeds if profile.json is complete, and has just the calls that the program has noted.
has_expected_functions() {
	expected_functions >expect &&
		jq -r '.runs[0].functions[] | "\(.name) \(.count) \(.bytes) \(.min_bytes) \(.max_bytes)"' \
			profile.json | sort >actual &&
		test_cmp expect actual &&
		holds '.state == "complete"'
}

# counts_every_call MPI [FLAG...] builds and profiles every_call, and succeeds if the profile has
# what the program has noted. It adds the names of the functions to the file "called".
counts_every_call() {
	"mpicc.$1" -g -O1 -o every_call "$TESTS"/programs/every_call/*.c "${@:2}" &&
		profile "$1" 3 ./every_call &&
		has_expected_functions &&
		cut -d" " -f1 expect >>called
}

# has_known_figures [SED-SCRIPT] succeeds if profile.json has the figures of programs/known.txt. The
# script edits the profile's names first: mpi4py uses the large-count calls where it can.
# shellcheck disable=SC2120
has_known_figures() {
	local name count bytes
	grep -v '^#' "$TESTS/programs/known.txt" | while read -r name count bytes; do
		echo "$name $((count)) $((bytes))"
	done | sort >expect &&
		jq -r '.runs[0].functions[] | "\(.name) \(.count) \(.bytes)"' profile.json |
		sed "${1:-}" | sort >actual &&
		test_cmp expect actual &&
		holds '.state == "complete"' &&
		test "$(stat -c %s known.data)" = $((3 * 11 * 8))
}

# statement_at FILE LINE prints the line, joined to the Fortran lines that it continues.
statement_at() {
	awk -v line="$2" '{ text = (text ~ /&$/ ? text : "") $0 } NR == line { print text }' "$1"
}

# sites_are_lines_of SOURCE succeeds if each call site of profile.json is in that file, on a line
# that names its MPI function. A gfortran after version 12 may lose the lines of calls of generic
# procedures.
sites_are_lines_of() {
	local name line may_lack_lines=false
	if [[ $1 == *.F90 ]] && (($("${gfortran:-gfortran}" -dumpversion | cut -d. -f1) > 12)); then
		may_lack_lines=true
	fi
	holds "all(run.sites[]; .file == \"$1\" or ($may_lack_lines and .file == null and
		(.module | test(\"/(known|libknown.so)\$\")) and .caller != null))" || return
	jq -r '.runs[0].sites[] | select(.file) | "\(.name) \(.line)"' profile.json | while read -r name line; do
		name=${name#MPI_}
		statement_at "$1" "$line" | grep -Ei "[._]${name%_c}\b" >/dev/null || {
			echo "MPI_$name is not on line $line"
			return 1
		}
	done
}

# gives_known_answer MPI SOURCE [FLAG...] builds and profiles known.c or known.F90, and checks its
# figures and its lines.
gives_known_answer() {
	rm -f known.data &&
		build "$1" known "$2" "${@:3}" &&
		profile "$1" 3 ./known &&
		has_known_figures &&
		sites_are_lines_of "$TESTS/programs/$2"
}

test_c_interface() {
	mpi=$1

	test_expect_success "$mpi" "$mpi: the table and the constants agree with mpi.h" '
		preprocessed_header $mpi | table_holds header &&
		build $mpi abi_constants abi_constants.c -I"$SOURCE_DIR" &&
		./abi_constants
	'

	test_expect_success "$mpi" "$mpi: C gives the known answer, each call on its line" '
		gives_known_answer $mpi known.c
	'

	test_expect_success "$mpi" "$mpi: each function is wrapped, or left out on purpose" '
		mpi_exports known >exports &&
		table_holds exports <exports
	'

	# Other tests make the calls that start, spawn, connect and abort.
	test_expect_success "$mpi" "$mpi: every wrapped call has its count and its bytes" '
		rm -f called &&
		counts_every_call $mpi &&
		if has_large_counts $mpi; then counts_every_call $mpi -DLARGE; fi &&
		table_holds list | grep "^MPI_[A-Z][a-z]" | sort | comm -12 - exports |
			grep -Ev "^MPI_(Init_thread|Abort|Pcontrol|.*_(port|name|join|accept|connect|spawn.*))$" >all &&
		sort -u called | test_cmp all -
	'

	test_expect_success "$mpi" "$mpi: bytes are exact above 4 GiB" '
		build $mpi huge huge.c &&
		profile $mpi 1 ./huge &&
		holds "[function(\"MPI_Bcast\", \"MPI_Allreduce\").bytes] == [$((5 << 30)), $((6 << 30))]" &&
		if has_large_counts $mpi; then
			holds "function(\"MPI_Bcast_c\").bytes == $(((4 << 30) + 3))"
		fi
	'
}

test_sessions() {
	mpi=$1

	test_expect_success "$mpi" "$mpi: a program that uses only sessions is profiled until the last ends" '
		build $mpi sessions sessions.c &&
		profile $mpi 2 ./sessions &&
		holds ".state == \"complete\" and (.runs | length) == 1 and run.size == 2" &&
		holds "[function(\"MPI_Session_init\", \"MPI_Allreduce\", \"MPI_Session_finalize\").count] == [4, 4, 4]" &&
		holds "function(\"MPI_Allreduce\").bytes == 16"
	'
}

test_fortran_interfaces() {
	mpi=$1

	for binding in MPIF_H USE_MPI USE_MPI_F08; do
		test_expect_success "$mpi" "$mpi: Fortran gives the known answer, each call on its line ($binding)" '
			gives_known_answer $mpi known.F90 -D$binding &&
			holds "site(\"MPI_Barrier\").caller == \"known::collectives\""
		'
	done

	test_expect_success "$mpi" "$mpi: Fortran's names for the wrapped functions are all known" '
		mpi_exports known | table_holds fortran
	'
}

# test_python PREREQUISITE MPI PYTHON declares the tests for one Python with mpi4py.
test_python() {
	mpi=$2 python=$3

	test_expect_success "$1" "$1: the layout of frames agrees with Python.h" '
		cc -I"$SOURCE_DIR" -I"$($python -c "import sysconfig; print(sysconfig.get_path(\"include\"))")" \
			-o python_layout "$TESTS/programs/python_layout.c" &&
		./python_layout
	'

	test_expect_success "$1" "$1: Python gives the known answer, each call on its line" '
		rm -f known.data &&
		cp "$TESTS"/programs/{known,layers}.py . &&
		profile $mpi 3 $python "$PWD/known.py" &&
		has_known_figures "s/_c / /" &&
		sites_are_lines_of "$PWD/known.py" &&
		holds "site(\"MPI_Barrier\").caller == \"collectives\""
	'

	test_expect_success "$1" "$1: with depth=2, the stacks are those of Python" '
		opts=depth=2 profile $mpi 1 $python layers.py &&
		holds ".state == \"complete\" and ([sites(\"MPI_Barrier\")[] | [.count, .caller, .stack[1].line]] | sort == [
			[1, \"größe\", $(line_of layers.py "# once")], [2, \"größe\", $(line_of layers.py "# twice")],
			[3, \"größe\", $(line_of layers.py lambda)]])" &&
		holds "site(\"MPI_Init_thread\").line == $(line_of layers.py "import MPI")"
	'
}
