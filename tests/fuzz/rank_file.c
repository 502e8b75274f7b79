#include <stdlib.h>
#include <string.h>

#include "reporter/codec/rank_file/reader.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(profile_t) part = profile_new();
	struct run *run;
	void *file;

	/* Exactly as long as the input, so that the sanitizer sees any read beyond it. */
	g_assert(posix_memalign(&file, RANK_LINE_BYTES, size) == 0);
	memcpy(file, data, size);
	run = rank_reader_parse(file, size);
	free(file);
	if (!run)
		return 0;
	profile_add_run(part, run);
	/* One rank file must not be able to spoil its node's part. */
	g_assert(fuzz_use(part));
	return 0;
}
