/* Records outputs. They are all sent again whenever one changes, so there are limits on how much is kept. */
#include "jupyter/recording.h"

#include "jupyter/mime.h"
#include "jupyter/text.h"

enum { MAX_RECORDED_OUTPUTS = 100, MAX_RECORDED_TEXT = 256 << 10 };

static json_t *text_output(const Recording *recording) {
    return json_pack("{s:s, s:s, s:o}", "output_type", "stream", "name",
                     recording->stream == STREAM_OUT ? "stdout" : "stderr", "text",
                     text_to_json(recording->text.data, recording->text.length));
}

static void add_output(Recording *recording, json_t *output) {
    if (!recording->outputs)
        recording->outputs = json_array();
    json_array_append_new(recording->outputs, output);
}

static void end_text(Recording *recording) {
    if (recording->text.length > 0)
        add_output(recording, text_output(recording));
    buffer_truncate(&recording->text, 0);
}

/* Whether the recording goes on. */
static bool heed_limits(Recording *recording) {
    if (!recording->is_cut &&
        (json_array_size(recording->outputs) >= MAX_RECORDED_OUTPUTS || recording->printed_bytes > MAX_RECORDED_TEXT)) {
        end_text(recording);
        recording->is_cut = true;
        recording->stream = STREAM_ERR;
        buffer_printf(&recording->text, "[Display.interact shows at most %d outputs and %d bytes of text.]\n",
                      MAX_RECORDED_OUTPUTS, MAX_RECORDED_TEXT);
    }
    return !recording->is_cut;
}

void recording_write(Recording *recording, Stream stream, const char *bytes, size_t length) {
    if (length == 0 || !heed_limits(recording))
        return;
    if (stream != recording->stream)
        end_text(recording);
    recording->stream = stream;
    buffer_append(&recording->text, bytes, MIN(length, MAX_RECORDED_TEXT - recording->printed_bytes));
    recording->printed_bytes += length;
    if (recording->printed_bytes > MAX_RECORDED_TEXT)
        heed_limits(recording);
}

void recording_show(Recording *recording, const Bundle *bundle, ShowMode mode) {
    bool is_update = mode == SHOW_UPDATE && recording->last_display > 0;
    if (!is_update && !heed_limits(recording)) {
        recording->last_display = 0;
        return;
    }
    json_t *output =
        json_pack("{s:s, s:o, s:{}}", "output_type", "display_data", "data", mime_of_bundle(bundle), "metadata");
    if (is_update) {
        json_array_set_new(recording->outputs, recording->last_display - 1, output);
        return;
    }
    end_text(recording);
    add_output(recording, output);
    recording->last_display = json_array_size(recording->outputs);
}

void recording_fail(Recording *recording, const Diag *diag) {
    json_t *error = error_to_json(diag);
    json_object_set_new(error, "output_type", json_string("error"));
    end_text(recording);
    add_output(recording, error);
}

json_t *recording_list(const Recording *recording) {
    json_t *list = recording->outputs ? json_copy(recording->outputs) : json_array();
    if (recording->text.length > 0)
        json_array_append_new(list, text_output(recording));
    return list;
}

void recording_release(Recording *recording) {
    json_decref(recording->outputs);
    buffer_release(&recording->text);
    *recording = (Recording){0};
}
