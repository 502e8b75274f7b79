#!/bin/bash
test_description='show --mpip, and the variable MPIP'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"

SAMPLE=$TESTS/samples/profile-1.json

headings() {
	sed -n 's/^@--- \([^(:]*[^ (:-]\).*/\1/p' | paste -sd,
}

# section TITLE prints its rows, with single spaces.
section() {
	sed -n "/^@--- $1/,/^@--- /p" | tail -n +4 | head -n -2 | tr -s " " | sed 's/^ //; s/ $//'
}

# The layout is that of mpiP 3.5. The figures follow from those of the sample.
test_expect_success 'the verbose report' '
	cat >expect <<-\END &&
	@ mpiP
	@ Command : ./heat 512 $
	@ Version                  : 3.5.0
	@ Start time               : 2023 11 14 22:13:20
	@ Stop time                : 2023 11 14 22:13:28
	@ Timer Used               : mpi-profile
	@ MPIP env var             : [null]
	@ Collector Rank           : 0
	@ Collector PID            : 0
	@ Final Output Dir         : .
	@ Report generation        : Single collector task
	@ Profile state            : partial, 2 of 2 ranks seen
	@ MPI Task Assignment      : 0 n1
	@ MPI Task Assignment      : 1 n2

	@--- MPI Time (seconds) ---------------------------------------------------
	Task    AppTime    MPITime     MPI%
	   0          8          2    25.00
	   1          8          4    50.00
	   *         16          6    37.50
	@--- Callsites: 2 ---------------------------------------------------------
	 ID Lev File/Address        Line Parent_Funct             MPI_Call
	  1   0 heat.c                88 residual                 Allreduce
	  2   0 0x2222                   [unknown]                Send
	@--- Aggregate Time (top twenty, descending, milliseconds) ----------------
	Call                 Site       Time    App%    MPI%      Count    COV
	Allreduce               1      5e+03   31.25   83.33        200   0.85
	Send                    2      1e+03    6.25   16.67          2   0.00
	@--- Aggregate Sent Message Size (top twenty, descending, bytes) ----------
	Call                 Site      Count      Total       Avrg  Sent%
	Send                    2          2   6.44e+09   3.22e+09 100.00
	Allreduce               1        200    1.6e+03          8   0.00
	@--- Callsite Time statistics (all, milliseconds): 3 ----------------------
	Name              Site Rank  Count      Max     Mean      Min   App%   MPI%
	Allreduce            1    0    100      nan       10      nan  12.50  50.00
	Allreduce            1    1    100      nan       40      nan  50.00 100.00
	Allreduce            1    *    200      500       25        1  31.25  83.33

	Send                 2    0      2      nan      500      nan  12.50  50.00
	Send                 2    *      2      750      500      250   6.25  16.67
	@--- Callsite Message Sent statistics (all, sent bytes) -------------------
	Name              Site Rank   Count       Max      Mean       Min       Sum
	Allreduce            1    0     100       nan         8       nan       800
	Allreduce            1    1     100       nan         8       nan       800
	Allreduce            1    *     200         8         8         8      1600

	Send                 2    0       2       nan 3.221e+09       nan 6.442e+09
	Send                 2    *       2 3.221e+09 3.221e+09 3.221e+09 6.442e+09
	@--- End of Report --------------------------------------------------------
	END
	mpi-profile show --mpip "$SAMPLE" >out &&
	test "$(grep -cx -e "-\{75\}" out)" = 14 &&
	grep -v -e "^---" -e "^@ MPIP Build date          : " out | sed "s/ \$/ \$/" | test_cmp expect -
'

test_expect_success 'the concise report' '
	cat >expect <<-\END &&
	@--- Task Time Statistics (seconds) ---------------------------------------
	                     AppTime           MPITime   MPI%   App Task   MPI Task
	Max                 8.000000          4.000000                 0          1
	Mean                8.000000          3.000000
	Min                 8.000000          2.000000                 0          0
	Stddev              0.000000          1.414214
	Aggregate          16.000000          6.000000  37.50
	@--- Callsite Time statistics (all callsites, milliseconds): 2 ------------
	Name              Site   Tasks       Max      Mean       Min MaxRnk MinRnk
	Allreduce            1       2      4000      2500      1000      1      0
	Send                 2       1      1000      1000      1000      0      0
	@--- Callsite Message Sent statistics (all callsites, sent bytes): 2 ------
	Name              Site   Tasks       Max      Mean       Min MaxRnk MinRnk
	Send                 2       1 6.442e+09 6.442e+09 6.442e+09      0      0
	Allreduce            1       2       800       800       800      0      0
	END
	MPIP=-c mpi-profile show --mpip "$SAMPLE" >out &&
	test "$(headings <out)" = "Task Time Statistics,Aggregate Time,Aggregate Sent Message Size,Callsites,Callsite Time statistics,Callsite Message Sent statistics,End of Report" &&
	sed -n "/^---/d; /^@--- End/d; /^@--- Task/,/^Aggregate/p; /^@--- Callsite Time/,\$p" out | test_cmp expect -
