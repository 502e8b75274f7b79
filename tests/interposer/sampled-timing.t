#!/bin/bash
test_description='Sampled timing: call sites at which only a sample of the calls is timed'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"

# polls MODE MARGIN profiles programs/polls.c, and compares its call site with the count and the
# bounds on the time that the program has measured itself. MARGIN is a fraction.
polls() {
	local count least most
	profile openmpi 1 ./polls "$1" >truth && cat truth && read -r count least most <truth &&
		holds "site(\"MPI_Request_get_status\") | .count == $count and
			.seconds >= (1 - $2) * $least and .seconds <= (1 + $2) * $most"
}

is_estimated() {
	holds "site(\"MPI_Request_get_status\").estimated == $1"
}

test_expect_success 'calls of steady cost have an exact count, and an estimated time within 5%' '
	build openmpi polls polls.c -I"$SOURCE_DIR" &&
	polls steady 0.05 &&
	is_estimated true &&
	holds "function(\"MPI_Request_get_status\").estimated and (function(\"MPI_Grequest_start\").estimated | not)" &&
	grep "^MPI_Request_get_status  *1000000  *~" report &&
	grep "^A time with ~ is estimated" report
'

test_expect_success 'diff and the report for mpiP users mark the estimate too' '
	mpi-profile diff profile.gz profile.gz >out &&
	grep "^MPI_Request_get_status  *~[^~]*~" out &&
	grep "^MPI_Grequest_start [^~]*$" out &&
	grep "^A time with ~ is estimated" out &&
	mpi-profile diff --json profile.gz profile.gz |
		satisfies "[.functions[] | select(.a.estimated and .b.estimated).name] == [\"MPI_Request_get_status\"]" &&
	mpi-profile show --mpip profile.gz | grep "^@ Estimated times"
'

test_expect_success 'calls that are far apart are all timed' '
	polls slow 0.3 &&
	is_estimated false &&
	lacks report "~"
'

test_expect_success 'so are short rows of calls, as a halo exchange posts them' '
	polls bursts 0.3 &&
	is_estimated false
'

test_expect_success 'rare long calls are not lost' '
	polls uneven 0.15
'

test_expect_success 'frequent calls of ten times the usual length are sampled like the others' '
	polls mixed 0.15 &&
	is_estimated true
'

test_expect_success 'MPI_Pcontrol resets and pauses such a site to the call' '
	profile openmpi 1 ./polls controlled >truth &&
	holds "site(\"MPI_Request_get_status\").count == 500000" &&
	is_estimated true
'

test_done
