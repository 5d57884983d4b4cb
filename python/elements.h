/* The types of element, as the engine, the buffer protocol and DLPack name them. */
#pragma once

#include "libisarek/isarek.h"
#include "python/dlpack.h"

typedef struct ElementClass {
    IsarekClass element;
    uint8_t code;
    const char *word;
    /* The buffer protocol's formats for sizes of 1, 2, 4, 8 and 16 bytes. */
    const char *formats[5];
} ElementClass;

static const ElementClass element_classes[] = {
    {ISAREK_CLASS_BOOL, DLPACK_BOOL, "bool", {"?"}},
    {ISAREK_CLASS_SIGNED, DLPACK_INT, "int", {"b", "h", "i", "l"}},
    {ISAREK_CLASS_UNSIGNED, DLPACK_UINT, "uint", {"B", "H", "I", "L"}},
    {ISAREK_CLASS_FLOAT, DLPACK_FLOAT, "float", {NULL, "e", "f", "d"}},
    {ISAREK_CLASS_BFLOAT, DLPACK_BFLOAT, "bfloat", {NULL}},
    {ISAREK_CLASS_COMPLEX, DLPACK_COMPLEX, "complex", {NULL, NULL, NULL, "Zf", "Zd"}},
};

enum { ELEMENT_CLASS_COUNT = sizeof element_classes / sizeof *element_classes };

/* NULL for ISAREK_CLASS_OTHER. */
static inline const ElementClass *element_class(IsarekClass element) {
    for (int i = 0; i < ELEMENT_CLASS_COUNT; i++)
        if (element_classes[i].element == element)
            return &element_classes[i];
    return NULL;
}
