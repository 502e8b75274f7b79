/* Finds the send whose message each receive got.
 *
 * A "channel" is a sender, a receiver, a communicator and a tag. Both ends count the channel's
 * messages, and an event's "ordinal" is that count. By MPI's non-overtaking rule, the messages
 * match the receives in the order in which these were posted. But a rank counts its receives in the
 * order in which they complete, since only then does it learn the channel of a wildcard. So within
 * each "stretch", which is a part of a log from which no events were dropped, the ordinals are
 * assigned again in the order of posting. */
#include "reporter/analysis/trace/aligned_trace.h"

/* Identifies one message of a channel or, with an ordinal of 0, the channel itself. */
struct message_key {
	uint32_t from, to, comm;
	int32_t tag;
	uint32_t ordinal;
};

/* The key comes first, so that a pointer to an entry is also one to its key. */
struct entry {
	struct message_key key;
	struct aligned_event *event;
};

static unsigned hash_key(const void *data)
{
	const struct message_key *key = data;

	return (((key->from * 8191 + key->to) * 8191 + key->comm) * 8191 + (uint32_t)key->tag) *
		       0x9e3779b1U +
	       key->ordinal;
}

static gboolean is_same_key(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct message_key)) == 0;
}

/* The key of a send is that of its message. The key of any other event is that of its channel. */
static struct entry entry_of(struct aligned_event *event)
{
	const struct trace_event *record = event->record;
	uint32_t own = RANK_PEER_FIRST + event_rank(event);

	if (record->kind == RANK_EVENT_SEND)
		return (struct entry){
			{own, record->peer, record->comm, record->tag, record->ordinal}, event};
	return (struct entry){{record->peer, own, record->comm, record->tag, 0}, event};
}

#define entry_at(entries, index) (&g_array_index(entries, struct entry, index))

/* Returns a set in which ENTRIES can be looked up by key. Of entries with one key it has the
 * first. */
static GHashTable *index_entries(const GArray *entries)
{
	GHashTable *set = g_hash_table_new(hash_key, is_same_key);

	for (unsigned i = entries->len; i-- > 0;)
		g_hash_table_add(set, entry_at(entries, i));
	return set;
}

static bool is_wildcard(const struct trace_event *record)
{
	return record->peer == RANK_PEER_ANY || record->tag == RANK_TAG_ANY;
}

/* An event's mark is when its receive was posted. A probe sorts before the receive that it
 * posts. */
static int by_channel_and_posting(const void *a, const void *b)
{
	const struct trace_event *first = ((const struct entry *)a)->event->record;
	const struct trace_event *second = ((const struct entry *)b)->event->record;

	return memcmp(a, b, sizeof(struct message_key)) ?: ORDER(first->mark, second->mark) ?:
	       ORDER(second->kind == RANK_EVENT_PROBE, first->kind == RANK_EVENT_PROBE);
}

/* Lists the receives and probes of the stretch from FIRST up to END, and the posted receives that
 * do not end within it, by channel and then in the order of posting. It also sets each event's
 * post. */
static GArray *list_receives(struct aligned_event *first, const struct aligned_event *end)
{
	g_autoptr(GHashTable) open_posts = g_hash_table_new(g_int64_hash, g_int64_equal);
	GArray *entries = array_new(struct entry);
	GHashTableIter each;

	for (struct aligned_event *event = first; event < end; event++) {
		const struct trace_event *record = event->record;
		struct entry entry = entry_of(event);

		if (record->kind == RANK_EVENT_POST)
			g_hash_table_insert(open_posts, (void *)&record->mark, event);
		if (record->kind == RANK_EVENT_RECEIVE || record->kind == RANK_EVENT_CANCELLED) {
			event->post = g_hash_table_lookup(open_posts, &record->mark);
			g_hash_table_remove(open_posts, &record->mark);
		}
		if (event_awaits_send(event) && record->ordinal)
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

/* An earlier wildcard receive that never completed may have taken one of the channel's messages.
 * The bits of WILD try any source, any tag, and both. */
static bool follows_open_wildcard(const struct entry *entry, GHashTable *channels)
{
	for (int wild = 1; wild <= 3; wild++) {
		struct message_key key = entry->key;
		const struct entry *open;

		key.from = wild & 1 ? RANK_PEER_ANY : key.from;
		key.tag = wild & 2 ? RANK_TAG_ANY : key.tag;
		open = g_hash_table_lookup(channels, &key);
		if (open && open->event->record->mark < entry->event->record->mark)
			return true;
	}
	return false;
}

/* Returns the lowest ordinal in this stretch of the channel whose entries start at index FIRST. */
static uint32_t first_ordinal(const GArray *entries, unsigned first)
{
	uint32_t min_ordinal = UINT32_MAX;

	for (unsigned i = first;
	     i < entries->len && is_same_key(entry_at(entries, i), entry_at(entries, first)); i++)
		if (entry_at(entries, i)->event->record->ordinal)
			min_ordinal =
				MIN(min_ordinal, entry_at(entries, i)->event->record->ordinal);
	return min_ordinal;
}

static void pair_stretch(struct aligned_event *first, const struct aligned_event *end,
			 GHashTable *sends)
{
	g_autoptr(GArray) entries = list_receives(first, end);
	g_autoptr(GHashTable) channels = index_entries(entries);
	/* A receive that was posted before the stretch may have been overtaken by one whose event
	 * was dropped, so it stays unpaired. */
	uint64_t start = first->record->flags & RANK_EVENT_FOLLOWS_GAP ? first->record->start : 0;
	uint32_t ordinal = 0;

	for (unsigned i = 0; i < entries->len; i++) {
		const struct entry *entry = entry_at(entries, i);
		struct aligned_event *event = entry->event;
		struct message_key key = entry->key;
		const struct entry *send;

		if (i == 0 || !is_same_key(entry, entry - 1))
			ordinal = first_ordinal(entries, i);
		key.ordinal = ordinal;
		ordinal += event->record->kind != RANK_EVENT_PROBE;
		send = g_hash_table_lookup(sends, &key);
		if (!send || !event_awaits_send(event) || is_wildcard(event->record) ||
		    event->record->mark < start || follows_open_wildcard(entry, channels))
			continue;
		if (event->record->kind == RANK_EVENT_RECEIVE && send->event->partner)
			continue;
		event->partner = send->event;
		if (event->record->kind == RANK_EVENT_RECEIVE)
			send->event->partner = event;
	}
}

void pairing_find_partners(struct aligned_trace *trace)
{
	g_autoptr(GArray) entries = array_new(struct entry);
	g_autoptr(GHashTable) sends = NULL;
	struct aligned_event *events = trace->events;

	for (size_t i = 0; i < trace->event_count; i++) {
		struct entry entry = entry_of(&events[i]);

		if (entry.key.ordinal)
			g_array_append_val(entries, entry);
	}
	sends = index_entries(entries);
	for (size_t first = 0, end = 1; first < trace->event_count; end++) {
		if (end < trace->event_count &&
		    !(events[end].record->flags & RANK_EVENT_FOLLOWS_GAP) &&
		    events[end].span->track->log == events[first].span->track->log)
			continue;
		pair_stretch(&events[first], &events[end], sends);
		first = end;
	}
	for (size_t i = 0; i < trace->event_count; i++)
		trace->unpaired +=
			events[i].record->kind == RANK_EVENT_RECEIVE && !events[i].partner;
}
