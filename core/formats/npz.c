/* Finds, reads and writes the members of an archive, through libzip. Each is streamed, and never held whole. */
#include "core/formats/npz.h"

#include "core/base/platform.h"
#include "core/formats/zip_source.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char SUFFIX[] = ".npy";
enum { LISTED_NAMES = 40 };
/* Deflate's longest run, of 258 bytes, takes two bits. */
enum { MAX_DEFLATE_RATIO = 1032 };
/* zlib's level 6 takes up to ten times as long on arrays, to save a few parts in a hundred. */
enum { COMPRESSION_LEVEL = 3 };

static zip_t *open_archive(File *file) {
    char magic[sizeof "\x93NUMPY"] = {0};
    if (!file_read(file, magic, MIN(sizeof magic - 1, file->size)))
        return NULL;
    if (strncmp(magic, "PK", 2) == 0)
        return zip_open_file(file, false);
    file_fail(file, "not an npz archive%s",
              strcmp(magic + 1, "NUMPY") == 0 ? ", but one array, which Npy.load reads" : "");
    return NULL;
}

/* macOS adds a hidden twin of each file to the archives that it makes. */
static bool list_arrays(File *file, zip_t *archive, Arena *arena, NpzNames *names) {
    zip_int64_t count = zip_get_num_entries(archive, 0);
    for (zip_int64_t i = 0; i < count; i++) {
        const char *name = zip_get_name(archive, (zip_uint64_t)i, 0);
        size_t length = name ? strlen(name) : 0;
        if (name && length >= strlen(SUFFIX) && strcmp(name + length - strlen(SUFFIX), SUFFIX) == 0 &&
            !strstr(name, "__MACOSX/"))
            LIST_PUSH(arena, names, arena_strndup(arena, name, length - strlen(SUFFIX)));
    }
    return count == 0 || names->count > 0 || file_fail(file, "it is a zip archive, but holds no npy files");
}

bool npz_read_names(File *file, Arena *arena, NpzNames *names) {
    zip_t *archive = open_archive(file);
    bool ok = archive && list_arrays(file, archive, arena, names);
    zip_discard(archive);
    return ok;
}

static bool fail_unknown_name(File *file, zip_t *archive, Arena *arena, const char *name) {
    NpzNames names = {0};
    if (!list_arrays(file, archive, arena, &names))
        return false;
    const char *list = names.count > 0 ? "the arrays are" : "it has none";
    for (size_t i = 0; i < MIN(names.count, LISTED_NAMES); i++)
        list = arena_printf(arena, "%s%s \"%.80s\"", list, i ? "," : "", names.items[i]);
    return file_fail(file, "no array \"%s\"; %s%s", name, list, names.count > LISTED_NAMES ? " and more" : "");
}

/* A member as a stream, for the npy reader. */
typedef struct MemberStream {
    File *archive;
    zip_file_t *member;
    int64_t place;
} MemberStream;

static ssize_t read_stream(void *context, char *bytes, size_t length) {
    MemberStream *stream = context;
    zip_int64_t count = zip_fread(stream->member, bytes, length);
    if (count < 0)
        zip_fail(stream->archive, zip_file_get_error(stream->member));
    stream->place += MAX(count, 0);
    return count;
}

/* It can only tell where it is. */
static int seek_stream(void *context, int64_t *offset, int whence) {
    bool stays = whence == SEEK_CUR && *offset == 0;
    *offset = ((MemberStream *)context)->place;
    return stays ? 0 : -1;
}

/* So that no memory is taken for elements that cannot be there. */
static bool check_size(File *file, const zip_stat_t *status) {
    bool is_known = status->comp_method == ZIP_CM_STORE || status->comp_method == ZIP_CM_DEFLATE;
    uint64_t most = MIN(status->comp_size, file->size) * (status->comp_method == ZIP_CM_STORE ? 1 : MAX_DEFLATE_RATIO);
    return (status->size <= most || (!is_known && status->size <= INT64_MAX)) ||
           file_fail(file, "the archive is damaged: %.80s is said to have %" PRIu64 " bytes, which it cannot hold",
                     status->name, status->size);
}

