# shellcheck shell=bash
# Helpers for the tests that run programs/budget.c, whose output they expect in the file "out", and
# its profile in profile.json.

BUDGET_FLAGS=(-D_GNU_SOURCE -fopenmp)
FIRST_CPU=$(taskset -cp $$ | grep -Eo ': [0-9]+' | cut -c3-)

# Threads that spin while they have nothing to do would look busy.
export OMP_WAIT_POLICY=passive

# holds_beside_truth CONDITION is `holds`, in which $truth is the list of what the ranks have measured
# themselves, `total(f)` is a sum over that list, and $elapsed is the longest rank's time.
holds_beside_truth() {
	local truth
	truth=$(grep '^{' out | jq -cs 'sort_by(.rank)') && echo "$truth" >&2 &&
		holds "$truth as \$truth | ([\$truth[].elapsed] | max) as \$elapsed |
			def total(f): [\$truth[] | f] | add; $1"
}

# share_is SHARE CORE-SECONDS succeeds if that share of the budget is within 5 points of the truth, which
# is an expression for holds_beside_truth. The whole is at least the run on all of the job's CPUs, since
# Slurm rounds the job's time.
share_is() {
	holds_beside_truth "(($2) / ([.budget.core_seconds, \$elapsed * (.allocation.cpus // 0)] | max)) as \$share |
		([\"$1\", .budget.shares.$1, \$share] | debug) as \$logged | .budget.shares.$1 | near(\$share; 0.05)"
}

# first_finding_is KIND [PATTERN...] succeeds if the text of the first finding has each pattern too.
first_finding_is() {
	local pattern
	jq -r '.findings[] | "\(.kind): \(.message)"' profile.json >&2
	holds "kinds[0] == \"$1\"" || return
	for pattern in "${@:2}"; do
		jq -r '.findings[0].message' profile.json | grep -Eqe "$pattern" || return
	done
}

# report_says PATTERN succeeds if the report has the pattern, wherever its lines are broken.
report_says() {
	tr -s ' \n' ' ' <report | grep -Eqe "$1"
}
