/* The grammar of module expressions and signatures, and of the items that name them. */
#include "core/syntax/grammar.h"

static ModuleExpr *new_module(Parser *parser, ModuleExprKind kind, Span start) {
    ModuleExpr *module = ARENA_NEW(parser->arena, ModuleExpr);
    module->kind = kind;
    module->span = parser_span_from(parser, start);
    module->depth = parser->depth;
    return module;
}

static SignatureExpr *new_signature(Parser *parser, SignatureKind kind, Span start) {
    SignatureExpr *signature = ARENA_NEW(parser->arena, SignatureExpr);
    signature->kind = kind;
    signature->span = parser_span_from(parser, start);
    return signature;
}

static const char *parse_module_name(Parser *parser) {
    return parser_accept(parser, "_") ? "_" : parser_expect_name(parser, TOKEN_CAPITAL, "a capitalised name");
}

static bool at_functor_parameter(const Parser *parser) {
    return parser_at(parser, "(") && (token_is(parser_peek(parser, 1), ")") || token_is(parser_peek(parser, 2), ":"));
}

/* parameter = "(" ")" | "(" (Name | "_") ":" signature ")" */
static FunctorParam parse_functor_parameter(Parser *parser) {
    const Token *opener = parser->token;
    FunctorParam param = {.name = "_"};
    parser_expect(parser, "(");
    if (parser_accept(parser, ")"))
        return param;
    param.name = parse_module_name(parser);
    if (parser_at(parser, ")") && parser_fail(parser, parser->token->span, "a functor's parameter needs a signature"))
        diag_hint(parser->diag, "write it as (%s : sig type t end), or name a module type", param.name);
    parser_expect(parser, ":");
    param.signature = parse_signature(parser);
    parser_expect_after(parser, ")", opener);
    return param;
}

static ModuleExpr *new_sealed(Parser *parser, ModuleExpr *inner, SignatureExpr *signature) {
    ModuleExpr *sealed = new_module(parser, MODULE_SEALED, inner->span);
    sealed->inner = inner;
    sealed->signature = signature;
    return sealed;
}

/* tail = parameter tail | [":" signature] ("=" | "->") module */
ModuleExpr *parse_module_tail(Parser *parser) {
    int outer = parser_descend(parser);
    ModuleExpr *module = NULL;
    if (parser_at(parser, "(")) {
        module = new_module(parser, MODULE_FUNCTOR, parser->token->span);
        module->param = parse_functor_parameter(parser);
        const Token *first = parser->token;
        module->inner = parse_module_tail(parser);
        module->text = (FunctorText){parser_span_from(parser, first->span), first->indent};
        module->span = parser_span_from(parser, module->span);
    } else {
        SignatureExpr *signature = parser_accept(parser, ":") ? parse_signature(parser) : NULL;
        if (!parser_accept(parser, "->"))
            parser_expect(parser, "=");
        module = parser->failed ? new_module(parser, MODULE_STRUCTURE, NO_SPAN) : parse_module_expr(parser);
        if (signature)
            module = new_sealed(parser, module, signature);
    }
    parser_ascend(parser, outer);
    return module;
}

/* "(" module [":" signature] ")" */
static ModuleExpr *parse_bracketed_module(Parser *parser) {
    const Token *opener = parser_advance(parser);
    parser_refuse_at(parser, "val", FEATURE_FIRST_CLASS_MODULES);
    ModuleExpr *module = parse_module_expr(parser);
    if (parser_accept(parser, ":"))
        module = new_sealed(parser, module, parse_signature(parser));
    parser_expect_after(parser, ")", opener);
    return module;
}

ModuleExpr *build_module_path(Parser *parser, Path path) {
    ModuleExpr *module = new_module(parser, MODULE_PATH, path.span);
    module->path = path;
    module->span = path.span;
    return module;
}

/* atom = "struct" items "end" | "functor" parameter tail | "(" ... ")" | path */
static ModuleExpr *parse_module_atom(Parser *parser) {
    const Token *first = parser->token;
    if (parser_at(parser, "("))
        return parse_bracketed_module(parser);
    if (parser_accept(parser, "functor")) {
        if (!parser_at(parser, "("))
            parser_fail_expected(parser, "a parameter, as in (X : S)", NULL);
        return parse_module_tail(parser);
    }
    if (!parser_accept(parser, "struct"))
        return build_module_path(parser, parse_path(parser, TOKEN_CAPITAL, "the name of a module"));
    ModuleExpr *structure = new_module(parser, MODULE_STRUCTURE, first->span);
    parse_attributes(parser, NULL);
    parse_items(parser, &structure->items);
    parser_expect_after(parser, "end", first);
    structure->span = parser_span_from(parser, first->span);
    return structure;
}

