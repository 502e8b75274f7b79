/* The table of the kinds of finding, with every threshold that their rules use. A finding is a
 * reason for which a job lost time; docs/user/findings.md explains the kinds to users.
 *
 * To add a kind, add a row here, and write its rule in one of the source files of this folder:
 *
 *	void find_something(struct analysis *analysis)
 *
 * A rule is the function that looks for one kind, and calls add_finding() if it finds that fault.
 * The rules run from the top of the table to the bottom, once for each run (MPI_COMM_WORLD) of the
 * job. A row names the rule, and then sets:
 *
 *	.name			the kind, as spelt in the reports, the JSON and Slurm's accounting
 *	.needs			the inputs without which the rule is skipped: one or more bits of
 *				enum rule_input, which analysis.h explains
 *	.rules_out		the inputs that later rules lose once this rule has found something
 *	.is_always_reported	true if the finding is exempt from MIN_JOB_SHARE, because the fault
 *				keeps a job from its result however little time it costs
 *	.precedence		findings with a higher number come first, whatever they have cost
 *	.sorts_as_share		the finding is sorted as if it had cost at least this share of
 *				the job
 *
 * The table is an X macro, and so has no include guard: analysis.h includes it to declare the
 * rules, and findings.c to list them.
 *
 * A "share" is a fraction from 0 to 1, and a "call site" is an MPI function as called from one
 * source location. "Core time" is CPUs times seconds. ../workload.h explains "work", "transfer" and
 * the static and the dynamic imbalance, and ../shares.h the shares of the budget. */

/* ---- Thresholds that all kinds share ---- */

/* A loss is "notable" if it is at least this share of its run's duration, and this long. */
#define NOTABLE_SHARE 0.1
#define NOTABLE_S 0.1
/* A loss in a run's budget, such as idle CPUs, is notable if it is this share of the run's core
 * time, and as much as this many seconds on all of the run's CPUs. */
#define MIN_BUDGET_SHARE 0.15
#define MIN_BUDGET_LOSS_S 0.5
/* A narrower cause, such as a slow node, must explain this share of a static imbalance. */
#define MIN_EXPLAINED_SHARE 0.7
/* A finding must cost this share of the whole job's core time (CPUs times seconds). A poor run that
 * is a sliver of the job needs no attention. */
#define MIN_JOB_SHARE 0.05
/* A job gets at most this many findings. */
#define MAX_FINDINGS 5
/* A call that moves this many bytes on average gets advice about moving less data, and a smaller
 * call about calling less often. */
#define LARGE_CALL_BYTES 65536
/* Call stacks are advised if one function of the program has this share of the MPI time. */
#define WRAPPER_MIN_SHARE 0.8

/* ---- The kinds ---- */

/* Tasks that were started together each became a run of one rank. */
FINDING_KIND(find_singletons, .name = "singletons", .needs = INPUT_RUN, .is_always_reported = true)
/* At least this many tasks were launched, and at least this many runs are alike. */
#define SINGLETONS_MIN_TASKS 2

/* A rank or a node has failed, or the job has run out of memory. If the other ranks were stuck
 * afterwards, that only follows from it. */
FINDING_KIND(find_fatal_fault, .name = "failed", .needs = INPUT_OUTSIDE_RUNS,
	     .rules_out = INPUT_ENDING, .is_always_reported = true, .precedence = 3)
/* The job has reached its time limit, or ended with a bad status. If it was stuck, that is why. */
FINDING_KIND(find_bad_ending, .name = "failed", .needs = INPUT_OUTSIDE_RUNS | INPUT_ENDING,
	     .is_always_reported = true, .precedence = 1)
/* The advice is for this many times the time limit or the memory that was not enough. */
#define ADVISED_HEADROOM 1.5

/* One rank has far more memory than the others, and its node is nearly full. */
FINDING_KIND(find_memory_imbalance, .name = "memory_imbalance", .needs = INPUT_RUN,
	     .is_always_reported = true, .sorts_as_share = 0.25)
/* Its peak is this many times the median of the others'. */
#define MEMORY_IMBALANCE_FACTOR 3
/* The ranks of its node use this share of the job's limit there, or the job ran out of memory. */
#define MEMORY_NEAR_LIMIT_SHARE 0.7

/* The job spends long outside its runs, beyond what the budget excuses. That is MIN_BUDGET_SHARE of
 * its core time. */
