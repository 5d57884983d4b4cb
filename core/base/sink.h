/* The one way out of core/, and the one way in: a front end supplies these functions. */
#pragma once

#include "core/base/diag.h"
#include "core/base/panel.h"

#include <stdatomic.h>

typedef enum Stream { STREAM_OUT, STREAM_ERR } Stream;

/* Rows from the top, three bytes a pixel. */
typedef struct Picture {
    uint8_t *rgb;
    size_t width, height;
} Picture;

/* One output in several forms. `text` is always there; any other form may be empty. */
typedef struct Bundle {
    Buffer text, html, markdown, latex, svg, png;
    /* For a terminal that draws `png`: its pixels before any enlargement, borrowed; and lines to print below them. */
    Picture picture;
    Buffer caption;
    const char *saved_as; /* the file that the program has already saved it in, or NULL; borrowed */
} Bundle;

static inline void bundle_release(Bundle *bundle) {
    Buffer *forms[] = {&bundle->text, &bundle->html, &bundle->markdown, &bundle->latex,
                       &bundle->svg,  &bundle->png,  &bundle->caption};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        buffer_release(forms[i]);
}

typedef enum ShowMode {
    SHOW_ECHO,   /* the answer to a phrase, such as "val n : int = 3" */
    SHOW_RESULT, /* the answer to a cell's last phrase */
    SHOW_NEW,    /* a picture or table that the program asked for */
    SHOW_UPDATE, /* replaces the last SHOW_NEW in place */
} ShowMode;

/* Of a file, or of the standard input. */
enum { MAX_LINE_BYTES = 256 << 20 };

typedef struct Sink Sink;
struct Sink {
    /* Any bytes. They may wait in a buffer until flush. */
    void (*write)(Sink *sink, Stream stream, const char *bytes, size_t length);
    void (*flush)(Sink *sink);
    void (*show)(Sink *sink, const Bundle *bundle, ShowMode mode);
    void (*warn)(Sink *sink, const Diag *warning);
    /* Called as often as is convenient; the front end shows it only for slow work. done == total ends it. */
    void (*progress)(Sink *sink, const char *task, size_t done, size_t total);
    /* Appends a line without its newline. False at the end of input, on an interrupt, or where there is no input. */
    bool (*read_line)(Sink *sink, Buffer *line);
    /* Around the first run of a Display.interact's function; NULL in a front end that has no controls. If the first
     * gives true, the second follows, and the front end keeps the panel until it calls session_release_panel. */
    bool (*begin_panel)(Sink *sink, Panel *panel);
    void (*end_panel)(Sink *sink);
    /* Before each launch that is not known to be brief; or NULL. */
    void (*expect_long_work)(Sink *sink);
    /* Pictures go to files, so each keeps one pixel an element however small it is. */
    bool saves_pictures;
    /* The errno of a write, flush or read that failed, or 0. Whoever reports it clears it. */
    int error;
    bool shows_html; /* otherwise a result needs no such form */
};

/* Non-zero from an interrupt until the cell has stopped. Any thread or signal handler may set it. */
typedef atomic_uint Interrupt;
