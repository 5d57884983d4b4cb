/* From vectors to pictures, and from those to outputs, for Display's still and moving pictures.
 *
 * As in arguments.h, a call that gives false has raised an exception. */
#pragma once

#include "core/display/colour_map.h"
#include "core/vm/vm.h"

/* The labels that read_painter reads, and those that read_frame_labels does. */
#define PAINTER_LABELS "?cmap:string -> ?range:float * float -> ?width:int -> "
#define FRAME_LABELS "?title:string -> ?colorbar:bool -> "

enum { MAX_SHOWN_PIXELS = 1 << 25 };

/* How vectors become pictures, for one call. */
typedef struct Painter {
    const char *who;
    const ColourMap *map;
    Range range;
    bool range_is_given; /* otherwise it grows to cover every vector painted so far */
    Value width;         /* an option */
    const char *title;   /* or NULL */
    bool has_colour_bar;
    bool has_warned; /* of colours beyond their range */
} Painter;

typedef struct Painting {
    Picture picture;
    bool is_mapped;   /* from numbers, through the colour map; otherwise the vector held the colours */
    bool owns_pixels; /* otherwise they are the vector's own, and good until the next launch */
    Survey survey;    /* of the numbers, if it is mapped */
} Painting;

bool read_painter(Vm *vm, const char *who, const Value *labels, Painter *painter);
bool read_frame_labels(Vm *vm, const Value *labels, Painter *painter);

/* Through the colour map, into at most `limit` pixels. */
bool paint_numbers(Vm *vm, Painter *painter, Value vector, size_t limit, Painting *painting);
/* The same, unless the vector's kind and shape say that it holds colours. */
bool read_picture(Vm *vm, Painter *painter, Value vector, Painting *painting);
void painting_release(Painting *painting);

/* Fills in an empty bundle, which borrows the pixels. After a failure it is empty again. */
bool painting_bundle(Vm *vm, const Painter *painter, const Painting *painting, Bundle *bundle);
/* Adds the SVG, which painting_bundle does only for a title or a colour bar. */
void painting_frame(const Painter *painter, const Painting *painting, Bundle *bundle);
