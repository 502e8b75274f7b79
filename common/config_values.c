#include "common/config_values.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/job_options.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Parses VALUE into SETTING, a member of struct config. KEY is only for the error's text. */
typedef int setter(void *setting, const char *key, const char *value, struct error_text *error);

int config_set_path(char path[PATH_MAX], const char *key, const char *value,
		    struct error_text *error)
{
	size_t length = strlen(value);

	if (value[0] != '/')
		return error_printf(error, "%s must be an absolute path, not '%s'", key, value);
	/* Leave room for the names that we put below a directory. */
	if (length > PATH_MAX / 2)
		return error_printf(error, "%s is longer than %d bytes", key, PATH_MAX / 2);
	while (length > 1 && value[length - 1] == '/')
		length--;
	snprintf(path, PATH_MAX, "%.*s", (int)length, value);
	return 0;
}

static int set_path(void *path, const char *key, const char *value, struct error_text *error)
{
	return config_set_path(path, key, value, error);
}

static int set_field(void *setting, const char *key, const char *value, struct error_text *error)
{
	for (enum config_field field = 0; field <= CONFIG_FIELD_NONE; field++) {
		if (strcasecmp(value, config_field_name(field)) == 0) {
			*(enum config_field *)setting = field;
			return 0;
		}
	}
	return error_printf(error, "%s must be SystemComment, AdminComment or None, not '%s'", key,
			    value);
}

const char *config_field_name(enum config_field field)
{
	static const char *const names[] = {
		[CONFIG_FIELD_SYSTEM_COMMENT] = "SystemComment",
		[CONFIG_FIELD_ADMIN_COMMENT] = "AdminComment",
		[CONFIG_FIELD_NONE] = "None",
	};

	return names[field];
}

static int set_switch(void *setting, const char *key, const char *value, struct error_text *error)
{
	bool is_on = name_list_has(NAMES_FOR_ON, value);

	if (!is_on && !name_list_has(NAMES_FOR_OFF, value))
		return error_printf(error, "%s must be on or off, not '%s'", key, value);
	*(bool *)setting = is_on;
	return 0;
}

static int set_count(void *setting, const char *key, const char *value, struct error_text *error)
{
	size_t digits = strspn(value, "0123456789");

	if (digits == 0 || digits > 9 || value[digits])
		return error_printf(error, "%s must be a whole number, not '%s'", key, value);
	*(long *)setting = strtol(value, NULL, 10);
	return 0;
}

/* Stores a list with single commas between its names, and no blanks. */
static int set_names(void *setting, const char *key, const char *value, struct error_text *error)
{
	static const char separators[] = ", \t";
	char list[NAME_LIST_BYTES] = "";
	size_t used = 0;

	while (*(value += strspn(value, separators))) {
		size_t length = strcspn(value, separators);

		if (memchr(value, '=', length))
			return error_printf(error, "%s must be a list of names, and '%.*s' is none",
					    key, (int)length, value);
		if (length >= NAME_BYTES || used + length + 1 >= NAME_LIST_BYTES)
			return error_printf(error, "%s may have %d bytes, and a name in it %d", key,
					    NAME_LIST_BYTES - 2, NAME_BYTES - 1);
		used += (size_t)snprintf(list + used, sizeof(list) - used, "%s%.*s",
					 used ? "," : "", (int)length, value);
		value += length;
	}
	memcpy(setting, list, used + 1);
	return 0;
}

/* As in slurm.conf, ALL sets no limit. */
static int set_selection(void *list, const char *key, const char *value, struct error_text *error)
{
	return set_names(list, key, strcasecmp(value, "ALL") == 0 ? "" : value, error);
}

static int set_denied_options(void *setting, const char *key, const char *value,
			      struct error_text *error)
{
	char list[NAME_LIST_BYTES];
	char *rest;

