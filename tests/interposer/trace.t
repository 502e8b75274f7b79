#!/bin/bash
# cluster/job.t has a trace of two nodes, one with a shifted clock.
test_description='The option trace, the timeline and late senders'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi,mpich || skip_script "Open MPI or MPICH is not installed"

export opts=trace
# What a rank of traffic.c receives in a round.
MESSAGES=17
LATE_LINE=$(line_of traffic.c "kept waiting")

# shows CONDITION succeeds if the condition is true of the list of events in timeline.json.
shows() {
	satisfies ".traceEvents | $1" <timeline.json
}

# arrows_are COUNT MODE [SHOW-OPTION...] writes the timeline of profile.json to timeline.json, and
# succeeds if it is valid and has so many arrows. MODE is empty, or one of those of
# check_timeline.py.
arrows_are() {
	mpi-profile show --timeline "${@:3}" profile.json >timeline.json &&
		python3 "$TESTS/lib/check_timeline.py" timeline.json ${2:+"$2"} >arrows &&
		cat arrows >&2 && test "$(cat arrows)" = "$1"
}

# Puts ranks 2 and 3 on a host of their own, and changes their logs by a Python statement.
move_ranks() {
	python3 -c "import json, sys
profile = json.load(sys.stdin)
run = profile['runs'][0]
for rank, log in list(zip(run['ranks'], run['trace']['logs']))[2:]:
    rank['host'] = 'other'
    $1
json.dump(profile, sys.stdout)" <whole.json >profile.json
}

for mpi in mpich openmpi; do
	test_expect_success "$mpi: each message has one arrow, from its own send, and none runs backwards" '
		build $mpi traffic traffic.c -pthread &&
		profile $mpi 4 ./traffic 2 &&
		arrows_are $((4 * 2 * MESSAGES + 1)) whole &&
		holds "run.trace | .dropped == 0 and .unpaired == 0"
	'
done

