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
 *	.if_mended		how the sentence begins that gives the run's time without the
 *				fault; NULL if the fault is not one of time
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
 * source location. "Core time" is CPUs times seconds. ../shares.h explains the shares of the
 * budget, and ../workload.h the other terms. */

/* ---- Thresholds that all kinds share ---- */

/* A loss is "notable" if it is at least this share of its run's duration, and this long. */
#define NOTABLE_SHARE 0.1
#define NOTABLE_S 0.1
/* If a run has lost over a fifth of its time, and NOTABLE_S, that no finding explains, a share down
 * to this one is notable. */
#define MIN_NOTABLE_SHARE 0.02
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
/* The callers of a call site in a library are named if they have this share of its time. */
#define MAIN_CALLER_SHARE 0.5
/* The waiting for a costly call is mentioned if it is this share of the call's cost. */
#define KNOCK_ON_MIN_SHARE 0.1

/* ---- The kinds ---- */

/* Tasks that were started together each became a run of one rank. */
FINDING_KIND(find_singletons, .name = "singletons", .if_mended = "If the tasks shared the work",
	     .needs = INPUT_RUN, .is_always_reported = true)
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
FINDING_KIND(find_outside_mpi, .name = "outside_mpi", .if_mended = "Without that time",
	     .needs = INPUT_OUTSIDE_RUNS)
/* A step is named if it has taken this share of that time. */
#define OUTSIDE_STEP_MIN_SHARE 0.3

/* The job holds CPUs or whole nodes for which the run has no thread. The loss is notable. */
FINDING_KIND(find_idle_cpus, .name = "idle_cpus", .if_mended = "With all its CPUs at work",
	     .needs = INPUT_RUN)

/* A rank's other threads have little to do while its main thread computes. The loss is notable. */
FINDING_KIND(find_idle_threads, .name = "idle_threads", .if_mended = "With all its threads at work",
	     .needs = INPUT_RUN)

/* Ranks or their OpenMP threads share CPUs, while the job has others. The loss is notable. */
FINDING_KIND(find_binding, .name = "binding", .if_mended = "With a CPU for each thread",
	     .needs = INPUT_RUN | INPUT_STARVATION, .rules_out = INPUT_STARVATION)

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

/* Threads are starved of CPUs, for a notable loss. */
FINDING_KIND(find_oversubscribed, .name = "oversubscribed",
	     .if_mended = "With a CPU for each thread", .needs = INPUT_RUN | INPUT_STARVATION)

/* Reading and writing without MPI lengthens the run notably. */
FINDING_KIND(find_plain_io, .name = "io_bound", .if_mended = "If the files took no time",
	     .needs = INPUT_RUN)
/* The ranks that do it are those with at least this share of the most time that one spends so. */
#define IO_RANKS_MIN_SHARE 0.25
/* Below this rate of one rank, the time goes into the calls, and not into their bytes. */
#define IO_SLOW_BYTES_PER_S 20e6

/* MPI uses TCP within a node, or beside a working RDMA device, for a notable transfer. */
FINDING_KIND(find_tcp, .name = "tcp", .if_mended = "If the messages took no time",
	     .needs = INPUT_RUN | INPUT_TRANSFER, .rules_out = INPUT_TRANSFER)
/* A program may have connections of its own. The bytes are taken for MPI's if they are at least
 * this many, at least this share of the point-to-point bytes that have gone the same way, and at
 * most this many times all that the calls can explain, each with this many bytes of headers. */
#define TCP_MIN_BYTES 262144
#define TCP_MIN_MESSAGES_SHARE 0.5
#define TCP_MAX_FACTOR 8
#define TCP_HEADER_BYTES 256

/* All the ranks of a few nodes work longer than the others. */
FINDING_KIND(find_slow_node, .name = "slow_node", .if_mended = "If all nodes were equally fast",
	     .needs = INPUT_WORKLOAD)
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
	     .if_mended = "If all ranks shared that phase", .needs = INPUT_WORKLOAD)
/* The run's time is divided into short intervals (model/timeline.h). One of them is serial if the
 * mean number of working ranks is this close to 1. */
#define SERIAL_TOLERANCE_RANKS 0.25
/* The longest call of the waiting ranks must last this share of the busiest rank's lead in work
 * over the second busiest. A serial phase keeps the waiting ranks in a few long calls, whereas many
 * short calls are uneven steps. */
#define SERIAL_MIN_CALL_SHARE 0.3

/* Ranks work one after another. The alternation is notable. */
FINDING_KIND(find_dependency_chain, .name = "dependency_chain",
	     .if_mended = "If all ranks worked at once", .needs = INPUT_WORKLOAD)
/* At least this share of that waiting is in calls other than those that all ranks must reach. */
#define CHAIN_MIN_SHARE 0.25

/* Ranks wait for others that have more work. For the first rule, what is left of the static
 * imbalance is notable. For the second, the alternation is, and each phase of the program has its
 * own slowest rank. For the third, the dynamic imbalance is. */
FINDING_KIND(find_fixed_imbalance, .name = "load_imbalance", .if_mended = "With even work",
	     .needs = INPUT_WORKLOAD)
FINDING_KIND(find_uneven_phases, .name = "load_imbalance",
	     .if_mended = "With even work in each part", .needs = INPUT_WORKLOAD)
FINDING_KIND(find_moving_imbalance, .name = "load_imbalance",
	     .if_mended = "With even work in each step", .needs = INPUT_WORKLOAD)
/* The work before one call site is named if it has this share of the busiest rank's lead, or of the
 * alternation. */
#define STRETCH_MIN_SHARE 0.2
/* In choosing the call site at which ranks wait for a fixed imbalance, this share of its other
 * waiting is left out. */
#define STEADY_PREFERENCE 0.9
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

/* Ranks that exchange many bytes are on different nodes, and another order of the ranks would save
 * a notable part of the cost of the point-to-point calls. */
FINDING_KIND(find_placement, .name = "placement", .if_mended = "With the ranks in a better order",
	     .needs = INPUT_WORKLOAD | INPUT_TRANSFER)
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

/* The cost of the point-to-point or of the one-sided calls is notable. For the first rule latency
 * takes that time, and for the second bandwidth. */
FINDING_KIND(find_small_messages, .name = "small_messages",
	     .if_mended = "If the messages took no time", .needs = INPUT_WORKLOAD | INPUT_TRANSFER)
FINDING_KIND(find_large_messages, .name = "large_messages",
	     .if_mended = "If the messages took no time", .needs = INPUT_WORKLOAD | INPUT_TRANSFER)
/* The messages are large if their mean has this size. On most networks, it takes about as long to
 * move as to start. */
#define LARGE_MESSAGES_MIN_MEAN_BYTES 8192
/* The rate within nodes is given only if the calls with peers on other nodes have under this share
 * of the transfer. */
#define RATE_MAX_OFF_NODE_SHARE 0.9

/* Collectives are expensive in themselves: their cost is notable. */
FINDING_KIND(find_collective_bound, .name = "collective_bound",
	     .if_mended = "If the collectives took no time",
	     .needs = INPUT_WORKLOAD | INPUT_TRANSFER)

/* Ranks spin on MPI_Test, MPI_Iprobe or the like. The cost of those calls is notable. */
FINDING_KIND(find_polling, .name = "polling", .if_mended = "Without the needless polls",
	     .needs = INPUT_WORKLOAD)

/* The cost of MPI's file calls is notable. */
FINDING_KIND(find_io_bound, .name = "io_bound", .if_mended = "If the files took no time",
	     .needs = INPUT_WORKLOAD)

#undef FINDING_KIND
