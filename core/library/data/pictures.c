/* The still pictures of the module Display, from numbers or from red, green and blue bytes. */
#include "core/formats/png.h"
#include "core/library/data/painter.h"
#include "core/library/data/picture_size.h"
#include "core/library/data/show.h"
#include "core/library/library.h"

/* Releases the painting. */
static Value show_painting(Vm *vm, const Painter *painter, Painting *painting, Value save) {
    Bundle bundle = {0};
    Value result = VALUE_RAISED;
    if (painting_bundle(vm, painter, painting, &bundle)) {
        if (is_saved_as(save, ".svg") && bundle.svg.length == 0)
            painting_frame(painter, painting, &bundle);
        result = save_and_show(vm, &bundle, &bundle.svg, save);
    }
    painting_release(painting);
    return result;
}

static Value display_image(Vm *vm, const Value *args) {
    const char *who = "Display.image";
    Value save = args[5];
    Painter painter;
    Painting painting;
    if (value_is_some(save) && !is_saved_as(save, ".svg")) {
        refuse_save(vm, who, save, ".svg (for a PNG, use Png.save and Display.to_rgb)");
        return VALUE_RAISED;
    }
    if (!read_painter(vm, who, args, &painter) || !read_frame_labels(vm, args + 3, &painter) ||
        !read_picture(vm, &painter, args[6], &painting))
        return VALUE_RAISED;
    return show_painting(vm, &painter, &painting, save);
}

static Value display_rgb(Vm *vm, const Value *args) {
    Painter painter = {.who = "Display.rgb", .range = EMPTY_RANGE};
    Painting painting = {0};
    if (!read_title(vm, painter.who, args[1], &painter.title) ||
        !read_rgb(vm, painter.who, args[0], args[2], MAX_SHOWN_PIXELS, &painting.picture))
        return VALUE_RAISED;
    return show_painting(vm, &painter, &painting, vm_none(vm));
}

static Value display_to_rgb(Vm *vm, const Value *args) {
    Painter painter;
    Painting painting;
    if (!read_painter(vm, "Display.to_rgb", args, &painter) ||
        !paint_numbers(vm, &painter, args[3], RASTER_MAX_PIXELS, &painting))
        return VALUE_RAISED;
    const Picture *picture = &painting.picture;
    Value bytes = handle_copy_to_vector(vm, kind_number(SCALAR_UINT8), picture_shape(picture), picture->rgb);
    painting_release(&painting);
    return bytes;
}

static const Builtin builtins[] = {
    {.name = "Display.image",
     .type = PAINTER_LABELS FRAME_LABELS "?save:string -> 'a vector -> unit",
     .doc = "Shows numbers as a picture, one pixel an element, or larger if they are few. The width comes from the "
            "vector's shape unless it is given. The colour maps are \"viridis\", \"magma\", \"inferno\", \"plasma\", "
            "\"coolwarm\" and \"grey\". A third axis holds channels, as Image.load gives them; floats then run from 0 "
            "to 1.",
     .call = display_image},
    {.name = "Display.rgb",
     .type = "?width:int -> ?title:string -> int vector -> unit",
     .doc = "Shows red, green and blue bytes as a picture.",
     .call = display_rgb},
    {.name = "Display.to_rgb",
     .type = PAINTER_LABELS "'a vector -> int vector",
     .doc = "The pixels that Display.image would show, as bytes of shape (height, width, 3) for Png.save.",
     .call = display_to_rgb},
};

const LibraryModule pictures_module = {"Display", LIBRARY_BUILTINS(builtins)};
