#include "reporter/model/frames.h"

void frames_clear(struct frames *frames)
{
	for (uint32_t i = 0; i < frames_count(frames); i++)
		g_clear_pointer(&frames_at(frames, i)->locations, g_array_unref);
	g_clear_pointer(&frames->list, g_array_unref);
	g_clear_pointer(&frames->number_by_key, g_hash_table_unref);
}

uint32_t frames_add(struct frames *frames, const char *name, GArray *locations)
{
	g_autofree char *address =
		locations ? location_address_key(stack_frame(locations, 0)) : NULL;
	g_autofree char *key = g_strjoin(" ", name ? name : "", address, NULL);
	void *number;

	if (!frames->list) {
		frames->list = array_new(struct frame);
		frames->number_by_key =
			g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	}
	if (g_hash_table_lookup_extended(frames->number_by_key, key, NULL, &number)) {
		g_clear_pointer(&locations, g_array_unref);
		return GPOINTER_TO_UINT(number);
	}
	g_hash_table_insert(frames->number_by_key, g_steal_pointer(&key),
			    GUINT_TO_POINTER(frames->list->len));
	g_array_append_vals(frames->list, &(struct frame){name, locations}, 1);
	return frames->list->len - 1;
}

uint32_t *frames_merge(struct frames *sum, const struct frames *more)
{
	uint32_t *numbers = g_new(uint32_t, frames_count(more));

	for (uint32_t i = 0; i < frames_count(more); i++) {
		const struct frame *frame = frames_at(more, i);

		numbers[i] = frames_add(sum, frame->name,
					frame->locations ? g_array_ref(frame->locations) : NULL);
	}
	return numbers;
}
