#!/bin/bash
test_description='The scripts beneath demo.sh and tests/run.sh'
# shellcheck source=tests/lib/test-lib.sh
. "$(dirname "$0")/test-lib.sh"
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

test_done
