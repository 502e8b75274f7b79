/* `check --nodes`: each compute node checks itself, in a job. Nodes that have the same problem
 * share a line of the output. */
#include <string.h>
#include <unistd.h>

#include "reporter/commands/check/checks.h"
#include "reporter/util/format.h"

enum {
	LISTED_NODES = 8
};

enum {
	/* These are the fields of a line that check_note() prints on a node. */
	RESULT_NODE,
	RESULT_VERDICT,
	RESULT_TOPIC,
	RESULT_TEXT,
	RESULT_FIELDS
};

static const char script[] =
	"\"$0\" check-node \"$SLURMD_NODENAME\" || printf '%s\\t2\\treporter\\t%s does not run; "
	"install it and the libraries that it needs\\n' \"$SLURMD_NODENAME\" \"$0\"";

/* All names are interned. */
struct node_checks {
	struct checks *checks;
	GHashTable *pending;	      /* the names of the nodes that have not answered yet */
	GHashTable *with_problems;    /* the names of the nodes that have a fault or a warning */
	GHashTable *nodes_by_problem; /* from "VERDICT\tTOPIC\tTEXT" to an array of names */
	GPtrArray *problems;	      /* the keys of that table, in order of arrival */
	char *srun_error;	      /* the messages of the last srun that failed */
};

char **check_list_nodes(const char *partition, const char *list)
{
	g_autofree char *where = partition ? g_strconcat("--partition=", partition, NULL) : NULL;

	return client_ask((const char *[]){"sinfo", "--noheader", "--Node", "--format=%N %R %t",
					   where ? where : "--all", list ? "--nodes" : NULL, list,
					   NULL});
}

static void take_result(struct node_checks *state, const char *line)
{
	g_auto(GStrv) fields = g_strsplit(line, "\t", RESULT_FIELDS);
	const char *problem;
	const char *node;

	if (g_strv_length(fields) != RESULT_FIELDS)
		return;
	node = g_intern_string(fields[RESULT_NODE]);
	g_hash_table_remove(state->pending, node);
	if (strcmp(fields[RESULT_VERDICT], "0") == 0)
		return;
	g_hash_table_add(state->with_problems, (char *)node);
	problem = g_intern_string(strchr(line, '\t') + 1);
	if (!g_hash_table_contains(state->nodes_by_problem, problem)) {
		g_hash_table_insert(state->nodes_by_problem, (char *)problem, g_ptr_array_new());
		g_ptr_array_add(state->problems, (char *)problem);
	}
	g_ptr_array_add(g_hash_table_lookup(state->nodes_by_problem, problem), (char *)node);
}

/* Returns how many nodes of the partition are pending and free, and lists the rest in OTHERS. */
static unsigned choose_nodes(const struct node_checks *state, const char *partition,
			     GString *others)
{
	g_auto(GStrv) lines = check_list_nodes(partition, NULL);
	unsigned count = 0;

	for (char **line = lines; *line; line++) {
		g_auto(GStrv) fields = g_strsplit(*line, " ", 3);

		if (g_strv_length(fields) != 3)
			continue;
		if (g_hash_table_contains(state->pending, g_intern_string(fields[0])) &&
		    name_list_has(CHECK_FREE_STATES, fields[2]))
			count++;
		else
			g_string_append_printf(others, "%s\n", fields[0]);
	}
	return count;
}

/* Runs one job, on as many of the partition's pending nodes as Slurm will give now. Returns whether
 * any has answered. */
static bool run_on_partition(struct node_checks *state, const struct placement *placement,
			     const char *scratch_path)
{
	g_autoptr(GString) others = g_string_new(NULL);
	unsigned count = choose_nodes(state, placement->partition, others);
	unsigned pending_before = g_hash_table_size(state->pending);
	g_autofree char *nodes = g_strdup_printf("--nodes=1-%u", count);
	/* The nodes to exclude are in a file, since the list can be too long for an argument. */
	g_autofree char *exclude = g_strconcat("--exclude=", scratch_path, NULL);
	g_autofree char *output = NULL;
	g_autofree char *messages = NULL;
	g_auto(GStrv) lines = NULL;

	if (count == 0 || !g_file_set_contents(scratch_path, others->str, -1, NULL))
		return false;
	/* One task on each node is the default. Slurm 24.11 refuses --ntasks-per-node with a range
	 * of nodes. */
	/* clang-format off */
	if (!check_srun(placement, (const char *[]){
		nodes, "--immediate=20", "--mpi=none", "--chdir=/", "--wait=0",
		"--export=ALL,SLURM_MPI_PROFILE=0", others->len ? exclude : "--",
		"/bin/sh", "-c", script, state->checks->config.reporter, NULL}, &output, &messages)) {
		g_free(state->srun_error);
		state->srun_error = g_steal_pointer(&messages);
	}
	/* clang-format on */
	lines = g_strsplit(output, "\n", -1);
	for (char **line = lines; *line; line++)
		take_result(state, *line);
	return g_hash_table_size(state->pending) < pending_before;
}

