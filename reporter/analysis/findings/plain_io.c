/* The rule for the kind io_bound where ranks read and write without MPI. costly_calls.c has the
 * rule for MPI's file calls. */
#include "reporter/analysis/findings/analysis.h"

/* The ranks that do most of the I/O, and their totals. */
struct io {
	GArray *ranges;
	double longest_s, seconds;
	double read_bytes, written_bytes, calls;
};

static struct io io_of(const struct run *run)
{
	struct io io = {.ranges = ranges_new()};

	array_for_each(const struct rank, rank, run->ranks)
		io.longest_s = MAX(io.longest_s, rank_time_of(rank).file_s);
	array_for_each(const struct rank, rank, run->ranks) {
		double file_s = rank_time_of(rank).file_s;

		if (file_s < IO_RANKS_MIN_SHARE * io.longest_s)
			continue;
		ranges_append(io.ranges, rank->rank, rank->rank);
		io.seconds += file_s;
		io.read_bytes += fmax(rank->usage.read_bytes, 0);
		io.written_bytes += fmax(rank->usage.written_bytes, 0);
		io.calls += fmax(rank->usage.io_calls, 0);
	}
	return io;
}

static const char *advise(struct analysis *analysis, const struct io *io, bool is_by_few)
{
	double bytes = io->read_bytes + io->written_bytes;

	if (bytes < LARGE_CALL_BYTES * io->calls)
		return analysis_printf(analysis,
				       "The average call moves only %s. Read and write in fewer, "
				       "larger pieces, flush files less often, and keep scratch "
				       "files on the node, as with TMPDIR=/tmp.",
				       real_byte_size(analysis->out, bytes / io->calls));
	if (bytes / io->seconds < IO_SLOW_BYTES_PER_S)
		return "That rate is far below a disk's. Open and synchronize files less often, "
		       "and keep scratch files on the node, as with TMPDIR=/tmp.";
	if (is_by_few)
		return "Let all ranks share the I/O, with MPI-IO or parallel HDF5, or do less of "
		       "it. More ranks will not shorten it, and neither will another "
		       "decomposition.";
	return "Read and write less, or less often. Check that the files are on the parallel file "
	       "system and striped over enough servers, as with lfs setstripe --stripe-count=-1.";
}

void find_plain_io(struct analysis *analysis)
{
	double imbalance_s;
	double lost_s =
		time_saved_without(analysis, offsetof(struct rank_time, file_s), &imbalance_s);
	bool is_by_few;
	struct io io;

	if (!core_loss_is_notable(analysis, lost_s * analysis->run_budget->cpus))
		return;
	io = io_of(analysis->run);
	is_by_few = 2 * ranges_count(io.ranges) <= analysis->run->ranks->len;
	add_finding(
		analysis, lost_s, NULL, io.ranges,
		analysis_printf(analysis,
				"%s spent %s%s reading and writing files without MPI%s. That was "
				"%s written and %s read, at %s/s%s.",
				describe_ranks(analysis, io.ranges),
				ranges_count(io.ranges) > 1 ? "up to " : "",
				seconds(analysis->out, io.longest_s),
				is_by_few ? ", while the others waited" : "",
				real_byte_size(analysis->out, io.written_bytes),
				real_byte_size(analysis->out, io.read_bytes),
				real_byte_size(analysis->out,
					       (io.read_bytes + io.written_bytes) / io.longest_s),
				ranges_count(io.ranges) > 1 ? " together" : ""),
		advise(analysis, &io, is_by_few));
	claim_imbalance(analysis, imbalance_s);
	g_array_unref(io.ranges);
}