FINDING_KIND(find_outside_mpi, .name = "outside_mpi", .needs = INPUT_OUTSIDE_RUNS)
/* A step is named if it has taken this share of that time. */
#define OUTSIDE_STEP_MIN_SHARE 0.3

/* The job holds CPUs or whole nodes for which the run has no thread. The loss is notable. */
FINDING_KIND(find_idle_cpus, .name = "idle_cpus", .needs = INPUT_RUN)

/* A rank's other threads have little to do while its main thread computes. The loss is notable. */
FINDING_KIND(find_idle_threads, .name = "idle_threads", .needs = INPUT_RUN)

/* Ranks or their OpenMP threads share CPUs, while the job has others. The loss is notable. */
FINDING_KIND(find_binding, .name = "binding", .needs = INPUT_RUN | INPUT_STARVATION,
	     .rules_out = INPUT_STARVATION)

/* The run has stopped making progress. Its ranks are then not compared, because one that hangs
 * outside MPI would pass for the busiest. The second rule is for ranks that hang in MPI_Init. */
FINDING_KIND(find_stuck, .name = "stuck", .needs = INPUT_RUN, .rules_out = INPUT_WORKLOAD,
	     .is_always_reported = true, .precedence = 2)
FINDING_KIND(find_stuck_in_init, .name = "stuck", .needs = INPUT_OUTSIDE_RUNS,
	     .is_always_reported = true, .precedence = 2)
/* A stall, which is a time without progress, must last at least this long and be notable. */
#define STUCK_MIN_S 0.5
/* A stall of this length counts however long the run has been. */
#define STUCK_LONG_S 600
/* A wait is routine, and no stall, if it is under this many times the mean of the earlier calls at
 * its call site. */
#define STUCK_ROUTINE_FACTOR 4
/* Ranks that die in MPI_Init sooner than this have failed to start, which is no hang. */
#define STUCK_MIN_INIT_S 3
/* A job that is still running gets this long in MPI_Init, since a large one is slow to start. */
#define STUCK_MIN_LIVE_INIT_S 60

/* Threads are starved of CPUs, for a notable loss. The ranks then take turns, which makes them late
 * for each other and every transfer slow, so those are not blamed. */
FINDING_KIND(find_oversubscribed, .name = "oversubscribed", .needs = INPUT_RUN | INPUT_STARVATION,
	     .rules_out = INPUT_DYNAMIC_IMBALANCE | INPUT_TRANSFER)

/* Reading and writing without MPI lengthens the run notably. */
FINDING_KIND(find_plain_io, .name = "io_bound", .needs = INPUT_RUN)
/* The ranks that do it are those with at least this share of the most time that one spends so. */
#define IO_RANKS_MIN_SHARE 0.25
/* Below this rate of one rank, the time goes into the calls, and not into their bytes. */
#define IO_SLOW_BYTES_PER_S 20e6

/* MPI uses TCP within a node, or beside a working RDMA device, for a notable transfer. */
FINDING_KIND(find_tcp, .name = "tcp", .needs = INPUT_RUN | INPUT_TRANSFER,
	     .rules_out = INPUT_TRANSFER)
/* A program may have connections of its own. The bytes are taken for MPI's if they are at least
 * this many, at least this share of the point-to-point bytes that have gone the same way, and at
 * most this many times all that the calls can explain, each with this many bytes of headers. */
#define TCP_MIN_BYTES 262144
#define TCP_MIN_MESSAGES_SHARE 0.5
#define TCP_MAX_FACTOR 8
#define TCP_HEADER_BYTES 256

/* All the ranks of a few nodes work longer than the others. */
FINDING_KIND(find_slow_node, .name = "slow_node", .needs = INPUT_WORKLOAD | INPUT_STATIC_IMBALANCE,
	     .rules_out = INPUT_STATIC_IMBALANCE)
/* At most one node in this many is slow, though a single node always may be. */
#define MIN_NODES_PER_SLOW_NODE 4
/* A slow node has at least this many ranks, and each works this share of what its busiest does. */
#define SLOW_NODE_MIN_RANKS 2
#define SLOW_NODE_MIN_EVENNESS 0.85
/* Each rank of a slow node works over this many times as long as the mean rank of the busiest node
 * that is not slow. */
#define SLOW_NODE_FACTOR 1.1