'

test_expect_success '-d drops the detail, -t the rows of ranks below it, and -e the exponents' '
	test "$(MPIP=-d mpi-profile show --mpip "$SAMPLE" | headings)" = "MPI Time,Aggregate Time,Aggregate Sent Message Size,End of Report" &&
	MPIP="-t 50.5" mpi-profile show --mpip "$SAMPLE" | section "Callsite Time" | cut -d" " -f1,3 >out &&
	test "$(paste -sd, out)" = "Allreduce 1,Allreduce *,,Send *" &&
	MPIP=-e mpi-profile show --mpip "$SAMPLE" | grep "^Allreduce  *1  *5000.000 "
'

test_expect_success 'MPIP is read as getopt would, and what is wrong or ignored is named' '
	MPIP="-c -t 10" mpi-profile show --mpip "$SAMPLE" | grep -v "env var" >expect &&
	for text in "-ct10" "-t,10,-c" "$(printf " -c\t-t 10\r")"; do
		MPIP=$text mpi-profile show --mpip "$SAMPLE" | grep -v "env var" | test_cmp expect - || return 1
	done &&
	MPIP="-y -f /tmp/-c -p" mpi-profile show --mpip "$SAMPLE" 2>err | grep "MPI Time (seconds)" &&
	grep "ignoring -y -f -p in MPIP" err &&
	MPIP="-k x" fails_with 1 "-k in MPIP needs a number" show --mpip "$SAMPLE" &&
	MPIP=-t100 fails_with 1 "-t in MPIP needs a number" show --mpip "$SAMPLE"
'

test_expect_success 'a real run has the extremes of each rank, and the sections for files and windows' '
	build openmpi grid grid.c &&
	profile openmpi 6 ./grid &&
	mpi-profile show --mpip profile.gz | section "Callsite Message Sent" | grep ^Sendrecv | cut -d" " -f3- >out &&
	{ printf "%s 20 200 150 100 3000\n" 0 1 2 3 4 5 && echo "* 120 200 150 100 1.8e+04"; } | test_cmp - out &&
	mpicc.openmpi -g -o every_call "$TESTS"/programs/every_call/*.c &&
	profile openmpi 3 ./every_call &&
	mpi-profile show --mpip profile.gz >out &&
	section "Aggregate I.O" <out | cut -c1-5 | uniq | test_cmp <(echo File_) - &&
	section "Callsite RMA" <out | grep "^Put " &&
	test "$(section "Aggregate Time" <out | wc -l)" = 20
'

test_expect_success 'the -k and -c of a job keep its stacks and choose its report, and a smaller -k joins them' '
	build openmpi faults faults.c -pthread -O0 &&
	MPIP="-k 3 -c" profile openmpi 2 ./faults serial &&
	mpi-profile show --mpip profile.gz >out &&
	grep "^@--- Task Time" out &&
	test "$(section "Aggregate Time" <out | awk "/^Isend/ { print \$6 }" | sort -n | xargs)" = "4 80" &&
	section Callsites <out | cut -d" " -f2,5- | xargs | grep "0 exchange Isend 1 halo 2 balanced" &&
	for depth in 2 0; do
		MPIP=-k$depth mpi-profile show --mpip profile.gz >out &&
		test "$(section "Aggregate Time" <out | awk "/^Isend/ { print \$6 }")" = 84 || return 1
	done &&
	lacks out -e COV -e Callsites
'

test_expect_success 'with -o, a job starts paused' '
	build openmpi barriers barriers.c &&
	MPIP=-o profile openmpi 2 ./barriers 3 &&
	holds "sites(\"MPI_Barrier\") == [] and run.ranks[0].paused_seconds > 0"
'

test_done
