#!/bin/bash
# The records are simulated, planted in the database, and read through the real slurmdbd and sacct. SEED chooses others.
test_description='nodes over 100,000 simulated jobs on 1,000 nodes'
needs_cluster=yes
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
# shellcheck source=tests/lib/cluster/accounts.sh
. "$TESTS/lib/cluster/accounts.sh"

test_expect_success 'it finds nine in ten of the slow nodes, and accuses at most one healthy node' '
	job srun true && is_recorded State COMPLETED &&
	plant_simulated_jobs 100000 "${SEED:-1}" &&
	mpi-profile nodes --json >nodes.json &&
	satisfies ".compared_jobs == 100000 and (.nodes | length) > 990" <nodes.json &&
	jq --slurpfile sick sick.json "[.nodes[] | select(.suspect) | .true_since = \$sick[0][.name]] |
		{found: map(select(.true_since)), accused: map(select(.true_since | not))}" nodes.json >score.json &&
	jq -c "map_values(length)" score.json &&
	satisfies "(.found | length) >= 27 and (.accused | length) <= 1" <score.json
'

test_expect_success 'it dates the trouble of each within a day, and gives its slowdown within 3 points' '
	jq -c "[.found[] | .since_time - .true_since | fabs / 3600] | {hours: max}" score.json &&
	satisfies "all(.found[]; (.since_time - .true_since | near(0; 86400)) and (.slowdown | near(1.15; 0.03)))" <score.json
'

test_expect_success 'history keeps the latest 20,000 jobs, and says so' '
	mpi-profile history -a -nP -o JobID 2>err | sort -n | sed -n "1p;\$p" >ends &&
	test "$(xargs <ends)" = "81000 100999" && grep "80000 jobs before the latest 20000 are left out" err
'

test_done
