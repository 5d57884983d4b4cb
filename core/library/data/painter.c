/* Paints vectors, and encodes the pictures for a front end. */
#include "core/library/data/painter.h"

#include "core/display/channels.h"
#include "core/display/escape.h"
#include "core/display/image.h"
#include "core/formats/png.h"
#include "core/library/data/picture_size.h"
#include "core/library/data/show.h"
#include "core/library/files.h"

#include <stdlib.h>

static bool read_colour_map(Vm *vm, const char *who, Value option, const ColourMap **map) {
    *map = value_is_some(option) ? colour_map_find(as_string(option_value(option))) : colour_map_default();
    if (*map)
        return true;
    Buffer names = {0};
    colour_map_list(&names);
    vm_fail(vm, "Invalid_argument", "%s: no colour map is called \"%s\"; there are %s", who,
            as_string(option_value(option)), names.data);
    buffer_release(&names);
    return false;
}

bool read_painter(Vm *vm, const char *who, const Value *labels, Painter *painter) {
    *painter = (Painter){.who = who, .range_is_given = value_is_some(labels[1]), .width = labels[2]};
    return read_colour_map(vm, who, labels[0], &painter->map) && read_range(vm, who, labels[1], &painter->range);
}

bool read_frame_labels(Vm *vm, const Value *labels, Painter *painter) {
    painter->has_colour_bar = is_set(labels[1]);
    return read_title(vm, painter->who, labels[0], &painter->title);
}

static bool allocate_pixels(Vm *vm, Picture *picture) {
    size_t bytes = 3 * picture->width * picture->height;
    if (!vm_borrow(vm, bytes))
        return false;
    picture->rgb = malloc(bytes);
    if (!picture->rgb)
        vm_raise_constant(vm, "Out_of_memory");
    return picture->rgb != NULL;
}

static bool finish_painting(Vm *vm, const Elements *elements, Painting *painting) {
    if (!elements_are_interrupted(elements))
        return true;
    painting_release(painting);
    vm_interrupted(vm);
    return false;
}

bool paint_numbers(Vm *vm, Painter *painter, Value vector, size_t limit, Painting *painting) {
    *painting = (Painting){.is_mapped = true, .owns_pixels = true};
    Picture *picture = &painting->picture;
    Elements elements;
    if (!read_drawn_numbers(vm, painter->who, vector, &elements) ||
        !read_picture_size(vm, painter->who, painter->width, elements.shape, 1, limit, picture))
        return false;
    if (!allocate_pixels(vm, picture))
        return false;
    painting->survey = survey_elements(&elements);
    if (!painter->range_is_given)
        painter->range = range_join(painter->range, painting->survey.range);
    colour_map_paint(painter->map, range_widen(painter->range), &elements, picture->rgb);
    return finish_painting(vm, &elements, painting);
}

/* Unless it is given, the range of a channel is the one that pictures of that kind have. */
static Range channel_range(const Painter *painter, const Kind *kind) {
    if (painter->range_is_given)
        return range_widen(painter->range);
    if (kind_holds_floats(kind) || kind->tag == KIND_BOOL)
        return (Range){0, 1};
    return (Range){0, kind->scalar == SCALAR_UINT16 ? UINT16_MAX : UINT8_MAX};
}

/* Samples of 0 to 255 in floats, as Image.load gives them, would be shown as white. */
static void warn_if_blinding(Vm *vm, Painter *painter, const Elements *elements, size_t far_beyond) {
    if (painter->range_is_given || painter->has_warned || 2 * far_beyond <= (size_t)elements->shape.length)
        return;
    painter->has_warned = true;
    Diag warning = {0};
    diag_warning(&warning, vm_call_site(vm), "%s: most of these colours are far above %g, which is full brightness",
                 painter->who, channel_range(painter, elements->kind).high);
    diag_hint(&warning, "give their range, as in ~range:(0.0, 255.0)");
    vm_sink(vm)->warn(vm_sink(vm), &warning);
    diag_clear(&warning);
}

