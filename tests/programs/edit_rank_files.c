/* edit_rank_files CHANGE FILE... changes rank files as no rank would:
 *   a number   sets the wall clock of their traces back by that many seconds
 *   locked     makes them claim that their mappings hold locks */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/rank_sections.h"

static void set_clock_back(void *file, uint64_t seconds)
{
	const struct rank_header *header = file;

	for (size_t at = sizeof(*header); at < header->used_bytes;) {
		const struct rank_sections *sections = (const void *)((char *)file + at);

		if (sections->record.kind == RANK_RECORD_SECTIONS)
			((struct rank_trace *)((char *)file + sections->trace))->origin_unix_ns -=
				seconds * 1000000000;
		at += sections->record.size_bytes;
	}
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
			set_clock_back(file, strtoull(argv[1], NULL, 10));
	}
	return 0;
}
