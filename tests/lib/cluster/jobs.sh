# shellcheck shell=bash
# Helpers that run jobs and look at Slurm, for the scripts on a private cluster and those of the
# production suite. The helpers that start a job put its id in $job, and most others are about $job.

# On loopback, the two nodes are one host.
if [[ $CLUSTER_MODE == namespaces ]]; then HOST_COUNT=${CLUSTER_NODES:-2}; else HOST_COUNT=1; fi
[[ $CLUSTER_MODE == namespaces ]] && test_set_prereq namespaces
((EUID == 0)) && test_set_prereq root

# srun starts Open MPI only through PMIx, and Debian's Slurm 26.05 is built without. There the programs
# that srun starts are built with MPICH.
if [[ $(srun --mpi=list 2>&1) == *pmix* ]]; then
	SRUN_MPI=openmpi PMI=--mpi=pmix
else
	SRUN_MPI=mpich PMI=--mpi=pmi2
fi

# slurm_is_at_least VERSION succeeds on that release of Slurm, or a later one.
slurm_is_at_least() {
	printf '%s\n' "$1" "$(sinfo --version | cut -d' ' -f2)" | sort -CV
}

# Prints the id of the newest job.
last_job() {
	squeue --noheader --states=all --format=%A | sort -n | tail -n 1
}

# job COMMAND... runs srun or salloc as the user, sets $job, and keeps the output in out and err.
job() {
	local status=0
	user "$@" >out 2>err || status=$?
	cat err >&2
	# Slurm says this whenever the previous job is still completing, and tests count the lines of err.
	sed -Ei '/^srun: job [0-9]+ (queued and waiting for|has been allocated) resources$/d' err
	job=$(last_job)
	return $status
}

queue_is_empty() {
	prints_nothing squeue --noheader
}

# batch SCRIPT [SBATCH-OPTION...] submits a batch job, and waits until the queue is empty. It does
# not look at the job's exit status.
batch() {
	submit "$@" &&
		eventually queue_is_empty &&
		cat err >&2
}

# Leaves the profile of $job in profile.json.
fetch_profile() {
	user mpi-profile show --json "$job" >profile.json
}

# comment [JOB [FIELDS]] prints fields of the job's accounting records, by default SystemComment.
# Each attempt of a requeued job has a line.
comment() {
	sacct -nPX --duplicates -j "${1:-$job}" -o "${2:-SystemComment}"
}

record_matches() {
	comment "$job" "$1" | xargs | grep -Eqx "$2"
}

# is_recorded FIELDS PATTERN waits until those fields of $job match: sacct may still call a job
# running that has left the queue.
is_recorded() {
	eventually record_matches "$@" && return
	comment "$job" "$1" >&2
	return 1
}

# has_no_comment [JOB] succeeds if accounting has a record of the job, and its SystemComment is empty.
has_no_comment() {
	eventually has_record "${1:-$job}" && prints_nothing comment "${1:-$job}"
}

has_record() {
	[[ -n $(comment "$1" JobID) ]]
}

# has_summary [JOB [FIELD]] succeeds if the job's summary is in accounting already.
has_summary() {
	[[ $(comment "$@") == mpi1:* ]]
}

# summary_count_is COUNT [JOB,...] succeeds if the jobs have so many summaries. Each attempt of a
# requeued job has its own.
summary_count_is() {
	test "$(comment "${2:-$job}" | grep -c ^mpi1:)" = "$1"
}

# summary KEY [JOB] waits for the job's summary, and prints one value of it.
summary() {
	eventually has_summary "${2:-$job}" && comment "${2:-$job}" | sed 's/^mpi1://' | tr , '\n' |
		sed -n "s/^$1=//p"
}

# budget_sums_to_allocation [JOB] succeeds if the budget in profile.json divides the core time that
# accounting has for the last attempt of the job, with all its components.
# shellcheck disable=SC2120
budget_sums_to_allocation() {
	local core_s
	core_s=$(sacct -nPX -j "${1:-$job}" -o CPUTimeRAW | jq -s add) &&
		holds ".budget | .allocated and .core_seconds == $core_s and (.shares | add | near(1; 1e-9))"
}

# Prints how many lines of ours the job's standard error has.
our_lines() {
	grep -c mpi-profile err || :
}

spool_is_empty() {
	prints_nothing find "$CLUSTER"/hosts/n*/local/ -path '*/spool/*'
}

no_reporter_runs() {
	! grep -qsax "$SCRATCH/bin/mpi-profile" -z /proc/[0-9]*/cmdline
}

# Succeeds if every node is free. The scheduler may leave an idle node marked as planned for a
# while.
nodes_are_idle() {
	test "$(sinfo --noheader --Node --format=%t | grep -Ecx 'idle|plnd')" = "${CLUSTER_NODES:-2}"
}

# Waits for all jobs and reporters to end, and succeeds if then no node is drained and every spool
# is empty.
nodes_are_unharmed() {
	eventually queue_is_empty && eventually no_reporter_runs && spool_is_empty && nodes_are_idle && return
	squeue
	sinfo --Node --format='%N %P %t %E'
	find "$CLUSTER"/hosts/n*/local/ -path '*/spool/*' -ls
	return 1
}

