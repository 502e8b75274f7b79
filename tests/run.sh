#!/bin/bash
# Usage: tests/run.sh                all the ordinary tests
#        tests/run.sh TEST...        only those, such as tests/cluster/job.t or tests/unit/model_test
#        tests/run.sh --fast         those that take about a minute together, without the sanitizers
#        tests/run.sh --slow         other MPIs and Pythons, applications, AArch64, endurance, packages
#        tests/run.sh --scorecard    five rounds of the planted causes and healthy jobs, on both MPIs
#        tests/run.sh --production   virtual machines with systemd, cgroups and NFS; it takes root
#
# Installs what is missing, builds in a scratch directory, and runs each test once. If CI is set, a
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

plain=$SCRATCH/build
sanitized=$SCRATCH/sanitized
status=0

# build_both also has the scripts use the sanitized reporter. Each build has stretches on one CPU.
build_both() {
	"$tests/lib/build.sh" --sanitized "$sanitized" &
	"$tests/lib/build.sh" "$plain" ${CI:+--enable-werror}
	wait $!
	export SANITIZED_REPORTER=$sanitized/reporter/mpi-profile
}

# run_make DIRECTORY ARGUMENT... notes a failure, and lets the remaining tests run.
run_make() {
	make --no-print-directory -C "$@" || status=1
}

# results GREP-ARGUMENT... searches the files in which Automake has recorded the results.
results() {
	grep -rs --include='*.trs' "$@" "$plain/tests" "$sanitized/tests" || :
}

count() {
	results -hE "^:test-result: ($1)" | wc -l
}

echo "Building mpi-profile..."
# shellcheck disable=SC2016 # variables of make's
case ${1:-} in
--fast)
	"$tests/lib/build.sh" "$plain" CFLAGS='-g -O1'
	run_make "$plain" -j"$(nproc)" check-fast
	;;
--slow)
	"$tests/lib/build.sh" "$plain" ${CI:+--enable-werror}
	run_make "$plain" check TESTS='$(SLOW_TESTS)'
	;;
--scorecard)
	"$tests/lib/build.sh" "$plain"
	ROUNDS=${ROUNDS:-5} run_make "$plain" check TESTS=tests/slow/scorecard.t
	;;
"")
	build_both
	run_make "$sanitized" check-TESTS TESTS='$(UNIT_TESTS)'
	run_make "$plain" check-TESTS TESTS='$(QUIET_TESTS)'
	run_make "$plain" -j3 check-TESTS TESTS='$(WAITING_TESTS)'
	run_make "$plain" -j2 check-TESTS TESTS='$(BUSY_TESTS)'
	;;
*)
	build_both
	for test; do
		if [[ $test == *.t ]]; then directory=$plain; else directory=$sanitized; fi
		run_make "$directory" check-TESTS TESTS="$test"
	done
	;;
esac

# The logs go when the scratch directory does, so those of failed tests are printed.
results -lE '^:test-result: (FAIL|ERROR)' | while read -r file; do
	printf '\n==> %s\n' "tests/${file##*/tests/}" | sed 's/trs$/log/'
	cat "${file%.trs}.log"
done

passed=$(count PASS) failed=$(count 'FAIL|ERROR|XPASS') skipped=$(count 'SKIP|XFAIL')
if [[ -n ${CI:-} ]] && ((skipped)); then
	echo "In CI, a skipped test is a failure."
	status=1
fi
echo "$passed passed, $failed failed, $skipped skipped"
((passed > 0 && failed == 0 && status == 0))
