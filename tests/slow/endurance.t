#!/bin/bash
test_description='Hundreds of kills, hundreds of jobs across an outage, and a job of 1,000 steps'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi,mpich || skip_script "an MPI is not installed"
# shellcheck source=tests/lib/cluster/halo.sh
. "$TESTS/lib/cluster/halo.sh"

both_have_counted() {
	test -s "$1.0" && test -s "$1.1"
}

# Job N runs 1 + N % 3 ranks, of a program named after it, which make N barriers.
submit_numbered() {
	local number
	for number in $(seq "$1" "$2"); do
		ln -s barriers "p$number" &&
			user sbatch --parsable --mpi-profile -N1 -n$((1 + number % 3)) --output=/dev/null \
				--wrap="srun --mpi=pmix ./p$number $number" | sed "s/^/$number /" >>numbers || return
	done
}

count_right_summaries() {
	local number job ranks
	while read -r number job; do
		ranks=$((1 + number % 3))
		[[ $(comment) == "mpi1:state=complete,prog=p$number,ranks=$ranks,seen=$ranks,"* ]] &&
			has_barriers $((number * ranks)) && echo "$job"
	done <numbers | wc -l
}

# A rank may die of SIGPIPE first, on its connection to the one that has been killed.
test_expect_success 'of 200 two-node jobs that get SIGKILL at random moments, each counts within one call' '
	mpi-profile init &&
	build openmpi own_count own_count.c &&
	RANDOM=1 &&
	for number in $(seq 200); do
		submit "srun --mpi=pmix ./own_count own$number" --mpi-profile -N2 -n2 &&
		eventually both_have_counted own$number &&
		sleep "0.$(printf %03d $((RANDOM % 300)))" &&
		scancel --signal=KILL "$job.0" &&
		echo "$job" >>killed || return 1
	done &&
	for job in $(cat killed); do
		fetch_profile &&
		sacct -nP -j "$job.0" -o ExitCode | grep -Eqx "0:(9|13)" &&
		holds ".state == \"partial\" and .damaged_files == 0 and run.ranks_seen == 2" &&
		counts_are_within_one || return 1
	done
'

test_expect_success 'so do 200 ranks that a timer kills within their first calls' '
	submit "$ALONE; for seed in \$(seq 200); do ./own_count timed\$seed \$seed; done" --mpi-profile &&
	wait_s=300 eventually has_ended &&
	fetch_profile &&
	holds "(.runs | length) == 200 and .damaged_files == 0" &&
	counts_are_within_one
'

# The merging processes are killed, so that no summary of the outage can arrive without flush.
test_expect_success 'of 200 short jobs across an outage of slurmdbd, 200 have their summaries after flush' '
	build openmpi barriers barriers.c &&
	submit_numbered 1 50 &&
	stop_daemon slurmdbd &&
	submit_numbered 51 170 &&
	wait_s=300 eventually queue_is_empty &&
	eventually spool_is_empty &&
	kill_reporters epilog &&
	"$TESTS/lib/cluster/cluster.sh" restart slurmdbd &&
	submit_numbered 171 200 &&
	wait_s=300 eventually queue_is_empty &&
	before=$(count_right_summaries) &&
	echo "right before flush: $before" &&
	test "$before" -le 80 &&
	time mpi-profile flush >out &&
	test "$(count_right_summaries)" = 200
'

# The job's 2,000 files have three to ten pages each, the more the slower the host is, and at most 64
# wait to be packed.
test_expect_success 'a job of 1,000 steps keeps its spool below 3 MiB, and every count' '
	build mpich brief barriers.c &&
	submit "for step in \$(seq 0 999); do
			srun --mpi=pmi2 ./brief \$((step % 5 + 1)) >/dev/null || exit
			du -sk \$MPI_PROFILE_SPOOL 2>/dev/null # files may be packed under it
		done" --mpi-profile -N1 -n2 &&
	wait_s=900 eventually has_ended &&
	cat err &&
	test "$(wc -l <out)" = 1000 &&
	echo "most KiB in the spool: $(sort -n out | tail -n 1)" &&
	test "$(sort -n out | tail -n 1 | cut -f1)" -lt 3072 &&
	fetch_profile &&
	holds ".state == \"complete\" and ([.runs[] | [(.ranks[0].step | tonumber), .ranks_seen,
		(.functions[] | select(.name == \"MPI_Barrier\").count)]] | sort) == [range(1000) | [., 2, 2 * (. % 5 + 1)]]" &&
	test "$(summary runs)" = 1000 &&
	job=$job.777 &&
	has_barriers 6
'

test_expect_success 'no node is drained, and nothing is left on one' 'nodes_are_unharmed'

test_done
