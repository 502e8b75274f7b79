# shellcheck shell=bash
# Holding a profiled run against a bare one.

# Sorted, because the lines of ranks come in any order.
observe() {
	local status=0
	user "${@:2}" >out 2>err || status=$?
	{ sort out && echo "status $status, and on standard error:" && sort err; } >"$1"
}

# preloaded NAME COMMAND... observes the command as the plugin would start it, with $spool or a new
# spool, $opts, and the library in front of $preload.
preloaded() {
	rm -rf spool && mkdir -m 777 spool &&
		observe "$1" env LD_PRELOAD="$LIBRARY${preload:+:$preload}" \
			MPI_PROFILE_SPOOL="${spool:-$PWD/spool}" MPI_PROFILE_OPTS="${opts:-}" "${@:2}"
}

# Leaves the profile of the spool in profile.json, by moving its files to that of a `run`.
read_spool() {
	user mpi-profile run --output=profile.gz -- sh -c \
		'find spool -type f -exec cp -t "$MPI_PROFILE_SPOOL" {} +' 2>report &&
		user mpi-profile show --json profile.gz >profile.json
}

# acts_as_bare COMMAND... succeeds if output and status are the same with the library as without.
# The output is left in out.
acts_as_bare() {
	observe bare env LD_PRELOAD="${preload:-}" "$@" &&
		preloaded profiled "$@" &&
		cat profiled >&2 &&
		test_cmp bare profiled
}

# The same, where the profile is to be looked at.
profiles_as_bare() {
	acts_as_bare "$@" && read_spool
}

# The same, where there is nothing to profile.
runs_untouched() {
	acts_as_bare "$@" && prints_nothing ls spool
}

# says_once TEXT COMMAND... succeeds if one line of ours is all that differs from the bare run.
says_once() {
	observe bare "${@:2}" &&
		preloaded profiled "${@:2}" &&
		test "$(grep -c "^mpi-profile: " profiled)" = 1 &&
		grep "^mpi-profile: $1" profiled &&
		grep -v "^mpi-profile: " profiled | test_cmp bare -
}

# Whether the clock of a rank file is clock_gettime's. Its first reading lies at byte 40.
ticks_are_nanoseconds() {
	local ticks ns
	read -r ticks ns < <(od -An -td8 -j40 -N16 "$1") &&
		((ns > 0 && ticks - ns < 1000000 && ns - ticks < 1000000))
}

# build_stub DIRECTORY COMPILER [FLAG...] makes the stub, its program, and a library that uses it.
build_stub() {
	local source=$TESTS/programs/serial_stub.c libraries=(-L"$1" -lstub -lnamesakes "-Wl,-rpath,$PWD/$1")
	mkdir "$1" &&
		"$2" -shared -fPIC -I"$SOURCE_DIR" -o "$1/libstub.so" "$source" "${@:3}" &&
		"$2" -DNAMESAKES -shared -fPIC -o "$1/libnamesakes.so" "$source" &&
		"$2" -DUSER -o "$1/serial" "$source" "${libraries[@]}" &&
		"$2" -DUSER -shared -fPIC -o "$1/libuser.so" "$source" "${libraries[@]}"
}

stub_has_answered() {
	test "$(grep -cx -e "result 1234" -e "sum 36.75" -e "timer 9" out)" = $((5 * ${1:-1}))
}
