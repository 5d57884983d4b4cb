/* The seldom used parts of the everyday modules. They would load Uchar, Seq or Array into programs that need none. */
#include "core/library/stdlib/rest/rest.h"

#include "core/base/memory.h"

#include <string.h>

extern const char embedded_buffer_rest_ml[], embedded_bytes_rest_ml[], embedded_filename_rest_ml[],
    embedded_float_rest_ml[], embedded_hashtbl_rest_ml[], embedded_printexc_rest_ml[], embedded_seq_rest_ml[],
    embedded_string_rest_ml[];

static const struct {
    const char *module, *source;
} parts[] = {
    {"Buffer", embedded_buffer_rest_ml},     {"Bytes", embedded_bytes_rest_ml},
    {"Filename", embedded_filename_rest_ml}, {"Float", embedded_float_rest_ml},
    {"Seq", embedded_seq_rest_ml},           {"String", embedded_string_rest_ml},
    {"Printexc", embedded_printexc_rest_ml}, {"Hashtbl", embedded_hashtbl_rest_ml},
};

const char *library_rest_of(const char *module) {
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (strcmp(parts[i].module, module) == 0)
            return parts[i].source;
    return NULL;
}
