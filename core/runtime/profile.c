/* Summing the costs of a kernel's nodes by the lines that they came from. */
#include "core/runtime/profile.h"

#include <stdlib.h>
#include <string.h>

static void insert_line(KernelProfile *kernel, size_t place, Span text) {
    LIST_PUSH(NULL, &kernel->lines, (ProfileLine){0});
    ProfileLine *line = &kernel->lines.items[place];
    memmove(line + 1, line, (kernel->lines.count - 1 - place) * sizeof *line);
    *line = (ProfileLine){.text = text};
    source_retain(text.source);
}

static bool is_inside(Span place, Span whole) {
    return place.source == whole.source && place.end >= whole.start && place.start <= whole.end;
}

/* A helper's new line goes before the later lines of the same source, or else last. */
static ProfileLine *line_of(KernelProfile *kernel, Span place) {
    size_t at = kernel->lines.count;
    for (size_t i = kernel->lines.count; i-- > 0;) {
        Span text = kernel->lines.items[i].text;
        if (is_inside((Span){place.source, place.start, place.start}, text))
            return &kernel->lines.items[i];
        if (text.source == place.source && text.start > place.start && !is_inside(text, kernel->span))
            at = i;
    }
    insert_line(kernel, at, source_line_around(place.source, place.start));
    return &kernel->lines.items[at];
}

static void add_own_lines(KernelProfile *kernel) {
    Source *source = kernel->span.source;
    for (uint32_t position = kernel->span.start; source && position < kernel->span.end;) {
        insert_line(kernel, kernel->lines.count, source_line_around(source, position));
        position += strcspn(source->text + position, "\n") + 1;
    }
}

static KernelProfile *kernel_of(Profile *profile, const IrKernel *ir) {
    for (size_t i = 0; i < profile->kernels.count; i++) {
        KernelProfile *kernel = &profile->kernels.items[i];
        if (kernel->span.source == ir->span.source && kernel->span.start == ir->span.start)
            return kernel;
    }
    LIST_PUSH(NULL, &profile->kernels, (KernelProfile){.name = memory_strdup(ir->name), .span = ir->span});
    source_retain(ir->span.source);
    add_own_lines(&profile->kernels.items[profile->kernels.count - 1]);
    return &profile->kernels.items[profile->kernels.count - 1];
}

typedef struct Tally {
    Profile *profile;
    const IrKernel *ir;
    KernelProfile *kernel;
    const Costs *by_node;
} Tally;

static void add_costs(Costs *sum, const Costs *more) {
    for (int cost = 0; cost < COST_COUNT; cost++)
        sum->of[cost] += more->of[cost];
}

static void add_node(void *context, IrNode *node) {
    const Tally *tally = context;
    if (ir_is_launch_guard(tally->ir, node))
        return;
    add_costs(&tally->profile->total, &tally->by_node[node->id]);
    add_costs(&tally->kernel->total, &tally->by_node[node->id]);
    if (node->span.source)
        add_costs(&line_of(tally->kernel, node->span)->costs, &tally->by_node[node->id]);
}

void profile_add_launch(Profile *profile, const IrKernel *ir, const Costs *costs) {
    Tally tally = {profile, ir, kernel_of(profile, ir), costs};
    tally.kernel->launches++;
    ir_walk(&ir->body, add_node, &tally);
}

void profile_release(Profile *profile) {
    for (size_t i = 0; i < profile->kernels.count; i++) {
        KernelProfile *kernel = &profile->kernels.items[i];
        for (size_t line = 0; line < kernel->lines.count; line++)
            source_release(kernel->lines.items[line].text.source);
        source_release(kernel->span.source);
        free(kernel->lines.items);
        free(kernel->name);
    }
    free(profile->kernels.items);
    diag_clear(&profile->mistake);
    *profile = (Profile){0};
}
