#include <stdlib.h>

#include "expect.h"

#define NAME "every_call.data"

/* Calls on files return their errors, and one that failed would count no bytes. */
#define DONE(call) ((call) == MPI_SUCCESS ? (void)0 : abort())

#define BOTH(bytes, name, twin, ...)                                                               \
	(DONE(SIZED(bytes, name, __VA_ARGS__, NO_STATUS)),                                         \
	 DONE(SIZED(bytes, twin, __VA_ARGS__, &request)), finish())

#define SPLIT(bytes, name, ...)                                                                    \
	(DONE(SIZED(bytes, name##_begin, __VA_ARGS__)),                                            \
	 DONE(CALL(0, name##_end, file, in, NO_STATUS)))

/* Each way to read, or each way to write. */
#define TRANSFERS(verb)                                                                            \
	(BOTH(4, File_##verb, File_i##verb, file, in, 1, MPI_INT),                                 \
	 BOTH(8, File_##verb##_all, File_i##verb##_all, file, in, 2, MPI_INT),                     \
	 BOTH(12, File_##verb##_shared, File_i##verb##_shared, file, in, 3, MPI_INT),              \
	 BOTH(16, File_##verb##_at, File_i##verb##_at, file, 100, in, 4, MPI_INT),                 \
	 BOTH(20, File_##verb##_at_all, File_i##verb##_at_all, file, 200, in, 5, MPI_INT),         \
	 DONE(SIZED(24, File_##verb##_ordered, file, in, 6, MPI_INT, NO_STATUS)),                  \
	 SPLIT(28, File_##verb##_all, file, in, 7, MPI_INT),                                       \
	 SPLIT(32, File_##verb##_ordered, file, in, 8, MPI_INT),                                   \
	 SPLIT(36, File_##verb##_at_all, file, 300, in, 9, MPI_INT))

void files(void)
{
	MPI_Offset offset;
	MPI_File file;
	MPI_Info info;

	MPI_Info_create(&info);
	DONE(CALL(0, File_open, WORLD, NAME, MPI_MODE_CREATE | MPI_MODE_RDWR, NO_INFO, &file));
	CALL(0, File_set_info, file, info);
	CALL(0, File_set_atomicity, file, 0);
	CALL(0, File_preallocate, file, 1024);
	CALL(0, File_set_size, file, 4096);
	CALL(0, File_set_view, file, 0, MPI_BYTE, MPI_BYTE, "native", NO_INFO);
	TRANSFERS(write);
	CALL(0, File_sync, file);
	CALL(0, File_get_size, file, &offset);
	CALL(0, File_get_position_shared, file, &offset);
	CALL(0, File_seek, file, 0, MPI_SEEK_SET);
	CALL(0, File_seek_shared, file, 0, MPI_SEEK_SET);
	TRANSFERS(read);
	CALL(0, File_close, &file);
	if (rank == 0)
		CALL(0, File_delete, NAME, NO_INFO);
}
