/* The layout of a node's spool, which the plugin makes and the reporter empties.
 *
 *   SpoolDir/job.ID/          root's; its modification time is when the job began on this node
 *   SpoolDir/job.ID/ranks/    the user's; holds the rank files
 *
 * The user can neither rename nor replace either directory, so root may trust their owner and
 * the outer one's time. It trusts nothing inside. */
#pragma once

#define SPOOL_JOB_FORMAT "job.%u"
#define SPOOL_RANKS_NAME "ranks"