# on NODE COMMAND... runs a command in the node's namespaces, as one of its daemons would.
on() {
	if [[ $CLUSTER_MODE == loopback ]]; then
		"${@:2}"
	else
		nsenter --mount --uts --net --root --wd="$PWD" --target "$(cat "$CLUSTER/run/$1.pid")" "${@:2}"
	fi
}

# submit SCRIPT [SBATCH-OPTION...] starts a batch job as the user, sets $job, and does not wait. The
# job writes to out and err.
submit() {
	rm -f out err ready &&
		printf '#!/bin/sh\n%s\n' "$1" >job.sh &&
		job=$(user sbatch --parsable --output=out --error=err "${@:2}" job.sh)
}

# Waits until the submitted job has created the file "ready". If it does not, its errors are printed.
await_ready() {
	eventually test -e ready && return
	cat err >&2
	return 1
}

is_in_state() {
	test "$(squeue --noheader --jobs "$job" --format=%T)" = "$1"
}

# Runs $job again, without Slurm's two minutes of delay. The sleep is needed because a node refuses
# a credential that is no newer than the second in which it revoked the last.
requeue() {
	scontrol requeue "$job" && eventually is_in_state PENDING && sleep 2 &&
		scontrol update job="$job" StartTime=now
}

# has_barriers COUNT succeeds if the profile of $job has so many calls of MPI_Barrier.
has_barriers() {
	fetch_profile && holds "function(\"MPI_Barrier\").count == $1"
}

# barrier_job COUNT runs a profiled job in which four ranks on two nodes make COUNT barriers each.
barrier_job() {
	job srun --mpi-profile -N2 --ntasks-per-node=2 "$PMI" ./barriers "$1"
}

# traced_job_with_clocks_apart SECONDS COMMAND SRUN-OPTION... runs a job with the options trace and
# sample, in which each node's wall clock seems SECONDS behind that of the node before. Each rank
# writes to a directory that the watcher does not see, and its file is moved to the spool once it
# has been edited.
traced_job_with_clocks_apart() {
	build_editor && job srun --mpi-profile-opts=trace,sample "$PMI" "${@:3}" sh -c "
		own=\$MPI_PROFILE_SPOOL/\$SLURM_PROCID && mkdir \$own && MPI_PROFILE_SPOOL=\$own $2 &&
		./edit_rank_files \$((SLURM_NODEID * $1)) \$own/rank.* && mv \$own/rank.* \$MPI_PROFILE_SPOOL"
}

# build_for_mpirun NAME builds NAME.c with Open MPI, as openmpi/NAME.
build_for_mpirun() {
	mkdir -p openmpi && build openmpi "openmpi/$1" "$1.c"
}

is_gone() {
	test ! -e "/proc/$1"
}

# stop_daemon NAME ends slurmctld, slurmdbd or a node's slurmd, and waits until it has gone.
stop_daemon() {
	local pid
	pid=$(cat "$CLUSTER/run/$1.pid") && kill "$pid" && eventually is_gone "$pid"
}

# restart_nodes_with [LINE] restarts both slurmd with that line in slurm.conf, in the place of the
# line from the previous call.
restart_nodes_with() {
	local node
	sed -i '/ # for one test$/d' "$SLURM_CONF" && echo "${1:-} # for one test" >>"$SLURM_CONF" || return
	for node in n1 n2; do
		stop_daemon $node && : >"$CLUSTER/log/$node.log" && "$TESTS/lib/cluster/cluster.sh" restart $node &&
			eventually grep -q "slurmd started" "$CLUSTER/log/$node.log" || return
	done
}

# reporters COMMAND prints the process ids of this cluster's reporters that run COMMAND, such as
# epilog or watch.
reporters() {
	local file words
	for file in /proc/[0-9]*/cmdline; do
		mapfile -d '' words 2>/dev/null <"$file" || continue
		[[ ${words[0]:-} != "$SCRATCH/bin/mpi-profile" || ${words[1]:-} != "$1" ]] || cut -d/ -f3 <<<"$file"
	done
}

# kill_reporters COMMAND sends SIGKILL to the reporters that run COMMAND. There may be none, and one
# may end by itself meanwhile.
kill_reporters() {
	reporters "$1" | xargs --no-run-if-empty kill -KILL 2>/dev/null || :
}

# Succeeds once $job has left the queue, which means that its epilog has run too.
has_ended() {
	local queued
	queued=$(squeue --noheader --format=%A) && [[ $job =~ ^[0-9]+$ ]] && ! grep -qx "$job" <<<"$queued"
}

# as USER COMMAND... runs a command as that user. It takes root.
as() {
	TEST_USER=$1 "$TESTS/lib/cluster/as-user.sh" "${@:2}"
}

# other_user COMMAND... runs a command as a second ordinary user, who does not own the jobs. It
# takes root.
other_user() {
	as daemon "$@"
}

# A shell command for a task, which prints its LD_PRELOAD.
# shellcheck disable=SC2016 # for the job to expand
SHOW_PRELOAD='echo "[${LD_PRELOAD-unset}]"'

# preload_is VALUE... succeeds if out has those lines from $SHOW_PRELOAD.
preload_is() {
	printf '[%s]\n' "$@" | test_cmp - out
}

# Leaves the text report of $job in report, and its profile in profile.json, once it has its summary.
fetch_report() {
	eventually has_summary && fetch_profile && user mpi-profile show "$job" >report && cat report >&2
}
