/* Evaluation: a cell is parsed whole, and then each phrase is checked, run and answered. */
#include "core/base/clock.h"
#include "core/library/data/interact.h"
#include "core/library/library.h"
#include "core/session/state.h"
#include "core/syntax/habits/habits.h"
#include "core/vm/compile/phrase.h"

#include <stdlib.h>
#include <string.h>

/* Of a cell that is one long string: the source, the lexer's buffer, which doubles, and the literal. */
enum { COPIES_OF_TEXT = 4 };
/* Of one phrase. An interrupt cuts the rest. */
enum { ANSWERS_ALWAYS_SHOWN = 100 };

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

/* Format holds text back until it knows where its lines break. A failure to write it is left to the next flush. */
static void flush_formatters(Session *session) {
    Value cell = vm_library_value(session->vm, "flush_formatters"), action = as_fields(cell)[0];
    if (action == vm_none(session->vm))
        return;
    if (vm_call(session->vm, as_fields(action)[0], 1, &(Value){VALUE_UNIT}) == VALUE_RAISED) {
        Diag ignored = {0};
        vm_take_failure(session->vm, &ignored);
        diag_clear(&ignored);
    }
}

static void echo(Session *session, const Item *item, Value result, ShowMode mode) {
    size_t roots = vm_root_depth(session->vm);
    vm_root(session->vm, result);
    Arena scratch = {0};
    Bundle bundle = {0};
    AnswerList answers = checker_answers(session->checker, &scratch, item);
    if (answers.count > 0 && !session->interrupt)
        flush_formatters(session);
    for (size_t i = 0; i < answers.count && (i < ANSWERS_ALWAYS_SHOWN || !session->interrupt); i++)
        add_answer(session->vm, &answers.items[i], result, &bundle);
    if (answers.count > 0)
        session->sink->show(session->sink, &bundle, mode);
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
    if (diag->title && strcmp(diag->title, "Kernel_error") == 0)
        habits_explain(diag, STAGE_KERNEL);
    return why == VM_STOP_INTERRUPT ? CELL_INTERRUPTED : CELL_FAILED;
}

CellResult evaluate_phrase(const Evaluation *evaluation, Item *item) {
    Session *session = evaluation->session;
    if (!checker_check(session->checker, evaluation->arena, item, evaluation->diag)) {
        checker_rollback(session->checker);
        habits_explain(evaluation->diag, STAGE_TYPES);
        return CELL_FAILED;
    }
    CellResult result = CELL_DONE;
    Value value = phrase_run(session->vm, evaluation->owner, evaluation->arena, item);
    if (value == VALUE_RAISED) {
        result = take_failure(session, item->span, evaluation->diag);
        checker_rollback(session->checker);
    } else {
        checker_commit(session->checker);
        if (evaluation->echo && (item->type || !session->hides_definitions))
            echo(session, item, value, evaluation->is_last ? SHOW_RESULT : SHOW_ECHO);
    }
    vm_rest(session->vm);
    return result;
}

/* A phase that the watch has stopped fails in any way that it can, so its diagnostic is replaced. */
static CellResult explain_stop(const Watch *watch, Span span, Diag *diag) {
    watch_explain(watch, diag, span);
    return watch->state == WATCH_INTERRUPTED ? CELL_INTERRUPTED : CELL_FAILED;
}

/* The directives of a module's file come first, and then one phrase that defines the module. */
static ItemList wrap_in_module(Arena *arena, Source *source, const char *name, const ItemList *items) {
    ItemList phrases = {0};
    Item *module = ARENA_NEW(arena, Item);
    *module = (Item){.kind = ITEM_MODULE, .span = {source, 0, (uint32_t)source->length}, .name = name};
    module->module = arena_copy(arena, &(ModuleExpr){MODULE_STRUCTURE, .span = module->span}, sizeof(ModuleExpr));
    for (size_t i = 0; i < items->count; i++) {
        ItemList *list = items->items[i]->kind == ITEM_DIRECTIVE ? &phrases : &module->module->items;
        LIST_PUSH(arena, list, items->items[i]);
    }
    LIST_PUSH(arena, &phrases, module);
    return phrases;
}

static bool parse_phrases(Arena *arena, Source *source, const Cell *cell, ItemList *phrases, Diag *diag) {
    *phrases = (ItemList){0};
    if (!parse_cell(arena, source, phrases, diag))
        return false;
    if (cell->module)
        *phrases = wrap_in_module(arena, source, arena_strdup(arena, cell->module), phrases);
    return true;
}

/* The checker refuses a phrase that names the module of a file that has not run yet. The file is then run, and the
 * phrase is tried again. It is parsed again too, since checking has written into its tree. */
