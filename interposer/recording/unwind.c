#include "interposer/recording/unwind.h"

#include <string.h>
#include <sys/auxv.h>

#include "interposer/loading/cfi.h"
#include "interposer/loading/entry.h"
#include "interposer/loading/loader.h"
#include "interposer/rank_file/modules.h"
#include "interposer/recording/python.h"
#include "interposer/util/system.h"

enum {
	CACHE_BITS = 8,
	/* Between here and the call site lie our own frames, and perhaps a Fortran binding's. */
	MAX_INNER_FRAMES = 12,
	/* The kernel maps nothing else this close below the top of a process's first stack. */
	FIRST_STACK_BYTES = 128 << 20,
};

/* What is known of a return address, or of an instruction of Python. */
struct known_frame {
	uint64_t key;
	struct cfi_rule rule;
	struct rank_frame frame;
};

static struct known_frame *cache;

struct registers {
	word pc, sp, fp;
};

/* After a library has been unloaded, another may lie at its addresses. That is noticed at the next
 * frame that is new. Asking the loader for each stack would take its lock too often: if another
 * thread forks meanwhile, the lock stays held in the child. */
static void forget_if_unloaded(const struct dl_phdr_info *module)
{
	static uint64_t unloaded_count;

	if (module->dlpi_subs != unloaded_count)
		memset(cache, 0, sizeof(*cache) << CACHE_BITS);
	unloaded_count = module->dlpi_subs;
}

/* A cache of two ways keeps two frames of one stack from pushing each other out. Returns the entry
 * of KEY, or else one that may be replaced. */
static struct known_frame *entry_for(uint64_t key)
{
	struct known_frame *pair = &cache[hash_slot(key, CACHE_BITS - 1) * 2];

	if (pair[1].key == key)
		return &pair[1];
	if (pair[0].key != key)
		pair[1] = pair[0];
	return &pair[0];
}

static const struct known_frame *native_frame(word pc)
{
	struct known_frame *known = entry_for(pc);
	struct loaded_module module;

	if (known->key == pc)
		return known;
	*known = (struct known_frame){.key = pc};
	if (!loader_module_at((const void *)(pc - 1), &module))
		return known;
	forget_if_unloaded(&module.info);
	*known = (struct known_frame){pc, .rule = cfi_rule_at(&module.info, pc - 1)};
	if (!loader_is_ours((const void *)pc))
		known->frame = modules_locate((const void *)pc);
	return known;
}

static struct rank_frame python_frame(struct stack_frame frame)
{
	uint64_t key =
		((uintptr_t)frame.code ^ frame.position * HASH_MURMUR_1) | ~ORIGIN_ADDRESS_MASK;
	struct known_frame *known = entry_for(key);

	if (known->key != key)
		*known = (struct known_frame){.key = key, .frame = python_locate(frame)};
	return known->frame;
}

/* Returns the word at ADDRESS, which should lie in the stack above SP, or 0 if it does not. On any
 * but the process's first stack, only the kernel can tell. */
static word read_stack(word address, word sp)
{
	static word top;
	word value = 0;

	if (!top)
		top = getauxval(AT_RANDOM);
	if (address < sp || address % sizeof(word))
		return 0;
	if (top - sp < FIRST_STACK_BYTES)
		return address < top ? *(const word *)address : 0;
	memory_try_copy(&value, address, sizeof(value));
	return value;
}

static word read_saved(struct cfi_address saved, word cfa, const struct registers *at)
{
	if (saved.base != CFI_CFA && saved.base != CFI_FP)
		return 0;
	return read_stack((saved.base == CFI_CFA ? cfa : at->fp) + (word)saved.offset, at->sp);
}

/* Returns the registers of the caller. Their `pc` is 0 if there is none, or if it cannot be found.
 */
static struct registers step_out(struct registers at, const struct cfi_rule *rule)
{
	word cfa = (rule->cfa.base == CFI_SP ? at.sp : at.fp) + (word)rule->cfa.offset;

	if (rule->cfa.base == CFI_AT_FP)
		cfa = read_stack(cfa, at.sp);
	if (rule->cfa.base == CFI_UNKNOWN || cfa <= at.sp)
		return (struct registers){0};
	/* The mask takes off AArch64's pointer authentication code. */
	return (struct registers){
		read_saved(rule->return_address, cfa, &at) & ORIGIN_ADDRESS_MASK, cfa,
		rule->fp.base == CFI_UNCHANGED ? at.fp : read_saved(rule->fp, cfa, &at)};
}

static unsigned add_python_frames(struct rank_frame frames[], unsigned max_count)
{
	struct stack stack;

	python_take_frames(&stack, max_count < RANK_MAX_DEPTH ? max_count : RANK_MAX_DEPTH);
	for (unsigned i = 0; i < stack.depth; i++)
		frames[i] = python_frame(stack.frames[i]);
	return stack.depth;
}

__attribute__((noinline)) unsigned unwind_callers(struct rank_frame frames[], unsigned max_count)
{
	struct registers at;
	unsigned count = 0;

#ifdef __x86_64__
	__asm__ volatile("mov %%rbp, %2; mov %%rsp, %1; lea 0(%%rip), %0"
			 : "=a"(at.pc), "=d"(at.sp), "=c"(at.fp));
#else
	__asm__ volatile("mov %2, x29; mov %1, sp; adr %0, ."
			 : "=r"(at.pc), "=r"(at.sp), "=r"(at.fp));
#endif
	if (!cache && !(cache = pages_allocate(sizeof(*cache) << CACHE_BITS)))
		return 0;
	for (unsigned depth = 0; at.pc && count < max_count; depth++) {
		const struct known_frame *known;

		if (python_is_interpreter((const void *)at.pc))
			return count + add_python_frames(frames + count, max_count - count);
		known = native_frame(at.pc);
		frames[count++] = known->frame;
		if (depth < MAX_INNER_FRAMES && loader_is_ours((const void *)at.pc))
			count = 0;
		at = step_out(at, &known->rule);
	}
	return count;
}
