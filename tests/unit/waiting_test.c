/* The waiting that follows from the ranks' call logs, on constructed logs. Every expected figure
 * follows from the construction. A step lasts 1 s, and the run has ten. */
#include "reporter/analysis/waiting/waiting.h"
#include "reporter/codec/profile_json.h"
#include "tests/unit/profile_builder.h"

#define TICK_S 1e-9
#define STEPS 10
#define assert_near(value, expected) g_assert_cmpfloat(fabs((value) - (expected)), <, 1e-4)

#define TO(rank) (RANK_PEER_SEND | (RANK_PEER_FIRST + (rank)))
#define FROM(rank) (RANK_PEER_RECEIVE | (RANK_PEER_FIRST + (rank)))

/* The source lines of the imaginary program, which are the ids of its call sites too. */
enum {
	SEND_LINE = 10,
	RECEIVE_LINE,
	PASS_ON_LINE,
	LAST_RECEIVE_LINE,
	POLL_LINE,
};

struct scene {
	struct profile *profile;
	struct run *run;
	unsigned logged_steps; /* the later steps are counted, but are not in the logs */
	double ahead_s[3];     /* how far each rank's counter is ahead */
	double drift;	       /* by which share the counter of rank 1 runs too fast */
};

static struct scene scene_of(uint32_t size)
{
	struct scene scene = {profile_new(), .logged_steps = STEPS};

	scene.run = add_run(scene.profile, "app", size);
	scene.run->call_logs = call_logs_new();
	for (uint32_t rank = 0; rank < size; rank++) {
		struct call_log log = {rank,
				       .tick_s = TICK_S,
				       .counts_sends = true,
				       .counts_receives = true,
				       .calls = array_new(struct logged_call),
				       .links = array_new(struct call_link)};

		g_array_append_val(scene.run->call_logs, log);
	}
	return scene;
}

static void count_call(struct run *run, uint32_t rank, const char *name, uint32_t line,
		       double seconds)
{
	add_calls_of_rank(run, run_rank(run, rank),
			  (struct calls){name, line, 1, .seconds = seconds});
	pointers_for_each(struct call_site, site, run->sites) {
		if (site->location.line != line)
			continue;
		site->ids = site->ids ?: g_array_append_val(array_new(uint32_t), line);
		site->length_class_s[line == POLL_LINE ? 0 : length_class_of(seconds)] += seconds;
	}
}

/* In STEP, RANK calls NAME from FROM_S to TO_S into that step. PEER is 0 for a series of polls. */
static void call_named(struct scene *scene, unsigned step, uint32_t rank, const char *name,
		       uint32_t line, uint32_t peer, double from_s, double to_s)
{
	struct call_log *log = &g_array_index(scene->run->call_logs, struct call_log, rank);
	double start_s =
		(step + from_s) * (1 + (rank == 1 ? scene->drift : 0)) + scene->ahead_s[rank];

	count_call(scene->run, rank, name, line, to_s - from_s);
	if (step >= scene->logged_steps)
		return;
	if (step == 0 && log->calls->len == 0)
		g_array_append_vals(log->calls,
				    &(struct logged_call){(uint64_t)(scene->ahead_s[rank] / TICK_S),
							  .site_id = line,
							  .flags = CALL_IS_MARK | CALL_FOLLOWS_GAP},
				    1);
	g_array_append_vals(log->calls,
			    &(struct logged_call){(uint64_t)(start_s / TICK_S),
						  (uint64_t)((to_s - from_s) / TICK_S) - 1, line,
						  .link_count = peer != 0,
						  .flags = peer ? 0 : CALL_IS_POLLS},
			    1);
	if (peer)
		g_array_append_vals(log->links, &(struct call_link){peer, step + 1}, 1);
}

/* In STEP, RANK makes a blocking call with PEER, from FROM_S to TO_S into that step. */
static void call(struct scene *scene, unsigned step, uint32_t rank, uint32_t line, uint32_t peer,
		 double from_s, double to_s)
{
	call_named(scene, step, rank, peer & RANK_PEER_SEND ? "MPI_Send" : "MPI_Recv", line, peer,
		   from_s, to_s);
}

/* Rank 0 begins to send at SEND_S into each step, and rank 1 to receive at RECEIVE_S. Both end with
 * the step. */
