#include "reporter/pipeline/job/live.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "common/spool.h"
#include "reporter/codec/profile_json.h"
#include "reporter/pipeline/job/merge_parts.h"
#include "reporter/pipeline/node/snapshot.h"
#include "reporter/slurm/overlap.h"
#include "reporter/util/error.h"
#include "reporter/util/intern.h"

enum {
	SILENCE_TIMEOUT_MS = 20000 /* then we give up on the nodes that have not answered */
};

struct node {
	GString *text;
	bool has_answered; /* in this round */
	bool has_failed;
};

/* A channel is one srun and its tasks. A heterogeneous job has one for each component. */
struct channel {
	struct overlap step;
	GString *unread;
	struct node *nodes;
	uint32_t node_count;
	bool is_closed;
};

struct live {
	const char *cluster;
	uint32_t job_id;
	GPtrArray *channels;
	struct symbols *symbols;
	char *srun_error; /* the first error that srun has printed */
	unsigned round;
	/* The rest holds what the present round of requests has brought. */
	struct profile *profile;
	unsigned answer_count;
	GHashTable *spool_names;
};

static void channel_free(void *data)
{
	struct channel *channel = data;

	overlap_stop(&channel->step);
	for (uint32_t i = 0; i < channel->node_count; i++)
		g_string_free(channel->nodes[i].text, true);
	g_string_free(channel->unread, true);
	g_free(channel->nodes);
	g_free(channel);
}

static bool add_channel(struct live *live, const struct config *config,
			const struct job_component *component, GError **error)
{
	g_autofree char *directory = g_strdup_printf("%s/" SPOOL_JOB_FORMAT "/" SPOOL_RANKS_NAME,
						     config->spool_dir, component->id);
	struct channel *channel;
	struct overlap step;

	if (!overlap_start(&step, component, config->reporter, "snapshot", directory, error))
		return false;
	channel = g_new(struct channel, 1);
	*channel = (struct channel){step, g_string_new(NULL),
				    g_new0(struct node, component->node_count),
				    component->node_count, false};
	for (uint32_t i = 0; i < channel->node_count; i++)
		channel->nodes[i].text = g_string_new(NULL);
	g_ptr_array_add(live->channels, channel);
	return true;
}

struct live *live_open(const struct config *config, const char *cluster, uint32_t job_id,
		       GError **error)
{
	g_autoptr(GArray) components = client_job_components(job_id);

	return live_open_components(config, cluster, job_id, components, error);
}

