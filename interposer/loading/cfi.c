/* The formats are those of DWARF's section "Call Frame Information", and of the Linux Standard
 * Base's "Exception Frames". */
#include "interposer/loading/cfi.h"

#include <string.h>

#include "interposer/loading/loader.h"

/* DWARF's numbers of the registers. */
#ifdef __x86_64__
enum {
	REGISTER_FP = 6,
	REGISTER_SP = 7,
	REGISTER_RETURN = 16
};
#else
enum {
	REGISTER_FP = 29,
	REGISTER_RETURN = 30,
	REGISTER_SP = 31
};
#endif

/* The DW_CFA_... instructions. The last three have an operand in their lower six bits. */
enum instruction {
	NOP = 0x00,
	ADVANCE_LOC1 = 0x02,
	ADVANCE_LOC2,
	ADVANCE_LOC4,
	OFFSET_EXTENDED,
	RESTORE_EXTENDED,
	UNDEFINED,
	SAME_VALUE,
	REGISTER,
	REMEMBER_STATE,
	RESTORE_STATE,
	DEF_CFA,
	DEF_CFA_REGISTER,
	DEF_CFA_OFFSET,
	DEF_CFA_EXPRESSION,
	EXPRESSION,
	OFFSET_EXTENDED_SF,
	AARCH64_NEGATE_RA_STATE = 0x2d,
	GNU_ARGS_SIZE,
	ADVANCE_LOC = 0x40,
	OFFSET = 0x80,
	RESTORE = 0xc0,
};

enum {
	OPERATION_DEREF = 0x06, /* DW_OP_deref */
	OPERATION_BREG0 = 0x70, /* DW_OP_breg0 */
	MAX_REMEMBERED = 4,
};

/* The start of the only form of .eh_frame_hdr that linkers write: a sorted table of 32-bit offsets.
 */
static const uint8_t usual_header[] = {1, 0x1b, 0x03, 0x3b};

/* Reading beyond the end gives zeros. */
struct bytes {
	const uint8_t *at, *end;
};

static struct bytes take_bytes(struct bytes *bytes, uint64_t count)
{
	struct bytes taken = {bytes->at, count < (uint64_t)(bytes->end - bytes->at)
						 ? bytes->at + count
						 : bytes->end};

	bytes->at = taken.end;
	return taken;
}

static uint64_t take_fixed(struct bytes *bytes, unsigned size_bytes)
{
	uint64_t value = 0;

	for (unsigned i = 0; i < size_bytes && bytes->at < bytes->end; i++)
		value |= (uint64_t)*bytes->at++ << 8 * i;
	return value;
}

static int64_t take_leb128(struct bytes *bytes, bool is_signed)
{
	uint64_t value = 0;
	uint64_t byte = 0x80;
	unsigned shift = 0;

	for (; (byte & 0x80) && shift < 63; shift += 7) {
		byte = take_fixed(bytes, 1);
		value |= (byte & 0x7f) << shift;
	}
	return (int64_t)(is_signed && (byte & 0x40) ? value | UINT64_MAX << shift : value);
}

#define take_unsigned(bytes) ((uint64_t)take_leb128(bytes, false))
#define take_signed(bytes) take_leb128(bytes, true)

/* Returns the bytes from ADDRESS to the end of its segment. */
static struct bytes bytes_at(const struct dl_phdr_info *module, uintptr_t address)
{
	const ElfW(Phdr) *segment = loader_segment_at(module, address);

	if (!segment || !(segment->p_flags & PF_R))
		return (struct bytes){0};
	return (struct bytes){
		(const uint8_t *)address,
		(const uint8_t *)(module->dlpi_addr + segment->p_vaddr + segment->p_memsz)};
}

/* Returns the contents of the CIE or the FDE at ADDRESS. */
static struct bytes entry_at(const struct dl_phdr_info *module, uintptr_t address)
{
	struct bytes bytes = bytes_at(module, address);

	return take_bytes(&bytes, take_fixed(&bytes, 4));
}

static unsigned encoded_size_bytes(uint64_t encoding)
{
	return (encoding & 7) == 3 ? 4 : 8;
}

