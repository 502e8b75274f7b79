#include "spank-plugin/container.h"

#include <sys/stat.h>

#include "spank-plugin/job_env.h"

static bool is_requested;
static struct stat hosts_root;

void container_note_request(spank_t spank)
{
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
		stat("/", &hosts_root);
}

bool container_is_still_ahead(void)
{
	struct stat root;

	return is_requested && stat("/", &root) == 0 && root.st_dev == hosts_root.st_dev &&
	       root.st_ino == hosts_root.st_ino;
}