static CellResult evaluate_item(const Evaluation *evaluation, const Cell *cell, Item *item, size_t index) {
    for (;;) {
        CellResult result =
            item->kind == ITEM_DIRECTIVE ? directive_run(evaluation, item) : evaluate_phrase(evaluation, item);
        const char *module = checker_take_wanted_file(evaluation->session->checker);
        if (!module || watch_has_stopped(evaluation->arena->watch))
            return result;
        Span span = evaluation->diag->span.source == item->span.source ? evaluation->diag->span : item->span;
        diag_clear(evaluation->diag);
        if ((result = load_module_file(evaluation, module, span)) != CELL_DONE)
            return result;
        ItemList phrases;
        if (!parse_phrases(evaluation->arena, item->span.source, cell, &phrases, evaluation->diag))
            return CELL_FAILED;
        item = phrases.items[index];
    }
}

static CellResult evaluate_items(Evaluation evaluation, const Cell *cell, const ItemList *items, bool is_last) {
    const Watch *watch = evaluation.arena->watch;
    for (size_t i = 0; i < items->count; i++) {
        Item *item = items->items[i];
        evaluation.is_last = is_last && i + 1 == items->count;
        CellResult result = evaluate_item(&evaluation, cell, item, i);
        /* A phrase may have ended without seeing an interrupt, which must still stop the cell. */
        if (result == CELL_DONE || result == CELL_FAILED)
            arena_step(evaluation.arena);
        if (watch_has_stopped(watch))
            return explain_stop(watch, item->span, evaluation.diag);
        if (result != CELL_DONE)
            return result;
    }
    return CELL_DONE;
}

CellResult evaluate_cell(Session *session, const Cell *cell, bool is_last, Diag *diag) {
    Watch watch = vm_watch(session->vm);
    if (!watch_reserve(&watch, COPIES_OF_TEXT * cell->length))
        return explain_stop(&watch, NO_SPAN, diag);
    CellMemory *memory = memory_alloc(sizeof *memory);
    memory->source = source_create(cell->name, cell->text, cell->length);
    memory->arena.watch = &watch;
    ItemList items;
    if (!parse_phrases(&memory->arena, memory->source, cell, &items, diag)) {
        habits_explain(diag, STAGE_SYNTAX);
        destroy_cell_memory(memory);
        return watch_has_stopped(&watch) ? explain_stop(&watch, NO_SPAN, diag) : CELL_FAILED;
    }

    size_t roots = vm_root_depth(session->vm);
    Value owner = vm_foreign(session->vm, &cell_memory_class, memory, memory->arena.size + cell->length);
    Evaluation evaluation = {session, &memory->arena, vm_root(session->vm, owner), cell->echo, .diag = diag};
    const OpenFile *outer_file = session->file;
    if (cell->is_file)
        enter_file(session, &memory->arena, cell->name);
    CellResult result = evaluate_items(evaluation, cell, &items, is_last);
    session->file = outer_file;
    memory->arena.watch = NULL;
    vm_unroot(session->vm, roots);
    if (watch.state == WATCH_OUT_OF_MEMORY)
        vm_collect(session->vm);
    return result;
}

CellResult session_evaluate(Session *session, const Cell *cell, Diag *diag) {
    bool was_timing = session->is_timing;
    double start = monotonic_seconds();
    session->interrupt = 0;
    if (cell->is_file)
        search_set_program(&session->search, cell->name);
    CellResult result = evaluate_cell(session, cell, true, diag);
    session->interrupt = 0;
    if (cell->echo)
        flush_formatters(session);
    runtime_finish(session->runtime);
    runtime_rest(session->runtime);
    if (was_timing && session->is_timing && result == CELL_DONE)
        report_time_since(session, start);
    session->interrupt = 0;
    session->sink->flush(session->sink);
    return result;
}

CellResult session_conclude_call(Session *session, Value value, Diag *diag) {
    CellResult result = value == VALUE_RAISED ? take_failure(session, NO_SPAN, diag) : CELL_DONE;
    session->interrupt = 0;
    flush_formatters(session);
    vm_rest(session->vm);
    runtime_finish(session->runtime);
    session->interrupt = 0;
    session->sink->flush(session->sink);
    return result;
}

CellResult session_finish(Session *session, Diag *diag) {
    session->interrupt = 0;
    return session_conclude_call(session, library_do_at_exit(session->vm), diag);
}

CellResult session_run_panel(Session *session, Panel *panel, Diag *diag) {
    session->interrupt = 0;
    return session_conclude_call(session, interact_run(session->vm, panel), diag);
}

void session_release_panel(Session *session, Panel *panel) {
    interact_release(session->vm, panel);
}
