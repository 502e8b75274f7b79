#include "reporter/render/html/finding_guide.h"

#include <glib.h>

#define IN_BUDGET NULL, NULL
#define IN_RANKS "ranks", "the ranks and nodes"
#define IN_SITES "sites", "the call sites"
#define IN_SIZES "sizes", "the sizes of the messages"
#define IN_MATRIX "matrix", "who talks to whom"

static const struct finding_guide guides[] = {
	{"binding", IN_RANKS,
	 "Ranks or threads are bound to the same CPUs, while others stay idle. Check srun's "
	 "--cpu-bind and --cpus-per-task, or the binding options of mpirun."},
	{"collective_bound", IN_SITES,
	 "Collective calls take much of the time. It helps to call them less often, or to run on "
	 "fewer nodes."},
	{"dependency_chain", IN_SITES,
	 "The ranks work one after another, so that more ranks do not make the job faster. Fewer "
	 "ranks may take hardly longer."},
	{"failed", "states", "where the ranks were at the end",
	 "The jobs end with an error, or at a limit of time or memory. A short test run finds such "
	 "faults at little cost."},
	{"idle_cpus", IN_RANKS,
	 "The jobs hold CPUs that they have no thread for. Ask for as many CPUs as there are ranks "
	 "and threads, or start more of those."},
	{"idle_threads", IN_RANKS,
	 "The ranks' extra threads have little to do. Try fewer threads for each rank, and more "
	 "ranks."},
	{"io_bound", IN_SITES,
	 "Reading and writing files takes much of the time. It helps to write less often, in "
	 "larger pieces, and to a faster file system."},
	{"large_messages", IN_SIZES,
	 "Moving data between the ranks takes much of the time. Try fewer ranks, or a "
	 "decomposition with smaller boundaries."},
	{"load_imbalance", IN_RANKS,
	 "Some ranks have more work than the others, which wait for them. Try another "
	 "decomposition, or switch on the program's load balancing."},
	{"memory_imbalance", IN_RANKS,
	 "One rank needs far more memory than the others. Give its node fewer ranks, or spread the "
	 "data that it holds."},
	{"outside_mpi", IN_BUDGET,
	 "The jobs hold all their CPUs while no MPI program runs. Move the serial steps into a "
	 "small job of their own, and chain the jobs with sbatch --dependency."},
	{"oversubscribed", IN_RANKS,
	 "There are more busy threads than CPUs. Check the numbers of ranks and threads, including "
	 "those that OpenMP or a numerical library starts."},
	{"placement", IN_MATRIX,
	 "Ranks that exchange much data lie on different nodes. Another order of the ranks, as "
	 "with srun --distribution, would keep more of it within a node."},
	{"polling", IN_SITES,
	 "The ranks spend much time asking MPI whether something has arrived. It helps to ask less "
	 "often, or to wait instead."},
	{"serial_phase", "time", "the share of MPI over time",
	 "One rank works alone for long, while all the others wait. Do that part in a small job of "
	 "its own, or share it among the ranks."},
	{"singletons", IN_BUDGET,
	 "Each task runs as an MPI program of its own, and does the whole work alone. Check srun's "
	 "option --mpi, and that the launcher belongs to the program's MPI library."},
	{"slow_node", IN_RANKS,
	 "The ranks of one node take longer than the others. If it is always the same node, please "
	 "tell us; otherwise that node is probably given more work."},
	{"small_messages", IN_SIZES,
	 "The ranks exchange very many small messages. Try fewer ranks, or send fewer and larger "
	 "messages."},
	{"stuck", "states", "where the ranks were at the end",
	 "The jobs hang, and then hold their CPUs for nothing. With "
	 "--mpi-profile-opts=stall=10min,cancel, such a job is told where it hangs, and is ended."},
	{"tcp", IN_MATRIX,
	 "MPI sends its messages over TCP, although there is a faster way. Check which MPI library "
	 "is loaded, and the variables that choose its transport."},
	{0},
};

const struct finding_guide *finding_guide_of(const char *kind)
{
	const struct finding_guide *guide = guides;

	while (guide->kind && g_strcmp0(guide->kind, kind) != 0)
		guide++;
	return guide;
}
