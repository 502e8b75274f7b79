#!/bin/bash
test_description='The job option regions: phases that the program marks with MPI_Pcontrol'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"

region() {
	holds "run.regions[] | select(.name == \"$1\") | $2"
}

for mpi in openmpi mpich; do
	test_expect_success $mpi "$mpi: each region has its own entries, times and calls" '
		build $mpi regions regions.c &&
		opts=regions profile $mpi 2 ./regions plain &&
		holds "[run.regions[] | [.name, .ranks, .count]] == [[\"setup\", 2, 2], [\"solve\", 2, 10], [\"sum\", 2, 10]]" &&
		region setup "[.functions[] | [.name, .count]] == [[\"MPI_Bcast\", 4]]" &&
		region sum "[.functions[] | [.name, .count, .bytes]] == [[\"MPI_Allreduce\", 10, 80]] and (.seconds | near(0.2; 0.05))" &&
		region solve "(.seconds | near(0.8; 0.08)) and (.mpi_seconds | near(0.2; 0.05)) and (.max_work_seconds | near(0.4; 0.04))" &&
		grep -E "^solve +2 +5 +4[0-9]{2} ms .* 0\.7[2-8][0-9] +MPI_Allreduce" report
	'

	test_expect_success $mpi "$mpi: Fortran names regions too" '
		build $mpi regions-f regions.F90 &&
		opts=regions profile $mpi 2 ./regions-f &&
		holds "[run.regions[] | [.name, .count, .functions[].count]] == [[\"halo\", 6, 6], [\"io\", 2, 2]]"
	'
done

test_expect_success mpich 'a second argument that is no text does no harm, and names no region' '
	opts=regions profile mpich 2 ./regions wild &&
	holds "[run.regions[].name] == [\"setup\", \"solve\", \"sum\"]"
'

test_expect_success mpich 'without the option there are no regions, and nothing is paused' '
	profile mpich 2 ./regions wild &&
	holds "run.regions == null and function(\"MPI_Allreduce\").count == 10 and all(run.ranks[]; .paused_seconds == 0)"
'

test_expect_success mpich 'a region in which a rank was killed has its time up to the end' '
	! opts=regions profile mpich 1 ./regions killed &&
	user mpi-profile show --json profile.gz >profile.json &&
	region solve ".unfinished and (.seconds | near(0.5; 0.08))" &&
	grep "^solve\* " report
'

test_expect_success mpich 'too many regions are said to be, and their names stay text on the page' '
	opts=regions profile mpich 1 ./regions many &&
	holds "run.regions_dropped and (run.regions | length) == 64" &&
	grep "the program has named too many" report &&
	user mpi-profile show --html --all profile.gz >page.html &&
	grep -o ">&lt;b&gt;1<" page.html && lacks page.html "<b>1<"
'

test_done
