/* Making, unifying, flattening and showing the types of kernel code. */
#include "core/kernel/code/ktype.h"

#include <string.h>

/* What the types of one leaf are in the IR. A char, a variant's tag, a memory, a function and a ref are int32s. */
static const IrType scalar_tags[] = {
    [KTYPE_INT32] = IR_INT32,     [KTYPE_FLOAT32] = IR_FLOAT32, [KTYPE_INT64] = IR_INT64,
    [KTYPE_FLOAT64] = IR_FLOAT64, [KTYPE_BOOL] = IR_BOOL,
};

KSet kset_storage(ScalarType scalar) {
    return KSET(KTYPE_WHOLE + (scalar_is_narrow(scalar) ? scalar : SCALAR_NONE));
}

KSet kset_element(ScalarType scalar) {
    for (KTag tag = 0; tag < COUNT_OF(scalar_tags); tag++)
        if (scalar_tags[tag] == ir_type_of(scalar))
            return KSET(tag);
    return 0;
}

KType *ktype_open(KTypes *types, KSet allowed, Span origin) {
    KType *type = ARENA_NEW(types->arena, KType);
    type->allowed = allowed;
    type->origin = origin;
    return type;
}

KType *ktype_scalar(KTypes *types, KTag tag) {
    return ktype_open(types, KSET(tag), NO_SPAN);
}

KType *ktype_compound(KTypes *types, KTag tag, KTypeList parts) {
    KType *type = ktype_scalar(types, tag);
    type->is_compound = true;
    type->parts = parts;
    return type;
}

KType *ktype_memory(KTypes *types, KType *element, KSet storage) {
    KTypeList parts = {0};
    LIST_PUSH(types->arena, &parts, element);
    LIST_PUSH(types->arena, &parts, ktype_open(types, storage, NO_SPAN));
    return ktype_compound(types, KTYPE_MEMORY, parts);
}

KType *ktype_array(KTypes *types, KType *element) {
    KType *type = ktype_memory(types, element, KSET(KTYPE_WHOLE));
    type->is_array = type->shares_elements = true;
    return type;
}

KType *ktype_resolve(KType *type) {
    while (type->link)
        type = type->link;
    return type;
}

static KType *changing(KTypes *types, KType *type) {
    if (types->trail)
        LIST_PUSH(types->arena, types->trail, (KTypeChange){type, *type});
    return type;
}

void ktype_undo(KTypeTrail *trail, size_t kept) {
    while (trail->count > kept) {
        const KTypeChange *change = &trail->items[--trail->count];
        *change->type = change->before;
    }
}

static bool is_single(KSet set) {
    return (set & (set - 1)) == 0;
}

/* False if the walk meets `avoided` or runs out of budget. */
static bool walk_avoiding(KType *type, const KType *avoided, int *budget) {
    type = ktype_resolve(type);
    if (type == avoided || --*budget < 0)
        return false;
    for (size_t i = 0; i < type->parts.count; i++)
        if (!walk_avoiding(type->parts.items[i], avoided, budget))
            return false;
    return true;
}

bool ktype_is_small(KType *type) {
    int budget = KTYPE_MAX_NODES;
    return walk_avoiding(type, NULL, &budget);
}

/* Makes the two one type, and returns it. */
static KType *merge(KTypes *types, KType *a, KType *b) {
    KType *root = changing(types, a->rank >= b->rank ? a : b);
    changing(types, root == a ? b : a)->link = root;
    root->rank += a->rank == b->rank;
    return root;
}

static bool unify_open(KTypes *types, KType *a, KType *b) {
    KSet allowed = a->allowed & b->allowed;
    if (!allowed)
        return false;
    if (a->allowed == b->allowed && is_single(allowed))
        return true;
    bool a_decides = a->allowed == allowed && (a->origin.source || b->allowed != allowed);
    Span origin = a_decides ? a->origin : b->origin;
    KType *root = merge(types, a, b);
    root->prefers_wide = a->prefers_wide || b->prefers_wide;
    root->allowed = allowed;
    root->origin = origin;
    return true;
}

static bool fill_open(KTypes *types, KType *open, KType *compound) {
    int budget = KTYPE_MAX_NODES;
    if (!(open->allowed & compound->allowed) || !walk_avoiding(compound, open, &budget))
        return false;
    changing(types, open)->link = compound;
    return true;
}

bool ktype_has_callable(const KType *function, const struct Callable *callable) {
    for (size_t i = 0; i < function->callables.count; i++)
        if (function->callables.items[i] == callable)
            return true;
    return false;
}

static bool covers_callables(const KType *expected, const KType *found) {
    for (size_t i = 0; i < found->callables.count; i++)
        if (!ktype_has_callable(expected, found->callables.items[i]))
            return false;
    return true;
}

