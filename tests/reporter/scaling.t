#!/bin/bash
test_description='scaling, and the speed-up in diff, on programs that follow a known curve'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"

# measure NAME RANKS ARGUMENT... leaves the profile of amdahl in the file NAME.
measure() {
	profile openmpi "$2" ./amdahl "${@:3}" 2>/dev/null && mv profile.gz "$1"
}

# A tenth of the program is serial.
follows_amdahl() {
	mpi-profile scaling "$@" | tee text >&2 && mpi-profile scaling --json "$@" >scaling.json &&
		satisfies 'all(.jobs[]; (1 / (0.1 * .ranks + 0.9)) as $true | .cpus == .ranks and
			(.scaling_efficiency | near($true; 0.05)) and (.speedup / .ranks | near($true; 0.05))) and
			(.serial_share | near(0.1; 0.02)) and .recommended.ranks == 2' <scaling.json
}

test_expect_success 'a serial phase gives the curve of Amdahl, and is named as waiting' '
	build openmpi amdahl amdahl.c &&
	for ranks in 1 2 4 8; do measure root$ranks $ranks root 0.24 2.16 || return 1; done &&
	follows_amdahl root4 root1 root8 root2 &&
	satisfies "[.jobs[].id] == [\"root1\", \"root2\", \"root4\", \"root8\"] and .limit == \"waiting\" and
		(.repeated_work_seconds | below(0.03))" <scaling.json &&
	grep "^Recommended: 2 ranks on 2 CPUs" text
'

test_expect_success 'work that every rank repeats gives the same curve, though each job looks efficient' '
	for ranks in 2 4 8; do measure all$ranks $ranks all 0.24 2.16 || return 1; done &&
	holds ".efficiency.parallel > 0.9" &&
	follows_amdahl root1 all2 all4 all8 &&
	satisfies ".limit == \"work\" and (.repeated_work_seconds | near(0.24; 0.03))" <scaling.json &&
	xargs -0 <text | tr "\n" " " | grep "repeated by every rank.* before the MPI_Barrier at amdahl.c:$(line_of amdahl.c "MPI_Barrier(")"
'

test_expect_success '--weak takes the problem to grow with the size' '
	measure weak1 1 all 0 0.5 && measure weak4 4 all 0.125 2 &&
	mpi-profile scaling --weak --json weak1 weak4 |
	satisfies ".weak and (.jobs[1] | (.scaling_efficiency | near(0.8; 0.05)) and (.speedup | near(3.2; 0.2)))"
'

test_expect_success 'diff has the speed-up and the time in work' '
	mpi-profile diff --json root1 all4 |
	satisfies "(.speedup | near(2.4 / 0.78; 0.15)) and (.a.work_seconds | near(2.4; 0.05)) and (.b.work_seconds | near(0.78; 0.05))" &&
	mpi-profile diff root1 all4 >text && grep "^Time in work  *2.4" text && grep "^Speed-up from A to B: [23]\." text
'

test_expect_success 'jobs that cannot be compared, and too few, get a message that names the cause' '
	cp amdahl other && profile openmpi 2 ./other all 0 0.1 &&
	fails_with 1 "different programs, amdahl and other" scaling root1 profile.gz &&
	fails_with 1 "its profile is partial" scaling root1 "$TESTS/samples/profile-1.json" &&
	fails_with 1 "the same size, 2 ranks" scaling root2 all2 &&
	fails_with 1 "too few jobs" scaling root1
'

test_done
