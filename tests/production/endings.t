#!/bin/bash
test_description='However a job ends, its node is unharmed and its times are right'
# shellcheck source=tests/production/lib.sh
. "$(dirname "$0")/lib.sh"

OPEN_MPI_PACED="mpirun.openmpi -n 2 /opt/tests/openmpi/paced"

# hanging_job LAUNCH-COMMAND [SBATCH-OPTION...] returns once rank 1 has waited for 3 s.
hanging_job() {
	rm -f hanging && submit "$1 2 hang" --mpi-profile -n2 "${@:2}" &&
		test_when_finished "scancel --quiet $job" && eventually test -e hanging && sleep 3
}

# rank_has_waited SECONDS: rank 1 was seen to wait until its end, for at least that long.
rank_has_waited() {
	eventually has_ended && fetch_profile &&
		holds ".state == \"partial\" and all(run.ranks[]; .lower_bound == false)" &&
		holds "run.ranks[1] | .in_call.name == \"MPI_Barrier\" and .in_call.seconds > $1 and .mpi_seconds > $1" &&
		test "$(summary state)" = partial
}

# The program takes 6 s, of which rank 1 waits for half; under emulation, a little more.
leaves_suspension_out() {
	submit "$1 60" --mpi-profile -n2 && await_ready && sleep 1 &&
		scontrol suspend "$job" && sleep 12 && scontrol resume "$job" &&
		eventually has_ended && fetch_profile &&
		holds '.state == "complete" and (kinds | index("serial_phase") | not)' &&
		holds 'all(run.ranks[]; .suspended_seconds > 9 and .elapsed_seconds > 6 and .elapsed_seconds < 9)' &&
		holds 'function("MPI_Barrier").max_seconds | below(1.5)' &&
		holds '.efficiency.parallel | near(0.75; 0.1)' &&
		held_fits_allocation
}

# Accounting counts whole seconds, and counts the two seconds between SIGTSTP and the real stop as
# suspension. So the measured time can exceed its elapsed time, and the summary is then capped at that
# plus one second on each CPU. With the suspension left in, the cap would be 24 core-seconds higher.
held_fits_allocation() {
	echo "# core-seconds: $(summary a) in the summary, $(comment "$job" CPUTimeRAW) in accounting" &&
		summary a | satisfies ". <= $(comment "$job" CPUTimeRAW) + $(comment "$job" NCPUS)"
}

now_ms() {
	date +%s%3N
}

# Prints when slurmstepd was about to signal the tasks of the job's first step. Under emulation, the
# way from scancel to there takes from 0.2 to 2 s, with or without the profiler.
signalled_ms() {
	grep -Pom1 "^\[\K[^]]+(?=.* STEP $job\.0 ON n1 CANCELLED AT)" /var/log/slurm/slurmd.log |
		date --file=- +%s%3N
}

# ending_ms normal|cancelled [SRUN-OPTION] prints the time from the end of a step's program, or from
# the signal that cancels it, until its slurmstepd has gone.
ending_ms() {
	local command="./paced 5; date +%s%3N >ended" srun gone_ms
	# The ranks must be the tasks: Slurm sleeps for a second if it finds a child of one still dying.
	[[ $1 == normal ]] || command="exec ./paced 5 hang"
	rm -f ready hanging stepd ended
	user srun ${2:+"$2"} -n2 "$PMI" sh -c "echo \$PPID >stepd; $command" 2>/dev/null &
	srun=$!
	eventually test -e ready || return
	[[ $1 == normal ]] || { eventually test -e hanging && job=$(last_job) && scancel "$job"; }
	pidwait --pidfile stepd
	gone_ms=$(now_ms)
	wait $srun
	[[ $1 == normal ]] || signalled_ms >ended || return
	echo $((gone_ms - $(cat ended)))
	eventually queue_is_empty
}

