#!/bin/bash
# The records are planted in the database, and read through the real slurmdbd and sacct.
test_description='list and site over past jobs: periods, selection, exports and bad input'
needs_cluster=yes
needs_conda_package=geckodriver
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
# shellcheck source=tests/lib/cluster/accounts.sh
. "$TESTS/lib/cluster/accounts.sh"

command -v promtool >/dev/null && test_set_prereq promtool
look_for_browsers

export TZ=CET-1CEST,M3.5.0,M10.5.0/3
MARCH=(-S 2025-03-01 -E 2025-04-01)
APRIL=(-S 2025-04-01 -E 2025-05-01)
MAY=(-S 2025-05-01 -E 2025-06-01)
JUNE=(-S 2025-06-01 -E 2025-07-01)
NAMES=('a|b' $'two\nlines' $'\033[2Jescape' '<img src=x onerror=alert(1)>"&amp;' '=1+1' ' @SUM(A1),"x"' '{{>head.html}}é')

# In March, complete jobs lose 16 + 8 + 64 + 4 = 92 of 40 + 32 + 160 + 8 = 240 core-hours in MPI. Only
# job 12 has a budget, by which it wastes 8 of its 40 core-hours on waiting, and 20 outside its runs.
plant_march() {
	past_job 11 nobody 4 "2025-03-03 12:00" 10 "$(line_of_summary lmp 40 40 24)" time_eligible=0 &&
		past_job 12 nobody 8 "2025-03-04 12:00" 5 "$(line_of_summary %57rf 32 24 24 complete wait:0.250),budget=250:200:0:0:0:0:0:550,excused=0:0:0:0:0:0:0:50,find=outside_mpi" state=5 &&
		past_job 13 daemon 16 "2025-03-12 12:00" 10 "$(line_of_summary lmp 160 112 96 complete allreduce:0.400 mpich-4.0.2),wait=0.150" \
			"partition='big'" &&
		past_job 14 bin 8 "2025-03-30 23:30" 1 "" "admin_comment='$(line_of_summary lmp 8 8 4)'" "system_comment='burst buffer'" &&
		past_job 15 bin 10 "2025-03-13 12:00" 6 "$(line_of_summary lmp 50 50 1 partial)" state=6 &&
		past_job 16 bin 10 "2025-03-13 12:00" 2 "$(line_of_summary gmx 20 20 1)" "tres_alloc='1=10,4=3,$GPU=2'" &&
		past_job 17 bin 1 "2025-03-13 12:00" 2 "mpi1:state=complete,prog=solo,ranks=1,mpi=0.010,later=1" &&
		past_job 18 daemon 10 "2025-03-13 12:00" 3 mpi1:state=nompi &&
		past_job 19 daemon 10 "2025-03-13 12:00" 1 "" &&
		past_job 20 daemon 10 "2025-03-13 12:00" 1 "" "admin_comment='JS1:H4sI|x\nmpi1:state=nompi'" &&
		past_job 21 daemon 10 "2025-03-13 12:00" 1 "mpi1:state=complete,prog=lmp,pe=0.100,a=36000,b=3" &&
		past_job 22 daemon 10 "2025-03-13 12:00" 1 "$(line_of_summary lmp 10 20 30)" &&
		past_job 23 daemon 1 "2025-03-13 12:00" 0 "" state=4 "tres_alloc=''"
}

# rows COMMAND OPTION... prints the rows on one line.
rows() {
	mpi-profile "$@" -nP | xargs -d '\n'
}

in_march() {
	rows list -a "${MARCH[@]}" -o JobID "$@"
}

is_refused() {
	fails_with 1 "$1" "${@:2}" && grep "^mpi-profile: error: " err
}

has_ended_in_accounting() {
	test "$(comment 1 State)" = COMPLETED
}

test_expect_success 'accounting has a past' '
	sql "insert into tres_table (creation_time, id, type, name) values (1, 1001, \"gres\", \"gpu\")" && GPU=1001 &&
	stop_daemon slurmdbd && "$TESTS/lib/cluster/cluster.sh" restart slurmdbd &&
	job srun true &&
	enrol physics nobody,daemon && enrol chemistry bin &&
	eventually has_ended_in_accounting &&
	plant_march
