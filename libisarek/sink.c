/* The session's sink, in terms of the host's functions. */
#include "libisarek/state.h"

static const IsarekHost *host_of(Sink *sink) {
    return &((IsarekSession *)sink)->host;
}

static IsarekText text_of(const Buffer *buffer) {
    return (IsarekText){buffer_text(buffer), buffer->length};
}

static void write_stream(Sink *sink, Stream stream, const char *bytes, size_t length) {
    const IsarekHost *host = host_of(sink);
    IsarekSession *session = (IsarekSession *)sink;
    session->has_written = true;
    if (host->write && length > 0)
        host->write(host->context, stream == STREAM_ERR, (IsarekText){bytes, length});
}

/* Every call ends with this, and most have written nothing. */
static void flush(Sink *sink) {
    const IsarekHost *host = host_of(sink);
    IsarekSession *session = (IsarekSession *)sink;
    if (host->flush && session->has_written)
        host->flush(host->context);
    session->has_written = false;
}

static void show(Sink *sink, const Bundle *bundle, ShowMode mode) {
    const IsarekHost *host = host_of(sink);
    IsarekDisplay display = {text_of(&bundle->text),
                             text_of(&bundle->html),
                             text_of(&bundle->markdown),
                             text_of(&bundle->latex),
                             text_of(&bundle->svg),
                             text_of(&bundle->png),
                             .is_update = mode == SHOW_UPDATE,
                             .is_answer = mode == SHOW_ECHO || mode == SHOW_RESULT};
    if (host->display)
        host->display(host->context, &display);
}

static void warn(Sink *sink, const Diag *warning) {
    Buffer text = {0};
    diag_render(warning, DIAG_PLAIN, &text);
    write_stream(sink, STREAM_ERR, text.data, text.length);
    buffer_release(&text);
}

static void ignore_progress(Sink *sink, const char *task, size_t done, size_t total) {
    (void)sink, (void)task, (void)done, (void)total;
}

static bool read_line(Sink *sink, Buffer *line) {
    const IsarekHost *host = host_of(sink);
    IsarekText text;
    flush(sink);
    if (!host->read_line || !host->read_line(host->context, &text))
        return false;
    buffer_append(line, text.bytes, text.length);
    return true;
}

static void expect_long_work(Sink *sink) {
    const IsarekHost *host = host_of(sink);
    if (host->expect_long_work)
        host->expect_long_work(host->context);
}

Sink sink_for_host(void) {
    return (Sink){.write = write_stream,
                  .flush = flush,
                  .show = show,
                  .warn = warn,
                  .progress = ignore_progress,
                  .read_line = read_line,
                  .expect_long_work = expect_long_work,
                  .shows_html = true};
}
