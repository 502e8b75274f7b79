#include "reporter/store/listing.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "reporter/util/error.h"
#include "reporter/util/files.h"

#define SUFFIX ".json.gz"

#define part_at(parts, index) (&g_array_index(parts, struct part, index))
#define profile_at(listing, index)                                                                 \
	(&g_array_index((listing)->profiles, struct stored_profile, index))

char *part_name(const struct part *part, uint32_t component_id, const char *node)
{
	g_autofree char *node_name = g_uri_escape_string(node, NULL, false);

	return g_strdup_printf("part.%" PRId64 ".%" PRId64 ".%s.%u.%s" SUFFIX, part->start_unix_s,
			       part->end_unix_s, part->is_lead ? "lead" : "rest", component_id,
			       node_name);
}

char *attempt_profile_name(const struct attempt *attempt)
{
	const struct part *first = part_at(attempt->parts, 0);

	for (unsigned i = 0; i < attempt->parts->len; i++)
		if (part_at(attempt->parts, i)->is_profile)
			first = part_at(attempt->parts, i);
	if (first->is_profile && attempt->parts->len == 1)
		return g_strdup(first->name);
	return g_strdup_printf("profile.%" PRId64 ".%u" SUFFIX, first->start_unix_s,
			       attempt->parts->len);
}

char *compacted_profile_name(const struct part *first)
{
	if (first->is_profile)
		return g_strdup(first->name);
	return g_strdup_printf("profile.%" PRId64 ".0.%" PRId64 SUFFIX, first->start_unix_s,
			       first->end_unix_s);
}

const struct part *part_starting_at(const GArray *parts, int64_t start_unix_s)
{
	const struct part *found = NULL;

	for (unsigned i = 0; i < parts->len; i++)
		if (part_at(parts, i)->start_unix_s == start_unix_s &&
		    (!found || part_at(parts, i)->is_profile))
			found = part_at(parts, i);
	return found;
}

static bool parse_number(const char *text, int64_t *number)
{
	return g_ascii_string_to_signed(text, 10, 0, INT64_MAX / 2, number, NULL);
}

static void add_profile_as_part(struct job_listing *listing, int64_t start_unix_s,
				int64_t end_unix_s, const char *name)
{
	struct part part = {start_unix_s, end_unix_s, .is_lead = true, .is_profile = true,
			    .name = name};

	g_array_append_val(listing->parts, part);
}

static void list_file(struct job_listing *listing, const char *name)
{
	g_auto(GStrv) words = g_strsplit(name, ".", 5);
	int64_t first;
	int64_t second;

	if (!g_str_has_suffix(name, SUFFIX) || g_strv_length(words) < 5 ||
	    !parse_number(words[1], &first) || !parse_number(words[2], &second))
		return;
	name = g_intern_string(name);
	if (strcmp(words[0], "part") == 0)
		g_array_append_vals(listing->parts,
				    &(struct part){first, second,
						   .is_lead = strcmp(words[3], "lead") == 0,
						   .name = name},
				    1);
	else if (strcmp(words[0], "profile") == 0 && second > 0)
		g_array_append_vals(listing->profiles,
				    &(struct stored_profile){first, (unsigned)second, name}, 1);
	else if (strcmp(words[0], "profile") == 0 && parse_number(words[3], &second))
		add_profile_as_part(listing, first, second, name);
}

static const struct stored_profile *profile_starting_at(const struct job_listing *listing,
							int64_t start_unix_s)
{
	for (unsigned i = 0; i < listing->profiles->len; i++)
		if (profile_at(listing, i)->start_unix_s == start_unix_s)
			return profile_at(listing, i);
	return NULL;
}

static time_t time_of(const struct stored_job *job, const struct part *part)
{
	g_autofree char *path = store_path(job, part->name);
	struct stat file;

	return lstat(path, &file) == 0 ? file.st_mtime : 0;
}

/* A part is obsolete if a compacted profile already holds it. The file times tell: a part that is
 * not in that profile came at least a day after the profile was written. */
static bool is_obsolete(const struct stored_job *job, const GArray *compacted,
			const struct part *part)
{
	for (unsigned i = 0; i < compacted->len && !part->is_profile; i++)
		if (part_overlaps(part_at(compacted, i), part) &&
		    time_of(job, part) <= time_of(job, part_at(compacted, i)))
			return true;
	return false;
}

/* Sets the obsolete parts apart, and lists profiles as parts if no part is left. */
static void classify(const struct stored_job *job, struct job_listing *listing)
{
	g_autoptr(GArray) compacted = array_new(struct part);

	array_for_each(const struct part, part, listing->parts) {
		/* A compacted profile that has been merged again has late parts, which must be kept
		 * even if a copy of the store has lost the file times. */
		if (part->is_profile && !profile_starting_at(listing, part->start_unix_s))
			g_array_append_vals(compacted, part, 1);
	}
	for (unsigned i = listing->parts->len; i-- > 0;) {
		if (is_obsolete(job, compacted, part_at(listing->parts, i))) {
			g_array_append_vals(listing->obsolete, part_at(listing->parts, i), 1);
			g_array_remove_index(listing->parts, i);
		}
	}
	if (listing->parts->len > 0)
		return;
	/* Somebody has removed the parts by hand. */
	array_for_each(const struct stored_profile, profile, listing->profiles)
		if (!part_starting_at(listing->parts, profile->start_unix_s))
			add_profile_as_part(listing, profile->start_unix_s, profile->start_unix_s,
					    profile->name);
	g_array_set_size(listing->profiles, 0);
}

struct job_listing *job_listing_read(const struct stored_job *job, GError **error)
{
	g_autofree char *path = store_path(job, NULL);
	g_autoptr(GPtrArray) names = NULL;
	struct job_listing *listing;

	if (!store_check_user(job, error))
		return NULL;
	if (!files_look_up(path, NULL)) {
		if (errno == EACCES)
			fail(error,
			     "job %u is another user's; only its owner and the store's group "
			     "may see its profile",
			     job->id);
		else
			(errno == ENOENT ? no_profile : fail)(error, "cannot find %s: %m", path);
		return NULL;
	}
	names = files_list(path, "p", error);
	if (!names)
		return NULL;
	listing = g_new(struct job_listing, 1);
	listing->parts = array_new(struct part);
	listing->obsolete = array_new(struct part);
	listing->profiles = array_new(struct stored_profile);
	for (unsigned i = 0; i < names->len; i++)
		list_file(listing, names->pdata[i]);
	classify(job, listing);
	return listing;
}

void job_listing_free(struct job_listing *listing)
{
	g_array_unref(listing->parts);
	g_array_unref(listing->obsolete);
	g_array_unref(listing->profiles);
	g_free(listing);
}

bool job_listing_is_merged(const struct job_listing *listing)
{
	size_t held = 0;

	for (unsigned i = 0; i < listing->profiles->len; i++)
		held += profile_at(listing, i)->part_count;
	array_for_each(const struct part, part, listing->parts)
		held += part->is_profile && !profile_starting_at(listing, part->start_unix_s);
	return held == listing->parts->len;
}

const char *job_listing_latest(const struct job_listing *listing)
{
	int64_t latest_unix_s = -1;
	const char *name = NULL;

	array_for_each(const struct part, part, listing->parts) {
		const struct stored_profile *profile =
			profile_starting_at(listing, part->start_unix_s);

		if (part->start_unix_s > latest_unix_s && (profile || part->is_profile)) {
			latest_unix_s = part->start_unix_s;
			name = profile ? profile->name : part->name;
		}
	}
	return job_listing_is_merged(listing) ? name : NULL;
}
