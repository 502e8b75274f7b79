#!/bin/bash
test_description='The helpers of the tests: the checks, the private cluster, packages and the sanitizers'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=tests/lib/bare.sh
. "$TESTS/lib/bare.sh"
command -v slurmdbd >/dev/null || skip_script "slurmdbd is not installed"
command -v ss >/dev/null && test_set_prereq ss

# A copy that an ordinary user can read, wherever the checkout is.
cp -r "$TESTS/lib/cluster" "$TESTS/lib/scratch.py" .

# Every process that has something of the directory on its command line or in its environment.
processes_of() {
	grep -lsaFf <(echo "$1") /proc/[0-9]*/cmdline /proc/[0-9]*/environ | cut -d/ -f3 | sort -u
}

# Starts a cluster with a job on it, in a process group of its own, as a terminal would.
start_cluster() {
	rm -f ready
	set -m
	"$@" ./scratch.py cluster/cluster.sh run "" \
		sh -c 'srun -N2 sh -c "echo $SCRATCH $CLUSTER_MODE >ready; exec sleep 600"' >&2 &
	group=$!
	set +m
	eventually test -s ready && read -r directory mode <ready
}

interrupt_leaves_nothing() {
	test "$(processes_of "$directory" | wc -l)" -ge 8 &&
		kill -INT -- "-$group" &&
		test_expect_code 130 wait "$group" &&
		test -z "$(processes_of "$directory")" &&
		test ! -e "$directory"
}

# Runs packages.sh on a system of the given ID that has only these programs, and mocks of Debian's.
packages_on() {
	local program
	rm -rf path calls && mkdir path && echo "ID=$1" >os-release || return
	for program in grep readlink "${@:2}"; do
		ln -s "$(command -v "$program")" path || return
	done
	printf '#!/bin/sh\necho "$*" >>calls\n' | install /dev/stdin path/apt-get &&
		install /dev/stdin path/dpkg <<<$'#!/bin/sh\nexit 1' &&
		printf '#!/bin/sh\nexec %s "$@"\n' "$(command -v env)" | install /dev/stdin path/sudo &&
		ln -s "$(command -v env)" path &&
		PATH=$PWD/path OS_RELEASE=os-release "$TESTS/lib/packages.sh" build cluster >out 2>err
}

test_expect_success 'holds takes a true condition, and no false one' '
	cp "$TESTS/samples/profile-1.json" profile.json &&
	holds "run.size == 2 and site(\"MPI_Send\").count == 2" &&
	! holds "run.size == 3"
'

while read -r condition; do
	test_expect_success "holds refuses: $condition" '! holds "$condition"'
done <<'END'
function("MPI_Teleport").count == 0
false, true
run.size
all(sites("MPI_Teleport")[]; .count == 0)
[] | all
run.no_such_field | below(1)
run.no_such_field | near(0; 1)
END

test_expect_success 'holds refuses a profile that is empty, cut short, doubled or missing' '
	cp profile.json whole.json && holds true &&
	: >profile.json && ! holds true &&
	head -c 100 whole.json >profile.json && ! holds true &&
	cat whole.json whole.json >profile.json && ! holds true &&
	rm profile.json && ! holds true
'

test_expect_success 'satisfies passes options on to jq' '
	echo 1 | satisfies ". == \$one" --argjson one 1 &&
	! echo 2 | satisfies ". == \$one" --argjson one 1
'

test_expect_success 'lacks refuses a match, a broken pattern, and a file that is empty or missing' '
	echo hay >stack && : >empty &&
	lacks stack needle &&
	! lacks stack hay && ! lacks stack "[" && ! lacks empty needle && ! lacks missing needle
'

test_expect_success 'a missing file is not empty, and a command that fails has not printed nothing' '
	test_must_be_empty empty && ! test_must_be_empty stack && ! test_must_be_empty missing &&
	prints_nothing true && ! prints_nothing echo word && ! prints_nothing false
'

