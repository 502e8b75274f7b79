/* Why a job lost time, and what to do about it: docs/user/findings.md has the rules. */
#pragma once

#include "reporter/model/profile.h"

enum {
	MAX_FINDINGS = 5
};

#define FINDING_OF_NO_RUN UINT_MAX

/* All text is printable. */
struct finding {
	const char *kind;
	char *evidence;
	char *next_step;
	double lost_core_s;
	double share;	    /* that, of the core time of all the job's runs */
	unsigned run_index; /* of the run that the evidence is from, or FINDING_OF_NO_RUN */
	const char *call;   /* the function that it names, at that place; or NULL */
	struct location location;
	GArray *ranges; /* the ranks that it names, or NULL */
};

/* An array of struct finding, by falling loss. PROFILE is sorted. */
GPtrArray *findings_of(const struct profile *profile);

#define findings_at(findings, index) ((struct finding *)(findings)->pdata[index])

/* The ranges of the ranks that wait by design, and that the findings leave out. */
GArray *findings_servers(const struct run *run);

/* The advice to rerun with call stacks, if one function makes nearly all of RUN's MPI calls and
 * they take a noticeable time. Else NULL. */
char *findings_wrapper_advice(const struct run *run);
