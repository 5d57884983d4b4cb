/* The directives, from #help to #quit. One table serves running, help, completion and inspection. */
#include "core/base/clock.h"
#include "core/display/table.h"
#include "core/library/handles.h"
#include "core/session/state.h"
#include "core/syntax/habits/habits.h"

#include <stdlib.h>
#include <string.h>

typedef enum ArgumentForm { ARGUMENT_NONE, ARGUMENT_OPTIONAL, ARGUMENT_STRING, ARGUMENT_REQUIRED } ArgumentForm;

typedef struct Directive {
    const char *name;
    ArgumentForm form;
    const char *usage, *doc;
    CellResult (*run)(const Evaluation *evaluation, Expr *argument);
} Directive;

/* Releases the text. */
static CellResult print(Session *session, Buffer *text) {
    if (text->length > 0 && text->data[text->length - 1] != '\n')
        buffer_putc(text, '\n');
    session->sink->write(session->sink, STREAM_OUT, buffer_text(text), text->length);
    buffer_release(text);
    return CELL_DONE;
}

static bool is_string(const Expr *expr) {
    return expr && expr->kind == EXPR_LITERAL && expr->literal.kind == LITERAL_STRING;
}

/* A string's contents, a name without the brackets of an operator, or else the argument as it was written. */
static const char *text_of(Arena *arena, const Expr *argument) {
    if (is_string(argument))
        return argument->literal.text;
    if (argument->kind == EXPR_VAR)
        return path_show(arena, &argument->var.path);
    Span span = argument->span;
    return arena_strndup(arena, span.source->text + span.start, span.end - span.start);
}

static CellResult list_devices(const Evaluation *evaluation, Expr *argument) {
    (void)argument;
    Buffer text = {0};
    runtime_describe_devices(evaluation->session->runtime, false, &text);
    return print(evaluation->session, &text);
}

static CellResult choose_device(const Evaluation *evaluation, Expr *argument) {
    Session *session = evaluation->session;
    if (argument && !session_select_device(session, text_of(evaluation->arena, argument), evaluation->diag))
        return CELL_FAILED;
    Buffer text = {0};
    if (evaluation->echo || !argument)
        buffer_printf(&text, "Kernels run on %s", runtime_selected_device(session->runtime)->name);
    return print(evaluation->session, &text);
}

static CellResult use_phrases(const Evaluation *evaluation, Expr *argument) {
    const char *name = argument->literal.text;
    return strcmp(name, "topfind") == 0 ? CELL_DONE : use_file(evaluation, name, NULL, argument->span);
}

/* NULL means that it has been reported. */
static const char *module_named_after(const Evaluation *evaluation, const Expr *path) {
    const char *module = module_of_path(evaluation->arena, path->literal.text);
    if (!module) {
        diag_error(evaluation->diag, path->span, "no module can be named after %s", path->literal.text);
        diag_note(evaluation->diag, "a module's name starts with a letter, and has only letters, digits and _");
    }
    return module;
}

static CellResult use_as_module(const Evaluation *evaluation, Expr *argument) {
    const char *module = module_named_after(evaluation, argument);
    return module ? use_file(evaluation, argument->literal.text, module, argument->span) : CELL_FAILED;
}

static CellResult include_for_kernels(const Evaluation *evaluation, Expr *argument) {
    const char *module = module_named_after(evaluation, argument);
    return module ? include_module_file(evaluation, argument->literal.text, module, argument->span) : CELL_FAILED;
}

static CellResult add_directory(const Evaluation *evaluation, Expr *argument) {
    Session *session = evaluation->session;
    search_add_directory(&session->search, current_folder(session), argument->literal.text);
    return CELL_DONE;
}

static bool is_built_in(const char *package) {
    return strncmp(package, "sarek", strlen("sarek")) == 0 || strncmp(package, "spoc", strlen("spoc")) == 0 ||
           strcmp(package, "unix") == 0 || strcmp(package, "unix.cma") == 0;
}

static CellResult require_packages(const Evaluation *evaluation, Expr *argument) {
    char *rest = arena_strdup(evaluation->arena, argument->literal.text);
    for (const char *package; (package = strsep(&rest, ", "));) {
        if (!*package || is_built_in(package))
            continue;
        diag_error(evaluation->diag, argument->span, "there is no package %s: isarek cannot load OCaml libraries",
                   package);
        diag_note(evaluation->diag, "sarek, spoc and unix are built in; #use loads a file of source code");
        return CELL_FAILED;
    }
    return CELL_DONE;
}

