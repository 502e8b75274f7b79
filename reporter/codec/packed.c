#include "reporter/codec/packed.h"

static uint64_t above(const GArray *rows, unsigned width, unsigned index)
{
	return index < width ? 0 : g_array_index(rows, uint64_t, index - width);
}

char *packed_text(const GArray *rows, unsigned width)
{
	g_autoptr(GString) bytes = g_string_new(NULL);

	for (unsigned i = 0; i < rows->len; i++) {
		uint64_t step = g_array_index(rows, uint64_t, i) - above(rows, width, i);
		uint64_t rest = step << 1 ^ -(step >> 63);

		for (; rest >= 0x80; rest >>= 7)
			g_string_append_c(bytes, (char)(rest | 0x80));
		g_string_append_c(bytes, (char)rest);
	}
	return g_base64_encode((const unsigned char *)bytes->str, bytes->len);
}

GArray *packed_parse(const char *text, unsigned width)
{
	size_t length = 0;
	g_autofree unsigned char *bytes = text ? g_base64_decode(text, &length) : NULL;
	g_autoptr(GArray) rows = packed_rows_new();
	uint64_t number = 0;
	unsigned shift = 0;

	for (size_t i = 0; i < length && shift < 64; i++) {
		number |= (uint64_t)(bytes[i] & 0x7f) << shift;
		shift += 7;
		if (bytes[i] & 0x80)
			continue;
		number = above(rows, width, rows->len) + (number >> 1 ^ -(number & 1));
		g_array_append_val(rows, number);
		number = shift = 0;
	}
	return text && shift == 0 && rows->len % width == 0 ? g_steal_pointer(&rows) : NULL;
}
