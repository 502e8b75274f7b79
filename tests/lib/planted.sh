# shellcheck shell=bash
# Helpers for the tests that run programs/planted.c, and expect its profile in profile.json.

# build_planted MPI builds it as planted-MPI. Optimising would join calls on different lines.
build_planted() {
	build "$1" "planted-$1" planted.c -O0
}

# Succeeds if the waiting of each call site is within 5 points of the run's time of the truth. The largest difference
# is added to the file "errors".
waiting_is_true() {
	"$TESTS/lib/true_waiting.py" >comparison && cat comparison >&2 &&
		tail -n 1 comparison | tee -a errors | satisfies "below(0.05)"
}

# findings_are KINDS succeeds if the findings begin with the KINDS, which commas separate, or if there are none and KINDS is
# "none". No stakes may overlap, so they must fit into the time that did not go into computing.
findings_are() {
	jq -r '.findings[] | "\(.kind): \(.message)"' profile.json >&2
	holds "(\"$1\" | split(\",\")) as \$kinds | (kinds + [\"none\"])[:\$kinds | length] == \$kinds" &&
		holds "([.findings[].budget_share] | add // 0) <= 1.005 - .budget.shares.computing"
}
