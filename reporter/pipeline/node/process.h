/* A rank's process, as /proc shows it. */
#pragma once

#include "common/rank_file.h"

/* The start of a rank file. */
struct rank_head {
	struct rank_header header;
	struct rank_process process; /* if the header has RANK_HAS_PROCESS */
};

/* The letter of its state, such as 'R' or 'T'. 0 if it has ended, or is not one that we can see. */
char process_state(const struct rank_head *head);

/* The file that tells whether its cgroup is frozen, or NULL. The caller frees it. */
char *process_freezer_path(const struct rank_head *head);

bool process_freezer_is_frozen(const char *freezer_path);
