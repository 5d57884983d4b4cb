/* Compiling patterns, match and try. Cases are tested in order, each from left to right. */
#include "core/vm/compile/builder.h"

/* What is matched: a value, or the items of a tuple that is made only if a pattern names it. */
typedef struct Subject {
    Register value;
    const Register *items; /* or NULL */
    size_t count;
} Subject;

typedef struct Matcher {
    Builder *builder;
    Jumps *mismatches;
    bool is_in_alternative; /* the names of an or-pattern have their registers already */
} Matcher;

static void match_pattern(Matcher matcher, const Pattern *pattern, Subject subject);

static void match_value(Matcher matcher, const Pattern *pattern, Register value) {
    match_pattern(matcher, pattern, (Subject){.value = value});
}

static Register whole_value(Builder *builder, Subject subject) {
    if (!subject.items)
        return subject.value;
    Register first = builder_reserve(builder, subject.count);
    for (size_t i = 0; i < subject.count; i++)
        builder_deliver(builder, subject.items[i], first + (Register)i);
    EMIT(builder, OP_TUPLE, .a = first, .b = first, .c = subject.count);
    return first;
}

static void bind_name(Matcher matcher, Binder *binder, Subject subject) {
    Builder *builder = matcher.builder;
    Register value = whole_value(builder, subject);
    if (matcher.is_in_alternative)
        builder_deliver(builder, value, builder_find_local(builder, binder)->place);
    else
        builder_declare(builder, binder, value, LOCAL_VALUE);
    if (binder->is_global)
        EMIT(builder, OP_STORE_GLOBAL, .a = value, .binder = binder);
}

static void match_word(Matcher matcher, const Pattern *pattern, Register object, size_t word) {
    if (pattern_untyped(pattern)->kind == PATTERN_ANY)
        return;
    Register part = builder_reserve(matcher.builder, 1);
    EMIT(matcher.builder, OP_GET, .a = part, .b = object, .c = word);
    match_value(matcher, pattern, part);
}

static void match_field(Matcher matcher, const Pattern *pattern, Register record, const FieldName *name) {
    if (!name->getter) {
        match_word(matcher, pattern, record, FIRST_FIELD_WORD + name->field->index);
        return;
    }
    Register part = builder_reserve(matcher.builder, 1);
    compile_library_call(matcher.builder, name->getter, record, part);
    match_value(matcher, pattern, part);
}

static void match_constant(Matcher matcher, Value constant, Register value) {
    Builder *builder = matcher.builder;
    if (!value_is_object(constant)) {
        EMIT_JUMP(builder, matcher.mismatches, OP_IF_CONSTANT, .sense = false, .a = value, .value = constant);
        return;
    }
    Register other = builder_reserve(builder, 1);
    builder_deliver_constant(builder, constant, other);
    EMIT_JUMP(builder, matcher.mismatches, OP_IF_EQUAL, .sense = false, .a = value, .b = other);
}

static void match_range(Matcher matcher, const Pattern *pattern, Register value) {
    Builder *builder = matcher.builder;
    Literal low = pattern->literal, high = low;
    high.integer = pattern->range_end;
    Register bounds = builder_reserve(builder, 2);
    builder_deliver_constant(builder, compile_literal(builder, &low), bounds);
    EMIT_JUMP(builder, matcher.mismatches, OP_IF_LESS, .sense = true, .a = value, .b = bounds);
    builder_deliver_constant(builder, compile_literal(builder, &high), bounds + 1);
    EMIT_JUMP(builder, matcher.mismatches, OP_IF_LESS, .sense = true, .a = bounds + 1, .b = value);
}

static void match_items(Matcher matcher, const PatternList *parts, Subject subject) {
    for (size_t i = 0; i < parts->count; i++) {
        if (subject.items)
            match_value(matcher, parts->items[i], subject.items[i]);
        else
            match_word(matcher, parts->items[i], subject.value, FIRST_ITEM_WORD + i);
    }
}

static void match_array(Matcher matcher, const PatternList *parts, Subject subject) {
    Register length = builder_reserve(matcher.builder, 1);
    EMIT(matcher.builder, OP_LENGTH, .a = length, .b = subject.value);
    match_constant(matcher, value_int((int64_t)parts->count), length);
    match_items(matcher, parts, subject);
}

static void match_stamp(Matcher matcher, const Constructor *exception, Register value) {
    Register stamp = compile_stamp(matcher.builder, exception);
    EMIT_JUMP(matcher.builder, matcher.mismatches, OP_IF_SAME, .sense = false, .a = value, .b = stamp);
}

