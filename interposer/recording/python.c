#include "interposer/recording/python.h"

#include <string.h>
#include <sys/types.h>

#include "interposer/loading/loader.h"
#include "interposer/rank_file/modules.h"
#include "interposer/recording/python_layout.h"
#include "interposer/util/options.h"
#include "interposer/util/system.h"

enum {
	OBJECT_TYPE_OFFSET = 8,	  /* of ob_type in any object */
	FIRST_INTERNAL_OWNER = 3, /* see frame_owner in python_layout.h */
	CODE_TAGS = 3,		  /* the tag bits in a frame's pointer to its code */
	OFFSET_BITS = 28 /* the bits of a frame's position that hold its instruction's offset */
};

/* None of these functions changes anything, so none needs the interpreter's lock. */
static struct {
	const struct python_layout *layout;
	const void *code_type;
	const void *text_type;
	int (*is_running)(void);
	const void *(*thread_state)(void);
	int (*line_of_instruction)(const void *code, int offset);
	ssize_t (*text_length)(const void *text);
	uint32_t (*text_character)(const void *text, ssize_t index);
} python;

/* mpi4py's code. Python never unloads a module. */
static uintptr_t mpi4py_start;
static size_t mpi4py_bytes;

/* The interpreter's code. */
static uintptr_t interpreter_start;
static size_t interpreter_bytes;

static const struct python_layout *find_layout(const void *mpi4py)
{
	const char *(*version)(void) = loader_find("Py_GetVersion", mpi4py);
	int minor = version && strncmp(version(), "3.", 2) == 0 ? parse_decimal(version() + 2) : 0;

	/* Free-threaded builds have larger objects. So, before 3.13, have builds that trace
	 * references. */
	if (loader_find("_Py_DecRefShared", mpi4py) ||
	    (minor < 13 && loader_find("_Py_ForgetReference", mpi4py)))
		return NULL;
	for (size_t i = 0; i < sizeof(python_layouts) / sizeof(python_layouts[0]); i++)
		if (python_layouts[i].minor == minor)
			return &python_layouts[i];
	return NULL;
}

static bool find_interpreter(const void *mpi4py)
{
	python.layout = find_layout(mpi4py);
	python.code_type = loader_find("PyCode_Type", mpi4py);
	python.text_type = loader_find("PyUnicode_Type", mpi4py);
	python.is_running = loader_find("Py_IsInitialized", mpi4py);
	python.thread_state = loader_find("PyGILState_GetThisThreadState", mpi4py);
	python.line_of_instruction = loader_find("PyCode_Addr2Line", mpi4py);
	python.text_length = loader_find("PyUnicode_GetLength", mpi4py);
	python.text_character = loader_find("PyUnicode_ReadChar", mpi4py);
	return python.layout && python.code_type && python.text_type && python.is_running &&
	       python.thread_state && python.line_of_instruction && python.text_length &&
	       python.text_character;
}

static bool is_in_mpi4py(const void *address)
{
	size_t size_bytes = load_shared(mpi4py_bytes);

	return size_bytes && (uintptr_t)address - mpi4py_start < size_bytes;
}

static void note_interpreter_code(void)
{
	struct loaded_module module;
	const ElfW(Phdr) * code;

	if (!loader_module_at(python.is_running, &module))
		return;
	code = loader_segment_at(&module.info, (uintptr_t)python.is_running);
	interpreter_start = module.info.dlpi_addr + code->p_vaddr;
	interpreter_bytes = code->p_memsz;
}

bool python_is_interpreter(const void *address)
{
	return is_in_mpi4py(address) ||
	       (load_shared(mpi4py_bytes) &&
		(uintptr_t)address - interpreter_start < interpreter_bytes);
}

bool python_notice(const void *caller)
{
	static struct lock lock;
	static bool has_looked;
	const ElfW(Phdr) * code;
	struct loaded_module module;

	if (!loader_module_at(caller, &module) || !strstr(module.info.dlpi_name, "/mpi4py/MPI."))
		return false;
	code = loader_segment_at(&module.info, (uintptr_t)caller);
	lock_take(&lock);
	if (!has_looked && find_interpreter(caller)) {
		note_interpreter_code();
		mpi4py_start = module.info.dlpi_addr + code->p_vaddr;
		store_shared(mpi4py_bytes, code->p_memsz);
	}
	has_looked = true;
	lock_release(&lock);
	return is_in_mpi4py(caller);
}