static void exchange(struct scene *scene, double send_s, double receive_s)
{
	for (unsigned step = 0; step < STEPS; step++) {
		call(scene, step, 0, SEND_LINE, TO(1), send_s, 1);
		call(scene, step, 1, RECEIVE_LINE, FROM(0), receive_s, 1);
	}
}

/* The logs pass through a part, as those of a job on several nodes do. */
static void estimate(struct scene *scene)
{
	g_autofree char *text = profile_encode(complete_profile(scene->profile), PROFILE_COMPACT);

	profile_free(scene->profile);
	scene->profile = profile_decode(text, NULL);
	scene->run = scene->profile->runs->pdata[0];
	waiting_estimate(scene->run, NULL);
}

static const struct call_site *site_at(const struct scene *scene, uint32_t line)
{
	pointers_for_each(const struct call_site, site, scene->run->sites)
		if (site->location.line == line)
			return site;
	g_assert_not_reached();
}

static double waiting_at(const struct scene *scene, uint32_t line)
{
	return call_stats_wait_s(&site_at(scene, line)->stats);
}

static void test_late_sender(void)
{
	struct scene scene = scene_of(2);

	exchange(&scene, 0.9, 0.2);
	estimate(&scene);
	assert_near(waiting_at(&scene, RECEIVE_LINE), STEPS * 0.7);
	assert_near(waiting_at(&scene, SEND_LINE), 0);
	assert_near(site_at(&scene, SEND_LINE)->waiting->caused.steady_work_s, STEPS * 0.7);
	profile_free(scene.profile);
}

static void test_late_receiver(void)
{
	struct scene scene = scene_of(2);

	exchange(&scene, 0.1, 0.6);
	estimate(&scene);
	assert_near(waiting_at(&scene, SEND_LINE), STEPS * 0.5);
	assert_near(waiting_at(&scene, RECEIVE_LINE), 0);
	g_assert_cmpuint(site_at(&scene, SEND_LINE)->waiting->late_rank, ==, 1);
	profile_free(scene.profile);
}

static void test_clocks_apart(void)
{
	struct scene scene = scene_of(2);

	move_to_node(scene.run, "1", "n1");
	scene.ahead_s[1] = 1234.5;
	scene.drift = 1e-4;
	exchange(&scene, 0.9, 0.2);
	estimate(&scene);
	g_assert_cmpfloat(fabs(waiting_at(&scene, RECEIVE_LINE) - STEPS * 0.7), <,
			  STEPS * STEPS * scene.drift);
	profile_free(scene.profile);
}

/* Returns the waiting of a late sender's receiver, if the logs have only so many STEPS. */
static double waiting_from_steps(unsigned steps)
{
	struct scene scene = scene_of(2);
	double wait_s;

	scene.logged_steps = steps;
	exchange(&scene, 0.9, 0.2);
	estimate(&scene);
	wait_s = waiting_at(&scene, RECEIVE_LINE);
	profile_free(scene.profile);
	return wait_s;
}

static void test_thin_sample(void)
{
	assert_near(waiting_from_steps(4), STEPS * 0.7);
	g_assert_true(isnan(waiting_from_steps(2)));
}

/* Returns the waiting of a receiver whose logged calls take 5 ms and do not wait, and who has also
 * made one call of LONG_S that is not logged. */
static double waiting_with_unsampled_call(double long_s)
{
	struct scene scene = scene_of(2);
	double wait_s;

	exchange(&scene, 0.9, 0.995);
	count_call(scene.run, 1, "MPI_Recv", RECEIVE_LINE, long_s);
	for (int i = 0; i < 200; i++)
		count_call(scene.run, 1, "MPI_Recv", RECEIVE_LINE, 0.005);
	estimate(&scene);
	wait_s = waiting_at(&scene, RECEIVE_LINE);
	profile_free(scene.profile);
	return wait_s;
}

static void test_unsampled_long_call(void)
{
	assert_near(waiting_with_unsampled_call(1), 0.5);
	g_assert_true(isnan(waiting_with_unsampled_call(2)));
}

static void test_missing_partner(void)
{
	struct scene scene = scene_of(2);

	exchange(&scene, 0.9, 0.2);
	g_array_remove_index(scene.run->call_logs, 0);
	estimate(&scene);
	g_assert_true(isnan(waiting_at(&scene, RECEIVE_LINE)));
	profile_free(scene.profile);
}

