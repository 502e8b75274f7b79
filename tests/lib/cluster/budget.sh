# shellcheck shell=bash
# Runs programs/budget.c on the private cluster.

# shellcheck source=tests/lib/budget.sh
. "$TESTS/lib/budget.sh"

# The nodes claim four CPUs each, but the machine need have only two, so no job runs more busy threads.

# step SRUN-OPTION... COMMAND... runs a profiled job of one step, and fetches its report.
step() {
	job srun --mpi-profile "$PMI" "$@" && fetch_report
}

# script SCRIPT SBATCH-OPTION... runs a profiled batch job, and fetches its report.
script() {
	batch "$1" --mpi-profile "${@:2}" && fetch_report
}

build_budget_programs() {
	build "$SRUN_MPI" budget budget.c "${BUDGET_FLAGS[@]}" &&
		build openmpi budget-openmpi budget.c "${BUDGET_FLAGS[@]}"
}
