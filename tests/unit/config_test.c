/* The config file, the plugstack line, the job options and LD_PRELOAD. */
#include <glib.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/config.h"
#include "common/task_env.h"

static struct config config;
static struct error_text error;

/* In WORDS, FILE stands for the path of the file that holds TEXT. */
static int load_bytes(const char *text, gssize length, const char *words)
{
	g_autofree char *path = NULL;
	g_auto(GStrv) pieces = g_strsplit(words, "FILE", -1);
	g_autofree char *line = NULL;
	g_auto(GStrv) split = NULL;
	int result;

	g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
	g_assert_true(g_file_set_contents(path, text, length, NULL));
	line = g_strjoinv(path, pieces);
	split = g_strsplit(line, " ", -1);
	result = config_load(&config, strstr(words, "FILE") ? NULL : path,
			     (int)g_strv_length(split), split, &error);
	g_unlink(path);
	return result;
}

static int load(const char *text)
{
	return load_bytes(text, -1, "");
}

static void assert_error_has(const char *text)
{
	if (!strstr(error.text, text))
		g_error("'%s' lacks '%s'", error.text, text);
}

static void test_defaults(void)
{
	g_assert_cmpint(load("# nothing\n"), ==, 0);
	g_assert_cmpstr(config.spool_dir, ==, "/run/mpi-profile");
	g_assert_cmpint(config.field, ==, CONFIG_FIELD_SYSTEM_COMMENT);
	g_assert_false(config.default_on);
	g_assert_cmpint(config_require_store(&config, &error), ==, -1);
}

static void test_spellings(void)
{
	static const char *const texts[] = {
		"StoreDir=/s\nField=None\n",
		"storedir=/s\nFIELD=none",
		"\xef\xbb\xbfStoreDir=/s\r\n\r\nField=None\r\n",
		"StoreDir=/s\rField=None\r",
		"  StoreDir = /s/  # the store\n\tField\t=\tNone#off\n",
		"StoreDir=\"/s\" Field='None'\n",
		"StoreDir=/old\nStoreDir=/s\nField=None\n",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
		g_assert_cmpint(load(texts[i]), ==, 0);
		g_assert_cmpstr(config.store_dir, ==, "/s");
		g_assert_cmpint(config.field, ==, CONFIG_FIELD_NONE);
	}
	g_assert_cmpint(load("StoreDir=\"/a b#c\""), ==, 0);
	g_assert_cmpstr(config.store_dir, ==, "/a b#c");
}

static void test_policy(void)
{
	static const char *const lists[] = {
		"Users=ann,b*b MinNodes=2",
		"USERS = Ann, B*b  minnodes = '2'",
		"Users=ann ,b*b,\r\nMinNodes=2",
		"Users=\"ann b*b\" MinNodes=2 # ,carol",
	};
	g_autofree char *name = g_strnfill(NAME_BYTES, 'x');
	g_autofree char *line = g_strconcat("Users=", name, NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
		g_assert_cmpint(load(lists[i]), ==, 0);
		g_assert_true(name_list_has(config.users, "ann") &&
			      name_list_has(config.users, "bob"));
		g_assert_false(name_list_has(config.users, "an") ||
			       name_list_has(config.users, "carol"));
		g_assert_cmpint(config.min_nodes, ==, 2);
	}
	g_assert_cmpint(load("Users=ann\nUsers=All\nDenyOptions=ALL PruneAfter=2Weeks"), ==, 0);
	g_assert_cmpstr(config.users, ==, "");
	g_assert_true(name_list_has(config.denied_options, "trace"));
	g_assert_cmpint(config.prune_after_s, ==, 14L * 24 * 3600);
	g_assert_cmpint(load(line), ==, -1);
	assert_error_has("a name in it 255");
}

static void test_faults(void)
{
	static const char *const cases[][2] = {
		{"\r\n\r\nStoreDri=/s", "line 3: unknown key 'StoreDri'"},
		{"StoreDir /s", "line 1: expected Key=Value at 'StoreDir'"},
		{"StoreDir=/a b", "expected Key=Value at 'b'"},
		{"StoreDir=", "StoreDir must be an absolute path"},
		{"SpoolDir=run", "SpoolDir must be an absolute path"},
		{"StoreDir=\"/s", "closing quote"},
		{"Field=Comment", "SystemComment, AdminComment or None"},
		{"Default=maybe", "on or off"},
		{"MinNodes=two", "MinNodes must be a whole number"},
		{"Users= MinNodes=2", "'MinNodes=2' is none"},
		{"DenyOptions=paused", "some of depth,sample,trace, not 'paused'"},
		{"PruneAfter=90", "such as 90days"},
		{"PruneAfter=0days", "such as 90days"},
		{"PruneAfter=3m", "such as 90days"},
		{"config=/other", "unknown key 'config'"},
	};
	g_autofree char *huge = g_strnfill(70000, '\n');

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_assert_cmpint(load(cases[i][0]), ==, -1);
		assert_error_has(cases[i][1]);
	}
	g_assert_cmpint(load(huge), ==, -1);
	assert_error_has("64 KiB");
	g_assert_cmpint(load_bytes("\xff\xfeS\0t\0", 6, ""), ==, -1);
	assert_error_has("UTF-8");
}

