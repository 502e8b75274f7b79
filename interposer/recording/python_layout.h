/* The offsets within CPython's private structures by which python.c walks a thread's frames, for
 * each minor version of Python 3. This library is not built against Python.h; the tests check the
 * table against that header. */
#pragma once

enum {
	/* Stands for an offset that a version does not have. */
	PYTHON_ABSENT = -1
};

/* One version's offsets, in bytes. A member's prefix names the structure that it is an offset in:
 * the thread state, the holder, a frame or a code object. */
struct python_layout {
	int minor;	       /* the version: 12 for Python 3.12 */
	int thread_frame;      /* the pointer to the top frame, or to a holder if there is one */
	int holder_frame;      /* in the holder (_PyCFrame): the pointer to the top frame */
	int frame_back;	       /* the pointer to the next outer frame */
	int frame_code;	       /* the pointer to the code object, with tags in its two low bits */
	int frame_instruction; /* the instruction: a pointer or, without code_start, an int index */
	int frame_owner;       /* a byte that is 3 or more if the frame is the interpreter's own */
	int code_start;	       /* the code object's first instruction */
	int code_file;	       /* the pointer to the file's name */
	int code_name;	       /* the pointer to the function's name */
};

/* clang-format off */
static const struct python_layout python_layouts[] = {
	{.minor = 9, .thread_frame = 24, .holder_frame = PYTHON_ABSENT,
	 .frame_back = 24, .frame_code = 32, .frame_instruction = 104, .frame_owner = PYTHON_ABSENT,
	 .code_start = PYTHON_ABSENT, .code_file = 104, .code_name = 112},
	{.minor = 10, .thread_frame = 24, .holder_frame = PYTHON_ABSENT,
	 .frame_back = 24, .frame_code = 32, .frame_instruction = 96, .frame_owner = PYTHON_ABSENT,
	 .code_start = PYTHON_ABSENT, .code_file = 104, .code_name = 112},
	{.minor = 11, .thread_frame = 56, .holder_frame = 8,
	 .frame_back = 48, .frame_code = 32, .frame_instruction = 56, .frame_owner = 69,
	 .code_start = 184, .code_file = 112, .code_name = 120},
	{.minor = 12, .thread_frame = 56, .holder_frame = 0,
	 .frame_back = 8, .frame_code = 0, .frame_instruction = 56, .frame_owner = 70,
	 .code_start = 192, .code_file = 112, .code_name = 120},
	{.minor = 13, .thread_frame = 72, .holder_frame = PYTHON_ABSENT,
	 .frame_back = 8, .frame_code = 0, .frame_instruction = 56, .frame_owner = 70,
	 .code_start = 200, .code_file = 112, .code_name = 120},
	{.minor = 14, .thread_frame = 72, .holder_frame = PYTHON_ABSENT,
	 .frame_back = 8, .frame_code = 0, .frame_instruction = 56, .frame_owner = 74,
	 .code_start = 208, .code_file = 112, .code_name = 120},
};
/* clang-format on */
