#!/bin/bash
test_description='A job in a container is either profiled or runs in silence'
needs_cluster=yes
needs_conda_package=apptainer
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/../lib/test-lib.sh"
test_have_prereq mpich || skip_script "MPICH is not installed"
unshare --user true 2>/dev/null || skip_script "there are no user namespaces"
# shellcheck source=tests/lib/cluster/image.sh
. "$TESTS/lib/cluster/image.sh"
command -v ch-run >/dev/null && test_set_prereq charliecloud

APPTAINER=$SCRATCH/conda/apptainer
PATH=$PATH:$APPTAINER/bin
# Each task has a user namespace of its own, and cannot open the descriptors of the other.
export UCX_POSIX_USE_PROC_LINK=n

make_image() {
	echo "Bootstrap: scratch" >image.def &&
		apptainer --silent build --sandbox image image.def &&
		build mpich barriers barriers.c &&
		fill_image barriers &&
		cp "$(cc -print-file-name=libdl.so.2)" "$(dirname "$(find image -name libc.so.6)")" # for a user's preload
}

# contained COUNT APPTAINER-OPTION... runs so many tasks in the image, bare and profiled, and compares them.
contained() {
	local command=(srun -n"$1" -N1 --mpi=pmi2 apptainer exec --no-mount "cwd,home" "${@:2}" image /bin/barriers 3)
	job "${command[@]}" &&
		sort out err >bare &&
		job "${command[0]}" --mpi-profile "${command[@]:1}" &&
		test "$(grep -c "done" out)" = "$1" &&
		grep -hv "^mpi-profile: once the job has ended" out err | sort | test_cmp bare -
}

test_expect_success 'an image and a store can be made' '
	make_image &&
	mpi-profile init
'

for option in "" --cleanenv; do
	test_expect_success "a container that lacks the library runs in silence $option" '
		contained 2 $option &&
		test "$(summary state)" = nompi
	'
done

test_expect_success 'the other entries of the preload reach the container' '
	LD_PRELOAD=libdl.so.2 job srun --mpi-profile apptainer exec --no-mount cwd,home image /bin/sh -c "echo \$LD_PRELOAD" &&
	echo libdl.so.2 | test_cmp - out
'

test_expect_success 'with the lines for apptainer.conf, the job is profiled' '
	sed "s|@pkglibdir@|${LIBRARY%/*}|g; s|@pkgdatadir@|$PWD|; s|/run/mpi-profile|$SPOOL|" \
		"$SOURCE_DIR/etc/apptainer-env.sh.in" >apptainer-env.sh &&
	conf=$APPTAINER/etc/apptainer/apptainer.conf &&
	{ cat "$conf" && sed -n "s/^#   bind path/bind path/p" apptainer-env.sh; } >site.conf &&
	mv site.conf "$conf" &&
	mkdir -p "$CLUSTER"/hosts/n{1,2}/local/spool &&
	contained 2 &&
	fetch_profile &&
	holds ".state == \"complete\" and run.size == 2 and function(\"MPI_Barrier\").count == 6"
'

test_expect_success 'show --exe gives its lines, from a copy of the program' '
	user mpi-profile show --json --exe=image/bin/barriers "$job" >profile.json &&
	holds "site(\"MPI_Barrier\").line == $(line_of barriers.c "MPI_Barrier(")"
'

test_expect_success 'a preload of the job stays behind ours, and an unprofiled job gets none of ours' '
	show=(apptainer exec --no-mount "cwd,home" image /bin/sh -c "echo \$LD_PRELOAD") &&
	LD_PRELOAD=libdl.so.2 job srun --mpi-profile "${show[@]}" &&
	echo "$LIBRARY:libdl.so.2" | test_cmp - out &&
	LD_PRELOAD=libdl.so.2 job srun "${show[@]}" &&
	echo libdl.so.2 | test_cmp - out
'

for option in --cleanenv --contain; do
	test_expect_success "it then still runs in silence with $option" '
		contained 1 $option &&
		test "$(summary state)" = nompi
	'
done

test_expect_success 'with --cleanenv, passing one variable on has it profiled' '
	batch "apptainer exec --no-mount cwd,home --cleanenv \
		--env MPI_PROFILE_SPOOL=\$MPI_PROFILE_SPOOL image /bin/barriers 3" --mpi-profile &&
	fetch_profile &&
	holds ".state == \"complete\" and function(\"MPI_Barrier\").count == 3"
'

test_expect_success charliecloud 'Charliecloud runs in silence, and is profiled by its recipe' '
	job srun --mpi-profile -n1 ch-run --no-passwd "$PWD/image" -- /bin/sh -c "/bin/barriers 3" &&
	test "$(cat out) $(wc -l <err)" = "done 1" &&
	follow_recipe ch-run "--no-passwd $PWD/image" &&
	has_barriers 3
'

# plug_in LINE... makes those the lines of plugstack.conf.
plug_in() {
	printf '%s\n' "$@" >"$CLUSTER/etc/plugstack.conf"
}

for place in before after; do
	test_expect_success namespaces "with a plugin like pyxis $place ours, a container that lacks the library runs in silence" '
		test_when_finished "plug_in \"\$PLUGSTACK_LINE\"" &&
		cc -D_GNU_SOURCE -shared -fPIC -o like_pyxis.so "$TESTS/programs/like_pyxis.c" &&
		if test $place = before; then plug_in "required $PWD/like_pyxis.so" "$PLUGSTACK_LINE"; else
			plug_in "$PLUGSTACK_LINE" "required $PWD/like_pyxis.so"; fi &&
		test_when_finished configure_profiler &&
		configure_profiler Default=on &&
		TMPDIR=/tmp job srun --container-image="$PWD/image" /bin/sh -c "test ! -e /usr/bin/env && /bin/sh -c \"echo inside\"" &&
		test "$(cat out err)" = inside &&
		TMPDIR=/tmp job srun --mpi-profile --container-image="$PWD/image" /bin/sh -c true &&
		test "$(wc -l <err)" = 1 &&
		grep -E "runs unprofiled: (cannot read|plugstack.conf must list pyxis before)" err &&
		job srun sh -c "$SHOW_PRELOAD" &&
		preload_is "$LIBRARY"
	'
done

test_expect_success 'no node was harmed' '
	nodes_are_unharmed
'

test_done
