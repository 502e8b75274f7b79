#include "reporter/pipeline/node/suspension.h"

#include "common/counter.h"
#include "reporter/util/arrays.h"

static bool is_halted(struct living_rank *rank, char state)
{
	if (state == 'T' || state == 'R')
		return state == 'T';
	if (!rank->knows_freezer)
		rank->freezer_path = process_freezer_path(&rank->head);
	rank->knows_freezer = true;
	return process_freezer_is_frozen(rank->freezer_path);
}

/* This is cheap while the job runs, since it returns at the first rank that is not halted. */
bool suspension_is_in_force(struct living_ranks *living)
{
	for (unsigned i = living->ranks->len; i-- > 0;) {
		struct living_rank *rank = living->ranks->pdata[i];
		char state = process_state(&rank->head);

		if (!state)
			living_ranks_remove(living, i);
		else if (!is_halted(rank, state))
			return false;
	}
	return living->ranks->len > 0;
}

static void begin_suspension(struct living_rank *rank, uint64_t now_ticks)
{
	struct rank_process *process = &rank->head.process;
	uint64_t earlier_ticks = rank_suspended_ticks(&rank->head.header, now_ticks);
	struct rank_suspension *suspension =
		&process->suspensions[process->suspension_count++ % RANK_KEPT_SUSPENSIONS];

	*suspension = (struct rank_suspension){now_ticks, now_ticks, earlier_ticks};
	rank->is_suspended = living_rank_write(rank, suspension, sizeof(*suspension)) &&
			     living_rank_write(rank, &process->suspension_count,
					       sizeof(process->suspension_count));
}

static void extend_suspension(struct living_rank *rank, uint64_t now_ticks)
{
	struct rank_process *process = &rank->head.process;
	struct rank_suspension *suspension =
		&process->suspensions[(process->suspension_count - 1) % RANK_KEPT_SUSPENSIONS];

	suspension->to_ticks = now_ticks;
	living_rank_write(rank, &suspension->to_ticks, sizeof(suspension->to_ticks));
}

/* Only times at which the ranks were surely halted are written down. */
bool suspension_poll(struct living_ranks *living)
{
	struct clock_pair before = counter_read_pair(true);
	bool is_suspended = suspension_is_in_force(living);
	struct clock_pair after = counter_read_pair(true);

	if (!is_suspended && !living->is_suspended)
		return false;
	living->is_suspended = is_suspended;
	pointers_for_each(struct living_rank, rank, living->ranks) {
		if (!is_suspended)
			rank->is_suspended = false;
		else if (rank->is_suspended)
			extend_suspension(rank, living_rank_ticks(rank, before));
		else
			begin_suspension(rank, living_rank_ticks(rank, after));
	}
	return is_suspended;
}
