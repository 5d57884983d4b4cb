/* Channels: files through the C library's streams, and the three standard ones through the session's sink. */
#include "core/base/platform.h"
#include "core/library/library.h"
#include "core/library/stdlib/sequences.h"
#include "core/library/stdlib/streams.h"
#include "core/library/stdlib/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

extern const char embedded_in_channel_ml[], embedded_out_channel_ml[];

/* Read or written between looks at the interrupt. A terminal takes a while over so much. */
enum { PIECE_BYTES = 64 << 10 };

typedef struct Channel {
    FILE *file;     /* NULL once closed, and in stdout and stderr */
    int descriptor; /* under that file */
    Sink *sink;     /* of a standard channel, else NULL */
    Stream stream;  /* of stdout and stderr */
    Buffer line;    /* the last that stdin was given */
    size_t taken;   /* of that line */
    bool is_unbuffered;
} Channel;

static void destroy_channel(void *data) {
    Channel *channel = data;
    if (channel->file)
        (void)fclose(channel->file);
    buffer_release(&channel->line);
    free(channel);
}

static const ForeignClass channel_class = {.name = "channel", .destroy = destroy_channel};

static Channel *as_channel(Value value) {
    return as_foreign(value)->data;
}

static Value make_channel(Vm *vm, Channel contents) {
    Channel *channel = memory_alloc(sizeof *channel);
    *channel = contents;
    return vm_foreign(vm, &channel_class, channel, BUFSIZ);
}

static Value make_stdout(Vm *vm, const Value *args) {
    (void)args;
    return make_channel(vm, (Channel){.sink = vm_sink(vm), .stream = STREAM_OUT});
}

static Value make_stderr(Vm *vm, const Value *args) {
    (void)args;
    return make_channel(vm, (Channel){.sink = vm_sink(vm), .stream = STREAM_ERR});
}

/* Moves the sink's error to errno, if it has one. */
static bool take_error(Sink *sink) {
    errno = sink->error;
    sink->error = 0;
    return errno != 0;
}

/* Asks for one line at a time, so that nothing is taken from the sink before the program wants it. */
static ssize_t read_from_sink(void *context, char *bytes, size_t size) {
    Channel *channel = context;
    if (channel->taken == channel->line.length) {
        buffer_truncate(&channel->line, channel->taken = 0);
        channel->sink->flush(channel->sink);
        if (channel->sink->read_line(channel->sink, &channel->line))
            buffer_putc(&channel->line, '\n');
        else if (take_error(channel->sink))
            return -1;
    }
    size_t count = MIN(size, channel->line.length - channel->taken);
    memcpy(bytes, buffer_text(&channel->line) + channel->taken, count);
    channel->taken += count;
    return (ssize_t)count;
}

static Value make_stdin(Vm *vm, const Value *args) {
    (void)args;
    Value input = make_channel(vm, (Channel){.descriptor = -1, .sink = vm_sink(vm)});
    as_channel(input)->file = platform_open_stream(as_channel(input), "r", (StreamFunctions){.read = read_from_sink});
    return input;
}

static const char TYPES[] = "type in_channel type out_channel "
                            "type open_flag = Open_rdonly | Open_wronly | Open_append | Open_creat | Open_trunc"
                            " | Open_excl | Open_binary | Open_text | Open_nonblock";
/* For each constructor of open_flag. */
static const int open_flags[] = {O_RDONLY, O_WRONLY, O_APPEND | O_WRONLY, O_CREAT, O_TRUNC, O_EXCL, 0, 0, O_NONBLOCK};

static Value open_channel(Vm *vm, const Value *args, const char *mode) {
    int flags = O_CLOEXEC;
    for (Value list = args[0]; value_is_cons(list); list = list_tail(list)) {
        if (*vm_interrupt(vm))
            return vm_interrupted(vm);
        flags |= open_flags[value_constructor(list_head(list))->index];
    }
    Channel channel = {0};
    channel.file = stream_open(vm, system_path(args[2]), flags, (mode_t)as_int(args[1]), mode, &channel.descriptor);
    return channel.file ? make_channel(vm, channel) : system_fail(vm, as_string(args[2]));
}

static Value open_input(Vm *vm, const Value *args) {
    return open_channel(vm, args, "r");
}

static Value open_output(Vm *vm, const Value *args) {
    return open_channel(vm, args, "w");
}

/* The standard channels stay open, since later cells need them. */
static Value close_channel(Vm *vm, const Value *args) {
    Channel *channel = as_channel(args[0]);
    FILE *file = channel->file;
    if (channel->sink || !file)
        return VALUE_UNIT;
    channel->file = NULL;
    return fclose(file) == 0 ? VALUE_UNIT : system_fail(vm, NULL);
}

/* NULL means that Sys_error was raised. An end of input that was met earlier is forgotten. */
static FILE *file_of(Vm *vm, Value channel) {
    FILE *file = as_channel(channel)->file;
    if (file)
        clearerr(file);
    else
        vm_fail(vm, "Sys_error", "%s", strerror(EBADF));
    return file;
}

