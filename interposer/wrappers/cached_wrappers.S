/* The exported symbols that look for their call in the call cache, which recording/call_cache.h
 * explains. A call that is not cached goes on to the symbol's wrapper in C, uncached_SYMBOL, with
 * the registers of its arguments and its stack as they were. For a cached call, these macros do
 * what the hot path of recording/call.h would, in the same order. They are in assembly because
 * GCC's code for the same work has a quarter more instructions.
 *
 * cache_hooks.py writes cached_wrappers.inc, which describes each function with the macro
 * `describe`, and then applies `look_up`, `compare` and `make_call` to it. Until MPI is called,
 * %r11 has the struct cached_call, %r10 the thread's record, and only %rax is free. Afterwards,
 * those two are in %rdi and %rsi. */
#include "interposer/recording/call_cache_layout.h"

#ifdef __x86_64__

/* ON_STACK is the number of arguments that lie on the stack. The others say whether the function
 * posts a send or a receive, has a payload, is a collective or a synchronizing one, has sampled
 * timing, and makes a request or sets a flag, or waits for one request, and whether the wrapper
 * serves the counterparts of Fortran calls. */
.macro describe on_stack, sends, receives, has_bytes, is_collective, synchronizes, is_sampled, \
		makes_request, polls, awaits, serves_fortran
	.set .Lon_stack, \on_stack
	.set .Lsends, \sends
	.set .Lreceives, \receives
	.set .Lhas_bytes, \has_bytes
	.set .Lis_collective, \is_collective
	.set .Lsynchronizes, \synchronizes
	.set .Lis_sampled, \is_sampled
	.set .Lmakes_request, \makes_request
	.set .Lpolls, \polls
	.set .Lawaits, \awaits
	.set .Lserves_fortran, \serves_fortran
.endm

.macro push_word operand
	pushq \operand
	.cfi_adjust_cfa_offset 8
.endm

.macro pop_word register
	popq \register
	.cfi_adjust_cfa_offset -8
.endm

.macro read_counter
	rdtsc
	shlq $32, %rdx
	orq %rdx, %rax
.endm

/* Starts the wrapper LABEL, and finds its cached call at the place that position_of() in
 * call_cache.c gives. A pending Fortran call is the caller or, where that is not expected, spoils
 * the comparison. */
.macro look_up label, entry, salt
	.type \label, @function
	.p2align 5
\label:
	.cfi_startproc
	.cfi_personality 0x1b, call_personality
	movq this_thread@gottpoff(%rip), %rax
	movq %fs:TLS_CACHE_INDEX(%rax), %r11
	movq %fs:TLS_FORTRAN_ORIGIN(%rax), %r10
	.if .Lserves_fortran
	testq %r10, %r10
	cmovzq (%rsp), %r10
	.else
	orq (%rsp), %r10
	.endif
	.ifnb \salt
	leal (%r10, \salt), %eax
	movzbl %al, %eax
	.else
	movzbl %r10b, %eax
	.endif
	movzwl INDEX_OFFSETS + 2 * \entry(%r11, %rax, 2), %eax
	addq %rax, %r11
	cmpq CACHED_CALLER(%r11), %r10
	jne 85f
	movq CACHED_THREAD(%r11), %r10
	cmpl $0, THREAD_IN_CALL(%r10)
	jne 90f
	.if .Lawaits
	testq %rdi, %rdi
	jz 90f
	.endif
	.set .Lcompared, 0
.endm

/* Compares the next of the cached arguments with a REGISTER, which is first loaded from any
 * STACK_OFFSET. */
.macro compare register, stack_offset
	.ifnb \stack_offset
	mov \stack_offset(%rsp), \register
	.endif
	cmp CACHED_ARGUMENTS + 8 * .Lcompared(%r11), \register
	jne 90f
	.set .Lcompared, .Lcompared + 1
.endm

/* Does requests_set_awaited() of messages/requests.h for the one request that %rdi points to. The
 * lower half of a handle tells it well enough. */
.macro list_awaited
	movl (%rdi), %eax
	cmpl abi + ABI_REQUEST_NULL_OFFSET(%rip), %eax
	je 3f
	movl abi + ABI_COMPLETED_REQUEST_MASK(%rip), %ecx
	andl %eax, %ecx
	cmpl abi + ABI_COMPLETED_REQUEST(%rip), %ecx
	je 3f
	imull $ASM_GOLDEN_RATIO_32, %eax, %ecx
	shrl $32 - ASM_REQUEST_SLOT_BITS, %ecx
	leaq request_slots(%rip), %rdx
	movq (%rdx, %rcx, 8), %rcx
	shlq $32, %rax
	xorq %rax, %rcx /* leaves just the peer, if the slot is this request's */
	jz 3f
	movl $ASM_PEER_UNKNOWN, %eax
	movl %ecx, %edx
	cmpq %rdx, %rcx
	cmove %ecx, %eax
	movl %eax, THREAD_PEERS(%r10)
	movw $1, THREAD_PEER_COUNT(%r10)
3:
.endm

/* Counts the messages that the call is about to post, and makes it the thread's current call. The
 * stack then has the cached call and any register in KEPT, and is aligned for the arguments. */