static const char *field(const void *object, int offset)
{
	return *(const char *const *)((const char *)object + offset);
}

static const char *top_frame(void)
{
	const char *state = python.is_running() ? python.thread_state() : NULL;
	const char *frame = state ? field(state, python.layout->thread_frame) : NULL;

	if (frame && python.layout->holder_frame != PYTHON_ABSENT)
		return field(frame, python.layout->holder_frame);
	return frame;
}

/* Returns whether FILE is a frozen module, such as "<frozen importlib._bootstrap>", through which
 * an import starts MPI. */
static bool is_built_in(const char *file)
{
	return field(file, OBJECT_TYPE_OFFSET) == python.text_type &&
	       python.text_length(file) > 1 && python.text_character(file, 0) == '<' &&
	       python.text_character(file, 1) == 'f';
}

/* Returns the frame's code object, or NULL if the frame runs none of the program's code. */
static const char *code_of(const char *frame)
{
	const struct python_layout *layout = python.layout;
	const char *code = (const char *)((uintptr_t)field(frame, layout->frame_code) & ~CODE_TAGS);

	if (layout->frame_owner != PYTHON_ABSENT &&
	    frame[layout->frame_owner] >= FIRST_INTERNAL_OWNER)
		return NULL;
	if (!code || field(code, OBJECT_TYPE_OFFSET) != python.code_type)
		return NULL;
	return is_built_in(field(code, layout->code_file)) ? NULL : code;
}

/* Returns the offset in bytes of the frame's instruction. Finding the line takes time in proportion
 * to the function's length, so that is left to python_locate(), once for each call site. */
static ptrdiff_t instruction_offset(const char *frame, const char *code)
{
	const struct python_layout *layout = python.layout;

	if (layout->code_start != PYTHON_ABSENT)
		return field(frame, layout->frame_instruction) - (code + layout->code_start);
	/* Python 3.9 counts bytes, and 3.10 counts instructions of two bytes. */
	return (ptrdiff_t) * (const int *)(frame + layout->frame_instruction) * (layout->minor - 8);
}

/* Python reuses the address of a freed code object, so the position includes the file name's
 * address too. */
static struct stack_frame frame_at(const char *code, ptrdiff_t offset)
{
	uintptr_t file = (uintptr_t)field(code, python.layout->code_file);

	return (struct stack_frame){code, file << OFFSET_BITS | (uintptr_t)offset};
}

void python_take_frames(struct stack *stack, unsigned max_depth)
{
	stack->depth = 0;
	stack->is_python = true;
	for (const char *frame = top_frame(); frame && stack->depth < max_depth;
	     frame = field(frame, python.layout->frame_back)) {
		const char *code = code_of(frame);
		ptrdiff_t offset = code ? instruction_offset(frame, code) : -1;

		if (offset >= 0)
			stack->frames[stack->depth++] = frame_at(code, offset);
	}
}

bool python_take_stack(struct stack *stack, const void *caller)
{
	if (!is_in_mpi4py(caller))
		return false;
	python_take_frames(stack, options.depth);
	return stack->depth > 0;
}

/* Copies as much of a Python string as fits, in UTF-8. Python's own conversion would allocate. */
static void copy_text(char *bytes, size_t size, const char *text)
{
	static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
	bool is_text = field(text, OBJECT_TYPE_OFFSET) == python.text_type;
	ssize_t length = is_text ? python.text_length(text) : 0;
	size_t used = 0;

	for (ssize_t i = 0; i < length && used + 4 < size; i++) {
		uint32_t character = python.text_character(text, i);
		int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);

		bytes[used++] = (char)(leads[more] | character >> 6 * more);
		while (more--)
			bytes[used++] = (char)(0x80 | (character >> 6 * more & 0x3f));
	}
	bytes[used] = '\0';
}

struct rank_frame python_locate(struct stack_frame frame)
{
	int line = python.line_of_instruction(frame.code,
					      (int)(frame.position & ((1 << OFFSET_BITS) - 1)));
	char function[RANK_MODULE_ID_BYTES];
	char path[PATH_MAX];

	if (line <= 0)
		return (struct rank_frame){0};
	copy_text(function, sizeof(function), field(frame.code, python.layout->code_name));
	copy_text(path, sizeof(path), field(frame.code, python.layout->code_file));
	return (struct rank_frame){modules_locate_script(path, function), (uint64_t)line};
}
