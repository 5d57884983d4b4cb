/* Handles. The host may release one at any moment, even from within a collection that the session is making, so it is
 * only put on a list, and freed as the session's next turn begins. */
#include "core/runtime/loans.h"
#include "libisarek/state.h"

#include <stdlib.h>

IsarekHandle *handle_create(Call *call, Value value, Type *type) {
    IsarekSession *session = call->owner;
    IsarekHandle *handle = memory_alloc(sizeof *handle);
    *handle = (IsarekHandle){.session = session, .value = value, .type = type, .next = session->handles};
    if (handle->next)
        handle->next->previous = handle;
    session->handles = handle;
    if (value)
        vm_pin(call->vm, value);
    return handle;
}

void isarek_release(IsarekHandle *handle) {
    IsarekSession *session = handle->session;
    handle->released = session->released;
    while (!atomic_compare_exchange_weak(&session->released, &handle->released, handle)) {
    }
}

static void destroy(IsarekSession *session, IsarekHandle *handle) {
    if (handle->value)
        vm_unpin(session_vm(session->session), handle->value);
    if (handle->lent)
        loans_end_lending(handle->lent);
    if (handle->next)
        handle->next->previous = handle->previous;
    if (handle == session->handles)
        session->handles = handle->next;
    else
        handle->previous->next = handle->next;
    free(handle);
}

void handles_sweep(IsarekSession *session) {
    IsarekHandle *handle = session->released ? atomic_exchange(&session->released, NULL) : NULL;
    while (handle) {
        IsarekHandle *following = handle->released;
        destroy(session, handle);
        handle = following;
    }
}

void handles_destroy(IsarekSession *session) {
    while (session->handles)
        destroy(session, session->handles);
}
