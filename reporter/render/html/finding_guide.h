/* What the pages say about each kind of finding (analysis/findings/kinds.h), apart from any job. */
#pragma once

struct finding_guide {
	const char *kind;
	/* The section of the job's page that has the evidence. Its id follows that of the run. */
	const char *section, *section_title;
	const char *advice; /* whole sentences, for a mail to a user whose jobs often have the
			       finding */
};

/* Returns the guide for KIND. For a kind that is NULL or unknown, all its members are NULL. */
const struct finding_guide *finding_guide_of(const char *kind);
