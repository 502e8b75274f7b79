#include "reporter/model/call_log.h"

static void clear_log(void *data)
{
	struct call_log *log = data;

	g_clear_pointer(&log->calls, g_array_unref);
	g_clear_pointer(&log->links, g_array_unref);
}

GArray *call_logs_new(void)
{
	GArray *logs = array_new(struct call_log);

	g_array_set_clear_func(logs, clear_log);
	return logs;
}

void call_logs_merge(GArray **sum, GArray **more)
{
	if (!*more)
		return;
	if (!*sum)
		*sum = call_logs_new();
	g_array_append_vals(*sum, (*more)->data, (*more)->len);
	g_array_set_clear_func(*more, NULL);
	g_clear_pointer(more, g_array_unref);
}

size_t call_logs_size(const GArray *logs)
{
	size_t size = 0;

	for (unsigned i = 0; logs && i < logs->len; i++)
		size += g_array_index(logs, struct call_log, i).calls->len +
			g_array_index(logs, struct call_log, i).links->len;
	return size;
}
