/* Measures what a process does that its own counters in /proc do not show: the work of its
 * descendants, and its traffic over TCP. This takes a survey of the whole node, so the watcher asks
 * only about ranks that show no other sign of progress (progress_signs.h). */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Each figure counts from some start, and falls when a descendant ends or a socket is closed. */
struct indirect_work {
	double cpu_s;	  /* of the descendants */
	double io_bytes;  /* that the descendants have read and written */
	double tcp_bytes; /* that the sockets of the process and its descendants have carried */
};

/* The node's processes and sockets at one moment. The caller zeroes it, and it is filled in at its
 * first use. */
typedef struct node_survey {
	GHashTable *children;  /* maps a pid to a GArray of the pids of its children */
	GHashTable *tcp_bytes; /* maps a socket's inode to its bytes */
} node_survey_t;

/* Frees what SURVEY holds. */
void node_survey_clear(struct node_survey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(node_survey_t, node_survey_clear)

/* Returns the indirect work of the process PID. What the kernel does not show counts as 0. */
struct indirect_work indirect_work_of(struct node_survey *survey, uint32_t pid);
