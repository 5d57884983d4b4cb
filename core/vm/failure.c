/* Exceptions, interrupts and exit: raising them, remembering where, and describing one that nothing caught. */
#include "core/types/checker.h"
#include "core/vm/machine.h"

#include <assert.h>
#include <string.h>

/* The innermost frame that runs the user's code, and the instruction that it has reached. NULL if there is none. */
static const Code *find_users_frame(const Vm *vm, const Instruction **place) {
    const Value *frame = vm->frame;
    const Instruction *pc = vm->pc;
    while (frame) {
        if (pc == vm_entry_code) {
            pc = as_address(frame[ENTRY_OUTER_PC]);
            frame = as_address(frame[ENTRY_OUTER_FRAME]);
            continue;
        }
        if (pc && pc != vm_over_application_code && !as_closure(frame[FRAME_FUNCTION])->code->is_library) {
            *place = pc;
            return as_closure(frame[FRAME_FUNCTION])->code;
        }
        pc = as_address(frame[FRAME_CALLER]);
        frame -= pc->b;
    }
    return NULL;
}

static Span span_at(const Code *code, const Instruction *pc) {
    return code ? code->spans[pc - code->instructions] : NO_SPAN;
}

Span vm_call_site(const Vm *vm) {
    const Instruction *pc = NULL;
    const Code *code = find_users_frame(vm, &pc);
    return span_at(code, pc);
}

static Value stop(Vm *vm, VmStop why) {
    vm->failure.stop = why;
    vm->failure.code = find_users_frame(vm, &vm->failure.pc);
    return VALUE_RAISED;
}

Value vm_raise(Vm *vm, Value exception) {
    vm->failure.exception = exception;
    return stop(vm, vm_is_interrupted(vm) ? VM_STOP_INTERRUPT : VM_STOP_EXCEPTION);
}

Value vm_reraise(Vm *vm, Value exception) {
    return exception == vm->failure.exception ? VALUE_RAISED : vm_raise(vm, exception);
}

Value vm_interrupted(Vm *vm) {
    return stop(vm, VM_STOP_INTERRUPT);
}

Value vm_exit(Vm *vm, int status) {
    vm->failure.exit_status = status;
    return stop(vm, VM_STOP_EXIT);
}

int vm_exit_status(const Vm *vm) {
    return vm->failure.exit_status;
}

static const Constructor *find_exception(Vm *vm, const char *name) {
    const Constructor *constructor = checker_library_constructor(vm->checker, name);
    assert(constructor);
    return constructor;
}

Value vm_raise_constant(Vm *vm, const char *exception) {
    return vm_raise(vm, value_constant(find_exception(vm, exception)));
}

/* Releases the message. */
static Value raise_with_message(Vm *vm, const Constructor *constructor, Buffer *message) {
    Value text = vm_string(vm, buffer_text(message), message->length);
    buffer_release(message);
    return text == VALUE_RAISED ? text : vm_raise(vm, vm_data(vm, constructor, &text));
}

Value vm_fail(Vm *vm, const char *exception, const char *format, ...) {
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_message(&message, format, arguments);
    va_end(arguments);
    return raise_with_message(vm, find_exception(vm, exception), &message);
}

Value vm_fail_with(Vm *vm, const char *exception, Diag *diag) {
    const Constructor *constructor = find_exception(vm, exception);
    Span call = vm_call_site(vm);
    /* A line of one of the library's kernels would not show the user which call failed. */
    if (call.source && !span_is_users(diag->span)) {
        source_release(diag->span.source);
        diag->span = NO_SPAN;
    }
    diag_locate(diag, call);
    Buffer message = {0};
    diag_render(diag, DIAG_PLAIN, &message);
    buffer_truncate(&message, message.length - 1); /* the last newline */
    raise_with_message(vm, constructor, &message);
    vm->failure.explained = vm->failure.exception;
    diag_clear(&vm->failure.diag);
    diag_move(&vm->failure.diag, diag);
    return VALUE_RAISED;
}

Value vm_fail_at(Vm *vm, const char *exception, Span span) {
    const Constructor *constructor = find_exception(vm, exception);
    Value place[] = {vm_text(vm, span.source->name), value_int(span_line(span)), value_int(span_column(span) - 1)};
    if (constructor->args.count == 1)
        place[0] = vm_tuple(vm, COUNT_OF(place), place);
    return vm_raise(vm, vm_data(vm, constructor, place));
}

static const struct {
    const char *exception, *hint;
} hints[] = {
    {"Stack_overflow", "a recursion may never reach its base case; one that is meant to go deep needs tail calls"},
    {"Out_of_memory", "the bindings made so far are kept; rebinding a large value frees it"},
    {"Match_failure", "no case matches the value"},
};

static void describe_exception(Vm *vm, Value exception, Span span, Diag *diag) {
    const Constructor *constructor = value_constructor(exception);
    Buffer shown = {0};
    vm_show_value(vm, exception, &shown);
    diag_error(diag, span, "uncaught exception %s", buffer_text(&shown));
    diag->title = constructor->name;
    buffer_release(&shown);
    if (constructor == vm->out_of_memory)
        diag_note(diag, "the host's values, other than vectors, may take %zu MiB in all, while that much is free",
                  vm->heap.limit >> 20);
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (strcmp(constructor->name, hints[i].exception) == 0)
            diag_hint(diag, "%s", hints[i].hint);
}

VmStop vm_take_failure(Vm *vm, Diag *diag) {
    Failure *failure = &vm->failure;
    VmStop why = failure->stop;
    Span span = span_at(failure->code, failure->pc);
    failure->stop = VM_STOP_EXCEPTION;
    if (why == VM_STOP_INTERRUPT) {
        diag_interrupted(diag, span);
    } else if (why == VM_STOP_EXCEPTION && failure->exception == failure->explained) {
        diag_clear(diag);
        diag_move(diag, &failure->diag);
        failure->explained = 0;
    } else if (why == VM_STOP_EXCEPTION) {
        describe_exception(vm, failure->exception, span, diag);
    }
    return why;
}
