# shellcheck shell=bash
# The start of every test script. It puts the script in a scratch directory, and on a cluster of its
# own if it has set needs_cluster. With wants_mounts, it gets a mount namespace if it can have one.
# Commands run as an ordinary user through `user`.
#
# `make check` sets BUILD_DIR. To run one script by hand: BUILD_DIR=... tests/FOLDER/NAME.t

TESTS=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
SOURCE_DIR=${TESTS%/*}
BUILD_DIR=$(readlink -f "${BUILD_DIR:-$SOURCE_DIR}")
SHARNESS=${SHARNESS:-/usr/share/sharness/sharness.sh}
export BUILD_DIR PATH=$PATH:/usr/sbin:/sbin

skip_script() {
	echo "1..0 # SKIP $1"
	exit 0
}

# The checkout may be closed to other users, so the tests use a copy of what was built.
install_products() {
	mkdir "$SCRATCH/bin"
	mkdir -m 1777 "$SCRATCH/sanitizer-reports"
	cp "${SANITIZED_REPORTER:-$BUILD_DIR/reporter/mpi-profile}" "$SCRATCH/bin/mpi-profile"
	cp "$BUILD_DIR/interposer/libmpi-profile.so" "$SCRATCH/bin"
	[[ -z ${needs_cluster:-} ]] || cp "$BUILD_DIR/spank-plugin/spank_mpi_profile.so" "$SCRATCH/bin"
}

# Rewrites the config file: the usual settings, and then the given lines, which override them.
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
	# Now, because a cluster has no way out to the network.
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

look_for_browser() {
	command -v chromedriver >/dev/null && /usr/bin/python3 -c 'import selenium' && test_set_prereq browser
}

user() {
	"$TESTS/lib/cluster/as-user.sh" timeout --foreground -k 5 120 "$@"
}

# build MPI OUTPUT SOURCE [FLAG...] compiles one of tests/programs.
build() {
	local compiler=(mpicc)
	case $3 in
	*.cpp) compiler=(mpicxx) ;;
	*.F90) compiler=(mpif90 -fallow-argument-mismatch -w) ;; # mpif.h declares no interfaces
	esac
	"${compiler[0]}.$1" "${compiler[@]:1}" -g -O2 -o "$2" "$TESTS/programs/$3" "${@:4}"
}

build_editor() {
	cc -I"$SOURCE_DIR" -o edit_rank_files "$TESTS/programs/edit_rank_files.c"
}

# provide COMMAND WORD... makes a command that runs the words with its own arguments.
provide() {
	printf '#!/bin/bash\nexec %s "$@"\n' "${*:2}" >"$SCRATCH/bin/$1" && chmod +x "$SCRATCH/bin/$1"
}

# profile MPI RANKS COMMAND... leaves the profile in profile.json, and the report in report.
# It takes the list for --opts from $opts.
profile() {
	local status=0
	rm -f profile.gz profile.json
	user mpi-profile run ${opts:+"--opts=$opts"} --output=profile.gz -- \
		"mpirun.$1" -n "$2" "${@:3}" 2>report || status=$?
	cat report >&2
	((status == 0)) && user mpi-profile show --json profile.gz >profile.json
}

# fails_with STATUS TEXT ARGUMENT... checks for one line on standard error, and no output.
fails_with() {
	test_expect_code "$1" mpi-profile "${@:3}" >out 2>err &&
		cat err >&2 &&
		test_must_be_empty out &&
		test "$(wc -l <err)" = 1 &&
		grep -e "^mpi-profile: .*$2" err
}

# How many lines the report on standard input has, apart from the remarks that its times may raise.
report_length() {
	sed '/./,$!d; /^Finding /,/^$/d; /^Nearly all/,/depth=4/d; /^The time that/,/blames it/d
		/^A time with ~/d' | wc -l
}

# The figures of NCSA's example, as programs/greetings.c makes them on 8 ranks.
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

# The rows of LAMMPS's thermodynamic table.
thermo() {
	sed -n '/^ *Step /,/^Loop time/p' "$1" | grep -v '^Loop time'
}

# shellcheck source=tests/lib/cluster/jobs.sh
[[ -z ${needs_cluster:-} ]] || . "$TESTS/lib/cluster/jobs.sh"
