/* Detects that pyxis is going to move a task into a container after our plugin has run. pyxis is
 * the SPANK plugin behind `srun --container-image`.
 *
 * Slurm calls plugins in the order of plugstack.conf. If pyxis comes first, the task is already in
 * its container when we run, and we can check that the library which we preload is readable there.
 * If we come first, we cannot know whether the container will have the library, and must not
 * preload it. */
#pragma once

#include <slurm/spank.h>
#include <stdbool.h>

/* Remembers whether the step has asked pyxis for a container. Call it from slurm_spank_init() in
 * slurmstepd, because Slurm later removes the options from the job's environment. */
void container_note_request(spank_t spank);

/* In a task, returns true if the step has asked for a container but the task still has the host's
 * root directory. The result is false unless container_note_request() has run in the task's
 * slurmstepd. */
bool container_is_pending(void);
