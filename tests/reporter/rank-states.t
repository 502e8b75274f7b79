#!/bin/bash
test_description='Where the ranks of a stuck run are, and whom they wait for'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"

is_stuck() {
	user mpi-profile show --json ranks >profile.json 2>/dev/null && holds "$1" 2>/dev/null
}

# stuck MPI RANKS CONDITION COMMAND... starts the command, and waits until the condition holds of
# its profile, which it leaves in profile.json and report. Then it ends the command.
stuck() {
	local launcher status=0
	rm -rf ranks ready
	user mpi-profile run --dir=ranks -- sh -c 'echo $$ >launcher && exec "$@"' sh \
		"mpirun.$1" -n "$2" "${@:4}" >/dev/null 2>&1 &
	launcher=$!
	eventually test -e ready && eventually is_stuck "$3" || status=1
	user mpi-profile show ranks | tee report >&2
	kill "$(cat launcher)"
	wait "$launcher"
	return $status
}

# waits_as MPI KIND CONDITION runs programs/waits.c until rank 0 has been in its call for a while,
# and succeeds if the condition is true of that call.
waits_as() {
	stuck "$1" 4 "run.ranks[0].in_call.seconds > 0.2" "./waits_$1" "$2" &&
		holds "run.ranks[0].in_call | $3"
}

# halo_is_stuck MPI STYLE [DEED] runs programs/halo.c on six ranks, of which rank 1 stops, until all
# have come to rest. Those at the far side of the ring are the last to wait.
halo_is_stuck() {
	stuck "$1" 6 "run.whereabouts[0].culprit and (run.whereabouts | all(.state == \"polling\" or .min_seconds > 0.5))" \
		"./halo_$1" "$2" 10 1 "${3:-read}"
}

for mpi in openmpi mpich; do
	test_expect_success $mpi "$mpi: MPI_Waitall waits only for the neighbour that has not sent" '
		build $mpi halo_$mpi halo.c &&
		halo_is_stuck $mpi waitall &&
		holds "[run.ranks[].in_call.waiting_for] == [[1], null, [1], [2], [3, 5], [0]]" &&
		holds "all(run.ranks[].in_call; . == null or .waiting_for_each)" &&
		holds "[site(\"MPI_Waitall\").cells[][1]] == [10, 10, 10, 11, 12, 11]" &&
		grep -x " *ranks 0,2 waiting for rank 1" report
	'

	test_expect_success $mpi "$mpi: so does one with persistent requests" '
		halo_is_stuck $mpi persistent &&
		holds "[run.ranks[].in_call.waiting_for] == [[1], null, [1], [2], [3, 5], [0]]"
	'

	test_expect_success $mpi "$mpi: a wait for a collective names no peer, though its handle was a receive's" '
		build $mpi waits_$mpi waits.c -pthread &&
		waits_as $mpi reused ".waiting_for == [] and .waiting_for_unknown"
	'

	test_expect_success $mpi "$mpi: a peer in an intercommunicator is named by its rank in the world" '
		waits_as $mpi inter ".name == \"MPI_Wait\" and .waiting_for == [3]"
	'
done

test_expect_success openmpi 'MPI_Sendrecv waits for its source, not for the peer that it has sent to' '
	halo_is_stuck openmpi sendrecv &&
	holds "run.ranks[2].in_call | .name == \"MPI_Sendrecv\" and .waiting_for == [1]"
'

test_expect_success openmpi 'ranks that poll are not mistaken for the one outside MPI' '
	halo_is_stuck openmpi test &&
	holds "[run.whereabouts[] | [.ranks, .state]] == [[\"1\", \"outside\"], [\"0,2-5\", \"polling\"]]" &&
	grep "ranks 0,2-5.*: polling with MPI_Testall at halo.c:$(line_of halo.c MPI_Testall)" report
'

test_expect_success openmpi 'a rank alone in another call is the culprit of a deadlock' '
	halo_is_stuck openmpi wait barrier &&
	grep "^  rank 1 .*the likely culprit: in MPI_Barrier at halo.c:$(line_of halo.c MPI_Barrier)" report &&
	grep "may be a deadlock" report &&
	halo_is_stuck openmpi wait recv &&
	grep "rank 1 waiting for any rank" report
'

test_expect_success openmpi 'nobody is blamed in a run that is making progress' '
	stuck openmpi 2 "run.elapsed_seconds > 1" ./halo_openmpi wait 10 1 none &&
	holds ".state == \"running\" and all(run.whereabouts[]; .culprit | not)" &&
	lacks report -e culprit -e deadlock
'

while read -r kind condition; do
	test_expect_success openmpi "the peers of a wait of the kind '$kind' are: $condition" '
		waits_as openmpi "$kind" "$condition"
	'
done <<'END'
ssend .name == "MPI_Ssend" and .waiting_for == [3]
probe .name == "MPI_Probe" and .waiting_for == [2]
any .waiting_for == [1, 3] and .waiting_for_each
paused .waiting_for == [] and .waiting_for_unknown
many .waiting_for == [1] and .waiting_for_unknown
thread .name == "MPI_Recv" and .other_thread and .waiting_for == [2]
END

test_done
