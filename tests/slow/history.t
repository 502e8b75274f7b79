#!/bin/bash
test_description='history and nodes over real jobs'
needs_cluster=yes
export CLUSTER_NODES=4
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi,namespaces || skip_script "it needs Open MPI and namespaces"

# reading_job PIECE-BYTES [VARIABLE=VALUE...] runs one command, in which rank 0 reads its input in such pieces.
reading_job() {
	job env PIECE_BYTES="$1" "${@:2}" srun --mpi-profile "$PMI" -N1 -n2 ./amdahl all 0 0.6
}

# The records and the summaries of jobs reach accounting in any order.
all_are_recorded() {
	test "$(sacct -anPX -o End,SystemComment | grep -c "^[0-9].*|mpi1:")" = "$job"
}

fetch_history() {
	eventually all_are_recorded && user mpi-profile history amdahl | tee text >&2 && user mpi-profile history --json AMDAHL >history.json
}

# wide_job USER PROGRAM [SERIAL] runs eight ranks on all four nodes. Rank 0 works SERIAL seconds more.
wide_job() {
	as "$1" srun --mpi-profile "$PMI" -N4 --ntasks-per-node=2 "./$2" root "${3:-0.1}" 1.6 && job=$(last_job)
}

suspects_are() {
	eventually all_are_recorded && mpi-profile nodes | tee text >&2 && mpi-profile nodes --json >nodes.json &&
		satisfies "[.nodes[] | select(.suspect).name] == $1" <nodes.json
}

test_expect_success 'too few jobs are said to be' '
	mpi-profile init && build $SRUN_MPI amdahl amdahl.c && head -c 8M /dev/urandom >input &&
	user mpi-profile history 2>err && grep "no profiled job has ended since" err &&
	reading_job 1048576 && eventually all_are_recorded &&
	user mpi-profile history 2>err && grep "too few jobs to compare: it takes 4" err &&
	mpi-profile nodes | grep "^Too few jobs to judge any node"
'

test_expect_success 'history is silent on ten like runs' '
	for _ in $(seq 9); do reading_job 1048576 || return 1; done &&
	fetch_history &&
	satisfies "[.jobs[] | [.input, .slower]] == [range(10) | [\"A\", false]]" <history.json &&
	lacks text slower && grep "^Runs are compared only if" text
'

test_expect_success 'a longer run of another input is not held against them' '
	reading_job 1048576 STEPS=10 && fetch_history &&
	satisfies ".jobs[-1] | .input == \"B\" and .slower == null and .seconds > 0.6" <history.json
'

test_expect_success 'a run that has read slowly is marked, and the share for files is named' '
	reading_job 2 && fetch_history &&
	satisfies "[.jobs[] | select(.slower) | [.id, .input, .grew]] == [[\"$job\", \"A\", \"files\"]]" <history.json &&
	grep "^$job .* slower: files" text
'

test_expect_success 'another build, and another node, are named as differences' '
	build $SRUN_MPI amdahl amdahl.c -O0 && on n4 sh -c "echo 2 >/dev/shm/slowness" &&
	job env PIECE_BYTES=1048576 srun --mpi-profile $PMI -w n4 -n2 ./amdahl all 0 0.6 &&
	on n4 rm /dev/shm/slowness && fetch_history &&
	satisfies ".jobs[-1] | .slower and .grew == \"asleep\" and .differs == \"build+nodes\"" <history.json &&
	tr "\n" " " <text | grep "None of the comparable runs had used n4"
'

test_expect_success 'nodes does not blame a node for a busy rank 0' '
	cp amdahl heat && cp amdahl wave &&
	for user in nobody daemon; do
		wide_job $user heat && wide_job $user wave && wide_job $user wave || return 1
	done &&
	suspects_are "[]" &&
	satisfies "[.nodes[] | [.name, .jobs]] == [range(4) | [\"n\(. + 1)\", 6]]" <nodes.json &&
	grep "none is slow beyond chance" text
'

test_expect_success 'nor for the jobs of one user, however many' '
	on n2 sh -c "echo 1.5 >/dev/shm/slowness" &&
	for _ in 1 2 3; do wide_job bin heat && wide_job bin wave || return 1; done &&
	on n2 rm /dev/shm/slowness &&
	suspects_are "[]"
'

test_expect_success 'it names the one node that has been slowed for all, with the slowdown and its start' '
	on n3 sh -c "echo 1.3 >/dev/shm/slowness" && sleep 1 && began=$(date +%s) &&
	for user in nobody daemon bin; do wide_job $user heat && wide_job $user wave || return 1; done &&
	suspects_are "[\"n3\"]" &&
	satisfies ".nodes[0] | (.slowdown | near(1.3; 0.08)) and (.since_time | near($began; 3)) and
		[.jobs, .jobs_since, .slow_jobs, .users, .programs] == [18, 6, 6, 3, 2]" <nodes.json &&
	grep "^n3  *1\.[23]" text
'

test_expect_success 'it has the exports of site' '
	test "$(mpi-profile nodes -nP -o Node,Suspect --top=2 | xargs)" = "n3|yes n1|no" &&
	mpi-profile nodes --csv | grep "^\"n3\",18,yes," &&
	mpi-profile nodes --prometheus >metrics && promtool check metrics <metrics &&
	grep "^mpi_profile_node_suspect{node=\"n3\",cluster=\"private\"} 1" metrics &&
	mpi-profile nodes --html | grep ">n3</th>" &&
	fails_with 1 "write a time as" nodes -S soon
'

test_expect_success 'no node is drained, and nothing is left on one' 'nodes_are_unharmed'

test_done
