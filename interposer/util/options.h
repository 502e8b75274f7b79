/* What the plugin, or `mpi-profile run`, has asked of this process. */
#pragma once

#include "interposer/util/base.h"

struct options {
	unsigned depth; /* 1 to RANK_MAX_DEPTH */
	bool takes_samples, keeps_trace;
	bool uses_outer_body; /* calls go through templates/traced.in, for a trace or for their
			       * stacks
			       */
	bool starts_paused;
	bool ignores_pcontrol;
	bool is_silent; /* the job has not asked to be profiled */
	bool is_excluded;
	bool records_command;
};

extern INTERNAL struct options options;

void options_read(void);
