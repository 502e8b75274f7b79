#include "reporter/render/text/findings_report.h"

#include "reporter/analysis/efficiency.h"
#include "reporter/analysis/servers.h"

enum {
	MAX_SERVER_RANGES = 4
};

const char *findings_report_main_cause(struct text_buffer *out, const GPtrArray *findings)
{
	return findings->len ? formatted(out, "Main cause: %s",
					 keep(out, format_title(findings_at(findings, 0)->kind)))
			     : NULL;
}

char *findings_report_remark(const struct profile *profile)
{
	const struct run *run = profile_costliest_run(profile);
	g_autoptr(GArray) servers = run && run_is_complete(run) ? servers_of(run) : ranges_new();
	g_autofree char *ranks = format_ranks(servers, MAX_SERVER_RANGES);

	if (servers->len)
		return g_strdup_printf(
			"The time that %s waited counts as lost, but looks intended, as for a "
			"master or an I/O server. No finding blames it.",
			ranks);
	return NULL;
}

void findings_report_describe(struct text_buffer *out, const struct profile *profile,
			      const GPtrArray *findings)
{
	g_autofree char *remark = findings_report_remark(profile);

	if (remark)
		say_wrapped(out, "", remark);
	for (unsigned i = 0; i < findings->len; i++) {
		const struct finding *finding = findings_at(findings, i);

		say(out, "\nFinding %u. %s", i + 1, keep(out, format_title(finding->kind)));
		if (finding->lost_core_s > 0)
			say(out, ": %.0f%% of core time", 100 * finding->budget_share);
		if (profile->runs->len > 1 && finding->run_index != FINDING_OF_NO_RUN)
			say(out, ", as in run %u", finding->run_index + 1);
		say(out, "\n");
		say_wrapped(out, "  ", finding->evidence);
		if (finding->promise)
			say_wrapped(out, "  ", finding->promise);
		say_wrapped(out, "  ", formatted(out, "Next: %s", finding->next_step));
	}
}
