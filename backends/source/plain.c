/* Plain text: a kernel without its checks, as a person would write it in the dialect.
 *
 * It has the language's own ids, maths functions, printf and structs, and none of what keeps results the same on every
 * device. It compiles, and computes the same up to rounding, as long as the kernel does not fault. */
#include "backends/source/printer.h"
#include "core/ir/analysis/affine.h"
#include "core/ir/rewrite.h"

#include <ctype.h>
#include <string.h>

static const Spelling spellings[] = {
    {IR_NEG, ON_INTEGERS, "-$0", .binding = BINDS_LOOSELY},
    {IR_ABS, ON_INTEGERS, .text = "$T(abs($0))"},
    {IR_SHL, ON_ANY, "$0 << $1", .binding = BINDS_LOOSELY},
    {IR_ASR, ON_ANY, "$0 >> $1", .binding = BINDS_LOOSELY},
    {IR_LT, ON_ANY, "$1 > $0", BINDS_COMPARISON, .when = WHEN_CONSTANT_FIRST},
    {IR_LE, ON_ANY, "$1 >= $0", BINDS_COMPARISON, .when = WHEN_CONSTANT_FIRST},
    {IR_CONVERT, ON_ANY, .text = "$T($0)"},
    {IR_CALL, ON_ANY, .text = "$F"},
    {IR_PRINT, ON_ANY, .text = "$P"},
    {0},
};

const Spelling *plain_spellings(void) {
    return spellings;
}

