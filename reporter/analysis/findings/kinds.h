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
 *
 * The table is an X macro, and so has no include guard: analysis.h includes it to declare the
 * rules, and findings.c to list them.
 *
 * A "share" is a fraction from 0 to 1, and a "call site" is an MPI function as called from one
 * source location. A rank's "work" is its time outside MPI. A "server" is a rank that waits by
 * design, and the other ranks are the "workers". "Transfer" is MPI time that is not waiting for a
 * late rank. The "static imbalance" is the busiest rank's work less the mean, and the "dynamic
 * imbalance" is further waiting, for ranks that are late in turn. The "workload" is all those
 * figures for one run. */

/* ---- Thresholds that all kinds share ---- */

/* A loss is "notable" if it is at least this share of its run's duration, and this long. */
#define NOTABLE_SHARE 0.1
#define NOTABLE_S 0.1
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

/* ---- The workload (workload.c), which is an input of most rules ---- */

/* Ranks are compared only if this share of them left data, since the missing ones could turn any
 * comparison round. The workers' efficiency must also be below EFFICIENCY_ACCEPTABLE. */
#define MIN_SEEN_RANKS_SHARE 0.75
/* Ranks do not leave a collective together, so a shorter mean wait counts as part of its cost. */
#define MIN_WAIT_PER_CALL_S 100e-6
/* Where waiting is not measured, it is inferred if the calls take this many times as long as they
 * would on a poor network, which has this latency and bandwidth. */
#define POOR_NETWORK_FACTOR 3
#define POOR_NETWORK_LATENCY_S 100e-6
#define POOR_NETWORK_BYTES_PER_S 100e6
/* A rank can wait only while others work. It is believed to wait at most this many times as long as
 * all the others work together; the margin allows for their calls. */
#define MAX_WAIT_PER_WORK 1.25

/* ---- Masters and servers (servers.c), which the workload leaves out ---- */

/* A server's share of time in MPI is this far above the median rank's, or is SERVER_IDLE_SHARE. The
 * bar is low, because a server that polls spends much of its waiting between the calls. */
#define SERVER_MIN_EXTRA_MPI_SHARE 0.25
/* Above this share of time in MPI, a rank hardly works. */
#define SERVER_IDLE_SHARE 0.9
/* Above this share, rank 0's time in MPI_Gather and MPI_Reduce counts as a master's. */
#define SERVER_IDLE_ROOT_SHARE 0.95
/* A rank with over this many times the median number of partners (the ranks that it exchanges
 * messages with) has another role than the rest. */
#define SERVER_PARTNERS_FACTOR 2
/* At most one rank in this many is a server. If more look like servers, none is. */
#define MIN_RANKS_PER_SERVER 3

/* ---- The kinds ---- */

/* Tasks that were started together each became a run of one rank. */
FINDING_KIND(find_singletons, .name = "singletons", .needs = INPUT_RUN, .is_always_reported = true)
/* At least this many tasks were launched, and at least this many runs are alike. */
#define SINGLETONS_MIN_TASKS 2

/* Ranks or their OpenMP threads share CPUs, while the node has others. The loss is notable. */
FINDING_KIND(find_binding, .name = "binding", .needs = INPUT_RUN)

/* The run has stopped making progress. Its ranks are then not compared, because one that hangs
 * outside MPI would pass for the busiest. The second rule is for ranks that hang in MPI_Init. */
FINDING_KIND(find_stuck, .name = "stuck", .needs = INPUT_RUN, .rules_out = INPUT_WORKLOAD,
	     .is_always_reported = true)
FINDING_KIND(find_stuck_in_init, .name = "stuck", .needs = INPUT_OUTSIDE_RUNS,
	     .is_always_reported = true)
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

/* All the ranks of a few nodes work longer than the others. */
FINDING_KIND(find_slow_node, .name = "slow_node", .needs = INPUT_WORKLOAD | INPUT_STATIC_IMBALANCE,
	     .rules_out = INPUT_STATIC_IMBALANCE)
/* A slow node, or a serial phase, must explain this share of a notable static imbalance. */
#define MIN_EXPLAINED_SHARE 0.7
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
FINDING_KIND(find_small_messages, .name = "small_messages", .needs = INPUT_WORKLOAD)
/* Below this size, a message's time is mostly latency on any network. The evidence says "1 KiB". */
#define SMALL_MESSAGE_BYTES 1024
/* There are at least this many small messages for each other one. */
#define MIN_SMALL_PER_LARGE_MESSAGE 4
/* The mean of all messages is at most this large. */
#define SMALL_MESSAGES_MAX_MEAN_BYTES 4096
/* A rank sends at least this many small messages in each second of transfer. */
#define SMALL_MESSAGES_MIN_PER_S 2000

/* Collectives are expensive in themselves: their transfer is notable. */
FINDING_KIND(find_collective_bound, .name = "collective_bound", .needs = INPUT_WORKLOAD)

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
