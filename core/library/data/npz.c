/* The module Npz. */
#include "core/formats/npz.h"
#include "core/library/arguments.h"
#include "core/library/data/npy.h"
#include "core/library/data/show.h"
#include "core/library/files.h"
#include "core/library/library.h"

#include <stdlib.h>
#include <string.h>
#include <unistr.h>

enum { MAX_SAVED_ARRAYS = 65535, MAX_TEXT_BYTES = 1 << 22 };

typedef struct Load {
    Vm *vm;
    const Kind *kind;
    Value result;
} Load;

static bool read_vector(void *context, File *member) {
    Load *load = context;
    return npy_load_vector(load->vm, member, load->kind, &load->result);
}

static bool read_text(void *context, File *member) {
    Load *load = context;
    Arena arena = {0};
    Buffer text = {0};
    NpyHeader header;
    bool ok = npy_read_header(member, &arena, &header) && npy_read_text(member, &header, &text);
    if (ok)
        load->result = vm_string(load->vm, buffer_text(&text), text.length);
    buffer_release(&text);
    arena_release(&arena);
    return ok;
}

static Value load_member(Vm *vm, const char *who, const Kind *kind, Value path, Value name) {
    if (!check_label(vm, who, name))
        return VALUE_RAISED;
    Load load = {vm, kind, VALUE_RAISED};
    File file = file_at(vm, path);
    if (file_open(&file))
        npz_read(&file, as_string(name), kind ? read_vector : read_text, &load);
    return file_finish(vm, &file, load.result);
}

static Value npz_load(Vm *vm, const Value *args) {
    return load_member(vm, "Npz.load", handle_kind(args[0]), args[1], args[2]);
}

static Value npz_text(Vm *vm, const Value *args) {
    return load_member(vm, "Npz.text", NULL, args[0], args[1]);
}

static Value npz_names(Vm *vm, const Value *args) {
    File file = file_at(vm, args[0]);
    Arena arena = {0};
    NpzNames names = {0};
    bool ok = file_open(&file) && npz_read_names(&file, &arena, &names);
    Value result = ok ? list_of_texts(vm, names.items, names.count) : VALUE_RAISED;
    arena_release(&arena);
    return file_finish(vm, &file, result);
}

typedef struct Save {
    Vm *vm;
    const char *path;
    Arena arena;
    LIST(NpzMember) members;
} Save;

static bool is_text(Value string) {
    return strlen(as_string(string)) == value_length(string) &&
           !u8_check((const uint8_t *)as_string(string), value_length(string));
}

static bool check_name(Save *save, Value name) {
    Vm *vm = save->vm;
    if (save->members.count == MAX_SAVED_ARRAYS)
        return refuse(vm, "Npz.save: %s: there are more than the limit of %d arrays", save->path, MAX_SAVED_ARRAYS);
    if (!check_label(vm, "Npz.save", name))
        return false;
    return is_text(name) || refuse(vm, "Npz.save: %s: a name is not text in UTF-8", save->path);
}

/* A number is an array of no axes, whose kind its constructor names. Int and Float have 64 bits. */
static bool read_scalar(Save *save, const char *name, Value argument, Elements *elements) {
    const char *constructor = value_constructor(argument)->name;
    Value value = as_fields(argument)[0];
    bool is_narrow = strstr(constructor, "32") != NULL, fits = true;
    void *data = ARENA_NEW(&save->arena, double);
    *elements = (Elements){.shape = shape_flat(1), .data = data};
    if (value_has_tag(value, TAG_BOOL)) {
        elements->kind = kind_number(SCALAR_BOOL);
        scalar_store_integer(SCALAR_BOOL, data, as_bool(value));
    } else if (value_is(value, OBJECT_FLOAT)) {
        elements->kind = kind_number(is_narrow ? SCALAR_FLOAT32 : SCALAR_FLOAT64);
        fits = element_store_float(elements->kind, data, as_float(value));
    } else {
        elements->kind = kind_number(is_narrow ? SCALAR_INT32 : SCALAR_INT64);
        fits = element_store_integer(elements->kind, data, as_integer(value));
    }
    return fits || refuse(save->vm, "Npz.save: %s: \"%s\" does not fit %s", save->path, name, constructor);
}