/* False means errno says why. */
static bool write_piece(const Channel *channel, const char *bytes, size_t length) {
    if (!channel->sink)
        return fwrite(bytes, 1, length, channel->file) == length;
    channel->sink->write(channel->sink, channel->stream, bytes, length);
    return !take_error(channel->sink);
}

static Value flush_channel(Vm *vm, const Value *args) {
    const Channel *channel = as_channel(args[0]);
    if (channel->sink) {
        channel->sink->flush(channel->sink);
        if (take_error(channel->sink))
            return system_fail(vm, NULL);
    }
    return channel->file && fflush(channel->file) != 0 ? system_fail(vm, NULL) : VALUE_UNIT;
}

static Value write_bytes(Vm *vm, Value target, const char *bytes, size_t length) {
    const Channel *channel = as_channel(target);
    if (!channel->sink && !file_of(vm, target))
        return VALUE_RAISED;
    for (size_t done = 0; done < length; done += PIECE_BYTES) {
        if (done > 0 && *vm_interrupt(vm))
            return vm_interrupted(vm);
        if (!write_piece(channel, bytes + done, MIN(length - done, PIECE_BYTES)))
            return system_fail(vm, NULL);
    }
    return channel->is_unbuffered ? flush_channel(vm, &target) : VALUE_UNIT;
}

static Value output_string(Vm *vm, const Value *args) {
    return write_bytes(vm, args[0], as_string(args[1]), value_length(args[1]));
}

static Value output_char(Vm *vm, const Value *args) {
    return write_bytes(vm, args[0], &(char){(char)as_char(args[1])}, 1);
}

static Value flush_all(Vm *vm, const Value *args) {
    (void)args;
    vm_sink(vm)->flush(vm_sink(vm));
    (void)fflush(NULL); /* OCaml ignores errors here too */
    return VALUE_UNIT;
}

/* Raises whatever made a read come back empty. */
static Value fail_reading(Vm *vm, FILE *file) {
    return *vm_interrupt(vm) ? vm_interrupted(vm)
           : ferror(file)    ? system_fail(vm, NULL)
                             : vm_raise_constant(vm, "End_of_file");
}

static Value input_char(Vm *vm, const Value *args) {
    FILE *file = file_of(vm, args[0]);
    if (!file)
        return VALUE_RAISED;
    int byte = getc_unlocked(file);
    return byte == EOF ? fail_reading(vm, file) : value_char((uint8_t)byte);
}

/* Reads up to `most` bytes, stopping early after `delimiter`, which is dropped. It raises rather than read nothing. */
static Value read_text(Vm *vm, Value channel, size_t most, int delimiter) {
    FILE *file = file_of(vm, channel);
    if (!file)
        return VALUE_RAISED;
    Buffer text = {0};
    int byte = 0;
    while (text.length < most && (byte = getc_unlocked(file)) != EOF && byte != delimiter) {
        if (text.length + 1 == text.capacity && !vm_borrow(vm, 2 * text.capacity)) {
            buffer_release(&text);
            return VALUE_RAISED;
        }
        if (bulk_is_stopped(vm_interrupt(vm), text.length)) {
            buffer_release(&text);
            return vm_interrupted(vm);
        }
        buffer_putc(&text, (char)byte);
    }
    bool has_failed = byte == EOF && (text.length == 0 || ferror(file));
    Value result = has_failed ? fail_reading(vm, file) : vm_string(vm, buffer_text(&text), text.length);
    buffer_release(&text);
    return result;
}

static Value input_line(Vm *vm, const Value *args) {
    Value line = read_text(vm, args[0], MAX_LINE_BYTES + 1, '\n');
    if (line != VALUE_RAISED && value_length(line) > MAX_LINE_BYTES)
        return vm_fail(vm, "Sys_error", "a line is longer than the limit of %d bytes", MAX_LINE_BYTES);
    return line;
}

static Value input_chunk(Vm *vm, const Value *args) {
    return read_text(vm, args[0], BUFSIZ, EOF);
}

static Value input(Vm *vm, const Value *args) {
    if (!range_is_inside(args[1], args[2], args[3]))
        return vm_fail(vm, "Invalid_argument", "input");
    FILE *file = file_of(vm, args[0]);
    if (!file)
        return VALUE_RAISED;
    size_t wanted = as_int(args[3]), count = 0;
    while (count < wanted && !feof(file) && !ferror(file)) {
        if (count > 0 && *vm_interrupt(vm))
            return vm_interrupted(vm);
        count += fread(as_string(args[1]) + as_int(args[2]) + count, 1, MIN(wanted - count, PIECE_BYTES), file);
    }
    return ferror(file) ? fail_reading(vm, file) : value_int((int64_t)count);
}

static Value channel_position(Vm *vm, const Value *args) {
    FILE *file = file_of(vm, args[0]);
    if (!file)
        return VALUE_RAISED;
    long position = ftell(file);
    return position < 0 ? system_fail(vm, NULL) : value_int(position);
}

