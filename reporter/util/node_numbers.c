#include "reporter/util/node_numbers.h"

#include "common/process_stat.h"

enum {
	BLOCK_NODES = 100, /* the nodes whose names differ only in their last two digits */
	MAX_DIGITS = 9,
	MAX_RANGE_NODES = 1000000
};

/* A name is a prefix and then an index, such as "n" and "007". */
struct block {
	const char *cluster;
	const char *prefix; /* not terminated in a key that is only looked up */
	size_t prefix_bytes;
	unsigned digits; /* of the index; 0 for a name that has none */
	uint32_t first_index;
	uint32_t first_number;
};

struct node_numbers {
	GPtrArray *blocks; /* in the order of their numbers */
	GHashTable *known; /* the same blocks */
};

static unsigned block_hash(const void *data)
{
	const struct block *block = data;
	unsigned hash = block->first_index;

	for (size_t i = 0; i < block->prefix_bytes; i++)
		hash = hash * 33 + (unsigned char)block->prefix[i];
	return hash;
}

static gboolean block_equal(const void *a, const void *b)
{
	const struct block *first = a;
	const struct block *second = b;

	return first->first_index == second->first_index && first->digits == second->digits &&
	       first->cluster == second->cluster && first->prefix_bytes == second->prefix_bytes &&
	       memcmp(first->prefix, second->prefix, first->prefix_bytes) == 0;
}

static void block_free(void *block)
{
	g_free((char *)((struct block *)block)->prefix);
	g_free(block);
}

struct node_numbers *node_numbers_new(void)
{
	struct node_numbers *numbers = g_new(struct node_numbers, 1);

	*numbers = (struct node_numbers){g_ptr_array_new_with_free_func(block_free),
					 g_hash_table_new(block_hash, block_equal)};
	return numbers;
}

void node_numbers_free(struct node_numbers *numbers)
{
	g_hash_table_unref(numbers->known);
	g_ptr_array_unref(numbers->blocks);
	g_free(numbers);
}

uint32_t node_numbers_limit(const struct node_numbers *numbers)
{
	return numbers->blocks->len * BLOCK_NODES;
}

static uint32_t number_of(struct node_numbers *numbers, struct block key, uint32_t index)
{
	struct block *block;

	key.first_index = index - index % BLOCK_NODES;
	block = g_hash_table_lookup(numbers->known, &key);
	if (!block) {
		block = g_new(struct block, 1);
		*block = key;
		block->prefix = g_strndup(key.prefix, key.prefix_bytes);
		block->first_number = node_numbers_limit(numbers);
		g_ptr_array_add(numbers->blocks, block);
		g_hash_table_add(numbers->known, block);
	}
	return block->first_number + index % BLOCK_NODES;
}

/* Splits the LENGTH bytes at NAME, and returns the index. */
static uint32_t split_name(const char *name, size_t length, struct block *key)
{
	const char *digits = name + length;

	while (digits > name && g_ascii_isdigit(digits[-1]) && name + length - digits < MAX_DIGITS)
		digits--;
	key->prefix = name;
	key->prefix_bytes = (size_t)(digits - name);
	key->digits = (unsigned)(length - key->prefix_bytes);
	return key->digits ? (uint32_t)take_number(&digits) : 0;
}

/* The indexes have at least as many digits as KEY says. */
static void add_indexes(struct node_numbers *numbers, struct block key, uint32_t first,
			uint32_t last, GArray *ranges)
{
	uint64_t next_power = 1;

	for (unsigned i = 0; i < key.digits; i++)
		next_power *= 10;
	while (first <= last) {
		uint32_t end = (uint32_t)MIN(MIN(last, next_power - 1),
					     first - first % BLOCK_NODES + BLOCK_NODES - 1);
		uint32_t number = number_of(numbers, key, first);

		g_array_append_vals(ranges, &(struct range){number, number + (end - first)}, 1);
		first = end + 1;
		if (first == next_power) {
			key.digits++;
			next_power *= 10;
		}
	}
}

/* Parses what stands in brackets, as in "1-4,7]". Returns the rest of the list, or NULL. */
static const char *parse_indexes(struct node_numbers *numbers, struct block key, const char *text,
				 GArray *ranges)
{
	for (char next = ','; next == ','; next = *text++) {
		uint64_t first;
		uint64_t last;

		key.digits = (unsigned)strspn(text, "0123456789");
		first = last = take_number(&text);
		if (*text == '-') {
			text++;
			last = take_number(&text);
		}
		if (!key.digits || key.digits > MAX_DIGITS || last - first >= MAX_RANGE_NODES ||
		    last >= 1000000000 || (*text != ',' && *text != ']'))
			return NULL;
		add_indexes(numbers, key, (uint32_t)first, (uint32_t)last, ranges);
	}
	return text;
}

bool node_numbers_parse(struct node_numbers *numbers, const char *cluster, const char *list,
			GArray *ranges)
{
	g_array_set_size(ranges, 0);
	while (*list) {
		size_t length = strcspn(list, ",[");
		struct block key = {cluster, list, .prefix_bytes = length};

		if (list[length] == '[') {
			list = parse_indexes(numbers, key, list + length + 1, ranges);
		} else {
			uint32_t index = split_name(list, length, &key);

			add_indexes(numbers, key, index, index, ranges);
			list += length;
		}
		if (!list || (*list && *list++ != ','))
			return false;
	}
	ranges_tidy(ranges);
	return true;
}

bool node_numbers_find(struct node_numbers *numbers, const char *cluster, const char *name,
		       uint32_t *number)
{
	struct block key = {.cluster = cluster};
	uint32_t index = split_name(name, strlen(name), &key);
	const struct block *block;

	key.first_index = index - index % BLOCK_NODES;
	block = g_hash_table_lookup(numbers->known, &key);
	*number = block ? block->first_number + index % BLOCK_NODES : 0;
	return block != NULL;
}

char *node_numbers_name(const struct node_numbers *numbers, uint32_t number, const char **cluster)
{
	const struct block *block = numbers->blocks->pdata[number / BLOCK_NODES];

	if (cluster)
		*cluster = block->cluster;
	if (!block->digits)
		return g_strdup(block->prefix);
	return g_strdup_printf("%s%0*u", block->prefix, (int)block->digits,
			       block->first_index + number % BLOCK_NODES);
}
