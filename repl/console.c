/* The terminal's sink: results and printed text go to stdout; errors, warnings and progress go to stderr. */
#include "repl/console.h"

#include "repl/options.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { INTERRUPT_POLL_MS = 50 };

/* A signal handler has no other way to its session. */
static Session *_Atomic interruptible_session;

static void on_interrupt(int signal_number) {
    (void)signal_number;
    Session *session = interruptible_session;
    if (session)
        session_interrupt(session);
}

/* Whether that is a terminal whose user has not turned colour off. */
static bool has_colour(int descriptor) {
    const char *no_colour = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return isatty(descriptor) && !(no_colour && *no_colour) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static void erase_progress(Console *console) {
    if (console->progress_is_drawn)
        fputs("\r\033[K", stderr);
    console->progress_is_drawn = false;
}

/* After a write to stdout or stderr has failed. */
static void note_failure(Console *console) {
    if (errno == EPIPE && console->ends_on_closed_pipe) {
        signal(SIGPIPE, SIG_DFL);
        raise(SIGPIPE);
    }
    console->sink.error = errno;
}

static void flush_streams(Sink *sink) {
    if (fflush(stdout) != 0)
        note_failure((Console *)sink);
}

static void write_stream(Sink *sink, Stream stream, const char *bytes, size_t length) {
    Console *console = (Console *)sink;
    if (length == 0)
        return;
    erase_progress(console);
    console->pictures.rows_drawn = 0;
    if (stream == STREAM_OUT)
        console->is_mid_line = bytes[length - 1] != '\n';
    else
        flush_streams(sink);
    if (fwrite(bytes, 1, length, stream == STREAM_OUT ? stdout : stderr) != length)
        note_failure(console);
}

void console_end_line(Console *console) {
    if (console->is_mid_line)
        write_stream(&console->sink, STREAM_OUT, "\n", 1);
}

static void report(Sink *sink, const Diag *diag) {
    Console *console = (Console *)sink;
    if (console->out_is_terminal)
        console_end_line(console);
    Buffer text = {0};
    diag_render(diag, has_colour(STDERR_FILENO) ? DIAG_COLOURED : DIAG_PLAIN, &text);
    write_stream(sink, STREAM_ERR, text.data, text.length);
    buffer_release(&text);
}

static void show(Sink *sink, const Bundle *bundle, ShowMode mode) {
    Console *console = (Console *)sink;
    erase_progress(console);
    bool is_answer = mode == SHOW_ECHO || mode == SHOW_RESULT;
    if (!is_answer || console->out_is_terminal)
        console_end_line(console);
    if (!is_answer && pictures_show(&console->pictures, bundle, mode == SHOW_UPDATE))
        return;
    write_stream(sink, STREAM_OUT, bundle->text.data, bundle->text.length);
    console_end_line(console);
}

/* A terminal gets one line that is redrawn, and a log gets a line now and then. */
static void show_progress(Sink *sink, const char *task, size_t done, size_t total) {
    Console *console = (Console *)sink;
    if (done >= total)
        erase_progress(console);
    if (!progress_is_due(&console->progress, done, total, console->err_is_terminal ? 0.1 : 5.0))
        return;
    if (console->out_is_terminal)
        console_end_line(console);
    Buffer line = {0};
    progress_describe(task, done, total, &line);
    fflush(stdout);
    fprintf(stderr, console->err_is_terminal ? "\r%s\033[K" : "%s\n", line.data);
    console->progress_is_drawn = console->err_is_terminal;
    buffer_release(&line);
}

bool console_read_more(Console *console) {
    char chunk[1 << 14];
    ssize_t length;
    do
        length = read(STDIN_FILENO, chunk, sizeof chunk);
    while (length < 0 && errno == EINTR);
    if (length > 0)
        buffer_append(&console->input, chunk, (size_t)length);
    return length > 0;
}

void console_drop_input(Console *console, size_t length) {
    Buffer *input = &console->input;
    if (length == 0)
        return;
    memmove(input->data, input->data + length, input->length - length);
    buffer_truncate(input, input->length - length);
}

/* Polls, since the signal of an interrupt may go to any thread. */
static bool await_input(const Console *console) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    while (!session_is_interrupted(console->session))
        if (poll(&input, 1, INTERRUPT_POLL_MS) > 0)
            return true;
    return false;
}

