#include "reporter/pipeline/node/living_ranks.h"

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

static void rank_free(void *data)
{
	struct living_rank *rank = data;

	files_close(&rank->fd);
	g_free(rank->path);
	g_free(rank->freezer_path);
	g_free(rank->signs);
	g_free(rank);
}

struct living_ranks *living_ranks_new(const char *directory)
{
	struct living_ranks *living = g_new0(struct living_ranks, 1);

	living->directory = directory;
	living->ranks = g_ptr_array_new_with_free_func(rank_free);
	living->paths = g_hash_table_new(g_str_hash, g_str_equal);
	living_ranks_note_change(living);
	return living;
}

void living_ranks_note_change(struct living_ranks *living)
{
	living->must_list = true;
	living->change_ms = g_get_monotonic_time() / 1000;
}

void living_ranks_remove(struct living_ranks *living, unsigned index)
{
	g_hash_table_remove(living->paths,
			    ((struct living_rank *)living->ranks->pdata[index])->path);
	g_ptr_array_remove_index_fast(living->ranks, index);
}

/* Returns false if the file may be that of a rank which has not written its header yet. */
static bool add_rank(struct living_ranks *living, const char *name)
{
	g_autofree char *path = g_build_filename(living->directory, name, NULL);
	struct living_rank *rank;
	struct rank_head head;

	if (g_hash_table_contains(living->paths, path))
		return true;
	if (!liveness_read_head(path, &head))
		return false;
	if (head.header.checksum || !process_state(&head))
		return true;
	rank = g_new(struct living_rank, 1);
	*rank = (struct living_rank){.path = g_steal_pointer(&path), .head = head, .fd = -1};
	g_ptr_array_add(living->ranks, rank);
	g_hash_table_add(living->paths, rank->path);
	living->newest_start_ns = MAX(living->newest_start_ns, head.header.start.monotonic_ns);
	return true;
}

static void list_ranks(struct living_ranks *living)
{
	g_autoptr(GPtrArray) names = files_list(living->directory, RANK_FILE_PREFIX, NULL);
	bool have_headers = true;

	for (unsigned i = living->ranks->len; i-- > 0;)
		if (!process_state(&((struct living_rank *)living->ranks->pdata[i])->head))
			living_ranks_remove(living, i);
	for (unsigned i = 0; names && i < names->len; i++)
		have_headers &= add_rank(living, names->pdata[i]);
	living->must_list = !have_headers &&
			    g_get_monotonic_time() / 1000 < living->change_ms + HEADER_TIMEOUT_MS;
}

int living_ranks_period_ms(const struct living_ranks *living)
{
	uint64_t age_ms = (counter_monotonic_ns() - living->newest_start_ns) / 1000000;
	int period = MIN_PERIOD_MS;

	while (!living->must_list && 2 * period <= MIN(MAX_PERIOD_MS, living->max_period_ms) &&
	       (uint64_t)period * 2 * PERIODS_PER_AGE <= age_ms)
		period *= 2;
	return period;
}

/* All nodes poll at the same moments of the wall clock. Scattered wake-ups would each hold up a
 * tightly coupled job in turn. */
bool living_ranks_are_due(struct living_ranks *living)
{
	int64_t now_ms = g_get_real_time() / 1000;
	int period = living_ranks_period_ms(living);

	if (now_ms / period == living->last_poll_ms / period)
		return false;
	living->last_poll_ms = now_ms;
	if (living->must_list)
		list_ranks(living);
	return true;
}

int living_ranks_wait_ms(const struct living_ranks *living)
{
	int period = living_ranks_period_ms(living);

	if (!living->must_list && living->ranks->len == 0)
		return -1;
	return period - (int)(g_get_real_time() / 1000 % period);
}

uint64_t living_rank_ticks(const struct living_rank *rank, struct clock_pair now)
{
	return rank->head.header.flags & RANK_USES_COUNTER ? now.ticks : now.monotonic_ns;
}

double living_rank_tick_s(const struct living_rank *rank, struct clock_pair now)
{
	struct clock_pair start = rank->head.header.before_init;

	return (double)(now.monotonic_ns - start.monotonic_ns) / 1e9 /
	       (double)(living_rank_ticks(rank, now) - start.ticks);
}

/* The file stays open, since the watcher would take a close for the rank's end. */
static int descriptor_of(struct living_rank *rank)
{
	if (rank->fd < 0)
		rank->fd = open(rank->path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	return rank->fd;
}

bool living_rank_read(struct living_rank *rank, void *bytes, size_t size_bytes, off_t offset)
{
	return pread(descriptor_of(rank), bytes, size_bytes, offset) == (ssize_t)size_bytes;
}

bool living_rank_write(struct living_rank *rank, const void *field, size_t size_bytes)
{
	return pwrite(descriptor_of(rank), field, size_bytes,
		      (const char *)field - (const char *)&rank->head) == (ssize_t)size_bytes;
}
