/* Sys, Unix and Gc: files by name, the environment, clocks and the collector. */
#include "core/library/stdlib/system.h"

#include "core/base/clock.h"
#include "core/library/library.h"
#include "core/library/wait.h"
#include "core/runtime/runtime.h"
#include "core/vm/control.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

extern const char embedded_sys_ml[], embedded_unix_ml[];

const char *system_path(Value string) {
    return strlen(as_string(string)) == value_length(string) ? as_string(string) : "";
}

Value system_fail(Vm *vm, const char *path) {
    return vm_fail(vm, "Sys_error", "%.*s%s%s", PATH_MAX, path ? path : "", path ? ": " : "", strerror(errno));
}

static Value unit_or_failure(Vm *vm, int status, Value path) {
    return status == 0 ? VALUE_UNIT : system_fail(vm, as_string(path));
}

static Value file_exists(Vm *vm, const Value *args) {
    (void)vm;
    return value_bool(access(system_path(args[0]), F_OK) == 0);
}

static Value is_directory(Vm *vm, const Value *args) {
    struct stat status;
    return stat(system_path(args[0]), &status) == 0 ? value_bool(S_ISDIR(status.st_mode))
                                                    : system_fail(vm, as_string(args[0]));
}

static Value is_regular_file(Vm *vm, const Value *args) {
    struct stat status;
    return stat(system_path(args[0]), &status) == 0 ? value_bool(S_ISREG(status.st_mode))
                                                    : system_fail(vm, as_string(args[0]));
}

static Value remove_file(Vm *vm, const Value *args) {
    return unit_or_failure(vm, unlink(system_path(args[0])), args[0]);
}

static Value rename_file(Vm *vm, const Value *args) {
    return unit_or_failure(vm, rename(system_path(args[0]), system_path(args[1])), args[0]);
}

static Value make_directory(Vm *vm, const Value *args) {
    return unit_or_failure(vm, mkdir(system_path(args[0]), (mode_t)as_int(args[1])), args[0]);
}

static Value remove_directory(Vm *vm, const Value *args) {
    return unit_or_failure(vm, rmdir(system_path(args[0])), args[0]);
}

static Value change_directory(Vm *vm, const Value *args) {
    return unit_or_failure(vm, chdir(system_path(args[0])), args[0]);
}

static Value current_directory(Vm *vm, const Value *args) {
    (void)args;
    char path[PATH_MAX];
    return getcwd(path, sizeof path) ? vm_text(vm, path) : system_fail(vm, NULL);
}

