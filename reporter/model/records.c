/* The tables of stored fields, from a source location up to the whole profile. fields.h explains
 * them, and docs/user/formats.md says what each key means. */
#include "reporter/model/fields.h"

#include <float.h>

#include "reporter/model/callers.h"
#include "reporter/model/hot_spots.h"
#include "reporter/model/profile.h"
#include "reporter/util/ranges.h"

/* clang-format off */

/* A row for MEMBER of struct TAG. Its type follows from the member's, and any further arguments are
 * initialisers of struct field. */
#define FIELD(json_key, tag, member, ...) \
	{.key = (json_key), .offset = offsetof(struct tag, member), \
	 .type = _Generic(((struct tag *)0)->member, bool: FIELD_FLAG, uint32_t: FIELD_NUMBER, \
			  uint64_t: FIELD_COUNT, int64_t: FIELD_COUNT, double: FIELD_REAL, \
			  const char *: FIELD_TEXT), __VA_ARGS__}
#define EMBEDDED(member_offset, record) \
	{.type = FIELD_EMBEDDED, .offset = (member_offset), .embedded = &(record)}
#define CUSTOM(json_key, ...) {.key = (json_key), .type = FIELD_CUSTOM, __VA_ARGS__}
#define DERIVED(json_key) CUSTOM(json_key, .flags = FIELD_DERIVED)

