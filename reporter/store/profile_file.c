#include "reporter/store/profile_file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "reporter/util/error.h"
#include "reporter/util/files.h"

enum {
	MAX_JSON_MIB = 1024,
	MAX_JSON_BYTES = MAX_JSON_MIB << 20,
	GZIP_WINDOW_BITS = 15 + 16
};

struct source {
	gzFile file;
	size_t length;
	int code; /* of the first error, which newer versions of zlib forget at the next read */
	int read_errno;
};

static size_t read_some(void *buffer, size_t size, void *data)
{
	struct source *source = data;
	int got = gzread(source->file, buffer, (unsigned)size);

	if (source->code == Z_OK) {
		source->read_errno = errno;
		gzerror(source->file, &source->code);
	}
	source->length += (size_t)MAX(got, 0);
	return source->length > MAX_JSON_BYTES ? (size_t)-1 : (size_t)got;
}

/* A fault of the file comes first, since it also makes the JSON look cut short. */
static struct profile *decode(int fd, GError **error)
{
	struct source source = {.file = gzdopen(fd, "r")};
	g_autoptr(GError) failure = NULL;
	g_autoptr(profile_t) profile = profile_decode_stream(read_some, &source, &failure);
	int code = source.code;

	gzclose(source.file);
	if (source.length > MAX_JSON_BYTES)
		damaged(error, "it holds more than %d MiB", MAX_JSON_MIB);
	else if (code == Z_ERRNO || code == Z_MEM_ERROR)
		fail(error, "it cannot be read: %s",
		     g_strerror(code == Z_ERRNO ? source.read_errno : ENOMEM));
	else if (code != Z_OK)
		damaged(error, "it is cut short or damaged");
	else if (!profile)
		g_propagate_error(error, g_steal_pointer(&failure));
	else
		return g_steal_pointer(&profile);
	return NULL;
}

struct profile *profile_file_read(int fd, const char *path, GError **error)
{
	struct profile *profile = decode(fd, error);

	if (!profile)
		g_prefix_error(error, "cannot use %s as a profile: ", path);
	return profile;
}

struct profile *profile_file_load(const char *path, uid_t owner, GError **error)
{
	int fd = files_open_checked(path, owner, MAX_JSON_BYTES, error);

	return fd < 0 ? NULL : profile_file_read(fd, path, error);
}

GBytes *profile_file_compress(const struct profile *profile, enum profile_form form, GError **error)
{
	g_autofree char *text = profile_encode(profile, form);
	g_autofree unsigned char *packed = NULL;
	size_t length = strlen(text);
	z_stream stream = {.next_in = (unsigned char *)text, .avail_in = (unsigned)length};
	int code;

	if (length > MAX_JSON_BYTES) {
		fail(error, "it would hold more than %d MiB", MAX_JSON_MIB);
		return NULL;
	}
	code = deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS, 8,
			    Z_DEFAULT_STRATEGY);
	if (code == Z_OK) {
		stream.avail_out = (unsigned)deflateBound(&stream, length);
		stream.next_out = packed = g_malloc(stream.avail_out);
		code = deflate(&stream, Z_FINISH);
		deflateEnd(&stream);
	}
	if (code == Z_STREAM_END)
		return g_bytes_new_take(g_steal_pointer(&packed), stream.total_out);
	fail(error, "it cannot be compressed: %s", zError(code));
	return NULL;
}

bool profile_file_save(const struct profile *profile, enum profile_form form, const char *path,
		       GError **error)
{
	g_autoptr(GBytes) packed = profile_file_compress(profile, form, error);

	if (!packed) {
		g_prefix_error(error, "cannot write %s: ", path);
		return false;
	}
	return g_file_set_contents(path, g_bytes_get_data(packed, NULL),
				   (gssize)g_bytes_get_size(packed), error);
}
