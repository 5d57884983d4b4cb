/* A loop over a window, whose bounds are a constant distance apart, is counted from 0 and then offered for unrolling.
 *
 *     for j = y - 1 to y + 1 { body }   =>   if y - 1 <= y + 1 { for k = 0 to 2 { j = y - 1 + k; body } }
 *
 * The test fails only where a bound has wrapped. This follows `unroll`, whose folding shows the distance. In lanes a
 * distance that all threads share will do, as from x - r to x + r: that loop then needs no mask.
 *
 * A short window that is clamped to an array becomes the whole window and a guard, as if it had been written so:
 *
 *     for j = max (y - 1) 0 to min (y + 1) m { body }   =>   for k = 0 to 2 { j = y - 1 + k; if in bounds { body } }
 *
 * A longer one may reach far past its clamps, so its distance is computed. Lanes share that away from the edges. */
#include "core/ir/analysis/affine.h"
#include "core/ir/eval.h"
#include "core/ir/passes/pass.h"
#include "core/ir/tuning.h"

typedef struct Rebaser {
    IrRewriter rewriter;
    const IrTarget *target;
} Rebaser;

static IrNode *bound(const IrNode *loop, bool is_greatest) {
    return loop->args[is_greatest == (loop->step > 0)];
}

/* A bound, or what it would be without its clamp: value + offset. */
typedef struct End {
    IrNode *value;
    int32_t offset;
} End;

typedef struct Window {
    End start;
    IrAffine distance;
    bool is_clamped;
} Window;

/* The bound itself, and either operand of its clamp. Returns how many there are. */
static int list_ends(const IrNode *loop, bool is_greatest, End ends[3]) {
    IrNode *clamp = bound(loop, is_greatest);
    ends[0] = (End){clamp, 0};
    int32_t offset = 0;
    if ((clamp->op == IR_ADD || clamp->op == IR_SUB) && clamp->is_safe && clamp->args[1]->op == IR_CONST) {
        int64_t amount = ir_bits_int(IR_INT32, clamp->args[1]->bits);
        if (amount < -MAX_GUARDED_WINDOW || amount > MAX_GUARDED_WINDOW)
            return 1;
        offset = (int32_t)(clamp->op == IR_ADD ? amount : -amount);
        clamp = clamp->args[0];
    }
    if (clamp->op != (is_greatest ? IR_MIN : IR_MAX))
        return 1;
    ends[1] = (End){clamp->args[0], offset};
    ends[2] = (End){clamp->args[1], offset};
    return 3;
}

/* False unless all threads share the distance. */
static bool measure(End least, End greatest, IrAffine *distance) {
    IrNode difference = {.op = IR_SUB, .type = IR_INT32, .args = {greatest.value, least.value}};
    *distance = ir_affine(&difference, NULL);
    for (int i = 0; i < distance->count; i++)
        if (distance->terms[i].node == &difference || distance->terms[i].node->variance != IR_UNIFORM)
            return false;
    distance->constant = (int32_t)((uint32_t)distance->constant + greatest.offset - least.offset);
    return distance->count > 0 || distance->constant >= 0;
}

static bool is_guarded(const Window *window) {
    return window->is_clamped && window->distance.count == 0 && window->distance.constant < MAX_GUARDED_WINDOW;
}

static bool find_window(const IrNode *loop, const IrTarget *target, Window *window) {
    if (loop->op != IR_FOR || loop->type != IR_INT32 || loop->trip_count >= 0 || loop->is_cold)
        return false;
    End least[3], greatest[3];
    int least_count = list_ends(loop, false, least), greatest_count = list_ends(loop, true, greatest);
    for (int i = 0; i < least_count * greatest_count; i++) {
        *window = (Window){.start = least[i % least_count], .is_clamped = i > 0};
        if (!measure(window->start, greatest[i / least_count], &window->distance))
            continue;
        bool is_constant = window->is_clamped ? is_guarded(window) : window->distance.count == 0;
        if (is_constant || (target->is_vectorised && window->start.value->variance != IR_UNIFORM))
            return true;
    }
    return false;
}

typedef struct WindowSearch {
    const IrTarget *target;
    bool is_found;
} WindowSearch;

