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

static const struct python_layout python_layouts[] = {
	{9, 24, PYTHON_ABSENT, 24, 32, 104, PYTHON_ABSENT, PYTHON_ABSENT, 104, 112},
	{10, 24, PYTHON_ABSENT, 24, 32, 96, PYTHON_ABSENT, PYTHON_ABSENT, 104, 112},
	{11, 56, 8, 48, 32, 56, 69, 184, 112, 120},
	{12, 56, 0, 8, 0, 56, 70, 192, 112, 120},
	{13, 72, PYTHON_ABSENT, 8, 0, 56, 70, 200, 112, 120},
	{14, 72, PYTHON_ABSENT, 8, 0, 56, 74, 208, 112, 120},
};
