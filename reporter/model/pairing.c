/* Which send a receive has got.
 *
 * The messages of a channel match its receives in the order in which these were posted. A rank
 * counts them in the order in which they complete, since only then does it learn a wildcard's
 * channel. So within each unbroken stretch of events, the ordinals are dealt out again. */
#include "reporter/model/course.h"

/* One message of a channel, or with an ordinal of 0 the channel itself. */
struct address {
	uint32_t from, to, comm;
	int32_t tag;
	uint32_t ordinal;
};

struct entry {
	struct address address;
	struct moment *moment;
};

static unsigned hash_address(const void *key)
{
	const struct address *address = key;

	return (((address->from * 8191 + address->to) * 8191 + address->comm) * 8191 +
		(uint32_t)address->tag) *
		       0x9e3779b1U +
	       address->ordinal;
}

static gboolean is_same_address(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct address)) == 0;
}

static struct entry entry_of(struct moment *moment)
{
	const struct event *event = moment->event;
	uint32_t own = RANK_PEER_FIRST + moment_rank(moment);

	if (event->kind == RANK_EVENT_SEND)
		return (struct entry){{own, event->peer, event->comm, event->tag, event->ordinal},
				      moment};
	return (struct entry){{event->peer, own, event->comm, event->tag, 0}, moment};
}

#define entry_at(entries, index) (&g_array_index(entries, struct entry, index))

/* The set of ENTRIES, by their addresses. Of equal ones it has the first. */
static GHashTable *index_entries(const GArray *entries)
{
	GHashTable *set = g_hash_table_new(hash_address, is_same_address);

	for (unsigned i = entries->len; i-- > 0;)
		g_hash_table_add(set, entry_at(entries, i));
	return set;
}

static bool is_wildcard(const struct event *event)
{
	return event->peer == RANK_PEER_ANY || event->tag == RANK_TAG_ANY;
}

/* A probe comes before the receive that it posts. */
static int by_channel_and_posting(const void *a, const void *b)
{
	const struct event *first = ((const struct entry *)a)->moment->event;
	const struct event *second = ((const struct entry *)b)->moment->event;

	return memcmp(a, b, sizeof(struct address)) ?: ORDER(first->mark, second->mark) ?:
	       ORDER(second->kind == RANK_EVENT_FOUND, first->kind == RANK_EVENT_FOUND);
}

/* Lists the receives and probes of a stretch, and the posts whose ends it lacks. */
static GArray *list_receives(struct moment *first, const struct moment *end)
{
	g_autoptr(GHashTable) open_posts = g_hash_table_new(g_int64_hash, g_int64_equal);
	GArray *entries = g_array_new(false, false, sizeof(struct entry));
	GHashTableIter each;

	for (struct moment *moment = first; moment < end; moment++) {
		const struct event *event = moment->event;
		struct entry entry = entry_of(moment);

		if (event->kind == RANK_EVENT_POST)
			g_hash_table_insert(open_posts, (void *)&event->mark, moment);
		if (event->kind == RANK_EVENT_RECEIVE || event->kind == RANK_EVENT_WITHDRAWN) {
			moment->post = g_hash_table_lookup(open_posts, &event->mark);
			g_hash_table_remove(open_posts, &event->mark);
		}
		if (moment_awaits_send(moment) && event->ordinal)
			g_array_append_val(entries, entry);
	}
	g_hash_table_iter_init(&each, open_posts);
	for (void *post; g_hash_table_iter_next(&each, NULL, &post);) {
		struct entry entry = entry_of(post);

		g_array_append_val(entries, entry);
	}
	g_array_sort(entries, by_channel_and_posting);
	return entries;
}

/* An earlier wildcard that never completed may have taken one of the channel's messages. */
static bool follows_open_wildcard(const struct entry *entry, GHashTable *channels)
{
	for (int wild = 1; wild <= 3; wild++) {
		struct address address = entry->address;
		const struct entry *open;

		address.from = wild & 1 ? RANK_PEER_ANY : address.from;
		address.tag = wild & 2 ? RANK_TAG_ANY : address.tag;
		open = g_hash_table_lookup(channels, &address);
		if (open && open->moment->event->mark < entry->moment->event->mark)
			return true;
	}
	return false;
}

/* The count with which the channel of the entries from FIRST on entered the stretch. */
static uint32_t first_ordinal(const GArray *entries, unsigned first)
{
	uint32_t least = UINT32_MAX;

	for (unsigned i = first;
	     i < entries->len && is_same_address(entry_at(entries, i), entry_at(entries, first));
	     i++)
		if (entry_at(entries, i)->moment->event->ordinal)
			least = MIN(least, entry_at(entries, i)->moment->event->ordinal);
	return least;
}

static void pair_stretch(struct moment *first, const struct moment *end, GHashTable *sends)
{
	g_autoptr(GArray) entries = list_receives(first, end);
	g_autoptr(GHashTable) channels = index_entries(entries);
	/* A receive from before the stretch may have been overtaken by one that we do not see. */
	uint64_t start = first->event->flags & RANK_EVENT_FOLLOWS_GAP ? first->event->start : 0;
	uint32_t ordinal = 0;

	for (unsigned i = 0; i < entries->len; i++) {
		const struct entry *entry = entry_at(entries, i);
		struct moment *moment = entry->moment;
		struct address address = entry->address;
		const struct entry *send;

		if (i == 0 || !is_same_address(entry, entry - 1))
			ordinal = first_ordinal(entries, i);
		address.ordinal = ordinal;
		ordinal += moment->event->kind != RANK_EVENT_FOUND;
		send = g_hash_table_lookup(sends, &address);
		if (!send || !moment_awaits_send(moment) || is_wildcard(moment->event) ||
		    moment->event->mark < start || follows_open_wildcard(entry, channels))
			continue;
		if (moment->event->kind == RANK_EVENT_RECEIVE && send->moment->partner)
			continue;
		moment->partner = send->moment;
		if (moment->event->kind == RANK_EVENT_RECEIVE)
			send->moment->partner = moment;
	}
}

void pairing_find_partners(struct course *course)
{
	g_autoptr(GArray) entries = g_array_new(false, false, sizeof(struct entry));
	g_autoptr(GHashTable) sends = NULL;
	struct moment *moments = course->moments;

	for (size_t i = 0; i < course->moment_count; i++) {
		struct entry entry = entry_of(&moments[i]);

		if (entry.address.ordinal)
			g_array_append_val(entries, entry);
	}
	sends = index_entries(entries);
	for (size_t first = 0, end = 1; first < course->moment_count; end++) {
		if (end < course->moment_count &&
		    !(moments[end].event->flags & RANK_EVENT_FOLLOWS_GAP) &&
		    moments[end].visit->track->log == moments[first].visit->track->log)
			continue;
		pair_stretch(&moments[first], &moments[end], sends);
		first = end;
	}
	for (size_t i = 0; i < course->moment_count; i++)
		course->unpaired +=
			moments[i].event->kind == RANK_EVENT_RECEIVE && !moments[i].partner;
}