test_expect_success 'a hang, a crash or a missing program is not the failure that a test expects' '
	test_must_fail false &&
	! test_must_fail true &&
	! test_must_fail timeout 0.01 sleep 5 &&
	! test_must_fail sh -c "kill -KILL \$\$" &&
	! test_must_fail ./missing && ! test_must_fail ./stack
'

test_expect_success 'is_denied takes no other failure for a refusal' '
	mkdir -m 0 closed &&
	is_denied user ls closed && ! is_denied user ls missing && ! is_denied user ls . &&
	rmdir closed
'

test_expect_success 'line_of gives nothing that could match a line unless just one line has the text' '
	test "$(line_of barriers.c "barriers COUNT")" = 1 &&
	test "$(line_of barriers.c MPI_Teleport) $(line_of barriers.c include)" = "no_such_line no_such_line"
'

test_expect_success 'eventually gives up, and a heading that the manual lacks is a failure' '
	! wait_s=0 eventually false &&
	! guide_commands admin/install.md "No such heading"
'

test_expect_success 'a rank file that is missing or blank has no clock' '
	head -c 100 /dev/zero >blank &&
	! ticks_are_nanoseconds blank && ! ticks_are_nanoseconds missing
'

test_expect_success 'Ctrl-C leaves no process and no file of a cluster' '
	start_cluster &&
	interrupt_leaves_nothing
'

# Slurm 26.05 takes no SlurmUser of the name nobody.
test_expect_success ss 'an ordinary user gets a cluster whose daemons listen on loopback' '
	start_cluster env TEST_USER=daemon cluster/as-user.sh &&
	test "$mode" = loopback &&
	ss -Hltnp | grep -E "\"(slurmctld|slurmdbd|slurmd)\"" |
		grep -Ff <(processes_of "$directory" | sed "s/.*/pid=&,/") >listeners &&
	test "$(grep -c " 127.0.0.1:" listeners)" = 4 &&
	test "$(wc -l <listeners)" = 4
'

test_expect_success ss 'Ctrl-C leaves nothing of that one either' 'interrupt_leaves_nothing'

test_expect_success 'on another distribution, the missing packages are named, and none is installed' '
	test_expect_code 1 packages_on rocky &&
	grep "RHEL and Fedora call them: .*glib2-devel" err &&
	test ! -e calls
'

test_expect_success 'no package of Slurm is put beside a Slurm from elsewhere' '
	test_expect_code 1 packages_on debian srun &&
	grep "Installing the missing packages: .*libjansson-dev" out &&
	grep "srun is not from the distribution" err &&
	lacks calls install
'

# reports FAULT PATTERN runs a sanitized program whose detached child commits the fault, as another user
# and with no environment or standard error. The check that ends each script must fail, with PATTERN.
reports() {
	rm -f nested/sanitizer-reports/* &&
		user env -i nested/bin/faulty "$1" &&
		! SCRATCH=$PWD/nested sanitizers_are_silent 2>said &&
		grep "$2" said
}

test_expect_success 'a sanitized program that commits no fault leaves no report, though it limits its memory' '
	. "$TESTS/lib/sanitizer.sh" &&
	mkdir -p nested/bin && mkdir -m 1777 nested/sanitizer-reports &&
	cc -D_GNU_SOURCE -c "$TESTS/lib/sanitizer.c" &&
	cc $SANITIZER_CFLAGS $SANITIZER_LDFLAGS -o nested/bin/faulty "$TESTS/programs/hidden_fault.c" sanitizer.o \
		$(pkg-config --cflags --libs glib-2.0) &&
	user env -i nested/bin/faulty none &&
	SCRATCH=$PWD/nested sanitizers_are_silent
'

test_expect_success 'each kind of fault in a process that nobody listens to fails the script' '
	reports use-after-free "AddressSanitizer: heap-use-after-free" &&
	reports overflow "runtime error: signed integer overflow" &&
	reports misuse "AddressSanitizer: \(TRAP\|ABRT\)"
'

test_done