static Value channel_seek(Vm *vm, const Value *args) {
    FILE *file = file_of(vm, args[0]);
    return !file ? VALUE_RAISED : fseek(file, as_int(args[1]), SEEK_SET) == 0 ? VALUE_UNIT : system_fail(vm, NULL);
}

static Value channel_length(Vm *vm, const Value *args) {
    FILE *file = file_of(vm, args[0]);
    struct stat status;
    if (!file)
        return VALUE_RAISED;
    return fstat(as_channel(args[0])->descriptor, &status) == 0 ? value_int(status.st_size) : system_fail(vm, NULL);
}

static Value is_terminal(Vm *vm, const Value *args) {
    (void)vm;
    const Channel *channel = as_channel(args[0]);
    if (!channel->sink)
        return value_bool(channel->file && isatty(channel->descriptor));
    int output = channel->stream == STREAM_OUT ? STDOUT_FILENO : STDERR_FILENO;
    return value_bool(isatty(channel->file ? STDIN_FILENO : output));
}

static Value set_buffered(Vm *vm, const Value *args) {
    as_channel(args[0])->is_unbuffered = !as_bool(args[1]);
    return as_bool(args[1]) ? VALUE_UNIT : flush_channel(vm, args);
}

static Value is_buffered(Vm *vm, const Value *args) {
    (void)vm;
    return value_bool(!as_channel(args[0])->is_unbuffered);
}

static const Builtin out_channel_builtins[] = {
    {"Out_channel.isatty", "out_channel -> bool", "Whether it is a terminal.", .call = is_terminal},
    {"Out_channel.set_buffered", "out_channel -> bool -> unit", "With false, every write is flushed.",
     .call = set_buffered},
    {"Out_channel.is_buffered", "out_channel -> bool", "Whether writes wait for a flush.", .call = is_buffered},
};

static const Builtin in_channel_builtins[] = {
    {"In_channel.isatty", "in_channel -> bool", "Whether it is a terminal.", .call = is_terminal},
};

static const Builtin builtins[] = {
    {"stdin", "in_channel", "The standard input; in a notebook, reading it asks for a line.", .call = make_stdin},
    {"stdout", "out_channel", "The standard output.", .call = make_stdout},
    {"stderr", "out_channel", "The standard error.", .call = make_stderr},
    {"open_in_gen", "open_flag list -> int -> string -> in_channel",
     "Opens a file for reading, with flags and permissions.", .call = open_input},
    {"open_out_gen", "open_flag list -> int -> string -> out_channel",
     "Opens a file for writing, as in open_out_gen [Open_append; Open_creat] 0o644 name.", .call = open_output},
    {"close_in", "in_channel -> unit", "Closes a file.", .call = close_channel},
    {"close_out", "out_channel -> unit", "Writes what is waiting, and closes the file.", .call = close_channel},
    {"output_string", "out_channel -> string -> unit", "Writes a string.", .call = output_string},
    {"output_bytes", "out_channel -> bytes -> unit", "Writes bytes.", .call = output_string},
    {"output_char", "out_channel -> char -> unit", "Writes a character.", .call = output_char},
    {"flush", "out_channel -> unit", "Writes what is waiting.", .call = flush_channel},
    {"flush_all", "unit -> unit", "Writes what is waiting in every channel.", .call = flush_all},
    {"input_char", "in_channel -> char", "Reads a byte, or raises End_of_file.", .call = input_char},
    {"input_line", "in_channel -> string", "Reads a line without its newline, or raises End_of_file.",
     .call = input_line},
    {"input", "in_channel -> bytes -> int -> int -> int",
     "input channel b start count reads up to count bytes, and says how many.", .call = input},
    {"input_chunk", "in_channel -> string", "Some bytes, or End_of_file.", .call = input_chunk, .is_private = true},
    {"pos_in", "in_channel -> int", "The offset of the next byte to be read.", .call = channel_position},
    {"pos_out", "out_channel -> int", "The offset of the next byte to be written.", .call = channel_position},
    {"seek_in", "in_channel -> int -> unit", "Goes to an offset.", .call = channel_seek},
    {"seek_out", "out_channel -> int -> unit", "Goes to an offset.", .call = channel_seek},
    {"in_channel_length", "in_channel -> int", "The file's size in bytes.", .call = channel_length},
    {"out_channel_length", "out_channel -> int", "The file's size in bytes, without what waits to be written.",
     .call = channel_length},
};

const LibraryModule channel_primitives = {"Stdlib", TYPES, LIBRARY_BUILTINS(builtins)};
const LibraryModule in_channel_module = {"In_channel", LIBRARY_BUILTINS(in_channel_builtins), embedded_in_channel_ml};
const LibraryModule out_channel_module = {"Out_channel", LIBRARY_BUILTINS(out_channel_builtins),
                                          embedded_out_channel_ml};
