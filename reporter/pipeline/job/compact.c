#include "reporter/pipeline/job/compact.h"

#include <stdio.h>

#include "reporter/store/listing.h"
#include "reporter/store/profile_file.h"
#include "reporter/store/queue.h"
#include "reporter/util/error.h"
#include "reporter/util/files.h"

enum {
	KEEP_PARTS_S = 24 * 3600
};

static void remove_parts(const char *directory, const GArray *parts)
{
	for (unsigned i = 0; i < parts->len; i++)
		if (!g_array_index(parts, struct part, i).is_profile)
			files_remove(directory, g_array_index(parts, struct part, i).name);
}

/* Removes the leases and half-written files of processes that were killed. */
static void remove_leftovers(const char *directory)
{
	g_autoptr(GPtrArray) names = files_list(directory, "", NULL);

	for (unsigned i = 0; names && i < names->len; i++)
		if (g_regex_match_simple("^lock\\.\\d+$|^p.*\\.json\\.gz\\.\\w{6}$",
					 names->pdata[i], G_REGEX_RAW, 0))
			files_remove(directory, names->pdata[i]);
}

/* The new name makes all the profile's parts obsolete in one atomic step. A damaged profile is
 * removed instead, so that it is merged again. */
static bool rename_as_compacted(const struct stored_job *job, const struct job_listing *listing,
				const struct stored_profile *stored)
{
	const struct part *first = part_starting_at(listing->parts, stored->start_unix_s);
	g_autofree char *path = store_path(job, stored->name);
	g_autofree char *new_name = first ? compacted_profile_name(first) : NULL;
	g_autofree char *new_path = store_path(job, new_name);
	g_autoptr(GError) failure = NULL;
	g_autoptr(profile_t) profile = profile_file_load(path, job->uid, &failure);

	if (error_is(failure, REPORTER_ERROR_DAMAGED))
		remove(path);
	return first && profile && rename(path, new_path) == 0;
}

static bool compact_job(const struct stored_job *job)
{
	g_autoptr(GError) failure = NULL;
	g_autoptr(job_listing_t) listing = job_listing_read(job, &failure);
	g_autofree char *directory = store_path(job, NULL);

	if (!listing)
		return error_is(failure, REPORTER_ERROR_NO_PROFILE);
	remove_parts(directory, listing->obsolete);
	if (!job_listing_is_merged(listing))
		return false;
	for (unsigned i = 0; i < listing->profiles->len; i++)
		if (!rename_as_compacted(
			    job, listing,
			    &g_array_index(listing->profiles, struct stored_profile, i)))
			return false;
	remove_parts(directory, listing->parts);
	remove_leftovers(directory);
	return true;
}

void compact_jobs(const struct stored_job *job)
{
	g_autoptr(GArray) entries = queue_list(job, QUEUE_DONE);

	array_for_each(const struct queue_entry, entry, entries) {
		struct stored_job done = *job;

		done.id = entry->job_id;
		if (entry->age_s >= KEEP_PARTS_S &&
		    (compact_job(&done) || queue_add(&done, QUEUE_TODO, NULL)))
			queue_remove(&done, QUEUE_DONE);
	}
}
