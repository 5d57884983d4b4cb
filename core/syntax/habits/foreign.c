/* Expressions and statements as C, CUDA and Python write them. */
#include "core/syntax/habits/scene.h"

#include <ctype.h>
#include <string.h>

static const char *lower_case(const Scene *scene, const char *text) {
    char *lower = arena_strdup(scene->arena, text);
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return lower;
}

/* The tokens [from, to) as they would follow a function. */
static const char *as_argument(const Scene *scene, const Token *from, const Token *to) {
    const char *text = scene_quote(scene, from, to);
    return strpbrk(text, " +-*/,") ? arena_printf(scene->arena, "(%s)", text) : text;
}

/* atomicAdd(&v[i], x) and cuda.atomic.add(v, i, x) */
static bool explain_atomic(const Scene *scene) {
    const Token *name = scene->at - (token_is(scene->at, "&") ? 2 : 0);
    const char *operation = NULL;
    if (token_is(name, "cuda") && token_is(name + 2, "atomic") && name[4].kind == TOKEN_NAME)
        operation = name[4].text;
    else if (name->kind == TOKEN_NAME && strncmp(name->text, "atomic", strlen("atomic")) == 0 &&
             token_is(name + 1, "("))
        operation = name->text + strlen("atomic");
    bool is_foreign_name = operation && scene->is_unbound && *operation != '_';
    if (!operation || (name == scene->at && !is_foreign_name))
        return false;
    operation = lower_case(scene, operation + (*operation == '_'));

    const char *vector = "v", *index = "i";
    const Token *opener = name + 4 + token_is(name + 4, "."), *closer = find_partner(scene, opener);
    if (token_is(name + 2, "&") && name[3].kind == TOKEN_NAME && token_is_among(opener, " ( [ ") && closer) {
        vector = name[3].text;
        index = as_argument(scene, opener + 1, closer);
    }
    const char *values = strcmp(operation, "cas") == 0 ? " expected x" : " x";
    if (strcmp(operation, "inc") == 0 || strcmp(operation, "dec") == 0) {
        operation = *operation == 'i' ? "add" : "sub";
        values = " 1";
    }
    return scene_replace(scene, span_join(name->span, scene->at->span),
                         "an atomic takes a vector, an index and a value, with no address and no commas",
                         arena_printf(scene->arena, "write `atomic_%s %s %s%s`, which gives the old value", operation,
                                      vector, index, values));
}

/* c ? a : b. The `?` of an optional label has its name attached, and a space before it. */
static bool explain_conditional_operator(const Scene *scene) {
    const Token *from = scene->line->starts_line && token_is(scene->line, ":") ? scene->phrase : scene->line;
    for (const Token *mark = from; mark < scene->line_end; mark++) {
        bool is_between_operands = token_ends_operand(mark - 1) && is_attached(mark);
        bool has_colon = token_is(mark, "?") && (is_between_operands || !is_attached(mark + 1)) &&
                         find_token(mark, scene->phrase_end, ":");
        if (has_colon || (mark->kind == TOKEN_OPTIONAL && is_between_operands))
            return scene_replace(scene, mark->span, "there is no operator `c ? a : b`",
                                 "an `if` gives a value: write `if c then a else b`");
    }
    const Token *keyword = scene->at;
    if (scene->stage != STAGE_SYNTAX || !token_is(keyword, "if") || keyword->starts_line ||
        !find_token(keyword, scene->line_end, "else") || find_token(keyword, scene->line_end, "then"))
        return false;
    return scene_replace(scene, keyword->span, "the condition comes first, and not as in `a if c else b`",
                         "write `if c then a else b`");
}

/* a > 0 and b > 0. After a `let`, the `and` is taken for a second definition, which then lacks its `=`. */
static bool explain_and(const Scene *scene) {
    const Token *word = scene->at;
    if (scene_message_starts(scene, "expected `=`"))
        while (word > scene->line && !token_is_among(word, " and let = "))
            word--;
    if (scene->stage != STAGE_SYNTAX || !token_is(word, "and") || !token_ends_operand(word - 1) ||
        (word->starts_line && (word != scene->at || scene_message_starts(scene, "expected the end"))))
        return false;
    return scene_replace(scene, word->span, "`and` joins definitions, and not conditions",
                         "write `a && b`; likewise `a || b` for or, and `not a`");
}

static bool starts_record(const Scene *scene, const Token *brace) {
    const Token *name = brace + 1, *closer = find_partner(scene, brace);
    while (name->kind == TOKEN_CAPITAL && token_is(name + 1, "."))
        name += 2;
    return name->kind == TOKEN_LITERAL || token_is_among(name, " mutable } ") ||
           token_is_among(name + 1, " = ; : , } ") || (closer && find_token(brace, closer, "with"));
}

