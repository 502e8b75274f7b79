#!/bin/bash
test_description='A job under rootless Podman is either profiled or runs in silence'
# shellcheck source=tests/production/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/lib/cluster/image.sh
. "$TESTS/lib/cluster/image.sh"

IMAGE="--network=host --cgroups=disabled --rootfs $PWD/image"

test_expect_success 'a container that gets the environment of the job, and lacks the library, runs in silence' '
	fill_image /opt/tests/mpich/barriers &&
	chown -R alice: image &&
	printf "%s\n" "[engine]" "cgroup_manager = \"cgroupfs\"" "events_logger = \"none\"" >/etc/containers/containers.conf &&
	printf "%s\n" "[storage]" "driver = \"vfs\"" >/etc/containers/storage.conf &&
	batch "srun podman run --rm --env-host $IMAGE /bin/sh -c \"/bin/barriers 3\"" --mpi-profile -n1 &&
	test "$(cat out)" = done &&
	test_expect_code 1 grep -i "preload\|ld.so" err
'

test_expect_success 'by the recipe of the manual, it is profiled' '
	follow_recipe podman "$IMAGE" &&
	has_barriers 3 &&
	holds ".state == \"complete\""
'

test_expect_success 'the node is unharmed' 'node_is_unharmed'

test_done
