/* A hash table from strings to pointers, on the heap. {0} is empty. Keys are borrowed, not copied. */
#pragma once

#include <stddef.h>

typedef struct MapEntry {
    const char *key; /* NULL in an unused entry */
    void *value;
} MapEntry;

typedef struct Map {
    MapEntry *entries; /* `capacity` of them, in no order */
    size_t count, capacity;
} Map;

/* NULL if the key is absent. */
void *map_get(const Map *map, const char *key);
void map_put(Map *map, const char *key, void *value);
void map_release(Map *map);