static void test_lines_after_a_fault(void)
{
	g_assert_cmpint(load("one\ntwo\nSpoolDir=/spool\n"), ==, -1);
	assert_error_has("line 1");
	g_assert_cmpstr(config.spool_dir, ==, "/spool");
}

static void test_plugstack_line(void)
{
	g_assert_cmpint(
		load_bytes("StoreDir=/file SpoolDir=/spool", -1, "StoreDir = /line Config=FILE"),
		==, 0);
	g_assert_cmpstr(config.store_dir, ==, "/line");
	g_assert_cmpstr(config.spool_dir, ==, "/spool");
	g_assert_cmpint(load_bytes("", -1, "Bogus=1"), ==, -1);
	assert_error_has("plugstack line: unknown key 'Bogus'");
	g_assert_cmpint(load_bytes("", -1, "config=FILE.missing"), ==, -1);
	assert_error_has("No such file");
}

static void test_options(void)
{
	g_autofree char *huge = g_strnfill(1000, ',');
	const char *const wrong[] = {"depth",	 "depth=",   "depth=0", "depth=17",
				     "depth=4x", "paused=1", "\033[2J", huge};
	char options[JOB_OPTIONS_BYTES];

	g_assert_cmpint(
		job_options_parse(" TRACE,,sample, depth = 16,Paused,trace", 0, options, &error),
		==, 0);
	g_assert_cmpstr(options, ==, "depth=16,paused,sample,trace");
	for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
		g_assert_cmpint(job_options_parse(wrong[i], 0, options, &error), ==, -1);
		assert_error_has("valid options are");
		g_assert_null(strchr(error.text, '\033'));
	}
}

static void test_stall_options(void)
{
	/* What is typed, and its canonical form if the site's StallTime is 90 s. */
	static const char *const right[][2] = {
		{"Cancel, STALL = 10 Min\r\n", "stall=600000ms,cancel"},
		{"stall=1.5", "stall=1500ms"},
		{"stall", "stall=90000ms"},
		{"cancel", "stall=90000ms,cancel"},
		{"trace,sample,report,regions,paused,cancel,stall=168h,depth=16",
		 "depth=16,stall=604800000ms,cancel,paused,regions,report,sample,trace"},
	};
	/* What is typed at a site without a StallTime, and a part of the error. */
	static const char *const wrong[][2] = {
		{"stall=soon", "such as 30s"},	   {"stall=", "such as 30s"},
		{"stall=5m", "such as 30s"},	   {"stall=nan", "such as 30s"},
		{"stall=-3s", "such as 30s"},	   {"stall=0", "from 1s to 168h"},
		{"stall=169h", "from 1s to 168h"}, {"stall", "no StallTime"},
		{"cancel", "no StallTime"},
	};
	char options[JOB_OPTIONS_BYTES];

	for (size_t i = 0; i < G_N_ELEMENTS(right); i++) {
		g_assert_cmpint(job_options_parse(right[i][0], 90, options, &error), ==, 0);
		g_assert_cmpstr(options, ==, right[i][1]);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
		g_assert_cmpint(job_options_parse(wrong[i][0], 0, options, &error), ==, -1);
		assert_error_has(wrong[i][1]);
	}
}

static void test_preload(void)
{
#define OURS "/new/" TASK_ENV_LIBRARY_NAME
#define OLD "/old/" TASK_ENV_LIBRARY_NAME
	/* The value, then that value with our library, and without. */
	static const char *const cases[][3] = {
		{NULL, OURS, ""},
		{OLD, OURS, ""},
		{"a.so b.so:c.so", OURS ":a.so b.so:c.so", "a.so b.so:c.so"},
		{OLD ":a.so " OURS " b.so", OURS ":a.so b.so", "a.so b.so"},
		{"a.so:" TASK_ENV_LIBRARY_NAME, OURS ":a.so", "a.so"},
		{"/x" TASK_ENV_LIBRARY_NAME, OURS ":/x" TASK_ENV_LIBRARY_NAME,
		 "/x" TASK_ENV_LIBRARY_NAME},
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		char *with = task_env_preload(cases[i][0], OURS);
		char *without = task_env_preload(cases[i][0], NULL);

		g_assert_cmpstr(with, ==, cases[i][1]);
		g_assert_cmpstr(without, ==, cases[i][2]);
		free(with);
		free(without);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/config/has-defaults-but-no-store", test_defaults);
	g_test_add_func("/config/means-the-same-however-it-was-saved", test_spellings);
	g_test_add_func("/config/has-lists-as-people-type-them", test_policy);
	g_test_add_func("/config/names-each-fault", test_faults);
	g_test_add_func("/config/keeps-the-lines-after-a-fault", test_lines_after_a_fault);
	g_test_add_func("/config/plugstack-line-overrides-the-file", test_plugstack_line);
	g_test_add_func("/options/are-normalised-or-refused", test_options);
	g_test_add_func("/preload/has-ours-once-and-keeps-the-rest", test_preload);
	g_test_add_func("/options/take-a-stall-time-or-that-of-the-site", test_stall_options);
	return g_test_run();
}
