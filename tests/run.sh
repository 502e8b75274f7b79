#!/bin/bash
# Usage: tests/run.sh [TEST...]      such as tests/cluster/job.t or tests/unit/model_test
#        tests/run.sh --slow         other MPIs and Pythons, applications, AArch64, endurance, packages
#        tests/run.sh --production   virtual machines with systemd, cgroups and NFS; it takes root
#
# Installs what is missing, builds in a scratch directory, and runs the tests. If CI is set, a
# skipped test is a failure.
set -euo pipefail

self=$(readlink -f "${BASH_SOURCE[0]}")
tests=${self%/*}

if [[ ${1:-} == --production ]]; then
	"$tests/lib/packages.sh" production
	exec "$tests/lib/scratch.py" "$tests/production/run.sh" "${@:2}"
fi
if [[ ${1:-} != _in_scratch ]]; then
	groups=(build cluster test)
	[[ ${1:-} != --slow ]] || groups+=(bench slow)
	"$tests/lib/packages.sh" "${groups[@]}"
	exec "$tests/lib/scratch.py" "$self" _in_scratch "$@"
fi
shift
# shellcheck disable=SC2016 # it is a variable of make's
[[ ${1:-} != --slow ]] || set -- '$(SLOW_TESTS)'

count() {
	find tests -name '*.trs' -exec cat {} + | grep -Ec "^:test-result: ($1)" || :
}

failed_tests() {
	grep -rlE '^:test-result: (FAIL|ERROR)' --include='*.trs' tests | sed 's/\.trs$//' || :
}

# Failed tests are counted at the end. Any other failure of make's, such as a build's, counts here.
check() {
	local before
	before=$(failed_tests)
	make --no-print-directory check "$@" || [[ $(failed_tests) != "$before" ]] || status=1
}

# The logs go with the scratch directory.
print_failed_logs() {
	failed_tests | while read -r name; do
		printf '\n==> %s\n' "$name.log"
		cat "$name.log"
	done
}

echo "Building mpi-profile..."
"$tests/lib/build.sh" "$SCRATCH/build" ${CI:+--enable-werror}
cd "$SCRATCH/build"
find tests -name '*.trs' -delete
# shellcheck disable=SC2016 # variables of make's
if (($#)); then
	check "TESTS=$*"
else
	check TESTS='$(UNIT_TESTS) $(QUIET_TESTS)'
	check -j3 TESTS='$(WAITING_TESTS)'
	check -j2 TESTS='$(BUSY_TESTS)'
fi
print_failed_logs

# The MPIs now and then crash by themselves, and a busy host stretches the times that tests measure.
mapfile -t again < <(failed_tests | sed 's/$/.t/')
if (($# == 0 && ${#again[@]} > 0 && ${#again[@]} <= 2)) && ls "${again[@]}" >/dev/null 2>&1; then
	printf '\nRunning once more, alone: %s\n' "${again[*]}"
	check "TESTS=${again[*]}"
	print_failed_logs
	remark="; run twice: ${again[*]}"
fi

passed=$(count PASS) failed=$(count 'FAIL|ERROR|XPASS') skipped=$(count 'SKIP|XFAIL')
if [[ -n ${CI:-} ]] && ((skipped)); then
	echo "In CI, a skipped test is a failure."
	status=1
fi
echo "$passed passed, $failed failed, $skipped skipped${remark:-}"
((passed > 0 && failed == 0)) && exit "${status:-0}"