/* Each of the words stands between two spaces. */
static bool is_among(const char *words, const char *word) {
    size_t length = strlen(word);
    for (const char *at = strstr(words, word); at; at = strstr(at + 1, word))
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

/* The keywords and types of C and its relatives, the functions that the text may call, and those that a kernel is
 * likely to be named after. A longer name that ends in a digit may be a type, as float4 is. */
bool plain_is_reserved(const Dialect *dialect, const char *name) {
    static const char words[] =
        " abs acos acosh alignas alignof all and and_eq any asin asinh asm atan atanh auto barrier bitand bitor bool "
        "break case catch cbrt ceil char clamp class clz compl const const_cast constant constexpr continue cos cosh "
        "cross decltype default degrees delete distance do dot double dynamic_cast else enum erf erfc exp explicit "
        "export extern fabs false float floor fma fmax fmin fmod for fract friend generic global goto half hypot if "
        "inline int int64_t item kernel ldexp length local log long mad main max min mix mul_hi mutable namespace "
        "new noexcept noinline norm normalize not not_eq nullptr operator or or_eq pipe popcount pow prefetch printf "
        "private protected ptrdiff_t public radians register reinterpret_cast restrict return rotate round rsqrt "
        "select short shuffle sign signed sin sinh size_t sizeof smoothstep sqrt static static_assert static_cast "
        "step struct switch tan tanh template this thread_local throw true trunc try typedef typeid typename uchar "
        "uint uint64_t ulong uniform union unsigned ushort using virtual void volatile wchar_t while xor xor_eq ";
    size_t length = strlen(name);
    return is_among(words, name) || is_among(dialect->plain.keywords, name) ||
           (length > 3 && isdigit(name[length - 1]) && !strchr(name, '_')) ||
           strncmp(name, "atom", strlen("atom")) == 0 || strncmp(name, "get_", strlen("get_")) == 0;
}

int plain_global_axis(const Printer *printer, const IrNode *node) {
    return printer->is_plain && node->op == IR_ADD ? ir_global_id_axis(printer->ir, node) : -1;
}

/* A fused multiply-add was written as a product inside a sum or a difference. */
static IrNode *unfuse(IrRewriter *rewriter, const IrNode *old) {
    IrBuilder *builder = &rewriter->builder;
    IrNode *a = rewritten(rewriter, old->args[0]), *b = rewritten(rewriter, old->args[1]),
           *c = rewritten(rewriter, old->args[2]);
    if (a->op == IR_NEG && !a->name)
        return ir_binary(builder, IR_SUB, c, ir_binary(builder, IR_MUL, a->args[0], b));
    IrNode *product = ir_binary(builder, IR_MUL, a, b);
    if (c->op == IR_NEG && !c->name)
        return ir_binary(builder, IR_SUB, product, c->args[0]);
    return c->op == IR_GET ? ir_binary(builder, IR_ADD, c, product) : ir_binary(builder, IR_ADD, product, c);
}

/* A branch that ends in an exit was turned round, which leaves its first side empty. */
static IrNode *turn_back(IrRewriter *rewriter, const IrNode *old) {
    IrNode *condition = rewritten(rewriter, old->args[0]);
    condition = condition->op == IR_NOT ? condition->args[0] : ir_unary(&rewriter->builder, IR_NOT, condition);
    IrNode *branch = rewrite_control(rewriter, old);
    branch->args[0] = condition;
    rewrite_block_into(rewriter, &old->other, &branch->body);
    return branch;
}

static IrNode *as_written(IrRewriter *rewriter, const IrNode *old) {
    if (old->op == IR_IF && old->body.count == 0)
        return turn_back(rewriter, old);
    return old->op == IR_FMA ? unfuse(rewriter, old) : rewrite_keep(rewriter, old);
}

/* Without bytes, a dialect still has structs, but not for the integers that stand in for a float's atomics. */
static bool needs_only_structs(const IrKernel *ir) {
    for (size_t i = 0; i < ir->memories.count; i++) {
        const IrMemory *memory = ir->memories.items[i];
        if (ir_memory_is_narrow(memory) || (memory->has_atomics && !ir_type_is_integer(memory->type)) ||
            (memory->type == IR_VOID && memory->field_count == 0))
            return false;
    }
    return true;
}

IrKernel *plain_prepare(Arena *arena, const Dialect *dialect, const IrKernel *ir) {
    IrRewriter rewriter;
    rewrite_begin(&rewriter, arena, ir, as_written);
    IrTarget target = dialect->target;
    target.has_bytes |= needs_only_structs(ir);
    target.has_warp_ops |= dialect->plain.has_warp_ops;
    return ir_emulate(arena, rewrite_finish(&rewriter), &target);
}

static void print_arguments(Printer *printer, IrNode *const *arguments, size_t count, const char *first_separator) {
    for (size_t i = 0; i < count; i++) {
        print(printer, "%s", i ? ", " : first_separator);
        print_value(printer, arguments[i], BINDS_LOOSELY);
    }
    print(printer, ")");
}

/* The dialect's own function of that name, or else ours, which is then defined above the kernel. */
void plain_print_call(Printer *printer, const IrNode *call) {
    const Plain *plain = &printer->dialect->plain;
    const char *name = strcmp(call->callee->name, "rem") == 0 ? "fmod" : call->callee->name;
    bool is_narrow = call->type == IR_FLOAT32;
    if (is_among(plain->functions, name) && (is_narrow || plain->has_float64_functions))
        print(printer, "%s%s", name, is_narrow ? plain->float32_suffix : "");
    else
        print(printer, "%s", source_define_callee(printer, call->callee));
    print_arguments(printer, call->args, (size_t)ir_operand_count(call), "(");
}

/* OCaml's conversions are C's, but for the widths of integers. A bool is printed as 0 or 1. */
static const char *print_conversion(Printer *printer, const char *at, const IrNode *value) {
    size_t options = 1 + strspn(at + 1, "-+ #0123456789.");
    buffer_append(printer->out, at, options);
    at += options + strspn(at + options, "lLn");
    if (value->type == IR_INT64)
        print(printer, "%s", printer->dialect->plain.int64_modifier);
    buffer_putc(printer->out, strchr("diuxXofeEgG", *at) ? *at : ir_type_is_float(value->type) ? 'g' : 'd');
    return at;
}

void plain_print_printf(Printer *printer, const IrNode *node) {
    print(printer, "%s(\"", printer->dialect->plain.printf);
    size_t printed = 0;
    for (const char *at = printer->ir->sites.items[node->index].subject; *at; at++) {
        if (*at == '%' && at[1] && strchr("%!,@", at[1])) {
            at++;
            print(printer, "%s", *at == '%' ? "%%" : *at == '@' ? "@" : "");
        } else if (*at == '%' && printed < node->values.count) {
            at = print_conversion(printer, at, node->values.items[printed++]);
        } else if (*at == '\n') {
            print(printer, "\\n");
        } else {
            print(printer, (unsigned char)*at < ' ' ? "\\%03o" : strchr("\"\\", *at) ? "\\%c" : "%c", *at);
        }
    }
    print(printer, "\"");
    print_arguments(printer, node->values.items, node->values.count, ", ");
}

static bool have_same_fields(const IrMemory *a, const IrMemory *b) {
    bool are_same = a->field_count == b->field_count;
    for (size_t i = 0; are_same && i < a->field_count; i++)
        are_same = a->fields[i].type == b->fields[i].type && a->fields[i].offset == b->fields[i].offset &&
                   strcmp(a->fields[i].name, b->fields[i].name) == 0;
    return are_same;
}

/* No reserved word and no other name has a capital, but two types may have one name. */
const char *plain_struct_name(Printer *printer, const IrMemory *memory) {
    if (!printer->is_plain || memory->type != IR_VOID || memory->field_count == 0)
        return NULL;
    const char *name = source_identifier(printer, memory->record_name);
    int length = (int)strlen(name) - (name[strlen(name) - 1] == '_');
    name = arena_printf(&printer->arena, "%c%.*s", toupper(name[0]), length - 1, name + 1);
    for (uint32_t id = 0; id < memory->id; id++) {
        const IrMemory *other = printer->ir->memories.items[id];
        if (other->field_count > 0 && strcmp(other->record_name, memory->record_name) == 0 &&
            !have_same_fields(other, memory))
            return arena_printf(&printer->arena, "%s_%u", name, memory->id);
    }
    return name;
}

void plain_print_field(Printer *printer, const IrNode *access) {
    const IrField *field = access->memory->fields;
    while (field->offset != access->offset)
        field++;
    print(printer, ".%s", source_identifier(printer, field->name));
}

/* A record inside another is flattened, so it may have room before it that C would not leave. */
static void print_struct(Printer *printer, const IrMemory *memory, const char *name) {
    print(printer, printer->dialect->plain.needs_typedef ? "typedef struct {" : "struct %s {", name);
    uint32_t end = 0;
    for (const IrField *field = memory->fields; field < memory->fields + memory->field_count; field++) {
        if (field->offset - end >= ir_type_size(field->type))
            print(printer, " int padding%u[%u];", end, (field->offset - end) / (uint32_t)sizeof(int32_t));
        print(printer, " %s %s;", printer->dialect->types[field->type], source_identifier(printer, field->name));
        end = field->offset + ir_type_size(field->type);
    }
    print(printer, printer->dialect->plain.needs_typedef ? " } %s;\n\n" : " };\n\n", name);
}

void plain_print_structs(Printer *printer) {
    const IrKernel *ir = printer->ir;
    Map printed = {0};
    for (size_t i = 0; i < ir->memories.count; i++) {
        const char *name = plain_struct_name(printer, ir->memories.items[i]);
        if (name && !map_get(&printed, name)) {
            map_put(&printed, name, printer);
            print_struct(printer, ir->memories.items[i], name);
        }
    }
    map_release(&printed);
}

bool plain_is_table(const Printer *printer, const IrMemory *memory) {
    return printer->is_plain && memory->constants && (memory->type != IR_VOID || memory->field_count > 0);
}

static void print_table_scalar(Printer *printer, const char *before, IrType type, const char *place) {
    IrNode scalar = {.op = IR_CONST, .type = type};
    memcpy(&scalar.bits, place, ir_type_size(type));
    print(printer, "%s", before);
    print_assigned(printer, &scalar);
}

static void print_table(Printer *printer, const IrMemory *memory) {
    const char *record = plain_struct_name(printer, memory);
    print(printer, "    const %s %s[] = {", record ? record : printer->dialect->types[memory->type],
          printer->memory_names[memory->id]);
    size_t size = (size_t)memory->constant_count * memory->stride;
    for (const char *element = memory->constants; element < memory->constants + size; element += memory->stride) {
        print(printer, "%s", element > memory->constants ? ", " : "");
        for (size_t i = 0; record && i < memory->field_count; i++)
            print_table_scalar(printer, i ? ", " : "{", memory->fields[i].type, element + memory->fields[i].offset);
        if (record)
            print(printer, "}");
        else
            print_table_scalar(printer, "", memory->type, element);
    }
    print(printer, "};\n");
}

void plain_print_tables(Printer *printer) {
    for (size_t id = 0; id < printer->ir->memories.count; id++)
        if (plain_is_table(printer, printer->ir->memories.items[id]))
            print_table(printer, printer->ir->memories.items[id]);
}

typedef struct ParamUse {
    uint32_t index;
    bool is_used;
} ParamUse;

static void find_param(void *context, IrNode *node) {
    ParamUse *use = context;
    use->is_used |= node->op == IR_PARAM && node->index == use->index;
}

bool plain_has_param(const Printer *printer, size_t index) {
    ParamUse use = {(uint32_t)index, !printer->ir->params.items[index].is_derived};
    if (!use.is_used)
        ir_walk(&printer->ir->body, find_param, &use);
    return use.is_used;
}

void plain_print_title(Printer *printer) {
    const int32_t *block = printer->ir->block;
    print(printer, "// For blocks of %d", block[0]);
    for (int axis = 1; axis < (block[2] > 1 ? 3 : block[1] > 1 ? 2 : 1); axis++)
        print(printer, " x %d", block[axis]);
    print(printer, " threads.\n");
}

/* The value that a side of a merged branch gives its variable. */
static const IrNode *side_value(const IrBlock *side, const IrNode *local) {
    return side->count > 0 && side->items[side->count - 1]->op == IR_SET ? side->items[side->count - 1]->args[1]
                                                                         : local->args[0];
}

static bool is_bool(const IrNode *node, bool value) {
    return node->op == IR_CONST && node->type == IR_BOOL && node->bits == value;
}

/* Of a read that is written as a choice: IR_AND, IR_OR or IR_SELECT. Any other node is its own operation. */
static IrOp written_op(const Printer *printer, const IrNode *node) {
    const IrNode *branch = node->op == IR_GET ? printer->choices[node->id] : NULL;
    if (!branch)
        return node->op;
    if (is_bool(side_value(&branch->other, node->args[0]), false))
        return IR_AND;
    return is_bool(side_value(&branch->body, node->args[0]), true) ? IR_OR : IR_SELECT;
}

bool plain_is_chain(const Printer *printer, const IrNode *node, const IrNode *operand) {
    IrOp op = written_op(printer, node);
    return printer->is_plain && (op == IR_AND || op == IR_OR) && written_op(printer, operand) == op;
}

static void print_part(Printer *printer, const IrNode *choice, const char *before, const IrNode *part) {
    print(printer, "%s", before);
    print_value(printer, part, plain_is_chain(printer, choice, part) ? BINDS_LOOSELY : BINDS_COMPARISON);
}

void plain_print_choice(Printer *printer, const IrNode *get) {
    const IrNode *branch = printer->choices[get->id];
    const IrNode *then = side_value(&branch->body, get->args[0]), *otherwise = side_value(&branch->other, get->args[0]);
    IrOp op = written_op(printer, get);
    print_part(printer, get, "", branch->args[0]);
    if (op != IR_OR)
        print_part(printer, get, op == IR_AND ? " && " : " ? ", then);
    if (op != IR_AND)
        print_part(printer, get, op == IR_OR ? " || " : " : ", otherwise);
}
