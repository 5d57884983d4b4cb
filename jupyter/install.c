/* Writes out the files of kernelspec/ and notebooks/, which are built into the executable. */
#include "jupyter/install.h"

#include "core/base/platform.h"

#include "jupyter/embedded.h"

#include <errno.h>
#include <jansson.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

extern const EmbeddedFile embedded_lessons[];
extern const char embedded_kernel_json[], embedded_logo_svg_svg[];
extern const char embedded_logo_32x32_png[], embedded_logo_64x64_png[];
extern const size_t embedded_logo_svg_svg_size, embedded_logo_32x32_png_size, embedded_logo_64x64_png_size;

/* Appends the variable's value and the suffix, if it has a value. */
static bool append_from(const char *variable, const char *suffix, Buffer *path) {
    const char *value = getenv(variable);
    if (value && *value)
        buffer_printf(path, "%s%s", value, suffix);
    return value && *value;
}

static bool append_from_python(Buffer *path) {
    char prefix[PATH_MAX];
    FILE *python = popen("python3 -c 'import sys; print(sys.prefix, end=\"\")' 2>/dev/null", "r");
    bool has_answered = python && fgets(prefix, sizeof prefix, python);
    if (python)
        pclose(python);
    if (has_answered)
        buffer_printf(path, "%s/share/jupyter", prefix);
    return has_answered;
}

static bool append_data_folder(InstallPlace place, const char *prefix, Buffer *path, Diag *diag) {
    switch (place) {
    case INSTALL_USER:
        return append_from("JUPYTER_DATA_DIR", "", path) || append_from("XDG_DATA_HOME", "/jupyter", path) ||
               append_from("HOME", "/.local/share/jupyter", path) ||
               diag_error(diag, NO_SPAN, "HOME is not set; name a folder with --prefix");
    case INSTALL_SYS_PREFIX:
        return append_from("VIRTUAL_ENV", "/share/jupyter", path) ||
               append_from("CONDA_PREFIX", "/share/jupyter", path) || append_from_python(path) ||
               diag_error(diag, NO_SPAN, "no Python environment is active; use --user or --prefix");
    default:
        buffer_printf(path, "%s/share/jupyter", prefix);
        return *prefix || diag_error(diag, NO_SPAN, "--prefix needs a folder, but was given an empty name");
    }
}

/* Creates each folder that is followed by a slash. */
static bool make_folders(char *path, Diag *diag) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return diag_error(diag, NO_SPAN, "cannot create the folder %s: %s", path, strerror(errno));
        *slash = '/';
    }
    return true;
}

static bool refuse_write(const char *path, Diag *diag) {
    return diag_error(diag, NO_SPAN, "cannot write %s: %s", path, strerror(errno));
}

static bool fill_and_close(FILE *file, const char *path, const char *bytes, size_t length, Diag *diag) {
    bool is_written = fwrite(bytes, 1, length, file) == length;
    return (fclose(file) == 0 && is_written) || refuse_write(path, diag);
}

static bool write_file(const char *folder, const char *name, const char *bytes, size_t length, Diag *diag) {
    Buffer path = {0};
    buffer_printf(&path, "%s/%s", folder, name);
    bool is_written = make_folders(path.data, diag);
    if (is_written) {
        FILE *file = fopen(path.data, "wb");
        is_written = file ? fill_and_close(file, path.data, bytes, length, diag) : refuse_write(path.data, diag);
    }
    buffer_release(&path);
    return is_written;
}

static bool write_spec(const char *folder, Diag *diag) {
    char executable[PATH_MAX];
    json_t *path = platform_executable_path(executable) ? json_string(executable) : NULL;
    if (!path)
        return diag_error(diag, NO_SPAN, "the path of this executable is unknown, or is not UTF-8");
    json_t *spec = json_loads(embedded_kernel_json, 0, NULL);
    json_array_set_new(json_object_get(spec, "argv"), 0, path);
    char *text = json_dumps(spec, JSON_INDENT(2));
    bool is_written = write_file(folder, "kernel.json", text, strlen(text), diag);
    free(text);
    json_decref(spec);
    return is_written;
}

bool install_kernelspec(InstallPlace place, const char *prefix, Buffer *folder, Diag *diag) {
    if (!append_data_folder(place, prefix, folder, diag))
        return false;
    buffer_puts(folder, "/kernels/isarek");
    return write_spec(folder->data, diag) &&
           write_file(folder->data, "logo-svg.svg", embedded_logo_svg_svg, embedded_logo_svg_svg_size, diag) &&
           write_file(folder->data, "logo-32x32.png", embedded_logo_32x32_png, embedded_logo_32x32_png_size, diag) &&
           write_file(folder->data, "logo-64x64.png", embedded_logo_64x64_png, embedded_logo_64x64_png_size, diag);
}

/* The file is created only if nothing has its name, and is removed if it cannot be finished: the next run would keep
 * a part as if it were a student's work. */
static bool add_lesson(char *path, const EmbeddedFile *lesson, size_t *added, Diag *diag) {
    if (!make_folders(path, diag))
        return false;
    FILE *file = fopen(path, "wbx");
    if (!file)
        return errno == EEXIST || refuse_write(path, diag);
    if (!fill_and_close(file, path, lesson->bytes, lesson->size, diag)) {
        remove(path);
        return false;
    }
    ++*added;
    return true;
}

bool install_lessons(const char *folder, Buffer *report, Diag *diag) {
    size_t count = 0, added = 0;
    for (const EmbeddedFile *lesson = embedded_lessons; lesson->path; lesson++, count++) {
        Buffer path = {0};
        buffer_printf(&path, "%s/%s", folder, lesson->path);
        bool is_there = add_lesson(path.data, lesson, &added, diag);
        buffer_release(&path);
        if (!is_there)
            return false;
    }
    buffer_printf(report, "Copied %zu of %zu notebooks into %s\n", added, count, folder);
    if (added < count)
        buffer_puts(report,
                    "Those already there were left as they are. For a fresh copy of one, move it away first.\n");
    return true;
}