'

test_expect_success 'site says what was lost and why, and ranks apart what cannot be compared' '
	cat >expect <<-\END &&
	12 jobs ended from 2025-03-01T00:00:00 to 2025-04-01T00:00:00, and held 400 core-hours.

	Coverage 67.5% profiled, 15.0% partial, 7.5% without MPI, 10.0% not profiled
	Wasted 112 of the 248 core-hours that 4 complete jobs held
	 Waiting 7.1% ranks waited in MPI for other ranks
	 Outside MPI runs 17.9% the launch, other steps, and nodes without ranks
	 In MPI 75.0% by older summaries, which have no budget
	Main causes outside_mpi 25.0%
	Lost in MPI 92.0 of the 240 core-hours measured in 4 complete jobs: efficiency 0.617
	 39.1% by the load balance, 60.9% by the communication efficiency
	Waiting 15.0% of the ranks'"'"' time, for other ranks
	Calls MPI_Allreduce 26.7%, MPI_Wait 3.3%, MPI_Barrier 2.0%
	Libraries open-mpi-4.1.4 51.2%, mpich-4.0.2 48.8%
	Skipped 1 foreign and 2 damaged comments; those jobs count as not profiled

	Complete profiles
	User Jobs CoreHours Wasted WastedOn Finding Efficiency Profiled Calls
	daemon 1 160 64.0 mpi 0.600 69.6% MPI_Allreduce
	nobody 2 80.0 44.0 outside_runs+mpi outside_mpi 0.667 100.0% MPI_Wait+MPI_Barrier
	bin 1 8.00 4.00 mpi 0.500 33.3% MPI_Barrier

	Partial profiles: jobs that were killed, or that lack ranks
	User Jobs CoreHours Wasted WastedOn Finding Efficiency Profiled Calls
	bin 1 60.0 49.0 mpi 0.020 33.3% MPI_Barrier

	Jobs with GPUs: only the hosts'"'"' side is measured
	User Jobs CoreHours Wasted WastedOn Finding Efficiency Profiled Calls
	bin 1 20.0 19.0 mpi 0.050 33.3% MPI_Barrier

	MPI without an efficiency, such as worlds of one rank
	User Jobs CoreHours Wasted WastedOn Finding
	bin 1 2.00 unknown

	Jobs in which no MPI was seen
	User Jobs CoreHours
	daemon 1 30.0

	Jobs that were not profiled
	User Jobs CoreHours
	daemon 4 40.0
	END
	user mpi-profile site "${MARCH[@]}" | tr -s " " | sed "s/ $//" | test_cmp expect -
'

test_expect_success 'it groups by account, program, partition, size, week and day' '
	by() { rows site "${MARCH[@]}" -o Name,Lost --by "$@" | sed "s/\.000000//g"; } &&
	test "$(by Accounts)" = "physics|88 chemistry|4" &&
	test "$(by program)" = "lmp|84 Wrf|8" &&
	test "$(by partition)" = "big|64 all|28" &&
	test "$(by size)" = "9-16 cores|64 5-8 cores|12 3-4 cores|16" &&
	test "$(by week --sort=name)" = "2025-W10|24 2025-W11|64 2025-W13|4" &&
	test "$(TZ=EET-3 by day --sort=-name --top=1)" = "2025-03-31|4" &&
	test "$(by user --kind=GPU)" = "bin|19"
'