/* libzip compares the checksum on reaching the end. */
static bool read_member(File *file, const char *name, MemberStream *stream, uint64_t size, NpzReader *read,
                        void *context) {
    File member = {.path = file->path, .sink = file->sink, .interrupt = file->interrupt, .size = size};
    member.stream = platform_open_stream(stream, "r", (StreamFunctions){.read = read_stream, .seek = seek_stream});
    bool ok = member.stream ? file_check_not_empty(&member) && read(context, &member) : file_fail_from_errno(file);
    if (ok && getc(member.stream) != EOF)
        file_fail(&member, "it goes on after its elements");
    if (member.failure == FILE_INTERRUPTED && file->failure == FILE_OK)
        file->failure = FILE_INTERRUPTED;
    else if (member.failure != FILE_OK)
        file_fail(file, "array \"%s\": %s", name, buffer_text(&member.cause));
    file_close(&member);
    return ok && file->failure == FILE_OK;
}

static bool find_and_read(File *file, zip_t *archive, Arena *arena, const char *name, NpzReader *read, void *context) {
    zip_stat_t status;
    if (zip_stat(archive, arena_printf(arena, "%s%s", name, SUFFIX), 0, &status) != 0 &&
        zip_stat(archive, name, 0, &status) != 0)
        return fail_unknown_name(file, archive, arena, name);
    if (!check_size(file, &status))
        return false;
    MemberStream stream = {.archive = file, .member = zip_fopen_index(archive, status.index, 0)};
    if (!stream.member)
        return zip_fail(file, zip_get_error(archive));
    bool ok = read_member(file, name, &stream, status.size, read, context);
    zip_fclose(stream.member);
    return ok;
}

bool npz_read(File *file, const char *name, NpzReader *read, void *context) {
    Arena arena = {0};
    zip_t *archive = open_archive(file);
    bool ok = archive && find_and_read(file, archive, &arena, name, read, context);
    zip_discard(archive);
    arena_release(&arena);
    return ok;
}

/* What the members of a new archive share. libzip reads each once, and in turn. */
typedef struct Progress {
    File *file;
    uint64_t done, total;
} Progress;

typedef struct Feed {
    Progress *progress;
    NpyWriter *writer;
    const char *piece;
    size_t left; /* of the piece */
} Feed;

static zip_int64_t feed_bytes(Feed *feed, void *bytes, size_t most) {
    Progress *progress = feed->progress;
    if (feed->left == 0) {
        if (!file_advance(progress->file, progress->done, progress->total))
            return -1;
        feed->left = npy_writer_next(feed->writer, &feed->piece);
        progress->done += feed->left;
    }
    size_t length = MIN(most, feed->left);
    memcpy(bytes, feed->piece, length);
    feed->piece += length;
    feed->left -= length;
    return (zip_int64_t)length;
}

static zip_int64_t obey(void *context, void *data, zip_uint64_t length, zip_source_cmd_t command) {
    Feed *feed = context;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_READABLE;
    case ZIP_SOURCE_STAT: {
        zip_stat_t *status = data;
        status->size = feed->writer->size;
        status->valid |= ZIP_STAT_SIZE;
        return sizeof *status;
    }
    case ZIP_SOURCE_READ: return feed_bytes(feed, data, length);
    case ZIP_SOURCE_ERROR: return zip_error_to_data(&(zip_error_t){.zip_err = ZIP_ER_CANCELLED}, data, length);
    default: return 0;
    }
}

static bool add_member(zip_t *archive, const char *name, Feed *feed, bool compresses) {
    zip_source_t *source = zip_source_function(archive, obey, feed);
    zip_int64_t index = source ? zip_file_add(archive, name, source, ZIP_FL_ENC_UTF_8) : -1;
    if (index < 0) {
        zip_source_free(source);
        return false;
    }
    return compresses ? zip_set_file_compression(archive, index, ZIP_CM_DEFLATE, COMPRESSION_LEVEL) == 0
                      : zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) == 0;
}

bool npz_write(File *file, NpzMember *members, size_t count, bool compresses) {
    zip_t *archive = zip_open_file(file, true);
    if (!archive)
        return false;
    Arena arena = {0};
    Progress progress = {.file = file};
    Feed *feeds = ARENA_ARRAY(&arena, Feed, count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        feeds[i] = (Feed){.progress = &progress, .writer = &members[i].writer};
        progress.total += members[i].writer.size;
        ok = add_member(archive, arena_printf(&arena, "%s%s", members[i].name, SUFFIX), &feeds[i], compresses);
    }
    ok = ok && zip_close(archive) == 0;
    if (!ok) {
        zip_fail(file, zip_get_error(archive));
        zip_discard(archive);
    }
    arena_release(&arena);
    return ok;
}
