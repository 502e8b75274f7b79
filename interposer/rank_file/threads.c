#include "interposer/rank_file/threads.h"

#include <pthread.h>

#include "interposer/loading/loader.h"
#include "interposer/rank_file/arena.h"
#include "interposer/rank_file/clock.h"
#include "interposer/rank_file/timeline.h"
#include "interposer/util/system.h"

enum {
	MAX_SEATS = 512,
	FIRST_RECORD_BYTES = 8 * RANK_LINE_BYTES /* room to wait for more peers */
};

THREAD_LOCAL struct thread_state this_thread;

/* For a thread without a seat. */
static THREAD_LOCAL struct rank_thread unlisted_record;

static struct seat seats[MAX_SEATS];
static unsigned seat_count;

/* Looked up, so that no process has to load libpthread for our sake where glibc still has one. */
static __typeof__(pthread_setspecific) *set_exit_value;
static pthread_key_t exit_key;

static void leave_seat(void *seat)
{
	this_thread = (struct thread_state){0};
	store_shared(((struct seat *)seat)->is_taken, false);
}

/* Call with the arena's lock. */
static struct seat *add_seat(void)
{
	size_t size_bytes = seat_count ? sizeof(struct rank_thread) : FIRST_RECORD_BYTES;
	struct seat seat = {0};

	if (seat_count < MAX_SEATS)
		seat.record = arena_prepare(RANK_RECORD_THREAD, size_bytes, ARENA_SHARED);
	if (seat.record)
		seat.index = pages_take(SITE_INDEX_SLOTS * sizeof(*seat.index));
	if (!seat.index)
		return NULL;
	seat.record->peer_room =
		(uint8_t)((size_bytes - offsetof(struct rank_thread, peers)) / sizeof(uint32_t));
	arena_publish(&seat.record->record);
	seats[seat_count] = seat;
	return &seats[seat_count++];
}

static void take_seat(void)
{
	struct seat *seat = NULL;

	arena_lock();
	for (unsigned i = 0; i < seat_count && !seat; i++)
		if (!load_shared(seats[i].is_taken))
			seat = &seats[i];
	if (!seat)
		seat = add_seat();
	if (seat)
		seat->is_taken = true;
	arena_unlock();
	this_thread.seat = seat;
	this_thread.record = seat ? seat->record : &unlisted_record;
	if (seat && clock_uses_counter)
		this_thread.hot_index = seat->index;
}

void threads_start(const void *library)
{
	__typeof__(pthread_key_create) *create_key = loader_find("pthread_key_create", library);

	if (create_key && create_key(&exit_key, leave_seat) == 0)
		set_exit_value = loader_find("pthread_setspecific", library);
	take_seat();
	arena_lock();
	timeline_start(this_thread.record);
	arena_unlock();
}

bool threads_is_first(void)
{
	return this_thread.seat == &seats[0];
}

void threads_join(void)
{
	KEEP_STATE;

	take_seat();
	if (this_thread.seat && set_exit_value)
		set_exit_value(exit_key, this_thread.seat);
}