static int is_child(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static Value read_directory(Vm *vm, const Value *args) {
    struct dirent **entries = NULL;
    int count = scandir(system_path(args[0]), &entries, is_child, alphasort);
    if (count < 0)
        return system_fail(vm, as_string(args[0]));
    Value names = vm_root(vm, vm_array(vm, count, VALUE_UNIT));
    for (int i = 0; i < count; i++) {
        Value name = names == VALUE_RAISED ? names : vm_text(vm, entries[i]->d_name);
        if (name == VALUE_RAISED)
            names = name;
        else
            as_items(names)[i] = name;
        free(entries[i]);
    }
    free((void *)entries);
    return names;
}

static Value command_line(Vm *vm, const Value *args) {
    (void)args;
    static const char *const name_alone[] = {"isarek", NULL};
    const char *const *words = vm_arguments(vm) ? vm_arguments(vm) : name_alone;
    size_t count = 0;
    while (words[count])
        count++;
    Value array = vm_root(vm, vm_array(vm, count, VALUE_UNIT));
    for (size_t i = 0; array != VALUE_RAISED && i < count; i++) {
        Value word = vm_text(vm, words[i]);
        if (word == VALUE_RAISED)
            return word;
        as_items(array)[i] = word;
    }
    return array;
}

static Value is_program(Vm *vm, const Value *args) {
    (void)args;
    return value_bool(vm_arguments(vm) != NULL);
}

static Value get_environment(Vm *vm, const Value *args) {
    const char *value = getenv(system_path(args[0]));
    return value ? vm_text(vm, value) : vm_raise_constant(vm, "Not_found");
}

static Value read_clock(Vm *vm, clockid_t clock) {
    runtime_finish(vm_runtime(vm));
    struct timespec now;
    clock_gettime(clock, &now);
    return vm_float(vm, (double)now.tv_sec + (double)now.tv_nsec * 1e-9);
}

static Value processor_time(Vm *vm, const Value *args) {
    (void)args;
    return read_clock(vm, CLOCK_PROCESS_CPUTIME_ID);
}

static Value time_of_day(Vm *vm, const Value *args) {
    (void)args;
    return read_clock(vm, CLOCK_REALTIME);
}

static Value sleep_for(Vm *vm, const Value *args) {
    double end = monotonic_seconds() + as_float(args[0]);
    vm_sink(vm)->flush(vm_sink(vm));
    return wait_until(vm, end);
}

static Value collect(Vm *vm, const Value *args) {
    (void)args;
    vm_collect(vm);
    return VALUE_UNIT;
}

static const Builtin sys_builtins[] = {
    {"Sys.argv", "string array", "The file that is run, and then the words that it was given.", .call = command_line},
    {"Sys.file_exists", "string -> bool", "Whether a file or folder has this name.", .call = file_exists},
    {"Sys.is_directory", "string -> bool", "Whether an existing name is a folder's.", .call = is_directory},
    {"Sys.is_regular_file", "string -> bool", "Whether an existing name is a plain file's.", .call = is_regular_file},
    {"Sys.is_program", "bool", "Whether a program is being run.", .call = is_program, .is_private = true},
    {"Sys.command", "string -> int", "Runs a line in the shell, and gives its exit status.", .call = system_command},
    {"Sys.remove", "string -> unit", "Deletes a file.", .call = remove_file},
    {"Sys.rename", "string -> string -> unit", "Moves a file, replacing any of the new name.", .call = rename_file},
    {"Sys.mkdir", "string -> int -> unit", "Makes a folder, with permissions such as 0o755.", .call = make_directory},
    {"Sys.rmdir", "string -> unit", "Deletes an empty folder.", .call = remove_directory},
    {"Sys.chdir", "string -> unit", "Changes the current folder.", .call = change_directory},
    {"Sys.getcwd", "unit -> string", "The current folder.", .call = current_directory},
    {"Sys.readdir", "string -> string array", "The names in a folder, sorted.", .call = read_directory},
    {"Sys.getenv", "string -> string", "A variable of the environment, or raises Not_found.", .call = get_environment},
    {"Sys.time", "unit -> float", "Processor seconds used so far, summed over all cores.", .call = processor_time},
};

static const Builtin unix_builtins[] = {
    {"Unix.gettimeofday", "unit -> float", "Seconds since 1970, with their fraction.", .call = time_of_day},
    {"Unix.sleepf", "float -> unit", "Waits for so many seconds.", .call = sleep_for},
};

static const Builtin gc_builtins[] = {
    {"Gc.full_major", "unit -> unit", "Frees every value and vector that can no longer be reached.", .call = collect},
    {"Gc.major", "unit -> unit", "The same as Gc.full_major.", .call = collect},
    {"Gc.minor", "unit -> unit", "The same as Gc.full_major.", .call = collect},
    {"Gc.compact", "unit -> unit", "The same as Gc.full_major.", .call = collect},
};

const LibraryModule sys_module = {"Sys", LIBRARY_BUILTINS(sys_builtins), embedded_sys_ml};
const LibraryModule unix_module = {"Unix", LIBRARY_BUILTINS(unix_builtins), embedded_unix_ml};
const LibraryModule gc_module = {"Gc", LIBRARY_BUILTINS(gc_builtins)};
