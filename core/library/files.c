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
