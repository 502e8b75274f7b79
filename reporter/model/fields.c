#include "reporter/model/fields.h"

#include <glib.h>

#define MERGED(rule, a, b)                                                                         \
	((rule) == MERGE_SUM   ? (a) + (b)                                                         \
	 : (rule) == MERGE_MIN ? MIN(a, b)                                                         \
	 : (rule) == MERGE_MAX ? MAX(a, b)                                                         \
			       : (b))

/* With any other RULE than a sum, a minimum or a maximum, MORE replaces SUM. */
static void merge_value(const struct field *field, enum field_merge rule, void *sum,
			const void *more)
{
	uint64_t integer;

	switch (field->type) {
	case FIELD_FLAG:
		*(bool *)sum = MERGED(rule, *(bool *)sum, *(const bool *)more);
		break;
	case FIELD_NUMBER:
		integer = MERGED(rule, (uint64_t) * (uint32_t *)sum, *(const uint32_t *)more);
		*(uint32_t *)sum = (uint32_t)MIN(integer, field_max_integer(field));
		break;
	case FIELD_COUNT:
		integer = MERGED(rule, *(uint64_t *)sum, *(const uint64_t *)more);
		*(uint64_t *)sum = MIN(integer, field_max_integer(field));
		break;
	case FIELD_REAL:
		*(double *)sum = MERGED(rule, *(double *)sum, *(const double *)more);
		break;
	default:
		if (rule != MERGE_MAX ||
		    g_strcmp0(*(const char *const *)more, *(const char **)sum) > 0)
			*(const char **)sum = *(const char *const *)more;
	}
}

/* NOLINTNEXTLINE(misc-no-recursion): only as deep as the tables are nested */
void fields_merge(const struct record_type *type, void *sum, const void *more,
		  bool more_has_lowest_rank)
{
	/* Going backwards lets is_known() see the earlier fields as they were before the merge. */
	for (size_t i = type->field_count; i-- > 0;) {
		const struct field *field = &type->fields[i];
		void *member = (char *)sum + field->offset;
		const void *other = (const char *)more + field->offset;
		enum field_merge rule = field->merge;

		if (field->embedded)
			fields_merge(field->embedded, member, other, more_has_lowest_rank);
		if (rule == MERGE_NONE || (rule == MERGE_LOWEST_RANK && !more_has_lowest_rank) ||
		    (field->is_known && !field->is_known(more)))
			continue;
		merge_value(field, !field->is_known || field->is_known(sum) ? rule : MERGE_NONE,
			    member, other);
	}
}
