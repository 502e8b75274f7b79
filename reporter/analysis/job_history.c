#include "reporter/analysis/job_history.h"

#include "reporter/util/node_numbers.h"
#include "reporter/util/text_buffer.h"

/* The calls and the bytes of comparable jobs differ by at most this share. */
#define MAX_TRAFFIC_DIFFERENCE 0.02
/* A slower job takes this many times the usual time, and exceeds it by this many times the median
 * deviation of comparable jobs, which is four standard deviations of a normal distribution. */
#define MIN_SLOWDOWN 1.1
#define MIN_DEVIATIONS 6
/* Its MPI runs take at least this much longer. For the whole job, whose launch varies and whose
 * time is in whole seconds, it takes the second figure. */
#define MIN_RUN_DELAY_S 0.2
#define MIN_JOB_DELAY_S 10
/* The bytes that it has read are worth a mention if they differ by this share, and by so many. */
#define MIN_READ_DIFFERENCE 0.2
#define MIN_READ_DIFFERENCE_BYTES 1e6

enum {
	MAX_COMPARABLE = 20, /* a job is held against at most so many */
	RECENT_INPUTS = 64,  /* it is compared with so many of the latest inputs of its series */
	LISTED_NODES = 4
};

#define entry_at(entries, index) (&g_array_index(entries, struct history_entry, index))

static void entry_clear(void *data)
{
	struct history_entry *entry = data;

	g_free((char *)entry->job.id);
	g_free((char *)entry->job.name);
	g_free((char *)entry->job.node_list);
	g_free(entry->differences);
}

struct job_history job_history_new(void)
{
	struct job_history history = {array_new(struct history_entry), 0, 0};

	g_array_set_clear_func(history.entries, entry_clear);
	return history;
}

void job_history_clear(struct job_history *history)
{
	g_clear_pointer(&history->entries, g_array_unref);
}

static int by_start(const void *a, const void *b)
{
	const struct past_job *first = a;
	const struct past_job *second = b;

	return ORDER(first->start_unix_s, second->start_unix_s)
		       ?: strverscmp(first->id, second->id);
}

static void drop_oldest(struct job_history *history)
{
	unsigned excess = history->entries->len - MIN(history->entries->len, HISTORY_MAX_JOBS);

	if (!excess)
		return;
	g_array_sort(history->entries, by_start);
	history->dropped_until_unix_s = entry_at(history->entries, excess - 1)->job.start_unix_s;
	g_array_remove_range(history->entries, 0, excess);
	history->dropped += excess;
}

void job_history_add(struct job_history *history, const struct past_job *job)
{
	struct history_entry entry = {*job, .time_s = job->summary.seconds, .usual_s = NAN,
				      .slowdown = NAN, .is_slower = NAN};

	if (job->start_unix_s < history->dropped_until_unix_s) {
		history->dropped++;
		return;
	}
	entry.job.id = g_strdup(job->id);
	entry.job.name = g_strdup(job->name);
	entry.job.node_list = g_strdup(job->node_list);
	g_array_append_val(history->entries, entry);
	if (history->entries->len == 2 * HISTORY_MAX_JOBS)
		drop_oldest(history);
}

static int compare_series(const struct past_job *a, const struct past_job *b)
{
	return strcmp(a->user, b->user) ?: strcmp(a->summary.program, b->summary.program) ?: strcmp(a->cluster, b->cluster)
	       ?: ORDER(a->summary.ranks, b->summary.ranks) ?: ORDER(a->cpus, b->cpus);
}

unsigned job_history_series_length(const struct job_history *history, unsigned first)
{
	const GArray *entries = history->entries;
	unsigned end = first;

	while (end < entries->len &&
	       compare_series(&entry_at(entries, first)->job, &entry_at(entries, end)->job) == 0)
		end++;
	return end - first;
}

static int by_series_and_start(const void *a, const void *b)
{
	return compare_series(a, b) ?: by_start(a, b);
}

static bool is_near(double a, double b, double share)
{
	return fabs(a - b) <= share * fmax(a, b);
}

static bool has_same_input(const struct fingerprint *a, const struct fingerprint *b)
{
	return a->arguments == b->arguments &&
	       is_near(a->calls, b->calls, MAX_TRAFFIC_DIFFERENCE) &&
	       is_near(a->bytes, b->bytes, MAX_TRAFFIC_DIFFERENCE);
}

/* ---- One job against comparable ones ---- */

typedef double job_figure(const struct past_job *job, int share);

static double run_time_s(const struct past_job *job, int unused)
{
	return job->summary.seconds;
}

static double job_time_s(const struct past_job *job, int unused)
{
	return job->elapsed_s;
}

static double read_bytes(const struct past_job *job, int unused)
{
	return job->summary.fingerprint.read_bytes;
}

/* The shares of the runs are scaled to the runs' own time, which is exact to the millisecond. */
static double share_time_s(const struct past_job *job, int share)
{
	const double *budget = job->summary.budget;

	if (share == SHARE_OUTSIDE_RUNS)
		return MAX(job->elapsed_s - job->summary.seconds, 0);
	return job->summary.seconds * budget[share] / (1 - budget[SHARE_OUTSIDE_RUNS]);
}