/* The state of running a function's CFI instructions up to one of its addresses. */
struct machine {
	uint64_t code_factor;
	int64_t data_factor;
	unsigned pointer_bytes;
	bool has_augmentation;
	uintptr_t location, wanted;
	struct cfi_rule rule, initial, remembered[MAX_REMEMBERED];
	unsigned remembered_count;
};

/* Returns the member of RULE for a register, or NULL if we do not follow that register. */
static struct cfi_address *saved_register(struct cfi_rule *rule, uint64_t number)
{
	return number == REGISTER_FP	   ? &rule->fp
	       : number == REGISTER_RETURN ? &rule->return_address
					   : NULL;
}

static void save(struct machine *machine, uint64_t number, struct cfi_address address)
{
	if (saved_register(&machine->rule, number))
		*saved_register(&machine->rule, number) = address;
}

static void save_at_cfa(struct machine *machine, uint64_t number, int64_t factored_offset)
{
	save(machine, number,
	     (struct cfi_address){CFI_CFA, (int32_t)((uint64_t)factored_offset *
						     (uint64_t)machine->data_factor)});
}

static void restore(struct machine *machine, uint64_t number)
{
	if (saved_register(&machine->initial, number))
		save(machine, number, *saved_register(&machine->initial, number));
}

static enum cfi_base base_of_register(uint64_t number)
{
	return number == REGISTER_SP ? CFI_SP : number == REGISTER_FP ? CFI_FP : CFI_UNKNOWN;
}

/* A function that realigns its stack gives an address as the frame pointer plus an offset, and its
 * CFA as what is stored at such an address. No other expression is understood. */
static struct cfi_address take_expression(struct bytes *program)
{
	struct bytes bytes = take_bytes(program, take_unsigned(program));
	bool is_of_fp = take_fixed(&bytes, 1) == OPERATION_BREG0 + REGISTER_FP;
	struct cfi_address address = {CFI_FP, (int32_t)take_signed(&bytes)};

	if (bytes.at < bytes.end)
		address.base = take_fixed(&bytes, 1) == OPERATION_DEREF ? CFI_AT_FP : CFI_UNKNOWN;
	return is_of_fp && bytes.at == bytes.end ? address : (struct cfi_address){0};
}

/* Runs an instruction whose first operand is the number of a register. */
static void run_for_register(struct machine *machine, enum instruction instruction,
			     struct bytes *program)
{
	uint64_t number = take_unsigned(program);

	if (instruction == OFFSET_EXTENDED || instruction == OFFSET_EXTENDED_SF)
		save_at_cfa(machine, number,
			    take_leb128(program, instruction == OFFSET_EXTENDED_SF));
	else if (instruction == RESTORE_EXTENDED)
		restore(machine, number);
	else if (instruction == EXPRESSION)
		save(machine, number, take_expression(program));
	else if (instruction == DEF_CFA || instruction == DEF_CFA_REGISTER)
		machine->rule.cfa.base = base_of_register(number);
	else
		save(machine, number,
		     (struct cfi_address){.base = instruction == SAME_VALUE ? CFI_UNCHANGED
									    : CFI_UNKNOWN});
	if (instruction == DEF_CFA)
		machine->rule.cfa.offset = (int32_t)take_unsigned(program);
	if (instruction == REGISTER)
		take_unsigned(program);
}

/* Returns false for an instruction that we do not know. */
static bool run_one(struct machine *machine, struct bytes *program)
{
	unsigned code = (unsigned)take_fixed(program, 1);
	enum instruction instruction = code & RESTORE ? code & RESTORE : code;

	switch (instruction) {
	case ADVANCE_LOC:
		machine->location += (code & ~RESTORE) * machine->code_factor;
		return true;
	case ADVANCE_LOC1 ... ADVANCE_LOC4:
		machine->location +=
			take_fixed(program, 1U << (code - ADVANCE_LOC1)) * machine->code_factor;
		return true;
	case OFFSET:
		save_at_cfa(machine, code & ~RESTORE, (int64_t)take_unsigned(program));
		return true;
	case RESTORE:
		restore(machine, code & ~RESTORE);
		return true;
	case OFFSET_EXTENDED ... REGISTER:
	case DEF_CFA ... DEF_CFA_REGISTER:
	case EXPRESSION ... OFFSET_EXTENDED_SF:
		run_for_register(machine, instruction, program);
		return true;
	case DEF_CFA_OFFSET:
		machine->rule.cfa.offset = (int32_t)take_unsigned(program);
		return true;
	case DEF_CFA_EXPRESSION:
		machine->rule.cfa = take_expression(program);
		return true;
	case REMEMBER_STATE:
		machine->remembered[machine->remembered_count % MAX_REMEMBERED] = machine->rule;
		return machine->remembered_count++ < MAX_REMEMBERED;
	case RESTORE_STATE:
		machine->rule = machine->remembered[--machine->remembered_count % MAX_REMEMBERED];
		return machine->remembered_count < MAX_REMEMBERED;
	case GNU_ARGS_SIZE:
		take_unsigned(program);
		return true;
	default:
		return instruction == NOP || instruction == AARCH64_NEGATE_RA_STATE;
	}
}