.macro prepare kept
	.if .Lsends
	movq CACHED_TO_TRAFFIC(%r11), %rax
	incl TRAFFIC_SENDS(%rax)
	.endif
	.if .Lreceives
	movq CACHED_FROM_TRAFFIC(%r11), %rax
	incl TRAFFIC_RECEIVES(%rax)
	.endif
	.if .Lserves_fortran
	movq this_thread@gottpoff(%rip), %rax
	movq $0, %fs:TLS_FORTRAN_ORIGIN(%rax)
	movq (%rsp), %rax
	movq %rax, STATE_RETURN_ADDRESS(%r10)
	.endif
	push_word %r11
	movq %rsp, STATE_FRAME(%r10)
	movups CACHED_CURRENT(%r11), %xmm0
	movups %xmm0, THREAD_LAST_CALL(%r10)
	.if .Lawaits
	list_awaited
	.endif
	.set .Lpushed, 1
	.ifnb \kept
	push_word \kept
	.set .Lpushed, 2
	.endif
	.set .Lis_padded, (.Lpushed + .Lon_stack + 1) % 2
	.if .Lis_padded
	push_word %r10
	.endif
	.rept .Lon_stack
	pushq 8 * (.Lpushed + .Lis_padded + .Lon_stack)(%rsp)
	.cfi_adjust_cfa_offset 8
	.endr
.endm

/* Shows the thread as inside the call, and makes it. A KEPT register comes back in %r8. */
.macro forward kept
	movd %xmm0, THREAD_IN_CALL(%r10)
	call *CACHED_NEXT(%r11)
	.if .Lon_stack
	addq $8 * .Lon_stack, %rsp
	.cfi_adjust_cfa_offset -8 * .Lon_stack
	.endif
	.if .Lis_padded
	pop_word %rsi
	.endif
	.ifnb \kept
	pop_word %r8
	.endif
	pop_word %rdi
	.if !.Lis_padded
	movq CACHED_THREAD(%rdi), %rsi
	.endif
.endm

/* Does requests_add() of messages/requests.h. The request is the function's last argument. */
.macro note_request
	.if .Lmakes_request
	.if .Lon_stack
	movq 8 * .Lon_stack(%rsp), %r8
	.endif
	movl (%r8), %edx
	imull $ASM_GOLDEN_RATIO_32, %edx, %ecx
	shrl $32 - ASM_REQUEST_SLOT_BITS, %ecx
	shlq $32, %rdx
	orq CACHED_REQUEST_PEER(%rdi), %rdx
	leaq request_slots(%rip), %r8
	movq %rdx, (%r8, %rcx, 8)
	.endif
.endm

/* Jumps to DUE if an excerpt may begin at a message of the call. A send's row is left in %r10. */
.macro check_messages due
	.if .Lsends || .Lreceives
	movl STATE_MESSAGE_MASK(%rsi), %edx
	.endif
	.if .Lsends
	movq CACHED_TO_TRAFFIC(%rdi), %r10
	testl %edx, TRAFFIC_SENDS(%r10)
	jz \due
	.endif
	.if .Lreceives
	movq CACHED_FROM_TRAFFIC(%rdi), %r11
	testl %edx, TRAFFIC_RECEIVES(%r11)
	jz \due
	.endif
.endm

/* Takes a step in a collective's sequence, but jumps to UNUSUAL instead if the call site or an
 * excerpt may have to keep the instance. */
.macro advance_sequence unusual
	.if .Lis_collective
	movq CACHED_SEQUENCE(%rdi), %r10
	movabsq $ASM_GOLDEN_RATIO, %rdx
	.if .Lsynchronizes
	addq SEQUENCE_LAST_ID(%r10), %rdx
	cmpq CACHED_MIN_UNKEPT_ID(%rdi), %rdx
	jb \unusual
	testl %edx, STATE_COLLECTIVE_MASK(%rsi)
	jz \unusual
	movq %rdx, SEQUENCE_LAST_ID(%r10)
	.else
	addq %rdx, SEQUENCE_LAST_ID(%r10)
	.endif
	.endif
.endm

/* Adds a call with the time in %rcx to the statistics in %r9, and a send to the row in %r10. BYTES
 * is the member of the cached call that has its size. */
.macro count_call bytes
	addq %rcx, STATS_TICKS(%r9)
	.if .Lhas_bytes
	movq \bytes(%rdi), %rdx
	addq %rdx, STATS_BYTES(%r9)
	.if .Lsends
	addq %rdx, TRAFFIC_BYTES(%r10)
	incq TRAFFIC_MESSAGES(%r10)
	.endif
	.if \bytes == CACHED_VARIED_BYTES
	leaq 1(%rdx, %rdx), %rdx
	bsrq %rdx, %rdx /* gives rank_size_class() */
	movq CACHED_SIZE_COUNTS(%rdi), %r11
	incq (%r11, %rdx, 8)
	.endif
	.endif
	incq STATS_COUNT(%r9)
.endm