/* Returns the median of FIGURE over the COMPARABLE jobs, or that of its distance from CENTRE unless
 * that is NAN. */
static double median_of(const GPtrArray *comparable, job_figure *figure, int share, double centre)
{
	double values[MAX_COMPARABLE];

	for (unsigned i = 0; i < comparable->len; i++) {
		values[i] = figure(comparable->pdata[i], share);
		if (isnan(values[i]))
			return NAN;
		values[i] = isnan(centre) ? values[i] : fabs(values[i] - centre);
	}
	qsort(values, comparable->len, sizeof(*values), compare_doubles);
	return (values[(comparable->len - 1) / 2] + values[comparable->len / 2]) / 2;
}

/* Sets the usual time and the slowdown of ENTRY by FIGURE, and returns whether it is slower. */
static bool is_slower_by(struct history_entry *entry, const GPtrArray *comparable,
			 job_figure *figure, double min_delay_s)
{
	double time_s = figure(&entry->job, 0);
	double usual_s = median_of(comparable, figure, 0, NAN);
	bool is_slower =
		time_s >= MIN_SLOWDOWN * usual_s &&
		time_s - usual_s >= MAX(min_delay_s,
					MIN_DEVIATIONS * median_of(comparable, figure, 0, usual_s));

	if ((is_slower || isnan(entry->usual_s)) && usual_s > 0) {
		entry->time_s = time_s;
		entry->usual_s = usual_s;
		entry->slowdown = time_s / usual_s;
	}
	return is_slower;
}

/* When one rank takes longer over something, all the others wait for it. So the waiting is to blame
 * only if no other share has grown by about as much as that rank's part. Idle CPUs grow with the
 * length of the run, whatever its cause. */
static void find_grown_share(struct history_entry *entry, const GPtrArray *comparable,
			     bool is_within_runs)
{
	double *grown_s = entry->grown_s;
	enum share most = SHARE_COMPUTING;

	for (int share = 0; share < SHARE_UNKNOWN; share++) {
		if (share == SHARE_IDLE_CPUS || (share == SHARE_OUTSIDE_RUNS && is_within_runs))
			continue;
		grown_s[share] = share_time_s(&entry->job, share) -
				 median_of(comparable, share_time_s, share, NAN);
		if (share != SHARE_WAITING && grown_s[share] > grown_s[most])
			most = share;
	}
	if (grown_s[most] < grown_s[SHARE_WAITING] * MAX(0.5 / entry->job.summary.ranks, 0.05))
		most = SHARE_WAITING;
	entry->grown = most;
	entry->grown_name = grown_s[most] > 0 ? share_name(most) : NULL;
}

/* Returns the nodes of JOB that none of the COMPARABLE jobs has had, in words, or NULL. */
static const char *new_nodes_text(struct text_buffer *out, const struct past_job *job,
				  const GPtrArray *comparable)
{
	g_autoptr(node_numbers_t) numbers = node_numbers_new();
	g_autoptr(GArray) known = ranges_new();
	g_autoptr(GArray) nodes = ranges_new();
	const char *text = NULL;
	unsigned count = 0;

	pointers_for_each(const struct past_job, other, comparable)
		if (other->node_list && node_numbers_parse(numbers, NULL, other->node_list, nodes))
			g_array_append_vals(known, nodes->data, nodes->len);
	ranges_tidy(known);
	if (!job->node_list || !known->len ||
	    !node_numbers_parse(numbers, NULL, job->node_list, nodes))
		return NULL;
	array_for_each(const struct range, range, nodes)
		for (uint32_t node = range->first; node <= range->last; node++)
			if (!ranges_contain(known, node) && count++ < LISTED_NODES)
				text = formatted(out, "%s%s%s", text ? text : "", text ? ", " : "",
						 keep(out, node_numbers_name(numbers, node, NULL)));
	return count > LISTED_NODES ? formatted(out, "%s and %u more", text, count - LISTED_NODES)
				    : text;
}

/* Adds one difference to the list NAMES, and its SENTENCE to OUT. */
static void note_difference(struct text_buffer *out, GString *names, const char *name,
			    const char *sentence)
{
	g_string_append_printf(names, "%s%s", names->len ? "+" : "", name);
	say(out, "%s%s", out->text->len ? " " : "", printable(out, sentence));
}

