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
        if (end > clean && at[-1] == '_' && strcmp(clean, "gl") != 0)
            *end++ = '_';
        *end++ = (char)tolower(*at);
    }
    return *clean && strcmp(clean, "gl") != 0 ? clean : arena_strdup(arena, "v");
}

/* No keyword, builtin or name of the printer's own is as short as two characters or ends in an underscore, with or
 * without a number. So those are the forms that users' names take. */
static const char *unique_name(Printer *printer, const char *name) {
    char *base = clean_name(&printer->arena, name ? name : "");
    uintptr_t uses = (uintptr_t)map_get(&printer->taken_names, base) + 1;
    map_put(&printer->taken_names, base, (void *)uses);
    if (uses > 1)
        return arena_printf(&printer->arena, "%s_%zu", base, (size_t)uses);
    return strlen(base) <= 2 && !is_short_keyword(base) ? base : arena_printf(&printer->arena, "%s_", base);
}

static bool is_float_arithmetic(const IrNode *node) {
    return ir_type_is_float(node->type) && ((node->op >= IR_ADD && node->op <= IR_DIV) || node->op == IR_FMA);
}

/* `next_effect` is the place of the first statement after the node that could change what it reads. */
static bool can_inline(const Printer *printer, const IrNode *node, const Use *use, const IrBlock *block,
                       size_t next_effect) {
    IrClass class = ir_op_class(node->op);
    if (node->op == IR_CONST || node->op == IR_PARAM || (class == IR_INPUT && !node->name))
        return true;
    if (class > IR_READ || (node->name && node->op != IR_GET) || use->count != 1 || use->block != block ||
        use->depth > MAX_EXPRESSION_DEPTH || use->user->op == IR_FOR)
        return false;
    if (printer->dialect->reorders_floats && is_float_arithmetic(node))
        return is_float_arithmetic(use->user);
    return class != IR_READ || use->place <= next_effect;
}

static void note_use(Use *uses, const IrNode *operand, Use use) {
    if (operand) {
        use.count = uses[operand->id].count + 1;
        uses[operand->id] = use;
    }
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
        bool is_inline = printer->is_inline[node->id] = can_inline(printer, node, own, block, next_effect);
        Use use = {.user = node, .block = block, .place = is_inline ? own->place : i};
        use.depth = is_inline ? own->depth + 1 : 0;
        for (int k = 0; k < ir_operand_count(node) && node->op != IR_WHILE; k++)
            note_use(uses, node->args[k], use);
        note_use(uses, node->guard, use);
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
    printer->names[node->id] =
        node->name ? unique_name(printer, node->name) : arena_printf(&printer->arena, "tmp%u", ++naming->temporaries);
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
    plan_block(printer, uses, &ir->body);
    ir_walk(&ir->body, name_node, &(Naming){.printer = printer, .uses = uses});
}