struct live *live_open_components(const struct config *config, const char *cluster, uint32_t job_id,
				  const GArray *components, GError **error)
{
	bool is_open = components->len > 0 ||
		       fail(error, "Slurm does not list the nodes of job %u", job_id);
	struct live *live = g_new(struct live, 1);

	*live = (struct live){.cluster = intern_text(cluster),
			      .job_id = job_id,
			      .channels = g_ptr_array_new_with_free_func(channel_free),
			      .symbols = symbols_new(NULL),
			      .spool_names =
				      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
	for (unsigned i = 0; is_open && i < components->len; i++)
		is_open = add_channel(live, config,
				      &g_array_index(components, struct job_component, i), error);
	if (is_open)
		return live;
	live_close(live);
	return NULL;
}

void live_close(struct live *live)
{
	g_ptr_array_unref(live->channels);
	symbols_free(live->symbols);
	g_hash_table_unref(live->spool_names);
	g_free(live->srun_error);
	g_free(live);
}

/* Several slurmd on one host may share a spool, whose ranks must be counted only once. */
static void take_answer(struct live *live, struct node *node)
{
	const char *json = strchr(node->text->str, ' ');

	if (json &&
	    g_hash_table_add(live->spool_names,
			     g_strndup(node->text->str, (size_t)(json - node->text->str)))) {
		g_autoptr(profile_t) part = profile_decode(json, NULL);

		merge_part(live->profile, live->symbols, part);
	}
	g_string_free(node->text, true);
	node->text = g_string_new(NULL);
	node->has_answered = true;
	live->answer_count++;
}

static void take_line(struct live *live, struct channel *channel, const char *line)
{
	g_auto(GStrv) words = g_strsplit(line, " ", 3);
	struct node *node;
	guint64 task;

	if (g_strv_length(words) < 2 ||
	    !g_ascii_string_to_unsigned(words[0], 10, 0, channel->node_count - 1, &task, NULL)) {
		if (!live->srun_error && g_str_has_prefix(line, "srun: error: "))
			live->srun_error = g_strdup(line);
		return;
	}
	node = &channel->nodes[task];
	if (strcmp(words[1], OVERLAP_FAILED) == 0)
		node->has_failed = true;
	else if (g_ascii_strtoull(words[1], NULL, 10) != live->round || node->has_answered)
		return;
	else if (words[2])
		g_string_append(node->text, words[2]);
	else
		take_answer(live, node);
}

static void read_channel(struct live *live, struct channel *channel)
{
	char bytes[65536];
	ssize_t length = read(channel->step.output_fd, bytes, sizeof(bytes));
	char *line;

	channel->is_closed = length <= 0;
	line = g_string_append_len(channel->unread, bytes, MAX(length, 0))->str;
	for (char *end; (end = strchr(line, '\n')); line = end + 1) {
		*end = '\0';
		take_line(live, channel, line);
	}
	g_string_erase(channel->unread, 0, line - channel->unread->str);
}

static bool awaits_answer(const struct channel *channel)
{
	for (uint32_t i = 0; i < channel->node_count && !channel->is_closed; i++)
		if (!channel->nodes[i].has_answered && !channel->nodes[i].has_failed)
			return true;
	return false;
}

static void ask(const struct live *live, struct channel *channel, bool wants_all)
{
	sighandler_t on_pipe = signal(SIGPIPE, SIG_IGN); /* srun may have ended with the job */

	for (uint32_t i = 0; i < channel->node_count; i++) {
		channel->nodes[i].has_answered = false;
		g_string_truncate(channel->nodes[i].text, 0);
	}
	dprintf(channel->step.input_fd, "%u %s\n", live->round,
		wants_all ? SNAPSHOT_ALL : SNAPSHOT_UNPACKED);
	signal(SIGPIPE, on_pipe);
}

/* Returns how many nodes were asked. */
static unsigned gather(struct live *live, bool wants_all)
{
	unsigned node_count = 0;

	live->round++;
	live->answer_count = 0;
	g_hash_table_remove_all(live->spool_names);
	for (unsigned i = 0; i < live->channels->len; i++)
		ask(live, live->channels->pdata[i], wants_all);
	pointers_for_each(struct channel, channel, live->channels) {
		GPollFD output = {channel->step.output_fd, G_IO_IN, 0};

		while (awaits_answer(channel) && g_poll(&output, 1, SILENCE_TIMEOUT_MS) != 0)
			read_channel(live, channel);
		node_count += channel->node_count;
	}
	return node_count;
}

struct profile *live_read(struct live *live, bool wants_all, GError **error)
{
	g_autoptr(profile_t) profile = profile_new();
	unsigned node_count;

	live->profile = profile;
	node_count = gather(live, wants_all);
	if (g_hash_table_size(live->spool_names) == 0) {
		if (live->answer_count == node_count)
			no_profile(error,
				   "no profile of job %u: it is running, but no step of it has "
				   "been profiled",
				   live->job_id);
		else
			fail(error, "cannot look into job %u: %s", live->job_id,
			     live->srun_error
				     ? live->srun_error
				     : "its nodes do not answer, or cannot run mpi-profile");
		return NULL;
	}
	profile->cluster = live->cluster;
	profile->job_id = live->job_id;
	profile->is_live = true;
	profile->has_lost_node = live->answer_count < node_count;
	merge_complete(profile, live->symbols);
	return g_steal_pointer(&profile);
}