test_expect_success 'the JSON of both has the names that scripts rely on' '
	mpi-profile site "${MARCH[@]}" --json | satisfies ".skipped == {foreign: 1, damaged: 2} and
		(.groups[0] | {name, jobs, core_hours, lost_core_hours, efficiency}) ==
		{name: \"daemon\", jobs: 1, core_hours: 160, lost_core_hours: 64, efficiency: 0.6} and
		[.worst_jobs[].id] == [\"13\", \"12\", \"11\", \"14\"] and .apart.nompi[0].lost_core_hours == null" &&
	mpi-profile list -j 11,17 --json | satisfies "[.jobs[] | {id, user, program, efficiency, lost_core_hours}] ==
		[{id: \"11\", user: \"nobody\", program: \"lmp\", efficiency: 0.6, lost_core_hours: 16},
		{id: \"17\", user: \"bin\", program: \"solo\", efficiency: null, lost_core_hours: null}]"
'

test_expect_success 'the waste is there to ask for, and the default columns for scripts are without it' '
	test "$(in_march -j 11,12 --sort=jobid -o Wasted,WastedOn,BudgetOutsideRuns | sed "s/\.000000//g")" = \
		"11|16|mpi| 12|28|outside_runs+waiting|0.550" &&
	for form in -P -p --csv; do
		test "$(mpi-profile list -j 12 $form | head -n 1 | tr -cs "[:alpha:]" " " | xargs)" = \
			"JobID User Program NCPUS Elapsed MPI Efficiency Lost Cause Notes" &&
		test "$(mpi-profile site "${MARCH[@]}" $form | sed -n 1p | tr -cs "[:alpha:]" " " | xargs)" = \
			"Name Kind Jobs CoreHours Lost Efficiency Cause Profiled Calls Libraries" || return 1
	done &&
	test "$(mpi-profile list -n -j 12 | xargs)" = "12 nobody Wrf 8 05:00:00 unknown 0.750 8.00 outside_mpi" &&
	mpi-profile list -j 12 | grep "28.0  *outside_runs+waiting  *outside_mpi"
'

test_expect_success 'list selects as sacct does, whatever the environment tells that' '
	test "$(SACCT_FORMAT=State SLURM_TIME_FORMAT=relative in_march --sort=jobid)" = "11 12 13 14 15 16 17 18" &&
	test "$(rows list "${MARCH[@]}" -ubin -u daemon -XoJobID --sort JobID)" = "13 14 15 16 17 18" &&
	test "$(in_march -A chemistry -s cd --sort=jobid)" = "14 16 17" &&
	test "$(in_march -r big -q normal -M private)" = 13 &&
	test "$(in_march --state=TIMEOUT,F)" = "12 15" &&
	test "$(in_march --kind=unprofiled --sort=-jobid)" = "22 21 20 19" &&
	mpi-profile list -a >out 2>err && test_must_be_empty out && grep "no such job has ended since" err
'

test_expect_success 'it sorts, with the unknown last, and has thresholds' '
	test "$(in_march --sort -Lost,JobID)" = "13 15 16 11 12 14 17 18" &&
	test "$(in_march --sort=user,-eff --top=3)" = "14 16 15" &&
	test "$(in_march --max-efficiency=60% --min-efficiency=0.5 --sort=jobid)" = "11 13 14" &&
	test "$(in_march --min-nodes=4) $(in_march --min-cpus=11) $(in_march --min-core-hours=60.5)" = "13 13 13"
'

test_expect_success 'its output options are those of sacct' '
	mpi-profile list -j 15 -o jobid,END,elapsed,Eff -o notes -p >out &&
	printf "%s\n" "JobID|End|Elapsed|Efficiency|Notes|" "15|2025-03-13T12:00:00|06:00:00|0.020|partial|" | test_cmp - out &&
	test "$(rows list -j 18 -o JobID,Lost,Kind --delimiter=";")" = "18;;nompi" &&
	test "$(mpi-profile list -n -j 18 -o JobID,Lost,User%5 | xargs)" = "18 unknown da..." &&
	mpi-profile list -a "${MARCH[@]}" 2>&1 >/dev/null | grep "skipped 1 foreign and 2 damaged"
'

test_expect_success 'a job counts in the period in which it ended, also at midnight' '
	past_job 31 nobody 1 "2025-04-01 00:00" 48 mpi1:state=nompi &&
	past_job 32 nobody 1 "2025-05-02 00:00" 2400 mpi1:state=nompi &&
	past_job 33 nobody 1 "2025-04-02 00:00" 1 "" state=1 time_end=0 &&
	test "$(in_march --kind=nompi)" = 18 &&
	test "$(rows list -a "${APRIL[@]}" --kind=all -o JobID,CoreHours)" = "31|48.000000" &&
	test "$(rows list -a "${APRIL[@]}" --kind=all -o JobID -s R,CD)" = 31 &&
	test "$(rows list -a "${MAY[@]}" -o JobID,Elapsed)" = "32|100-00:00:00"
'

test_expect_success 'a job that is heterogeneous, or has changed its size, counts once with all its CPUs' '
	for day in 10 11; do
		past_job 42 nobody 8 "2025-04-$day 12:00" 1 "" het_job_id=41 het_job_offset=1 &&
		past_job 41 nobody 4 "2025-04-$day 12:00" 1 "$(line_of_summary both 12 12 $day)" het_job_id=41 het_job_offset=0 || return 1
	done &&
	past_job 44 nobody 1 "2025-04-13 12:00" 1 "$(line_of_summary unbound 8 8 4)" het_job_id=44 het_job_offset=0 &&
	past_job 45 nobody 1 "2025-04-13 12:00" 1 "" het_job_id=44 het_job_offset=1 &&
	past_job 43 nobody 8 "2025-04-12 10:00" 2 "" state=8192 &&
	past_job 43 nobody 4 "2025-04-12 11:00" 1 "$(line_of_summary less 20 20 15)" &&
	rows list -a -S 2025-04-05 -E 2025-05-01 --kind=all -o JobID,NCPUS,CoreHours,Lost | sed "s/\.000[0-9]*//g" >out &&
	test "$(cat out)" = "41+0|12|12|2 41+0|12|12|1 43|8|20|5 44+0|2|2|1"
'

test_expect_success 'names with a delimiter, a newline, an escape, markup or a formula are whole in JSON' '
	for i in "${!NAMES[@]}"; do
		program=$(printf %s "${NAMES[i]}" | od -An -v -tx1 | tr -d "\n" | tr " " %) &&
		past_job "5$i" nobody 4 "2025-05-1$i 12:00" 10 "$(line_of_summary "$program" 40 40 "$i")" \
			"job_name=$(sql_text "${NAMES[i]}")" || return 1
	done &&
	odd() { mpi-profile "$@" -S 2025-05-05 -E 2025-06-01 -a; } &&
	odd list --json >list.json && odd site --by=program --json >site.json &&
	satisfies "[.jobs[].name] == \$ARGS.positional and [.jobs[].program] == \$ARGS.positional" --args "${NAMES[@]}" <list.json &&
	satisfies "[.groups[].name] == \$ARGS.positional" --args "${NAMES[@]}" <site.json &&
	lacks list.json "[^ -~]" && lacks site.json "[^ -~]"
'

test_expect_success 'they cannot add a line or a field, or drive a terminal' '
	odd list -n -o all >out && odd list -nP -o JobName,Program >parsable && odd site --by=program >>out &&
	test "$(grep -c "^5" out) $(wc -l <parsable) $(tr -cd "|" <parsable)" = "7 7 |||||||" &&
	test "$(head -n 3 parsable | cut -d"|" -f1 | xargs -d "\n")" = "a\x7cb two?lines ?[2Jescape" &&
	lacks out "[[:cntrl:]]" && lacks parsable "[[:cntrl:]]"
'

test_expect_success 'in CSV, they are cells that a spreadsheet does not evaluate' '
	odd list --csv -o JobName,Lost >list.csv && odd site --by=program --csv -o Name,Lost >site.csv &&
	for file in list.csv site.csv; do
		python3 - $file "${NAMES[3]}" <<-\END || return 1
		import csv, sys
		rows = list(csv.reader(open(sys.argv[1], encoding="utf-8")))[1:]
		assert [float(lost) for _, lost in rows] == [40, 39, 38, 37, 36, 35, 34], rows
		assert [name for name, _ in rows[3:6]] == [sys.argv[2], "\x27=1+1", "\x27 @SUM(A1),\"x\""], rows
		END
	done
'

test_expect_success promtool 'promtool accepts the metrics, which have the figures' '
	odd site --by=program --prometheus >odd.prom && promtool check metrics <odd.prom &&
	test "$(grep ^mpi_profile_jobs odd.prom | sort -u | wc -l)" = 7 &&
	mpi-profile site -S 2020-01-01 -E 2020-01-02 --prometheus | promtool check metrics &&
	mpi-profile site "${MARCH[@]}" --prometheus >march.prom && promtool check metrics <march.prom &&
	grep -Fx "mpi_profile_lost_core_seconds{user=\"daemon\",kind=\"complete\"} $((64 * 3600))" march.prom &&
	grep -Fx "mpi_profile_coverage_ratio{state=\"partial\"} 0.15" march.prom &&
	lacks march.prom "^mpi_profile_efficiency.*nompi"
'

# On each of twelve days, one of three users has a job on the nodes c1 to c4, of which c3 is slow. The last
# job takes twice as long as the others.
plant_june() {
	local day hours users=(nobody daemon bin)
	for day in {1..12}; do
		hours=$((day == 12 ? 2 : 1))
		past_job $((600 + day)) "${users[day % 3]}" 16 "2025-06-$day 12:00" $hours \
			"$(line_of_summary wave $((16 * hours)) $((16 * hours)) 12),secs=$((3600 * hours)),args=1,build=1,calls=9,bytes=9,nodes=4,slow=c3:1.25" \
			"nodelist='c[1-4]'" || return
	done
}

test_expect_success 'the pages are made' '
	mpi-profile site "${MARCH[@]}" --html >march.html &&
	mpi-profile site -S 2020-01-01 -E 2020-01-02 --html >empty.html &&
	odd site --html >odd.html && odd list --html >list.html &&
	plant_june && mpi-profile site "${JUNE[@]}" --html >june.html &&
	plant_many_jobs 3000 30 50 200 &&
	for form in html json; do
		mpi-profile site -S now-30weeks --$form >many.$form &&
		mpi-profile nodes "${JUNE[@]}" --$form >nodes.$form &&
		mpi-profile history "${JUNE[@]}" -u nobody --$form >history.$form || return 1
	done
'

for browser in chromium firefox; do
	test_expect_success browsers "$browser: each control works and shows the JSON's values, and nothing is clipped" '
		drive past_jobs $browser "${NAMES[@]:3}"
	'
done

test_expect_success 'the page of list has 2,000 jobs unless --top says otherwise, and says how many it leaves out' '
	mpi-profile list -a -S now-30weeks --html >out && test "$(grep -c "mpi-profile show" out)" = 2000 &&
	grep -q "There are 700 more" out &&
	mpi-profile list -a -S now-30weeks --html --top=0 >out && test "$(grep -c "mpi-profile show" out)" = 2700
'

test_expect_success 'on a terminal, a slow query shows progress, which is erased' '
	provide sacct sh -c "\"sleep 1; exec $(command -v sacct) \\\"\\\$@\\\"\"" sh &&
	test_when_finished "rm \"\$SCRATCH/bin/sacct\"" &&
	script -qec "mpi-profile site ${MARCH[*]} >out" /dev/null </dev/null >screen &&
	grep -a "Waiting for sacct: 0 s.*$(printf "\r\033").K$" screen &&
	tr -s " " <out | sed "s/ $//" | test_cmp expect - &&
	mpi-profile site "${MARCH[@]}" 2>err >out && test_must_be_empty err
'

test_expect_success 'what is wrong in a command line is named' '
	is_refused "Invalid time.*yesterweek; write a time as" site -S yesterweek &&
	is_refused "no-such-user" list -u no-such-user &&
	is_refused "after end time" site -S 2025-04-01 -E 2025-03-01 &&
	is_refused "unknown field .Colour.; the fields are JobID, " list -o JobID,Colour &&
	is_refused "unknown field .JobID" site --sort=JobID &&
	is_refused "--by takes user" site --by=node &&
	is_refused "unknown kind .bad" list --kind=bad &&
	is_refused "between 0 and 1" list --max-efficiency=50 &&
	is_refused "more than one form" site --json --csv
'

test_expect_success 'a query that fails is an error, never an empty period' '
	provide sacct sh -c "\"$(command -v sacct) \\\"\\\$@\\\" | head -c 500\"" sh &&
	is_refused "cannot understand what sacct has printed" site "${MARCH[@]}" &&
	rm "$SCRATCH/bin/sacct" &&
	stop_daemon slurmdbd &&
	is_refused "sacct has failed: .*Connection refused" site --json
'

test_done
