# shellcheck shell=bash
# Helpers that compare a profiled run with a bare one, which is the same command without our
# library.

# observe NAME COMMAND... runs the command, and writes its output, status and errors to the file
# NAME. The lines are sorted, because those of several ranks come in any order. The unsorted ones
# are left in out and err.
observe() {
	local status=0
	user "${@:2}" >out 2>err || status=$?
	{ sort out && echo "status $status, and on standard error:" && sort err; } >"$1"
}

# preloaded NAME COMMAND... observes the command as the plugin would start it: with our library in
# front of $preload, the options in $opts, and the spool $spool or a new directory "spool".
preloaded() {
	rm -rf spool && mkdir -m 777 spool &&
		observe "$1" env LD_PRELOAD="$LIBRARY${preload:+:$preload}" \
			MPI_PROFILE_SPOOL="${spool:-$PWD/spool}" MPI_PROFILE_OPTS="${opts:-}" "${@:2}"
}

# Makes profile.json and report from the rank files in "spool", by copying them into the spool of an
# `mpi-profile run`.
read_spool() {
	user mpi-profile run --output=profile.gz -- sh -c \
		'find spool -type f -exec cp -t "$MPI_PROFILE_SPOOL" {} +' 2>report &&
		user mpi-profile show --json profile.gz >profile.json
}

# acts_as_bare COMMAND... succeeds if the output, errors and status are the same with our library as
# without. Two runs that fail alike pass too, so the caller should look at the output, which is left
# in out.
acts_as_bare() {
	observe bare env LD_PRELOAD="${preload:-}" "$@" &&
		preloaded profiled "$@" &&
		cat profiled >&2 &&
		test_cmp bare profiled
}

# profiles_as_bare COMMAND... succeeds if the command acts as it does bare, and leaves its profile
# in profile.json.
profiles_as_bare() {
	acts_as_bare "$@" && read_spool
}

# runs_untouched COMMAND... succeeds if the command acts as it does bare, and makes no rank file.
runs_untouched() {
	acts_as_bare "$@" && prints_nothing ls spool
}

# says_once PATTERN COMMAND... succeeds if one line of ours, which matches, is all that differs from
# the bare run.
says_once() {
	observe bare "${@:2}" &&
		preloaded profiled "${@:2}" &&
		test "$(grep -c "^mpi-profile: " profiled)" = 1 &&
		grep "^mpi-profile: $1" profiled &&
		grep -v "^mpi-profile: " profiled | test_cmp bare -
}

# ticks_are_nanoseconds RANK-FILE succeeds if the rank has timed its calls with clock_gettime(), and
# not with the CPU's counter. The file's first reading of both clocks lies at byte 40.
ticks_are_nanoseconds() {
	local ticks ns
	read -r ticks ns < <(od -An -td8 -j40 -N16 "$1") &&
		((ns > 0 && ticks - ns < 1000000 && ns - ticks < 1000000))
}

# build_stub DIRECTORY COMPILER [FLAG...] builds programs/serial_stub.c in its four forms: a stub of
# MPI, a library of things with MPI's names, and a program and a library that use both.
build_stub() {
	local source=$TESTS/programs/serial_stub.c libraries=(-L"$1" -lstub -lnamesakes "-Wl,-rpath,$PWD/$1")
	mkdir "$1" &&
		"$2" -shared -fPIC -I"$SOURCE_DIR" -o "$1/libstub.so" "$source" "${@:3}" &&
		"$2" -DNAMESAKES -shared -fPIC -o "$1/libnamesakes.so" "$source" &&
		"$2" -DUSER -o "$1/serial" "$source" "${libraries[@]}" &&
		"$2" -DUSER -shared -fPIC -o "$1/libuser.so" "$source" "${libraries[@]}"
}

# stub_has_answered [TIMES] succeeds if out has the stub's right answers, that many times over.
stub_has_answered() {
	test "$(grep -cx -e "result 1234" -e "sum 36.75" -e "timer 9" out)" = $((5 * ${1:-1}))
}
