#include "reporter/pipeline/node/suspension.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/counter.h"
#include "reporter/pipeline/node/liveness.h"
#include "reporter/util/files.h"

/* Up to one period is missed at each end of a suspension. The period doubles as the ranks grow
 * older, so that this stays within 1% of their time. */
enum {
	MIN_PERIOD_MS = 64,
	MAX_PERIOD_MS = 1024,
	PERIODS_PER_AGE = 200,
	/* This is how long we wait for a new rank file to get its header, which it does at the end
	 * of MPI_Init. */
	HEADER_TIMEOUT_MS = 10000,
};

struct watched_rank {
	char *path;
	struct rank_head head;
	char *freezer_path;
	bool knows_freezer;
	/* The file stays open from the first suspension on, since the watcher would take a close
	 * for the rank's end. */
	int fd;
	bool is_suspended;
};

struct suspension_watch {
	const char *directory;
	GHashTable *ranks; /* the living ranks: from file name to struct watched_rank */
	bool must_list;
	int64_t change_ms;
	uint64_t newest_start_ns;
	int64_t last_poll_ms;
	bool is_suspended;
};

static void rank_free(void *data)
{
	struct watched_rank *rank = data;

	files_close(&rank->fd);
	g_free(rank->path);
	g_free(rank->freezer_path);
	g_free(rank);
}

struct suspension_watch *suspension_watch_new(const char *directory)
{
	struct suspension_watch *watch = g_new0(struct suspension_watch, 1);

	watch->directory = directory;
	watch->ranks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, rank_free);
	suspension_watch_note_change(watch);
	return watch;
}

void suspension_watch_note_change(struct suspension_watch *watch)
{
	watch->must_list = true;
	watch->change_ms = g_get_monotonic_time() / 1000;
}

static gboolean has_ended(void *name, void *rank, void *unused)
{
	return !process_state(&((struct watched_rank *)rank)->head);
}

/* Returns false if the file may be that of a rank which has not written its header yet. */
static bool add_rank(struct suspension_watch *watch, const char *name)
{
	g_autofree char *path = g_build_filename(watch->directory, name, NULL);
	struct watched_rank *rank;
	struct rank_head head;

	if (!liveness_read_head(path, &head))
		return false;
	if (head.header.checksum || !process_state(&head))
		return true;
	rank = g_new(struct watched_rank, 1);
	*rank = (struct watched_rank){.path = g_steal_pointer(&path), .head = head, .fd = -1};
	g_hash_table_insert(watch->ranks, g_strdup(name), rank);
	watch->newest_start_ns = MAX(watch->newest_start_ns, head.header.start.monotonic_ns);
	return true;
}

static void list_ranks(struct suspension_watch *watch)
{
	g_autoptr(GPtrArray) names = files_list(watch->directory, RANK_FILE_PREFIX, NULL);
	bool have_headers = true;

	g_hash_table_foreach_remove(watch->ranks, has_ended, NULL);
	for (unsigned i = 0; names && i < names->len; i++)
		if (!g_hash_table_contains(watch->ranks, names->pdata[i]))
			have_headers &= add_rank(watch, names->pdata[i]);
	watch->must_list = !have_headers &&
			   g_get_monotonic_time() / 1000 < watch->change_ms + HEADER_TIMEOUT_MS;
}

static bool is_halted(struct watched_rank *rank, char state)
{
	if (state == 'T' || state == 'R')
		return state == 'T';
	if (!rank->knows_freezer)
		rank->freezer_path = process_freezer_path(&rank->head);
	rank->knows_freezer = true;
	return process_freezer_is_frozen(rank->freezer_path);
}

/* This is cheap while the job runs, since it returns at the first rank that is not halted. */
static bool all_are_halted(GHashTable *ranks)
{
	GHashTableIter each;

	g_hash_table_iter_init(&each, ranks);
	for (void *rank; g_hash_table_iter_next(&each, NULL, &rank);) {
		char state = process_state(&((struct watched_rank *)rank)->head);

		if (!state)
			g_hash_table_iter_remove(&each);
		else if (!is_halted(rank, state))
			return false;
	}
	return g_hash_table_size(ranks) > 0;
}

static bool write_back(const struct watched_rank *rank, const void *field, size_t size_bytes)
{
	return pwrite(rank->fd, field, size_bytes,
		      (const char *)field - (const char *)&rank->head) == (ssize_t)size_bytes;
}

static void begin_suspension(struct watched_rank *rank, uint64_t now_ticks)
{
	struct rank_process *process = &rank->head.process;
	uint64_t earlier_ticks = rank_suspended_ticks(&rank->head.header, now_ticks);
	struct rank_suspension *suspension =
		&process->suspensions[process->suspension_count++ % RANK_KEPT_SUSPENSIONS];

	if (rank->fd < 0)
		rank->fd = open(rank->path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	*suspension = (struct rank_suspension){now_ticks, now_ticks, earlier_ticks};
	rank->is_suspended =
		write_back(rank, suspension, sizeof(*suspension)) &&
		write_back(rank, &process->suspension_count, sizeof(process->suspension_count));
}

static void extend_suspension(struct watched_rank *rank, uint64_t now_ticks)
{
	struct rank_process *process = &rank->head.process;
	struct rank_suspension *suspension =
		&process->suspensions[(process->suspension_count - 1) % RANK_KEPT_SUSPENSIONS];

	suspension->to_ticks = now_ticks;
	write_back(rank, &suspension->to_ticks, sizeof(suspension->to_ticks));
}

static uint64_t ticks_of(const struct watched_rank *rank, struct clock_pair now)
{
	return rank->head.header.flags & RANK_USES_COUNTER ? now.ticks : now.monotonic_ns;
}

/* Only times at which the ranks were surely halted are written down. */
static void poll_ranks(struct suspension_watch *watch)
{
	struct clock_pair before = counter_read_pair(true);
	bool is_suspended = all_are_halted(watch->ranks);
	struct clock_pair after = counter_read_pair(true);
	GHashTableIter each;

	if (!is_suspended && !watch->is_suspended)
		return;
	watch->is_suspended = is_suspended;
	g_hash_table_iter_init(&each, watch->ranks);
	for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
		struct watched_rank *rank = value;

		if (!is_suspended)
			rank->is_suspended = false;
		else if (rank->is_suspended)
			extend_suspension(rank, ticks_of(rank, before));
		else
			begin_suspension(rank, ticks_of(rank, after));
	}
}

static int period_ms(const struct suspension_watch *watch)
{
	uint64_t age_ms = (counter_monotonic_ns() - watch->newest_start_ns) / 1000000;
	int period = MIN_PERIOD_MS;

	while (!watch->must_list && period < MAX_PERIOD_MS &&
	       (uint64_t)period * 2 * PERIODS_PER_AGE <= age_ms)
		period *= 2;
	return period;
}

/* All nodes poll at the same moments of the wall clock. Scattered wake-ups would each hold up a
 * tightly coupled job in turn. */
int suspension_watch_poll(struct suspension_watch *watch)
{
	int64_t now_ms = g_get_real_time() / 1000;
	int period = period_ms(watch);

	if (now_ms / period != watch->last_poll_ms / period) {
		watch->last_poll_ms = now_ms;
		if (watch->must_list)
			list_ranks(watch);
		poll_ranks(watch);
	}
	if (!watch->must_list && g_hash_table_size(watch->ranks) == 0)
		return -1;
	return period - (int)(now_ms % period);
}
