# shellcheck shell=bash
# Helpers for jobs that never end by themselves: those of programs/halo.c, in which one rank stops
# and the others wait for it, and of programs/own_count.c.

HALO_SHAPE=(--nodes=2 --ntasks-per-node=2)
# A command for a batch script that starts an MPI program without a launcher. Slurm 26.05 gives the
# script a step id, with which Open MPI 4 refuses to start so.
ALONE='unset SLURM_STEP_ID SLURM_STEPID'

# stuck_job LAUNCHER [SBATCH-OPTION...] starts a ring of four ranks on two nodes. Rank 2 blocks in
# read() after 10 rounds. $halo may name another build of the program.
stuck_job() {
	submit "$1 ${halo:-./halo} wait 10 2 read" --mpi-profile "${HALO_SHAPE[@]}" "${@:2}" &&
		await_ready
}

# Returns once every rank has been stuck for more than 2 s. The culprit creates "ready" when it stops,
# but the others need up to a round more to reach their last wait.
stay_stuck() {
	sleep 2.5
}

# Succeeds if profile.json has the counts and peers of a stuck_job. Each round has two receives and
# four waits. Rank 1 waits first for rank 2; rank 3 for rank 0, which has sent; and rank 0, a round
# ahead, for rank 1.
holds_halo_counts() {
	holds "[site(\"MPI_Irecv\").cells[][1]] == [24, 22, 20, 22]" &&
		holds "[site(\"MPI_Wait\").cells[][1]] == [44, 40, 40, 41]" &&
		holds "[run.ranks[].in_call.waiting_for] | [.[0, 1, 3]] == [[1], [2], [2]]"
}

# Fetches the profile of $job, and succeeds if it is that of a stuck_job.
has_halo_counts() {
	fetch_profile && holds_halo_counts
}

# names_culprit REPORT succeeds if rank 2 comes first, and its neighbours are said to wait for it.
names_culprit() {
	local place
	place="MPI_Wait at halo.c:$(line_of halo.c "MPI_Wait(") in exchange"
	# top breaks long lines, and indents the rest by four.
	sed -z 's/\n    \([^ ]\)/ \1/g' "$1" >unfolded && set -- unfolded &&
		grep -A1 "^Where the ranks" "$1" |
		grep "^  rank 2 on .*, the likely culprit: .*outside MPI for .*, after $place" &&
		grep "^  ranks 0-1,3.*: in $place for " "$1" &&
		grep "^ *ranks 1,3 waiting for rank 2" "$1"
}

# Succeeds if each rank in profile.json has the count that own_count.c has kept for itself, give or
# take the call in which it was killed.
counts_are_within_one() {
	local name counted own
	jq -r '.runs[] | (.command | split(" ")[1]) as $name | .ranks[].rank as $rank |
		[.sites[] | select(.name != "MPI_Init") | .cells[] | select(.[0] == $rank)[1]] |
		"\($name).\($rank) \(add // 0)"' profile.json >counts && test -s counts || return
	while read -r name counted; do
		own=$(od -An -td8 "$name") || return
		((counted - own <= 1 && own - counted <= 1)) || {
			echo "$name: the program made $own calls, the profile has $counted" >&2
			return 1
		}
	done <counts
}

# Sends SIGKILL to the ranks of halo themselves, since scancel starts a whole job's end with
# SIGTERM. The launcher may end some of them first, so the status is ignored.
kill_ranks() {
	find /proc/[0-9]*/exe -lname "*$PWD*/halo" 2>/dev/null | cut -d/ -f3 | xargs kill -KILL 2>/dev/null || :
}
