/* The types, attributes and hash functions that all parts of the interposer use. The interposer is
 * the library that is preloaded into a job's processes to profile their MPI calls. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if !defined(__x86_64__) && !defined(__aarch64__)
#error "the interposer is written for x86-64 and AArch64"
#endif

/* An argument of an MPI function. None is floating-point, so on x86-64 and AArch64 each takes one
 * register or stack slot whatever its type. The upper half of an int is junk: cast before use. */
typedef uintptr_t word;

/* Makes a symbol visible to the program. All others are hidden. */
#define EXPORT __attribute__((visibility("default")))

/* Marks a declaration as hidden, so that a variable is addressed directly and not through the
 * GOT. */
#define INTERNAL __attribute__((visibility("hidden")))

/* Thread-local storage that is reached without a call to the loader. */
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

/* HOT functions are inlined into the wrappers of MPI calls. COLD ones are rarely called, and are
 * kept out of the way of that code. */
#define HOT static inline __attribute__((always_inline))
#define COLD __attribute__((cold, noinline))

/* These macros tell the compiler which way a branch usually goes. */
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

/* An acquire load and a release store, for a variable that one thread publishes and others read
 * without a lock. */
#define load_shared(variable) __atomic_load_n(&(variable), __ATOMIC_ACQUIRE)
#define store_shared(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELEASE)

/* Multipliers for hashing: 2^64 and 2^32 divided by the golden ratio, and the two of MurmurHash3's
 * finalizer. */
#define HASH_GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)
#define HASH_GOLDEN_RATIO_32 UINT32_C(0x9e3779b1)
#define HASH_MURMUR_1 UINT64_C(0xff51afd7ed558ccd)
#define HASH_MURMUR_2 UINT64_C(0xc4ceb9fe1a85ec53)

/* Returns the slot for KEY in a hash table of 1 << BITS slots, by Fibonacci hashing. Only the lower
 * 32 bits of KEY count. */
HOT size_t hash_slot_32(uint64_t key, unsigned bits)
{
	return ((uint32_t)key * HASH_GOLDEN_RATIO_32) >> (32 - bits);
}

/* Returns the slot for KEY in a hash table of 1 << BITS slots, by Fibonacci hashing of all 64
 * bits. */
HOT size_t hash_slot(uint64_t key, unsigned bits)
{
	return (key * HASH_GOLDEN_RATIO) >> (64 - bits);
}
