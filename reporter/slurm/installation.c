#include "reporter/slurm/installation.h"

#include <glib.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

#define PLUGIN_NAME "spank_mpi_profile.so"

enum {
	MAX_FILES = 256 /* a file may include itself */
};

static const char *preferred_bin_dir;

void installation_prefer_bin_dir(const char *directory)
{
	preferred_bin_dir = g_intern_string(directory);
}

static char *find_in(const char *directory, const char *name)
{
	g_autofree char *path = directory ? g_build_filename(directory, name, NULL) : NULL;

	return path ? g_find_program_in_path(path) : NULL;
}

const char *installation_command(const char *name)
{
	g_autofree char *path =
		g_path_is_absolute(name) ? g_strdup(name) : find_in(preferred_bin_dir, name);

	if (!path)
		path = g_find_program_in_path(name);
	if (!path)
		path = find_in(SLURM_BIN_DIR, name);
	return g_intern_string(path ? path : name);
}

const char *installation_why_no_answer(const char *otherwise)
{
	if (g_path_is_absolute(installation_command("scontrol")))
		return otherwise;
	return "Slurm's commands are not on the PATH; name their directory as SlurmBinDir in the "
	       "config";
}

static const char *path_beside(const char *file, const char *name)
{
	g_autofree char *directory = g_path_get_dirname(file);
	g_autofree char *path = g_build_filename(directory, name, NULL);

	return g_intern_string(g_path_is_absolute(name) ? name : path);
}

const char *installation_slurm_conf(void)
{
	/* The last is where slurmd keeps its copy on a configless cluster. */
	const char *const locations[] = {
		g_getenv("SLURM_CONF"),
		path_beside(installation_command("scontrol"), "../etc/slurm.conf"),
		"/etc/slurm/slurm.conf",
		"/run/slurm/conf/slurm.conf",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(locations); i++)
		if (locations[i] && access(locations[i], R_OK) == 0)
			return g_intern_string(locations[i]);
	return NULL;
}

/* Returns the first group of each match of PATTERN in TEXT, interned. */
static GPtrArray *captures(const char *pattern, const char *text)
{
	g_autoptr(GRegex) form =
		g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_MULTILINE, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	GPtrArray *groups = g_ptr_array_new();

	for (g_regex_match(form, text, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_autofree char *group = g_match_info_fetch(match, 1);

		g_ptr_array_add(groups, (char *)g_intern_string(group));
	}
	return groups;
}

const char *installation_setting(const char *key)
{
	g_autofree char *pattern =
		g_strdup_printf("^(?:[^#\\n]*\\h)?%s\\h*=\\h*\"?([^\\s\"#]+)", key);
	g_autoptr(GPtrArray) paths = g_ptr_array_new();

	if (installation_slurm_conf())
		g_ptr_array_add(paths, (char *)installation_slurm_conf());
	for (unsigned i = 0; i < MIN(paths->len, MAX_FILES); i++) {
		g_autofree char *text = NULL;
		g_autoptr(GPtrArray) values = NULL;
		g_autoptr(GPtrArray) included = NULL;

		if (!g_file_get_contents(paths->pdata[i], &text, NULL, NULL))
			continue;
		values = captures(pattern, text);
		if (values->len > 0)
			return values->pdata[values->len - 1];
		included = captures("^\\h*include\\h+([^\\s#]+)", text);
		for (unsigned n = 0; n < included->len; n++)
			g_ptr_array_add(paths,
					(char *)path_beside(paths->pdata[0], included->pdata[n]));
	}
	return NULL;
}

const char *installation_plugstack_path(const char *slurm_conf, const char *setting)
{
	return path_beside(slurm_conf, setting ? setting : "plugstack.conf");
}

static void queue_included(GPtrArray *paths, const char *includer, const char *pattern)
{
	glob_t found;

	if (glob(path_beside(includer, pattern), 0, NULL, &found) != 0)
		return;
	for (size_t i = 0; i < found.gl_pathc; i++)
		g_ptr_array_add(paths, g_strdup(found.gl_pathv[i]));
	globfree(&found);
}

/* Returns our line if the file at PATH has it. The files that it includes are added to PATHS. */
static char **search_file(GPtrArray *paths, const char *path)
{
	g_autofree char *text = NULL;
	g_auto(GStrv) lines = NULL;

	if (!g_file_get_contents(path, &text, NULL, NULL))
		return NULL;
	lines = g_strsplit(text, "\n", -1);
	for (char **line = lines; *line; line++) {
		g_auto(GStrv) words = NULL;

		(*line)[strcspn(*line, "#")] = '\0';
		words = g_regex_split_simple("\\s+", g_strstrip(*line), G_REGEX_RAW, 0);
		if (g_strv_length(words) < 2)
			continue;
		if (g_ascii_strcasecmp(words[0], "include") == 0)
			queue_included(paths, path, words[1]);
		else if (strcmp(basename(words[1]), PLUGIN_NAME) == 0)
			return g_steal_pointer(&words);
	}
	return NULL;
}

char **installation_plugin_line(const char *path)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	char **words = NULL;

	g_ptr_array_add(paths, g_strdup(path));
	for (unsigned i = 0; !words && i < MIN(paths->len, MAX_FILES); i++)
		words = search_file(paths, paths->pdata[i]);
	return words;
}
