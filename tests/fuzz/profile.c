#include "reporter/store/profile_file.h"
#include "tests/fuzz/fuzz.h"

/* Our reader steps over some brackets itself, and must accept no more than Jansson does. */
static void check_is_json(const uint8_t *data, size_t size)
{
	json_auto_t *root = json_loadb((const char *)data, size, 0, NULL);

	g_assert(root);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(profile_t) merged = profile_new();

	/* As a profile, and then twice as a part. */
	for (int round = 0; round < 2; round++) {
		g_autoptr(profile_t) profile =
			profile_file_read(fuzz_file(data, size), "input", NULL);

		if (!profile)
			return 0;
		if (round == 0 && data[0] == '{')
			check_is_json(data, size);
		if (round == 0)
			fuzz_use(profile);
		profile_merge(merged, profile);
	}
	profile_keep_step(merged, g_intern_string("0"));
	fuzz_use(merged);
	return 0;
}
