#include "reporter/codec/rank_file/records.h"

#include "common/rank_regions.h"
#include "common/rank_waiting.h"
#include "reporter/util/intern.h"

const void *rank_record_at(const struct rank_records *records, uint32_t offset, uint16_t kind)
{
	if (offset % RANK_LINE_BYTES || offset >= records->header->used_bytes ||
	    records->kind_at[offset / RANK_LINE_BYTES] != kind)
		return NULL;
	return (const char *)records->header + offset;
}

static bool record_is_valid(const struct rank_record *record)
{
	const struct rank_module *module = (const struct rank_module *)record;
	const struct rank_site *site = (const struct rank_site *)record;

	switch (record->kind) {
	case RANK_RECORD_MODULE:
	case RANK_RECORD_SCRIPT:
		return record->size_bytes > sizeof(*module) && is_terminated(module->id) &&
		       memchr(module->path, '\0', record->size_bytes - sizeof(*module));
	case RANK_RECORD_SITE:
		return record->size_bytes >= sizeof(*site) && is_terminated(site->name) &&
		       g_str_has_prefix(site->name, "MPI_") && site->depth <= RANK_MAX_DEPTH &&
		       site->depth <=
			       1 + (record->size_bytes - sizeof(*site)) / sizeof(struct rank_frame);
	case RANK_RECORD_TRAFFIC:
		return record->size_bytes >= sizeof(struct rank_traffic_table);
	case RANK_RECORD_TIMELINE:
		return record->size_bytes >= sizeof(struct rank_timeline);
	case RANK_RECORD_SIZES:
		return record->size_bytes >= sizeof(struct rank_sizes);
	case RANK_RECORD_CALLERS:
		return record->size_bytes >= sizeof(struct rank_callers);
	case RANK_RECORD_REGION:
		return record->size_bytes >= sizeof(struct rank_region) &&
		       is_terminated(((const struct rank_region *)record)->name);
	default:
		return record->kind != 0;
	}
}

bool rank_records_index(struct rank_records *records, const struct rank_header *header)
{
	uint32_t end = header->used_bytes;

	records->header = header;
	if (end % RANK_LINE_BYTES)
		return false;
	for (uint32_t at = sizeof(*records->header); at < end;) {
		const struct rank_record *record =
			(const void *)((const char *)records->header + at);

		if (record->size_bytes == 0 || record->size_bytes % RANK_LINE_BYTES ||
		    record->size_bytes > end - at || !record_is_valid(record))
			return false;
		records->kind_at[at / RANK_LINE_BYTES] = record->kind;
		at += record->size_bytes;
	}
	return true;
}

bool rank_frame_read(const struct rank_records *records, struct rank_frame frame,
		     struct location *location)
{
	const struct rank_module *module =
		rank_record_at(records, frame.module, RANK_RECORD_MODULE);
	const struct rank_module *script =
		rank_record_at(records, frame.module, RANK_RECORD_SCRIPT);

	*location = (struct location){0};
	if (module) {
		location->module = intern_text(module->path);
		location->module_id = module->id[0] ? intern_text(module->id) : NULL;
		location->offset = frame.offset;
	} else if (script) {
		location->module = location->file = intern_text(script->path);
		location->caller = intern_text(script->id);
		location->offset = location->line = (unsigned)frame.offset;
	}
	return (module || script || frame.module == 0) &&
	       frame.offset <= (script ? INT32_MAX : INT64_MAX);
}

bool rank_site_read_location(const struct rank_records *records, const struct rank_site *site,
			     struct location *location)
{
	return rank_frame_read(records, (struct rank_frame){site->module, site->offset}, location);
}