static bool paint_channels(Vm *vm, Painter *painter, Value vector, Painting *painting) {
    *painting = (Painting){.owns_pixels = true};
    Elements elements;
    if (!read_numbers(vm, painter->who, vector, &elements))
        return false;
    Shape pixels = shape_make(2, elements.shape.axes);
    if (!read_picture_size(vm, painter->who, painter->width, pixels, 1, MAX_SHOWN_PIXELS, &painting->picture) ||
        !allocate_pixels(vm, &painting->picture))
        return false;
    size_t far_beyond = channels_paint(channel_range(painter, elements.kind), &elements, painting->picture.rgb);
    if (!finish_painting(vm, &elements, painting))
        return false;
    warn_if_blinding(vm, painter, &elements, far_beyond);
    return true;
}

/* With a ~width, only bytes of red, green and blue are taken for colours. */
bool read_picture(Vm *vm, Painter *painter, Value vector, Painting *painting) {
    const Vector *view = handle_vector(vector);
    int32_t channels = view->shape.rank == 3 ? view->shape.axes[2] : 0;
    bool has_width = value_is_some(painter->width);
    if (view->kind->scalar == SCALAR_UINT8 && channels == 3) {
        *painting = (Painting){0};
        return read_rgb(vm, painter->who, painter->width, vector, MAX_SHOWN_PIXELS, &painting->picture);
    }
    /* Two channels of floats are likelier to be a field of arrows than grey and alpha. */
    bool has_samples = view->kind->scalar == SCALAR_UINT8 || view->kind->scalar == SCALAR_UINT16;
    if ((channels == 3 || channels == 4 || (channels == 2 && has_samples)) && !has_width)
        return paint_channels(vm, painter, vector, painting);
    return paint_numbers(vm, painter, vector, MAX_SHOWN_PIXELS, painting);
}

void painting_release(Painting *painting) {
    if (painting->owns_pixels)
        free(painting->picture.rgb);
    *painting = (Painting){0};
}

static bool encode(Vm *vm, const char *who, const Picture *picture, Buffer *png) {
    size_t factor = vm_sink(vm)->saves_pictures ? 1 : image_enlargement(picture);
    Picture shown = factor > 1 ? image_enlarge(picture, factor) : *picture;
    File encoding = {.path = who, .interrupt = vm_interrupt(vm)};
    if (!png_encode(&encoding, &shown, png))
        buffer_release(png);
    if (factor > 1)
        free(shown.rgb);
    return file_finish(vm, &encoding, VALUE_UNIT) != VALUE_RAISED;
}

static void describe(const Painter *painter, const Painting *painting, Buffer *text) {
    if (painter->title) {
        escape_text(painter->title, text);
        buffer_putc(text, ' ');
    }
    buffer_printf(text, "<image %zu x %zu", painting->picture.width, painting->picture.height);
    if (painting->is_mapped) {
        buffer_puts(text, ", ");
        survey_describe(&painting->survey, text);
    }
    buffer_putc(text, '>');
}

void painting_frame(const Painter *painter, const Painting *painting, Bundle *bundle) {
    bool has_bar = painter->has_colour_bar && painting->is_mapped;
    image_draw_frame(&(ImageFrame){painter->title, has_bar ? painter->map : NULL, range_widen(painter->range)}, bundle);
}

bool painting_bundle(Vm *vm, const Painter *painter, const Painting *painting, Bundle *bundle) {
    const Picture *picture = &painting->picture;
    bool is_framed = painter->title || (painter->has_colour_bar && painting->is_mapped);
    /* Noise does not compress, the buffer for it grows by doubling, and a frame holds a second copy. */
    if (!vm_borrow(vm, (is_framed ? 5 : 2) * (3 * picture->width * picture->height)) ||
        !encode(vm, painter->who, picture, &bundle->png))
        return false;
    bundle->picture = *picture;
    describe(painter, painting, &bundle->text);
    if (is_framed)
        painting_frame(painter, painting, bundle);
    return true;
}
