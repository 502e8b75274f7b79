/* The offsets of the members that wrappers/cached_wrappers.S uses. call_cache_layout.c checks each
 * against its struct. A member of struct hot_state has its offset from the thread's record, and one
 * of struct rank_site_times from the call site's statistics. */
#pragma once

#define TLS_FORTRAN_ORIGIN 0
#define TLS_CACHE_INDEX 40

#define INDEX_OFFSETS 10

#define CACHED_CALLER 0
#define CACHED_NEXT 8
#define CACHED_CURRENT 16
#define CACHED_THREAD 32
#define CACHED_STATS 40
#define CACHED_LEAST_TICKS 48
#define CACHED_MORE_TICKS 56
#define CACHED_MIN_TICKS 64
#define CACHED_BYTES 72
#define CACHED_TO_TRAFFIC 80
#define CACHED_FROM_TRAFFIC 88
#define CACHED_COUNT 96
#define CACHED_ARGUMENTS 104
#define CACHED_TIMING 160
#define CACHED_SEQUENCE 168
#define CACHED_MIN_UNKEPT_ID 176
#define CACHED_LEAST_COUNT 184
#define CACHED_MORE_COUNT 188
#define CACHED_ITEM_BYTES 192
#define CACHED_VARIED_BYTES 200
#define CACHED_SIZE_COUNTS 208
#define CACHED_REQUEST_PEER 216
#define CACHED_DECISION_COUNT 224

#define THREAD_IN_CALL 4
#define THREAD_LAST_TICKS 8
#define THREAD_MPI_TICKS 16
#define THREAD_LAST_CALL 32
#define THREAD_PEER_COUNT 36
#define THREAD_PEERS 40

#define STATE_MESSAGE_MASK (-56)
#define STATE_COLLECTIVE_MASK (-52)
#define STATE_FRAME (-48)
#define STATE_RETURN_ADDRESS (-40)
#define STATE_PREVIOUS_STATS (-32)
#define STATE_WORK_CLOCK_TICKS (-24)
#define STATE_CACHED_UNTIL_TICKS (-16)
#define STATE_CACHED_POLL_UNTIL_TICKS (-8)

#define STATS_COUNT 8
#define STATS_TICKS 16
#define STATS_BYTES 40
#define TIMES_WORK_BEFORE_TICKS (-112)

#define TRAFFIC_SENDS 4
#define TRAFFIC_RECEIVES 8
#define TRAFFIC_MESSAGES 16
#define TRAFFIC_BYTES 24

#define TIMING_CALLS_LEFT 6
#define TIMING_CALL_TICKS 8

#define SEQUENCE_LAST_ID 0

#define ABI_REQUEST_NULL_OFFSET 96
#define ABI_COMPLETED_REQUEST 104
#define ABI_COMPLETED_REQUEST_MASK 112

/* Constants of the C code, which are checked too. */
#define ASM_GOLDEN_RATIO 0x9e3779b97f4a7c15
#define ASM_GOLDEN_RATIO_32 0x9e3779b1
#define ASM_REQUEST_SLOT_BITS 12
#define ASM_PEER_UNKNOWN 1
