/* The pictures of the module Display: still and animated, from numbers or from red, green and blue bytes. */
#include "core/base/clock.h"
#include "core/display/colour_map.h"
#include "core/formats/png.h"
#include "core/library/data/picture_size.h"
#include "core/library/data/show.h"
#include "core/library/files.h"
#include "core/library/library.h"
#include "core/library/wait.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_SHOWN_PIXELS = 1 << 25, USUAL_FRAME_RATE = 30 };

/* How vectors become pictures, for one call. */
typedef struct Painter {
    const char *who;
    const ColourMap *map;
    Range range;
    bool range_is_given; /* otherwise it grows to cover every vector painted so far */
    Value width;         /* an option */
} Painter;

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

/* The arguments start with ?cmap ?range ?width. */
static bool read_painter(Vm *vm, const char *who, const Value *args, Painter *painter) {
    *painter = (Painter){.who = who, .range_is_given = value_is_some(args[1]), .width = args[2]};
    return read_colour_map(vm, who, args[0], &painter->map) && read_range(vm, who, args[1], &painter->range);
}

/* The caller frees picture->rgb. */
static bool paint(Vm *vm, Painter *painter, Value vector, size_t limit, Picture *picture, Survey *survey) {
    Elements elements;
    if (!read_numbers(vm, painter->who, vector, &elements) ||
        !read_picture_size(vm, painter->who, painter->width, elements.shape, 1, limit, picture))
        return false;
    if (!vm_borrow(vm, 3 * (size_t)elements.shape.length))
        return false;
    picture->rgb = malloc(3 * (size_t)elements.shape.length);
    if (!picture->rgb) {
        vm_raise_constant(vm, "Out_of_memory");
        return false;
    }
    *survey = survey_elements(&elements);
    if (!painter->range_is_given)
        painter->range = range_join(painter->range, survey->range);
    colour_map_paint(painter->map, range_widen(painter->range), &elements, picture->rgb);
    if (!elements_are_interrupted(&elements))
        return true;
    free(picture->rgb);
    vm_interrupted(vm);
    return false;
}

/* The survey is of the numbers behind the pixels, if there are any. */
static Value show_picture(Vm *vm, const char *who, Picture picture, const Survey *survey, ShowMode mode) {
    /* Noise does not compress, and the buffer for it grows by doubling. */
    if (!vm_borrow(vm, 2 * (3 * picture.width * picture.height)))
        return VALUE_RAISED;
    Bundle bundle = {.picture = picture};
    File encoding = {.path = who, .interrupt = vm_interrupt(vm)};
    if (!png_encode(&encoding, &picture, &bundle.png)) {
        buffer_release(&bundle.png);
        return file_finish(vm, &encoding, VALUE_RAISED);
    }
    buffer_printf(&bundle.text, "<image %zu x %zu%s", picture.width, picture.height, survey ? ", " : "");
    if (survey)
        survey_describe(survey, &bundle.text);
    buffer_putc(&bundle.text, '>');
    return show_bundle(vm, &bundle, mode);
}

static Value show_rgb(Vm *vm, const char *who, Value width, Value bytes, ShowMode mode) {
    Picture picture;
    if (!read_rgb(vm, who, width, bytes, MAX_SHOWN_PIXELS, &picture))
        return VALUE_RAISED;
    return show_picture(vm, who, picture, NULL, mode);
}

static Value show_vector(Vm *vm, Painter *painter, Value vector, ShowMode mode) {
    const Vector *view = handle_vector(vector);
    if (view->kind->scalar == SCALAR_UINT8 && view->shape.rank == 3 && view->shape.axes[2] == 3)
        return show_rgb(vm, painter->who, painter->width, vector, mode);
    Picture picture;
    Survey survey;
    if (!paint(vm, painter, vector, MAX_SHOWN_PIXELS, &picture, &survey))
        return VALUE_RAISED;
    Value result = show_picture(vm, painter->who, picture, &survey, mode);
    free(picture.rgb);
    return result;
}