static void match_construct(Matcher matcher, const Pattern *pattern, Register value) {
    const Constructor *constructor = pattern->constructor;
    size_t count = constructor->args.count, fields = constructor_field_count(constructor);
    if (count == 0) {
        if (constructor->stamp)
            match_stamp(matcher, constructor, value);
        else
            match_constant(matcher, value_constant(constructor), value);
        return;
    }
    Register first = builder_reserve(matcher.builder, fields);
    Opcode op = fields == 1 ? OP_UNPACK_1 : fields == 2 ? OP_UNPACK_2 : OP_UNPACK;
    EMIT_JUMP(matcher.builder, matcher.mismatches, op, .a = value, .b = first, .constructor = constructor);
    if (constructor->stamp)
        match_stamp(matcher, constructor, first + (Register)count);
    const Pattern *argument = pattern_untyped(pattern->parts.items[0]);
    if (count == 1)
        match_value(matcher, argument, first);
    for (size_t i = 0; count > 1 && i < argument->parts.count; i++)
        match_value(matcher, argument->parts.items[i], first + (Register)i);
}

static void reserve_names(Builder *builder, const Pattern *pattern) {
    if (pattern->kind == PATTERN_VAR || pattern->kind == PATTERN_ALIAS)
        builder_declare(builder, pattern->binder, builder_reserve(builder, 1), LOCAL_VALUE);
    for (size_t i = 0; i < (pattern->kind == PATTERN_OR ? 1 : pattern->parts.count); i++)
        reserve_names(builder, pattern->parts.items[i]);
}

static void match_alternatives(Matcher matcher, const Pattern *pattern, Subject subject) {
    Builder *builder = matcher.builder;
    if (!matcher.is_in_alternative)
        reserve_names(builder, pattern);
    Jumps to_right = {0}, matched = {0};
    match_pattern((Matcher){builder, &to_right, true}, pattern->parts.items[0], subject);
    EMIT_JUMP(builder, &matched, OP_JUMP);
    builder_land(builder, to_right);
    match_pattern((Matcher){builder, matcher.mismatches, true}, pattern->parts.items[1], subject);
    builder_land(builder, matched);
}

static void match_pattern(Matcher matcher, const Pattern *pattern, Subject subject) {
    switch (pattern->kind) {
    case PATTERN_ANY: break;
    case PATTERN_ALIAS:
        match_pattern(matcher, pattern->parts.items[0], subject);
        bind_name(matcher, pattern->binder, subject);
        break;
    case PATTERN_VAR: bind_name(matcher, pattern->binder, subject); break;
    case PATTERN_LITERAL:
        if (pattern->literal.kind != LITERAL_UNIT)
            match_constant(matcher, compile_literal(matcher.builder, &pattern->literal), subject.value);
        break;
    case PATTERN_RANGE: match_range(matcher, pattern, subject.value); break;
    case PATTERN_TUPLE: match_items(matcher, &pattern->parts, subject); break;
    case PATTERN_ARRAY: match_array(matcher, &pattern->parts, subject); break;
    case PATTERN_CONSTRUCT: match_construct(matcher, pattern, subject.value); break;
    case PATTERN_RECORD:
        for (size_t i = 0; i < pattern->fields.count; i++)
            match_field(matcher, pattern->parts.items[i], subject.value, &pattern->fields.items[i]);
        break;
    case PATTERN_OR: match_alternatives(matcher, pattern, subject); break;
    case PATTERN_TYPED:
    case PATTERN_TAGS:
    case PATTERN_EXCEPTION: match_pattern(matcher, pattern->parts.items[0], subject); break;
    }
}

static void match_or_fail(Builder *builder, const Pattern *pattern, Subject subject) {
    Jumps mismatches = {0}, matched = {0};
    match_pattern((Matcher){builder, &mismatches, false}, pattern, subject);
    if (!mismatches.latest)
        return;
    EMIT_JUMP(builder, &matched, OP_JUMP);
    builder_land(builder, mismatches);
    EMIT(builder, OP_FAIL, .name = "Match_failure");
    builder->spans.items[builder->spans.count - 1] = pattern->span;
    builder_land(builder, matched);
}

void compile_binding_pattern(Builder *builder, const Pattern *pattern, Register subject) {
    match_or_fail(builder, pattern, (Subject){.value = subject});
}

