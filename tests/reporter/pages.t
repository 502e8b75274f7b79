#!/bin/bash
test_description='The web pages of show, diff and scaling, in Chromium and Firefox'
needs_conda_package=geckodriver
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"
look_for_browsers

SAMPLES=$TESTS/samples
MARKUP='<img src=x>"&amp;{{line}}</script>'

# page NAME PROFILE [OPTION...] writes NAME.html.
page() {
	mpi-profile show --html "${@:3}" "$2" >"$1.html"
}

# with_source FILE prints the page of a job whose costliest call is on line 88 of that file.
with_source() {
	jq --arg file "$PWD/$1" '.runs[0].sites[0].file = $file' "$SAMPLES/profile-1.json" >moved.json &&
		mpi-profile show --html --source moved.json
}

test_expect_success 'the pages are made, and that of 100,000 ranks is under 5 MB' '
	cp "$TESTS/programs/grid.c" . && mpicc.openmpi -g -O2 -o grid grid.c &&
	opts=trace profile openmpi 6 ./grid 2>/dev/null && cp profile.json grid.json &&
	mpi-profile show --timeline grid.json >grid-timeline.json &&
	page grid grid.json --source &&
	page two "$SAMPLES/profile-1.json" &&
	page regions "$SAMPLES/profile-1-regions.json" &&
	jq "(.. | strings | select(. == \"heavy\")) = \"Foam::PCG<std::vector<int> >::solve(int) const\" |
		.runs[0].trace.logs[].origin_unix_ns = 1 |
		.runs[0].late_senders += [.runs[0].late_senders[0] | .line = 25 | .seconds = 0.5 | .late_seconds = 0.5]" \
		"$SAMPLES/profile-1-options.json" >options.json && page options options.json &&
	jq --arg odd "$MARKUP" "(.. | objects | select(has(\"caller\")).caller) = \$odd | .runs[0].command = \$odd |
		.runs += [.runs[0] | .repeat = 1]" "$SAMPLES/profile-1-stuck.json" >odd.json && page odd odd.json --all &&
	jq --arg odd "$MARKUP" "(.. | strings | select(. == \"main\")) = \$odd | .runs[0].ranks[].host = \$odd" \
		options.json >odd-options.json && page odd-options odd-options.json &&
	python3 "$TESTS/pages/large_profile.py" cyclic >cyclic.json && page cyclic cyclic.json &&
	python3 "$TESTS/pages/large_profile.py" >large.json && page large large.json &&
	test "$(wc -c <large.html)" -lt 5000000
'

test_expect_success 'so are those of diff and scaling' '
	build openmpi amdahl amdahl.c &&
	for ranks in 1 2 6; do
		profile openmpi $ranks ./amdahl root 0.1 0.5 2>/dev/null && mv profile.gz "on$ranks" || return 1
	done &&
	for form in html json; do
		mpi-profile diff --$form on2 on6 >diff.$form && mpi-profile scaling --$form on1 on2 on6 >scaling.$form || return 1
	done
'

for browser in chromium firefox; do
	test_expect_success browsers "$browser: each control of a job's page works and shows the JSON's values, and nothing is clipped" '
		drive job $browser "$MARKUP"
	'

	test_expect_success browsers "$browser: so it is with the pages of diff and scaling" 'drive comparisons $browser'
done

test_expect_success 'source is shown only on request, as text, whatever its line ends' '
	page plain grid.json && lacks plain.html "class=\"source\"" &&
	{ seq 87 && printf "\tif (a<b) \351\033[2J\n"; } | sed "s/$/\r/" >Heat.F90 && touch -d 2020-01-01 Heat.F90 &&
	with_source Heat.F90 >out &&
	grep -F "<b>87</b><span>87</span></div><div class=\"call\"><b>88</b><span>    if (a&lt;b) " out &&
	lacks out -P "[\r\033]|has changed"
'

test_expect_success 'a file that has changed, is missing or is no source file is said to be so' '
	touch Heat.F90 && with_source Heat.F90 | grep "has changed since the run began" >/dev/null &&
	seq 3 >short.c && with_source short.c | grep "no longer has this line" >/dev/null &&
	with_source missing.c | grep "cannot be found here" >/dev/null &&
	seq -f secret%g 100 >id_rsa && ln -s id_rsa key.c && mkfifo fifo.c &&
	for file in id_rsa key.c fifo.c; do
		with_source $file >out && grep -q "does not look like a source file" out && lacks out secret || return 1
	done
'

test_expect_success '--ranks, --from and --to choose the part of the trace for the timeline' '
	page part grid.json --ranks=2,4 && test "$(grep -o "name&quot;:&quot;rank [0-9]*" part.html | cut -d" " -f2 | xargs)" = "2 4" &&
	page part grid.json --from=1h && grep -q "no call of those ranks at that time" part.html
'

test_expect_success 'options that do not go together are refused' '
	fails_with 1 "--source goes with --html" show --source grid.json &&
	fails_with 1 "only one of" diff --html --json on1 on2 &&
	fails_with 1 "only one of" scaling --html --json on1 on2
'

test_expect_success 'each kind of finding has its evidence and its advice' '
	grep -o "\.name = \"[a-z_]*\"" "$SOURCE_DIR/reporter/analysis/findings/kinds.h" | cut -d\" -f2 | sort -u >expect &&
	grep -o "^	{\"[a-z_]*\"" "$SOURCE_DIR/reporter/render/html/finding_guide.c" | cut -d\" -f2 | sort | test_cmp expect -
'

test_done
