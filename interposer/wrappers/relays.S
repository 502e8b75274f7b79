/* The relays: trampolines for the exported symbols whose arguments we cannot know, which are
 * Fortran's, and MPI_Pcontrol with its variable list. Each passes its entry's number (see
 * loading/entry.h) to `dispatch`, which asks relay.c for the target. It then jumps there with the
 * caller's registers and stack as they were, so it also suits a function of the same name that has
 * nothing to do with MPI.
 *
 * If the target is a real MPI's Fortran binding, it is called instead of jumped to. The call's
 * origin is left in this_thread.fortran_origin for the wrapper of the C counterpart, which the
 * binding calls, and which does all the counting. The longest binding has 14 arguments, so that
 * many are copied. If an origin is there already, one binding is calling another, and the first
 * origin stays, since it has the program's line. */

#define ADDRESS_BITS 48 /* of an origin */

	.text

#ifdef __x86_64__

.macro relay symbol, entry
	.globl \symbol
	.type \symbol, @function
\symbol:
	movl $\entry, %r11d
	jmp dispatch
	.size \symbol, . - \symbol
.endm

.macro each_argument operation
	.set at, 0
	.irp name, xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7
	\operation movups, \name
	.set at, at + 16
	.endr
	.irp name, rdi, rsi, rdx, rcx, r8, r9, rax, r11
	\operation movq, \name
	.set at, at + 8
	.endr
.endm

.macro save move, name
	\move %\name, at(%rsp)
.endm

.macro restore move, name
	\move at(%rsp), %\name
.endm

#define FRAME_BYTES 200

	.cfi_startproc
#include "interposer/relays.inc"

	.p2align 4
dispatch:
	leaq relay_bindings(%rip), %r10
	movq (%r10, %r11, 8), %r10
	testq %r10, %r10
	jz find_route
to_binding:
	movq this_thread@gottpoff(%rip), %rax
	cmpq $0, %fs:(%rax)
	jne onwards
	shlq $ADDRESS_BITS, %r11
	orq (%rsp), %r11
	movq %r11, %fs:(%rax)
	pushq %rax
	.cfi_adjust_cfa_offset 8
	.rept 8
	pushq 72(%rsp)
	.cfi_adjust_cfa_offset 8
	.endr
	call *%r10
	movq 64(%rsp), %rcx
	addq $72, %rsp
	.cfi_adjust_cfa_offset -72
	movq %rax, %rdi
	cmpq $0, %fs:(%rcx)
	jne relay_count_unclaimed
	ret

find_route:
	subq $FRAME_BYTES, %rsp
	.cfi_adjust_cfa_offset FRAME_BYTES
	each_argument save
	leaq 128(%rsp), %rdx
	movq FRAME_BYTES(%rsp), %rsi
	movl %r11d, %edi
	call relay_route
	movq %rax, %r10
	testq %rdx, %rdx
	each_argument restore
	leaq FRAME_BYTES(%rsp), %rsp
	.cfi_adjust_cfa_offset -FRAME_BYTES
	jnz to_binding
onwards:
	jmp *%r10
	.cfi_endproc

#else

.macro relay symbol, entry
	.globl \symbol
	.type \symbol, %function
\symbol:
	mov w9, \entry
	b dispatch
	.size \symbol, . - \symbol
.endm

.macro each_argument operation
	\operation x0, x1, [sp, 16]
	\operation x2, x3, [sp, 32]
	\operation x4, x5, [sp, 48]
	\operation x6, x7, [sp, 64]
	\operation x8, x9, [sp, 80]
	\operation q0, q1, [sp, 96]
	\operation q2, q3, [sp, 128]
	\operation q4, q5, [sp, 160]
	\operation q6, q7, [sp, 192]
.endm

#define FRAME_BYTES 224

	.cfi_startproc
#include "interposer/relays.inc"

dispatch:
	adrp x16, relay_bindings
	add x16, x16, :lo12:relay_bindings
	ldr x16, [x16, x9, lsl 3]
	cbz x16, find_route
to_binding:
	mrs x10, tpidr_el0
	adrp x11, :gottprel:this_thread
	ldr x11, [x11, :gottprel_lo12:this_thread]
	add x10, x10, x11
	ldr x11, [x10]
	cbnz x11, onwards
	orr x9, x30, x9, lsl ADDRESS_BITS
	str x9, [x10]
	sub sp, sp, 80
	.cfi_adjust_cfa_offset 80
	stp x29, x30, [sp, 48]
	.cfi_rel_offset x29, 48
	.cfi_rel_offset x30, 56
	add x29, sp, 48
	str x10, [sp, 64]
	.irp at, 0, 16, 32
	ldp x11, x12, [sp, 80 + \at]
	stp x11, x12, [sp, \at]
	.endr
	blr x16
	ldr x10, [sp, 64]
	ldp x29, x30, [sp, 48]
	add sp, sp, 80
	.cfi_adjust_cfa_offset -80
	.cfi_restore x29
	.cfi_restore x30
	ldr x11, [x10]
	cbz x11, claimed
	b relay_count_unclaimed
claimed:
	ret

find_route:
	stp x29, x30, [sp, -FRAME_BYTES]!
	.cfi_adjust_cfa_offset FRAME_BYTES
	.cfi_rel_offset x29, 0
	.cfi_rel_offset x30, 8
	mov x29, sp
	each_argument stp
	add x2, sp, 16
	mov x1, x30
	mov w0, w9
	bl relay_route
	mov x16, x0
	mov x17, x1
	each_argument ldp
	ldp x29, x30, [sp], FRAME_BYTES
	.cfi_adjust_cfa_offset -FRAME_BYTES
	.cfi_restore x29
	.cfi_restore x30
	cbnz x17, to_binding
onwards:
	br x16
	.cfi_endproc

#endif

	.section .note.GNU-stack, "", %progbits
