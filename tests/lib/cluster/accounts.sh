# shellcheck shell=bash
# Helpers that add accounts to the private cluster, and plant records of past jobs straight in its
# accounting database. Job 1 must have run, since its record is the model for the others.

# sql [STATEMENT] runs it, or else standard input, in the accounting database, and prints the rows.
sql() {
	mariadb --no-defaults --socket="$CLUSTER/run/db" --user="$(id -un)" --batch --raw \
		--skip-column-names --default-character-set=utf8mb4 slurm_acct_db ${1:+-e "$1"}
}

# enrol ACCOUNT USER[,USER...] adds the account, with those users.
enrol() {
	sacctmgr --immediate add account "$1" >/dev/null &&
		sacctmgr --immediate add user "$2" account="$1" >/dev/null
}

# plant COLUMN=EXPRESSION... adds a copy of job 1's record to the database, with those changes; or
# one for each row of the tables in $from. A later word overrides an earlier.
plant() {
	local -A given
	local word column values=()
	for word; do given[${word%%=*}]=${word#*=}; done
	: "${JOB_COLUMNS:=$(sql 'show columns from private_job_table' | cut -f1)}"
	for column in $JOB_COLUMNS; do values+=("${given[$column]:-model.\`$column\`}"); done
	sql "insert into private_job_table select $(IFS=, && echo "${values[*]}")
		from private_job_table as model ${from:+, $from} where model.id_job = 1 ${where:+and $where}"
}

# sql_text TEXT prints an SQL expression for the text, whatever characters it has.
sql_text() {
	echo "convert(unhex('$(printf %s "$1" | od -An -v -tx1 | tr -d ' \n')') using utf8mb4)"
}

# past_job ID USER CPUS END HOURS COMMENT [COLUMN=EXPRESSION...] plants a completed job, with 4 CPUs
# on each node. The user must be enrolled.
past_job() {
	local end start of_user="from private_assoc_table where user = '$2'"
	end=$(date -d "$4" +%s) && start=$((end - $5 * 3600)) || return
	plant "job_db_inx=$((end * 1000 + $1))" "id_job=$1" "id_user=$(id -u "$2")" \
		"id_assoc=(select id_assoc $of_user)" "account=(select acct $of_user)" \
		"time_submit=$start" "time_eligible=$start" "time_start=$start" "time_end=$end" \
		"partition='all'" id_qos=1 "tres_alloc='1=$3,4=$((($3 + 3) / 4))'" "system_comment=$(sql_text "$6")" "${@:7}"
}

# line_of_summary PROGRAM A B C [STATE [CALLS [LIBRARY]]] prints a summary. A, B and C are its three
# sums of core time, here in core-hours.
line_of_summary() {
	printf 'mpi1:state=%s,prog=%s,ranks=4,seen=4,runs=1,a=%d,b=%d,c=%d,lib=%s,top=%s' "${5:-complete}" \
		"$1" $(($2 * 3600)) $(($3 * 3600)) $(($4 * 3600)) "${7:-open-mpi-4.1.4}" "${6:-barrier:0.100}"
}

# enrol_owners COUNT enrols user1 and so on in four accounts, and lists them in the table "owners".
enrol_owners() {
	local account
	for account in 1 2 3 4; do
		enrol "project$account" "$(seq -f 'user%g' -s, "$account" 4 "$1")" || return
	done
	sql "create table owners (number int primary key) select id_assoc,
		cast(substring(user, 5) as int) as number from private_assoc_table
		where acct like 'project_' and user != ''"
}

# plant_simulated_jobs COUNT SEED plants the jobs of simulate_nodes.py.
plant_simulated_jobs() {
	enrol_owners 100 && "${BASH_SOURCE[0]%/*}/simulate_nodes.py" "$@" | sql &&
		from="simulated, owners" where="owners.number = owner" plant \
			"job_db_inx=1000 + seq" "id_job=1000 + seq" id_assoc=owners.id_assoc \
			time_submit=began time_eligible=began time_start=began "time_end=began + seconds" nodelist=node_list \
			"tres_alloc=concat('1=', node_count, ',4=', node_count)" system_comment=summary
}

# plant_many_jobs COUNT USERS PROGRAMS DAYS plants that many jobs, which ended in the last DAYS. Job
# i has 2^(i mod 11) CPUs. Of every 10 jobs, 7 have a complete profile, one a partial one, one had
# no MPI, and one was not profiled. The efficiency falls with the size, and varies with the program.
plant_many_jobs() {
	local cpus='(1 << seq % 11)' seconds='(600 + crc32(seq) % 30000)' end a b c program
	end="(unix_timestamp() - 60 - seq * $(($4 * 86400 - 120)) div $1)"
	program="(crc32(concat(seq, 'p')) % $3 * (crc32(concat(seq, 'q')) % 100) div 99)"
	a="($cpus * ($seconds - 20))"
	b="round($a * (1 - (seq % 11) * (1 + $program % 3) / 100))"
	c="round($b * (1 - (crc32($program) % 40 + crc32(concat(seq, 'r')) % 20) * (seq % 11) / 1000))"
	enrol_owners "$2" &&
		from="seq_1_to_$1, owners" where="owners.number = 1 + $program % $2" plant \
			"job_db_inx=1000 + seq" "id_job=1000 + seq" id_assoc=owners.id_assoc \
			"account=concat('project', 1 + (owners.number - 1) % 4)" \
			"partition=if($cpus > 64, 'large', 'small')" "job_name=concat('case-', seq)" \
			"time_submit=$end - $seconds" "time_eligible=$end - $seconds" \
			"time_start=$end - $seconds" "time_end=$end" \
			"tres_alloc=concat('1=', $cpus, ',4=', ($cpus + 63) div 64)" \
			"system_comment=case seq % 10 when 0 then null when 1 then 'mpi1:state=nompi' else
			concat('mpi1:state=', if(seq % 10 = 2, 'partial', 'complete'), ',prog=app', $program,
			',ranks=', $cpus, ',seen=', $cpus, ',secs=', $seconds - 20,
			',mpi=', round(1 - $c / $a, 3), ',pe=', round($c / $a, 3), ',lb=', round($c / $b, 3),
			',ce=', round($b / $a, 3), ',runs=1,a=', $a, ',b=', $b, ',c=', $c,
			',lib=', if($program % 3, 'open-mpi-4.1.4', 'mpich-4.0.2'),
			',top=', elt(1 + $program % 4, 'allreduce', 'waitall', 'alltoall', 'recv'), ':',
			round(0.7 * (1 - $c / $a), 3), '+bcast:', round(0.2 * (1 - $c / $a), 3),
			'+isend:', round(0.1 * (1 - $c / $a), 3)) end"
}
