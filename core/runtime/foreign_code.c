/* The foreign languages, and the wording of what their compilers refuse. */
#include "core/runtime/foreign_code.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_MARKED_LINES = 5, MAX_LOG_BYTES = 4000 };

static const struct {
    const char *name, *extensions[2];
} languages[FOREIGN_LANGUAGE_COUNT] = {
    [FOREIGN_OPENCL] = {"OpenCL C", {".cl"}}, [FOREIGN_CUDA] = {"CUDA C", {".cu"}},
    [FOREIGN_PTX] = {"PTX", {".ptx"}},        [FOREIGN_GLSL] = {"GLSL", {".comp", ".glsl"}},
    [FOREIGN_SPIRV] = {"SPIR-V", {".spv"}},
};

const char *foreign_language_name(ForeignLanguage language) {
    return languages[language].name;
}

bool foreign_language_of_path(const char *path, ForeignLanguage *language, Diag *diag) {
    const char *extension = strrchr(path, '.');
    Buffer known = {0};
    for (*language = 0; *language < FOREIGN_LANGUAGE_COUNT; ++*language) {
        const char *const *extensions = languages[*language].extensions;
        for (size_t i = 0; i < COUNT_OF(languages[0].extensions) && extensions[i]; i++) {
            if (extension && strcasecmp(extension, extensions[i]) == 0) {
                buffer_release(&known);
                return true;
            }
            buffer_printf(&known, "%s%s", known.length ? ", " : "", extensions[i]);
        }
    }
    diag_error(diag, NO_SPAN, "the name %s does not say which language the file is in", path);
    diag_note(diag, "the known extensions are %s", known.data);
    diag_hint(diag, "or read the file, and give its text to Execute.run_source with ~lang");
    buffer_release(&known);
    return false;
}

/* The line of the code that a line of a log reports an error in, or 0. The forms are those of clang and glslang, of
 * NVRTC, of ptxas, and of NVIDIA's OpenCL. */
static long line_in_error(const char *entry) {
    static const char *const leads[] = {FOREIGN_FILE_NAME ":", FOREIGN_FILE_NAME "(", ", line ", "<kernel>:"};
    for (size_t i = 0; i < COUNT_OF(leads) && (strcasestr(entry, "error") || strstr(entry, "fatal")); i++) {
        const char *lead = strstr(entry, leads[i]);
        if (lead)
            return strtol(lead + strlen(leads[i]), NULL, 10);
    }
    return 0;
}

/* Without the blanks around it. NO_SPAN if there is no such line. */
static Span span_of_line(Source *source, long line) {
    const char *start = line > 0 ? source->text : NULL;
    for (; start && line > 1; line--)
        if ((start = strchr(start, '\n')))
            start++;
    if (!start)
        return NO_SPAN;
    start += strspn(start, " \t");
    return (Span){source, start - source->text, start - source->text + strcspn(start, "\r\n")};
}

static void mark_lines(const ForeignCode *code, const char *log, Diag *diag) {
    Source *source = source_create(code->origin, code->text, code->length);
    char *entries = memory_strdup(log), *rest = NULL;
    long last = 0;
    int marked = 0;
    for (char *entry = strtok_r(entries, "\n", &rest); entry && marked < MAX_MARKED_LINES;
         entry = strtok_r(NULL, "\n", &rest)) {
        long line = line_in_error(entry);
        Span span = line > last ? span_of_line(source, line) : NO_SPAN;
        if (!span.source)
            continue;
        if (marked++ == 0)
            diag_locate(diag, span);
        else
            diag_label(diag, span, "and here");
        last = line;
    }
    free(entries);
    source_release(source);
}

bool foreign_refuse_code(const ForeignCode *code, const char *log, Diag *diag) {
    bool is_text = code->language != FOREIGN_SPIRV;
    diag_error(diag, NO_SPAN, "the %s in %s %s", foreign_language_name(code->language), code->origin,
               is_text ? "does not compile" : "is not valid");
    if (is_text)
        mark_lines(code, log, diag);
    size_t length = strnlen(log, MAX_LOG_BYTES);
    bool is_cut = log[length] != '\0';
    while (length > 0 && (isspace((unsigned char)log[length - 1]) || is_continuation_byte(log[length])))
        length--;
    if (length > 0)
        diag_note(diag, "%.*s%s", (int)length, log, is_cut ? "\n..." : "");
    return false;
}

bool foreign_refuse_name(const ForeignCode *code, const KernelNames *known, Diag *diag) {
    diag_error(diag, NO_SPAN, "the %s in %s has no kernel called %s", foreign_language_name(code->language),
               code->origin, code->kernel_name);
    Buffer list = {0};
    for (size_t i = 0; i < known->count; i++)
        buffer_printf(&list, "%s%s", i ? ", " : "", known->items[i]);
    diag_note(diag, "it has %s", known->count ? list.data : "no kernel at all");
    buffer_release(&list);
    return false;
}
