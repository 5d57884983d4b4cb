/* The cells of this session, as history_request asks for them. A history is a JSON array. */
#pragma once

#include <jansson.h>

void history_add(json_t *history, json_t *code, json_t *answers);
/* The entries of a history_reply, given the request's content. */
json_t *history_select(const json_t *history, const json_t *content);
