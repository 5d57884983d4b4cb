/* Planning the text: which nodes fold into the expression that uses them, and what everything else is called. */
#include "backends/source/printer.h"

#include <ctype.h>
#include <string.h>

enum { MAX_EXPRESSION_DEPTH = 8, MAX_NAME_LENGTH = 48 };

/* What is known of a node's uses, all of which come after it. */
typedef struct Use {
    int count;
    const IrNode *user;
    const IrBlock *block; /* where the user is written, and at which statement */
    size_t place;
    int depth;
} Use;

static bool is_short_keyword(const char *name) {
    return !strcmp(name, "do") || !strcmp(name, "if") || !strcmp(name, "in") || !strcmp(name, "or");
}

/* Letters and digits, with single underscores inside. GLSL reserves names that hold two or begin with gl_. */
static char *clean_name(Arena *arena, const char *name) {
    char *clean = arena_alloc(arena, MAX_NAME_LENGTH + 4), *end = clean;
    for (const char *at = name; *at && end - clean < MAX_NAME_LENGTH; at++) {
        if (!isascii(*at) || !(isalpha(*at) || (isdigit(*at) && end > clean)))
            continue;
        if (end > clean && (at[-1] == '_' || at[-1] == '.') && strcmp(clean, "gl") != 0)
            *end++ = '_';
        *end++ = (char)tolower(*at);
    }
    return *clean && strcmp(clean, "gl") != 0 ? clean : arena_strdup(arena, "v");
}

/* No keyword, builtin or name of the printer's own is as short as two characters or ends in an underscore, with or
 * without a number. So those are the forms that users' names take, except in plain text. */
const char *source_identifier(Printer *printer, const char *name) {
    char *base = clean_name(&printer->arena, name ? name : "");
    bool is_free =
        printer->is_plain ? !plain_is_reserved(printer->dialect, base) : strlen(base) <= 2 && !is_short_keyword(base);
    return is_free ? base : arena_printf(&printer->arena, "%s_", base);
}

/* A user's own name may have the form of a numbered one, so those are taken too. */
static const char *unique_name(Printer *printer, const char *name) {
    char *base = clean_name(&printer->arena, name ? name : "");
    uintptr_t uses = (uintptr_t)map_get(&printer->taken_names, base) + 1;
    map_put(&printer->taken_names, base, (void *)uses);
    if (uses == 1)
        return source_identifier(printer, base);
    const char *numbered = arena_printf(&printer->arena, "%s_%zu", base, (size_t)uses);
    if (map_get(&printer->taken_names, numbered))
        return unique_name(printer, base);
    map_put(&printer->taken_names, numbered, (void *)1);
    return numbered;
}

static bool is_float_arithmetic(const IrNode *node) {
    return ir_type_is_float(node->type) && ((node->op >= IR_ADD && node->op <= IR_DIV) || node->op == IR_FMA);
}

/* Whether it is one operation on values that never change, so that a loop may test it at every iteration. */
static bool is_simple_bound(const IrNode *node) {
    bool is_simple = ir_op_class(node->op) == IR_PURE;
    for (int i = 0; is_simple && i < ir_operand_count(node); i++) {
        const IrNode *operand = node->args[i];
        bool is_named = operand->name && operand->op != IR_GET;
        is_simple = is_named || operand->op == IR_CONST || ir_op_class(operand->op) == IR_INPUT;
    }
    return is_simple;
}

/* `next_effect` is the place of the first statement after the node that could change what it reads. */
static bool can_inline(const Printer *printer, const IrNode *node, const Use *use, const IrBlock *block,
                       size_t next_effect) {
    IrClass class = ir_op_class(node->op);
    if (node->op == IR_CONST || node->op == IR_PARAM || (class == IR_INPUT && !node->name))
        return true;
    if (class == IR_PURE && use->count == 0) /* it is a part of a global id, which is written whole */
        return true;
    if (class > IR_READ || (node->name && node->op != IR_GET) || use->count != 1 || use->block != block ||
        use->depth > MAX_EXPRESSION_DEPTH)
        return false;
    if (use->user->op == IR_FOR)
        return printer->is_plain && is_simple_bound(node);
    if (printer->dialect->reorders_floats && !printer->is_plain && is_float_arithmetic(node))
        return is_float_arithmetic(use->user);
    return class != IR_READ || use->place <= next_effect;
}

static void note_use(Use *uses, const IrNode *operand, Use use) {
    if (operand) {
        use.count = uses[operand->id].count + 1;
        uses[operand->id] = use;
    }
}

const IrNode *only_statement(const Printer *printer, const IrBlock *block, bool *is_empty) {
    const IrNode *found = NULL;
    size_t count = 0;
    for (size_t i = 0; i < block->count; i++)
        if (!printer->is_inline[block->items[i]->id] && count++ == 0)
            found = block->items[i];
    *is_empty = count == 0;
    return count == 1 ? found : NULL;
}