	if (name_list_has("all,none", value))
		value = name_list_has("all", value) ? JOB_OPTIONS_COSTLY : "";
	if (set_names(setting, key, value, error) < 0)
		return -1;
	snprintf(list, sizeof(list), "%s", (const char *)setting);
	for (char *name = strtok_r(list, ",", &rest); name; name = strtok_r(NULL, ",", &rest))
		if (!name_list_has(JOB_OPTIONS_COSTLY, name))
			return error_printf(
				error, "%s must be ALL or some of " JOB_OPTIONS_COSTLY ", not '%s'",
				key, name);
	return 0;
}

int config_parse_age(int64_t *age_s, const char *name, const char *value, struct error_text *error)
{
	static const struct {
		const char *names;
		int hours;
	} units[] = {
		{"h,hour,hours", 1},	   {"d,day,days", 24},	       {"w,week,weeks", 7 * 24},
		{"month,months", 31 * 24}, {"y,year,years", 366 * 24},
	};
	size_t digits = strspn(value, "0123456789");
	const char *unit = value + digits + strspn(value + digits, " ");
	int64_t count = digits <= 6 ? strtol(value, NULL, 10) : 0;

	for (size_t i = 0; digits > 0 && count > 0 && i < COUNT_OF(units); i++) {
		if (name_list_has(units[i].names, unit)) {
			*age_s = count * units[i].hours * 3600;
			return 0;
		}
	}
	/* A bare number means months to slurmdbd and days to most people, so it is refused. */
	return error_printf(error,
			    "%s must be a number of hours, days, weeks, months or years, such as "
			    "90days, not '%s'",
			    name, value);
}

static int set_age(void *age_s, const char *key, const char *value, struct error_text *error)
{
	if (!name_list_has("never,none", value))
		return config_parse_age(age_s, key, value, error);
	*(int64_t *)age_s = 0;
	return 0;
}

static int set_stall_time(void *stall_s, const char *key, const char *value,
			  struct error_text *error)
{
	if (!name_list_has("never,none", value))
		return job_options_parse_stall(key, value, stall_s, error);
	*(double *)stall_s = 0;
	return 0;
}

static const struct key {
	const char *name;
	setter *set;
	size_t offset;
} keys[] = {
	{"StoreDir", set_path, offsetof(struct config, store_dir)},
	{"SpoolDir", set_path, offsetof(struct config, spool_dir)},
	{"Field", set_field, offsetof(struct config, field)},
	{"NodesWriteSummaries", set_switch, offsetof(struct config, nodes_write_summaries)},
	{"Default", set_switch, offsetof(struct config, default_on)},
	{"Partitions", set_selection, offsetof(struct config, partitions)},
	{"Accounts", set_selection, offsetof(struct config, accounts)},
	{"Users", set_selection, offsetof(struct config, users)},
	{"MinNodes", set_count, offsetof(struct config, min_nodes)},
	{"ExcludePrograms", set_names, offsetof(struct config, excluded_programs)},
	{"DenyOptions", set_denied_options, offsetof(struct config, denied_options)},
	{"RecordCommands", set_switch, offsetof(struct config, records_commands)},
	{"PruneAfter", set_age, offsetof(struct config, prune_after_s)},
	{"StallTime", set_stall_time, offsetof(struct config, stall_s)},
	{"StallProgram", set_path, offsetof(struct config, stall_program)},
	{"SlurmBinDir", set_path, offsetof(struct config, slurm_bin_dir)},
	{"Library", set_path, offsetof(struct config, library)},
	{"Reporter", set_path, offsetof(struct config, reporter)},
};

static const struct key *find_key(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (strcasecmp(name, keys[i].name) == 0)
			return &keys[i];
	return NULL;
}

bool config_takes_list(const char *name)
{
	const struct key *key = find_key(name);

	return key && (key->set == set_names || key->set == set_selection ||
		       key->set == set_denied_options);
}

int config_set(struct config *config, const char *name, const char *value, struct error_text *error)
{
	const struct key *key = find_key(name);
	char known[COUNT_OF(keys) * 32];
	char *end = known;

	if (key)
		return key->set((char *)config + key->offset, key->name, value, error);
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		end = stpcpy(stpcpy(end, i ? ", " : ""), keys[i].name);
	return error_printf(error, "unknown key '%.256s'; the keys are %s", name, known);
}
