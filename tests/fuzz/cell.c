/* Fuzzes a cell from its text to its answers or its rendered error, with completion and help. Nothing is run.
 *
 * Making a session costs more than checking a cell, so one serves many inputs, which see each other's definitions. */
#include "core/session/state.h"
#include "core/syntax/habits/habits.h"
#include "tests/fuzz/target.h"

#include <stdlib.h>

enum { INPUTS_PER_SESSION = 4096 };

static Session *session;

static void end_session(void) {
    session_destroy(session);
}

static void render(Sink *sink, const Diag *diag) {
    (void)sink;
    Buffer text = {0};
    diag_render(diag, DIAG_COLOURED, &text);
    buffer_release(&text);
}

static void print_answers(Checker *checker, Arena *arena, const Item *item) {
    AnswerList answers = checker_answers(checker, arena, item);
    for (size_t i = 0; i < answers.count; i++) {
        Buffer text = {0};
        Pretty pretty = {.out = &text};
        checker_open_answer(checker, &answers.items[i], &pretty);
        pretty_close(&pretty);
        pretty_finish(&pretty);
        buffer_release(&text);
    }
}

static void check_phrase(Checker *checker, Arena *arena, Item *item) {
    Diag diag = {0};
    if (checker_check(checker, arena, item, &diag)) {
        checker_commit(checker);
        print_answers(checker, arena, item);
    } else {
        checker_rollback(checker);
        habits_explain(&diag, STAGE_TYPES);
        render(NULL, &diag);
    }
    diag_clear(&diag);
}

static void check_cell(Checker *checker, Arena *arena, Source *source) {
    ItemList items = {0};
    Diag diag = {0};
    if (!parse_cell(arena, source, &items, &diag)) {
        habits_explain(&diag, STAGE_SYNTAX);
        render(NULL, &diag);
        diag_clear(&diag);
        return;
    }
    for (size_t i = 0; i < items.count; i++)
        if (items.items[i]->kind != ITEM_DIRECTIVE)
            check_phrase(checker, arena, items.items[i]);
}

static void assist(Arena *arena, const Source *source) {
    size_t start = 0;
    Buffer help = {0};
    parse_completeness(source->text, source->length);
    parse_terminated_length(source->text, source->length, NULL);
    session_complete(session, arena, source->text, source->length, &start);
    session_inspect(session, source->text, source->length / 2, &help);
    buffer_release(&help);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const Backend *const no_backends[] = {NULL};
    static Sink sink = {.warn = render};
    static size_t inputs;
    if (inputs++ % INPUTS_PER_SESSION == 0) {
        if (session)
            end_session();
        else
            atexit(end_session);
        session = session_create(no_backends, &sink);
    }
    Arena arena = {0};
    Source *source = source_create("cell", (const char *)data, size);
    check_cell(session->checker, &arena, source);
    assist(&arena, source);
    source_release(source);
    arena_release(&arena);
    return 0;
}
