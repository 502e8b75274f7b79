# shellcheck shell=bash
# Every test script outside production/ starts by sourcing this file. It runs the script again in a
# scratch directory, with a copy of what was built and a config file of its own, loads sharness, and
# defines the helpers that most scripts use. Before sourcing it, a script may set:
#
#   needs_cluster          to run on a private Slurm cluster, with the helpers of cluster/jobs.sh
#   needs_conda_package    to have that package of conda-forge's in $SCRATCH/conda/PACKAGE
#   needs_plain_reporter   to keep the ordinary reporter, even if there is a sanitized one
#   wants_mounts           to get a mount namespace, and the prerequisite "mounts", if it can
#
# From the environment it takes BUILD_DIR, which `make check` sets, and SANITIZED_REPORTER, which
# tests/run.sh sets. To run one script by hand: BUILD_DIR=... tests/FOLDER/NAME.t

TESTS=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
SOURCE_DIR=${TESTS%/*}
BUILD_DIR=$(readlink -f "${BUILD_DIR:-$SOURCE_DIR}")
SHARNESS=${SHARNESS:-/usr/share/sharness/sharness.sh}
export BUILD_DIR PATH=$PATH:/usr/sbin:/sbin

# skip_script REASON reports the whole script as skipped, and exits.
skip_script() {
	echo "1..0 # SKIP $1"
	exit 0
}

# Copies the programs and libraries to $SCRATCH/bin, because the checkout may be closed to other
# users.
install_products() {
	mkdir "$SCRATCH/bin"
	mkdir -m 1777 "$SCRATCH/sanitizer-reports"
	cp "${SANITIZED_REPORTER:-$BUILD_DIR/reporter/mpi-profile}" "$SCRATCH/bin/mpi-profile"
	cp "$BUILD_DIR/interposer/libmpi-profile.so" "$SCRATCH/bin"
	[[ -z ${needs_cluster:-} ]] || cp "$BUILD_DIR/spank-plugin/spank_mpi_profile.so" "$SCRATCH/bin"
}

# configure_profiler [LINE...] rewrites the config file: the usual settings, and then the given
# lines, which override them.
# shellcheck disable=SC2120
configure_profiler() {
	printf '%s\n' "StoreDir=$STORE" "SpoolDir=$SPOOL" "Library=$LIBRARY" \
		"Reporter=$SCRATCH/bin/mpi-profile" "$@" >"$CONFIG.new" &&
		mv "$CONFIG.new" "$CONFIG" # the last job's epilog may be reading it
}

# conda_install NAME PACKAGE... puts packages from conda-forge in $SCRATCH/conda/NAME.
conda_install() {
	micromamba create --yes --quiet --prefix "$SCRATCH/conda/$1" --override-channels \
		--channel conda-forge "${@:2}" >&2
}

# The script is started again under scratch.py, and then perhaps on a cluster or in a namespace. Each
# time it passes through here from the top, and skips what has been done.
if [[ ${TEST_SCRIPT:-} != "$0" ]]; then
	[[ -e $SHARNESS ]] || skip_script "sharness is not installed"
	command -v jq >/dev/null || skip_script "jq is not installed"
	TEST_SCRIPT=$0 exec "$TESTS/lib/scratch.py" "$0" "$@"
fi

STORE=$SCRATCH/store
SPOOL=$SCRATCH/cluster/local/spool
LIBRARY=$SCRATCH/bin/libmpi-profile.so
CONFIG=$SCRATCH/mpi-profile.conf
PLUGSTACK_LINE="optional $SCRATCH/bin/spank_mpi_profile.so config=$CONFIG"
umask 022
export PYTHONDONTWRITEBYTECODE=1
unset MPIP
[[ -z ${needs_plain_reporter:-} ]] || unset SANITIZED_REPORTER

if [[ -n ${needs_cluster:-} ]]; then
	[[ -e $BUILD_DIR/spank-plugin/spank_mpi_profile.so ]] || skip_script "built without Slurm"
	for program in slurmctld slurmd slurmdbd munged mariadbd; do
		command -v "$program" >/dev/null || skip_script "$program is not installed"
	done
fi
if [[ ! -d $SCRATCH/bin ]]; then
	# This comes before the cluster, which has no way out to the network.
	if [[ -n ${needs_conda_package:-} ]]; then
		command -v micromamba >/dev/null || skip_script "micromamba is not installed"
		conda_install "$needs_conda_package" "$needs_conda_package" || exit 1
	fi
	install_products
	configure_profiler
	[[ -z ${needs_cluster:-} ]] || exec "$TESTS/lib/cluster/cluster.sh" run "$PLUGSTACK_LINE" "$0" "$@"
fi

if [[ -n ${wants_mounts:-} && -z ${HAS_OWN_MOUNTS:-} ]] && unshare --mount true 2>/dev/null; then
	HAS_OWN_MOUNTS=yes exec unshare --mount "$0" "$@"
fi

export -n SANITIZED_REPORTER # tests look for our names in the environment of jobs

# On a cluster, the command finds the config as a user's would: through the plugstack line.
unset MPI_PROFILE_CONF
[[ -n ${needs_cluster:-} ]] || export MPI_PROFILE_CONF=$CONFIG

export HARNESS_ACTIVE=1 SHARNESS_TEST_DIRECTORY=$SCRATCH SHARNESS_BUILD_DIRECTORY=$SCRATCH/bin
chain_lint=t
# shellcheck source=/dev/null
. "$SHARNESS"
exec 3>&2 4>&2 # what the tests print goes to the log, away from the TAP
set -o pipefail
# shellcheck source=tests/lib/assertions.sh
. "$TESTS/lib/assertions.sh"

# Not sharness's own directory: LD_PRELOAD cannot carry the space in its name.
mkdir -m 777 "$SCRATCH/work"
cd "$SCRATCH/work" || exit 1

command -v mpicc.openmpi >/dev/null && test_set_prereq openmpi
command -v mpicc.mpich >/dev/null && test_set_prereq mpich
command -v lmp >/dev/null && test_set_prereq lammps
command -v clang >/dev/null && test_set_prereq clang
command -v micromamba >/dev/null && test_set_prereq conda
command -v systemd-analyze >/dev/null && test_set_prereq systemd
command -v musl-gcc >/dev/null && test_set_prereq musl
[[ -w /dev/fuse ]] && test_set_prereq fuse
[[ -d /usr/include/mumps_seq ]] && test_set_prereq mumps
[[ -n ${HAS_OWN_MOUNTS:-} ]] && test_set_prereq mounts
if [[ -z ${needs_cluster:-} ]]; then
	# More ranks than cores, on one host. A cluster brings its own settings.
	# shellcheck source=tests/lib/cluster/prrte.sh
	. "$TESTS/lib/cluster/prrte.sh"
	export OMPI_MCA_rmaps_base_oversubscribe=1 "$PRRTE_MAPPING=:oversubscribe"
	export OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_hwloc_base_binding_policy=none
	export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
	[[ $PRRTE_MAPPING != *mapby ]] || export OMPI_MCA_osc=^ucx # which logs errors where it finds no network
	# Ranks that are killed leave their shared memory behind.
	export OMPI_MCA_btl_vader_backing_directory=$SCRATCH OMPI_MCA_btl_sm_backing_directory=$SCRATCH
fi

# Succeeds if no process of this script has left a report of a sanitizer's, and prints any that has.
sanitizers_are_silent() {
	prints_nothing ls "$SCRATCH/sanitizer-reports" && return
	tail -v -n 100 "$SCRATCH"/sanitizer-reports/* >&2
	return 1
}

# With the sanitized reporter, sharness's test_done gets one more test in front of it.
if [[ -n ${SANITIZED_REPORTER:-} ]]; then
	eval "sharness_$(declare -f test_done)"
	test_done() {
		test_expect_success 'the sanitizers have found no fault in the reporter' sanitizers_are_silent
		sharness_test_done
	}
fi

# Sets the prerequisite "browsers" if Chromium and Firefox can be driven from Python. Debian has no
# driver for Firefox, so the script must ask for conda-forge's package geckodriver.
look_for_browsers() {
	PATH=$PATH:$SCRATCH/conda/geckodriver/bin
	command -v chromedriver >/dev/null && command -v firefox-esr firefox >/dev/null && command -v pdftotext >/dev/null &&
		/usr/bin/python3 -c 'import selenium' && test_set_prereq browsers
}

# drive SCRIPT BROWSER [ARGUMENT...] runs a script of tests/pages on the pages in this directory.
drive() {
	/usr/bin/python3 "$TESTS/pages/$1.py" "${@:2}"
}

# user COMMAND... runs a command as an ordinary user, and ends it if it takes two minutes.
user() {
	"$TESTS/lib/cluster/as-user.sh" timeout --foreground -k 5 120 "$@"
}

# build MPI OUTPUT SOURCE [FLAG...] compiles a file of tests/programs, with mpicc.MPI or the like.
build() {
	local compiler=(mpicc)
	case $3 in
	*.cpp) compiler=(mpicxx) ;;
	*.F90) compiler=(mpif90 -fallow-argument-mismatch -w) ;; # mpif.h declares no interfaces
	esac
	"${compiler[0]}.$1" "${compiler[@]:1}" -g -O2 -o "$2" "$TESTS/programs/$3" "${@:4}"
}

# Builds ./edit_rank_files, which changes rank files as no rank would.
build_editor() {
	cc -I"$SOURCE_DIR" -o edit_rank_files "$TESTS/programs/edit_rank_files.c"
}

# provide COMMAND WORD... puts a command on the PATH that runs the words, followed by its own
# arguments.
provide() {
	printf '#!/bin/bash\nexec %s "$@"\n' "${*:2}" >"$SCRATCH/bin/$1" && chmod +x "$SCRATCH/bin/$1"
}

# profile MPI RANKS COMMAND... runs the command under `mpi-profile run` and mpirun.MPI, with the
# options in $opts. It leaves the profile in profile.gz and profile.json, and the report in report.
profile() {
	local status=0
	rm -f profile.gz profile.json
	user mpi-profile run ${opts:+"--opts=$opts"} --output=profile.gz -- \
		"mpirun.$1" -n "$2" "${@:3}" 2>report || status=$?
	cat report >&2
	((status == 0)) && user mpi-profile show --json profile.gz >profile.json
}

# fails_with STATUS PATTERN ARGUMENT... succeeds if mpi-profile with those arguments exits with
# STATUS, has no output, and prints one line on standard error, which matches.
fails_with() {
	test_expect_code "$1" mpi-profile "${@:3}" >out 2>err &&
		cat err >&2 &&
		test_must_be_empty out &&
		test "$(wc -l <err)" = 1 &&
		grep -e "^mpi-profile: .*$2" err
}

# Prints the number of lines of the report on standard input, less the findings, the callers, the remarks
# and the rows of the budget, which depend on the times of the run.
report_length() {
	sed '/./,$!d; /^Finding /,/^$/d; /^Callers of /,/^$/d; /^The time that/,/blames it/d; /^Main cause/d
		/^A time with ~/d; /^[^ ]* has no .*source lines/,/--exe/d; /^The \(job held\|ranks used\)/,/^$/{/^  /d}' | wc -l
}

# Succeeds if profile.json has the figures of NCSA's example for mpiP, as programs/greetings.c makes
# them on 8 ranks.
has_greetings_figures() {
	local name
	for name in MPI_Send MPI_Recv MPI_Bcast MPI_Reduce; do
		holds "site(\"$name\") | (.file | endswith(\"/greetings.c\")) and
			.line == $(line_of greetings.c "$name(")" || return
	done
	holds '.state == "complete" and (.runs | length) == 1 and run.size == 8 and run.ranks_seen == 8
		and (site("MPI_Send") | [.count, .bytes, .min_bytes, .max_bytes]) == [7, 182, 26, 26]
		and (site("MPI_Recv") | [.count, .bytes]) == [7, 0]
		and (site("MPI_Bcast") | [.count, .bytes]) == [8, 32]
		and (site("MPI_Reduce") | [.count, .bytes]) == [8, 64]'
}

# thermo FILE prints the thermodynamic table from the output of LAMMPS.
thermo() {
	sed -n '/^ *Step /,/^Loop time/p' "$1" | grep -v '^Loop time'
}

# shellcheck source=tests/lib/cluster/jobs.sh
[[ -z ${needs_cluster:-} ]] || . "$TESTS/lib/cluster/jobs.sh"
