/* Evaluation: a cell is parsed whole, and then each phrase is checked, run and answered. */
#include "core/base/clock.h"
#include "core/library/library.h"
#include "core/session/state.h"
#include "core/vm/compile/phrase.h"

#include <stdlib.h>

typedef struct CellMemory {
    Arena arena;
    Source *source;
} CellMemory;

static void destroy_cell_memory(void *data) {
    CellMemory *memory = data;
    arena_release(&memory->arena);
    source_release(memory->source);
    free(memory);
}

static const ForeignClass cell_memory_class = {.name = "cell", .destroy = destroy_cell_memory};

static void add_answer(Vm *vm, const Answer *answer, Value result, Bundle *bundle) {
    Value value = answer->is_result ? result : answer->binder ? answer->binder->value : 0;
    if (bundle->text.length > 0)
        buffer_putc(&bundle->text, '\n');
    vm_show_answer(vm, answer, value, &bundle->text);
    if (answer->is_result && value_is(value, OBJECT_FOREIGN) && as_foreign(value)->class->present)
        as_foreign(value)->class->present(vm, as_foreign(value)->data, bundle);
}

static void echo(Session *session, const Item *item, Value result) {
    size_t roots = vm_root_depth(session->vm);
    vm_root(session->vm, result);
    Arena scratch = {0};
    Bundle bundle = {0};
    AnswerList answers = checker_answers(session->checker, &scratch, item);
    for (size_t i = 0; i < answers.count; i++)
        add_answer(session->vm, &answers.items[i], result, &bundle);
    if (answers.count > 0)
        session->sink->show(session->sink, &bundle, SHOW_ECHO);
    bundle_release(&bundle);
    arena_release(&scratch);
    vm_unroot(session->vm, roots);
}

static CellResult take_failure(Session *session, Span span, Diag *diag) {
    VmStop why = vm_take_failure(session->vm, diag);
    if (why == VM_STOP_EXIT) {
        session->exit_status = vm_exit_status(session->vm);
        return CELL_QUIT;
    }
    diag_locate(diag, span);
    return why == VM_STOP_INTERRUPT ? CELL_INTERRUPTED : CELL_FAILED;
}

CellResult evaluate_phrase(const Evaluation *evaluation, Item *item) {
    Session *session = evaluation->session;
    if (!checker_check(session->checker, evaluation->arena, item, evaluation->diag)) {
        checker_rollback(session->checker);
        return CELL_FAILED;
    }
    CellResult result = CELL_DONE;
    Value value = phrase_run(session->vm, evaluation->owner, evaluation->arena, item);
    if (value == VALUE_RAISED) {
        result = take_failure(session, item->span, evaluation->diag);
        checker_rollback(session->checker);
    } else {
        checker_commit(session->checker);
        if (evaluation->echo)
            echo(session, item, value);
    }
    vm_rest(session->vm);
    return result;
}

CellResult evaluate_cell(Session *session, const Cell *cell, Diag *diag) {
    CellMemory *memory = memory_alloc(sizeof *memory);
    memory->source = source_create(cell->name, cell->text, cell->length);
    ItemList items = {0};
    CellResult result = parse_cell(&memory->arena, memory->source, &items, diag) ? CELL_DONE : CELL_FAILED;

    size_t roots = vm_root_depth(session->vm);
    Value owner = vm_foreign(session->vm, &cell_memory_class, memory, memory->arena.size + cell->length);
    Evaluation evaluation = {session, &memory->arena, vm_root(session->vm, owner), cell->echo, diag};
    for (size_t i = 0; result == CELL_DONE && i < items.count; i++) {
        Item *item = items.items[i];
        result = item->kind == ITEM_DIRECTIVE ? directive_run(&evaluation, item) : evaluate_phrase(&evaluation, item);
    }
    vm_unroot(session->vm, roots);
    return result;
}

CellResult session_evaluate(Session *session, const Cell *cell, Diag *diag) {
    bool was_timing = session->is_timing;
    double start = monotonic_seconds();
    session->interrupt = 0;
    CellResult result = evaluate_cell(session, cell, diag);
    runtime_finish(session->runtime);
    if (was_timing && session->is_timing && result == CELL_DONE)
        report_time_since(session, start);
    session->interrupt = 0;
    session->sink->flush(session->sink);
    return result;
}

CellResult session_finish(Session *session, Diag *diag) {
    session->interrupt = 0;
    CellResult result =
        library_do_at_exit(session->vm) == VALUE_RAISED ? take_failure(session, NO_SPAN, diag) : CELL_DONE;
    vm_rest(session->vm);
    runtime_finish(session->runtime);
    session->sink->flush(session->sink);
    return result;
}