/* One rank works while all the others wait. */
FINDING_KIND(find_serial_phase, .name = "serial_phase",
	     .needs = INPUT_WORKLOAD | INPUT_STATIC_IMBALANCE, .rules_out = INPUT_STATIC_IMBALANCE)
/* The run's time is divided into short intervals (model/timeline.h). One of them is serial if the
 * mean number of working ranks is this close to 1. */
#define SERIAL_TOLERANCE_RANKS 0.25
/* The longest call of the waiting ranks must last this share of the busiest rank's lead in work
 * over the second busiest. A serial phase keeps the waiting ranks in a few long calls, whereas many
 * short calls are uneven steps. */
#define SERIAL_MIN_CALL_SHARE 0.3

/* Ranks wait for others that have more work. The sum of the dynamic and the static imbalance must
 * be notable. The static imbalance is left out if an earlier rule has explained it. */
FINDING_KIND(find_load_imbalance, .name = "load_imbalance", .needs = INPUT_WORKLOAD)
/* The finding names each rank whose work falls short of the busiest rank's by at most this share of
 * the static imbalance. */
#define BUSY_RANKS_MARGIN 0.25
/* The call site with the most waiting is named if the static imbalance is under this many times
 * that waiting. This holds for slow_node and serial_phase too. */
#define MAX_IMBALANCE_PER_SITE_WAIT 10
/* With the job option `sample`, a function of the program is named if a busy rank spends more time
 * there than the mean rank, by at least this share of the static imbalance. This holds for
 * serial_phase too. */
#define HOT_SPOT_MIN_SHARE 0.25

/* Latency, and not bandwidth, takes the time. The point-to-point transfer is notable. */
FINDING_KIND(find_small_messages, .name = "small_messages",
	     .needs = INPUT_WORKLOAD | INPUT_TRANSFER)
/* Below this size, a message's time is mostly latency on any network. The evidence says "1 KiB". */
#define SMALL_MESSAGE_BYTES 1024
/* There are at least this many small messages for each other one. */
#define MIN_SMALL_PER_LARGE_MESSAGE 4
/* The mean of all messages is at most this large. */
#define SMALL_MESSAGES_MAX_MEAN_BYTES 4096
/* A rank sends at least this many small messages in each second of transfer. */
#define SMALL_MESSAGES_MIN_PER_S 2000

/* Collectives are expensive in themselves: their transfer is notable. */
FINDING_KIND(find_collective_bound, .name = "collective_bound",
	     .needs = INPUT_WORKLOAD | INPUT_TRANSFER)

/* Ranks spin on MPI_Test, MPI_Iprobe or the like, for a notable time. */
FINDING_KIND(find_polling, .name = "polling", .needs = INPUT_WORKLOAD)
/* A rank makes at least this many such calls in each second that the rank spends in them. */
#define POLLING_MIN_CALLS_PER_S 500

/* The slowest rank's time in MPI's file calls is notable. */
FINDING_KIND(find_io_bound, .name = "io_bound", .needs = INPUT_WORKLOAD)

/* Ranks that exchange many bytes are on different nodes, and another order of the ranks would save
 * a notable part of the point-to-point transfer. */
FINDING_KIND(find_placement, .name = "placement", .needs = INPUT_WORKLOAD)
/* At least this share of the bytes leave their node. */
#define PLACEMENT_MIN_OFF_NODE_SHARE 0.25
/* In the better order, at most this share of those bytes would still leave their node. */
#define PLACEMENT_MAX_REMAINING_SHARE 0.6
/* Blocks of consecutive ranks are easy to ask for, so they are advised unless another order is
 * better by over this share of all bytes. */
#define PLACEMENT_BLOCKS_MARGIN 0.05
/* A run of over MAX_RANKS_WITH_STATS ranks knows its traffic only between nodes, so no other order
 * can be tried. Its placement is blamed if over this share of the bytes leave their node, though
 * the mean rank has at most this many partners and a node at least this many ranks. The last figure
 * is the share of the transfer that is taken to be lost. */
#define BY_NODE_MIN_OFF_NODE_SHARE 0.95
#define BY_NODE_MAX_PARTNERS 32
#define BY_NODE_MIN_RANKS_PER_NODE 8
#define BY_NODE_LOST_SHARE 0.5

#undef FINDING_KIND
