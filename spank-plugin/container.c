#include "spank-plugin/container.h"

#include <sys/stat.h>

#include "spank-plugin/job_env.h"

static bool is_requested;
static struct stat host_root;

void container_note_request(spank_t spank)
{
	/* Slurm forwards the options of srun and of sbatch under different names, and pyxis also
	 * reads variables of its own. */
	static const char *const names[] = {
		"_SLURM_SPANK_OPTION_pyxis_container_image",
		"_SLURM_SPANK_OPTION_pyxis_container_name",
		"SLURM_SPANK__SLURM_SPANK_OPTION_pyxis_container_image",
		"SLURM_SPANK__SLURM_SPANK_OPTION_pyxis_container_name",
		"PYXIS_CONTAINER_IMAGE",
		"PYXIS_CONTAINER_NAME",
	};

	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++)
		is_requested |= job_env_get(spank, names[i]) != NULL;
	if (is_requested)
		stat("/", &host_root);
}

bool container_is_pending(void)
{
	struct stat root;

	return is_requested && stat("/", &root) == 0 && root.st_dev == host_root.st_dev &&
	       root.st_ino == host_root.st_ino;
}
