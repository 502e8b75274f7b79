# shellcheck shell=bash
# For the test scripts that run on a cluster.

# On loopback, the two nodes are one host.
if [[ $CLUSTER_MODE == namespaces ]]; then HOST_COUNT=2; else HOST_COUNT=1; fi
[[ $CLUSTER_MODE == namespaces ]] && test_set_prereq namespaces
((EUID == 0)) && test_set_prereq root

last_job() {
	squeue --noheader --states=all --format=%A | sort -n | tail -n 1
}

# job COMMAND... runs srun or salloc, sets $job, and keeps the output in out and err.
job() {
	local status=0
	user "$@" >out 2>err || status=$?
	cat err >&2
	job=$(last_job)
	return $status
}

queue_is_empty() {
	test -z "$(squeue --noheader)"
}

# batch SCRIPT [SBATCH-OPTION...] runs a batch job to its end, as job does.
batch() {
	rm -f out err &&
		printf '#!/bin/sh\n%s\n' "$1" >job.sh &&
		job=$(user sbatch --parsable --output=out --error=err "${@:2}" job.sh) &&
		eventually queue_is_empty &&
		cat err >&2
}

# Leaves the profile of $job in profile.json.
fetch_profile() {
	user mpi-profile show --json "$job" >profile.json
}

comment() {
	sacct -nPX --duplicates -j "${1:-$job}" -o "${2:-SystemComment}"
}

has_summary() {
	[[ $(comment "$@") == mpi1:* ]]
}

# summary KEY [JOB] waits for the job's summary, and prints one value of it.
summary() {
	eventually has_summary "${2:-$job}" && comment "${2:-$job}" | sed 's/^mpi1://' | tr , '\n' |
		sed -n "s/^$1=//p"
}

# How many lines of ours the job's standard error has.
our_lines() {
	grep -c mpi-profile err || :
}

spool_is_empty() {
	test -z "$(find "$CLUSTER"/hosts/n?/local/ -path '*/spool/*')"
}

no_reporter_runs() {
	! grep -qsax "$SCRATCH/bin/mpi-profile" -z /proc/[0-9]*/cmdline
}

# The scheduler may leave an idle node marked as planned for a while.
nodes_are_idle() {
	test "$(sinfo --noheader --Node --format=%t | grep -Ecx 'idle|plnd')" = 2
}

nodes_are_unharmed() {
	eventually queue_is_empty && eventually no_reporter_runs && spool_is_empty && nodes_are_idle
}
