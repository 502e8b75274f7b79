#!/bin/bash
# Usage: site-scale.sh [BUILD-DIRECTORY]
#
# Plants JOBS jobs (a million) in a private slurmdbd, and times `site` against the sacct query
# beneath it, in ROUNDS (3) alternating rounds. With SIMULATED=1, the jobs are those of
# simulate_nodes.py, and it times `nodes` and `history`. It then times their web pages in Chromium.
# Without a build, it makes one.
set -euo pipefail

self=$(readlink -f "${BASH_SOURCE[0]}")
tests=${self%/*/*}
JOBS=${JOBS:-1000000}

case ${1:-} in
_on_cluster) ;;
_in_scratch)
	build=$(readlink -f "${2:-$SCRATCH/build}")
	[[ -n ${2:-} ]] || "$tests/lib/build.sh" "$build"
	cp "$build/reporter/mpi-profile" "$SCRATCH"
	exec "$tests/lib/cluster/cluster.sh" run "" "$self" _on_cluster
	;;
*)
	"$tests/lib/packages.sh" build cluster test
	exec "$tests/lib/scratch.py" "$self" _in_scratch "$@"
	;;
esac

# shellcheck source=tests/lib/cluster/accounts.sh
. "$tests/lib/cluster/accounts.sh"
cd "$SCRATCH"
srun true
until [[ $(sacct -nPX -j 1 -o State) == COMPLETED ]]; do sleep 0.2; done
sql 'set global innodb_buffer_pool_size = 2 << 30' || :
if [[ -n ${SIMULATED:-} ]]; then
	plant_simulated_jobs "$JOBS" 1
	forms=("nodes --json" "history -a --json")
	pages=(nodes history)
else
	plant_many_jobs "$JOBS" 2000 20000 360
	forms=(site "site --by=program --json" "site --html")
	pages=(site list)
	JOBS=$((JOBS + 1)) # it counts the job that was not profiled too
fi
"$tests/bench/site_scale.py" "$JOBS" "${ROUNDS:-3}" "${forms[@]}"
for command in "${pages[@]}"; do
	./mpi-profile "$command" -a -S now-365days --html >"$command.html"
done
/usr/bin/python3 -B "$tests/pages/load_time.py" "${pages[@]/%/.html}"