#define ROW(name, tag, name_in_messages, ...) \
	static const struct field name##_fields[] = {__VA_ARGS__}; \
	const struct record_type name = {sizeof(struct tag), name##_fields, \
					 G_N_ELEMENTS(name##_fields), name_in_messages}
#define OBJECT(name, tag, ...) ROW(name, tag, NULL, __VA_ARGS__)

/* clang-format on */

static bool has_file(const void *location)
{
	return ((const struct location *)location)->file;
}

static bool has_module(const void *location)
{
	return ((const struct location *)location)->module;
}

static bool has_finished_calls(const void *stats)
{
	return ((const struct call_stats *)stats)->count > 0;
}

static bool has_squares(const void *spread)
{
	return ((const struct spread *)spread)->squares <= DBL_MAX;
}

static bool has_work(const void *spread)
{
	return ((const struct spread *)spread)->work_before.max <= DBL_MAX;
}

static bool has_late_rank(const void *waiting)
{
	return ((const struct site_waiting *)waiting)->late_rank_s > 0;
}

static bool has_extremes(const void *of_rank)
{
	return !((const struct per_rank_stats *)of_rank)->lacks_extremes;
}

/* clang-format off */

OBJECT(location_record, location,
	FIELD("file", location, file, .flags = FIELD_NULLABLE),
	FIELD("line", location, line, .is_known = has_file),
	FIELD("caller", location, caller, .flags = FIELD_NULLABLE),
	FIELD("module", location, module, .flags = FIELD_NULLABLE),
	FIELD("module_id", location, module_id, .flags = FIELD_NULLABLE),
	FIELD("offset", location, offset, .is_known = has_module));

OBJECT(inlined_location_record, location,
	EMBEDDED(0, location_record),
	FIELD("inlined", location, is_inlined));

OBJECT(call_stats_record, call_stats,
	FIELD("count", call_stats, count, .merge = MERGE_SUM),
	FIELD("seconds", call_stats, seconds, .merge = MERGE_SUM),
	FIELD("estimated", call_stats, is_estimated, .merge = MERGE_MAX),
	CUSTOM("wait_seconds"),
	FIELD(NULL, call_stats, wait_s, .merge = MERGE_SUM),
	FIELD(NULL, call_stats, split_s, .merge = MERGE_SUM),
	FIELD("min_seconds", call_stats, min_seconds, .merge = MERGE_MIN, .is_known = has_finished_calls),
	FIELD("max_seconds", call_stats, max_seconds, .merge = MERGE_MAX),
	FIELD("bytes", call_stats, bytes, .merge = MERGE_SUM),
	FIELD("min_bytes", call_stats, min_bytes, .merge = MERGE_MIN, .is_known = has_finished_calls),
	FIELD("max_bytes", call_stats, max_bytes, .merge = MERGE_MAX, .is_known = has_finished_calls));

#define WITH_SQUARES .flags = FIELD_OMIT_NULL | FIELD_INTEGRAL, .is_known = has_squares
OBJECT(spread_record, spread,
	FIELD("ranks", spread, ranks),
	FIELD("min_seconds", spread, seconds.min),
	FIELD("min_rank", spread, seconds.min_rank),
	FIELD("max_seconds", spread, seconds.max),
	FIELD("max_rank", spread, seconds.max_rank),
	FIELD("squared_seconds", spread, squares, .flags = FIELD_NULL_IF_NAN | FIELD_OMIT_NULL, .max = DBL_MAX),
	FIELD("min_bytes", spread, bytes.min, WITH_SQUARES),
	FIELD("min_bytes_rank", spread, bytes.min_rank, WITH_SQUARES),
	FIELD("max_bytes", spread, bytes.max, WITH_SQUARES),
	FIELD("max_bytes_rank", spread, bytes.max_rank, WITH_SQUARES),
	FIELD("max_work_before_seconds", spread, work_before.max, .flags = FIELD_NULL_IF_NAN | FIELD_OMIT_NULL),
	FIELD("max_work_before_rank", spread, work_before.max_rank, .flags = FIELD_OMIT_NULL, .is_known = has_work));

#define WITH_EXTREMES .flags = FIELD_OMIT_NULL, .is_known = has_extremes
ROW(per_rank_record, per_rank_stats, "cells",
	FIELD("rank", per_rank_stats, rank),
	FIELD("count", per_rank_stats, stats.count),
	FIELD("seconds", per_rank_stats, stats.seconds),
	FIELD("bytes", per_rank_stats, stats.bytes),
	FIELD("min_seconds", per_rank_stats, stats.min_seconds, WITH_EXTREMES),
	FIELD("max_seconds", per_rank_stats, stats.max_seconds, WITH_EXTREMES),
	FIELD("min_bytes", per_rank_stats, stats.min_bytes, WITH_EXTREMES),
	FIELD("max_bytes", per_rank_stats, stats.max_bytes, WITH_EXTREMES));

ROW(instance_record, collective_instance, "samples",
	FIELD("id", collective_instance, id),
	FIELD("weight", collective_instance, weight),
	FIELD("members", collective_instance, members),
	FIELD("ranks", collective_instance, ranks, .merge = MERGE_SUM),
	FIELD("min_seconds", collective_instance, min_s, .merge = MERGE_MIN));

OBJECT(site_name_record, site_name,
	FIELD("name", site_name, name),
	EMBEDDED(offsetof(struct site_name, location), location_record));

OBJECT(site_waiting_record, site_waiting,
	FIELD("brief_seconds", site_waiting, brief_s, .merge = MERGE_SUM),
	FIELD("for_steady_work_seconds", site_waiting, suffered.steady_work_s, .merge = MERGE_SUM),
	FIELD("for_varying_work_seconds", site_waiting, suffered.varying_work_s, .merge = MERGE_SUM),
	FIELD("for_transfer_seconds", site_waiting, suffered.transfer_s, .merge = MERGE_SUM),
	FIELD("for_late_rank_seconds", site_waiting, late_rank_s, .merge = MERGE_MAX),
	FIELD("late_rank", site_waiting, late_rank, .is_known = has_late_rank),
	FIELD("caused_by_steady_work_seconds", site_waiting, caused.steady_work_s, .merge = MERGE_SUM),
	FIELD("caused_by_varying_work_seconds", site_waiting, caused.varying_work_s, .merge = MERGE_SUM),
	FIELD("caused_by_transfer_seconds", site_waiting, caused.transfer_s, .merge = MERGE_SUM),
	FIELD("off_node_transfer_seconds", site_waiting, off_node_transfer_s, .merge = MERGE_SUM));

OBJECT(caller_record, caller,
	DERIVED("share"),
	DERIVED("seconds"),
	FIELD("sampled_seconds", caller, sampled_s),
	CUSTOM("stack"));

OBJECT(call_site_record, call_site,
	FIELD("name", call_site, name),
	EMBEDDED(offsetof(struct call_site, location), location_record),
	EMBEDDED(offsetof(struct call_site, stats), call_stats_record),
	FIELD("other_threads_seconds", call_site, other_threads_s, .merge = MERGE_SUM, .flags = FIELD_OPTIONAL),
	FIELD("work_before_seconds", call_site, work_before_s, .merge = MERGE_SUM, .flags = FIELD_NULL_IF_NAN),
	CUSTOM("previous", .flags = FIELD_OMIT_NULL),
	CUSTOM("waiting", .flags = FIELD_OMIT_NULL),
	FIELD("sampled_seconds", call_site, sampled_s, .merge = MERGE_SUM, .flags = FIELD_NULLABLE | FIELD_OMIT_NULL),
	FIELD("sample_count", call_site, sample_count, .merge = MERGE_SUM, .flags = FIELD_NULLABLE | FIELD_OMIT_NULL),
	CUSTOM("callers"),
	CUSTOM("sizes"),
	CUSTOM("spread"),
	CUSTOM("cells"),
	CUSTOM("packed_cells", .flags = FIELD_OMIT_NULL | FIELD_PART_ONLY),
	CUSTOM("packed_work", .flags = FIELD_OMIT_NULL),
	CUSTOM("stack", .flags = FIELD_OMIT_NULL),
	FIELD("previous_id", call_site, previous_id, .flags = FIELD_NULLABLE | FIELD_OMIT_NULL | FIELD_PART_ONLY),
	CUSTOM("ids", .flags = FIELD_OMIT_NULL | FIELD_PART_ONLY),
	CUSTOM("length_classes", .flags = FIELD_OMIT_NULL | FIELD_PART_ONLY),
	CUSTOM("sketch", .flags = FIELD_OMIT_NULL | FIELD_PART_ONLY));

OBJECT(function_record, function,
	FIELD("name", function, name),
	EMBEDDED(offsetof(struct function, stats), call_stats_record));

OBJECT(last_call_record, current_call,
	FIELD("name", current_call, name),
	EMBEDDED(offsetof(struct current_call, location), location_record),
	FIELD("seconds", current_call, seconds, .flags = FIELD_NULL_IF_NAN));

OBJECT(open_call_record, current_call,
	EMBEDDED(0, last_call_record),
	FIELD("other_thread", current_call, is_of_other_thread),
	CUSTOM("waiting_for"),
	FIELD("waiting_for_each", current_call, waits_for_each),
	FIELD("waiting_for_any_source", current_call, waits_for_any),
	FIELD("waiting_for_unknown", current_call, waits_for_others));

ROW(peer_record, peer, "peers",
	FIELD("rank", peer, rank),
	FIELD("sends", peer, sends, .max = UINT32_MAX),
	FIELD("receives", peer, receives, .max = UINT32_MAX),
	FIELD("awaits_send", peer, awaits_send),
	FIELD("awaits_receive", peer, awaits_receive));

#define UNLESS_UNKNOWN (FIELD_NULL_IF_NAN | FIELD_OMIT_NULL)
#define UNLESS_ZERO (FIELD_NULLABLE | FIELD_OMIT_NULL)
OBJECT(usage_record, usage,
	FIELD("cpu_seconds", usage, cpu_s, .flags = FIELD_NULL_IF_NAN),
	FIELD("system_seconds", usage, system_s, .flags = FIELD_NULL_IF_NAN),
	FIELD("starved_seconds", usage, starved_s, .flags = FIELD_NULL_IF_NAN),
	FIELD("peak_memory_bytes", usage, peak_memory_bytes, .flags = FIELD_NULLABLE),
	FIELD("threads", usage, threads, .flags = FIELD_NULLABLE),
	FIELD("read_bytes", usage, read_bytes, .flags = FIELD_NULL_IF_NAN | FIELD_INTEGRAL),
	FIELD("written_bytes", usage, written_bytes, .flags = FIELD_NULL_IF_NAN | FIELD_INTEGRAL),
	FIELD("io_calls", usage, io_calls, .flags = FIELD_NULL_IF_NAN | FIELD_INTEGRAL),
	FIELD("file_seconds", usage, file_s, .flags = FIELD_NULL_IF_NAN),
	FIELD("asleep_seconds", usage, asleep_s, .flags = FIELD_NULL_IF_NAN),
	FIELD("main_cpu_seconds", usage, main_cpu_s, .flags = UNLESS_UNKNOWN),
	FIELD("main_starved_seconds", usage, main_starved_s, .flags = UNLESS_UNKNOWN),
	FIELD("usage_seconds", usage, covered_s, .flags = UNLESS_ZERO));

OBJECT(rank_record, rank,
	FIELD("rank", rank, rank),
	FIELD("host", rank, host),
	FIELD("program", rank, program, .flags = FIELD_OPTIONAL),
	FIELD("step", rank, step, .flags = FIELD_NULLABLE),
	FIELD("finalized", rank, finalized),
	FIELD("running", rank, is_running),
	FIELD("lower_bound", rank, is_lower_bound),
	FIELD("elapsed_seconds", rank, elapsed_s),
	FIELD("paused_seconds", rank, paused_s, .flags = FIELD_OPTIONAL),
	FIELD("suspended_seconds", rank, suspended_s, .flags = FIELD_OPTIONAL),
	FIELD("mpi_seconds", rank, mpi_s),
	FIELD("other_threads_seconds", rank, other_threads_s),
	FIELD("partners", rank, partners, .flags = FIELD_OPTIONAL),
	FIELD("any_source", rank, uses_any_source),
	FIELD("cpu_list", rank, binding.cpu_list, .flags = FIELD_NULLABLE),
	FIELD("cpus", rank, binding.cpus, .flags = FIELD_NULLABLE),
	FIELD("host_cpus", rank, binding.host_cpus, .flags = FIELD_NULLABLE),
	FIELD("omp_threads", rank, binding.threads, .flags = FIELD_NULLABLE),
	EMBEDDED(offsetof(struct rank, usage), usage_record),
	FIELD("exit_code", rank, exit_code, .flags = UNLESS_ZERO),
	FIELD("signal", rank, signal, .flags = UNLESS_ZERO),
	FIELD("quiet_seconds", rank, quiet_s, .flags = UNLESS_ZERO),
	FIELD("pid", rank, pid, .flags = UNLESS_ZERO | FIELD_PART_ONLY),
	CUSTOM("in_call"),
	CUSTOM("after_call"),
	CUSTOM("peers", .flags = FIELD_OMIT_NULL | FIELD_PART_ONLY),
	CUSTOM("receives_from_any", .flags = FIELD_OMIT_NULL | FIELD_PART_ONLY));

OBJECT(flow_record, flow,
	FIELD("count", flow, count, .merge = MERGE_SUM),
	FIELD("bytes", flow, bytes, .merge = MERGE_SUM));

OBJECT(link_record, link,
	FIELD("from", link, from),
	FIELD("to", link, to),
	EMBEDDED(offsetof(struct link, flow), flow_record));

OBJECT(traffic_record, matrix,
	DERIVED("count"),
	DERIVED("bytes"),
	DERIVED("off_node_share"),
	DERIVED("matrix_by"),
	CUSTOM("unlisted"),
	FIELD("partial", matrix, lacks_messages, .merge = MERGE_MAX));

OBJECT(timeline_record, timeline,
	FIELD("step_seconds", timeline, step_s),
	CUSTOM("elapsed_seconds"),
	CUSTOM("mpi_seconds"));

OBJECT(frame_record, frame,
	FIELD("name", frame, name, .flags = FIELD_NULLABLE),
	CUSTOM("stack"));

OBJECT(hot_spot_record, hot_spot,
	FIELD("symbol", hot_spot, location.caller, .flags = FIELD_NULLABLE),
	FIELD("module", hot_spot, location.module, .flags = FIELD_NULLABLE),
	FIELD("inside", hot_spot, inside, .flags = FIELD_NULLABLE),
	FIELD("seconds", hot_spot, seconds, .merge = MERGE_SUM),
	FIELD(NULL, hot_spot, ranks, .merge = MERGE_SUM),
	CUSTOM("spread"));

OBJECT(hot_line_record, hot_spot,
	EMBEDDED(0, hot_spot_record),
	FIELD("file", hot_spot, location.file),
	FIELD("line", hot_spot, location.line));

ROW(branch_record, branch, "branches",
	FIELD("parent", branch, parent),
	FIELD("frame", branch, frame),
	FIELD("seconds", branch, seconds));

ROW(leaf_record, leaf, "leaves",
	FIELD("rank", leaf, rank),
	FIELD("frame", leaf, frame),
	CUSTOM("inside"),
	FIELD("seconds", leaf, seconds));

OBJECT(stacks_record, stacks,
	FIELD("ranks", stacks, ranks, .merge = MERGE_SUM),
	FIELD("cpu_seconds", stacks, cpu_s, .merge = MERGE_SUM),
	DERIVED("seconds"),
	CUSTOM("branches"),
	CUSTOM("leaves"));

OBJECT(late_sender_record, late_sender,
	FIELD("name", late_sender, name),
	EMBEDDED(offsetof(struct late_sender, location), location_record),
	FIELD("count", late_sender, count),
	FIELD("seconds", late_sender, seconds),
	FIELD("late_seconds", late_sender, late_s),
	FIELD("late_rank", late_sender, late_rank));

OBJECT(event_log_record, event_log,
	FIELD("rank", event_log, rank),
	FIELD("origin_ticks", event_log, origin_ticks),
	FIELD("origin_unix_ns", event_log, origin_unix_ns),
	FIELD("tick_seconds", event_log, tick_s, .max = RANK_MAX_TICK_S),
	FIELD("dropped", event_log, dropped),
	CUSTOM("events"));

OBJECT(trace_record, trace,
	DERIVED("count"),
	DERIVED("dropped"),
	FIELD("unpaired", trace, unpaired),
	FIELD("clock_error_seconds", trace, clock_error_s, .flags = FIELD_NULL_IF_NAN),
	CUSTOM("logs"));

OBJECT(call_log_record, call_log,
	FIELD("rank", call_log, rank),
	FIELD("origin_ticks", call_log, origin_ticks),
	FIELD("tick_seconds", call_log, tick_s, .max = RANK_MAX_TICK_S),
	FIELD("reaches_end", call_log, reaches_end),
	FIELD("lacks_messages", call_log, lacks_messages),
	FIELD("counts_sends", call_log, counts_sends),
	FIELD("counts_receives", call_log, counts_receives),
	CUSTOM("calls"),
	CUSTOM("links"));

OBJECT(tcp_record, tcp_traffic,
	FIELD("tcp_on_node_bytes", tcp_traffic, on_node_bytes, .merge = MERGE_SUM, .flags = UNLESS_ZERO),
	FIELD("tcp_off_node_bytes", tcp_traffic, off_node_bytes, .merge = MERGE_SUM, .flags = UNLESS_ZERO),
	FIELD("tcp_beside_rdma_bytes", tcp_traffic, beside_rdma_bytes, .merge = MERGE_SUM, .flags = UNLESS_ZERO),
	FIELD("tcp_on_node_interface", tcp_traffic, on_node_interface, .merge = MERGE_MAX, .flags = UNLESS_ZERO),
	FIELD("tcp_off_node_interface", tcp_traffic, off_node_interface, .merge = MERGE_MAX, .flags = UNLESS_ZERO),
	FIELD("rdma_device", tcp_traffic, rdma_device, .merge = MERGE_MAX, .flags = UNLESS_ZERO));

OBJECT(noticed_stall_record, noticed_stall,
	FIELD("stall_seconds", noticed_stall, length_s, .merge = MERGE_MAX, .flags = FIELD_NULLABLE),
	FIELD("stall_noticed_seconds", noticed_stall, at_s, .merge = MERGE_MAX, .flags = UNLESS_ZERO),
	FIELD("stall_cancelled", noticed_stall, was_cancelled, .merge = MERGE_MAX, .flags = FIELD_OPTIONAL));

OBJECT(region_function_record, region_function,
	FIELD("name", region_function, name),
	FIELD("count", region_function, count, .merge = MERGE_SUM),
	FIELD("seconds", region_function, seconds, .merge = MERGE_SUM),
	FIELD("bytes", region_function, bytes, .merge = MERGE_SUM));

OBJECT(region_record, region,
	FIELD("name", region, name),
	FIELD("ranks", region, ranks, .merge = MERGE_SUM),
	FIELD("count", region, entries, .merge = MERGE_SUM),
	FIELD("seconds", region, seconds, .merge = MERGE_SUM),
	FIELD("mpi_seconds", region, mpi_s, .merge = MERGE_SUM),
	FIELD("max_seconds", region, max_s, .merge = MERGE_MAX),
	FIELD("max_work_seconds", region, max_work_s, .merge = MERGE_MAX),
	FIELD("unfinished", region, is_unfinished, .merge = MERGE_MAX),
	CUSTOM("functions"));

OBJECT(run_record, run,
	FIELD("id", run, id),
	FIELD("repeat", run, repeat),
	FIELD("program", run, program, .merge = MERGE_LOWEST_RANK),
	FIELD("command", run, command, .merge = MERGE_LOWEST_RANK),
	FIELD("mpi", run, mpi, .merge = MERGE_LOWEST_RANK),
	FIELD("mpip", run, mpip, .merge = MERGE_LOWEST_RANK, .flags = FIELD_NULLABLE),
	DERIVED("state"),
	CUSTOM("caveats"),
	FIELD("size", run, size),
	DERIVED("ranks_seen"),
	FIELD("launched", run, launched, .merge = MERGE_LOWEST_RANK, .flags = FIELD_NULLABLE),
	FIELD("cpus", run, cpus, .merge = MERGE_SUM),
	FIELD("cpus_per_task", run, cpus_per_task, .merge = MERGE_LOWEST_RANK, .flags = FIELD_NULLABLE),
	FIELD("gpus", run, has_gpus, .merge = MERGE_MAX, .flags = FIELD_OPTIONAL),
	FIELD("openmp", run, has_openmp, .merge = MERGE_MAX, .flags = FIELD_OPTIONAL),
	FIELD("start_time", run, start_unix_s, .merge = MERGE_MIN),
	FIELD("start_time_ms", run, start_unix_ms, .merge = MERGE_MIN, .flags = FIELD_NULLABLE),
	EMBEDDED(offsetof(struct run, tcp), tcp_record),
	EMBEDDED(offsetof(struct run, stall), noticed_stall_record),
	DERIVED("elapsed_seconds"),
	DERIVED("efficiency"),
	DERIVED("whereabouts"),
	DERIVED("deadlock_cycle"),
	CUSTOM("regions"),
	FIELD("regions_dropped", run, lacks_regions, .merge = MERGE_MAX, .flags = FIELD_OPTIONAL),
	DERIVED("functions"),
	CUSTOM("sites"),
	DERIVED("sizes"),
	CUSTOM("timeline"),
	CUSTOM("traffic"),
	CUSTOM("matrix"),
	CUSTOM("hot_spots"),
	CUSTOM("hot_lines"),
	CUSTOM("late_senders"),
	FIELD("options_dropped", run, lacks_samples_and_trace, .merge = MERGE_MAX),
	CUSTOM("frames"),
	CUSTOM("sampling"),
	CUSTOM("trace"),
	CUSTOM("call_logs", .flags = FIELD_OMIT_NULL | FIELD_PART_ONLY),
	CUSTOM("ranks"));

OBJECT(job_id_record, profile,
	FIELD("cluster", profile, cluster),
	FIELD("id", profile, job_id, .max = UINT32_MAX),
	FIELD("step", profile, step, .flags = FIELD_NULLABLE | FIELD_OMIT_NULL));

OBJECT(allocation_record, allocation,
	FIELD("cpus", allocation, cpus),
	FIELD("nodes", allocation, nodes),
	FIELD("start_time", allocation, start_unix_s),
	FIELD("elapsed_seconds", allocation, elapsed_s),
	FIELD("core_seconds", allocation, core_s),
	FIELD("steps_cpu_seconds", allocation, steps_cpu_s, .flags = FIELD_NULLABLE),
	FIELD("unprofiled_core_seconds", allocation, unprofiled_core_s),
	FIELD("other_step", allocation, other_step, .flags = FIELD_NULLABLE),
	FIELD("other_step_name", allocation, other_step_name, .flags = FIELD_NULLABLE),
	FIELD("other_step_seconds", allocation, other_step_s, .flags = FIELD_NULLABLE));

OBJECT(ending_record, ending,
	FIELD("state", ending, state),
	FIELD("step", ending, step, .flags = FIELD_NULLABLE),
	FIELD("exit_code", ending, exit_code, .flags = FIELD_NULLABLE),
	FIELD("signal", ending, signal, .flags = FIELD_NULLABLE),
	FIELD("time_limit_seconds", ending, time_limit_s, .flags = FIELD_NULLABLE));

OBJECT(node_allocation_record, node_allocation,
	FIELD("host", node_allocation, host),
	FIELD("name", node_allocation, name, .merge = MERGE_MAX, .flags = FIELD_NULLABLE),
	FIELD("cores", node_allocation, cores, .merge = MERGE_SUM, .flags = FIELD_NULLABLE),
	FIELD("memory_bytes", node_allocation, memory_bytes, .merge = MERGE_SUM, .flags = FIELD_NULLABLE));

ROW(range_record, range, "profiled_steps",
	FIELD("first", range, first),
	FIELD("last", range, last));

OBJECT(profile_record, profile,
	CUSTOM("format"),
	CUSTOM("job"),
	CUSTOM("state"),
	FIELD("damaged_files", profile, damaged_files, .merge = MERGE_SUM),
	FIELD("ranks_in_init", profile, ranks_in_init, .merge = MERGE_SUM, .flags = FIELD_OPTIONAL),
	FIELD("init_seconds", profile, init_s, .merge = MERGE_MAX, .flags = FIELD_NULLABLE),
	FIELD("lost_preload", profile, has_lost_preload, .merge = MERGE_MAX),
	FIELD("lost_node", profile, has_lost_node, .merge = MERGE_MAX),
	FIELD("excluded", profile, has_excluded, .merge = MERGE_MAX),
	CUSTOM("allocation"),
	CUSTOM("ending"),
	CUSTOM("nodes"),
	CUSTOM("profiled_steps"),
	DERIVED("budget"),
	DERIVED("efficiency"),
	DERIVED("findings"),
	CUSTOM("runs"));
