/* What every file of the interposer needs. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* An argument of an MPI function. None is floating-point, so on x86-64 and AArch64 each takes one
 * register or stack slot whatever its type. The upper half of an int is junk: cast before use. */
typedef uintptr_t word;

#define EXPORT __attribute__((visibility("default")))
/* On declarations, so that variables are addressed directly and not through the GOT. */
#define INTERNAL __attribute__((visibility("hidden")))
#define HOT static inline __attribute__((always_inline))
#define COLD __attribute__((cold, noinline))

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
