/* The VM as the session drives it: its life, its interrupts, and how a phrase ended. */
#pragma once

#include "core/base/account.h"
#include "core/types/checker.h"
#include "core/vm/vm.h"

/* A stressed VM collects at every allocation, but for the rest of a phrase that has spent too long on it. */
Vm *vm_create(struct Checker *checker, struct Runtime *runtime, Account *account, Sink *sink, Interrupt *interrupt,
              bool is_stressed);
/* Destroys every foreign object. */
void vm_destroy(Vm *vm);

/* The words of Sys.argv, which are borrowed and end in NULL. Only a program that is run has any. */
void vm_set_arguments(Vm *vm, const char *const *words);
const char *const *vm_arguments(const Vm *vm);

/* Sets the interrupt. Safe in a signal handler and from any thread. */
void vm_request_interrupt(Vm *vm);
/* Between these, which nest, an interrupt or a full heap waits: a library module must not be left half defined. */
void vm_shield(Vm *vm);
void vm_unshield(Vm *vm);

/* A function value for a builtin of one or more arguments. */
Value vm_builtin(Vm *vm, const Builtin *builtin, size_t arity);

typedef enum VmStop { VM_STOP_EXCEPTION, VM_STOP_INTERRUPT, VM_STOP_EXIT } VmStop;

/* After VALUE_RAISED: says why, describes an exception or an interrupt in `diag`, and lets the VM run again. */
VmStop vm_take_failure(Vm *vm, Diag *diag);
int vm_exit_status(const Vm *vm);
/* Between phrases: forgets whatever the last one left on the stack. */
void vm_rest(Vm *vm);

/* Appends an answer and its value, which is 0 if it has none, broken into lines as the toplevel does. */
void vm_show_answer(Vm *vm, const Answer *answer, Value value, Buffer *out);