static bool add_array(Save *save, const char *name, Value argument) {
    Value value = as_fields(argument)[0];
    bool is_vector = value_vector(value) != NULL;
    Elements elements;
    if (is_vector ? !read_elements(save->vm, value, &elements) : !read_scalar(save, name, argument, &elements))
        return false;
    NpyShape shape = is_vector ? npy_shape_of(&elements.shape) : (NpyShape){0};
    LIST_PUSH(&save->arena, &save->members, (NpzMember){name, npy_writer_of_elements(&elements, &shape)});
    return true;
}

static bool add_text(Save *save, const char *name, Value text) {
    if (value_length(text) > MAX_TEXT_BYTES || !is_text(text))
        return refuse(save->vm, "Npz.save: %s: \"%s\" must be text in UTF-8, of at most %d bytes", save->path, name,
                      MAX_TEXT_BYTES);
    LIST_PUSH(&save->arena, &save->members, (NpzMember){name, npy_writer_of_text(as_string(text), value_length(text))});
    return true;
}

static bool add_all(Save *save, Value list, bool (*add)(Save *save, const char *name, Value value)) {
    for (; value_is_cons(list); list = list_tail(list)) {
        const Value *pair = as_items(list_head(list));
        if (!check_name(save, pair[0]) || !add(save, as_string(pair[0]), pair[1]))
            return false;
    }
    return true;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool check_members(Save *save) {
    size_t count = save->members.count;
    if (count == 0)
        return refuse(save->vm, "Npz.save: %s: there are no arrays", save->path);
    const char **names = ARENA_ARRAY(&save->arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        names[i] = save->members.items[i].name;
    qsort(names, count, sizeof *names, compare_names);
    for (size_t i = 1; i < count; i++)
        if (strcmp(names[i - 1], names[i]) == 0)
            return refuse(save->vm, "Npz.save: %s: two arrays are called \"%s\"", save->path, names[i]);
    return true;
}

static Value npz_save(Vm *vm, const Value *args) {
    Save save = {.vm = vm, .path = as_string(args[2])};
    Value result = VALUE_RAISED;
    if (add_all(&save, args[3], add_array) &&
        (!value_is_some(args[1]) || add_all(&save, option_value(args[1]), add_text)) && check_members(&save)) {
        File file = file_at(vm, args[2]);
        if (file_create(&file) && npz_write(&file, save.members.items, save.members.count, is_set(args[0])))
            file_commit(&file);
        result = file_finish(vm, &file, VALUE_UNIT);
    }
    for (size_t i = 0; i < save.members.count; i++)
        npy_writer_release(&save.members.items[i].writer);
    arena_release(&save.arena);
    return result;
}

static const Builtin builtins[] = {
    {.name = "Npz.load",
     .type = "'a kind -> string -> string -> 'a vector",
     .doc = "Npz.load kind path name reads one array of a NumPy archive, as Npy.load does. A number has length 1.",
     .call = npz_load},
    {.name = "Npz.names",
     .type = "string -> string list",
     .doc = "The names of the arrays in a NumPy archive.",
     .call = npz_names},
    {.name = "Npz.save",
     .type = "?compress:bool -> ?texts:(string * string) list -> string -> (string * argument) list -> unit",
     .doc = "Writes named vectors and numbers, as [(\"p\", Vec particles); (\"step\", Int 7)], and any named strings.",
     .call = npz_save},
    {.name = "Npz.text",
     .type = "string -> string -> string",
     .doc = "Npz.text path name reads a string from a NumPy archive, such as the \"format\" of a SciPy sparse matrix.",
     .call = npz_text},
};

const LibraryModule npz_module = {"Npz", LIBRARY_BUILTINS(builtins)};
