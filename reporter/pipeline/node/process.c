#include "reporter/pipeline/node/process.h"

#include <glib.h>
#include <stdlib.h>

#include "common/cgroup.h"
#include "common/name_list.h"
#include "common/small_file.h"

enum {
	THREAD_FILE_BYTES = 512
};

static uint64_t own_pid_namespace(void)
{
	static struct stat found;

	if (!found.st_ino)
		stat("/proc/self/ns/pid", &found);
	return found.st_ino;
}

struct process_stat process_stat_of(uint32_t pid)
{
	char text[THREAD_FILE_BYTES];
	char path[32];

	g_snprintf(path, sizeof(path), "/proc/%u/stat", pid);
	small_file_read(path, text, sizeof(text));
	return process_stat_parse(text);
}

char process_state(const struct rank_head *head)
{
	struct process_stat found;

	if (!rank_process_of(&head->header) || head->process.pid_namespace != own_pid_namespace())
		return 0;
	found = process_stat_of(head->process.pid);
	if (found.start_time != head->process.start_time || strchr("ZX", found.state))
		return 0;
	return found.state;
}

char *process_freezer_path(const struct rank_head *head)
{
	struct cgroup cgroups[CGROUP_MAX_HIERARCHIES];
	int count = cgroup_read((pid_t)head->process.pid, cgroups);
	char path[PATH_MAX];

	/* A host may have both cgroup v1 and v2, and Slurm then uses v1. */
	for (int i = 0; i < count; i++)
		if (name_list_has(cgroups[i].controllers, "freezer") &&
		    cgroup_file(&cgroups[i], "freezer.state", path, sizeof(path)))
			return g_strdup(path);
	for (int i = 0; i < count; i++)
		if (!cgroups[i].controllers[0] &&
		    cgroup_file(&cgroups[i], "cgroup.events", path, sizeof(path)))
			return g_strdup(path);
	return NULL;
}

bool process_freezer_is_frozen(const char *freezer_path)
{
	g_autofree char *text = NULL;

	return freezer_path && g_file_get_contents(freezer_path, &text, NULL, NULL) &&
	       (strstr(text, "FROZEN") || strstr(text, "frozen 1"));
}

static const char *read_main_thread(const struct rank_head *head, const char *name,
				    char text[THREAD_FILE_BYTES])
{
	char path[64];

	g_snprintf(path, sizeof(path), "/proc/%u/task/%u/%s", head->process.pid,
		   head->usage.usage.main_tid, name);
	small_file_read(path, text, THREAD_FILE_BYTES);
	return text;
}

struct process_stat process_stat_of_main_thread(const struct rank_head *head)
{
	char text[THREAD_FILE_BYTES];

	return process_stat_parse(read_main_thread(head, "stat", text));
}

static bool reads_or_writes(long call)
{
	static const long calls[] = {SYS_read,	SYS_write,    SYS_pread64, SYS_pwrite64,
				     SYS_readv, SYS_writev,   SYS_preadv,  SYS_pwritev,
				     SYS_fsync, SYS_fdatasync};

	for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
		if (calls[i] == call)
			return true;
	return false;
}

/* The file itself is not examined, since its server may hang, and we with it. So a FIFO is known
 * only by the kernel function that waits for it. */
static bool is_plain_file(const struct rank_head *head, unsigned long fd)
{
	g_autofree char *link = g_strdup_printf("/proc/%u/fd/%lu", head->process.pid, fd);
	g_autofree char *path = g_file_read_link(link, NULL);
	char text[THREAD_FILE_BYTES];

	return path && path[0] == '/' && !g_str_has_prefix(path, "/dev/") &&
	       !strstr(read_main_thread(head, "wchan", text), "pipe");
}

/* Most file systems wait uninterruptibly, which is the state D, or I if the wait is not to count as
 * load. So do device drivers, in ioctl(). Some, such as FUSE, wait in the ordinary state S, and are
 * known only by the system call. Where Yama restricts ptrace, that call is hidden from us. */
bool process_is_blocked(const struct rank_head *head, char state, bool *on_file)
{
	char text[THREAD_FILE_BYTES];
	char *arguments;
	long call;

	if (state != 'D' && state != 'I' && state != 'S')
		return false;
	call = strtol(read_main_thread(head, "syscall", text), &arguments, 10);
	if (arguments == text)
		call = -1;
	if (state == 'S' && g_str_has_prefix(text, "running"))
		return false;
	*on_file = state == 'S' ? reads_or_writes(call) &&
					  is_plain_file(head, strtoul(arguments, NULL, 16))
				: call != SYS_ioctl;
	return true;
}

bool process_is_in_read_or_write(const struct rank_head *head)
{
	char text[THREAD_FILE_BYTES];

	if (g_ascii_isdigit(read_main_thread(head, "syscall", text)[0]))
		return reads_or_writes(strtol(text, NULL, 10));
	return strstr(read_main_thread(head, "wchan", text), "pipe");
}