static CellResult show_name(const Evaluation *evaluation, Expr *argument) {
    const char *name = text_of(evaluation->arena, argument);
    Buffer text = {0};
    if (describe_name(evaluation->session, name, &text))
        return print(evaluation->session, &text);
    buffer_release(&text);
    diag_error(evaluation->diag, argument->span, "nothing is called %s", name);
    return CELL_FAILED;
}

typedef struct NamedVector {
    const char *name;
    const Vector *vector;
} NamedVector;
typedef LIST(NamedVector) NamedVectorList;

static void gather_vector(void *context, const char *name, Value value) {
    NamedVectorList *vectors = context;
    if (value_vector_methods(value))
        LIST_PUSH(NULL, vectors, (NamedVector){name, handle_vector(value)});
}

static int compare_names(const void *left, const void *right) {
    return strcmp(((const NamedVector *)left)->name, ((const NamedVector *)right)->name);
}

static void add_vector_row(Arena *arena, Table *table, NamedVector named) {
    const Vector *vector = named.vector;
    const char *shape = arena_printf(arena, "%d", vector->shape.axes[0]);
    for (int axis = 1; axis < vector->shape.rank; axis++)
        shape = arena_printf(arena, "%s x %d", shape, vector->shape.axes[axis]);
    Buffer location = {0};
    vector_describe_location(vector, &location);
    const char *row[] = {named.name, vector->kind->name, shape, arena_printf(arena, "%zu", vector_size(vector)),
                         arena_strdup(arena, buffer_text(&location))};
    buffer_release(&location);
    for (size_t i = 0; i < COUNT_OF(row); i++)
        LIST_PUSH(arena, &table->cells, row[i]);
}

static CellResult list_vectors(const Evaluation *evaluation, Expr *argument) {
    (void)argument;
    static const char *const header[] = {"name", "kind", "shape", "bytes", "where"};
    Session *session = evaluation->session;
    NamedVectorList vectors = {0};
    Bundle bundle = {0};
    vm_each_global(session->vm, gather_vector, &vectors);
    if (vectors.count == 0) {
        buffer_puts(&bundle.text, "No name is bound to a vector.");
        return print(session, &bundle.text);
    }
    qsort(vectors.items, vectors.count, sizeof *vectors.items, compare_names);
    Table table = {.column_count = COUNT_OF(header), .has_row_labels = true};
    for (size_t i = 0; i < COUNT_OF(header); i++)
        LIST_PUSH(evaluation->arena, &table.cells, header[i]);
    for (size_t i = 0; i < vectors.count; i++)
        add_vector_row(evaluation->arena, &table, vectors.items[i]);
    table_text(&table, &bundle.text);
    table_html(&table, &bundle.html);
    session->sink->show(session->sink, &bundle, SHOW_NEW);
    bundle_release(&bundle);
    free(vectors.items);
    return CELL_DONE;
}

void report_time_since(Session *session, double start) {
    runtime_finish(session->runtime);
    double seconds = monotonic_seconds() - start;
    Buffer text = {0};
    buffer_printf(&text, "Time: %.3f %s", seconds < 1 ? seconds * 1e3 : seconds, seconds < 1 ? "ms" : "s");
    print(session, &text);
}

static CellResult measure_time(const Evaluation *evaluation, Expr *argument) {
    Session *session = evaluation->session;
    if (!argument) {
        session->is_timing = !session->is_timing;
        Buffer text = {0};
        buffer_puts(&text, session->is_timing ? "Each cell will be timed." : "Cells will not be timed.");
        return print(session, &text);
    }
    Item *phrase = ARENA_NEW(evaluation->arena, Item);
    *phrase = (Item){.kind = ITEM_EXPR, .span = argument->span, .expr = argument};
    runtime_finish(session->runtime);
    double start = monotonic_seconds();
    CellResult result = evaluate_phrase(evaluation, phrase);
    if (result == CELL_DONE)
        report_time_since(session, start);
    return result;
}

/* False means that the evaluation's diag says why. */
static bool read_switch(const Evaluation *evaluation, const Expr *argument, bool *is_on) {
    const char *word = text_of(evaluation->arena, argument);
    *is_on = strcmp(word, "on") == 0;
    return *is_on || strcmp(word, "off") == 0 ||
           diag_error(evaluation->diag, argument->span, "this directive takes `on` or `off`");
}

static CellResult switch_race_checks(const Evaluation *evaluation, Expr *argument) {
    bool is_on;
    if (!read_switch(evaluation, argument, &is_on))
        return CELL_FAILED;
    runtime_set_race_checks(evaluation->session->runtime, is_on);
    return CELL_DONE;
}

static CellResult quit(const Evaluation *evaluation, Expr *argument) {
    (void)argument;
    evaluation->session->exit_status = 0;
    return CELL_QUIT;
}