static bool unify(KTypes *types, KType *expected, KType *found, int *budget) {
    KType *a = ktype_resolve(expected), *b = ktype_resolve(found);
    if (a == b)
        return true;
    if (!a->is_compound)
        return b->is_compound ? fill_open(types, a, b) : unify_open(types, a, b);
    if (!b->is_compound)
        return fill_open(types, b, a);
    if (a->allowed != b->allowed || a->decl != b->decl || a->parts.count != b->parts.count || --*budget < 0)
        return false;
    for (size_t i = 0; i < a->parts.count; i++)
        if (!unify(types, a->parts.items[i], b->parts.items[i], budget))
            return false;
    if (a->allowed == KSET(KTYPE_MEMORY)) {
        KType *root = merge(types, a, b);
        root->is_array = a->is_array || b->is_array;
        root->is_written = a->is_written || b->is_written;
        root->shares_elements = a->shares_elements || b->shares_elements;
    }
    return covers_callables(a, b);
}

bool ktype_unify(KTypes *types, KType *expected, KType *found) {
    int budget = KTYPE_MAX_NODES;
    return unify(types, expected, found, &budget);
}

bool ktype_narrow(KTypes *types, KType *type, KSet allowed) {
    return ktype_is(type, allowed) || ktype_unify(types, type, ktype_open(types, allowed, NO_SPAN));
}

bool ktype_is(KType *type, KSet set) {
    return (ktype_resolve(type)->allowed & ~set) == 0;
}

KType *ktype_as(KType *type, KTag tag) {
    type = ktype_resolve(type);
    return type->is_compound && type->allowed == KSET(tag) ? type : NULL;
}

bool ktype_holds(KType *type, KSet set) {
    type = ktype_resolve(type);
    bool holds = type->is_compound && (type->allowed & set);
    for (size_t i = 0; i < type->parts.count && !holds; i++)
        holds = ktype_holds(type->parts.items[i], set);
    return holds;
}

KType *ktype_contents(KType *ref) {
    return ktype_resolve(ref)->parts.items[0];
}

const Field *ktype_field(KType *whole, size_t part) {
    const KType *record = ktype_as(whole, KTYPE_RECORD);
    return record ? record->decl->fields.items[part] : NULL;
}

size_t ktype_ref_depth(KType *type) {
    return ktype_as(type, KTYPE_REF) ? 1 + ktype_ref_depth(ktype_contents(type)) : 0;
}

KTag ktype_tag(KType *type) {
    type = ktype_resolve(type);
    KSet wide = type->allowed & (KSET(KTYPE_INT64) | KSET(KTYPE_FLOAT64));
    return (KTag)__builtin_ctz(type->prefers_wide && wide ? wide : type->allowed);
}

IrType ktype_ir(KType *type) {
    KTag tag = ktype_tag(type);
    return tag < COUNT_OF(scalar_tags) ? scalar_tags[tag] : IR_INT32;
}

bool ktype_is_complex(KType *type) {
    type = ktype_resolve(type);
    return type->decl && type->decl->primitive == PRIMITIVE_COMPLEX;
}

const Kind *ktype_kind(KType *type) {
    type = ktype_resolve(type);
    if (ktype_is_complex(type))
        return kind_complex(ir_scalar(ktype_ir(type->parts.items[0])));
    return type->decl ? type->decl->kind : NULL;
}

ScalarType ktype_narrow_storage(KType *memory) {
    return (ScalarType)(ktype_tag(ktype_resolve(memory)->parts.items[1]) - KTYPE_WHOLE);
}

size_t ktype_leaves(KType *type, IrType *leaves) {
    type = ktype_resolve(type);
    KTag tag = ktype_tag(type);
    if (tag == KTYPE_MEMORY) {
        for (size_t i = 0; leaves && i < MEMORY_LEAVES; i++)
            leaves[i] = IR_INT32;
        return MEMORY_LEAVES;
    }
    size_t count = tag != KTYPE_UNIT && tag != KTYPE_TUPLE && tag != KTYPE_RECORD;
    if (count && leaves)
        leaves[0] = ktype_ir(type);
    for (size_t i = 0; i < type->parts.count && tag != KTYPE_REF; i++)
        count += ktype_leaves(type->parts.items[i], leaves ? leaves + count : NULL);
    return count;
}

size_t ktype_part_offset(KType *type, size_t part) {
    type = ktype_resolve(type);
    size_t offset = ktype_tag(type) == KTYPE_VARIANT;
    for (size_t i = 0; i < part; i++)
        offset += ktype_leaves(type->parts.items[i], NULL);
    return offset;
}

