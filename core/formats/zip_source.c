/* Answers libzip's commands from a File. Committing a save, or undoing it, is left to the file's owner. */
#include "core/formats/zip_source.h"

#include <errno.h>

static zip_int64_t read_bytes(File *file, void *bytes, size_t most) {
    uint64_t place = (uint64_t)ftello(file->stream);
    size_t length = place < file->size ? MIN(most, file->size - place) : 0;
    return file_read(file, bytes, length) ? (zip_int64_t)length : -1;
}

/* Only a damaged archive leads past its own end. */
static zip_int64_t seek(File *file, const zip_source_args_seek_t *place, bool is_reading) {
    if (is_reading && place->whence == SEEK_SET && (uint64_t)place->offset > file->size) {
        file_fail(file, "the archive is damaged: it refers to a place past its end");
        return -1;
    }
    return fseeko(file->stream, place->offset, place->whence) == 0 || file_fail_from_errno(file) ? 0 : -1;
}

static zip_int64_t obey(void *context, void *data, zip_uint64_t length, zip_source_cmd_t command) {
    File *file = context;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_STAT: {
        zip_stat_t *status = data;
        status->size = file->size;
        status->valid |= ZIP_STAT_SIZE;
        return sizeof *status;
    }
    case ZIP_SOURCE_READ: return read_bytes(file, data, length);
    case ZIP_SOURCE_WRITE: return file_write(file, data, length) ? (zip_int64_t)length : -1;
    case ZIP_SOURCE_SEEK:
    case ZIP_SOURCE_SEEK_WRITE: return seek(file, data, command == ZIP_SOURCE_SEEK);
    case ZIP_SOURCE_TELL:
    case ZIP_SOURCE_TELL_WRITE: return ftello(file->stream);
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&(zip_error_t){.zip_err = ZIP_ER_READ, .sys_err = EIO}, data, length);
    default: return 0;
    }
}

bool zip_fail(File *file, zip_error_t *error) {
    switch (zip_error_code_zip(error)) {
    case ZIP_ER_NOZIP: return file_fail(file, "the archive is truncated or damaged: its list of contents is missing");
    case ZIP_ER_CRC: return file_fail(file, "the archive is damaged: a checksum is wrong");
    case ZIP_ER_NOPASSWD: return file_fail(file, "the archive needs a password");
    case ZIP_ER_COMPNOTSUPP: return file_fail(file, "the archive is compressed in a way that cannot be read");
    case ZIP_ER_MEMORY: return file_fail(file, "there is not enough memory for the archive's list of contents");
    default: return file_fail(file, "the archive is damaged (%s)", zip_error_strerror(error));
    }
}

zip_t *zip_open_file(File *file, bool is_new) {
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_function_create(obey, file, &error);
    zip_t *archive =
        source ? zip_open_from_source(source, is_new ? ZIP_CREATE | ZIP_TRUNCATE : ZIP_RDONLY, &error) : NULL;
    if (!archive) {
        zip_fail(file, &error);
        zip_source_free(source);
    }
    zip_error_fini(&error);
    return archive;
}