/* Makes a call of a stride (recording/sampled_timing.h), or goes on if there is none. */
.macro untimed_call bytes, kept
	movq CACHED_TIMING(%r11), %rax
	subw $1, TIMING_CALLS_LEFT(%rax)
	jb 2f
	prepare \kept
	forward \kept
	testl %eax, %eax
	jnz untimed_call_has_failed
	note_request
	movq CACHED_TIMING(%rdi), %rcx
	movl TIMING_CALL_TICKS(%rcx), %ecx
	movl %eax, THREAD_IN_CALL(%rsi)
	addq %rcx, THREAD_MPI_TICKS(%rsi)
	movq CACHED_STATS(%rdi), %r9
	.if .Lsends
	movq CACHED_TO_TRAFFIC(%rdi), %r10
	.endif
	count_call \bytes
	check_messages call_cache_note_due_message
	.if .Lpolls
	cmpl %eax, (%r8)
	jg call_cache_check_poll
	.endif
	ret
2:	movw $0, TIMING_CALLS_LEFT(%rax)
.endm

/* THIRD says how the third argument, whose register the counter overwrites, is got back: it is the
 * number of the cached argument that equals it, or "saved". It is blank if there is none. */
.macro timed_call bytes, kept, third
	prepare \kept
	.ifc \third, saved
	movq %rdx, %xmm1
	.endif
	read_counter
	movq %rax, THREAD_LAST_TICKS(%r10)
	.ifc \third, saved
	movq %xmm1, %rdx
	.else
	.ifnb \third
	movq CACHED_ARGUMENTS + 8 * \third(%r11), %rdx
	.endif
	.endif
	forward \kept
	testl %eax, %eax
	jnz timed_call_has_failed
	read_counter
	note_request
	movq %rax, %rcx
	subq THREAD_LAST_TICKS(%rsi), %rcx
	subq CACHED_LEAST_TICKS(%rdi), %rcx
	cmpq CACHED_MORE_TICKS(%rdi), %rcx
	ja 1f
	.if .Lpolls
	cmpq STATE_CACHED_POLL_UNTIL_TICKS(%rsi), %rax
	.else
	cmpq STATE_CACHED_UNTIL_TICKS(%rsi), %rax
	.endif
	jae 1f
	check_messages 1f
	advance_sequence 1f
	addq CACHED_MIN_TICKS(%rdi), %rcx

	/* This does call_leave_mpi() and site_times_take_work(). */
	movl $0, THREAD_IN_CALL(%rsi)
	movq %rax, THREAD_LAST_TICKS(%rsi)
	addq %rcx, THREAD_MPI_TICKS(%rsi)
	movq CACHED_STATS(%rdi), %r9
	movq %r9, STATE_PREVIOUS_STATS(%rsi)
	subq THREAD_MPI_TICKS(%rsi), %rax
	subq STATE_WORK_CLOCK_TICKS(%rsi), %rax
	addq %rax, STATE_WORK_CLOCK_TICKS(%rsi)
	addq %rax, TIMES_WORK_BEFORE_TICKS(%r9)
	count_call \bytes
	.if .Lis_sampled
	movq %rcx, %rsi
	movq STATS_COUNT(%r9), %rax
	cmpq CACHED_DECISION_COUNT(%rdi), %rax
	jae call_cache_update_sampling
	.endif
	xorl %eax, %eax
	ret

1:	movq %rax, %rsi
	movq \bytes(%rdi), %rdx
	jmp call_cache_end_unusual
.endm

.macro any_call bytes, kept, third
	.if .Lis_sampled
	untimed_call \bytes, \kept
	.endif
	timed_call \bytes, \kept, \third
.endm

/* Ends the wrapper LABEL of SYMBOL. COUNT is the register with the count of its items, if it has
 * one. KEPT is that with the address of the flag that it sets, or of the request that it makes. */
.macro make_call label, symbol, count, kept, third
	.ifnb \count
	cmpl CACHED_COUNT(%r11), \count
	jne 80f
	.endif
	any_call CACHED_BYTES, \kept, \third
	.ifnb \count
80:	movl \count, %eax
	subl CACHED_LEAST_COUNT(%r11), %eax
	cmpl CACHED_MORE_COUNT(%r11), %eax
	ja 90f
	movl \count, %eax
	imulq CACHED_ITEM_BYTES(%r11), %rax
	movq %rax, CACHED_VARIED_BYTES(%r11)
	any_call CACHED_VARIED_BYTES, \kept, \third
	.endif
85:
	.if !.Lserves_fortran
	movq this_thread@gottpoff(%rip), %rax
	cmpq $0, %fs:TLS_FORTRAN_ORIGIN(%rax)
	jne for_fortran_\symbol
	.endif
90:	jmp uncached_\symbol
	.cfi_endproc
	.size \label, . - \label
.endm

	.text

#include "interposer/cached_wrappers.inc"

/* These pass MPI's error code on to call_cache_fail(). */
	.cfi_startproc
timed_call_has_failed:
	movl $1, %edx
	movl %eax, %esi
	jmp call_cache_fail
untimed_call_has_failed:
	xorl %edx, %edx
	movl %eax, %esi
	jmp call_cache_fail
	.cfi_endproc

#endif

	.section .note.GNU-stack, "", %progbits