/* Rank 2 waits 0.8 s for rank 1. Of that time, rank 1 waits 0.5 s for the work of rank 0, and then
 * takes 0.3 s to receive. */
static void test_chain_of_waits(void)
{
	struct scene scene = scene_of(3);
	const struct site_waiting *waiting;

	for (unsigned step = 0; step < STEPS; step++) {
		call(&scene, step, 0, SEND_LINE, TO(1), 0.6, 0.9);
		call(&scene, step, 1, RECEIVE_LINE, FROM(0), 0.05, 0.9);
		call(&scene, step, 1, PASS_ON_LINE, TO(2), 0.9, 1);
		call(&scene, step, 2, LAST_RECEIVE_LINE, FROM(1), 0.1, 1);
	}
	estimate(&scene);
	waiting = site_at(&scene, LAST_RECEIVE_LINE)->waiting;
	assert_near(waiting_at(&scene, LAST_RECEIVE_LINE), STEPS * 0.8);
	assert_near(waiting->suffered.steady_work_s, STEPS * 0.5);
	assert_near(waiting->suffered.transfer_s, STEPS * 0.3);
	g_assert_cmpuint(waiting->late_rank, ==, 0);
	assert_near(site_at(&scene, RECEIVE_LINE)->waiting->caused.transfer_s, STEPS * 0.3);
	profile_free(scene.profile);
}

/* The sender works 0.1 s in every step, and 0.7 s more in every other. */
static void test_varying_work(void)
{
	struct scene scene = scene_of(2);

	for (unsigned step = 0; step < STEPS; step++) {
		call(&scene, step, 0, SEND_LINE, TO(1), step % 2 ? 0.8 : 0.1, 1);
		call(&scene, step, 1, RECEIVE_LINE, FROM(0), 0.1, 1);
	}
	estimate(&scene);
	assert_near(site_at(&scene, RECEIVE_LINE)->waiting->suffered.varying_work_s,
		    STEPS * 0.7 / 2);
	assert_near(site_at(&scene, RECEIVE_LINE)->waiting->suffered.steady_work_s, 0);
	profile_free(scene.profile);
}

/* In STEP, rank 1 polls with NAME from 0.1 s to 0.4 s, and from 0.5 s to 0.8 s. */
static void poll_with_a_pause(struct scene *scene, unsigned step, const char *name)
{
	call_named(scene, step, 1, name, POLL_LINE, 0, 0.1, 0.4);
	call_named(scene, step, 1, name, POLL_LINE, 0, 0.5, 0.8);
}

/* Ends the logs of SCENE, and frees it. Returns the waiting in the polls of an average step. */
static double waiting_in_polls(struct scene *scene, bool was_killed)
{
	double wait_s;

	array_for_each(struct call_log, log, scene->run->call_logs) {
		log->reaches_end = !was_killed;
		g_array_append_vals(log->calls,
				    &(struct logged_call){(uint64_t)((STEPS + 1) / TICK_S),
							  .flags = CALL_IS_MARK},
				    1);
	}
	estimate(scene);
	wait_s = waiting_at(scene, POLL_LINE) / STEPS;
	profile_free(scene->profile);
	return wait_s;
}

/* Rank 0 sends at SEND_S into each step. Rank 1 probes, and receives at RECEIVE_S. */
static double waiting_in_probes(double send_s, double receive_s)
{
	struct scene scene = scene_of(2);

	for (unsigned step = 0; step < STEPS; step++) {
		call(&scene, step, 0, SEND_LINE, TO(1), send_s, 0.95);
		poll_with_a_pause(&scene, step, "MPI_Iprobe");
		call(&scene, step, 1, RECEIVE_LINE, FROM(0), receive_s, 0.95);
	}
	return waiting_in_polls(&scene, false);
}

static void test_probes_with_pauses(void)
{
	assert_near(waiting_in_probes(0.3, 0.81), 0.2);
	assert_near(waiting_in_probes(0.45, 0.81), 0.3);
	assert_near(waiting_in_probes(0.7, 0.81), 0.5);
	assert_near(waiting_in_probes(0.805, 0.81), 0.6);
	/* The probes may have been for another message, and followed by work. */
	g_assert_true(isnan(waiting_in_probes(0.85, 0.9)));
}