/* NULL unless the brace follows a head such as `if (...)`. */
static const Token *keyword_of_head(const Scene *scene, const Token *brace) {
    const Token *opener = token_is(brace - 1, ")") ? find_partner(scene, brace - 1) : NULL;
    return opener && token_is_among(opener - 1, " if while for switch ") ? opener - 1 : NULL;
}

static const WordHint block_hints[] = {
    {" if else then ", "write `if c then begin ... end else begin ... end`; a single statement needs no `begin`"},
    {" while ", "write `while c do ... done`; elsewhere, statements go between `begin` and `end`"},
    {" for do ", FOR_HINT},
    {" switch match ", "write `match x with 0 -> ... | 1 -> ... | _ -> ...`"},
    {" __global__ ", KERNEL_HINT},
    {NULL, "a function is defined as `let f x y = ...`, and statements are grouped by `begin` and `end`"},
};

/* if (c) { ... } */
static bool explain_braces(const Scene *scene) {
    const Token *block = NULL, *keyword = NULL;
    for (const Token *brace = scene->phrase; scene->stage == STAGE_SYNTAX && !block && brace <= scene->at; brace++) {
        if (!token_is(brace, "{"))
            continue;
        const Token *closer = find_partner(scene, brace);
        keyword = keyword_of_head(scene, brace);
        if (keyword || ((!closer || closer >= scene->at) && !starts_record(scene, brace)))
            block = brace;
    }
    if (!block)
        return false;
    if (!keyword)
        keyword = token_is_among(block - 1, " then else do ") ? block - 1 : start_of_line(scene, block - 1);
    return scene_replace(scene, block->span, "braces hold a record, and do not group statements",
                         find_word_hint(block_hints, keyword));
}

/* int j = i + 1; */
static bool explain_declaration(const Scene *scene) {
    const Token *type = scene->line + token_is_among(scene->line, " const static "), *name = type + 1;
    if (!token_is_among(type, " int long unsigned size_t uint32_t int32_t float double bool char auto var ") ||
        (name->kind != TOKEN_NAME && name->kind != TOKEN_CAPITAL) || !token_is_among(name + 1, " = [ "))
        return false;
    /* `float n = x` may be a comparison, with its mistake elsewhere. */
    if (token_is(type, "float") && scene->stage != STAGE_SYNTAX && scene->at > name)
        return false;
    const char *own = lower_case(scene, name->text);
    const char *hint = token_is(name + 1, "[")
                           ? arena_printf(scene->arena, "write `let %s = Array.make n 0.0 in`", own)
                           : arena_printf(scene->arena,
                                          "write `let %s = ... in`; or, if it is to change, `let %s = ref ... in` "
                                          "and then `%s := ...`",
                                          own, own, own);
    return scene_replace(scene, span_join(type->span, name->span), "a name is defined by `let`, without its type",
                         hint);
}

/* The bracket after which the error shows an index to start, or NULL. */
static const Token *find_index_opener(const Scene *scene) {
    const Token *token = scene->at;
    if (token_is(token, "<-")) {
        while (token && token_is_among(token - 1, " ) ] "))
            token = find_partner(scene, token - 1);
        bool is_proper = token && token_is(token - 1, ".") && token_is(token, "(");
        return token == scene->at || is_proper ? NULL : token;
    }
    if (scene->stage == STAGE_SYNTAX) {
        if (!token_is(token, ":"))
            return NULL;
        while (token > scene->line && token_nesting(token) == 0)
            token--;
        return token_is(token, "[") || (token_is(token, "(") && token_is(token - 1, ".")) ? token : NULL;
    }
    /* On the host, the brackets may rightly hold a list or index a string. */
    const char *message = scene->diag->message;
    if (scene->is_unbound || (scene->stage == STAGE_TYPES && !strstr(message, "vector") && !strstr(message, "array")))
        return NULL;
    token += token->kind == TOKEN_NAME;
    token += token_is(token, ".");
    return token_is(token, "[") && is_attached(token) ? token : NULL;
}

/* out[i], m[r][c], out(i) <- x and v[1:3] */
static bool explain_index(const Scene *scene) {
    const Token *opener = find_index_opener(scene);
    if (!opener)
        return false;
    const Token *name = opener - 1 - token_is(opener - 1, "."), *closer = find_partner(scene, opener);
    if (name->kind != TOKEN_NAME || !closer || find_token(opener, closer, ";") ||
        (token_is(closer + 1, "(") && is_attached(closer + 1)))
        return false;
    if (find_token(opener, closer, ":"))
        return scene_replace(scene, span_join(name->span, closer->span), "an index cannot be a range",
                             "`Vector.slice v start count` gives a part of a vector, and `Array.sub` of an array");
    const char *index = scene_quote(scene, opener + 1, closer);
    const Token *second = token_is(closer + 1, "[") ? find_partner(scene, closer + 1) : NULL;
    if (second) {
        index = arena_printf(scene->arena, "%s, %s", index, scene_quote(scene, closer + 2, second));
        closer = second;
    }
    bool is_statement = name->starts_line || token_is_among(name - 1, " ; then else do in begin ");
    bool is_store = token_is(closer + 1, "<-") || (is_statement && token_is(closer + 1, "="));
    return scene_replace(scene, span_join(name->span, closer->span),
                         "an element is written with a dot and round brackets",
                         arena_printf(scene->arena, "write `%s.(%s)%s`", name->text, index, is_store ? " <- ..." : ""));
}

