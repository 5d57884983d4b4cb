/* Finding the flags that plain text writes as `break`. The IR has no jumps, so a loop with an exit tests a flag:
 *
 *     flag = local false                                for (...) {
 *     for ... { if not flag { if c { set flag } } }  =>     if (c) { break; }
 *                                                       }
 *
 * If that test is the flag's only reading, nothing runs between setting it and the end of the loop. */
#include "backends/source/printer.h"

typedef struct Finder {
    Printer *printer;
    int *reads, *assignments; /* by the id of a variable */
} Finder;

static void count_use(void *context, IrNode *node) {
    Finder *finder = context;
    if (node->op == IR_GET || node->op == IR_SET)
        (node->op == IR_GET ? finder->reads : finder->assignments)[node->args[0]->id]++;
}

/* The branch around a for loop's whole body, or the `and` that is a while loop's condition; or NULL. */
static const IrNode *guard_of(const Printer *printer, const IrNode *loop) {
    if (loop->op == IR_WHILE)
        return loop->args[0]->op == IR_AND && printer->is_inline[loop->args[0]->id] ? loop->args[0] : NULL;
    bool is_empty;
    const IrNode *branch = only_statement(printer, &loop->body, &is_empty);
    return branch && branch->op == IR_IF && branch->other.count == 0 ? branch : NULL;
}

static void find_break(void *context, IrNode *loop) {
    const Finder *finder = context;
    Printer *printer = finder->printer;
    const IrNode *guard = ir_op_is_loop(loop->op) ? guard_of(printer, loop) : NULL;
    const IrNode *stays = guard ? guard->args[0] : NULL;
    if (!stays || stays->op != IR_NOT || stays->args[0]->op != IR_GET)
        return;
    const IrNode *get = stays->args[0], *flag = get->args[0];
    bool is_exit = !flag->name && !printer->choices[get->id] && printer->is_inline[get->id] &&
                   printer->is_inline[stays->id] && flag->args[0]->op == IR_CONST && !flag->args[0]->bits;
    if (!is_exit || finder->reads[flag->id] != 1 || ir_count_assignments(loop, flag) != finder->assignments[flag->id])
        return;
    printer->is_inline[flag->id] = true;
    printer->break_guards[loop->id] = guard;
}

void plan_breaks(Printer *printer) {
    const IrKernel *ir = printer->ir;
    Finder finder = {printer, ARENA_ARRAY(&printer->arena, int, ir->node_count),
                     ARENA_ARRAY(&printer->arena, int, ir->node_count)};
    ir_walk(&ir->body, count_use, &finder);
    ir_walk(&ir->body, find_break, &finder);
}