# Slurm's shortest wait for a process that lingers is one second.
ends_as_soon_as_plain() {
	local round
	rm -f plain profiled
	for round in 1 2 3; do
		ending_ms "$1" >>plain && eventually has_no_leftovers &&
			ending_ms "$1" --mpi-profile >>profiled && eventually has_no_leftovers || return
	done
	echo "# $1 end, in ms: plain $(sort -n plain | xargs), profiled $(sort -n profiled | xargs)"
	(($(sort -n profiled | sed -n 2p) < $(sort -n plain | sed -n 2p) + 500))
}

all_flags=(None Contain)
! slurm_is_at_least 24.11 || all_flags+=(RunInJob)

for flags in "${all_flags[@]}"; do
	test_expect_success "$flags: a normal end" '
		{ test $flags = None || configure_slurm PrologFlags=$flags; } &&
		job srun --mpi-profile -n2 $PMI ./barriers 7 &&
		has_barriers 14 &&
		test "$(summary state)" = complete &&
		node_is_unharmed
	'

	test_expect_success "$flags: scancel" '
		hanging_job "srun $PMI ./paced" &&
		pgrep -f "^/usr/bin/mpi-profile watch" >watchers &&
		test "$(wc -l <watchers)" = 2 &&
		sed "s|.*|/proc/&/cgroup|" watchers | xargs cat >cgroups &&
		lacks cgroups -E "/(job|step)_" &&
		scancel "$job" &&
		rank_has_waited 3 &&
		node_is_unharmed
	'

	test_expect_success "$flags: an out-of-memory kill" '
		submit "srun --kill-on-bad-exit $PMI ./paced 2 swell" --mpi-profile -n2 --mem=300M &&
		rank_has_waited 5 &&
		eventually sh -c "sacct -nP -j $job -o State | grep OUT_OF_MEMORY" &&
		node_is_unharmed
	'

	test_expect_success "$flags: a failed launch" '
		test_must_fail job srun --mpi-profile -n2 ./missing &&
		grep "mpi-profile show $job" err &&
		node_is_unharmed &&
		test_must_fail job srun --mpi-profile -n2 --output=/missing/out ./barriers 1 &&
		grep -E "Could not open|IO setup failed|launch failed" err &&
		node_is_unharmed
	'

	test_expect_success "$flags: a job without MPI under Default=on" '
		test_when_finished configure_profiler &&
		configure_profiler Default=on &&
		batch "echo \$LD_PRELOAD; srun true" &&
		grep libmpi-profile out &&
		test_must_be_empty err &&
		is_recorded State COMPLETED &&
		node_is_unharmed
	'

	for ending in normal cancelled; do
		test_expect_success "$flags: a $ending step ends no later than a plain one" '
			ends_as_soon_as_plain $ending
		'
	done
done

test_expect_success 'a time limit' '
	hanging_job "srun $PMI ./paced" &&
	scontrol update job="$job" EndTime=now+5 &&
	rank_has_waited 3 &&
	is_recorded State TIMEOUT &&
	node_is_unharmed
'

test_expect_success 'mpirun in a batch job, with top and a SIGKILL' '
	configure_slurm &&
	hanging_job "$OPEN_MPI_PACED" &&
	user mpi-profile top "$job" >screen &&
	cat screen &&
	grep "rank 0 .*the likely culprit: outside MPI" screen &&
	scancel --signal=KILL "$job" &&
	rank_has_waited 3 &&
	node_is_unharmed
'

test_expect_success 'a watcher that its user has stopped neither holds the step nor stays' '
	hanging_job "srun $PMI ./paced" &&
	pgrep -f "^/usr/bin/mpi-profile watch" | xargs setpriv --reuid=alice kill -STOP &&
	scancel "$job" &&
	node_is_unharmed &&
	fetch_profile &&
	holds "all(run.ranks[]; .lower_bound)"
'

test_expect_success 'suspension is left out where Slurm stops the ranks' '
	leaves_suspension_out "srun $PMI ./paced" &&
	node_is_unharmed
'

test_expect_success 'and where it only freezes them, under mpirun' '
	leaves_suspension_out "$OPEN_MPI_PACED" &&
	node_is_unharmed
'

test_done
