#include "reporter/codec/summary_writer.h"

#include <math.h>
#include <string.h>

#include "reporter/analysis/efficiency.h"
#include "reporter/analysis/findings/findings.h"
#include "reporter/analysis/job_traits.h"

#define PLAIN "abcdefghijklmnopqrstuvwxyz0123456789_.-"
#define ALLOWED PLAIN ",:=%+"

/* With these limits on text, and numbers of at most 20 bytes, only the list of calls can make the
 * line too long. */
enum {
	PROGRAM_BYTES = 72,
	LIBRARY_BYTES = 36,
	FUNCTION_BYTES = 32,
	TOP_CALLS = 3
};

/* Percent-encodes as many whole characters of TEXT as fit. */
static void append_text(GString *line, const char *text, size_t max_bytes)
{
	size_t limit = line->len + max_bytes;

	while (*text) {
		const char *next = g_utf8_next_char(text);
		size_t length_before = line->len;

		for (; text < next; text++)
			g_string_append_printf(line, strchr(PLAIN, *text) ? "%c" : "%%%02x",
					       (unsigned char)*text);
		if (line->len > limit) {
			g_string_truncate(line, length_before);
			return;
		}
	}
}

/* A value that is unknown (NAN) is left out, together with its key. */
static void append_number(GString *line, const char *key, double value, int decimals)
{
	if (value >= 0 && value < 1e15)
		g_string_append_printf(line, ",%s=%.*f", key, decimals, value);
}

static void append_seconds(GString *line, const char *key, double seconds)
{
	append_number(line, key, seconds, seconds < 10 ? 3 : 1);
}

static void append_core_times(GString *line, struct time_sums sums,
			      const struct allocation *allocation)
{
	/* Accounting counts whole seconds, so the job may have had one more. */
	double allocated_core_s = allocation->core_s + allocation->cpus;
	double scale = 1;

	if (sums.held_core_s <= 0 || sums.has_caveats)
		return;
	/* Runs that overlap, or whose ranks are not bound, each claim the same CPUs. */
	if (allocated_core_s > 0 && sums.held_core_s > allocated_core_s)
		scale = allocated_core_s / sums.held_core_s;
	append_seconds(line, "a", scale * sums.held_core_s);
	append_seconds(line, "b", scale * sums.busiest_core_s);
	append_seconds(line, "c", scale * sums.useful_core_s);
}

/* "Open MPI 4.1.4" becomes "open-mpi-4.1.4". */
static void append_library(GString *line, const char *mpi)
{
	g_autofree char *name = g_strdelimit(g_ascii_strdown(mpi, -1), " ", '-');

	g_string_append(line, ",lib=");
	append_text(line, name, LIBRARY_BYTES);
}

/* Lists as many of the calls as fit within MAX_BYTES of the line. */
static void append_top_calls(GString *line, const struct run *run, size_t max_bytes)
{
	g_autoptr(GArray) functions = run_functions(run);
	double elapsed_s = time_sums_of_run(run).elapsed_s;
	unsigned listed = 0;

	for (unsigned i = 0; i < functions->len && listed < TOP_CALLS && elapsed_s > 0; i++) {
		const struct function *function = &g_array_index(functions, struct function, i);
		g_autofree char *name = g_ascii_strdown(function->name, -1);
		size_t length_before = line->len;

		if (is_init_or_finalize(function->name))
			continue;
		g_string_append(line, listed++ ? "+" : ",top=");
		append_text(line, name + (g_str_has_prefix(name, "mpi_") ? 4 : 0), FUNCTION_BYTES);
		g_string_append_printf(line, ":%.3f",
				       MIN(function->stats.seconds / elapsed_s, 999));
		if (line->len > max_bytes) {
			g_string_truncate(line, length_before);
			return;
		}
	}
}

