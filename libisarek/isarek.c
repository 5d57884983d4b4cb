/* The public functions. Each that uses a session is a piece of work for take_turn. */
#include "core/base/forks.h"
#include "core/runtime/devices.h"
#include "libisarek/state.h"

#include <stdlib.h>
#include <string.h>

const char *isarek_version(void) {
    return ISAREK_VERSION;
}

IsarekSession *isarek_open(const IsarekHost *host) {
    forks_expect();
    IsarekSession *session = memory_alloc(sizeof *session);
    *session = (IsarekSession){.sink = sink_for_host(),
                               .host = host ? *host : (IsarekHost){0},
                               .lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP,
                               .generation = forks_generation()};
    session->session = session_create(backend_registry, &session->sink);
    runtime_become_guest(session_runtime(session->session));
    return session;
}

/* What a fork left in the middle of a call cannot be taken apart, so its memory stays. */
void isarek_close(IsarekSession *session) {
    if (pthread_mutex_trylock(&session->lock) != 0)
        return;
    if (session->generation != forks_generation())
        runtime_after_fork(session_runtime(session->session));
    handles_destroy(session);
    session->host = (IsarekHost){0};
    if (session_destroy(session->session))
        free(session);
}

void isarek_interrupt(IsarekSession *session) {
    session_interrupt(session->session);
}

static IsarekStatus work_evaluate(Call *call) {
    return status_of(call, session_evaluate(call->session, call->request, &call->diag));
}

IsarekStatus isarek_evaluate(IsarekSession *session, const IsarekProgram *program, IsarekResult *result) {
    Cell cell = {.name = program->name,
                 .text = program->source.bytes,
                 .length = program->source.length,
                 .echo = program->echo,
                 .is_file = program->is_file};
    return take_turn(session, work_evaluate, &cell, NULL, 0, result);
}

IsarekStatus isarek_get(IsarekSession *session, const char *name, IsarekResult *result) {
    return take_turn(session, work_get, &(Request){.name = name}, NULL, 0, result);
}

IsarekStatus isarek_set(IsarekSession *session, const char *name, const IsarekValue *value, IsarekResult *result) {
    return take_turn(session, work_set, &(Request){.name = name, .values = value}, value, 1, result);
}

IsarekStatus isarek_call(IsarekSession *session, IsarekHandle *function, const IsarekValue *arguments, size_t count,
                         IsarekResult *result) {
    Request request = {.handle = function, .values = arguments, .count = count};
    return take_turn(session, work_call, &request, arguments, count, result);
}

IsarekStatus isarek_show(IsarekSession *session, IsarekHandle *handle, IsarekResult *result) {
    return take_turn(session, work_show, &(Request){.handle = handle}, NULL, 0, result);
}

typedef struct ShareRequest {
    IsarekHandle *vector;
    IsarekSharing how;
} ShareRequest;

static IsarekStatus work_share(Call *call) {
    const ShareRequest *request = call->request;
    IsarekArray *array = ARENA_NEW(&call->arena, IsarekArray);
    call->result->value = (IsarekValue){ISAREK_ARRAY, .as.array = array};
    if (request->vector->type || request->vector->session != call->owner) {
        diag_error(&call->diag, NO_SPAN, "this is not a vector of this session");
        return ISAREK_ERROR;
    }
    return array_share(call, request->vector->value, request->how, array) ? ISAREK_OK : ISAREK_ERROR;
}

IsarekStatus isarek_share(IsarekSession *session, IsarekHandle *vector, IsarekSharing how, IsarekResult *result) {
    return take_turn(session, work_share, &(ShareRequest){vector, how}, NULL, 0, result);
}

/* The items of a list or a record, as they are collected. */
typedef struct Items {
    Call *call;
    LIST(IsarekValue) values;
} Items;

static void add_item(Items *items, const char *name, IsarekValue value) {
    value.name = name ? arena_strdup(&items->call->arena, name) : NULL;
    LIST_PUSH(&items->call->arena, &items->values, value);
}

static IsarekValue value_of_items(const Items *items, IsarekTag tag) {
    return (IsarekValue){tag, .as.list = {items->values.items, items->values.count}};
}

static void add_name(void *context, const char *name, Value value) {
    (void)value;
    Items *names = context;
    add_item(names, NULL, string_value(names->call, name, strlen(name)));
}

static IsarekStatus work_names(Call *call) {
    Items names = {.call = call};
    vm_each_global(call->vm, add_name, &names);
    call->result->value = value_of_items(&names, ISAREK_LIST);
    return ISAREK_OK;
}

IsarekStatus isarek_names(IsarekSession *session, IsarekResult *result) {
    return take_turn(session, work_names, NULL, NULL, 0, result);
}

static void add_fact(void *context, DeviceFact fact) {
    Items *facts = context;
    IsarekValue value = {ISAREK_INT, .as.integer = fact.number};
    if (fact.text)
        value = string_value(facts->call, fact.text, strlen(fact.text));
    else if (fact.is_flag)
        value = (IsarekValue){ISAREK_BOOL, .as.truth = fact.number};
    add_item(facts, fact.name, value);
}

static IsarekStatus work_devices(Call *call) {
    Runtime *runtime = session_runtime(call->session);
    Items devices = {.call = call};
    for (size_t id = 0; id < runtime_device_count(runtime); id++) {
        Items facts = {.call = call};
        runtime_each_device_fact(runtime, id, add_fact, &facts);
        add_item(&devices, NULL, value_of_items(&facts, ISAREK_RECORD));
    }
    call->result->value = value_of_items(&devices, ISAREK_LIST);
    return ISAREK_OK;
}

IsarekStatus isarek_devices(IsarekSession *session, IsarekResult *result) {
    return take_turn(session, work_devices, NULL, NULL, 0, result);
}

static IsarekStatus work_select_device(Call *call) {
    return session_select_device(call->session, call->request, &call->diag) ? ISAREK_OK : ISAREK_ERROR;
}

IsarekStatus isarek_select_device(IsarekSession *session, const char *query, IsarekResult *result) {
    return take_turn(session, work_select_device, query, NULL, 0, result);
}

static void add_file(void *context, const char *key, const char *text, size_t length) {
    Items *files = context;
    add_item(files, key, string_value(files->call, text, length));
}

static IsarekStatus work_loaded_files(Call *call) {
    Items files = {.call = call};
    session_each_loaded_file(call->session, add_file, &files);
    call->result->value = value_of_items(&files, ISAREK_RECORD);
    return ISAREK_OK;
}

IsarekStatus isarek_loaded_files(IsarekSession *session, IsarekResult *result) {
    return take_turn(session, work_loaded_files, NULL, NULL, 0, result);
}

static IsarekStatus work_provide_file(Call *call) {
    const Cell *file = call->request;
    session_provide_file(call->session, file->name, file->text, file->length);
    return ISAREK_OK;
}

IsarekStatus isarek_provide_file(IsarekSession *session, const char *key, IsarekText text, IsarekResult *result) {
    Cell file = {.name = key, .text = text.bytes, .length = text.length};
    return take_turn(session, work_provide_file, &file, NULL, 0, result);
}