/* module = atom {"(" ")" | "(" ... ")"} */
ModuleExpr *parse_module_expr(Parser *parser) {
    int outer = parser_descend(parser);
    ModuleExpr *module = parse_module_atom(parser);
    while (parser_at(parser, "(")) {
        ModuleExpr *application = new_module(parser, MODULE_APPLY, module->span);
        application->inner = module;
        if (token_is(parser_peek(parser, 1), ")"))
            parser->token = parser_peek(parser, 2);
        else
            application->argument = parse_bracketed_module(parser);
        application->span = parser_span_from(parser, module->span);
        module = application;
        parser_grow(parser);
    }
    parser_ascend(parser, outer);
    return module;
}

/* signature_tail = parameter signature_tail | ("->" | ":") signature */
static SignatureExpr *parse_signature_tail(Parser *parser, const char *separator) {
    if (!parser_at(parser, "(")) {
        parser_expect(parser, separator);
        return parser->failed ? new_signature(parser, SIGNATURE_ITEMS, NO_SPAN) : parse_signature(parser);
    }
    int outer = parser_descend(parser);
    SignatureExpr *functor = new_signature(parser, SIGNATURE_FUNCTOR, parser->token->span);
    functor->param = parse_functor_parameter(parser);
    functor->inner = parse_signature_tail(parser, separator);
    functor->span = parser_span_from(parser, functor->span);
    parser_ascend(parser, outer);
    return functor;
}

/* OCaml lets the name of a module type start with a small letter too. */
static Path parse_signature_path(Parser *parser) {
    const Token *last = parser_peek(parser, parser_module_prefix_length(parser));
    return parse_path(parser, last->kind == TOKEN_NAME ? TOKEN_NAME : TOKEN_CAPITAL, "a signature");
}

/* "module" "type" Name "=" signature, from the name on */
static void parse_signature_definition(Parser *parser, Item *item) {
    item->kind = ITEM_SIGNATURE;
    item->name = parser_expect_name(parser, parser->token->kind == TOKEN_NAME ? TOKEN_NAME : TOKEN_CAPITAL, "a name");
    if (parser_at(parser, "end") || parser_at(parser, "module") || parser_at(parser, "val"))
        parser_refuse(parser, FEATURE_ABSTRACT_SIGNATURES);
    parser_expect(parser, "=");
    item->signature = parse_signature(parser);
}

void parse_module_definition(Parser *parser, Item *item) {
    parser_refuse_at(parser, "rec", FEATURE_RECURSIVE_MODULES);
    if (parser_accept(parser, "type")) {
        parse_signature_definition(parser, item);
        return;
    }
    item->kind = ITEM_MODULE;
    item->name = parse_module_name(parser);
    item->module = parse_module_tail(parser);
}

/* After "module" in a signature: "type" ... | Name "=" path | Name signature_tail */
static void parse_module_specification(Parser *parser, Item *item) {
    parser_refuse_at(parser, "rec", FEATURE_RECURSIVE_MODULES);
    if (parser_accept(parser, "type")) {
        parse_signature_definition(parser, item);
        return;
    }
    item->kind = ITEM_MODULE;
    item->name = parse_module_name(parser);
    item->is_substitution = parser_accept(parser, ":=");
    if (item->is_substitution || parser_accept(parser, "="))
        item->module = parse_module_expr(parser);
    else
        item->signature = parse_signature_tail(parser, ":");
}

/* "val" (name | "(" operator ")") ":" type, from the name on */
static void parse_value_specification(Parser *parser, Item *item) {
    item->kind = ITEM_VAL;
    item->name = parse_operator_name(parser);
    if (!item->name)
        item->name = parser_expect_name(parser, TOKEN_NAME, "the name of a value");
    parser_expect(parser, ":");
    item->annotation = parse_type_scheme(parser);
}

