#!/bin/bash
test_description='Stalls under cgroups, where the check runs outside the job'
# shellcheck source=tests/production/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/lib/stalls.sh
. "$TESTS/lib/stalls.sh"

# Under emulation, the step that looks at the job takes many seconds to start.
STALL_S=20

test_expect_success 'a deadlock is told in time and cancelled, the site hears of it, and the report ends the output' '
	printf "#!/bin/sh\necho \$(id -un) \$1 >$PWD/alert\n" >tell.sh && chmod +x tell.sh &&
	configure_profiler "StallProgram=$PWD/tell.sh" && test_when_finished configure_profiler &&
	submit "srun $PMI ./stands_still deadlock" --mpi-profile-opts=stall=$STALL_S,cancel,report -n2 &&
	wait_s=200 eventually grep -qs "$NOTICE" err && touch told && was_told_in_time $STALL_S &&
	eventually has_ended && cat err && grep "0 -> 1 -> 0" err &&
	test "$(cat alert)" = "alice $job" &&
	eventually grep "^Sums over ranks" out && cp out report && fetch_profile && says_why_it_ended &&
	node_is_unharmed
'

test_expect_success 'a serial phase, and a write to NFS, of ten times the stall time are left alone' '
	mkdir -m 777 /export/results &&
	submit "cd /shared/results && srun $PMI $PWD/stands_still serial 20 && srun $PMI $PWD/stands_still write 20" \
		--mpi-profile-opts=stall=2s,cancel -n2 &&
	wait_s=200 eventually has_ended && cat err && notice_count_is 0 && test "$(xargs <out)" = "done done" &&
	node_is_unharmed
'

test_done
