/* Draws pictures by kitty's or iTerm's graphics protocol or with half blocks, or saves them. */
#include "repl/pictures.h"

#include "core/display/escape.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    KITTY_CHUNK = 4096, /* the most base64 that one of its escape sequences may carry */
    SMALLEST_SIDE = 24, /* a tiny picture is enlarged to about this many dots */
};

/* In dots, which are about square: a character cell is one dot wide and two high. */
typedef struct Extent {
    size_t width, height;
} Extent;

static bool variable_has(const char *name, const char *word) {
    const char *value = getenv(name);
    return value && strstr(value, word);
}

static Graphics terminal_graphics(void) {
    if (getenv("TMUX") || getenv("STY")) /* multiplexers inherit the variables but drop the sequences */
        return GRAPHICS_HALF_BLOCKS;
    if (variable_has("TERM", "kitty") || variable_has("TERM", "ghostty"))
        return GRAPHICS_KITTY;
    if (variable_has("TERM_PROGRAM", "iTerm") || variable_has("TERM_PROGRAM", "WezTerm") ||
        variable_has("LC_TERMINAL", "iTerm"))
        return GRAPHICS_ITERM;
    return GRAPHICS_HALF_BLOCKS;
}

Pictures pictures_create(bool is_colour_terminal) {
    return (Pictures){.graphics = is_colour_terminal ? terminal_graphics() : GRAPHICS_FILES};
}

/* Leaves room for a prompt below, so that the whole picture stays on the screen. */
static Extent fit_to_terminal(const Picture *picture) {
    struct winsize window = {0};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col < 2 || window.ws_row < 4)
        window = (struct winsize){.ws_col = 80, .ws_row = 24};
    double width = (double)picture->width, height = (double)picture->height;
    size_t enlargement = MAX(1, SMALLEST_SIDE / MAX(picture->width, picture->height));
    double scale = MIN((double)enlargement, MIN((window.ws_col - 1) / width, 2 * (window.ws_row - 3) / height));
    return (Extent){MAX(1, (size_t)(width * scale)), MAX(1, (size_t)(height * scale))};
}

/* Sets the foreground (38) or background (48) to the mean of the pixels under a dot. */
static void set_dot_colour(int layer, const Picture *picture, Extent extent, size_t x, size_t y) {
    size_t left = x * picture->width / extent.width, top = y * picture->height / extent.height;
    size_t right = MAX(left + 1, (x + 1) * picture->width / extent.width);
    size_t bottom = MAX(top + 1, (y + 1) * picture->height / extent.height);
    size_t sums[3] = {0}, count = MAX(1, (right - left) * (bottom - top));
    for (size_t row = top; row < bottom; row++)
        for (size_t byte = 3 * left; byte < 3 * right; byte++)
            sums[byte % 3] += picture->rgb[3 * row * picture->width + byte];
    printf("\033[%d;2;%zu;%zu;%zum", layer, sums[0] / count, sums[1] / count, sums[2] / count);
}

static void draw_half_blocks(const Picture *picture, Extent extent) {
    for (size_t y = 0; y < extent.height; y += 2) {
        for (size_t x = 0; x < extent.width; x++) {
            set_dot_colour(38, picture, extent, x, y);
            if (y + 1 < extent.height)
                set_dot_colour(48, picture, extent, x, y + 1);
            fputs("▀", stdout);
        }
        fputs("\033[0m\n", stdout);
    }
}

/* Sending an id again replaces that image; q=2 keeps the terminal from answering on stdin. */
static void draw_kitty(const Buffer *png, unsigned id, size_t columns, size_t rows) {
    Buffer text = {0};
    escape_base64(png, &text);
    for (size_t at = 0; at < text.length; at += KITTY_CHUNK) {
        fputs("\033_G", stdout);
        if (at == 0)
            printf("a=T,f=100,i=%u,c=%zu,r=%zu,", id, columns, rows);
        printf("q=2,m=%d;%.*s\033\\", at + KITTY_CHUNK < text.length, KITTY_CHUNK, text.data + at);
    }
    putchar('\n');
    buffer_release(&text);
}

static void draw_iterm(const Buffer *png, size_t columns, size_t rows) {
    Buffer text = {0};
    escape_base64(png, &text);
    printf("\033]1337;File=inline=1;size=%zu;width=%zu;height=%zu:%s\a\n", png->length, columns, rows, text.data);
    buffer_release(&text);
}

/* Gives the number of its lines. None may wrap, or an update would not know how far up to go. */
static size_t print_caption(const Buffer *caption) {
    size_t lines = 0;
    for (size_t i = 0; i < caption->length; i++)
        lines += caption->data[i] == '\n';
    if (lines > 0)
        printf("\033[J\033[?7l%s\033[?7h", caption->data);
    return lines;
}

static void draw(Pictures *pictures, const Bundle *bundle, bool is_update) {
    if (is_update && pictures->rows_drawn > 0)
        printf("\033[%zuA", pictures->rows_drawn);
    else
        pictures->count++;
    Extent extent = fit_to_terminal(&bundle->picture);
    size_t rows = (extent.height + 1) / 2;
    if (pictures->graphics == GRAPHICS_KITTY) /* ids are shared by all programs in the terminal */
        draw_kitty(&bundle->png, ((unsigned)getpid() << 10) + pictures->count, extent.width, rows);
    else if (pictures->graphics == GRAPHICS_ITERM)
        draw_iterm(&bundle->png, extent.width, rows);
    else
        draw_half_blocks(&bundle->picture, extent);
    pictures->rows_drawn = rows + print_caption(&bundle->caption);
    fflush(stdout);
}

static FILE *create_next_file(Pictures *pictures, const char *extension) {
    FILE *file;
    do {
        snprintf(pictures->path, sizeof pictures->path, "isarek-%u.%s", ++pictures->count, extension);
        file = fopen(pictures->path, "wbx");
    } while (!file && errno == EEXIST);
    return file;
}

static bool save(Pictures *pictures, const Buffer *contents, const char *extension, bool is_update) {
    bool is_rewrite = is_update && pictures->path[0];
    FILE *file = is_rewrite ? fopen(pictures->path, "wb") : create_next_file(pictures, extension);
    bool is_written = file && fwrite(contents->data, 1, contents->length, file) == contents->length;
    if ((file && fclose(file) != 0) || !is_written) {
        fprintf(stderr, "Warning: cannot save the picture as %s: %s\n", pictures->path, strerror(errno));
        pictures->path[0] = '\0';
        return false;
    }
    if (!is_rewrite)
        printf("%s\n", pictures->path);
    return true;
}

bool pictures_show(Pictures *pictures, const Bundle *bundle, bool is_update) {
    if (pictures->graphics != GRAPHICS_FILES) {
        if (bundle->picture.rgb)
            draw(pictures, bundle, is_update);
        return bundle->picture.rgb != NULL;
    }
    if (bundle->saved_as) {
        if (!is_update)
            printf("%s\n", bundle->saved_as);
        return true;
    }
    if (bundle->png.length > 0)
        return save(pictures, &bundle->png, "png", is_update);
    return bundle->svg.length > 0 && save(pictures, &bundle->svg, "svg", is_update);
}
