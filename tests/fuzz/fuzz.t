#!/bin/bash
# Each target gets FUZZ_RUNS inputs from the seed FUZZ_SEED, or is tried for FUZZ_SECONDS. For a real
# search:
#   FUZZ_SECONDS=600 FUZZ_SEED=$RANDOM tests/run.sh tests/fuzz/fuzz.t
test_description='The parsers under libFuzzer, with the address and undefined-behaviour sanitizers'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq clang,mpich || skip_script "clang or MPICH is not installed"
compgen -G "$(clang -print-resource-dir)/lib/*/libclang_rt.fuzzer*" >/dev/null ||
	skip_script "libFuzzer is not installed"

read -ra FLAGS < <(pkg-config --cflags glib-2.0 jansson smartcols)
FLAGS+=(-g -O1 -D_GNU_SOURCE "-fsanitize=address,undefined" -fno-sanitize-recover=all)
FLAGS+=(-I"$SOURCE_DIR" -I"$BUILD_DIR" -DINSTALLED_{CONFIG,LIBRARY,REPORTER}'="/none"')
# GLib leaks its table of interned strings on purpose whenever that grows.
export ASAN_OPTIONS=detect_leaks=0 G_SLICE=always-malloc G_DEBUG=fatal-warnings

# shellcheck disable=SC2016 # the inner shell expands its arguments
compile_parsers() {
	# Files of different folders share names, so each object is named after its whole path.
	(cd "$SOURCE_DIR" && find common/{config,config_values,descriptors,duration,job_options,task_env}.c reporter/{util,model,analysis,codec,render} \
		reporter/store/profile_file.c -name '*.c') |
		xargs -P"$(nproc)" -I{} bash -c 'clang "${@:3}" -c "$1/$2" -o "${2//\//-}.o"' compile \
			"$SOURCE_DIR" {} "${FLAGS[@]}" -fsanitize=fuzzer-no-link &&
		cc -I"$SOURCE_DIR" -c "$SOURCE_DIR/reporter/render/html/templates.S"
}

# fuzz TARGET builds and runs that target, starting from the inputs in TARGET.corpus. If an input
# breaks it, the input is printed in base64.
fuzz() {
	# shellcheck disable=SC2046 # a list of flags
	clang "${FLAGS[@]}" -fsanitize=fuzzer -o "$1" "$TESTS/fuzz/$1.c" ./*.o \
		$(pkg-config --libs glib-2.0 jansson smartcols zlib) -lm &&
		"./$1" -seed="${FUZZ_SEED:-1}" -runs="${FUZZ_RUNS:-10000}" -timeout=20 -max_len=40000 \
			${FUZZ_SECONDS:+-runs=-1 "-max_total_time=$FUZZ_SECONDS"} \
			-artifact_prefix="$1.failed." "$1.corpus" 2>log
	local status=$?
	tail -n 60 log | grep -v '^#.*\(NEW\|REDUCE\)\|^"' >&2
	((status == 0)) || base64 "$1".failed.* >&2
	return $status
}

test_expect_success 'the parsers build, and real files are the first inputs' '
	compile_parsers &&
	mkdir -m 777 {rank_file,sections,profile,summary,config}.corpus &&
	build mpich halo halo.c &&
	test_must_fail user mpi-profile run --dir=kept --opts=depth=2 --output=profile.corpus/killed.gz -- \
		mpirun.mpich -n 3 ./halo waitall 2 1 exit >/dev/null 2>&1 &&
	cp kept/*/rank.* "$TESTS"/samples/rank-files-2-{excerpts,regions,private}/* rank_file.corpus &&
	python3 -c "import random, sys; random.seed(1); sys.stdout.buffer.write(random.randbytes(900))" >sections.corpus/noise &&
	cp "$TESTS"/samples/{profile,part}-* profile.corpus &&
	zcat profile.corpus/killed.gz >profile.corpus/killed &&
	tr -d "\n" <"$TESTS/samples/summary-1-nodes.txt" >summary.corpus/sample &&
	cp "$CONFIG" config.corpus/tests && cp "$BUILD_DIR/etc/mpi-profile.conf" config.corpus &&
	echo "Field = \"None\" Default=on # x" >config.corpus/line &&
	echo "depth=4,paused" >config.corpus/options
'

for target in rank_file sections profile summary config; do
	test_expect_success "no input breaks the target $target" 'fuzz $target'
done

test_done
