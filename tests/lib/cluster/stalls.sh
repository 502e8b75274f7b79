# shellcheck shell=bash
# Runs programs/stands_still.c on two nodes of the private cluster.

# shellcheck source=tests/lib/stalls.sh
. "$TESTS/lib/stalls.sh"

PROGRAM="$PMI -N2 -n4 ./stands_still"

# stall_job SRUN-ARGUMENT... runs srun to its end, and fetches the report.
stall_job() {
	local status=0
	rm -f ready told
	user srun "$@" 2>&1 >out | stamps >err || status=$?
	cat err >&2
	job=$(last_job)
	fetch_report || return 125
	return $status
}

# shellcheck disable=SC2086 # a list of words
is_cancelled() {
	! stall_job --mpi-profile-opts=stall=2s,cancel $PROGRAM "$1" && was_told_in_time 2 && says_why_it_ended &&
		test "$(summary find)" = stuck
}

# A step of ours is the only request to Slurm that a look at another node makes.
our_step_count_is() {
	is_recorded State "COMPLETED|FAILED|CANCELLED.*" &&
		test "$(sacct -nP -j "$job" -o JobName | grep -cx mpi-profile)" = "$1"
}
