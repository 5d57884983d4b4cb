/* Compiling let rec. Each member gets something to stand for it before any is made:
 *
 *   a function     its closure, which takes its captures again once all the closures exist
 *   data           an object of the right size, which is overwritten; a ref and a lazy value are data too
 *   anything else  a box, which for what will be a function first holds another that calls it
 *
 * core/types/recursion.c has checked that no stand-in is looked into. */
#include "core/types/recursion.h"
#include "core/vm/compile/builder.h"

typedef enum MemberForm { MEMBER_FUNCTION, MEMBER_BOXED, MEMBER_DATA } MemberForm;

typedef struct Member {
    Binder *binder;
    const Expr *value;
    const Expr *last; /* the part of it that makes the value */
    Outcome outcome;
    MemberForm form;
    Register place;
} Member;

typedef LIST(Member) Group;

static MemberForm form_of(const Member *member) {
    if (essence(member->value)->kind == EXPR_FUN)
        return MEMBER_FUNCTION;
    return member->outcome >= OUTCOME_DATA ? MEMBER_DATA : MEMBER_BOXED;
}

/* NULL for a tuple, an array or a box. */
static const Constructor *constructor_of(Builder *builder, const Member *member) {
    if (member->outcome == OUTCOME_DATA)
        return expr_constructor(builder, member->last);
    if (member->form == MEMBER_BOXED)
        return NULL;
    Type *result = type_resolve(essence(member->last->apply.function)->var.binder->type)->args.items[1];
    const TypeDecl *record = type_resolve(result)->decl;
    while (record->manifest)
        record = type_resolve(record->manifest)->decl;
    return record->constructors.items[0];
}

static void make_stand_in(Builder *builder, const Member *member) {
    if (member->last->kind == EXPR_ARRAY) {
        EMIT(builder, OP_ARRAY, .a = member->place, .c = member->last->parts.count);
        return;
    }
    const Constructor *constructor = constructor_of(builder, member);
    size_t count = 1;
    if (member->form == MEMBER_DATA)
        count = constructor ? constructor_field_count(constructor) : member->last->parts.count;
    Scope scope = builder_scope(builder);
    Register first = builder_reserve(builder, count);
    for (size_t i = 0; i < count; i++)
        builder_deliver_constant(builder, VALUE_UNIT, first + (Register)i);
    EMIT(builder, constructor ? OP_DATA : OP_TUPLE, .a = member->place, .b = first, .c = count,
         .constructor = constructor);
    if (member->outcome == OUTCOME_FUNCTION) {
        compile_library_call(builder, "call_when_made", member->place, first);
        EMIT(builder, OP_SET, .a = member->place, .b = first, .c = FIRST_ITEM_WORD);
    }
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
        Member member = {pattern_untyped(binding->pattern)->binder, binding->value,
                         .place = builder_reserve(builder, 1)};
        member.outcome = recursion_outcome(member.value, &member.last);
        member.form = form_of(&member);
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
    for (const Member *member = first; member < end; member++)
        if (member->form != MEMBER_FUNCTION)
            make_stand_in(builder, member);
    make_closures(builder, first, end);
    /* Nothing can stand in for these, so they are made before any other member stores them. */
    for (const Member *member = first; member < end; member++)
        if (member->outcome < OUTCOME_FUNCTION)
            fill_stand_in(builder, member);
    for (const Member *member = first; member < end; member++)
        if (member->outcome >= OUTCOME_FUNCTION && member->form != MEMBER_FUNCTION)
            fill_stand_in(builder, member);
    for (const Member *member = first; member < end; member++)
        if (member->binder->is_global)
            EMIT(builder, OP_STORE_GLOBAL, .a = builder_find_local(builder, member->binder)->place,
                 .binder = member->binder);
}