static void find_differences(struct history_entry *entry, const GPtrArray *comparable)
{
	const struct past_job *job = &entry->job;
	const struct summary *summary = &job->summary;
	const struct past_job *other = comparable->pdata[0];
	struct text_buffer out = text_buffer_new(false);
	const char *new_nodes = new_nodes_text(&out, job, comparable);
	double usual_bytes = median_of(comparable, read_bytes, 0, NAN);
	g_autoptr(GString) names = g_string_new(NULL);
	bool build = true, library = true, partition = true, node_count = true;

	pointers_for_each(const struct past_job, one, comparable) {
		build &= one->summary.fingerprint.build != summary->fingerprint.build;
		library &= one->summary.library != summary->library;
		partition &= one->partition != job->partition;
		node_count &= one->nodes != job->nodes;
	}
	if (build)
		note_difference(&out, names, "build", "It ran another build of the program.");
	if (library)
		note_difference(&out, names, "library",
				formatted(&out, "Its MPI library was %s instead of %s.",
					  summary->library ?: "unknown",
					  other->summary.library ?: "unknown"));
	if (partition)
		note_difference(&out, names, "partition",
				formatted(&out, "It ran in the partition %s instead of %s.",
					  job->partition, other->partition));
	if (node_count)
		note_difference(&out, names, "nodes",
				formatted(&out, "It had %s instead of %.0f.",
					  counted(&out, (uint64_t)job->nodes, "node"),
					  other->nodes));
	else if (new_nodes)
		note_difference(
			&out, names, "nodes",
			formatted(&out, "None of the comparable runs had used %s.", new_nodes));
	if (summary->nodes.slow[0].name &&
	    summary->nodes.slow[0].name != other->summary.nodes.slow[0].name)
		note_difference(&out, names, "slow_node",
				formatted(&out,
					  "The ranks on %s worked %.2f times as long as those on "
					  "its median node.",
					  summary->nodes.slow[0].name,
					  summary->nodes.slow[0].slowdown));
	if (fabs(read_bytes(job, 0) - usual_bytes) >
	    MAX(MIN_READ_DIFFERENCE * usual_bytes, MIN_READ_DIFFERENCE_BYTES))
		note_difference(&out, names, "bytes_read",
				formatted(&out, "It read %s instead of %s.",
					  real_byte_size(&out, read_bytes(job, 0)),
					  real_byte_size(&out, usual_bytes)));
	entry->differs = names->len ? g_intern_string(names->str) : NULL;
	entry->differences = text_buffer_finish(&out);
}

/* A job is held against the latest earlier ones that were not slower themselves, so that a lasting
 * change stays marked. Later ones fill in for the first few. */
static void compare_jobs(const GPtrArray *entries)
{
	g_autoptr(GPtrArray) usual = g_ptr_array_new();

	for (unsigned i = 0; entries->len > HISTORY_MIN_COMPARABLE && i < entries->len; i++) {
		struct history_entry *entry = entries->pdata[i];
		g_autoptr(GPtrArray) comparable = g_ptr_array_new();
		bool is_within_runs;

		for (unsigned n = usual->len; n-- > 0 && comparable->len < MAX_COMPARABLE;)
			g_ptr_array_add(comparable, usual->pdata[n]);
		for (unsigned n = i + 1;
		     n < entries->len && comparable->len < HISTORY_MIN_COMPARABLE; n++)
			g_ptr_array_add(comparable, entries->pdata[n]);
		if (comparable->len == 0)
			continue;
		is_within_runs = is_slower_by(entry, comparable, run_time_s, MIN_RUN_DELAY_S);
		entry->is_slower = is_within_runs ||
				   is_slower_by(entry, comparable, job_time_s, MIN_JOB_DELAY_S);
		if (entry->is_slower) {
			find_grown_share(entry, comparable, is_within_runs);
			find_differences(entry, comparable);
		} else {
			g_ptr_array_add(usual, entry);
		}
	}
}

/* ---- Sorting a series by input ---- */

/* Counts A to Z, and then A2 to Z2, and so on. */
static const char *input_name(unsigned number)
{
	g_autofree char *name =
		g_strdup_printf(number < 26 ? "%c" : "%c%u", 'A' + number % 26, number / 26 + 1);

	return g_intern_string(name);
}

/* INPUTS has an array of entries for each input that the series has had so far. */
static void assign_input(struct history_entry *entry, GPtrArray *inputs)
{
	const struct summary *summary = &entry->job.summary;

	if (entry->job.coverage != COVERAGE_PROFILED || !summary->fingerprint.arguments ||
	    isnan(summary->seconds))
		return;
	for (unsigned i = inputs->len; i-- > inputs->len - MIN(inputs->len, RECENT_INPUTS);) {
		const struct history_entry *first = ((GPtrArray *)inputs->pdata[i])->pdata[0];

		if (has_same_input(&first->job.summary.fingerprint, &summary->fingerprint)) {
			entry->input = first->input;
			g_ptr_array_add(inputs->pdata[i], entry);
			return;
		}
	}
	entry->input = input_name(inputs->len);
	g_ptr_array_add(inputs, g_ptr_array_new());
	g_ptr_array_add(inputs->pdata[inputs->len - 1], entry);
}

void job_history_compare(struct job_history *history)
{
	g_autoptr(GPtrArray) inputs =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	GArray *entries = history->entries;

	drop_oldest(history);
	g_array_sort(entries, by_series_and_start);
	for (unsigned first = 0, length; first < entries->len; first += length) {
		length = job_history_series_length(history, first);
		for (unsigned i = first; i < first + length; i++)
			assign_input(entry_at(entries, i), inputs);
		pointers_for_each(const GPtrArray, comparable, inputs)
			compare_jobs(comparable);
		g_ptr_array_set_size(inputs, 0);
	}
}