static int compare_names(const void *a, const void *b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}

static char *list_of(GPtrArray *names)
{
	GString *text = g_string_new(NULL);

	g_ptr_array_sort(names, compare_names);
	for (unsigned i = 0; i < MIN(names->len, LISTED_NODES); i++)
		g_string_append_printf(text, "%s%s", i ? "," : "", (char *)names->pdata[i]);
	if (names->len > LISTED_NODES)
		g_string_append_printf(text, " and %u more", names->len - LISTED_NODES);
	return g_string_free(text, false);
}

static void report(const struct node_checks *state, unsigned node_count)
{
	g_autoptr(GPtrArray) missed = g_ptr_array_new();
	g_autofree char *missed_list = NULL;
	unsigned healthy = node_count - g_hash_table_size(state->pending) -
			   g_hash_table_size(state->with_problems);
	GHashTableIter each;

	for (unsigned i = 0; i < state->problems->len; i++) {
		g_auto(GStrv) fields = g_strsplit(state->problems->pdata[i], "\t", 3);
		g_autofree char *names = list_of(
			g_hash_table_lookup(state->nodes_by_problem, state->problems->pdata[i]));
		g_autofree char *topic = format_printable(fields[1]);

		check_note(state->checks,
			   strcmp(fields[0], "1") == 0 ? VERDICT_WARNING : VERDICT_FAULT, topic,
			   "on %s: %s", names, fields[2]);
	}
	if (healthy)
		check_pass(state->checks, "nodes", "all is well on %u of %u", healthy, node_count);
	g_hash_table_iter_init(&each, state->pending);
	for (void *name; g_hash_table_iter_next(&each, &name, NULL);)
		g_ptr_array_add(missed, name);
	missed_list = list_of(missed);
	if (missed->len)
		check_note(state->checks,
			   missed->len == node_count ? VERDICT_FAULT : VERDICT_WARNING, "nodes",
			   "%s could not be checked (%s); try later, or run `check` there",
			   missed_list, state->srun_error ? state->srun_error : "busy or down");
}

void check_nodes(struct checks *checks, const struct placement *placement, const char *list)
{
	g_auto(GStrv) lines = check_list_nodes(placement->partition, list);
	g_autoptr(GPtrArray) partitions = g_ptr_array_new();
	g_autoptr(GPtrArray) problems = g_ptr_array_new();
	g_autoptr(GHashTable) pending = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) with_problems = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) nodes_by_problem =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
	struct node_checks state = {checks, pending, with_problems, nodes_by_problem,
				    .problems = problems};
	g_autofree char *scratch_path = NULL;
	g_autoptr(GError) error = NULL;
	unsigned node_count;
	int fd;

	for (char **line = lines; *line && strchr(*line, ' '); line++) {
		g_auto(GStrv) fields = g_strsplit(*line, " ", 3);

		g_hash_table_add(pending, (char *)g_intern_string(fields[0]));
		if (!g_ptr_array_find(partitions, g_intern_string(fields[1]), NULL))
			g_ptr_array_add(partitions, (char *)g_intern_string(fields[1]));
	}
	node_count = g_hash_table_size(pending);
	fd = node_count ? g_file_open_tmp("mpi-profile-XXXXXX", &scratch_path, &error) : -1;
	if (fd < 0) {
		check_fail(checks, "nodes", "%s",
			   error ? error->message
				 : "sinfo lists no such node; correct the options");
		return;
	}
	close(fd);
	for (unsigned i = 0; i < partitions->len && g_hash_table_size(pending); i++)
		while (run_on_partition(
			&state, &(struct placement){partitions->pdata[i], placement->account},
			scratch_path))
			;
	unlink(scratch_path);
	report(&state, node_count);
	g_free(state.srun_error);
}
