/* The scanner must read a rank just as Jansson does, or else leave it to Jansson. */
#include "reporter/codec/record_scanner.h"

#include <math.h>

#include "reporter/codec/json_values.h"
#include "reporter/codec/rank_json.h"
#include "reporter/util/arrays.h"

enum {
	SEED = 20,
	RANKS = 2000,
	DAMAGED_RANKS = 20000,
};

static GRand *chance;

static int below(int limit)
{
	return g_rand_int_range(chance, 0, limit);
}

static double random_seconds(void)
{
	return below(8) ? g_rand_double(chance) * pow(10, below(20) - 9) : below(3);
}

static struct rank random_rank(void)
{
	static const char *const hosts[] = {"n1", "n10", "n", "cn-0042.example"};
	struct rank rank = {
		.rank = (uint32_t)below(INT32_MAX),
		.host = g_intern_string(hosts[below(G_N_ELEMENTS(hosts))]),
		.program = g_intern_string("/opt/solver"),
		.step = below(2) ? g_intern_string("batch") : NULL,
		.finalized = below(2),
		.is_lower_bound = below(2),
		.mpi_s = random_seconds(),
		.paused_s = random_seconds(),
		.binding.cpus = (uint32_t)below(3),
		.usage = {.cpu_s = below(2) ? random_seconds() : NAN,
			  .main_cpu_s = below(2) ? random_seconds() : NAN,
			  .peak_memory_bytes = (uint64_t)below(INT32_MAX) << below(16),
			  .read_bytes = below(2) ? (double)below(INT32_MAX) : NAN},
		.signal = (uint32_t)below(2) * 9,
		.current_call = {.seconds = NAN},
	};

	rank.elapsed_s = rank.mpi_s + random_seconds();
	if (!below(4))
		rank.current_call = (struct current_call){.name = g_intern_string("MPI_Wait"),
							  .seconds = random_seconds()};
	return rank;
}

static char *random_text(void)
{
	struct rank rank = random_rank();
	json_auto_t *object = rank_encode(&rank);

	return json_dumps(object, JSON_STYLE | JSON_COMPACT);
}

static size_t read_piece(void *buffer, size_t size_bytes, void *text)
{
	size_t piece_bytes = 1 + (size_t)below(500);
	size_t length = strnlen(*(char **)text, MIN(size_bytes, piece_bytes));

	memcpy(buffer, *(char **)text, length);
	*(char **)text += length;
	return length;
}

/* Returns the ranks of the array with the ELEMENTS, encoded again, or NULL if they are refused. */
static json_t *decode(const char *elements)
{
	g_autofree char *array = g_strconcat("[", elements, "]", NULL);
	g_autofree struct json_reader *reader = g_new0(struct json_reader, 1);
	g_autoptr(GArray) ranks = array_new(struct rank);
	json_auto_t *list = json_array();
	struct decoder decoder = {0};
	char *rest = array;

	reader->read = read_piece;
	reader->data = (void *)&rest;
	g_assert_true(json_reader_enter(reader, '['));
	ranks_decode(&decoder, reader, ranks);
	array_for_each(const struct rank, rank, ranks)
		json_array_append_new(list, rank_encode(rank));
	return json_reader_finish(reader) && !decoder.bad_field ? json_incref(list) : NULL;
}

/* A blank after the brace keeps the scanner away. Returns whether TEXT is a valid rank. */
static bool assert_same_as_jansson(const char *text)
{
	g_autofree char *spaced = g_strconcat("{ ", text + 1, NULL);
	json_auto_t *scanned = decode(text);
	json_auto_t *parsed = decode(spaced);

	if ((scanned || parsed) && !json_equal(scanned, parsed))
		g_error("the two disagree about %s", text);
	return parsed != NULL;
}

static void test_own_text(void)
{
	g_autoptr(record_scanner_t) scanner = record_scanner_new(&rank_record);

	for (int i = 0; i < RANKS; i++) {
		g_autofree char *text = random_text();

		g_assert_cmpuint(
			record_scanner_read(scanner, text, strlen(text), &(struct rank){0}), >, 0);
		g_assert_true(assert_same_as_jansson(text));
	}
}

static void test_damaged_text(void)
{
	static const char *const pieces[] = {
		"",   "0",  "9",       "-",    ".",  "e", "E9", "e400", "99999999999999999",
		"\"", "\\", "\\u0041", "\xff", "\n", ",", "}",	":",	"null"};
	int valid_count = 0;

	for (int i = 0; i < DAMAGED_RANKS; i++) {
		g_autofree char *whole = random_text();
		g_autoptr(GString) text = g_string_new(whole);
		int at = 1 + below((int)text->len - 2);

		g_string_erase(text, at, below(3));
		g_string_insert(text, at, pieces[below(G_N_ELEMENTS(pieces))]);
		valid_count += assert_same_as_jansson(text->str);
	}
	g_assert_cmpint(valid_count, >, DAMAGED_RANKS / 20);
	g_assert_cmpint(valid_count, <, DAMAGED_RANKS / 2);
}

static void test_added_field(void)
{
	g_autofree char *whole = random_text();
	g_autofree char *text =
		g_strdup_printf("%.*s,\"exit_code\":3}", (int)strlen(whole) - 1, whole);
	json_auto_t *ranks = decode(text);

	g_assert_cmpint(json_integer_value(json_object_get(json_array_get(ranks, 0), "exit_code")),
			==, 3);
	assert_same_as_jansson(text);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	chance = g_rand_new_with_seed(SEED);
	g_test_add_func("/scanner/it-reads-what-we-write-as-jansson-does", test_own_text);
	g_test_add_func("/scanner/damaged-text-gets-the-verdict-of-jansson", test_damaged_text);
	g_test_add_func("/scanner/a-field-that-was-added-at-the-end-counts", test_added_field);
	return g_test_run();
}
