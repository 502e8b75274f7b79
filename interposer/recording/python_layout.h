/* Where CPython keeps a thread's frames, by minor version. The tests hold this against Python.h. */
#pragma once

enum {
	PYTHON_ABSENT = -1
};

/* Offsets in bytes. */
struct python_layout {
	int minor;
	int thread_frame;      /* in the thread state: the top frame, or what points to it */
	int holder_frame;      /* in that: the top frame */
	int frame_back;	       /* in a frame: the next outer one */
	int frame_code;	       /* its code object, with tags in the two lowest bits */
	int frame_instruction; /* a pointer to it; without a code_start, its index as an int */
	int frame_owner;       /* a byte that is 3 or more if the frame is the interpreter's own */
	int code_start;	       /* in a code object: its first instruction */
	int code_file;
	int code_name;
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