const char *kset_name(KSet set) {
    for (KTag tag = 0; tag < COUNT_OF(scalar_tags); tag++)
        if (set == KSET(tag))
            return ir_type_name(scalar_tags[tag]);
    switch (set) {
    case KSET(KTYPE_CHAR): return "char";
    case KSET(KTYPE_UNIT): return "unit";
    case KSET(KTYPE_FUNCTION): return "function";
    case KSET_INTEGER: return "integer";
    case KSET_FLOAT: return "float";
    case KSET_ORDERED:
    case KSET_NUMBER: return "number";
    default: return "'a";
    }
}

enum { SHOWN_TYPE_LENGTH = 200 };

typedef struct TypePrinter {
    Arena *arena;
    KTypeList *variables;
    Buffer out;
} TypePrinter;

static void print_type(TypePrinter *printer, KType *type, bool is_operand);

static void print_variable(TypePrinter *printer, KType *type) {
    size_t place = 0;
    while (place < printer->variables->count && printer->variables->items[place] != type)
        place++;
    if (place == printer->variables->count)
        LIST_PUSH(printer->arena, printer->variables, type);
    buffer_printf(&printer->out, "'%c", (char)('a' + place % 26));
    if (place >= 26)
        buffer_printf(&printer->out, "%zu", place / 26);
}

static void print_list(TypePrinter *printer, KTypeList list, const char *separator, bool is_bracketed) {
    buffer_puts(&printer->out, is_bracketed ? "(" : "");
    for (size_t i = 0; i < list.count; i++) {
        if (printer->out.length > SHOWN_TYPE_LENGTH) {
            buffer_puts(&printer->out, " ...");
            break;
        }
        buffer_puts(&printer->out, i ? separator : "");
        print_type(printer, list.items[i], true);
    }
    buffer_puts(&printer->out, is_bracketed ? ")" : "");
}

static void print_memory(TypePrinter *printer, KType *type) {
    if (ktype_narrow_storage(type))
        buffer_puts(&printer->out, scalar_info(ktype_narrow_storage(type))->name);
    else
        print_type(printer, type->parts.items[0], true);
    buffer_puts(&printer->out, type->is_array ? " array" : " vector");
}

static void print_type(TypePrinter *printer, KType *type, bool is_operand) {
    type = ktype_resolve(type);
    if (ktype_is_complex(type)) {
        bool has_width = is_single(ktype_resolve(type->parts.items[0])->allowed);
        buffer_puts(&printer->out, has_width ? ktype_kind(type)->name : "Complex.t");
    } else if (type->decl) {
        print_list(printer, type->args, ", ", type->args.count > 1);
        buffer_printf(&printer->out, "%s%s", type->args.count ? " " : "", type->decl->name);
    } else if (ktype_as(type, KTYPE_TUPLE)) {
        print_list(printer, type->parts, " * ", is_operand);
    } else if (ktype_as(type, KTYPE_MEMORY)) {
        print_memory(printer, type);
    } else if (printer->variables && !is_single(type->allowed) && !type->prefers_wide) {
        print_variable(printer, type);
    } else {
        buffer_puts(&printer->out, kset_name(type->allowed));
    }
}

const char *ktype_show(Arena *arena, KType *type, KTypeList *variables) {
    TypePrinter printer = {.arena = arena, .variables = variables};
    print_type(&printer, type, false);
    const char *text = arena_strdup(arena, buffer_text(&printer.out));
    buffer_release(&printer.out);
    return text;
}

const char *ktype_part_name(Arena *arena, const char *whole, KType *type, size_t part) {
    const TypeDecl *decl = ktype_resolve(type)->decl;
    if (!decl)
        return arena_printf(arena, "%s.%zu", whole, part + 1);
    const char *member =
        decl->form == DECL_RECORD ? decl->fields.items[part]->name : decl->constructors.items[part]->name;
    return arena_printf(arena, "%s.%s", whole, member);
}

const char *ktype_with_article(Arena *arena, KType *type) {
    if (ktype_is(type, KSET(KTYPE_UNIT)))
        return "unit";
    const char *text = ktype_show(arena, type, NULL);
    if (strcmp(text, "'a") == 0)
        return ktype_resolve(type)->allowed & KSET(KTYPE_MEMORY) ? "a value of any type" : "a plain value";
    if (ktype_as(type, KTYPE_TUPLE))
        return arena_printf(arena, "a tuple (%s)", text);
    if (strcmp(text, "'a vector") == 0)
        return "a vector";
    if (strcmp(text, "'a array") == 0)
        return "an array";
    return arena_printf(arena, "%s %s", strchr("aeio", *text) ? "an" : "a", text);
}
