/* Joins a File to the VM's sink, interrupt and exceptions. */
#include "core/library/files.h"

#include <limits.h>
#include <string.h>

File file_at(Vm *vm, Value path) {
    File file = {.path = as_string(path), .sink = vm_sink(vm), .interrupt = vm_interrupt(vm)};
    if (strlen(file.path) != value_length(path))
        file_fail(&file, "the path goes on after a NUL byte");
    return file;
}

Value file_finish(Vm *vm, File *file, Value result) {
    if (file->failure == FILE_INTERRUPTED)
        result = vm_interrupted(vm);
    else if (file->failure != FILE_OK)
        result = vm_fail(vm, file->failure == FILE_SYSTEM_ERROR ? "Sys_error" : "Failure", "%.*s: %s", PATH_MAX,
                         file->path, buffer_text(&file->cause));
    file_close(file);
    return result;
}

void *file_new_vector(Vm *vm, File *file, const Kind *kind, Shape shape, Value *vector) {
    *vector = handle_new_vector(vm, kind, shape);
    void *data = *vector == VALUE_RAISED ? NULL : handle_host_data(vm, vm_root(vm, *vector), ACCESS_WRITE);
    if (!data && file_advance(file, 0, 0))
        file_fail(file, "there is not enough memory for a %s vector of shape %s, which takes %zu MiB", kind->name,
                  shape_text(&shape).text, (size_t)shape.length * kind->size >> 20);
    return data;
}

Value list_of_texts(Vm *vm, const char *const *texts, size_t count) {
    Value list = vm_nil(vm);
    for (size_t i = count; i > 0; i--) {
        vm_root(vm, list);
        Value name = vm_text(vm, texts[i - 1]);
        if (name == VALUE_RAISED)
            return name;
        list = vm_cons(vm, name, list);
    }
    return list;
}