/* Whether the token is between a `let`, `fun` or `for` and what that defines it as. */
static bool is_being_bound(const Scene *scene, const Token *token) {
    while (token > scene->phrase && !token_is_among(token, " let and fun for = -> | with function in : "))
        token--;
    if (token_is(token, ":"))
        return find_token(token, scene->at, ")") && is_being_bound(scene, token - 1);
    return token_is_among(token, " let and fun for ");
}

/* The capitalised word that was meant as a variable, or NULL. */
static const Token *find_capitalised_name(const Scene *scene) {
    const Token *at = scene->at;
    if (at->kind == TOKEN_CAPITAL && token_is(at + 1, ".")) {
        bool is_indexed = token_is(at + 2, "(") && (scene->is_unbound || scene_message_starts(scene, "`<-` needs"));
        return is_indexed ? at : NULL;
    }
    if (scene->is_unbound)
        return at->kind == TOKEN_CAPITAL && is_being_bound(scene, at) ? at : NULL;
    if (scene->stage != STAGE_SYNTAX || !is_being_bound(scene, at - 1))
        return NULL;
    for (const Token *token = scene->line; token <= at; token++)
        if (token->kind == TOKEN_CAPITAL && token_is_among(token - 1, " let rec and for kernel shared mutable "))
            return token;
    return NULL;
}

/* let TILE = 16 */
static bool explain_capital(const Scene *scene) {
    const Token *name = find_capitalised_name(scene);
    if (name)
        return scene_replace(scene, name->span, "the name of a variable or a function starts with a lower-case letter",
                             arena_printf(scene->arena,
                                          "write `%s`: a capital starts a constructor, such as `Some`, or a module",
                                          lower_case(scene, name->text)));
    const char *text = scene->at->text;
    if (!scene_message_starts(scene, "unbound constructor") || strpbrk(text, "abcdefghijklmnopqrstuvwxyz"))
        return false;
    return scene_hint(scene, arena_printf(scene->arena,
                                          "a capital starts a constructor; a variable is in lower case, and is "
                                          "defined as `let %s = ...`",
                                          lower_case(scene, text)));
}

/* x = 1, and f(title="a") */
static bool explain_equals_sign(const Scene *scene) {
    const Token *name = scene->at;
    if (!scene->is_unbound || name->kind != TOKEN_NAME || !token_is(name + 1, "="))
        return false;
    if (name == scene->phrase)
        return scene_hint(scene,
                          arena_printf(scene->arena, "`=` compares; a name is defined as `let %s = ...`", name->text));
    if (token_is_among(name - 1, " ; in do begin ") || (name->starts_line && token_is_among(name - 1, " = then else ")))
        return scene_hint(
            scene, arena_printf(scene->arena, "`=` compares; a name is defined as `let %s = ... in`", name->text));
    if (!is_attached(name + 1) || !(token_is_among(name - 1, " ~ , ") || token_ends_operand(name - 1)))
        return false;
    return scene_hint(
        scene, arena_printf(scene->arena, "a labelled argument is written `~%s:value`, with no commas", name->text));
}

/* (a : float32 vector, n : int32), (float *a), and a Python colon after the parameters */
static bool explain_parameters(const Scene *scene) {
    if (scene->stage != STAGE_SYNTAX)
        return false;
    const Token *let = scene->phrase, *equals = find_token(let, scene->at, "=");
    if (!token_is(let, "let") || equals)
        return false;
    if (scene_message_starts(scene, "expected `)`") && !token_is(scene->at, "="))
        return scene_hint(scene, "each parameter has its own brackets, as in `(a : float32 vector) (n : int32)`");
    for (const Token *colon = let; colon <= scene->at; colon++)
        if (token_is(colon, ":") && token_is(colon - 1, ")") && colon[1].starts_line)
            return scene_replace(scene, colon->span, "the body of a function follows `=`", "write `=` in place of `:`");
    return false;
}

const HabitRule foreign_rules[] = {explain_atomic,      explain_conditional_operator,
                                   explain_and,         explain_braces,
                                   explain_declaration, explain_index,
                                   explain_capital,     explain_equals_sign,
                                   explain_parameters,  NULL};
