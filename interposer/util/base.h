/* What every file of the interposer needs. */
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

#define EXPORT __attribute__((visibility("default")))
/* On declarations, so that variables are addressed directly and not through the GOT. */
#define INTERNAL __attribute__((visibility("hidden")))
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))
#define HOT static inline __attribute__((always_inline))
#define COLD __attribute__((cold, noinline))

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

/* For variables that one thread publishes and others read without a lock. */
#define load_shared(variable) __atomic_load_n(&(variable), __ATOMIC_ACQUIRE)
#define store_shared(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELEASE)

#define HASH_GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)
#define HASH_MURMUR_1 UINT64_C(0xff51afd7ed558ccd)
#define HASH_MURMUR_2 UINT64_C(0xc4ceb9fe1a85ec53)

/* The slot for KEY in a hash table of 1 << BITS slots. The first is for keys that differ in their
 * lower half. */
HOT size_t hash_slot_32(uint64_t key, unsigned bits)
{
	return ((uint32_t)key * UINT32_C(0x9e3779b1)) >> (32 - bits);
}

HOT size_t hash_slot(uint64_t key, unsigned bits)
{
	return (key * HASH_GOLDEN_RATIO) >> (64 - bits);
}
