/* What the fuzzers of npy and npz share: reading an array as the library does, as one of many kinds. */
#pragma once

#include "core/formats/npy.h"

#include <stdlib.h>

/* Each scalar, a complex number, a tuple, a record, and text. */
enum { SCALAR_CHOICES = SCALAR_COUNT - SCALAR_FIRST, ARRAY_CHOICES = SCALAR_CHOICES + 4, MAX_FUZZED_LENGTH = 1 << 20 };

/* The record is { a : float32; b : float32 * int32 }. */
static const Kind *chosen_kind(size_t choice) {
    static KindPart items[2], members[2];
    static Field fields[] = {{.name = "a"}, {.name = "b"}}, *field_list[] = {&fields[0], &fields[1]};
    static const TypeDecl decl = {.fields = {field_list, 2, 2}};
    static const Kind tuple = {KIND_TUPLE, .name = "tuple", .size = 8, .align = 4, .parts = {items, 2, 2}};
    static const Kind record = {KIND_RECORD, .name = "r",   .size = 12,
                                .align = 4,  .decl = &decl, .parts = {members, 2, 2}};
    items[0] = members[0] = (KindPart){kind_number(SCALAR_FLOAT32), 0};
    items[1] = (KindPart){kind_number(SCALAR_INT32), 4};
    members[1] = (KindPart){&tuple, 4};
    const Kind *others[] = {kind_complex(SCALAR_FLOAT32), &tuple, &record, NULL};
    return choice < SCALAR_CHOICES ? kind_number((ScalarType)(SCALAR_FIRST + choice)) : others[choice - SCALAR_CHOICES];
}

static bool read_vector(File *file, Arena *arena, const NpyHeader *header, const Kind *kind) {
    NpyLayout layout;
    Shape shape;
    if (!npy_layout_to_read(file, arena, header->type, kind, &layout) || !npy_vector_shape(file, header, &shape) ||
        shape.length > MAX_FUZZED_LENGTH)
        return false;
    void *elements = memory_alloc((size_t)shape.length * kind->size);
    bool ok = npy_read_elements(file, header, &layout, kind, elements);
    free(elements);
    return ok;
}

static bool read_array(void *choice, File *file) {
    const Kind *kind = chosen_kind(*(size_t *)choice);
    Arena arena = {0};
    Buffer text = {0};
    NpyHeader header;
    bool ok = npy_read_header(file, &arena, &header) &&
              (kind ? read_vector(file, &arena, &header, kind) : npy_read_text(file, &header, &text));
    buffer_release(&text);
    arena_release(&arena);
    return ok;
}
