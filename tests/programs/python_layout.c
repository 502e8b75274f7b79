/* Succeeds if the interposer knows the layout of the Python whose headers this is compiled with. */
#define Py_BUILD_CORE 1
#include <Python.h>
#include <frameobject.h>
#include <stddef.h>
#if PY_MINOR_VERSION >= 14
#include <internal/pycore_interpframe.h>
#elif PY_MINOR_VERSION >= 11
#include <internal/pycore_frame.h>
#endif

#include "interposer/recording/python_layout.h"

static const struct python_layout theirs = {
	.minor = PY_MINOR_VERSION,
	.code_file = offsetof(PyCodeObject, co_filename),
	.code_name = offsetof(PyCodeObject, co_name),
#if PY_MINOR_VERSION < 11
	.thread_frame = offsetof(PyThreadState, frame),
	.holder_frame = PYTHON_ABSENT,
	.frame_back = offsetof(PyFrameObject, f_back),
	.frame_code = offsetof(PyFrameObject, f_code),
	.frame_instruction = offsetof(PyFrameObject, f_lasti),
	.frame_owner = PYTHON_ABSENT,
	.code_start = PYTHON_ABSENT,
#else
	.frame_back = offsetof(_PyInterpreterFrame, previous),
	.frame_owner = offsetof(_PyInterpreterFrame, owner),
	.code_start = offsetof(PyCodeObject, co_code_adaptive),
#if PY_MINOR_VERSION < 13
	.thread_frame = offsetof(PyThreadState, cframe),
	.holder_frame = offsetof(_PyCFrame, current_frame),
	.frame_code = offsetof(_PyInterpreterFrame, f_code),
	.frame_instruction = offsetof(_PyInterpreterFrame, prev_instr),
#else
	.thread_frame = offsetof(PyThreadState, current_frame),
	.holder_frame = PYTHON_ABSENT,
	.frame_code = offsetof(_PyInterpreterFrame, f_executable),
	.frame_instruction = offsetof(_PyInterpreterFrame, instr_ptr),
#endif
#endif
};

int main(void)
{
	for (size_t i = 0; i < sizeof(python_layouts) / sizeof(python_layouts[0]); i++)
		if (memcmp(&python_layouts[i], &theirs, sizeof(theirs)) == 0)
			return 0;
	return 1;
}