static Value display_image(Vm *vm, const Value *args) {
    Painter painter;
    return read_painter(vm, "Display.image", args, &painter) ? show_vector(vm, &painter, args[3], SHOW_NEW)
                                                             : VALUE_RAISED;
}

static Value display_rgb(Vm *vm, const Value *args) {
    return show_rgb(vm, "Display.rgb", args[0], args[1], SHOW_NEW);
}

static Value display_to_rgb(Vm *vm, const Value *args) {
    Painter painter;
    Picture picture;
    Survey survey;
    if (!read_painter(vm, "Display.to_rgb", args, &painter) ||
        !paint(vm, &painter, args[3], PNG_MAX_PIXELS, &picture, &survey))
        return VALUE_RAISED;
    Value bytes = handle_copy_to_vector(vm, kind_number(SCALAR_UINT8), picture_shape(&picture), picture.rgb);
    free(picture.rgb);
    return bytes;
}

static Value play(Vm *vm, Painter *painter, double period, size_t frames, Value draw) {
    Sink *sink = vm_sink(vm);
    size_t depth = vm_root_depth(vm);
    double due = 0;
    for (size_t frame = 0; frame < frames; frame++) {
        Value vector = vm_call(vm, draw, 1, (Value[]){value_int((int64_t)frame)});
        if (vector == VALUE_RAISED || wait_until(vm, due) == VALUE_RAISED)
            return VALUE_RAISED;
        due = monotonic_seconds() + period;
        if (show_vector(vm, painter, vm_root(vm, vector), frame == 0 ? SHOW_NEW : SHOW_UPDATE) == VALUE_RAISED)
            return VALUE_RAISED;
        vm_unroot(vm, depth);
        sink->progress(sink, painter->who, frame, frames);
    }
    return VALUE_UNIT;
}

static Value display_animate(Vm *vm, const Value *args) {
    Painter painter;
    if (!read_painter(vm, "Display.animate", args, &painter))
        return VALUE_RAISED;
    int64_t rate = value_is_some(args[3]) ? as_int(option_value(args[3])) : USUAL_FRAME_RATE, frames = as_int(args[4]);
    if (rate <= 0)
        return vm_fail(vm, "Invalid_argument", "Display.animate: ~fps must be positive, but it is %" PRId64, rate);
    if (frames < 0)
        return vm_fail(vm, "Invalid_argument", "Display.animate: ~frames is negative: %" PRId64, frames);
    Value result = play(vm, &painter, 1.0 / (double)rate, (size_t)frames, args[5]);
    vm_sink(vm)->progress(vm_sink(vm), painter.who, (size_t)frames, (size_t)frames);
    return result;
}

#define PAINTER_LABELS "?cmap:string -> ?range:float * float -> ?width:int -> "

static const Builtin builtins[] = {
    {.name = "Display.image",
     .type = PAINTER_LABELS "'a vector -> unit",
     .doc = "Shows numbers as a picture, one pixel an element. The width comes from the vector's shape unless it is "
            "given. The colour maps are \"viridis\", \"magma\", \"inferno\", \"plasma\", \"coolwarm\" and \"grey\".",
     .call = display_image},
    {.name = "Display.rgb",
     .type = "?width:int -> int vector -> unit",
     .doc = "Shows red, green and blue bytes as a picture.",
     .call = display_rgb},
    {.name = "Display.to_rgb",
     .type = PAINTER_LABELS "'a vector -> int vector",
     .doc = "The pixels that Display.image would show, as bytes of shape (height, width, 3) for Png.save.",
     .call = display_to_rgb},
    {.name = "Display.animate",
     .type = PAINTER_LABELS "?fps:int -> frames:int -> (int -> 'a vector) -> unit",
     .doc = "Shows the image of each frame, from 0, in one place: at most 30 a second, or ~fps.",
     .call = display_animate},
};

const LibraryModule pictures_module = {"Display", LIBRARY_BUILTINS(builtins)};
