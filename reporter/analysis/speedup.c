#include "reporter/analysis/speedup.h"

#include <math.h>

#include "reporter/analysis/efficiency.h"
#include "reporter/analysis/thread_time.h"
#include "reporter/util/error.h"

/* Something limits the scaling if the largest size has an efficiency below this. */
#define MAX_LIMITED_EFFICIENCY 0.9
/* A stretch of code is named if it has this share of the work that has not shrunk. */
#define MIN_STRETCH_SHARE 0.3

const char *time_part_name(enum time_part part)
{
	static const char *const names[] = {[PART_WORK] = "work",
					    [PART_WAITING] = "waiting",
					    [PART_TRANSFER] = "transfer",
					    [PART_FILES] = "files",
					    [PART_STARVED] = "starved"};

	return names[part];
}

static void add_run(struct scaled_job *job, const struct run *run)
{
	struct workload *workload = workload_of(run);
	struct time_sums sums = time_sums_of_run(run);
	double count = run->ranks->len;
	double waiting_s = workload ? workload_waiting_s(workload) : sums.wait_s;
	double file_calls_s = 0;

	workload_free(workload);
	pointers_for_each(const struct call_site, site, run->sites)
		if (function_class(site->name) == CALL_FILE)
			file_calls_s += site_main_thread_s(site);
	file_calls_s = CLAMP(file_calls_s, 0, MAX(sums.mpi_s - waiting_s, 0));
	array_for_each(const struct rank, rank, run->ranks) {
		struct rank_time time = rank_time_of(rank);

		job->parts_s[PART_WORK] +=
			(rank_work_s(rank) - time.file_s - time.starved_s) / count;
		job->parts_s[PART_FILES] += time.file_s / count;
		job->parts_s[PART_STARVED] += time.starved_s / count;
	}
	/* A rank that ends early waits for the others in MPI_Finalize. */
	job->parts_s[PART_WAITING] += waiting_s / count + sums.duration_s - sums.elapsed_s / count;
	job->parts_s[PART_TRANSFER] += (sums.mpi_s - waiting_s - file_calls_s) / count;
	job->parts_s[PART_FILES] += file_calls_s / count;
	job->elapsed_s += sums.duration_s;
}

/* Without an allocation, a job is taken to hold a CPU for each of its busy threads. */
static struct scaled_job scaled_job_of(const struct profile *profile, const char *name,
				       bool uses_allocation)
{
	const struct run *costliest = profile_costliest_run(profile);
	struct scaled_job job = {name, profile, costliest->size,
				 .cpus = uses_allocation ? profile->allocation.cpus : 0};

	pointers_for_each(const struct run, run, profile->runs)
		add_run(&job, run);
	for (unsigned i = 0; !uses_allocation && i < costliest->ranks->len; i++)
		job.cpus += rank_time_of(run_rank(costliest, i)).threads;
	job.core_s = job.cpus * job.elapsed_s;
	return job;
}

static bool check_comparable(const struct profile *profile, const char *name,
			     const struct profile *first, const char *first_name, GError **error)
{
	const struct run *run = profile_costliest_run(profile);

	if (!run || profile_state(profile) != PROFILE_COMPLETE)
		return fail(error,
			    "%s cannot be compared: its profile is %s, so its time is not that of "
			    "the whole work",
			    name, profile_state_name(profile_state(profile)));
	if (run->program != profile_costliest_run(first)->program)
		return fail(error,
			    "%s and %s cannot be compared: they ran different programs, %s and %s",
			    first_name, name, profile_costliest_run(first)->program, run->program);
	if (profile->runs->len != first->runs->len)
		return fail(error,
			    "%s and %s cannot be compared: they had %u and %u MPI runs; name one "
			    "step of each, as in 123.0",
			    first_name, name, first->runs->len, profile->runs->len);
	return time_sums_of_profile(profile).duration_s > 0 ||
	       fail(error, "%s cannot be compared: none of its time was measured", name);
}

static int by_size_and_time(const void *a, const void *b)
{
	const struct scaled_job *first = a;
	const struct scaled_job *second = b;

	return ORDER(first->size, second->size) ?: ORDER(first->elapsed_s, second->elapsed_s);
}

/* Returns the job with the median time among those of the size of the job at INDEX, which must be
 * the first of that size. NEXT gets the index of the next size. */
static const struct scaled_job *typical_job(const struct scaling *scaling, unsigned index,
					    unsigned *next)
{
	for (*next = index; *next < scaling->jobs->len &&
			    scaling_job(scaling, *next)->size == scaling_job(scaling, index)->size;)
		++*next;
	return scaling_job(scaling, (index + *next - 1) / 2);
}

/* Fits the jobs' time, or else their work, to FIXED + SHARED / size, by least squares of the errors
 * relative to their time. Returns FIXED, and sets SHARED. */
static double fit_amdahl(const struct scaling *scaling, bool fits_work, double *shared_s)
{
	double n = 0, x = 0, y = 0, xx = 0, xy = 0;

	array_for_each(const struct scaled_job, job, scaling->jobs) {
		double weight = 1 / (job->elapsed_s * job->elapsed_s);
		double time_s = fits_work ? job->parts_s[PART_WORK] : job->elapsed_s;

		n += weight;
		x += weight / job->size;
		y += weight * time_s;
		xx += weight / (job->size * job->size);
		xy += weight * time_s / job->size;
	}
	*shared_s = (n * xy - x * y) / (n * xx - x * x);
	return (y - *shared_s * x) / n;
}