static void append_figures(GString *line, const struct profile *profile)
{
	const struct run *costliest = profile_costliest_run(profile);
	struct time_sums sums = time_sums_of_profile(profile);
	struct efficiency efficiency = efficiency_of(sums);

	g_string_append(line, ",prog=");
	append_text(line, costliest->program, PROGRAM_BYTES);
	append_number(line, "ranks", costliest->size, 0);
	append_number(line, "seen", costliest->ranks->len, 0);
	append_seconds(line, "secs", sums.duration_s);
	if (sums.paused_s > 0)
		append_seconds(line, "paused", sums.paused_s);
	append_number(line, "mpi", efficiency.mpi_share, 3);
	append_number(line, "wait", efficiency.wait_share, 3);
	append_number(line, "pe", efficiency.parallel, 3);
	append_number(line, "lb", efficiency.load_balance, 3);
	append_number(line, "ce", efficiency.communication, 3);
	if (efficiency.is_estimated)
		g_string_append(line, ",est=1");
	append_number(line, "runs", profile->runs->len, 0);
	append_core_times(line, sums, &profile->allocation);
	append_library(line, costliest->mpi);
}

/* Lists SHARES in thousandths. Those after the last one that is not 0 are left out. */
static void append_shares(GString *line, const char *key, const double shares[SHARE_COUNT])
{
	int count = SHARE_COUNT;

	while (count > 0 && round(1000 * shares[count - 1]) <= 0)
		count--;
	if (count)
		g_string_append_printf(line, ",%s=", key);
	for (int share = 0; share < count; share++)
		g_string_append_printf(line, "%s%.0f", share ? ":" : "",
				       round(1000 * CLAMP(shares[share], 0, 1)));
}

/* Takes back what has been appended to LINE beyond LENGTH, if the line has become too long. */
static void keep_if_it_fits(GString *line, size_t length)
{
	if (line->len > SUMMARY_MAX_BYTES)
		g_string_truncate(line, length);
}

static void append_fingerprint(GString *line, struct fingerprint fingerprint)
{
	size_t length = line->len;

	g_string_append_printf(line, ",args=%08x,build=%08x,calls=%.0f,bytes=%.0f",
			       fingerprint.arguments, fingerprint.build, fingerprint.calls,
			       fingerprint.bytes);
	append_number(line, "read", fingerprint.read_bytes, 0);
	keep_if_it_fits(line, length);
}

/* If a slow node finds no room, those after it are left out too. If the slowest finds none, the
 * line must not say that all were well. */
static void append_nodes(GString *line, struct node_comparison nodes)
{
	size_t length = line->len;

	append_number(line, "nodes", nodes.count, 0);
	if (nodes.left_out)
		append_text(g_string_append(line, ",skip="), nodes.left_out, SUMMARY_MAX_BYTES);
	for (int i = 0; i < MAX_SLOW_NODES && nodes.slow[i].name && line->len <= SUMMARY_MAX_BYTES;
	     i++) {
		length = i ? line->len : length;
		append_text(g_string_append(line, i ? "+" : ",slow="), nodes.slow[i].name,
			    SUMMARY_MAX_BYTES);
		g_string_append_printf(line, ":%.2f", MIN(nodes.slow[i].slowdown, 999));
	}
	keep_if_it_fits(line, length);
}

char *summary_render(const struct profile *profile)
{
	GString *line = g_string_new(SUMMARY_PREFIX "state=");
	g_autoptr(GString) ending = g_string_new(NULL);
	g_autoptr(budget_t) budget = budget_of(profile);
	g_autoptr(GPtrArray) findings = findings_of(profile, budget);

	if (profile->runs->len && budget->is_allocated) {
		append_shares(ending, "budget", budget->shares);
		append_shares(ending, "excused", budget->excused_shares);
	}
	if (findings->len)
		g_string_append_printf(ending, ",find=%s", findings_at(findings, 0)->kind);
	g_string_append(line, profile_state_name(profile_state(profile)));
	if (profile->runs->len) {
		append_figures(line, profile);
		append_top_calls(line, profile_costliest_run(profile),
				 SUMMARY_MAX_BYTES - ending->len);
	}
	g_string_append(line, ending->str);
	if (profile_state(profile) == PROFILE_COMPLETE && profile->runs->len) {
		struct node_comparison nodes = node_comparison_of(profile);

		append_fingerprint(line, fingerprint_of(profile));
		if (nodes.count > 0)
			append_nodes(line, nodes);
	}
	return g_string_free(line, false);
}

bool summary_is_valid(const char *line)
{
	size_t length = strlen(line);

	return g_str_has_prefix(line, SUMMARY_PREFIX) && length <= SUMMARY_MAX_BYTES &&
	       strspn(line, ALLOWED) == length;
}
