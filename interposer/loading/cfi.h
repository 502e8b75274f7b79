/* Reads a module's call frame information (CFI): the tables in its .eh_frame that tell how to find
 * a function's caller. It follows only the stack pointer, the frame pointer and the return address,
 * which is all that compiled code needs at a call. It never reads outside the module, takes no
 * lock, and allocates nothing. A module is an executable or a shared library. */
#pragma once

#include <link.h>

#include "interposer/util/base.h"

/* What an address in a frame is counted from. The canonical frame address (CFA) is the caller's
 * stack pointer. */
enum cfi_base {
	CFI_UNKNOWN,
	CFI_UNCHANGED, /* the register has not been saved, and still has the caller's value */
	CFI_SP,
	CFI_FP,
	CFI_AT_FP, /* the CFA is stored at an address that is counted from the frame pointer */
	CFI_CFA,
};

struct cfi_address {
	int32_t base; /* an enum cfi_base */
	int32_t offset;
};

/* How to get from a function's frame to its caller's: the CFA, and where the caller's frame pointer
 * and the return address have been saved. */
struct cfi_rule {
	struct cfi_address cfa, fp, return_address;
};

/* Returns the rule for the instruction at ADDRESS in MODULE. If there is none, or it is beyond us,
 * the base of its `cfa` or `return_address` is CFI_UNKNOWN. */
struct cfi_rule cfi_rule_at(const struct dl_phdr_info *module, uintptr_t address);
