/* What names and operators are made of, for the lexer and for whatever else reads or writes them. */
#pragma once

#include <stdbool.h>

/* Both are false of a negative number, and so of the end of the text. */
bool is_word_byte(int byte);
bool is_operator_byte(int byte);
/* An operator that is spelt in letters, such as mod. */
bool is_infix_word(const char *word);
/* Whether a value of this name is written in brackets, as ( + ), ( mod ) and ( let* ) are. */
bool is_operator_name(const char *name);
