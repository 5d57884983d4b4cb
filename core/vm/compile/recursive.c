/* Compiling let rec. Each member gets something to stand for it before any is made:
 *
 *   a function     its closure, which takes its captures again once all the closures exist
 *   data           an object of the right size, which is overwritten
 *   anything else  a box, which only functions that are not yet called may mention
 *
 * A member's value may not look inside any member, since that may still be a stand-in. */
#include "core/vm/compile/builder.h"

#include <string.h>

typedef enum MemberForm { MEMBER_FUNCTION, MEMBER_BOXED, MEMBER_DATA } MemberForm;

typedef struct Member {
    Binder *binder;
    const Expr *value;
    MemberForm form;
    Register place;
} Member;

typedef LIST(Member) Group;

/* What gives the expression its value, after any definitions and statements. */
static const Expr *outcome_of(const Expr *expr) {
    expr = essence(expr);
    switch (expr->kind) {
    case EXPR_LET: return outcome_of(expr->let.body);
    case EXPR_LET_ITEM: return outcome_of(expr->let_item.body);
    case EXPR_SEQUENCE: return outcome_of(expr->parts.items[expr->parts.count - 1]);
    default: return expr;
    }
}

static MemberForm form_of(const Expr *value) {
    if (essence(value)->kind == EXPR_FUN)
        return MEMBER_FUNCTION;
    const Expr *outcome = outcome_of(value);
    bool is_data = outcome->kind == EXPR_TUPLE || outcome->kind == EXPR_LIST || outcome->kind == EXPR_RECORD ||
                   outcome->kind == EXPR_ARRAY || (outcome->kind == EXPR_CONSTRUCT && outcome->construct.argument);
    return is_data ? MEMBER_DATA : MEMBER_BOXED;
}

static bool is_lazy(const Expr *expr) {
    const Expr *function = essence(expr->apply.function);
    const char *name = function->kind == EXPR_VAR ? function->var.binder->library_name : NULL;
    return name && strcmp(name, "Lazy.from_fun") == 0;
}

typedef struct Inspection {
    const Binder *member;
    const Expr *exempt; /* the one child that may store or delay the member */
    bool is_safe;
} Inspection;

static void forbid_mention(void *context, Expr *child) {
    Inspection *inspection = context;
    inspection->is_safe =
        inspection->is_safe && (child == inspection->exempt || !expr_mentions(child, inspection->member));
}

static bool is_unread(const Expr *expr, const Binder *member, bool is_stored);

static bool are_unread(const ExprList *parts, const Binder *member) {
    for (size_t i = 0; i < parts->count; i++)
        if (!is_unread(parts->items[i], member, true))
            return false;
    return true;
}

static bool is_unread_but_in(const Expr *expr, const Expr *outcome, const Binder *member, bool is_stored) {
    Inspection inspection = {member, outcome, true};
    expr_each_child((Expr *)expr, forbid_mention, &inspection);
    return inspection.is_safe && is_unread(outcome, member, is_stored);
}

/* Whether the member is at most stored in data, or left to a function that is not called. */
static bool is_unread(const Expr *expr, const Binder *member, bool is_stored) {
    expr = essence(expr);
    switch (expr->kind) {
    case EXPR_FUN: return true;
    case EXPR_VAR: return is_stored || expr->var.binder != member;
    case EXPR_CONSTRUCT: return !expr->construct.argument || is_unread(expr->construct.argument, member, true);
    case EXPR_TUPLE:
    case EXPR_ARRAY:
    case EXPR_LIST: return are_unread(&expr->parts, member);
    case EXPR_RECORD:
        return are_unread(&expr->record.values, member) &&
               !(expr->record.base && expr_mentions(expr->record.base, member));
    case EXPR_LET: return is_unread_but_in(expr, expr->let.body, member, is_stored);
    case EXPR_LET_ITEM: return is_unread_but_in(expr, expr->let_item.body, member, is_stored);
    case EXPR_SEQUENCE: return is_unread_but_in(expr, expr->parts.items[expr->parts.count - 1], member, is_stored);
    case EXPR_APPLY:
        return is_lazy(expr) ? is_unread(expr->apply.args.items[0].value, member, false) : !expr_mentions(expr, member);
    default: return !expr_mentions(expr, member);
    }
}

