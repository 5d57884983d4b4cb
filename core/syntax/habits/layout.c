/* Lines that were meant to end where they do, as in Python. The indentation shows where the next was meant to start. */
#include "core/syntax/habits/scene.h"

/* A sign is left out, since it may as well continue one. */
static bool starts_expression(const Token *token) {
    return (token_ends_operand(token) && token_nesting(token) == 0) || token->kind == TOKEN_PREFIX ||
           token_is_among(token, " ( [ [| { begin let if match try for while assert fun function ");
}

static bool starts_statement(const Token *token) {
    return token->starts_line && starts_expression(token);
}

/* Whether an `in` for this `let` comes before `end`. */
static bool has_in(const Token *let, const Token *end) {
    int open = 0;
    for (const Token *token = let; token < end; token++) {
        open += token_is(token, "let") - token_is(token, "in");
        if (open == 0)
            return true;
    }
    return false;
}

static int nesting_between(const Token *from, const Token *to) {
    int depth = 0;
    for (; from < to; from++)
        depth += token_nesting(from);
    return depth;
}

/* The line at which the layout ends a `let`'s definition, or NULL: the next that is indented as it is. If the `let` is
 * in the middle of its line and never gets an `in`, then simply the next. */
static const Token *find_line_after(const Scene *scene, const Token *let) {
    const Token *next = let + 1;
    while (next < scene->end && !(next->starts_line && (next->indent <= let->indent || !let->starts_line)))
        next++;
    if (!let->starts_line)
        return has_in(let, scene->phrase_end) || next >= scene->phrase_end ? NULL : next;
    return next->indent == let->indent && let->indent > scene->first->indent && !has_in(let, next) ? next : NULL;
}

/* let i = get_global_id 0
 * out.(i) <- 1.0 */
static bool explain_missing_in(const Scene *scene) {
    if (scene->stage != STAGE_SYNTAX || find_token(scene->phrase, scene->at, "struct"))
        return false;
    for (const Token *let = scene->phrase + 1; let <= scene->at; let++) {
        const Token *next = token_is(let, "let") ? find_line_after(scene, let) : NULL;
        if (!next || next - 1 > scene->at || !starts_statement(next) || nesting_between(let, next) != 0)
            continue;
        const Token *last = next - 1;
        if (!token_ends_operand(last) && !token_is(last, ";"))
            continue;
        scene_replace(scene, last->span,
                      token_is(last, ";") ? "expected `in` in place of this" : "expected `in` after this",
                      "inside an expression, a definition is written `let x = ... in ...`");
        diag_label(scene->diag, let->span, "this `let` needs its `in`");
        return true;
    }
    return false;
}

/* Whether the error is that the name which the phrase defines is not yet known. */
static bool is_used_too_soon(const Scene *scene) {
    const Token *name = scene->phrase + (token_is(scene->phrase + 1, "%") ? 3 : 1);
    return scene->is_unbound && token_is(scene->phrase, "let") && token_is(scene->at, name->text);
}

/* let v = Vector.create Float32 8
 * fill ~threads:8 v */
static bool explain_run_on_phrase(const Scene *scene) {
    const Token *head = scene->phrase;
    if (!head->starts_line || head->indent > scene->first->indent || token_is(head, "#"))
        return false;
    const Token *next = head + 1;
    for (int depth = token_nesting(head); next < scene->phrase_end; depth += token_nesting(next++)) {
        bool follows_end = token_ends_operand(next - 1) || (token_is(next - 1, ";") && is_used_too_soon(scene));
        if (depth == 0 && starts_statement(next) && next->indent <= head->indent && follows_end)
            break;
    }
    /* An error further up has a cause of its own. */
    if (next >= scene->phrase_end || scene->diag->span.end < start_of_line(scene, next - 1)->span.start)
        return false;

    const Token *last = next - 1;
    int line = span_line(next->span);
    if (starts_expression(head) && (!token_is(head, "let") || has_in(head, next)))
        scene_replace(scene, last->span, "expected `;` after this", "statements are separated by `;`");
    else
        scene_replace(
            scene, last->span, token_is(last, ";") ? "expected `;;` in place of this" : "expected `;;` after this",
            arena_printf(scene->arena, "end the definition with `;;`, or start line %d with `let () =`", line));
    diag_label(scene->diag, next->span, "without it, this continues the line before");
    return true;
}

const HabitRule layout_rules[] = {explain_missing_in, explain_run_on_phrase, NULL};