/* Rank 0 sends at SEND_S into each step. Rank 1 posts its receive at once, and tests it. */
static double waiting_in_tests(double send_s)
{
	struct scene scene = scene_of(2);

	for (unsigned step = 0; step < STEPS; step++) {
		call(&scene, step, 0, SEND_LINE, TO(1), send_s, 0.95);
		call_named(&scene, step, 1, "MPI_Irecv", RECEIVE_LINE, FROM(0), 0.01, 0.02);
		poll_with_a_pause(&scene, step, "MPI_Test");
	}
	return waiting_in_polls(&scene, false);
}

static void test_tests_with_pauses(void)
{
	assert_near(waiting_in_tests(0.05), 0);
	assert_near(waiting_in_tests(0.45), 0.3);
	assert_near(waiting_in_tests(0.7), 0.5);
	assert_near(waiting_in_tests(0.85), 0.6);
}

/* Rank 1 tests for the messages of ranks 0 and 2. The first two bursts may have moved that of rank
 * 0, so only the third tells the share of waiting, which is two thirds. */
static void test_tests_for_either_of_two(void)
{
	struct scene scene = scene_of(3);

	for (unsigned step = 0; step < STEPS; step++) {
		call(&scene, step, 0, SEND_LINE, TO(1), 0.05, 0.95);
		call(&scene, step, 2, PASS_ON_LINE, TO(1), 0.7, 0.95);
		call_named(&scene, step, 1, "MPI_Irecv", RECEIVE_LINE, FROM(0), 0.01, 0.02);
		call_named(&scene, step, 1, "MPI_Irecv", RECEIVE_LINE, FROM(2), 0.03, 0.04);
		call_named(&scene, step, 1, "MPI_Testany", POLL_LINE, 0, 0.06, 0.09);
		poll_with_a_pause(&scene, step, "MPI_Testany");
	}
	assert_near(waiting_in_polls(&scene, false), 0.63 * 2 / 3);
}

/* Rank 1 tests a send whose post is not in its log, and rank 0 receives it only at the end. */
static void test_tests_without_their_post(void)
{
	struct scene scene = scene_of(2);

	call(&scene, 0, 0, SEND_LINE, TO(0), 0.01, 0.02);
	call(&scene, STEPS - 1, 0, RECEIVE_LINE, FROM(1), 0.7, 0.8);
	for (unsigned step = 0; step < STEPS; step++)
		poll_with_a_pause(&scene, step, "MPI_Test");
	g_assert_true(isnan(waiting_in_polls(&scene, false)));
}

/* After one message, rank 1 probes for another until it is killed. */
static void test_probes_until_killed(void)
{
	struct scene scene = scene_of(2);

	call(&scene, 0, 0, SEND_LINE, TO(1), 0.01, 0.02);
	call(&scene, 0, 1, RECEIVE_LINE, FROM(0), 0.01, 0.02);
	for (unsigned step = 0; step < STEPS; step++)
		poll_with_a_pause(&scene, step, "MPI_Iprobe");
	g_assert_true(isnan(waiting_in_polls(&scene, true)));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/waiting/lasts-until-a-late-sender-sends", test_late_sender);
	g_test_add_func("/waiting/lasts-until-a-late-receiver-receives", test_late_receiver);
	g_test_add_func("/waiting/is-measured-across-clocks-that-differ", test_clocks_apart);
	g_test_add_func("/waiting/is-unknown-from-too-few-calls", test_thin_sample);
	g_test_add_func("/waiting/is-half-of-a-little-time-that-the-sample-lacks",
			test_unsampled_long_call);
	g_test_add_func("/waiting/is-unknown-without-the-partner", test_missing_partner);
	g_test_add_func("/waiting/goes-on-across-pauses-in-a-loop-of-probes",
			test_probes_with_pauses);
	g_test_add_func("/waiting/goes-on-across-pauses-in-a-loop-of-tests",
			test_tests_with_pauses);
	g_test_add_func("/waiting/leaves-out-tests-that-may-have-found-another-message",
			test_tests_for_either_of_two);
	g_test_add_func("/waiting/is-unknown-in-tests-whose-post-the-sample-lacks",
			test_tests_without_their_post);
	g_test_add_func("/waiting/is-unknown-in-polls-that-never-end", test_probes_until_killed);
	g_test_add_func("/causes/lie-at-the-end-of-a-chain-of-waits", test_chain_of_waits);
	g_test_add_func("/causes/tell-varying-from-steady-work", test_varying_work);
	return g_test_run();
}
