/* The callbacks of the SPANK plugin. Each picks the handlers (handlers.h) for the process that
 * Slurm has loaded the plugin into.
 *
 * All of them report success whatever happened: an error would fail the job or drain the node. */
#include <slurm/spank.h>

#include "spank-plugin/container.h"
#include "spank-plugin/handlers.h"
#include "spank-plugin/request.h"

SPANK_PLUGIN(mpi_profile, 1)

int slurm_spank_init(spank_t spank, int argc, char *argv[])
{
	spank_context_t context = spank_context();

	if (context == S_CTX_LOCAL || context == S_CTX_ALLOCATOR || context == S_CTX_REMOTE)
		request_register_options(spank, argc, argv);
	if (context == S_CTX_REMOTE)
		container_note_request(spank);
	return ESPANK_SUCCESS;
}

int slurm_spank_init_post_opt(spank_t spank, int argc, char *argv[])
{
	if (spank_context() == S_CTX_LOCAL || spank_context() == S_CTX_ALLOCATOR) {
		client_clean_environment();
		report_claim();
	}
	if (spank_context() == S_CTX_ALLOCATOR)
		allocator_submit(spank);
	else if (spank_context() == S_CTX_REMOTE)
		step_prepare(spank, argc, argv);
	return ESPANK_SUCCESS;
}

int slurm_spank_local_user_init(spank_t spank, int argc, char *argv[])
{
	report_note_step(spank);
	return ESPANK_SUCCESS;
}

int slurm_spank_task_init(spank_t spank, int argc, char *argv[])
{
	step_start_task(spank);
	return ESPANK_SUCCESS;
}

int slurm_spank_task_exit(spank_t spank, int argc, char *argv[])
{
	step_end_task(spank);
	return ESPANK_SUCCESS;
}

int slurm_spank_exit(spank_t spank, int argc, char *argv[])
{
	if (spank_context() == S_CTX_ALLOCATOR)
		allocator_exit();
	if (spank_context() == S_CTX_LOCAL)
		report_print_for_srun();
	if (spank_context() == S_CTX_REMOTE) {
		step_exit();
		epilog_run_in_extern_step(spank, argc, argv);
	}
	return ESPANK_SUCCESS;
}

int slurm_spank_job_epilog(spank_t spank, int argc, char *argv[])
{
	epilog_run(spank, argc, argv);
	return ESPANK_SUCCESS;
}
