/* A hash table with linear probing. Its capacity is a power of two, and it is never more than half full. */
#include "core/base/map.h"

#include "core/base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* FNV-1a, with a last shift that lets the high bits reach a small table. */
static uint64_t hash_key(const char *key) {
    uint64_t hash = 0xcbf29ce484222325;
    for (; *key; key++)
        hash = (hash ^ (uint8_t)*key) * 0x100000001b3;
    return hash ^ hash >> 32;
}

static MapEntry *map_entry(const Map *map, const char *key) {
    size_t mask = map->capacity - 1;
    size_t i = hash_key(key) & mask;
    while (map->entries[i].key && strcmp(map->entries[i].key, key) != 0)
        i = (i + 1) & mask;
    return &map->entries[i];
}

static void map_grow(Map *map) {
    Map old = *map;
    map->capacity = MAX(2 * old.capacity, 8);
    map->entries = memory_alloc(map->capacity * sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *map_entry(map, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

void *map_get(const Map *map, const char *key) {
    return map->count ? map_entry(map, key)->value : NULL;
}

void map_put(Map *map, const char *key, void *value) {
    if (2 * map->count >= map->capacity)
        map_grow(map);
    MapEntry *entry = map_entry(map, key);
    map->count += !entry->key;
    *entry = (MapEntry){key, value};
}

void map_release(Map *map) {
    free(map->entries);
    *map = (Map){0};
}
