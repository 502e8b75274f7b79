/* Where a child of slurmstepd goes, from each place that Slurm may have put it in. */
#include "common/cgroup.h"

#include <glib.h>

static void test_ways_out(void)
{
	static const struct {
		struct cgroup from;
		enum cgroup_way_out way;
		const char *to;
	} cases[] = {
		{{"", "/system.slice/slurmstepd.scope/job_7/step_0/slurm"},
		 CGROUP_HAS_EXIT,
		 "/system.slice/slurmstepd.scope/system"},
		{{"", "/hpc.slice/n1_slurmstepd.scope/s57NMB087T3J00/step_extern/slurm"},
		 CGROUP_HAS_EXIT,
		 "/hpc.slice/n1_slurmstepd.scope/system"},
		{{"freezer", "/slurm_n1/uid_1000/job_7"}, CGROUP_HAS_EXIT, ""},
		{{"cpu,cpuacct", "/slurm/uid_1000/job_7/step_batch"}, CGROUP_HAS_EXIT, ""},
		{{"", "/system.slice/slurmstepd.scope/system"}, CGROUP_IS_OUTSIDE, NULL},
		{{"", "/system.slice/slurmd.service"}, CGROUP_IS_OUTSIDE, NULL},
		{{"memory", "/slurm/system"}, CGROUP_IS_OUTSIDE, NULL},
		{{"", "/future.scope/s57NMB087T3J00/step_0/slurm"}, CGROUP_HAS_NO_EXIT, NULL},
		{{"memory", "/slurm/job_7"}, CGROUP_HAS_NO_EXIT, NULL},
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct cgroup cgroup = cases[i].from;

		g_assert_cmpint(cgroup_way_out(&cgroup), ==, cases[i].way);
		g_assert_cmpstr(cgroup.path, ==, cases[i].to ? cases[i].to : cases[i].from.path);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/cgroup/is-left-only-by-a-known-way", test_ways_out);
	return g_test_run();
}
