/* Strings as a program writes them. */
#pragma once

#include "core/vm/vm.h"

/* Appends the bytes between two `quote`s, escaping all but printable ASCII. An interrupt cuts a long one short. */
void string_quote(Vm *vm, Buffer *out, const char *bytes, size_t length, char quote);
