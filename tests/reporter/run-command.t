#!/bin/bash
test_description='mpi-profile run, with no Slurm'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"

# Prints the wait status as Python does: the exit code, or minus the signal.
ending_of() {
	python3 -c 'import subprocess, sys; print(subprocess.call(sys.argv[1:]))' "$@"
}

# Runs four ranks of three barriers, and then COMMAND on the file of one, which is "$1".
profile_and_damage() {
	user mpi-profile run --output=damaged.gz -- sh -c "
		mpirun.openmpi -n 4 ./barriers 3 && set -- \$MPI_PROFILE_SPOOL/rank.* && $1" 2>report &&
		user mpi-profile show --json damaged.gz >profile.json
}

test_expect_success 'the command keeps its input, its output and its exit status' '
	echo words >in &&
	test_expect_code 42 user mpi-profile run -- sh -c "cat; cat <&7; exit 42" <in 7<in >out 2>err &&
	printf "words\nwords\n" | test_cmp - out &&
	grep "no profile: the profiler saw no MPI program" err
'

test_expect_success 'the options of the command are its own, even without --' '
	test "$(user mpi-profile run echo --output=x -- -n)" = "--output=x -- -n"
'

test_expect_success 'a command that dies of a signal takes run with it' '
	test "$(ending_of mpi-profile run -- sh -c "kill -TERM \$\$")" = -15
'

test_expect_success 'a signal to run reaches the command' '
	{ mpi-profile run -- sh -c "trap \"exit 7\" TERM; touch ready; while :; do sleep 0.1; done" & } &&
	eventually test -e ready &&
	kill -TERM $! &&
	test_expect_code 7 wait $!
'

test_expect_success 'the command starts with the signal mask and dispositions that run was given' '
	(trap "" HUP CHLD && exec grep "^Sig[BI]" /proc/self/status) >expect &&
	(trap "" HUP CHLD && exec mpi-profile run -- grep "^Sig[BI]" /proc/self/status) >actual &&
	test_cmp expect actual
'

test_expect_success 'a command that cannot be run ends as in a shell' '
	test_expect_code 127 user mpi-profile run -- ./no-such-program 2>err &&
	grep "cannot run ./no-such-program" err &&
	test_expect_code 126 user mpi-profile run -- ./in
'

test_expect_success 'the LD_PRELOAD of the user stays, and ours is added once' '
	user env LD_PRELOAD=libm.so.6 mpi-profile run -- mpi-profile run -- printenv LD_PRELOAD >out &&
	echo "$LIBRARY:libm.so.6" | test_cmp - out
'

test_expect_success 'the directory of rank files is gone afterwards' '
	spool=$(user mpi-profile run -- sh -c "mkdir \$MPI_PROFILE_SPOOL/junk && printenv MPI_PROFILE_SPOOL") &&
	test -n "$spool" &&
	test ! -e "$spool"
'

test_expect_success 'a wrong option, or an output that cannot be written, is refused before the start' '
	test_expect_code 1 user mpi-profile run --opts=fast -- touch started 2>err &&
	grep "unknown option .fast.; valid options are depth=N (1 to 16), paused, sample and trace" err &&
	test_expect_code 1 user mpi-profile run --output=missing/x -- touch started 2>err &&
	grep "cannot write missing/x" err &&
	test_expect_code 1 user mpi-profile run --output=/dev/null -- touch started 2>err &&
	grep "must name a regular file" err &&
	test_expect_code 1 user mpi-profile run --dir=in/x -- touch started 2>err &&
	grep "cannot write in .in/x" err &&
	test_expect_code 1 user mpi-profile run 2>err &&
	grep "usage: mpi-profile run" err &&
	test ! -e started
'

test_expect_success 'without the library, the command runs unprofiled' '
	echo "Library=/missing/libmpi-profile.so" >other.conf &&
	test_expect_code 3 user env MPI_PROFILE_CONF=other.conf mpi-profile run -- sh -c "exit 3" 2>err &&
	test "$(wc -l <err)" = 1 &&
	grep "not profiling: cannot read /missing/libmpi-profile.so" err
'

test_expect_success openmpi 'the report names what ran and what it cost, in under 30 lines' '
	build openmpi known known.c &&
	profile openmpi 3 ./known >out &&
	test_must_be_empty out &&
	test "$(report_length <report)" -le 28 &&
	test "$(wc -L <report)" -le 110 &&
	grep "^MPI profile: ./known" report &&
	grep "^3 ranks on 1 node" report &&
	grep "^MPI time by rank: least" report &&
	grep -e "--all lists [0-9]* more sites" report &&
	user mpi-profile show --all profile.gz >all &&
	test "$(grep -c "^MPI_.* known.c:" all)" = "$(jq ".runs[0].sites | length" profile.json)"
'

while IFS='|' read -r what damage; do
	test_expect_success openmpi "a rank file that is $what is left out, and the profile is partial" '
		build openmpi barriers barriers.c &&
		profile_and_damage "$damage" &&
		holds ".state == \"partial\" and .damaged_files == 1 and run.ranks_seen == 3" &&
		holds "site(\"MPI_Barrier\").count == 9" &&
		grep "partial: 1 damaged or empty file" report
	'
done <<'END'
empty|: >$1
cut short|truncate -s 2100 $1
overwritten|yes | head -c 262144 >$1
changed in one byte|printf X | dd of=$1 bs=1 seek=1700 conv=notrunc
a FIFO|rm $1 && mkfifo $1
a link|mv $1 moved && ln -s $PWD/moved $1
END

test_expect_success openmpi 'rank files that a killed watcher has packed, but not removed, count once' '
	user mpi-profile run --dir=kept -- sh -c "mpirun.openmpi -n 4 ./barriers 3 && cp -r \$MPI_PROFILE_SPOOL half-packed" &&
	user sh -c "mpi-profile show --json half-packed | gzip >pack && cd half-packed &&
		ls rank.* >pack.1.list && mv ../pack pack.1.json.gz && rm \$(head -n 1 pack.1.list)" &&
	user mpi-profile show --json half-packed >profile.json &&
	holds ".state == \"complete\" and (.runs | length) == 1 and site(\"MPI_Barrier\").count == 12"
'

test_expect_success openmpi,lammps 'LAMMPS gives its bare results, and a complete profile' '
	cp "$TESTS/programs/in.melt" . &&
	user mpirun.openmpi -n 2 lmp -in in.melt -log none >bare &&
	profile openmpi 2 lmp -in in.melt -log none >profiled &&
	test "$(thermo bare | wc -l)" = 7 &&
	test_cmp <(thermo bare) <(thermo profiled) &&
	holds ".state == \"complete\" and run.program == \"lmp\" and run.ranks_seen == 2" &&
	holds "any(sites(\"MPI_Send\")[].caller; startswith(\"LAMMPS_NS::CommBrick::\"))"
'

test_done
