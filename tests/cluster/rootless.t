#!/bin/bash
test_description='mpi-profile run across nodes, on a cluster that lacks the plugin'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq openmpi || skip_script "Open MPI is not installed"
# shellcheck source=tests/lib/cluster/halo.sh
. "$TESTS/lib/cluster/halo.sh"

RUN="mpi-profile run --output=profile.gz --"
export MPI_PROFILE_CONF=$CONFIG

has_greetings_on_both_nodes() {
	user mpi-profile show --json profile.gz >profile.json && rm profile.gz && has_greetings_figures &&
		holds "[run.ranks[].host] | unique | length == $HOST_COUNT" &&
		prints_nothing find . -name "mpi-profile.*"
}

# Prints the directory of rank files that `run` has named in err.
left_directory() {
	sed -n "s/.*if this is killed before its report, run: mpi-profile show '\(.*\)'/\1/p" err
}

test_expect_success 'run -- srun, from a login node' '
	build $SRUN_MPI greetings greetings.c &&
	build_for_mpirun greetings &&
	build $SRUN_MPI halo halo.c &&
	: >"$CLUSTER/etc/plugstack.conf" &&
	job $RUN srun -N2 -n8 $PMI ./greetings &&
	grep -x "total 196" out &&
	grep "^8 ranks on $HOST_COUNT node" err &&
	has_greetings_on_both_nodes
'

test_expect_success 'run -- mpirun, in a batch job' '
	batch "$RUN mpirun.openmpi openmpi/greetings" -N2 -n8 &&
	has_greetings_on_both_nodes
'

test_expect_success 'run -- srun, in a job with --export=NONE' '
	batch "export MPI_PROFILE_CONF=$CONFIG
		$SCRATCH/bin/$RUN $(command -v srun) $PMI $(command -v env) HOME=$PWD $(env | grep ^OMPI_ | xargs) ./greetings" \
		-N2 -n8 --export=NONE &&
	has_greetings_on_both_nodes
'

# As ssh would, this starts the daemon on the other host with none of the caller's environment.
test_expect_success namespaces 'run -- mpirun --host, where no environment is passed on' '
	install /dev/stdin remote-shell <<-END &&
	#!/bin/sh
	host=\$1
	shift
	exec env -i SLURM_CONF=$SLURM_CONF $(command -v srun) --quiet -w \$host $(command -v env) -i PATH=/usr/bin:/bin HOME=$PWD sh -c "\$*"
	END
	job env MINE=kept OMPI_MCA_plm_rsh_agent="$PWD/remote-shell" OMPI_MCA_orte_leave_session_attached=1 \
		OMPI_MCA_plm_rsh_no_tree_spawn=1 PRTE_MCA_plm_ssh_agent="$PWD/remote-shell" PRTE_MCA_prte_leave_session_attached=1 \
		$RUN mpirun.openmpi --host n1:4,n2:4 -x MINE sh -c "printenv MINE && exec openmpi/greetings" &&
	test "$(grep -c kept out)" = 8 &&
	has_greetings_on_both_nodes
'

test_expect_success 'after scancel, run reports the deadlock of all nodes' '
	submit "$RUN srun $PMI ./halo wait 10 2 read" "${HALO_SHAPE[@]}" &&
	await_ready &&
	stay_stuck &&
	scancel "$job.0" &&
	eventually has_ended &&
	names_culprit err &&
	user mpi-profile show --json profile.gz >profile.json &&
	holds_halo_counts &&
	holds "all(run.ranks[0, 1, 3]; .in_call.seconds > 2 and .lower_bound == false)" &&
	rm -r "$(left_directory)"
'

test_expect_success 'show DIR reads what is left when run and every watcher are killed with the ranks' '
	submit "$SCRATCH/bin/mpi-profile run --dir=kept -- srun $PMI ./halo wait 10 2 read" "${HALO_SHAPE[@]}" &&
	await_ready &&
	sleep 3.5 &&
	test "$(reporters watch-host | wc -l)" = $HOST_COUNT &&
	kill_reporters watch-host &&
	kill_reporters run &&
	kill_ranks &&
	eventually has_ended &&
	lacks err "^Where the ranks" &&
	user mpi-profile show --json "$(left_directory)" >profile.json &&
	holds_halo_counts &&
	holds ".state == \"partial\" and all(run.ranks[0, 1, 3]; .in_call.seconds > 2 and .lower_bound)" &&
	mpi-profile show kept >report &&
	cat report &&
	names_culprit report &&
	grep "^4 ranks on $HOST_COUNT node.*, at least" report &&
	rm -r kept
'

test_expect_success 'the rank that starts a watcher has no child and no descriptor from it' '
	build openmpi childless childless.c &&
	user mpi-profile run -- mpirun.openmpi -n 1 ./childless >bare &&
	user mpi-profile run --dir=kept -- mpirun.openmpi -n 1 ./childless >profiled &&
	grep "^0 signals, no child" profiled &&
	test_cmp bare profiled
'

test_expect_success 'where the plugin is installed, it leaves the steps of run alone' '
	echo "$PLUGSTACK_LINE" >"$CLUSTER/etc/plugstack.conf" &&
	mpi-profile init &&
	configure_profiler Default=on &&
	batch "$RUN mpirun.openmpi openmpi/greetings" -N2 -n8 &&
	has_greetings_on_both_nodes
'

test_expect_success 'no node is drained, and nothing is left on one' 'nodes_are_unharmed'

test_done