static bool run(struct machine *machine, struct bytes program)
{
	while (program.at < program.end && machine->location <= machine->wanted)
		if (!run_one(machine, &program))
			return false;
	return true;
}

/* Reads a Common Information Entry, and runs its instructions. A signal handler's frame, marked S,
 * is beyond us. */
static bool read_cie(struct machine *machine, struct bytes cie)
{
	struct bytes letters, data = {0};

	take_bytes(&cie, 4 + 1); /* its id and its version */
	letters = cie;
	while (take_fixed(&cie, 1))
		;
	machine->code_factor = take_unsigned(&cie);
	machine->data_factor = take_signed(&cie);
	if (take_unsigned(&cie) != REGISTER_RETURN)
		return false;
	for (uint64_t letter; (letter = take_fixed(&letters, 1));) {
		if (letter == 'z')
			data = take_bytes(&cie, take_unsigned(&cie));
		else if (letter == 'R')
			machine->pointer_bytes = encoded_size_bytes(take_fixed(&data, 1));
		else if (letter == 'P')
			take_bytes(&data, encoded_size_bytes(take_fixed(&data, 1)));
		else if (letter == 'L')
			take_bytes(&data, 1);
		else if (letter != 'B')
			return false;
		machine->has_augmentation = true;
	}
	return run(machine, cie);
}

/* Returns the Frame Description Entry of the last function that starts at or before ADDRESS, and
 * sets START to where that is. */
static struct bytes find_fde(const struct dl_phdr_info *module, uintptr_t address, uintptr_t *start)
{
	const struct {
		int32_t function, fde;
	} * rows;
	uintptr_t header = 0;
	struct bytes table;
	size_t count;

	for (int i = 0; i < module->dlpi_phnum; i++)
		if (module->dlpi_phdr[i].p_type == PT_GNU_EH_FRAME)
			header = module->dlpi_addr + module->dlpi_phdr[i].p_vaddr;
	table = bytes_at(module, header);
	if (!table.at || table.end - table.at < 12 ||
	    memcmp(table.at, usual_header, sizeof(usual_header)) != 0)
		return (struct bytes){0};
	take_bytes(&table, 8);
	count = take_fixed(&table, 4);
	rows = (const void *)table.at;
	if (count == 0 || count > (size_t)(table.end - table.at) / sizeof(*rows))
		return (struct bytes){0};
	for (; count > 1; count -= count / 2)
		if (header + (uintptr_t)rows[count / 2].function <= address)
			rows += count / 2;
	*start = header + (uintptr_t)rows->function;
	return entry_at(module, header + (uintptr_t)rows->fde);
}

struct cfi_rule cfi_rule_at(const struct dl_phdr_info *module, uintptr_t address)
{
	struct machine machine = {
		.pointer_bytes = 8, .wanted = address, .rule.fp.base = CFI_UNCHANGED};
	struct bytes fde = find_fde(module, address, &machine.location);
	uintptr_t cie = (uintptr_t)fde.at;

	cie -= take_fixed(&fde, 4);
	if (!fde.at || !read_cie(&machine, entry_at(module, cie)))
		return (struct cfi_rule){0};
	machine.initial = machine.rule;
	take_bytes(&fde, machine.pointer_bytes); /* the function's start */
	if (address - machine.location >= take_fixed(&fde, machine.pointer_bytes))
		return (struct cfi_rule){0};
	if (machine.has_augmentation)
		take_bytes(&fde, take_unsigned(&fde));
	return run(&machine, fde) ? machine.rule : (struct cfi_rule){0};
}