/* Returns the call site of the largest job before which the work has shrunk least, or NULL. */
static const struct call_site *find_repeated_work(const struct scaled_job *base,
						  const struct scaled_job *largest)
{
	g_autoptr(GHashTable) base_sites =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	double most_s = MIN_STRETCH_SHARE * largest->excess_s[PART_WORK];
	const GPtrArray *sites = profile_costliest_run(base->profile)->sites;
	const struct call_site *found = NULL;

	pointers_for_each(struct call_site, site, sites)
		g_hash_table_insert(base_sites, site_key(site), site);
	sites = profile_costliest_run(largest->profile)->sites;
	pointers_for_each(const struct call_site, site, sites) {
		g_autofree char *key = site_key(site);
		const struct call_site *before = g_hash_table_lookup(base_sites, key);
		double excess_s = before ? site->work_before_s / largest->ranks -
						   before->work_before_s / base->ranks *
							   base->size / largest->size
					 : 0;

		if (excess_s > most_s) {
			most_s = excess_s;
			found = site;
		}
	}
	return found;
}

static void compare_with_base(struct scaling *scaling, const struct scaled_job *base)
{
	array_for_each(struct scaled_job, job, scaling->jobs) {
		double ideal_factor = scaling->is_weak ? 1 : base->size / job->size;

		job->efficiency = ideal_factor * base->elapsed_s / job->elapsed_s;
		job->speedup = job->efficiency * job->size / base->size;
		for (int part = 0; part < PART_COUNT; part++)
			job->excess_s[part] =
				job->parts_s[part] - ideal_factor * base->parts_s[part];
	}
}

static void draw_conclusions(struct scaling *scaling)
{
	unsigned next;
	const struct scaled_job *base = typical_job(scaling, 0, &next);
	const struct scaled_job *largest = base;
	double shared_s;
	double fixed_s;

	compare_with_base(scaling, base);
	scaling->recommended = base;
	while (next < scaling->jobs->len) {
		largest = typical_job(scaling, next, &next);
		if (largest->efficiency >= EFFICIENCY_ACCEPTABLE)
			scaling->recommended = largest;
	}
	scaling->largest = largest;
	for (int part = 0; part < PART_COUNT && largest->efficiency < MAX_LIMITED_EFFICIENCY;
	     part++)
		if (part == 0 || largest->excess_s[part] > largest->excess_s[scaling->limit])
			scaling->limit = part;
	if (scaling->is_weak)
		return;
	fixed_s = fit_amdahl(scaling, false, &shared_s);
	if (shared_s > 0)
		scaling->serial_share = MAX(fixed_s, 0) / (MAX(fixed_s, 0) + shared_s);
	fixed_s = fit_amdahl(scaling, true, &shared_s);
	scaling->repeated_s = CLAMP(fixed_s, 0, MAX(largest->parts_s[PART_WORK], 0));
	if (scaling->limit == PART_WORK)
		scaling->repeated_before = find_repeated_work(base, largest);
}

bool scaling_of(struct scaling *scaling, const GPtrArray *profiles, char *const names[],
		bool is_weak, GError **error)
{
	const struct profile *first = profiles->pdata[0];
	bool uses_allocation = true;

	*scaling = (struct scaling){array_new(struct scaled_job), is_weak,
				    .sizes_are_ranks = true,	  .limit = PART_COUNT,
				    .serial_share = NAN,	  .repeated_s = NAN};
	for (unsigned i = 0; i < profiles->len; i++) {
		const struct profile *profile = profiles->pdata[i];

		if (!check_comparable(profile, names[i], first, names[0], error))
			return false;
		uses_allocation &= profile->allocation.cpus > 0;
		scaling->commands_differ |= profile_costliest_run(profile)->command !=
					    profile_costliest_run(first)->command;
	}
	for (unsigned i = 0; i < profiles->len; i++) {
		struct scaled_job job =
			scaled_job_of(profiles->pdata[i], names[i], uses_allocation);

		g_array_append_val(scaling->jobs, job);
		scaling->sizes_are_ranks &= job.cpus == scaling_job(scaling, 0)->cpus;
	}
	array_for_each(struct scaled_job, job, scaling->jobs)
		job->size = scaling->sizes_are_ranks ? job->ranks : job->cpus;
	g_array_sort(scaling->jobs, by_size_and_time);
	if (scaling_job(scaling, 0)->size == scaling_job(scaling, profiles->len - 1)->size)
		return fail(
			error,
			"all these jobs have the same size, %.0f ranks on %.0f CPUs; scaling takes "
			"at least two sizes, and `mpi-profile diff` compares two jobs of one",
			scaling_job(scaling, 0)->ranks, scaling_job(scaling, 0)->cpus);
	draw_conclusions(scaling);
	return true;
}

void scaling_clear(struct scaling *scaling)
{
	g_clear_pointer(&scaling->jobs, g_array_unref);
}
