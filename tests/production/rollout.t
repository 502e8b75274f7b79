#!/bin/bash
test_description='The commands of the installation guide, and the main job'
# shellcheck source=tests/production/lib.sh
. "$(dirname "$0")/lib.sh"

apt() {
	apt-get -qqy "$@" >/dev/null
}

# roll_out SED-SCRIPT runs those commands of the roll-out that the script leaves.
roll_out() {
	local line
	while read -r line <&5; do
		(cd /root && eval "$line") || return
	done 5< <(guide_commands admin/install.md 'Roll out' | sed "$1")
}

# Where srun cannot start Open MPI, its mpirun does.
run_lammps() {
	if [[ $SRUN_MPI == openmpi ]]; then
		job srun --mpi-profile -n2 --mpi=pmix lmp -in in.small
	else
		batch "mpirun.openmpi -n 2 lmp -in in.small" --mpi-profile -n2
	fi
}

test_expect_success 'the package installs, and init says what to do about a squashed root' '
	roll_out "/init/,\$d" &&
	test_must_fail mpi-profile init --group=adm 2>err &&
	grep "if the file server squashes root, create the store there" err
'

test_expect_success 'with the commands for the file server, the rest of the guide finds no fault' '
	guide_commands admin/install.md "A squashed root" | sh -e &&
	roll_out "1d; /Default=on/d" | tee out &&
	test "$(grep -c "^0 faults" out)" = 2 &&
	test "$(stat -fc %T /run/mpi-profile $STORE | xargs)" = "tmpfs nfs" &&
	grep "^warning *job .*squashes root" out &&
	user mpi-profile check --nodes --job >out &&
	grep "^ok *job .*has its profile and its summary" out
'

test_expect_success 'the main job has its report on the login host at once, and its summary' '
	sed "s/0 15/0 6/g; s/^run .*/run 100/" "$TESTS/programs/in.melt" >in.small &&
	run_lammps &&
	user mpi-profile show "$job" >report &&
	cat report &&
	grep "^2 ranks on 1 node, .* Open MPI" report &&
	eventually has_summary &&
	comment | grep "^mpi1:state=complete,prog=lmp,ranks=2,seen=2,"
'

test_expect_success 'the services of the timers run' '
	systemctl start mpi-profile-flush.service mpi-profile-flush-store.service
'

test_expect_success 'the node is unharmed' 'node_is_unharmed'

test_done
