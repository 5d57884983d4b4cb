/* Wording a data race or an uninitialised read. */
#include "backends/interpreter/machine.h"
#include "core/runtime/fault.h"

#include <stdlib.h>

static void index_node(void *nodes, IrNode *node) {
    ((const IrNode **)nodes)[node->id] = node;
}

static const char *verb_of(const IrNode *node) {
    return node->op == IR_LOAD ? "reads" : node->op == IR_STORE ? "writes" : "atomically updates";
}

/* The caller frees the text. */
static char *name_thread(const Machine *machine, uint32_t block_number, Touch touch) {
    int32_t block[3], thread[3];
    uint32_t rest = block_number - 1;
    for (int axis = 0; axis < 3; axis++) {
        block[axis] = (int32_t)(rest % (uint32_t)machine->launch->grid[axis]);
        rest /= (uint32_t)machine->launch->grid[axis];
        thread[axis] = machine->positions[axis][touch.thread];
    }
    Buffer name = {0};
    fault_describe_thread(machine->launch, block, thread, &name);
    return buffer_take(&name);
}

/* NULL for an array. An access's index is a place in the view's storage. */
static const Vector *view_of(const Machine *machine, const IrNode *access) {
    Vector *const *views = machine->launch->views;
    return views && access->memory->space == IR_VECTOR ? views[access->memory->slot] : NULL;
}

static void advise_on_race(const Machine *machine, const IrNode *node, const IrNode *earlier, Diag *diag) {
    const Vector *view = view_of(machine, node), *other = view_of(machine, earlier);
    int32_t place = machine->mistake.index;
    if (view && other && !view_same_elements(view, other))
        diag_note(diag, "%s and %s are views of one vector, and %s.(%d) is %s.(%d)", earlier->memory->name,
                  node->memory->name, earlier->memory->name, view_index_of(other, place), node->memory->name,
                  view_index_of(view, place));
    else if (node->memory != earlier->memory)
        diag_note(diag, "%s and %s are the same vector", earlier->memory->name, node->memory->name);
    if (machine->mistake.rival.block != machine->mistake.block)
        diag_hint(diag, "no barrier orders two blocks: give each thread elements of its own, use an atomic such as "
                        "atomic_add, or write to another vector");
    else
        diag_hint(diag, "put barrier () between the two, give each thread elements of its own, or use an atomic such "
                        "as atomic_add");
}

static void note_lines(const Machine *machine, const IrNode *node, const IrNode *earlier, Diag *diag) {
    const char *kernel = machine->launch->ir->name;
    const char *values = node->op == IR_STORE && earlier->op == IR_STORE ? "; the values written differ" : "";
    int first = span_line(earlier->span), second = span_line(node->span);
    if (first == second && earlier->span.source == node->span.source)
        diag_note(diag, "in kernel %s, nothing orders the two accesses on line %d%s", kernel, first, values);
    else
        diag_note(diag, "in kernel %s, nothing orders the access on line %d and the one on line %d%s", kernel, first,
                  second, values);
}

static void report_race(const Machine *machine, const IrNode *node, const IrNode *earlier, Diag *diag) {
    const Mistake *mistake = &machine->mistake;
    char *thread = name_thread(machine, machine->mistake.block, mistake->touch);
    char *rival = name_thread(machine, mistake->rival.block, mistake->rival.touch);
    const Vector *view = view_of(machine, node);
    diag_error(diag, node->span, "data race on %s.(%d)", node->memory->name,
               view ? view_index_of(view, mistake->index) : mistake->index);
    diag_label(diag, node->span, "%s %s it", thread, verb_of(node));
    diag_label(diag, earlier->span, "%s %s it", rival, verb_of(earlier));
    note_lines(machine, node, earlier, diag);
    advise_on_race(machine, node, earlier, diag);
    free(thread);
    free(rival);
}

static void report_uninitialised(const Machine *machine, const IrNode *node, Diag *diag) {
    char *thread = name_thread(machine, machine->mistake.block, machine->mistake.touch);
    diag_error(diag, node->span, "read of uninitialised shared memory: %s.(%d)", node->memory->name,
               machine->mistake.index);
    diag_label(diag, node->span, "%s %s it", thread, verb_of(node));
    diag_note(diag, "in kernel %s, no thread of that block has written it yet", machine->launch->ir->name);
    diag_hint(diag, "a shared array starts undefined in every block: write each element that is read, then barrier ()");
    free(thread);
}

void mistake_report(const Machine *machine, const IrKernel *ir, Diag *diag) {
    const Mistake *mistake = &machine->mistake;
    const IrNode **nodes = memory_alloc(ir->node_count * sizeof(const IrNode *));
    ir_walk(&ir->body, index_node, nodes);
    if (mistake->is_race)
        report_race(machine, nodes[mistake->touch.node], nodes[mistake->rival.touch.node], diag);
    else
        report_uninitialised(machine, nodes[mistake->touch.node], diag);
    free(nodes);
}