static CellResult switch_echo(const Evaluation *evaluation, Expr *argument) {
    bool is_on;
    if (!read_switch(evaluation, argument, &is_on))
        return CELL_FAILED;
    evaluation->session->hides_definitions = !is_on;
    return CELL_DONE;
}

static CellResult show_help(const Evaluation *evaluation, Expr *argument);

static const Directive directives[] = {
    {"help", ARGUMENT_OPTIONAL, "#help", "Lists the directives.", show_help},
    {"show", ARGUMENT_REQUIRED, "#show NAME", "Shows the type and documentation of a value, type or module.",
     show_name},
    {"devices", ARGUMENT_NONE, "#devices", "Lists the devices.", list_devices},
    {"device", ARGUMENT_OPTIONAL, "#device [ID | \"NAME\"]", "Selects the device that kernels run on, or names it.",
     choose_device},
    {"vectors", ARGUMENT_NONE, "#vectors", "Lists the named vectors, and where their elements are.", list_vectors},
    {"time", ARGUMENT_OPTIONAL, "#time [EXPRESSION]", "Times an expression, or turns the timing of cells on or off.",
     measure_time},
    {"check", ARGUMENT_REQUIRED, "#check on | off", "Turns the check for races at a kernel's first launch on or off.",
     switch_race_checks},
    {"use", ARGUMENT_STRING, "#use \"FILE\"", "Runs a file as if it were a cell.", use_phrases},
    {"mod_use", ARGUMENT_STRING, "#mod_use \"FILE\"", "Runs a file as a module: geom.ml makes Geom.", use_as_module},
    {"sarek_include", ARGUMENT_STRING, "#sarek_include \"FILE\"",
     "Loads a file as a module, once, as let%sarek_include does.", include_for_kernels},
    {"directory", ARGUMENT_STRING, "#directory \"FOLDER\"", "Adds a folder to those where files are looked for.",
     add_directory},
    {"echo", ARGUMENT_REQUIRED, "#echo on | off",
     "Shows or hides the answers to definitions, such as `val n : int = 3`.", switch_echo},
    {"require", ARGUMENT_STRING, "#require \"PACKAGE\"", "Accepts Sarek's packages, which are built in.",
     require_packages},
    {"load", ARGUMENT_STRING, "#load \"unix.cma\"", "Accepts Unix, which is built in.", require_packages},
    {"quit", ARGUMENT_NONE, "#quit", "Ends the session.", quit},
};

static CellResult show_help(const Evaluation *evaluation, Expr *argument) {
    if (argument)
        return show_name(evaluation, argument);
    Buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(directives); i++)
        buffer_printf(&text, "%-22s %s\n", directives[i].usage, directives[i].doc);
    return print(evaluation->session, &text);
}

const char *directive_name_at(size_t index) {
    return index < COUNT_OF(directives) ? directives[index].name : NULL;
}

static const Directive *find_directive(const char *name) {
    for (size_t i = 0; i < COUNT_OF(directives); i++)
        if (strcmp(directives[i].name, name) == 0)
            return &directives[i];
    return NULL;
}

bool directive_describe(const char *name, Buffer *out) {
    const Directive *directive = find_directive(name);
    if (directive)
        buffer_printf(out, "%s\n%s\n", directive->usage, directive->doc);
    return directive;
}

static CellResult refuse_unknown(const Item *item, Diag *diag) {
    Suggestion suggestion = {.wanted = item->name};
    for (size_t i = 0; i < COUNT_OF(directives); i++)
        suggestion_offer(&suggestion, directives[i].name);
    diag_error(diag, item->span, "there is no directive #%s", item->name);
    diag_suggest(diag, &suggestion);
    diag_note(diag, "#help lists the directives");
    habits_explain(diag, STAGE_SYNTAX);
    return CELL_FAILED;
}

static bool accepts(ArgumentForm form, const Expr *argument) {
    if (form == ARGUMENT_STRING)
        return is_string(argument);
    return form == ARGUMENT_OPTIONAL || (form == ARGUMENT_REQUIRED) == (argument != NULL);
}

CellResult directive_run(const Evaluation *evaluation, const Item *item) {
    const Directive *directive = find_directive(item->name);
    if (!directive)
        return refuse_unknown(item, evaluation->diag);
    if (!accepts(directive->form, item->expr)) {
        diag_error(evaluation->diag, item->span, "this directive is written %s", directive->usage);
        return CELL_FAILED;
    }
    CellResult result = directive->run(evaluation, item->expr);
    if (result == CELL_FAILED)
        diag_locate(evaluation->diag, item->span);
    return result;
}
