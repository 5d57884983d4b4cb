/* What to say about a name that kernels do not have. */
#include "core/kernel/check/state.h"
#include "core/kernel/code/vocabulary.h"

#include <string.h>

/* `names` are words between spaces; one that ends in a dot stands for a whole module. */
typedef struct Hint {
    const char *names, *hint;
} Hint;

static const Hint hints[] = {
    {" threadIdx ", "CUDA's threadIdx.x is `thread_idx_x` here"},
    {" blockIdx ", "CUDA's blockIdx.x is `block_idx_x` here"},
    {" blockDim ", "CUDA's blockDim.x is `block_dim_x` here"},
    {" gridDim ", "CUDA's gridDim.x is `grid_dim_x` here"},
    {" gl_GlobalInvocationID cuda tid gid ", "a thread finds its own index with `get_global_id 0`"},
    {" __syncthreads syncthreads sync_threads __syncwarp ", "a block's threads wait for each other at `barrier ()`"},
    {" __threadfence __threadfence_block ", "the fences are `memory_fence_device ()` and `memory_fence_block ()`"},
    {" __shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync ",
     "write `warp_shuffle v lane`, or `warp_shuffle_up`, `_down` or `_xor`"},
    {" __ballot_sync __any_sync __all_sync ", "write `warp_ballot`, `warp_vote_any` or `warp_vote_all`"},
    {" warp_active_mask ", "the whole warp takes part in a warp operation, so the mask is `warp_ballot true`"},
    {" __shared__ ", "a block shares an array made by `let%shared s = Array.create Float32 256 in`"},
    {" len length size ", "the length of a vector is `Vector.length v`"},
    {" int ", "`int_of_float x` truncates a float"},
    {" fmin fminf fmax fmaxf ", "`min` and `max` work on all numbers"},
    {" pi M_PI ", "π is `Float.pi`"},
    {" % fmod fmodf ", "the remainder is `a mod b`, or for floats `mod_float a b`"},
    {" __umulhi __umul64hi mul_hi mul_high Int.mul_high ", "write `Int32.mul_high a b` or `Int64.mul_high a b`"},
    {" rotl rotr rotate rotate_left rotate_right ", "`rotate_left` and `rotate_right` are in Int32 and Int64"},
    {" << >> ^ ", "the bit operations are `lsl`, `lsr`, `asr`, `land`, `lor` and `lxor`"},
    {" printf print print_int print_float print_string print_endline print_newline Printf. Format. ",
     "a kernel prints with `Printf.printf` and a literal format"},
    {" exit ", "`return ()` ends a thread, and `failwith \"text\"` stops the launch"},
    {" throw ", "an exception is raised by `raise Exit`, and caught by `try ... with Exit -> ...`"},
    {" __syncthreads_count __syncthreads_or __syncthreads_and __reduce_add_sync ",
     "`block_reduce (+) x` and `warp_reduce (+) x` combine a value from each thread"},
    {" Random. ", "in a kernel, random numbers come from `Rand.uniform seed i`, `Rand.normal` and `Rand.bits`"},
    {" Vector.create Vector.init ",
     "a thread gets an array of its own from `Array.make n x`; vectors are made on the host and passed in"},
    {" List. Array. Hashtbl. Vector. ", "keep the data in an array or a vector, and go through it with a `for` loop"},
    {" String. Bytes. ",
     "a kernel reads text as a char array, which the host makes by `Array.of_seq (String.to_seq s)`"},
    {" Parallel. Execute. ", "a kernel cannot launch another; launch both from the host, one after the other"},
};

static const char *hint_for(Arena *arena, const char *name) {
    const char *dot = strchr(name, '.');
    const char *word = arena_printf(arena, " %s ", name);
    const char *module = dot ? arena_printf(arena, " %.*s ", (int)(dot - name + 1), name) : word;
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (strstr(hints[i].names, word) || strstr(hints[i].names, module))
            return hints[i].hint;
    return NULL;
}

void kcheck_refuse_function(KCheck *check, Span span, const char *library_name) {
    if (!kcheck_fail(check, span, "%s runs only on the host, so a kernel cannot use it", library_name))
        return;
    check->is_host_only = true;
    const char *hint = hint_for(check->arena, library_name);
    diag_hint(check->diag, "%s", hint ? hint : "do that before the launch, and pass in the result");
}

typedef struct Search {
    Arena *arena;
    Suggestion suggestion;
} Search;

static void offer_name(void *context, const char *name) {
    Search *search = context;
    suggestion_offer(&search->suggestion, name);
    if (search->suggestion.best == name)
        search->suggestion.best = arena_strdup(search->arena, name);
}

static void offer_global(void *context, const char *name, Value value) {
    (void)value;
    offer_name(context, name);
}

void kcheck_unknown_name(KCheck *check, const Path *path) {
    const char *name = path_show(check->arena, path);
    if (!kcheck_fail(check, path->span, "unbound value %s", name))
        return;
    const char *hint = hint_for(check->arena, name);
    Search search = {check->arena, {.wanted = name}};
    for (const KScope *scope = check->scope; scope; scope = scope->outer)
        if (scope->binder)
            offer_name(&search, scope->binder->name);
    vocabulary_each(offer_name, &search);
    vm_each_global(check->vm, offer_global, &search);
    if (hint && !(path->modules.count && search.suggestion.best))
        diag_hint(check->diag, "%s", hint);
    else if (check->instance->function && strcmp(check->instance->name, name) == 0)
        diag_hint(check->diag, "a function that calls itself is defined with `let rec`");
    else
        diag_suggest(check->diag, &search.suggestion);
}
