#!/bin/bash
test_description='With a plugin that leaves its watcher in the cgroup of the step, this suite and check both fail'
# shellcheck source=tests/production/lib.sh
. "$(dirname "$0")/lib.sh"

# Older versions of Slurm kill such a watcher, and come to no harm.
slurm_is_at_least 25.05 && test_set_prereq waits_for_cgroup

test_expect_success waits_for_cgroup 'check --job names the node that its job has drained' '
	cp /opt/tests/staying_plugin.so "$(dpkg -L mpi-profile | grep /spank_mpi_profile.so)" &&
	test_expect_code 1 mpi-profile check --job >out &&
	cat out &&
	grep "^FAULT *job .*has drained node n1: Kill task failed" out
'

test_expect_success waits_for_cgroup 'the test for an unharmed node fails' '
	! node_is_unharmed
'

test_done