test_expect_success 'every call is there, with polls joined, and so is the time of each posting' '
	cp profile.json whole.json &&
	shows "[.[] | select(.cat == \"call\") | .args.calls // 1] | add ==
		$(jq "[.runs[0].functions[].count] | add - 8" profile.json)" &&
	shows "[.[] | select(.ph == \"b\") | [.pid, .ts]] - [.[] | select(.name |
		test(\"^MPI_(Irecv|Mprobe|Startall)\")) | [.pid, .ts]] == [] and
		([.[] | select(.ph == \"b\")] | length) == 4 * 2 * 13"
'

test_expect_success 'the report gives the time lost to a late sender, and names the sender' '
	holds "run.late_senders[] | select(.line == $LATE_LINE) |
		.count == 1 and .late_rank == 0 and .late_seconds > 0.1 and .late_seconds <= .seconds" &&
	holds "all(run.late_senders[]; .late_seconds <= .seconds)" &&
	grep "^MPI_Recv  *1 .* 0  traffic.c:$LATE_LINE" report
'

test_expect_success 'no arrow runs backwards where a clock is shifted or runs fast' '
	for change in "origin_unix_ns\"] += 3600 * 10**9" "origin_unix_ns\"] -= 5 * 10**6" \
		"tick_seconds\"] *= 1.002" "tick_seconds\"] *= 1.5"; do
		move_ranks "log[\"$change" &&
		arrows_are $((4 * 2 * MESSAGES + 1)) whole || return 1
	done
'

test_expect_success 'the user can pick ranks and a span of time' '
	cp whole.json profile.json &&
	arrows_are $((2 * (14 + 2 + 2) + 1)) "" --ranks="1, 0-1" &&
	shows "map(.pid) | unique == [1, 2]" &&
	middle=$(jq ".traceEvents[] | select(.args.where // \"\" | test(\":$LATE_LINE \")) | .ts + .dur / 2" timeline.json) &&
	arrows_are 0 "" --ranks=0-1 --from="${middle}us" --to="$middle US" &&
	shows "map(select(.cat == \"call\").name) == [\"MPI_Recv\"]"
'

test_expect_success 'a wrong choice is refused, and a job without a trace is told how to get one' '
	fails_with 1 "--ranks takes" show --timeline --ranks=3-1 whole.json &&
	fails_with 1 "not a time" show --timeline --from=soon whole.json &&
	fails_with 1 "after --to" show --timeline --from=2 --to=1 whole.json &&
	fails_with 1 "from 1 to 1" show --timeline --run=2 whole.json &&
	fails_with 1 "go with --timeline" show --ranks=0 whole.json &&
	fails_with 2 "opts=trace" show --timeline "$TESTS/samples/profile-1.json"
'

# Its one message of 64 bytes leaves at 2.5 s, for a receive from 1 s to 3 s.
test_expect_success 'a stored trace of format 1 opens' '
	cp "$TESTS/samples/profile-1-options.json" profile.json &&
	arrows_are 1 "" &&
	shows "map(select(.name == \"MPI_Recv\") | [.ts, .dur, .args.late_sender_us]) == [[1e6, 2e6, 1.5e6]]" &&
	shows "map(select(.name == \"send\") | .args) == [{tag: 7, to: 1, bytes: 64}]"
'

test_expect_success 'threads have their own tracks' '
	profile openmpi 2 ./traffic 0 threads &&
	arrows_are $((2 * 3 * 100 + 1)) "" &&
	shows "[.[] | select(.name == \"receive\" and .args.tag >= 20)] | group_by([.pid, .args.tag]) |
		all(.[]; map(.args.bytes) == [range(1; 101)] and .[0].tid != .[0].pid)"
'

# Both ranks have the last round. Of the two before, each has only its message to itself.
test_expect_success 'messages that a paused rank has missed do not shift the later ones' '
	profile openmpi 2 ./traffic 3 pause &&
	arrows_are $((2 * MESSAGES + 2 + 1)) last:$MESSAGES
'

test_expect_success 'a full buffer keeps the start and the end, and says what it dropped' '
	profile openmpi 2 ./traffic 1500 &&
	holds "run.trace | .count == 2 * 65536 and .dropped > 0" &&
	mpi-profile show --timeline profile.json >timeline.json 2>err &&
	grep "it dropped $(jq ".runs[0].trace.dropped" profile.json)" err &&
	python3 "$TESTS/lib/check_timeline.py" timeline.json ends
'

test_expect_success 'a trace survives SIGKILL, with the call that was in progress' '
	test_must_fail profile openmpi 2 ./traffic 2 kill &&
	mpi-profile show --json profile.gz >profile.json &&
	arrows_are $((2 * 2 * MESSAGES)) whole &&
	shows "map(select(.args.unfinished and .pid == 2) | [.name, .dur > 100000]) == [[\"MPI_Recv\", true]]"
'

test_expect_success 'calls of every kind, and from Fortran, count as they do without a trace' '
	mpicc.mpich -g -o every_call "$TESTS"/programs/every_call/*.c &&
	build openmpi known known.F90 -DUSE_MPI_F08 &&
	for command in "mpich 3 ./every_call" "openmpi 3 ./known"; do
		for opts in "" trace; do
			profile $command >/dev/null &&
			jq "[.runs[0].sites[] | select(.name | test(\"[Tt]est|Im?probe|status|some|arrived\") | not) |
				[.name, .line, .count, .bytes]] | sort" profile.json >"sites$opts" || return 1
		done &&
		satisfies "length > 10" <sites &&
		test_cmp sites sitestrace &&
		holds "run.trace.unpaired == 0" &&
		mpi-profile show --timeline profile.json >timeline.json &&
		test "$(python3 "$TESTS/lib/check_timeline.py" timeline.json)" -gt 0 || return 1
	done
'

# Open MPI 5's own shared memory must stay within the limit too.
test_expect_success 'without room for a trace, the rest is still measured' '
	OMPI_MCA_btl_sm_segment_size=2097152 opts=trace profile openmpi 2 prlimit --fsize=4300000 ./traffic 1 &&
	test "$(grep -c "^mpi-profile: neither sampling nor tracing" report)" = 1 &&
	holds ".state == \"complete\" and run.trace == null"
'

test_done
