#!/bin/bash
test_description='The checks that all scripts share fail when they should'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=tests/lib/bare.sh
. "$TESTS/lib/bare.sh"

test_expect_success 'holds takes a true condition, and no false one' '
	cp "$TESTS/samples/profile-1.json" profile.json &&
	holds "run.size == 2 and site(\"MPI_Send\").count == 2" &&
	! holds "run.size == 3"
'

while read -r condition; do
	test_expect_success "holds refuses: $condition" '! holds "$condition"'
done <<'END'
function("MPI_Teleport").count == 0
false, true
run.size
all(sites("MPI_Teleport")[]; .count == 0)
[] | all
run.no_such_field | below(1)
run.no_such_field | near(0; 1)
END

test_expect_success 'holds refuses a profile that is empty, cut short, doubled or missing' '
	cp profile.json whole.json && holds true &&
	: >profile.json && ! holds true &&
	head -c 100 whole.json >profile.json && ! holds true &&
	cat whole.json whole.json >profile.json && ! holds true &&
	rm profile.json && ! holds true
'

test_expect_success 'satisfies passes options on to jq' '
	echo 1 | satisfies ". == \$one" --argjson one 1 &&
	! echo 2 | satisfies ". == \$one" --argjson one 1
'

test_expect_success 'lacks refuses a match, a broken pattern, and a file that is empty or missing' '
	echo hay >stack && : >empty &&
	lacks stack needle &&
	! lacks stack hay && ! lacks stack "[" && ! lacks empty needle && ! lacks missing needle
'

test_expect_success 'a missing file is not empty, and a command that fails has not printed nothing' '
	test_must_be_empty empty && ! test_must_be_empty stack && ! test_must_be_empty missing &&
	prints_nothing true && ! prints_nothing echo word && ! prints_nothing false
'

test_expect_success 'a hang, a crash or a missing program is not the failure that a test expects' '
	test_must_fail false &&
	! test_must_fail true &&
	! test_must_fail timeout 0.01 sleep 5 &&
	! test_must_fail sh -c "kill -KILL \$\$" &&
	! test_must_fail ./missing && ! test_must_fail ./stack
'

test_expect_success 'is_denied takes no other failure for a refusal' '
	mkdir -m 0 closed &&
	is_denied user ls closed && ! is_denied user ls missing && ! is_denied user ls . &&
	rmdir closed
'

test_expect_success 'line_of gives nothing that could match a line unless just one line has the text' '
	test "$(line_of barriers.c "barriers COUNT")" = 1 &&
	test "$(line_of barriers.c MPI_Teleport) $(line_of barriers.c include)" = "no_such_line no_such_line"
'

test_expect_success 'eventually gives up, and a heading that the manual lacks is a failure' '
	! wait_s=0 eventually false &&
	! guide_commands admin/install.md "No such heading"
'

test_expect_success 'a rank file that is missing or blank has no clock' '
	head -c 100 /dev/zero >blank &&
	! ticks_are_nanoseconds blank && ! ticks_are_nanoseconds missing
'

test_done
