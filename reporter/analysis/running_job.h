/* A running job as `mpi-profile top` lists it: what Slurm says of it, and what its nodes do. */
#pragma once

/* Numbers are doubles, for render/columns.h, and NAN if unknown. Strings are interned. */
struct running_job {
	const char *id;
	const char *user;
	double cpus, nodes, elapsed_s;
	/* "running" or "stalled" if an MPI program runs. Otherwise the figures are unknown, and
	 * this says why: "between_runs", "unprofiled", "suspended", "unreachable" or "skipped". */
	const char *state;
	const char *program; /* NULL if unknown */
	double mpi_share;    /* of the ranks' time so far, in the runs that are going on */
	double stalled_s;    /* the longest stall of those runs; 0 if none has stalled */
};
