#include "reporter/render/text/budget_report.h"

#include "reporter/render/text/findings_report.h"

#define MIN_LISTED_SHARE 0.005
#define MIN_STATED_EXCUSE 0.05

/* Slurm counts whole seconds. */
static const char *elapsed_text(struct text_buffer *out, double elapsed_s)
{
	if (elapsed_s < 1)
		return "under 1 s";
	return elapsed_s < 100 ? formatted(out, "%.0f s", elapsed_s) : seconds(out, elapsed_s);
}

const char *budget_report_headline(struct text_buffer *out, const struct profile *profile,
				   const struct budget *budget, bool is_good)
{
	const struct allocation *allocation = &profile->allocation;
	const char *whole = budget->is_allocated
				    ? formatted(out, "The job held %s for %s",
						counted(out, allocation->cpus, "CPU"),
						elapsed_text(out, allocation->elapsed_s))
				    : formatted(out, "The ranks used %s of core time",
						seconds(out, budget->core_s));

	if (budget->shares[SHARE_UNKNOWN] >= 0.5)
		return formatted(out, "%s, and most of that was not measured", whole);
	return formatted(out, "%s, and %.0f%% of that went into computing%s", whole,
			 100 * budget->shares[SHARE_COMPUTING], is_good ? ": good" : "");
}

bool budget_report_lists(const struct text_buffer *out, const struct budget *budget,
			 enum share share)
{
	return out->shows_all || budget->shares[share] >= MIN_LISTED_SHARE;
}

const char *budget_report_excuse(struct text_buffer *out, const struct budget *budget,
				 enum excuse excuse)
{
	static const char *const reasons[EXCUSE_COUNT] = {
		[EXCUSE_GPUS] =
			"is idle CPUs and sleep, as is usual while GPUs do the work. Those are "
			"not measured",
		[EXCUSE_HARDWARE_THREADS] =
			"is idle hardware threads of the cores, which seldom make "
			"a program faster",
		[EXCUSE_MEMORY] = "is CPUs that were left free, as the ranks need their memory",
		[EXCUSE_LAUNCH] = "is the few seconds that it takes to launch and end a job",
		[EXCUSE_OTHER_STEPS] = "was used by programs other than the MPI runs",
	};

	if (budget->excused[excuse] < MIN_STATED_EXCUSE)
		return NULL;
	return formatted(out, "Of the core time, %.0f%% %s.", 100 * budget->excused[excuse],
			 reasons[excuse]);
}

void budget_report_describe(struct text_buffer *out, const struct profile *profile,
			    const struct budget *budget, const GPtrArray *findings)
{
	say(out, "\n%s\n",
	    budget_report_headline(out, profile, budget,
				   findings_job_is_good(profile, budget, findings)));
	if (findings->len)
		say(out, "%s (finding 1)\n", findings_report_main_cause(out, findings));
	for (int share = 0; share < SHARE_COUNT; share++)
		if (budget_report_lists(out, budget, share))
			say(out, "  %-18s %6s  %s\n", share_title(share),
			    percent(out, budget->shares[share]), share_explanation(share));
	for (int excuse = 0; excuse < EXCUSE_COUNT; excuse++) {
		const char *statement = budget_report_excuse(out, budget, excuse);

		if (statement)
			say_wrapped(out, "  ", statement);
	}
}

static void describe_cpu_use(struct text_buffer *out, const struct run *run)
{
	double cpu_s = 0, user_s = 0, time_s = 0;
	uint32_t threads = 0;

	array_for_each(const struct rank, rank, run->ranks) {
		if (isnan(rank->usage.cpu_s))
			continue;
		cpu_s += rank->usage.cpu_s;
		user_s += rank->usage.cpu_s - rank->usage.system_s;
		time_s += rank_usage_time_s(rank);
		threads = MAX(threads, rank->usage.threads);
	}
	if (time_s > 0)
		say(out, "CPU use of a rank: %s of a CPU, %s in user mode%s\n",
		    percent(out, cpu_s / time_s), percent(out, user_s / time_s),
		    threads > 1 ? formatted(out, ", by up to %u threads", threads) : "");
}

void budget_report_describe_usage(struct text_buffer *out, const struct run *run)
{
	const struct rank *largest = run_rank_with_most_memory(run);
	double read_bytes = 0, written_bytes = 0;

	describe_cpu_use(out, run);
	array_for_each(const struct rank, rank, run->ranks) {
		read_bytes += rank->usage.read_bytes;
		written_bytes += rank->usage.written_bytes;
	}
	if (largest->usage.peak_memory_bytes)
		say(out, "Peak memory: %s (rank %u); read by all ranks: %s; written: %s\n",
		    byte_size(out, largest->usage.peak_memory_bytes), largest->rank,
		    real_byte_size(out, read_bytes), real_byte_size(out, written_bytes));
}
