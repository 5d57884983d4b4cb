/* Compiling a phrase into a function of unit, and calling it. */
#include "core/vm/compile/phrase.h"

#include "core/vm/compile/builder.h"

/* The expression whose value the toplevel shows without a name, or NULL. */
static const Expr *result_of(const Item *item) {
    if (item->kind == ITEM_EXPR)
        return item->expr;
    if (item->kind != ITEM_LET || item->definitions.bindings.count != 1)
        return NULL;
    const Binding *binding = &item->definitions.bindings.items[0];
    return pattern_untyped(binding->pattern)->kind == PATTERN_ANY ? binding->value : NULL;
}

/* A phrase makes no tail call, so that a failure always has a place in it. VALUE_RAISED means diag says why. */
static Value compile_phrase(Vm *vm, Value owner, Arena *arena, Item *item, Diag *diag) {
    size_t roots = vm_root_depth(vm);
    Compiler compiler = {.vm = vm, .owner = owner, .arena = arena, .diag = diag};
    Builder builder = builder_start(&compiler, NULL, item->span);
    builder.code.arity = 1;
    Register result = builder_reserve(&builder, 1);
    if (result_of(item))
        compile_expr(&builder, result_of(item), result);
    else
        compile_item(&builder, item);
    builder_deliver(&builder, result, TARGET_RETURN);
    Value phrase = diag->message ? VALUE_RAISED : vm_closure(vm, builder_finish(&builder));
    arena_release(&compiler.scratch);
    vm_unroot(vm, roots);
    return phrase;
}

/* Members run one by one, so that each is a constant to those after it. */
static Value run_module(Vm *vm, Value owner, Arena *arena, const Item *module) {
    for (size_t i = 0; i < module->items.count; i++)
        if (phrase_run(vm, owner, arena, module->items.items[i]) == VALUE_RAISED)
            return VALUE_RAISED;
    return VALUE_UNIT;
}

Value phrase_run(Vm *vm, Value owner, Arena *arena, Item *item) {
    if (item->module)
        return run_module(vm, owner, arena, item);
    Diag diag = {0};
    Value phrase = compile_phrase(vm, owner, arena, item, &diag);
    if (phrase == VALUE_RAISED)
        return vm_fail_with(vm, "Invalid_argument", &diag);
    return vm_call(vm, phrase, 1, &(Value){VALUE_UNIT});
}
