#!/bin/bash
test_description='The matrix, the sizes and the schema of a job'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi,mpich || skip_script "Open MPI or MPICH is not installed"

/usr/bin/python3 -c 'import jsonschema' && test_set_prereq jsonschema

SCHEMA=$SOURCE_DIR/etc/profile.schema.json

# Succeeds if profile.json has the messages that the head of programs/grid.c describes.
has_grid_traffic() {
	holds 'def rank($row; $column): (5 * (2 * (($row + 3) % 3) + $column) + 2) % 6;
		run.matrix == ([range(3) as $row | range(2) as $column | {from: rank($row; $column), count: 10} + (
			{to: rank($row - 1; $column), bytes: 1000}, {to: rank($row + 1; $column), bytes: 2000},
			{to: rank($row; 1 - $column), bytes: (40000 - 10000 * $column)})] | sort_by(.from, .to))' &&
		holds 'run.traffic | [.count, .bytes, .off_node_share, .matrix_by, .partial] == [180, 228000, 0, "rank", false]' &&
		holds 'run.sizes == {collective: [], one_sided: [], file: [], point_to_point:
			[{min_bytes: 64, count: 60}, {min_bytes: 128, count: 60}, {min_bytes: 2048, count: 60}]}' &&
		holds 'site("MPI_Startall").sizes == [{min_bytes: 2048, count: 30}]'
}

check_schema() {
	/usr/bin/python3 "$TESTS/reporter/check_schema.py" "$SCHEMA" "$@"
}

for mpi in mpich openmpi; do
	test_expect_success "$mpi: a 2-D halo exchange on a reordered communicator gives the exact matrix and sizes" '
		build $mpi grid grid.c &&
		profile $mpi 6 ./grid &&
		has_grid_traffic
	'
done

test_expect_success 'a reset forgets the messages before it' '
	opts=depth=2 profile openmpi 6 ./grid reset &&
	has_grid_traffic &&
	holds "(run.timeline.elapsed_seconds | add) - ([run.ranks[].elapsed_seconds] | add) | fabs < 1e-6" &&
	cp profile.json grid.json
'

test_expect_success '--all lists the links and the sizes' '
	mpi-profile show --all grid.json | tr -s " " >out &&
	grep -x "Point to point: 180 messages, 223 KiB" out &&
	grep -x "rank 2 rank 1 10 40000 B" out &&
	grep -x " 2 KiB 60 - - -" out
'

test_expect_success 'the sizes of every call that has bytes are counted in its class' '
	mpicc.openmpi -g -o every_call "$TESTS"/programs/every_call/*.c &&
	profile openmpi 3 ./every_call &&
	holds "[run.sizes[] | length > 0] | all" &&
	holds "[run.sites[] | select(.bytes > 0 and (.name | test(\"Start\") | not)) | .bytes as \$bytes |
		([.sizes[] | .min_bytes * .count] | add) | . <= \$bytes and \$bytes < 2 * .] | length > 50 and all" &&
	holds "([run.sizes[][].count] | add) == ([run.sites[].sizes[].count] | add)"
'

test_expect_success jsonschema 'real profiles hold to the schema, which has just their fields' '
	build openmpi halo halo.c &&
	test_must_fail user mpi-profile run --output=killed.gz -- mpirun.openmpi -n 4 ./halo waitall 2 1 exit &&
	mpi-profile show --json killed.gz >killed.json &&
	for sample in "$TESTS"/samples/profile-*.json; do
		mpi-profile show --json "$sample" >"read-${sample##*/}" || return 1
	done &&
	check_schema grid.json profile.json killed.json read-*.json &&
	for change in ".runs[0].matrix[0].bytes = -1" "del(.runs[0].sites[0].wait_seconds)" ".runs[0].later = 1"; do
		jq "$change" grid.json >wrong.json &&
		test_must_fail check_schema wrong.json profile.json killed.json read-*.json 2>err &&
		grep -E "^(jsonschema.*ValidationError|AssertionError: ..later..$)" err || return 1
	done
'

test_expect_success 'show prints one form at a time' '
	fails_with 1 "only one of" show --html --json grid.json
'

test_done
