/* Checks call_cache_layout.h against the C code. */
#include "interposer/recording/call_cache_layout.h"

#include "interposer/messages/requests.h"
#include "interposer/recording/cached_call.h"

#define CHECK(value, constant) _Static_assert((long)(value) == (long)(constant), #constant)
#define MEMBER(type, member, constant) CHECK(offsetof(struct type, member), constant)
#define STATE(member, constant)                                                                    \
	CHECK(offsetof(struct hot_state, member) - sizeof(struct hot_state), constant)

MEMBER(thread_state, fortran_origin, TLS_FORTRAN_ORIGIN);
MEMBER(thread_state, cache_index, TLS_CACHE_INDEX);
MEMBER(call_cache_index, offsets, INDEX_OFFSETS);

MEMBER(cached_call, caller, CACHED_CALLER);
MEMBER(cached_call, next, CACHED_NEXT);
MEMBER(cached_call, current, CACHED_CURRENT);
MEMBER(cached_call, thread, CACHED_THREAD);
MEMBER(cached_call, stats, CACHED_STATS);
MEMBER(cached_call, least_ticks, CACHED_LEAST_TICKS);
MEMBER(cached_call, more_ticks, CACHED_MORE_TICKS);
MEMBER(cached_call, min_ticks, CACHED_MIN_TICKS);
MEMBER(cached_call, bytes, CACHED_BYTES);
MEMBER(cached_call, to_traffic, CACHED_TO_TRAFFIC);
MEMBER(cached_call, from_traffic, CACHED_FROM_TRAFFIC);
MEMBER(cached_call, count, CACHED_COUNT);
MEMBER(cached_call, arguments, CACHED_ARGUMENTS);
MEMBER(cached_call, timing, CACHED_TIMING);
MEMBER(cached_call, sequence, CACHED_SEQUENCE);
MEMBER(cached_call, min_unkept_id, CACHED_MIN_UNKEPT_ID);
MEMBER(cached_call, least_count, CACHED_LEAST_COUNT);
MEMBER(cached_call, more_count, CACHED_MORE_COUNT);
MEMBER(cached_call, item_bytes, CACHED_ITEM_BYTES);
MEMBER(cached_call, varied_bytes, CACHED_VARIED_BYTES);
MEMBER(cached_call, size_counts, CACHED_SIZE_COUNTS);
MEMBER(cached_call, request_peer, CACHED_REQUEST_PEER);
MEMBER(cached_call, decision_count, CACHED_DECISION_COUNT);

MEMBER(rank_thread, in_call, THREAD_IN_CALL);
MEMBER(rank_thread, last_ticks, THREAD_LAST_TICKS);
MEMBER(rank_thread, mpi_ticks, THREAD_MPI_TICKS);
MEMBER(rank_thread, last_call, THREAD_LAST_CALL);
MEMBER(rank_thread, peer_count, THREAD_PEER_COUNT);
MEMBER(rank_thread, peers, THREAD_PEERS);

STATE(message_mask, STATE_MESSAGE_MASK);
STATE(collective_mask, STATE_COLLECTIVE_MASK);
STATE(frame, STATE_FRAME);
STATE(return_address, STATE_RETURN_ADDRESS);
STATE(previous_stats, STATE_PREVIOUS_STATS);
STATE(work_clock_ticks, STATE_WORK_CLOCK_TICKS);
STATE(cached_until_ticks, STATE_CACHED_UNTIL_TICKS);
STATE(cached_poll_until_ticks, STATE_CACHED_POLL_UNTIL_TICKS);

MEMBER(rank_call_stats, count, STATS_COUNT);
MEMBER(rank_call_stats, ticks, STATS_TICKS);
MEMBER(rank_call_stats, bytes, STATS_BYTES);

MEMBER(rank_traffic, sends, TRAFFIC_SENDS);
MEMBER(rank_traffic, receives, TRAFFIC_RECEIVES);
MEMBER(rank_traffic, messages, TRAFFIC_MESSAGES);
MEMBER(rank_traffic, bytes, TRAFFIC_BYTES);

MEMBER(rank_sampled_timing, calls_left, TIMING_CALLS_LEFT);
MEMBER(rank_sampled_timing, call_ticks, TIMING_CALL_TICKS);

MEMBER(sequence, last_id, SEQUENCE_LAST_ID);

MEMBER(abi, request_null, ABI_REQUEST_NULL_OFFSET);
MEMBER(abi, completed_request, ABI_COMPLETED_REQUEST);
MEMBER(abi, completed_request_mask, ABI_COMPLETED_REQUEST_MASK);

CHECK(offsetof(struct rank_site_times, work_before_ticks) - sizeof(struct rank_site_times) -
	      offsetof(struct rank_site, stats),
      TIMES_WORK_BEFORE_TICKS);
MEMBER(cached_call, current.peers,
       CACHED_CURRENT + offsetof(struct rank_thread, peers) - THREAD_LAST_CALL);

CHECK(CACHE_HASHES, UINT8_MAX + 1);
CHECK(CACHE_ENTRIES, 2 << FUNCTION_BITS);
CHECK(HASH_GOLDEN_RATIO, ASM_GOLDEN_RATIO);
CHECK(HASH_GOLDEN_RATIO_32, ASM_GOLDEN_RATIO_32);
CHECK(REQUEST_SLOT_BITS, ASM_REQUEST_SLOT_BITS);
CHECK(RANK_PEER_UNKNOWN, ASM_PEER_UNKNOWN);