/* How many assignments the side of a branch is, if it does nothing but give the variable its value; else -1. */
static int count_sole_assignments(const Printer *printer, const IrBlock *side, const IrNode *local) {
    bool is_empty;
    const IrNode *statement = only_statement(printer, side, &is_empty);
    if (is_empty)
        return 0;
    bool is_assignment = statement && statement->op == IR_SET && statement->args[0] == local;
    return is_assignment && statement == side->items[side->count - 1] ? 1 : -1;
}

/* An `if` that gives a value is lowered to a variable, a branch that sets it, and one read. Plain text has them as one
 * expression again, in the place of the read. */
static bool plan_choice(Printer *printer, const Use *uses, const IrBlock *block, size_t place) {
    const IrNode *branch = block->items[place];
    if (!printer->is_plain || branch->op != IR_IF || place == 0 || place + 1 == block->count)
        return false;
    const IrNode *local = block->items[place - 1], *get = block->items[place + 1];
    if (get->op != IR_GET || get->args[0] != local || local->name || local->args[0]->op != IR_CONST)
        return false;
    int then = count_sole_assignments(printer, &branch->body, local),
        otherwise = count_sole_assignments(printer, &branch->other, local);
    if (then < 0 || otherwise < 0 || uses[local->id].count != 1 + then + otherwise)
        return false;
    printer->choices[get->id] = branch;
    printer->is_inline[get->id] &= !get->name;
    printer->is_inline[local->id] = true;
    return true;
}

static void plan_block(Printer *printer, Use *uses, const IrBlock *block) {
    size_t next_effect = block->count;
    for (size_t i = block->count; i-- > 0;) {
        const IrNode *node = block->items[i];
        plan_block(printer, uses, &node->body);
        if (node->op == IR_WHILE)
            note_use(uses, node->args[0], (Use){.user = node, .block = &node->other, .place = node->other.count});
        plan_block(printer, uses, &node->other);
        const Use *own = &uses[node->id];
        if (printer->is_inline[node->id] || plan_choice(printer, uses, block, i)) {
            printer->is_inline[node->id] = true;
            note_use(uses, node->args[0], (Use){.user = node, .block = block, .place = i});
            continue;
        }
        bool is_inline = printer->is_inline[node->id] = can_inline(printer, node, own, block, next_effect);
        if (plain_global_axis(printer, node) >= 0)
            continue;
        Use use = {.user = node, .block = block, .place = is_inline ? own->place : i};
        use.depth = is_inline ? own->depth + 1 : 0;
        for (int k = 0; k < ir_operand_count(node) && node->op != IR_WHILE; k++)
            note_use(uses, node->args[k], use);
        note_use(uses, node->guard, use);
        for (size_t k = 0; k < node->values.count; k++)
            note_use(uses, node->values.items[k], use);
        if (ir_op_class(node->op) > IR_READ)
            next_effect = i;
    }
}

typedef struct Naming {
    Printer *printer;
    const Use *uses;
    unsigned temporaries;
} Naming;

static void name_node(void *context, IrNode *node) {
    Naming *naming = context;
    Printer *printer = naming->printer;
    bool is_unused_atomic = node->op == IR_ATOMIC && naming->uses[node->id].count == 0;
    if (node->type == IR_VOID || printer->is_inline[node->id] || is_unused_atomic)
        return;
    int axis = plain_global_axis(printer, node);
    const char *name = node->name || axis < 0 ? node->name : arena_printf(&printer->arena, "global_%c", "xyz"[axis]);
    printer->names[node->id] =
        name ? unique_name(printer, name) : arena_printf(&printer->arena, "tmp%u", ++naming->temporaries);
}

void plan_kernel(Printer *printer) {
    const IrKernel *ir = printer->ir;
    Arena *arena = &printer->arena;
    printer->entry = unique_name(printer, ir->name);
    printer->memory_names = ARENA_ARRAY(arena, const char *, ir->memories.count);
    for (size_t i = 0; i < ir->memories.count; i++) {
        const IrMemory *memory = ir->memories.items[i];
        printer->memory_names[i] = memory->space == IR_STATUS ? "status" : unique_name(printer, memory->name);
    }
    printer->param_names = ARENA_ARRAY(arena, const char *, ir->params.count);
    for (size_t i = 0; i < ir->params.count; i++)
        printer->param_names[i] = unique_name(printer, ir->params.items[i].name);

    Use *uses = ARENA_ARRAY(arena, Use, ir->node_count);
    printer->is_inline = ARENA_ARRAY(arena, bool, ir->node_count);
    printer->names = ARENA_ARRAY(arena, const char *, ir->node_count);
    printer->choices = ARENA_ARRAY(arena, const IrNode *, ir->node_count);
    printer->break_guards = ARENA_ARRAY(arena, const IrNode *, ir->node_count);
    plan_block(printer, uses, &ir->body);
    if (printer->is_plain)
        plan_breaks(printer);
    ir_walk(&ir->body, name_node, &(Naming){.printer = printer, .uses = uses});
}
