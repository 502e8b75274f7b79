/* From the parts in the store to the profile, and to the summary in the job's accounting record. */
#pragma once

#include "common/config.h"
#include "reporter/collect/child.h"
#include "reporter/store/store.h"

struct finish {
	struct stored_job job;
	struct user user;
	enum config_field field;
};

/* For a node that has left its part. Returns false at once if another node is about to finish the
 * job. Otherwise it pauses for the other nodes' parts, and the caller must then call finish_job().
 */
bool finish_is_ours(const struct finish *finish);

/* Writes the profile and then the summary, again if parts arrive meanwhile. Tries for about
 * PATIENCE_S while accounting is down or has not seen the job end. Safe to run twice at once. */
bool finish_job(const struct finish *finish, int patience_s, GError **error);
