#!/bin/bash
test_description='show on files, init, and the command line'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"

SAMPLE=$TESTS/samples/profile-1.json

# opens_whole FILE SAMPLE succeeds if `show --json FILE` has every value of the sample. It may have
# more fields. An older version's share of waiting covered only the collectives, and is worked out anew.
opens_whole() {
	mpi-profile show --json "$1" | satisfies '. as $read | $sample[0] |
		[(paths(type != "object" and type != "array") | select(.[-1] != "wait_share")) as $path |
			getpath($path) == ($read | getpath($path))] |
		length > 100 and all' --slurpfile sample "$2"
}

test_expect_success 'each sample of format 1 opens whole' '
	for sample in "$TESTS"/samples/profile-1*.json; do
		gzip <"$sample" >sample.gz && opens_whole sample.gz "$sample" || return 1
	done &&
	gzip <"$SAMPLE" >sample.gz
'

# Those of barriers.c: two ranks that made 3 barriers, and one that was killed after 5.
test_expect_success 'so do rank files that have no record of their process' '
	cp -r "$TESTS/samples/rank-files-2" old-spool &&
	mpi-profile show --json old-spool >profile.json &&
	holds ".damaged_files == 0 and [.runs[] | [.state, (.functions[] | select(.name == \"MPI_Barrier\").count)]] ==
		[[\"complete\", 6], [\"partial\", 5]]" &&
	holds ".runs[1].ranks[0].in_call.name == \"MPI_Comm_dup\""
'

# Those of budget.c: two ranks that each computed for 2 s, and took 10 MiB more than MPI does.
test_expect_success 'and rank files with the counters of the kernel' '
	cp -r "$TESTS/samples/rank-files-2-usage" spool &&
	mpi-profile show --json spool >profile.json &&
	holds ".state == \"complete\" and run.ranks_seen == 2 and function(\"MPI_Allreduce\").count == 40" &&
	holds "all(run.ranks[]; (.cpu_seconds | near(2; 0.1)) and .threads == 1 and .peak_memory_bytes > 10485760)"
'

# In each of the 12 steps of planted.c, rank 1 waits 14 ms for rank 0.
has_planted_waiting() {
	holds 'site("MPI_Sendrecv_replace") | (.wait_seconds | near(12 * 0.014; 0.01)) and .waiting.late_rank == 0 and
		(.callers[0].stack | length > 2)'
}

test_expect_success 'and rank files of two nodes, with excerpts and callers' '
	cp -r "$TESTS/samples/rank-files-2-excerpts" excerpts &&
	mpi-profile show --json excerpts >profile.json &&
	has_planted_waiting
'

# Two ranks of regions.c, and two of stands_still.c, whose deadlock was cancelled.
test_expect_success 'and rank files with regions and a stall' '
	cp -r "$TESTS/samples/rank-files-2-regions" regions &&
	mpi-profile show --json regions >profile.json &&
	holds "[.runs[0].regions[] | [.name, .count]] == [[\"setup\", 2], [\"solve\", 10], [\"sum\", 10]]" &&
	holds ".runs[1] | .stall_cancelled and .deadlock_cycle == [0, 1] and all(.ranks[]; .quiet_seconds > 1)"
'

# Two ranks of barriers.c, which made 1,000 barriers each.
test_expect_success 'and rank files with records that only the interposer reads' '
	cp -r "$TESTS/samples/rank-files-2-private" private &&
	mpi-profile show --json private >profile.json &&
	holds ".state == \"complete\" and .damaged_files == 0 and function(\"MPI_Barrier\").count == 2000"
'

# The findings have the 1 s by which the busiest rank leads, and the 1.75 s of MPI_Allreduce beyond its
# part of that.
test_expect_success 'its report has each figure in words' '
	cat >expect <<-\END &&
	Job 42: ./heat 512
	2 ranks on 2 nodes, at least 8.00 s, Open MPI 4.1.4, started 2023-11-14T22:13:20
	This run is partial: 1 rank never reached MPI_Finalize, and time after
	a rank'"'"'s last sign of life is not counted.

	The ranks used 16.0 s of core time, and most of that was not measured
	Main cause: Load imbalance (finding 1)
	 Waiting 34.4% ranks waited in MPI for other ranks
	 Transfer 3.1% MPI moved data
	 Unknown 62.5% this was not measured

	Where the ranks were at the end:
	 rank 0 on n1: finished with MPI
	 rank 1 on n2: in MPI_Allreduce at heat.c:88 in residual

	Time in MPI 37.5% of the ranks'"'"' time; waiting for other ranks: unknown
	Parallel efficiency 0.625 low: 38% of the time was lost in MPI
	 Load balance 0.833 the average rank worked 83% as long as the busiest
	 Communication 0.750 MPI held up even the busiest rank 25% of the time

	Finding 1. Load imbalance: 22% of core time
	 Most likely the ranks are late in turn, which their totals hide. A rank spends
	 1.75 s in calls whose messages are too small to take that long, above all in
	 MPI_Allreduce at heat.c:88 in residual.
	 With even work in each step, the run would take about 6.25 s instead of
	 8.00 s.
	 Next: Even out the work of each step, or let more work pass between the points
	 where ranks meet. A faster network would not help.

	Finding 2. Load imbalance: 12% of core time
	 Rank 0 works 1.00 s longer than the average rank. In all, it works 6.00 s, and
	 the average rank 5.00 s. The other ranks wait, above all in MPI_Allreduce at
	 heat.c:88 in residual.
	 With even work, the run would take about 7.00 s instead of 8.00 s.
	 Next: Divide the work more evenly: change the decomposition, or switch on the
	 program'"'"'s load balancing. A faster network would not help.

	Function Calls Time Share Waiting Bytes Longest call
	MPI_Allreduce 200 5.00 s 31.2% unknown 1600 B 500 ms
	MPI_Send 2 1.00 s 6.2% unknown 6.00 GiB 750 ms

	Call site Calls Time Share Waiting Bytes Where
	MPI_Allreduce 200 5.00 s 31.2% unknown 1600 B heat.c:88 in residual
	MPI_Send 2 1.00 s 6.2% unknown 6.00 GiB libhalo.so+0x2222

	MPI time by rank: least 2.00 s (rank 0), median 3.00 s, most 4.00 s (rank 1)
	Sums over ranks, from MPI_Init to MPI_Finalize.
	END
	mpi-profile show sample.gz | tr -s " " | test_cmp expect -
'

test_expect_success 'fields that a later version may add are ignored' '
	jq ".later = 1 | .runs[0].later = [] | .runs[0].sites[0].later = {}" "$SAMPLE" >later.json &&
	mpi-profile show later.json | tr -s " " | test_cmp expect -
'

test_expect_success 'the text in a profile cannot drive a terminal' '
	jq "\"\\u001b[2J\\r\\n\\u009b\\u202e\" as \$bad | .runs[0] |= (.command += \$bad | .mpi += \$bad |
		.ranks[1] |= (.host += \$bad | .in_call.name += \$bad) |
		.sites[0] |= (.name += \$bad | .file += \$bad | .caller += \$bad))" "$SAMPLE" >odd.json &&
	mpi-profile show --all odd.json >out &&
	sed "s/.u001b[^\"]*/?[2J????/" odd.json >plain.json && mpi-profile show --all plain.json | test_cmp - out &&
	for form in json html mpip; do mpi-profile show --$form odd.json >>out || return 1; done &&
	mpi-profile diff odd.json odd.json >>out &&
	tr -d "\t" <out >untabbed && lacks untabbed "[^ -~]" &&
	grep -F "./heat 512?[2J????" out
'

test_expect_success 'a file that is no profile is refused, with the cause' '
	head -c 200 sample.gz >short.gz &&
	fails_with 1 "short.gz.*cut short" show short.gz &&
	echo hello >text &&
	fails_with 1 "not JSON" show text &&
	jq ".runs[0].sites[1].count = -1" "$SAMPLE" >negative.json &&
	fails_with 1 "field .count. is missing or damaged" show negative.json &&
	jq ".format = 2" "$SAMPLE" >newer.json &&
	fails_with 1 "format 2; a newer mpi-profile" show newer.json &&
	fails_with 2 "is a directory, and .* has left nothing" show . &&
	fails_with 2 "neither a job id nor a file" show missing.gz
'

test_expect_success 'output that cannot be written is an error' '
	test_expect_code 1 mpi-profile show sample.gz >/dev/full 2>err &&
	grep "cannot write the output" err
'

test_expect_success 'a wrong command line is refused, and points to the help' '
	fails_with 1 "unknown command .shwo." shwo &&
	fails_with 1 "--jsno; see .mpi-profile show --help" show --jsno 1 &&
	fails_with 1 "usage: mpi-profile show" show 1 2 &&
	fails_with 1 "--rewrite is for the store" flush --spool --rewrite
'

test_expect_success 'the man page has every command and option that the help has' '
	mpi-profile --help | sed -n "s/^  \([a-z]*\) .*/\1/p" >commands &&
	test "$(xargs <commands)" = "show top diff scaling history run list site nodes init check flush prune" &&
	for command in $(cat commands); do
		echo "$command" && mpi-profile "$command" --help | grep -o -e "--[a-z0-9-]*" || return 1
	done | grep -vx -e --help -e -- >words &&
	sed "s/\\\\-/-/g" "$BUILD_DIR/reporter/mpi-profile.1" >page &&
	for word in $(cat words); do
		grep -Eq -e "^\.[BS][A-Z]* (-. \", \" )?\"?$word" page || { echo "$word" && return 1; }
	done
'

test_expect_success 'the help of each command has an example, and names the fields that it prints' '
	for command in $(cat commands); do
		mpi-profile "$command" --help >"help.$command" &&
		grep -A1 "^Example:" "help.$command" | grep "^  mpi-profile $command" || return 1
	done &&
	grep -w WastedOn help.list && grep -w Libraries help.site && grep -w Slower help.history && grep -w Suspect help.nodes &&
	grep -w stalled_seconds help.top && grep -w scaling_efficiency help.scaling && grep -w speedup help.diff
'

# Not those about line breaks, which a long prefix causes.
test_expect_success 'the man pages format without a warning' '
	for page in reporter/mpi-profile.1 common/mpi-profile.conf.5 spank-plugin/spank_mpi_profile.8; do
		groff -man -ww -Wbreak -Tascii "$BUILD_DIR/$page" >out 2>err &&
		test -s out && test_must_be_empty err || return 1
	done
'

test_expect_success 'bash completes commands, options and values' '
	. "$SOURCE_DIR/etc/completion.bash" &&
	offers() { COMP_WORDS=(mpi-profile "$@") COMP_CWORD=$# && _mpi_profile mpi-profile && echo "${COMPREPLY[*]}"; } &&
	test "$(offers s)" = "show scaling site" &&
	test "$(offers site --p)" = "--prometheus --partition= --parsable --parsable2" &&
	test "$(offers site --by = p)" = "program partition" &&
	test "$(offers list --kind g)" = gpu &&
	prints_nothing offers show sam
'

test_expect_success systemd 'the systemd units are sound' '
	mkdir units &&
	cp "$SOURCE_DIR/etc/spool.mount" "units/$(systemd-escape --path --suffix=mount /run/mpi-profile)" &&
	for unit in "$BUILD_DIR"/etc/*.service "$BUILD_DIR"/etc/*.timer; do
		sed "s|^ExecStart=[^ ]*|ExecStart=$SCRATCH/bin/mpi-profile|" "$unit" >"units/${unit##*/}" || return 1
	done &&
	test "$(ls units | wc -l)" = 7 &&
	systemd-analyze verify --man=no units/* >out 2>&1 &&
	test_expect_code 1 grep -F -e mpi-profile -e x2dprofile out
'

test_expect_success 'init makes a sticky store of the group, and can be run again' '
	group=$(id -gn "$(user id -un)") &&
	(umask 077 && mpi-profile init --group="$group") &&
	test "$(stat -c %a:%G "$STORE")" = "3777:$group" &&
	mkdir "$STORE/private.1" &&
	mpi-profile init &&
	test "$(stat -c %a:%G "$STORE")" = "3777:$group"
'

test_expect_success 'init refuses a directory that holds something else, and an unknown group' '
	test_when_finished configure_profiler &&
	mkdir -p home/someone &&
	configure_profiler "StoreDir=$PWD/home" &&
	fails_with 1 "not empty and is not a store" init &&
	test "$(stat -c %a home)" = 755 &&
	fails_with 1 "there is no group .no-such-group." init --group=no-such-group
'

test_expect_success 'a fault in the config is named with its line' '
	test_when_finished configure_profiler &&
	configure_profiler Colour=red &&
	fails_with 1 "line 5: unknown key .Colour." init
'

test_expect_success 'without Slurm, show finds a job in the store by its id' '
	mkdir -p "$STORE/example.$(id -u)/42" &&
	cp sample.gz "$STORE/example.$(id -u)/42/profile.1700000000.2.json.gz" &&
	PATH=$SCRATCH/bin mpi-profile show 42 >out &&
	tr -s " " <out | test_cmp expect - &&
	test_expect_code 2 env PATH="$SCRATCH/bin" mpi-profile show 43 2>err &&
	grep "Slurm does not answer" err
'

test_expect_success 'a stored part with call logs opens too' '
	mkdir -p "$STORE/private.$(id -u)/2" &&
	gzip <"$TESTS/samples/part-1-call-logs.json" >"$STORE/private.$(id -u)/2/part.1700000000.1700000001.lead.2.n1.json.gz" &&
	PATH=$SCRATCH/bin mpi-profile show --json 2 >profile.json &&
	has_planted_waiting
'

test_done
