/* pyxis, a plugin that moves each task into a container just before it starts.
 *
 * Plugins are called in the order of plugstack.conf. If pyxis comes first, we see what the
 * container has. If we do, we cannot know whether it will have the library, and must not preload
 * it. */
#pragma once

#include <slurm/spank.h>
#include <stdbool.h>

/* Call in slurmstepd's init: afterwards, Slurm takes the options out of the job's environment. */
void container_note_request(spank_t spank);

/* In a task: whether the step has asked for a container that the task is not in yet. */
bool container_is_still_ahead(void);