static void note_window(void *context, IrNode *node) {
    WindowSearch *search = context;
    Window window;
    search->is_found |= find_window(node, search->target, &window);
}

bool has_window_loops(const IrKernel *kernel, const IrTarget *target) {
    WindowSearch search = {.target = target};
    ir_walk(&kernel->body, note_window, &search);
    return search.is_found;
}

/* Enters a copy of the loop that counts up between those bounds. */
static IrNode *enter_copy(IrRewriter *rewriter, const IrNode *old, IrNode *from, IrNode *to) {
    IrNode *loop = rewrite_control(rewriter, old);
    loop->args[0] = from;
    loop->args[1] = to;
    loop->step = 1;
    ir_enter(&rewriter->builder, &loop->body);
    return loop;
}

/* Returns the old counter. A place of the window that wraps lies far outside the bounds, so the guard rules it out. */
static IrNode *enter_guarded(IrRewriter *rewriter, const IrNode *old, const Window *window) {
    IrBuilder *builder = &rewriter->builder;
    int32_t last = window->distance.constant;
    IrNode *offset = ir_int32(builder, window->start.offset + (old->step > 0 ? 0 : last));
    IrNode *first = ir_binary(builder, IR_ADD, rewritten(rewriter, window->start.value), offset);
    IrNode *from = ir_int32(builder, 0), *loop = enter_copy(rewriter, old, from, ir_int32(builder, last));
    IrNode *counter = ir_binary(builder, old->step > 0 ? IR_ADD : IR_SUB, first, loop);
    IrNode *is_past_start = ir_binary(builder, IR_LE, rewritten(rewriter, bound(old, false)), counter);
    IrNode *is_before_end = ir_binary(builder, IR_LE, counter, rewritten(rewriter, bound(old, true)));
    ir_enter_if(builder, both_hold(builder, is_past_start, is_before_end));
    return counter;
}

/* Returns the old counter. */
static IrNode *enter_rebased(IrRewriter *rewriter, const IrNode *old, const Window *window) {
    IrBuilder *builder = &rewriter->builder;
    IrNode *least = rewritten(rewriter, bound(old, false)), *greatest = rewritten(rewriter, bound(old, true));
    ir_enter_if(builder, ir_binary(builder, IR_LE, least, greatest));
    IrAffine distance = window->distance;
    if (window->is_clamped)
        distance = (IrAffine){.count = 2, .terms = {{bound(old, true), 1}, {bound(old, false), -1}}};
    /* An unknown distance may pass max_int, which only a count from min_int has room for. */
    IrNode *from = ir_int32(builder, distance.count ? INT32_MIN : 0);
    IrNode *to = ir_binary(builder, IR_ADD, from, ir_int32(builder, distance.constant));
    for (int i = 0; i < distance.count; i++) {
        IrNode *factor = ir_int32(builder, distance.terms[i].factor);
        to = ir_binary(builder, IR_ADD, to,
                       ir_binary(builder, IR_MUL, rewritten(rewriter, distance.terms[i].node), factor));
    }
    IrNode *loop = enter_copy(rewriter, old, from, to);
    IrNode *steps = distance.count ? ir_binary(builder, IR_SUB, loop, from) : loop;
    IrNode *counter =
        ir_emit(builder, old->step > 0 ? IR_ADD : IR_SUB, IR_INT32, old->step > 0 ? least : greatest, steps, NULL);
    counter->is_safe = distance.count == 0;
    return counter;
}

static IrNode *rebase_node(IrRewriter *rewriter, const IrNode *old) {
    Window window;
    if (!find_window(old, ((Rebaser *)rewriter)->target, &window))
        return rewrite_keep(rewriter, old);
    IrBlock *outer = rewriter->builder.block;
    IrNode *counter = (is_guarded(&window) ? enter_guarded : enter_rebased)(rewriter, old, &window);
    counter->name = old->name;
    rewriter->results[old->id] = counter;
    rewrite_block(rewriter, &old->body);
    ir_leave(&rewriter->builder, outer);
    return NULL;
}

IrKernel *pass_rebase_loops(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    Rebaser rebaser = {.target = target};
    rewrite_begin(&rebaser.rewriter, arena, kernel, rebase_node);
    return pass_unroll(arena, rewrite_finish(&rebaser.rewriter), target);
}
