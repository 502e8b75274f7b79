#!/bin/bash
test_description='diff, across a rebuild and another number of ranks'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"

SAMPLE=$TESTS/samples/profile-1.json

# version NAME RANKS [FLAG...] builds and profiles programs/versions.c, and keeps the profile as
# NAME.gz.
version() {
	build openmpi "$1" versions.c -fno-optimize-sibling-calls "${@:3}" && profile openmpi "$2" "./$1" && cp profile.gz "$1.gz"
}

# changes A B prints the sites: the call, and the calls and bytes of a rank on each side.
changes() {
	mpi-profile diff --json "$1.gz" "$2.gz" |
		jq -r '.sites[] | [.name, (.a, .b | .count + 0, .bytes + 0)] | join(" ")' | LC_ALL=C sort
}

test_expect_success 'the figures of two jobs, and their changes' '
	jq ".runs[0] |= (.ranks[] |= (.elapsed_seconds = 6) | .ranks[1].mpi_seconds = 2 |
		.sites[0] |= (.seconds = 3 | .count = 100 | .line = 90 | .module_id = \"ff\"))" "$SAMPLE" >later.json &&
	cat >expect <<-\END &&
	Job A B Change
	Ranks 2 2 +0.0%
	Time 8.00 s 6.00 s -25.0%
	Time in work 5.00 s 4.00 s -20.0%
	Core time 16.0 s 12.0 s -25.0%
	Time in MPI 37.5% 33.3% -4.2 points
	Waiting for other ranks unknown unknown -
	Parallel efficiency 0.625 0.667 +0.042
	Load balance 0.833 1.000 +0.167
	Communication 0.750 0.667 -0.083
	Speed-up from A to B: unknown, since it takes two complete profiles

	Share of core time A B Change
	Waiting 34.4% 25.0% -9.4 points
	Transfer 3.1% 8.3% +5.2 points
	Unknown 62.5% 66.7% +4.2 points

	Function Time A Time B Change Calls A Calls B
	MPI_Allreduce 2.50 s 1.50 s -1.00 s 100 50
	MPI_Send 500 ms 500 ms +0 s 1 1

	Call site Time A Time B Change Calls A Calls B Where
	MPI_Allreduce 2.50 s 1.50 s -1.00 s 100 50 heat.c:90 in residual (was line 88)
	MPI_Send 500 ms 500 ms +0 s 1 1 libhalo.so+0x2222
	END
	mpi-profile diff "$SAMPLE" later.json | tr -s " " | sed -n "/^Job/,/0x2222/p" | test_cmp expect -
'

test_expect_success 'a decrease that rounds to zero has no minus sign' '
	jq ".runs[0].ranks[] |= (.elapsed_seconds -= 1e-4)" "$SAMPLE" >close.json &&
	mpi-profile diff "$SAMPLE" close.json | tr -s " " >out &&
	grep -x "Time 8.00 s 8.00 s +0.0%" out &&
	grep -x "Parallel efficiency 0.625 0.625 +0.000" out &&
	! grep -E -- "-0\.0+(%| points|$)" out
'

test_expect_success 'sites are matched though their lines have moved and the ranks are more' '
	cat >expect <<-\END &&
	MPI_Allreduce 0 0 1 32
	MPI_Allreduce 1 16 1 16
	MPI_Allreduce 1 64 1 64
	MPI_Allreduce 10 80 30 240
	MPI_Barrier 1 0 0 0
	MPI_Bcast 0 0 1 8
	END
	version old 2 && version new 3 -DLATER &&
	changes old new | test_cmp expect - &&
	mpi-profile diff old.gz new.gz >out &&
	grep "^MPI_Allreduce .* 10  *30  *versions.c:109 in solve[.a-z0-9]* (was line 6)$" out &&
	grep "^MPI_Barrier .* in check[.a-z0-9]* (gone)$" out &&
	grep "^MPI_Bcast .* in check[.a-z0-9]* (new)$" out &&
	grep "^MPI_Allreduce .* 12  *33$" out
'

test_expect_success 'so they are with symbols alone, and what cannot be told apart is summed' '
	version plain 2 -DLATER -g0 &&
	changes old plain | test_cmp expect - &&
	version old_bare 2 -s && version new_bare 2 -DLATER -s &&
	changes old_bare new_bare | grep -x "MPI_Allreduce 10 80 31 272"
'

test_expect_success 'a job that has no profile is named' '
	fails_with 2 "missing.gz. is neither" diff old.gz missing.gz &&
	fails_with 1 "usage: mpi-profile diff" diff old.gz
'

test_done
