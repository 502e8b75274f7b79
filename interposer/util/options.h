/* The settings that our SPANK plugin, or `mpi-profile run`, has given this process through its
 * environment. common/task_env.h names the variables. util/base.h explains INTERNAL. */
#pragma once

#include "interposer/util/base.h"

struct options {
	unsigned depth; /* how many stack frames tell callers of MPI apart: 1 to RANK_MAX_DEPTH */
	bool takes_samples, keeps_trace; /* the options `sample` and `trace` */
	/* Calls go through wrappers/templates/traced.in, for a trace or for a depth above 1. */
	bool uses_outer_body;
	bool starts_paused;    /* nothing is measured until MPI_Pcontrol(1) */
	bool ignores_pcontrol; /* MPI_Pcontrol has no effect; set together with is_silent */
	bool is_silent;	       /* the job has not asked to be profiled, so it gets no messages */
	bool is_excluded;      /* the administrator has excluded this program from profiling */
	bool records_command;  /* the profile may hold the program's arguments */
	bool has_regions;      /* the option `regions` */
	unsigned stall_ms;     /* the option `stall`, or 0; the watcher acts on this and the next */
	bool cancels;	       /* the option `cancel` */
};

/* The settings in force. They are all zero until options_read() has run. */
extern INTERNAL struct options options;

/* Fills in `options` from the environment, including -k (the depth) and -o (start paused) in MPIP,
 * the variable of the profiler mpiP. MPIP is ignored in a job that has not asked to be profiled.
 * This function is called once, when MPI has first started. */
void options_read(void);
