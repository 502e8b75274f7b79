#!/bin/bash
test_description='list and site over real jobs of known waste'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"
test_have_prereq root || skip_script "it takes root to be three users"
# shellcheck source=tests/lib/cluster/accounts.sh
. "$TESTS/lib/cluster/accounts.sh"

# Each line is a job: its user, account and ranks, and the pattern and unit in milliseconds for
# programs/waste.c.
JOBS='nobody physics 4 uneven 500
nobody physics 2 turns 600
daemon physics 4 turns 400
daemon physics 2 even 1000
bin chemistry 3 uneven 600'

# Ranks that share one CPU count as one core each, however many the machine has.
ON_ONE_CPU="taskset -c $(taskset -cp $$ | sed 's/.*: \([0-9]*\).*/\1/')"

run_jobs() {
	local name account ranks pattern unit
	while read -r name account ranks pattern unit; do
		# shellcheck disable=SC2086 # a command
		as "$name" srun --mpi-profile $PMI -N2 -n"$ranks" -A "$account" $ON_ONE_CPU \
			"./$pattern" "$pattern" "$unit" </dev/null || return
	done <<<"$JOBS"
}

# expected FIELD adds up, by that field of JOBS, what waste.c says of itself, in core-seconds. Its
# ranks only sleep, so all that they hold is waste, by which `site` ranks them.
expected() {
	jq -Rn --argjson field "$1" '[inputs | split(" ") | (.[2] | tonumber) as $n |
		(.[4] | tonumber / 1000) as $unit | {name: .[$field]} + {
			even: {held: ($n * $unit), imbalance: 0, communication: 0},
			uneven: {held: ($n * $n * $unit), imbalance: ($n * ($n - 1) / 2 * $unit), communication: 0},
			turns: {held: ($n * $n * $unit), imbalance: 0, communication: ($n * ($n - 1) * $unit)}
		}[.[3]]] | group_by(.name) | map({name: .[0].name, jobs: length, held: (map(.held) | add),
			imbalance: (map(.imbalance) | add), communication: (map(.communication) | add)} |
			.lost = .imbalance + .communication) | sort_by(-.held)' <<<"$JOBS"
}

# matches_expected GROUPING FIELD compares `site --by=GROUPING` with the sums by that field of JOBS.
# Ranks leave MPI_Init some milliseconds apart, and sleeps run over, so 3% of the time held is
# allowed.
matches_expected() {
	expected "$2" >expected.json &&
		mpi-profile site --json --by="$1" >site.json &&
		jq -c '.[]' expected.json &&
		jq -c '.groups[] | [.name, (.measured_core_hours, .lost_core_hours) * 3600]' site.json &&
		satisfies '[.groups, $expected[0]] | transpose | all(
			.[1] as $is | def near($seconds): (. * 3600 - $seconds | fabs) <= 0.03 * $is.held + 0.05;
			.[0] | .name == $is.name and .jobs == $is.jobs and (.measured_core_hours | near($is.held))
			and (.lost_core_hours | near($is.lost)) and (.imbalance_core_hours | near($is.imbalance))
			and (.communication_core_hours | near($is.communication))
			and (.efficiency * $is.held / 3600 | near($is.held - $is.lost)))' \
			--slurpfile expected expected.json <site.json
}

# Prints the ids of all jobs so far. Without ids, sacct hides a job that Slurm has recorded without
# an eligible time, as it may one that had to wait for another's epilog.
all_jobs() {
	seq -s, "$(last_job)"
}

test_expect_success 'three users in two accounts run their jobs' '
	mpi-profile init &&
	enrol physics nobody,daemon && enrol chemistry bin &&
	for pattern in even uneven turns; do build $SRUN_MPI $pattern waste.c || return 1; done &&
	run_jobs &&
	job=$(last_job) &&
	is_recorded State COMPLETED &&
	eventually summary_count_is 5 "$(all_jobs)"
'

test_expect_success 'by user, account and program, site has the waste that they were built with' '
	matches_expected user 0 &&
	matches_expected account 1 &&
	matches_expected program 3
'

test_expect_success 'it names the cause, the call and the library' '
	mpi-profile site --by=program -nP -o Name,Cause,Calls,Libraries >out &&
	grep "^uneven|imbalance|MPI_Barrier.*|${SRUN_MPI/open/open-}-[0-9]" out &&
	grep "^turns|imbalance|MPI_Allreduce" out
'

