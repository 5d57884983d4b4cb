/* Single words and signs of another language. Each leaves the error as it is, and gives it a hint. */
#include "core/syntax/habits/scene.h"

/* Looked for on the line of a syntax error, up to its place. */
static const WordHint signs[] = {
    {" // /* ", COMMENT_HINT},
    {" __global__ ", KERNEL_HINT},
    {" def void __device__ ", "a function is defined as `let f x y = ...`"},
    {" lambda ", "an anonymous function is written `fun x -> ...`"},
    {" => ", "the arrow is written `->`"},
    {" elif elsif ", "write `else if`"},
    {" var const ", "a name is defined as `let x = ...`"},
    {" ++ -- ", "add one to a reference with `incr x`, and take one with `decr x`"},
    {" += ", "update a reference with `x := !x + 1`"},
    {" range ", FOR_HINT},
    {NULL, NULL},
};

static bool explain_sign_on_line(const Scene *scene) {
    if (scene->stage != STAGE_SYNTAX || !scene_message_starts(scene, "expected "))
        return false;
    for (const Token *token = scene->line; token <= scene->at; token++) {
        const char *hint = find_word_hint(signs, token);
        if (hint)
            return scene_hint(scene, hint);
    }
    return false;
}

/* a | b, and &x */
static bool explain_c_operator(const Scene *scene) {
    const Token *sign = scene->at;
    if (scene->stage != STAGE_SYNTAX)
        return false;
    if (token_is(sign, "&"))
        return scene_hint(scene, "there are no addresses: pass a vector and an index, or a ref");
    if (token_is(sign, "|") && !sign->starts_line && !find_token(sign, scene->phrase_end, "->"))
        return scene_hint(scene, "for the bits of integers write `a lor b`, and for conditions `a || b`");
    return false;
}

static const WordHint unbound_words[] = {
    {" += -= *= /= +=. -=. *=. /=. |= &= ++ ", "write it out, as in `x := !x + 1` or `v.(i) <- v.(i) + 1`"},
    {" // /* ", "comments are written (* like this *), and `/` on ints drops the remainder"},
    {" True False ", "the truth values are `true` and `false`"},
    {" pass ", "the statement that does nothing is `()`"},
    {NULL, NULL},
};

/* What follows `cuda.` in Numba. */
static const WordHint numba_words[] = {
    {" syncthreads ", "a block's threads wait for each other at `barrier ()`"},
    {" threadIdx blockIdx blockDim gridDim ", "write `thread_idx_x`, `block_idx_x`, `block_dim_x` or `grid_dim_x`"},
    {" shared ", "a block shares an array made by `let%shared s = Array.create Float32 256 in`"},
    {" gridsize ", "the number of threads is `get_global_size 0`"},
    {" to_device device_array ", "a vector moves to the device by itself; make one with `Vector.create Float32 n`"},
    {NULL, NULL},
};

static const char *hint_for_unbound(const Scene *scene) {
    const Token *name = scene->at;
    bool has_member = token_is(name + 1, ".");
    if (has_member && token_is(name, "cuda"))
        return find_word_hint(numba_words, name + 2);
    if (has_member && token_is(name, "math"))
        return "maths functions have no prefix, as in `sqrt x`; π is `Float.pi`";
    if (has_member && token_is_among(name, " np numpy cp torch "))
        return "arrays are made by `Vector.create Float32 n` and `Vector.init`, and `Parallel` computes with them";
    if (has_member && token_is(name, "plt"))
        return "`Display.plot`, `Display.image` and `Display.histogram` draw vectors";
    if (token_is(name, "f") && name[1].kind == TOKEN_LITERAL && is_attached(name + 1))
        return "values are put in a string by `Printf.sprintf \"n is %d\" n`";
    return find_word_hint(unbound_words, name);
}

static bool explain_unbound_word(const Scene *scene) {
    const char *hint = scene->is_unbound ? hint_for_unbound(scene) : NULL;
    return hint && scene_hint(scene, hint);
}

/* for i = 0 to n step 2 do */
static bool explain_step(const Scene *scene) {
    const Token *body = find_token(scene->at, scene->line_end, "do");
    if (!token_is(scene->line, "for") || !body || !token_is_among(body - 2, " step by ") ||
        !token_ends_operand(body - 3))
        return false;
    return scene_hint(scene, "a `for` counts by one: for another step, multiply its counter, or use `while`");
}

const HabitRule word_rules[] = {explain_sign_on_line, explain_c_operator, explain_unbound_word, explain_step, NULL};
