/* History. Entry i is [code, answers] for the cell numbered i + 1. Earlier sessions are not kept. */
#include "jupyter/history.h"

#include <fnmatch.h>
#include <stdbool.h>
#include <string.h>

enum { SESSION_NUMBER = 1 };

typedef struct Query {
    json_int_t start, stop; /* cell numbers, the second excluded */
    json_int_t limit;       /* on the count, keeping the newest */
    const char *pattern;
    bool is_unique, has_output;
} Query;

void history_add(json_t *history, json_t *code, json_t *answers) {
    json_array_append_new(history, json_pack("[O, O]", code, json_string_length(answers) ? answers : json_null()));
}

static json_int_t integer_or(const json_t *object, const char *field, json_int_t otherwise) {
    const json_t *value = json_object_get(object, field);
    return json_is_integer(value) ? json_integer_value(value) : otherwise;
}

static Query read_query(const json_t *content, json_int_t count) {
    const char *access = json_string_value(json_object_get(content, "hist_access_type"));
    Query query = {.start = 1, .stop = count + 1, .limit = integer_or(content, "n", count)};
    query.has_output = json_is_true(json_object_get(content, "output"));
    if (access && strcmp(access, "range") == 0) {
        json_int_t session = integer_or(content, "session", 0), stop = integer_or(content, "stop", 0);
        query.start = session == 0 || session == SESSION_NUMBER ? integer_or(content, "start", 1) : query.stop;
        query.stop = stop > 0 && stop < query.stop ? stop : query.stop;
    } else if (access && strcmp(access, "search") == 0) {
        query.pattern = json_string_value(json_object_get(content, "pattern"));
        query.is_unique = json_is_true(json_object_get(content, "unique"));
    }
    return query;
}

json_t *history_select(const json_t *history, const json_t *content) {
    Query query = read_query(content, (json_int_t)json_array_size(history));
    json_t *selected = json_array(), *seen = json_object();
    for (json_int_t number = query.stop - 1; number >= query.start && number >= 1 && query.limit > 0; number--) {
        json_t *entry = json_array_get(history, number - 1), *code = json_array_get(entry, 0);
        const char *text = json_string_value(code);
        if ((query.pattern && fnmatch(query.pattern, text, 0) != 0) || json_object_get(seen, text))
            continue;
        if (query.is_unique)
            json_object_set_new(seen, text, json_true());
        json_array_insert_new(selected, 0,
                              json_pack("[i, I, O]", SESSION_NUMBER, number, query.has_output ? entry : code));
        query.limit--;
    }
    json_decref(seen);
    return selected;
}