# All the waste is waiting: 3 + 1.8 of 8 + 5.4 core-seconds in uneven, and 1.2 + 4.8 of 2.4 + 6.4 in turns.
test_expect_success 'site has the share of waiting, and list the first finding' '
	mpi-profile site --by=program --json | satisfies "[.groups[] | {(.name): .wait_share}] | add |
		[.uneven - 4.8 / 13.4, .turns - 6 / 8.8, .even] | all(fabs < 0.05)" &&
	mpi-profile site | grep "^Waiting  *4[0-9]\.[0-9]% " &&
	test "$(mpi-profile list -j 1,3,4 -nP -o JobID,Finding | xargs)" = "1|load_imbalance 3|load_imbalance 4|"
'

test_expect_success 'list has the jobs of its caller, with the efficiency that show gives' '
	as daemon mpi-profile list --json >list.json &&
	satisfies "[.jobs[] | [.id, .user, .program]] == [[\"3\", \"daemon\", \"turns\"], [\"4\", \"daemon\", \"even\"]]" <list.json &&
	efficiency=$(mpi-profile list -j3 -nPo Efficiency | grep "^0\.") &&
	as daemon mpi-profile show 3 | grep "^Parallel efficiency *$efficiency " &&
	test "$(as daemon mpi-profile list -a -nP -o JobID | xargs)" = "1 2 3 4 5" &&
	test "$(as daemon mpi-profile site -nP -o Name | wc -l)" = 3
'

test_expect_success 'jobs that are killed, have one rank, no MPI or no profile leave the ranking as it is' '
	build $SRUN_MPI barriers barriers.c &&
	test_expect_code 137 job srun --mpi-profile $PMI -n2 ./barriers 5 kill &&
	job srun --mpi-profile $PMI -n1 ./even even 10 &&
	job srun --mpi-profile -n3 sleep 1 &&
	job srun -n4 sleep 1 &&
	is_recorded State COMPLETED &&
	eventually summary_count_is 8 "$(all_jobs)" &&
	matches_expected user 0 &&
	satisfies ".jobs == 9 and ([.apart[] | map([.name, .jobs])] == [[[\"nobody\", 1]], [], [[\"nobody\", 1]], [[\"nobody\", 1]], [[\"nobody\", 1]]])" <site.json
'

test_expect_success 'the core-hours and the coverage are those of Slurm' '
	comment "$(all_jobs)" CPUTimeRaw | jq -s . | satisfies "add as \$all | . as \$jobs | \$site[0] |
		[.core_hours * 3600 - \$all, .coverage.nompi - \$jobs[7] / \$all, .coverage.unprofiled - \$jobs[8] / \$all,
		.coverage.partial - \$jobs[5] / \$all, (.coverage | add) - 1] | all(fabs < 1e-6)" --slurpfile site site.json
'

test_expect_success 'each attempt of a requeued job counts' '
	submit "srun $PMI $ON_ONE_CPU ./turns turns 200; test -e ready || { touch ready; sleep 60; }" \
		--mpi-profile -n2 --job-name=twice &&
	await_ready &&
	requeue &&
	eventually summary_count_is 10 "$(all_jobs)" &&
	is_recorded State "REQUEUED COMPLETED" &&
	test "$(mpi-profile list -j "$job" -nP -o State | xargs)" = "REQUEUED COMPLETED" &&
	mpi-profile site --name=twice --json | satisfies ".groups[0] | .jobs == 2 and (.lost_core_hours * 3600 - 0.8 | fabs) < 0.15"
'

test_expect_success 'a job name that would break a line of sacct comes back as it is' '
	name=$(printf "a|b\n7|\033[2J\037") &&
	job srun --mpi-profile --job-name="$name" true &&
	eventually summary_count_is 11 "$(all_jobs)" &&
	mpi-profile list -j "$job" --json | satisfies "[.jobs[] | .name, .kind] == [\$name, \"nompi\"]" --arg name "$name"
'

test_expect_success 'with every profile pruned, and without a config, site says the same' '
	eventually no_reporter_runs &&
	mpi-profile site -P -o all >before && grep -q ^daemon before &&
	find "$STORE" -type f -exec touch -d "2 days ago" {} + &&
	mpi-profile prune --older-than=1day | grep "^Removed 10 jobs" &&
	rm -r "$STORE" "$CONFIG" &&
	mpi-profile site -P -o all | test_cmp before -
'

test_done
