/* Stand-ins for facilities of libc that the interposer (this preloaded library) cannot use. The
 * interposer may be loaded into a container with glibc 2.17, so it must need no newer symbol. It
 * may also be loaded into a program whose replacement of malloc calls MPI, so it takes its memory
 * from mmap(). util/base.h explains store_shared() and `word`. */
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "common/small_file.h"
#include "interposer/util/base.h"

/* The program's short name. Unlike program_invocation_short_name, this symbol is reserved, so no
 * program may use it for something else. */
extern char *__progname; /* NOLINT(bugprone-reserved-identifier) */

/* Fills in STATUS for PATH, relative to the directory FD, or for FD itself if PATH is empty.
 * Returns false on failure. It replaces fstatat(), which is a symbol only from glibc 2.33 on. */
static inline bool file_status(int fd, const char *path, struct stat *status)
{
	return syscall(SYS_newfstatat, fd, path, status, AT_EMPTY_PATH) == 0;
}

/* Returns the number that the first digits of TEXT spell, or 0 if there are none. It reads no sign,
 * and stops at nine significant digits. It replaces strtol(), which is a new symbol since glibc
 * 2.38. */
static inline int parse_decimal(const char *text)
{
	int number = 0;

	for (; *text >= '0' && *text <= '9' && number < 100000000; text++)
		number = number * 10 + (*text - '0');
	return number;
}

/* Returns SIZE_BYTES of zeroed memory, or NULL. The caller may free it with munmap(). */
static inline void *pages_allocate(size_t size_bytes)
{
	void *pages =
		mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	return pages == MAP_FAILED ? NULL : pages;
}

/* Copies from the address FROM in this process, and stops at the first page that cannot be read
 * instead of faulting. Returns how many bytes it has copied, which is 0 also where process_vm_readv
 * is forbidden. It may change errno. A signal handler may call it. */
static inline size_t memory_try_copy(void *to, word from, size_t size_bytes)
{
	long length =
		syscall(SYS_process_vm_readv, syscall(SYS_gettid), &(struct iovec){to, size_bytes},
			1, &(struct iovec){(void *)from, size_bytes}, 1, 0);

	return length < 0 ? 0 : (size_t)length;
}

/* A spin lock that yields the CPU while it waits. It is free when zeroed, and is not recursive. */
struct lock {
	bool is_held;
};

static inline void lock_take(struct lock *lock)
{
	while (__atomic_exchange_n(&lock->is_held, true, __ATOMIC_ACQUIRE))
		sched_yield();
}

static inline void lock_release(struct lock *lock)
{
	store_shared(lock->is_held, false);
}

/* The bits of x86-64's MXCSR register that mask the floating-point traps. */
#define ALL_TRAPS_MASKED 0x1f80U

/* What PRESERVE_STATE saves and restores. */
struct saved_state {
	int error; /* errno */
	uint64_t fp_control;
	uint64_t fp_flags; /* on x86-64, they are in the control word */
};

/* Written among a block's declarations, this masks the floating-point traps. When the block ends,
 * it restores the traps, the floating-point flags and errno. The interposer does no floating-point
 * arithmetic, but the communication library UCX does, in its hooks on dlopen() and mmap(). <fenv.h>
 * would need libm. */
#define PRESERVE_STATE                                                                             \
	struct saved_state saved __attribute__((cleanup(state_restore), unused)) = state_save()

/* The first half of PRESERVE_STATE: returns the thread's state, and masks its traps. */
static inline struct saved_state state_save(void)
{
	struct saved_state saved = {.error = errno};

#ifdef __x86_64__
	saved.fp_control = __builtin_ia32_stmxcsr();
	if ((saved.fp_control & ALL_TRAPS_MASKED) != ALL_TRAPS_MASKED)
		__builtin_ia32_ldmxcsr((unsigned)saved.fp_control | ALL_TRAPS_MASKED);
#else
	__asm__ volatile("mrs %0, fpcr; mrs %1, fpsr; msr fpcr, xzr"
			 : "=r"(saved.fp_control), "=r"(saved.fp_flags));
#endif
	return saved;
}

/* The second half of PRESERVE_STATE: puts the SAVED state back. */
static inline void state_restore(const struct saved_state *saved)
{
#ifdef __x86_64__
	__builtin_ia32_ldmxcsr((unsigned)saved->fp_control);
#else
	__asm__ volatile("msr fpcr, %0; msr fpsr, %1"
			 :
			 : "r"(saved->fp_control), "r"(saved->fp_flags));
#endif
	errno = saved->error;
}
