/* The stubs through which the interposer calls libc; libc.h says why. Each jumps to the address in
 * its slot. While the slot is empty, the stub passes the slot and its name to `bind`, which fills
 * the slot and jumps on with the arguments as they were. No floating-point register is saved, so
 * none of these functions may be given a floating-point argument.
 *
 * tests/interposer/loading.t fails if the library calls a function that this list lacks. Some are listed only
 * because a compiler may put them in the place of others. */

#define FUNCTIONS access, bcmp, clock_gettime, clone, close, dl_iterate_phdr, dup2, execve, \
	fchmod, fcntl, flock, fnmatch, ftruncate, getauxval, getenv, gethostname, getpagesize, getpid, \
	getppid, getrlimit, getsockopt, memchr, memcmp, memcpy, memmem, memmove, mempcpy, memrchr, \
	memset, mkdir, mmap, mprotect, munmap, open, posix_fallocate, read, readlink, realpath, \
	sched_getaffinity, sched_yield, setsid, sigfillset, sigprocmask, snprintf, stpcpy, strchr, \
	strcmp, strcpy, strcspn, strlen, strncmp, strnlen, strrchr, strspn, strstr, syscall, \
	sysconf, time, uname, unlink, vsnprintf, waitpid, write

	.text
	.cfi_startproc

#ifdef __x86_64__

.macro jump_through slot, name
	movq \slot(%rip), %r11
	testq %r11, %r11
	jz 1f
	jmp *%r11
1:	leaq \slot(%rip), %r11
	leaq \name(%rip), %r10
	jmp bind
.endm

bind:
	.irp register, rax, rdi, rsi, rdx, rcx, r8, r9, r10, r11
	pushq %\register
	.cfi_adjust_cfa_offset 8
	.endr
	movq %r10, %rdi
	call libc_find
	movq (%rsp), %r11
	movq %rax, (%r11)
	.irp register, r11, r10, r9, r8, rcx, rdx, rsi, rdi, rax
	popq %\register
	.cfi_adjust_cfa_offset -8
	.endr
	jmp *(%r11)

#else

.macro jump_through slot, name
	adrp x16, \slot
	add x16, x16, :lo12:\slot
	ldr x17, [x16]
	cbz x17, 1f
	br x17
1:	adr x17, \name
	b bind
.endm

bind:
	stp x16, x30, [sp, -80]!
	.cfi_adjust_cfa_offset 80
	.cfi_rel_offset x30, 8
	stp x0, x1, [sp, 16]
	stp x2, x3, [sp, 32]
	stp x4, x5, [sp, 48]
	stp x6, x7, [sp, 64]
	mov x0, x17
	bl libc_find
	mov x17, x0
	ldp x0, x1, [sp, 16]
	ldp x2, x3, [sp, 32]
	ldp x4, x5, [sp, 48]
	ldp x6, x7, [sp, 64]
	ldp x16, x30, [sp], 80
	.cfi_adjust_cfa_offset -80
	.cfi_restore x30
	str x17, [x16]
	br x17

#endif

/* The name lies behind the code, so that a process's start touches no further page for it. */
	.irp function, FUNCTIONS
	.globl \function
	.hidden \function
	.type \function, %function
	.balign 4
\function:
	jump_through .Lslot_\function, .Lname_\function
	.size \function, . - \function
.Lname_\function:
	.asciz "\function"
	.pushsection .data
	.balign 8
.Lslot_\function:
	.quad 0
	.popsection
	.endr
	.cfi_endproc

	.section .note.GNU-stack, "", %progbits