/* The input's buffer doubles, and the line is then copied. What has been read of a line that is refused is dropped. */
static bool has_room_for_line(Console *console) {
    size_t length = console->input.length;
    Account *account = runtime_account(session_runtime(console->session));
    if (length <= MAX_LINE_BYTES && account_can_map(account, 3 * length, MARGIN_OF_VALUES))
        return true;
    console->sink.error = length <= MAX_LINE_BYTES ? ENOMEM : EMSGSIZE;
    buffer_release(&console->input);
    return false;
}

static bool read_line(Sink *sink, Buffer *line) {
    Console *console = (Console *)sink;
    Buffer *input = &console->input;
    fflush(stdout);
    const char *newline;
    for (size_t searched = 0; !(newline = memchr(buffer_text(input) + searched, '\n', input->length - searched));) {
        searched = input->length;
        if (!has_room_for_line(console) || !await_input(console))
            return false;
        if (!console_read_more(console))
            break;
    }
    if (input->length == 0)
        return false;
    size_t length = newline ? (size_t)(newline - input->data) : input->length;
    buffer_append(line, input->data, length);
    console_drop_input(console, newline ? length + 1 : length);
    if (console->out_is_terminal && isatty(STDIN_FILENO))
        console->is_mid_line = false; /* the terminal echoed the user's newline */
    return true;
}

void console_complain(Diag *diag) {
    Buffer text = {0};
    diag_render(diag, has_colour(STDERR_FILENO) ? DIAG_COLOURED : DIAG_PLAIN, &text);
    fputs(text.data, stderr);
    buffer_release(&text);
    diag_clear(diag);
}

bool console_open(Console *console, const char *device) {
    *console = (Console){
        .sink = {.write = write_stream,
                 .flush = flush_streams,
                 .show = show,
                 .warn = report,
                 .progress = show_progress,
                 .read_line = read_line},
        .out_is_terminal = isatty(STDOUT_FILENO),
        .err_is_terminal = isatty(STDERR_FILENO),
        .pictures = pictures_create(has_colour(STDOUT_FILENO)),
    };
    console->sink.saves_pictures = console->pictures.graphics == GRAPHICS_FILES;
    console->session = session_create(backend_registry, &console->sink);
    Diag diag = {0};
    if (!session_select_device(console->session, device, &diag)) {
        console_complain(&diag);
        console_close(console);
        return false;
    }
    interruptible_session = console->session;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESTART}, NULL);
    return true;
}

void console_close(Console *console) {
    interruptible_session = NULL;
    session_destroy(console->session);
    buffer_release(&console->input);
}

/* Clears the diagnostic. */
static CellResult conclude(Console *console, CellResult result, Diag *diag) {
    show_progress(&console->sink, "", 0, 0);
    if (result == CELL_INTERRUPTED && console->out_is_terminal)
        console->is_mid_line = true; /* the terminal echoed ^C */
    if (result == CELL_FAILED || result == CELL_INTERRUPTED)
        report(&console->sink, diag);
    diag_clear(diag);
    flush_streams(&console->sink);
    console->sink.error = 0; /* no concern of the next cell's; main reports a failed stdout at the end */
    return result;
}

CellResult console_evaluate(Console *console, const Cell *cell) {
    Diag diag = {0};
    return conclude(console, session_evaluate(console->session, cell, &diag), &diag);
}

int console_finish(Console *console, int status) {
    Diag diag = {0};
    CellResult result;
    while ((result = conclude(console, session_finish(console->session, &diag), &diag)) == CELL_FAILED)
        status = EXIT_FAILURE;
    return result == CELL_DONE   ? status
           : result == CELL_QUIT ? session_exit_status(console->session)
                                 : EXIT_INTERRUPTED;
}

CellResult console_answer(Console *console, const char *text, size_t length) {
    char name[32];
    snprintf(name, sizeof name, "cell %d", ++console->cell_count);
    return console_evaluate(console, &(Cell){.name = name, .text = text, .length = length, .echo = true});
}
