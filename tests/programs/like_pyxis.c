/* A SPANK plugin with the name of pyxis and one of its options. Like pyxis, it puts each task in a
 * container in its task_init. The image is a directory. */
#include <sched.h>
#include <slurm/spank.h>
#include <string.h>
#include <unistd.h>

SPANK_PLUGIN(pyxis, 1)

static char *image;

static int note_image(int id, const char *value, int remote)
{
	image = strdup(value);
	return 0;
}

int slurm_spank_init(spank_t spank, int argc, char *argv[])
{
	static struct spank_option option = {"container-image", "PATH", "", 1, 0, note_image};

	spank_option_register(spank, &option);
	return 0;
}

int slurm_spank_task_init(spank_t spank, int argc, char *argv[])
{
	return image && (unshare(CLONE_NEWUSER) < 0 || chroot(image) < 0 || chdir("/") < 0) ? -1
											    : 0;
}
