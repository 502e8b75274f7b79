#include "interposer/rank_file/clock.h"

#include <string.h>

#include "interposer/util/system.h"

enum {
	TRIES = 4,
	READS_IN_A_TRY = 32
};

bool clock_uses_counter;
uint64_t clock_read_ticks, clock_overhead_ticks;

/* Returns the ticks that one read of the counter takes, as the best of a few averages. */
static uint64_t time_a_read(void)
{
	uint64_t min_ticks = UINT64_MAX;

	for (int try = 0; try < TRIES; try++) {
		uint64_t start_ticks = counter_ticks();
		uint64_t ticks = 0;

		for (int i = 0; i < READS_IN_A_TRY; i++)
			ticks = (counter_ticks() - start_ticks) / READS_IN_A_TRY;
		min_ticks = ticks < min_ticks ? ticks : min_ticks;
	}
	return min_ticks;
}

void clock_choose(void)
{
	char sources[256] = " ";

	small_file_read(COUNTER_SOURCES_PATH, sources + 1, sizeof(sources) - 1);
	clock_uses_counter = strstr(sources, " " COUNTER_NAME " ") != NULL;
	clock_read_ticks = clock_uses_counter ? time_a_read() : 0;
	clock_overhead_ticks = clock_read_ticks / 4;
}

struct clock_pair clock_read_pair(void)
{
	return counter_read_pair(clock_uses_counter);
}

uint64_t clock_ticks_of(uint64_t length_ns, struct clock_pair since)
{
	struct clock_pair now = clock_read_pair();
	uint64_t since_ns = now.monotonic_ns - since.monotonic_ns + 1;
	uint64_t since_ticks = now.ticks - since.ticks;

	/* MPI_Init may have taken minutes, and the product must not overflow. */
	for (; since_ticks > UINT32_MAX; since_ticks /= 2)
		since_ns = since_ns / 2 + 1;
	return since_ticks * length_ns / since_ns;
}