/* As in OCaml, a tuple that is matched is evaluated from the left, and one that a let takes apart from the right. */
static Subject compile_subject(Builder *builder, const Expr *expr, bool is_from_left) {
    const Expr *tuple = essence(expr);
    if (tuple->kind != EXPR_TUPLE)
        return (Subject){.value = compile_stable_operand(builder, expr)};
    size_t count = tuple->parts.count;
    Register *items = ARENA_ARRAY(&builder->compiler->scratch, Register, count);
    for (size_t step = 0; step < count; step++) {
        size_t i = is_from_left ? step : count - 1 - step;
        items[i] = compile_stable_operand(builder, tuple->parts.items[i]);
    }
    return (Subject){.items = items, .count = count};
}

void compile_destructuring(Builder *builder, const Pattern *pattern, const Expr *value) {
    if (pattern_untyped(pattern)->kind == PATTERN_TUPLE)
        match_or_fail(builder, pattern, compile_subject(builder, value, false));
    else
        compile_binding_pattern(builder, pattern, compile_stable_operand(builder, value));
}

/* The alternatives of a case's pattern that match exceptions, or those that match values. NULL if it has none. */
static Pattern *select_alternatives(Builder *builder, Pattern *pattern, bool are_exceptions) {
    if (pattern->kind != PATTERN_OR)
        return (pattern->kind == PATTERN_EXCEPTION) == are_exceptions ? pattern : NULL;
    Pattern *sides[] = {select_alternatives(builder, pattern->parts.items[0], are_exceptions),
                        select_alternatives(builder, pattern->parts.items[1], are_exceptions)};
    if (!sides[0] || !sides[1])
        return sides[0] ? sides[0] : sides[1];
    Arena *scratch = &builder->compiler->scratch;
    Pattern *selected = arena_copy(scratch, pattern, sizeof *pattern);
    selected->parts.items = arena_copy(scratch, sides, sizeof sides);
    return selected;
}

/* Falls through if no case matches. */
static void compile_cases(Builder *builder, const CaseList *cases, bool are_exceptions, Subject subject, Target target,
                          Jumps *ends) {
    for (const Case *option = cases->items; option < cases->items + cases->count; option++) {
        const Pattern *pattern = select_alternatives(builder, option->pattern, are_exceptions);
        if (!pattern)
            continue;
        Scope scope = builder_scope(builder);
        Jumps mismatches = {0};
        match_pattern((Matcher){builder, &mismatches, false}, pattern, subject);
        if (option->guard)
            compile_condition(builder, option->guard, false, &mismatches);
        compile_expr(builder, option->body, target);
        builder_leave_branch(builder, ends, target);
        builder_land(builder, mismatches);
        builder_restore(builder, scope);
    }
}

/* Evaluates under a handler. The value is left in the register returned, as is an exception that goes to `raised`. */
static Register compile_guarded(Builder *builder, const Expr *expr, Jumps *raised) {
    Register result = builder_reserve(builder, 1), handler = builder_reserve(builder, 2);
    EMIT_JUMP(builder, raised, OP_TRY, .a = handler, .b = result);
    compile_expr(builder, expr, result);
    EMIT(builder, OP_END_TRY, .a = handler);
    return result;
}

static bool has_exception_case(Builder *builder, const CaseList *cases) {
    for (size_t i = 0; i < cases->count; i++)
        if (select_alternatives(builder, cases->items[i].pattern, true))
            return true;
    return false;
}

void compile_match(Builder *builder, const Expr *expr, Target target) {
    const CaseList *cases = &expr->match.cases;
    Jumps raised = {0}, ends = {0};
    Subject subject = has_exception_case(builder, cases)
                          ? (Subject){.value = compile_guarded(builder, expr->match.subject, &raised)}
                          : compile_subject(builder, expr->match.subject, true);
    compile_cases(builder, cases, false, subject, target, &ends);
    EMIT(builder, OP_FAIL, .name = "Match_failure");
    if (raised.latest) {
        builder_land(builder, raised);
        compile_cases(builder, cases, true, subject, target, &ends);
        EMIT(builder, OP_RERAISE, .a = subject.value);
    }
    builder_land(builder, ends);
}

void compile_try(Builder *builder, const Expr *expr, Target target) {
    Jumps raised = {0}, ends = {0};
    Register outcome = compile_guarded(builder, expr->match.subject, &raised);
    builder_deliver(builder, outcome, target);
    builder_leave_branch(builder, &ends, target);
    builder_land(builder, raised);
    compile_cases(builder, &expr->match.cases, false, (Subject){.value = outcome}, target, &ends);
    EMIT(builder, OP_RERAISE, .a = outcome);
    builder_land(builder, ends);
}