static void check_member(Builder *builder, const Group *group, const Member *member) {
    for (size_t i = 0; i < group->count; i++) {
        const Binder *other = group->items[i].binder;
        if (is_unread(member->value, other, false))
            continue;
        Diag *diag = builder->compiler->diag;
        diag_error(diag, member->value->span, "this expression needs %s before let rec has finished making it",
                   other->name);
        diag_hint(diag, "a let rec may use its own names inside a function, a lazy value or a constructor");
    }
}

static void make_stand_in(Builder *builder, const Member *member) {
    const Expr *outcome = outcome_of(member->value);
    if (outcome->kind == EXPR_ARRAY) {
        EMIT(builder, OP_ARRAY, .a = member->place, .c = outcome->parts.count);
        return;
    }
    const Constructor *constructor = member->form == MEMBER_DATA ? expr_constructor(builder, outcome) : NULL;
    size_t count = member->form == MEMBER_BOXED ? 1
                   : constructor                ? constructor_field_count(constructor)
                                                : outcome->parts.count;
    Scope scope = builder_scope(builder);
    Register first = builder_reserve(builder, count);
    for (size_t i = 0; i < count; i++)
        builder_deliver_constant(builder, VALUE_UNIT, first + (Register)i);
    EMIT(builder, constructor ? OP_DATA : OP_TUPLE, .a = member->place, .b = first, .c = count,
         .constructor = constructor);
    builder_restore(builder, scope);
}

static void fill_stand_in(Builder *builder, const Member *member) {
    Register value = compile_stable_operand(builder, member->value);
    if (member->form == MEMBER_DATA) {
        EMIT(builder, OP_OVERWRITE, .a = member->place, .b = value);
        return;
    }
    EMIT(builder, OP_SET, .a = member->place, .b = value, .c = FIRST_ITEM_WORD);
    builder_declare(builder, member->binder, value, LOCAL_VALUE);
}

static Group declare_group(Builder *builder, const Let *let) {
    Group group = {0};
    for (size_t i = 0; i < let->bindings.count; i++) {
        const Binding *binding = &let->bindings.items[i];
        Member member = {pattern_untyped(binding->pattern)->binder, binding->value, form_of(binding->value),
                         builder_reserve(builder, 1)};
        builder_declare(builder, member.binder, member.place, member.form == MEMBER_BOXED ? LOCAL_BOXED : LOCAL_VALUE);
        LIST_PUSH(&builder->compiler->scratch, &group, member);
    }
    return group;
}

static void make_closures(Builder *builder, const Member *first, const Member *end) {
    for (const Member *member = first; member < end; member++)
        if (member->form == MEMBER_FUNCTION)
            compile_closure(builder, essence(member->value), member->binder, true, member->place);
    for (const Member *member = first; member + 1 < end; member++)
        if (member->form == MEMBER_FUNCTION)
            EMIT(builder, OP_RECAPTURE, .a = member->place);
}

void compile_recursive_definitions(Builder *builder, const Let *let) {
    Group group = declare_group(builder, let);
    const Member *first = group.items, *end = first + group.count;
    for (const Member *member = first; member < end; member++) {
        if (member->form != MEMBER_FUNCTION) {
            check_member(builder, &group, member);
            make_stand_in(builder, member);
        }
    }
    make_closures(builder, first, end);
    for (MemberForm form = MEMBER_BOXED; form <= MEMBER_DATA; form++)
        for (const Member *member = first; member < end; member++)
            if (member->form == form)
                fill_stand_in(builder, member);
    for (const Member *member = first; member < end; member++)
        if (member->binder->is_global)
            EMIT(builder, OP_STORE_GLOBAL, .a = builder_find_local(builder, member->binder)->place,
                 .binder = member->binder);
}
