/* Each compute node checks itself, in a job. Nodes that say the same share a line. */
#include <string.h>
#include <unistd.h>

#include "reporter/commands/check/checks.h"
#include "reporter/util/format.h"

enum {
	LISTED_NODES = 8
};

enum {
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
struct tour {
	struct checks *checks;
	GHashTable *wanted;   /* the names of the nodes that have not answered yet */
	GHashTable *troubled; /* of those that have something to say */
	GHashTable *sayers;   /* from "VERDICT\tTOPIC\tTEXT" to an array of names */
	GPtrArray *sayings;   /* those keys, in order */
	char *complaint;      /* srun's last */
};

/* Lines of "NODE PARTITION STATE". */
static char **ask_for_nodes(const char *partition, const char *list)
{
	g_autofree char *where = partition ? g_strconcat("--partition=", partition, NULL) : NULL;

	return client_ask((const char *[]){"sinfo", "--noheader", "--Node", "--format=%N %R %t",
					   where ? where : "--all", list ? "--nodes" : NULL, list,
					   NULL});
}

static void take_result(struct tour *tour, const char *line)
{
	g_auto(GStrv) fields = g_strsplit(line, "\t", RESULT_FIELDS);
	const char *saying;
	const char *node;

	if (g_strv_length(fields) != RESULT_FIELDS)
		return;
	node = g_intern_string(fields[RESULT_NODE]);
	g_hash_table_remove(tour->wanted, node);
	if (strcmp(fields[RESULT_VERDICT], "0") == 0)
		return;
	g_hash_table_add(tour->troubled, (char *)node);
	saying = g_intern_string(strchr(line, '\t') + 1);
	if (!g_hash_table_contains(tour->sayers, saying)) {
		g_hash_table_insert(tour->sayers, (char *)saying, g_ptr_array_new());
		g_ptr_array_add(tour->sayings, (char *)saying);
	}
	g_ptr_array_add(g_hash_table_lookup(tour->sayers, saying), (char *)node);
}

/* Returns how many nodes of the partition are wanted and free, and lists the others. */
static unsigned choose_nodes(const struct tour *tour, const char *partition, GString *others)
{
	g_auto(GStrv) lines = ask_for_nodes(partition, NULL);
	unsigned count = 0;

	for (char **line = lines; *line; line++) {
		g_auto(GStrv) fields = g_strsplit(*line, " ", 3);

		if (g_strv_length(fields) != 3)
			continue;
		if (g_hash_table_contains(tour->wanted, g_intern_string(fields[0])) &&
		    names_match(CHECK_FREE_STATES, fields[2]))
			count++;
		else
			g_string_append_printf(others, "%s\n", fields[0]);
	}
	return count;
}

/* One job, on as many of the partition's nodes as Slurm will give now. Returns whether any has
 * answered. */
static bool visit(struct tour *tour, const struct placement *placement, const char *scratch_path)
{
	g_autoptr(GString) others = g_string_new(NULL);
	unsigned count = choose_nodes(tour, placement->partition, others);
	unsigned wanted_before = g_hash_table_size(tour->wanted);
	g_autofree char *nodes = g_strdup_printf("--nodes=1-%u", count);
	/* In a file, since the list can be too long for an argument. */
	g_autofree char *exclude = g_strconcat("--exclude=", scratch_path, NULL);
	g_autofree char *output = NULL;
	g_autofree char *messages = NULL;
	g_auto(GStrv) lines = NULL;

	if (count == 0 || !g_file_set_contents(scratch_path, others->str, -1, NULL))
		return false;
	/* One task on each is the default. Slurm 24.11 refuses --ntasks-per-node with a range. */
	/* clang-format off */
	if (!check_srun(placement, (const char *[]){
		nodes, "--immediate=20", "--mpi=none", "--chdir=/", "--wait=0",
		"--export=ALL,SLURM_MPI_PROFILE=0", others->len ? exclude : "--",
		"/bin/sh", "-c", script, tour->checks->config.reporter, NULL}, &output, &messages)) {
		g_free(tour->complaint);
		tour->complaint = g_steal_pointer(&messages);
	}
	/* clang-format on */
	lines = g_strsplit(output, "\n", -1);
	for (char **line = lines; *line; line++)
		take_result(tour, *line);
	return g_hash_table_size(tour->wanted) < wanted_before;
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

static void report(const struct tour *tour, unsigned node_count)
{
	g_autoptr(GPtrArray) missed = g_ptr_array_new();
	g_autofree char *missed_list = NULL;
	unsigned sound =
		node_count - g_hash_table_size(tour->wanted) - g_hash_table_size(tour->troubled);
	GHashTableIter each;

	for (unsigned i = 0; i < tour->sayings->len; i++) {
		g_auto(GStrv) fields = g_strsplit(tour->sayings->pdata[i], "\t", 3);
		g_autofree char *names =
			list_of(g_hash_table_lookup(tour->sayers, tour->sayings->pdata[i]));
		g_autofree char *topic = format_printable(fields[1]);

		check_note(tour->checks,
			   strcmp(fields[0], "1") == 0 ? VERDICT_WARNING : VERDICT_FAULT, topic,
			   "on %s: %s", names, fields[2]);
	}
	if (sound)
		check_pass(tour->checks, "nodes", "all is well on %u of %u", sound, node_count);
	g_hash_table_iter_init(&each, tour->wanted);
	for (void *name; g_hash_table_iter_next(&each, &name, NULL);)
		g_ptr_array_add(missed, name);
	missed_list = list_of(missed);
	if (missed->len)
		check_note(tour->checks,
			   missed->len == node_count ? VERDICT_FAULT : VERDICT_WARNING, "nodes",
			   "%s could not be checked (%s); try later, or run `check` there",
			   missed_list, tour->complaint ? tour->complaint : "busy or down");
}

void check_nodes(struct checks *checks, const struct placement *placement, const char *list)
{
	g_auto(GStrv) lines = ask_for_nodes(placement->partition, list);
	g_autoptr(GPtrArray) partitions = g_ptr_array_new();
	g_autoptr(GPtrArray) sayings = g_ptr_array_new();
	g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) troubled = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) sayers =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
	struct tour tour = {checks, wanted, troubled, sayers, sayings, NULL};
	g_autofree char *scratch_path = NULL;
	g_autoptr(GError) error = NULL;
	unsigned node_count;
	int fd;

	for (char **line = lines; *line && strchr(*line, ' '); line++) {
		g_auto(GStrv) fields = g_strsplit(*line, " ", 3);

		g_hash_table_add(wanted, (char *)g_intern_string(fields[0]));
		if (!g_ptr_array_find(partitions, g_intern_string(fields[1]), NULL))
			g_ptr_array_add(partitions, (char *)g_intern_string(fields[1]));
	}
	node_count = g_hash_table_size(wanted);
	fd = node_count ? g_file_open_tmp("mpi-profile-XXXXXX", &scratch_path, &error) : -1;
	if (fd < 0) {
		check_fail(checks, "nodes", "%s",
			   error ? error->message
				 : "sinfo lists no such node; correct the options");
		return;
	}
	close(fd);
	for (unsigned i = 0; i < partitions->len && g_hash_table_size(wanted); i++)
		while (visit(&tour, &(struct placement){partitions->pdata[i], placement->account},
			     scratch_path))
			;
	unlink(scratch_path);
	report(&tour, node_count);
	g_free(tour.complaint);
}
