/* Turns bundles and errors into JSON. */
#include "jupyter/mime.h"

#include "core/display/escape.h"
#include "jupyter/text.h"

#include <string.h>

json_t *mime_of_text(const char *text, size_t length) {
    bool ends_line = length > 0 && text[length - 1] == '\n';
    return json_pack("{s:o}", "text/plain", text_to_json(text, length - ends_line));
}

static void add_form(json_t *data, const char *type, const Buffer *form) {
    if (form->length > 0)
        json_object_set_new(data, type, text_to_json(form->data, form->length));
}

json_t *mime_of_bundle(const Bundle *bundle) {
    json_t *data = mime_of_text(buffer_text(&bundle->text), bundle->text.length);
    add_form(data, "text/html", &bundle->html);
    add_form(data, "text/markdown", &bundle->markdown);
    add_form(data, "text/latex", &bundle->latex);
    add_form(data, "image/svg+xml", &bundle->svg);
    if (bundle->png.length > 0) {
        Buffer text = {0};
        escape_base64(&bundle->png, &text);
        json_object_set_new(data, "image/png", json_stringn_nocheck(text.data, text.length));
        buffer_release(&text);
    }
    return data;
}

json_t *error_to_json(const Diag *diag) {
    Buffer text = {0};
    diag_render(diag, DIAG_BOLD, &text);
    json_t *traceback = json_array();
    for (const char *line = text.data, *end = line + text.length; line < end;) {
        const char *newline = memchr(line, '\n', end - line);
        json_array_append_new(traceback, text_to_json(line, newline - line));
        line = newline + 1;
    }
    buffer_release(&text);
    return json_pack("{s:s, s:o, s:o}", "ename", diag->title ? diag->title : "Error", "evalue",
                     text_to_json(diag->message, strlen(diag->message)), "traceback", traceback);
}