static Item *parse_specification(Parser *parser) {
    Item *item = begin_item(parser, ITEM_TYPE);
    item->doc = parser->token->doc;
    if (parser_at(parser, "type")) {
        parse_type_definitions(parser, item, true);
    } else if (parser_accept(parser, "val")) {
        parse_value_specification(parser, item);
    } else if (parser_accept(parser, "exception")) {
        item->kind = ITEM_EXCEPTION;
        item->exception = parse_exception_definition(parser);
    } else if (parser_accept(parser, "module")) {
        parse_module_specification(parser, item);
    } else if (parser_accept(parser, "include")) {
        item->kind = ITEM_INCLUDE;
        item->signature = parse_signature(parser);
    } else if (parser_accept(parser, "open")) {
        item->kind = ITEM_OPEN;
        parser_accept(parser, "!");
        item->module = parse_module_expr(parser);
    } else if (parser_at(parser, "let")) {
        if (parser_fail(parser, parser->token->span, "a signature holds no definitions"))
            diag_hint(parser->diag, "give a value's type alone, as in `val size : int`");
    } else {
        parser_fail_expected(parser, "`val`, `type`, `module`, `exception`, `include` or `end`", NULL);
    }
    return end_item(parser, item);
}

/* atom = "sig" {specification} "end" | "module" "type" "of" module | "(" signature ")" | path */
static SignatureExpr *parse_signature_atom(Parser *parser) {
    const Token *first = parser->token;
    SignatureExpr *signature = new_signature(parser, SIGNATURE_PATH, first->span);
    if (parser_accept(parser, "sig")) {
        signature->kind = SIGNATURE_ITEMS;
        while (!parser_at_end(parser) && !parser_at(parser, "end")) {
            if (parser_accept(parser, ";;") || parser_skip_floating_attribute(parser))
                continue;
            Item *item = parse_specification(parser);
            LIST_PUSH(parser->arena, &signature->items, item);
        }
        parser_expect_after(parser, "end", first);
    } else if (parser_accept(parser, "module")) {
        parser_expect(parser, "type");
        parser_expect(parser, "of");
        signature->kind = SIGNATURE_OF;
        signature->module = parse_module_expr(parser);
    } else if (parser_accept(parser, "(")) {
        signature = parse_signature(parser);
        parser_expect_after(parser, ")", first);
    } else {
        signature->path = parse_signature_path(parser);
    }
    signature->span = parser_span_from(parser, first->span);
    return signature;
}

/* constraint = "type" parameters path ("=" | ":=") type | "module" path ("=" | ":=") module */
static Item *parse_constraint(Parser *parser) {
    Item *item = begin_item(parser, ITEM_TYPE);
    if (!parser_accept(parser, "module")) {
        parser_expect(parser, "type");
        parse_type_constraint(parser, item);
        return end_item(parser, item);
    }
    item->kind = ITEM_MODULE;
    parser_refuse_at(parser, "type", FEATURE_ABSTRACT_SIGNATURES);
    item->path = parse_path(parser, TOKEN_CAPITAL, "the name of a module");
    item->is_substitution = parser_accept(parser, ":=");
    if (!item->is_substitution)
        parser_expect(parser, "=");
    item->module = parse_module_expr(parser);
    return end_item(parser, item);
}

/* atom {"with" constraint {"and" constraint}} ["->" signature] */
static SignatureExpr *parse_constrained_signature(Parser *parser) {
    SignatureExpr *signature = parse_signature_atom(parser);
    while (parser_accept(parser, "with")) {
        SignatureExpr *constrained = new_signature(parser, SIGNATURE_WITH, signature->span);
        constrained->inner = signature;
        do {
            Item *constraint = parse_constraint(parser);
            LIST_PUSH(parser->arena, &constrained->items, constraint);
        } while (parser_accept(parser, "and"));
        constrained->span = parser_span_from(parser, signature->span);
        signature = constrained;
        parser_grow(parser);
    }
    if (!parser_at(parser, "->"))
        return signature;
    SignatureExpr *functor = new_signature(parser, SIGNATURE_FUNCTOR, signature->span);
    functor->param = (FunctorParam){"_", signature};
    functor->inner = parse_signature_tail(parser, "->");
    return functor;
}

/* signature = ["functor"] parameter signature_tail | constrained */
SignatureExpr *parse_signature(Parser *parser) {
    int outer = parser_descend(parser);
    bool is_functor = parser_accept(parser, "functor") || at_functor_parameter(parser);
    SignatureExpr *signature = is_functor ? parse_signature_tail(parser, "->") : parse_constrained_signature(parser);
    parser_ascend(parser, outer);
    return signature;
}
