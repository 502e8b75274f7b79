/* edit_rank_files CHANGE FILE... changes rank files as no rank would:
 *   a number   sets the wall clock of their traces back by that many seconds
 *   untraced   empties their traces
 *   drifting   makes the counter of their excerpts run ahead, and a ten-thousandth too fast
 *   locked     makes them claim that their mappings hold locks */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/rank_sections.h"
#include "common/rank_waiting.h"

static void change_trace(struct rank_trace *trace, const char *change)
{
	if (strcmp(change, "untraced") == 0)
		trace->next = 0;
	trace->origin_unix_ns -= strtoull(change, NULL, 10) * 1000000000;
}

static void drift(struct rank_excerpt *excerpt, uint64_t origin_ticks)
{
	for (uint64_t *word = excerpt->words; word < excerpt->words + excerpt->word_count; word++) {
		if (*word & RANK_EXCERPT_LINK)
			continue;
		*word += UINT32_MAX + (*word - origin_ticks) / 10000;
		word++;
	}
}

static void change_records(char *file, const char *change)
{
	struct rank_header *header = (void *)file;

	for (size_t at = sizeof(*header); at < header->used_bytes;) {
		struct rank_record *record = (void *)(file + at);

		if (record->kind == RANK_RECORD_SECTIONS)
			change_trace((void *)(file + ((struct rank_sections *)record)->trace),
				     change);
		if (record->kind == RANK_RECORD_EXCERPT && strcmp(change, "drifting") == 0)
			drift((void *)record, header->start.ticks);
		at += record->size_bytes;
	}
	if (header->checksum)
		header->checksum = rank_file_checksum(header);
}

int main(int argc, char **argv)
{
	for (int i = 2; i < argc; i++) {
		int fd = open(argv[i], O_RDWR);
		void *file = mmap(NULL, (size_t)lseek(fd, 0, SEEK_END), PROT_READ | PROT_WRITE,
				  MAP_SHARED, fd, 0);

		if (file == MAP_FAILED)
			return 1;
		if (strcmp(argv[1], "locked") == 0)
			((struct rank_header *)file)->flags |= RANK_HOLDS_LOCK;
		else
			change_records(file, argv[1]);
	}
	return 0;
}
