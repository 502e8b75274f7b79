#include "reporter/slurm/sacct.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "reporter/slurm/client.h"
#include "reporter/slurm/installation.h"
#include "reporter/util/error.h"
#include "reporter/util/files.h"
#include "reporter/util/log.h"
#include "reporter/util/subprocess.h"

#define FORMAT                                                                                     \
	"--format=JobID,Cluster,User,Account,Partition,JobName,State,Start,End,ElapsedRaw,"        \
	"AllocTRES,NodeList,SystemComment,AdminComment"

enum {
	CHUNK_BYTES = 64 * 1024,
	PROGRESS_MS = 200,
};

struct call {
	struct sacct_reader *reader;
	/* sacct escapes nothing, so each field ends in a random delimiter, which no job's name can
	 * have foreseen. */
	char delimiter[16];
	int messages_fd;
	GPid pid;
	int output_fd;
	uint64_t row_count;
};

static bool start(struct call *call, const char *const options[], GError **error)
{
	g_autofree char *delimiter = g_strconcat("--delimiter=", call->delimiter, NULL);
	const char *const fixed[] = {"-npXD", FORMAT, delimiter, NULL};
	g_autofree const char **arguments = subprocess_join(fixed, options);
	g_auto(GStrv) environment = client_environment();
	struct subprocess sacct = {installation_command("sacct"), arguments, environment,
				   .ends_with_us = true, .stderr_fd = call->messages_fd};

	return subprocess_start(&sacct, &call->pid, NULL, &call->output_fd, error);
}

/* Passes on the row that TEXT starts with, and returns its end. Returns NULL if the row is not all
 * there yet. */
static char *take_row(struct call *call, char *text, const char *limit)
{
	size_t length = strlen(call->delimiter);
	char *fields[SACCT_FIELD_COUNT + 1] = {text};

	for (int i = 0; i < SACCT_FIELD_COUNT; i++) {
		char *end = memmem(fields[i], (size_t)(limit - fields[i]), call->delimiter, length);

		if (!end || end + length == limit)
			return NULL;
		fields[i + 1] = end + length;
	}
	for (int i = 1; i <= SACCT_FIELD_COUNT; i++)
		*(fields[i] - length) = '\0';
	call->row_count++;
	call->reader->take_row(fields, call->reader->data);
	return fields[SACCT_FIELD_COUNT] + 1; /* after the newline */
}

/* Returns whether the output has ended with a whole row. */
static bool read_rows(struct call *call)
{
	g_autoptr(GString) text = g_string_new(NULL);
	int64_t progress_us = g_get_monotonic_time();
	char chunk[CHUNK_BYTES];

	for (;;) {
		ssize_t length;
		char *rest;

		if (call->reader->show_progress &&
		    g_get_monotonic_time() - progress_us >= (int64_t)PROGRESS_MS * 1000) {
			call->reader->show_progress(call->row_count);
			progress_us = g_get_monotonic_time();
		}
		if (poll(&(struct pollfd){.fd = call->output_fd, .events = POLLIN}, 1,
			 PROGRESS_MS) <= 0)
			continue;
		length = read(call->output_fd, chunk, sizeof(chunk));
		if (length <= 0)
			return length == 0 && text->len == 0;
		rest = g_string_append_len(text, chunk, length)->str;
		for (char *next; (next = take_row(call, rest, text->str + text->len));)
			rest = next;
		g_string_erase(text, 0, rest - text->str);
	}
}

/* Returns sacct's errors as one line. Its other messages that start with "sacct: " are only
 * information. */
static char *sacct_errors(const struct call *call)
{
	char bytes[CHUNK_BYTES];
	ssize_t length = pread(call->messages_fd, bytes, sizeof(bytes), 0);
	g_autofree char *messages = g_strndup(bytes, (size_t)MAX(length, 0));
	g_auto(GStrv) lines = g_strsplit(messages, "\n", -1);
	GString *text = g_string_new(NULL);

	for (char **line = lines; *line; line++) {
		const char *message = *line;

		if (g_str_has_prefix(message, "sacct: error: ") ||
		    g_str_has_prefix(message, "sacct: fatal: "))
			message += strlen("sacct: error: ");
		else if (!message[0] || g_str_has_prefix(message, "sacct: "))
			continue;
		g_string_append_printf(text, "%s%s", text->len ? "; " : "", message);
	}
	return g_string_free(text, false);
}

static bool await_end(struct call *call, bool is_whole, GError **error)
{
	g_autofree char *errors = NULL;
	int status = -1;

	close(call->output_fd);
	waitpid(call->pid, &status, 0);
	errors = sacct_errors(call);
	if (status != 0)
		return fail(error, "sacct has failed: %s%s", errors[0] ? errors : "it was killed",
			    call->reader->advice ? call->reader->advice : "");
	if (!is_whole)
		return fail(error, "cannot understand what sacct has printed%s%s",
			    errors[0] ? ": " : "", errors);
	if (errors[0])
		log_note("sacct says: %s", errors);
	return true;
}

bool sacct_read(const char *const options[], struct sacct_reader *reader, GError **error)
{
	auto_close int messages_fd = memfd_create("sacct", MFD_CLOEXEC);
	struct call call = {.reader = reader, .messages_fd = messages_fd};

	if (call.messages_fd < 0)
		return fail(error, "cannot make a file for sacct's messages: %m");
	g_snprintf(call.delimiter, sizeof(call.delimiter), "\037%08x", g_random_int());
	signal(SIGCHLD, SIG_DFL);
	return start(&call, options, error) && await_end(&call, read_rows(&call), error);
}
