/* A scanner for the headers of PTX that the driver has already accepted:
 *
 *   .entry name [ ( .param [.align n] .type [.ptr ...] name [ [n] ], ... ) ] [.reqntid x, y, z] ... { */
#include "backends/cuda/ptx_entry.h"

#include "backends/gpu/blanks.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The current token is a word, a directive with its dot, a string, or one other character. It is empty at the end. */
typedef struct Scanner {
    const char *start, *end;
} Scanner;

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || (character && strchr("_$%", character));
}

static bool advance(Scanner *scanner) {
    const char *start = gpu_skip_blanks(scanner->end), *end = start + (*start != '\0');
    if (*start == '"') {
        end += strcspn(end, "\"");
        end += *end != '\0';
    }
    while ((*start == '.' || is_word_character(*start)) && is_word_character(*end))
        end++;
    *scanner = (Scanner){start, end};
    return end > start;
}

static bool is(const Scanner *scanner, const char *text) {
    size_t length = scanner->end - scanner->start;
    return strlen(text) == length && memcmp(scanner->start, text, length) == 0;
}

static char *token_text(Arena *arena, const Scanner *scanner) {
    return arena_strndup(arena, scanner->start, scanner->end - scanner->start);
}

/* Compilers write a pointer as .u64 or .b64, and a signed integer as an unsigned one. */
static void apply_type(const char *type, ForeignParameter *parameter) {
    parameter->size = strtoul(type + 2, NULL, 10) / 8;
    parameter->is_signed = type[1] == 's';
    parameter->takes = type[1] == 'f' ? TAKES_FLOAT : type[1] == 'b' ? TAKES_NUMBER : TAKES_INTEGER;
    if (parameter->size == sizeof(void *) && type[1] != 'f')
        parameter->takes |= TAKES_VECTOR;
    if (parameter->size > sizeof(IrBits))
        parameter->takes = 0;
}

/* Stops at the comma or parenthesis after it. */
static ForeignParameter read_parameter(Arena *arena, Scanner *scanner) {
    ForeignParameter parameter = {0};
    const char *type = "", *name = "", *brackets = "";
    while (advance(scanner) && !is(scanner, ",") && !is(scanner, ")")) {
        const char *token = token_text(arena, scanner);
        if (token[0] == '.' && token[1] && strchr("bsuf", token[1]) && isdigit((unsigned char)token[2]))
            apply_type(type = token, &parameter);
        else if (is(scanner, ".ptr"))
            parameter.takes &= TAKES_VECTOR;
        else if (is(scanner, "["))
            brackets = "[]";
        else if (is_word_character(token[0]) && !isdigit((unsigned char)token[0]))
            name = token;
    }
    parameter.takes = *brackets ? 0 : parameter.takes;
    parameter.declaration = arena_printf(arena, "%s %s%s", type, name, brackets);
    return parameter;
}

static void read_required_block(Scanner *scanner, int32_t block[3]) {
    block[1] = block[2] = 1;
    for (int axis = 0; axis < 3 && (axis == 0 || is(scanner, ",")) && advance(scanner); axis++) {
        block[axis] = (int32_t)strtol(scanner->start, NULL, 0);
        advance(scanner);
    }
}

/* From the entry's name on. False if it is only declared here. */
static bool read_header(Scanner *scanner, Signature *signature) {
    signature->parameters.count = 0;
    while (!is(scanner, "{") && !is(scanner, ";")) {
        if (is(scanner, ".param")) {
            ForeignParameter parameter = read_parameter(&signature->arena, scanner);
            LIST_PUSH(&signature->arena, &signature->parameters, parameter);
        } else if (is(scanner, ".reqntid")) {
            read_required_block(scanner, signature->block);
        } else if (!advance(scanner)) {
            return false;
        }
    }
    return is(scanner, "{");
}

/* C++ mangles ns::f(...) as _ZN2ns1fE... */
static const char *demangle(Arena *arena, const char *symbol) {
    if (strncmp(symbol, "_Z", 2) != 0)
        return symbol;
    bool is_nested = symbol[2] == 'N';
    const char *name = NULL;
    for (char *at = (char *)symbol + 2 + is_nested; isdigit((unsigned char)*at) && (!name || is_nested);) {
        size_t length = strtoul(at, &at, 10);
        length = strnlen(at, length);
        name = arena_printf(arena, "%s%s%.*s", name ? name : "", name ? "::" : "", (int)length, at);
        at += length;
    }
    return name ? name : symbol;
}

bool ptx_entry_read(const ForeignCode *code, const char *ptx, const char *entry, Signature *signature, Diag *diag) {
    Arena *arena = &signature->arena;
    KernelNames others = {0};
    for (Scanner scanner = {ptx, ptx}; advance(&scanner);) {
        if (!is(&scanner, ".entry") || !advance(&scanner))
            continue;
        const char *symbol = token_text(arena, &scanner), *name = demangle(arena, symbol);
        if (strcmp(symbol, entry) == 0 && read_header(&scanner, signature))
            return true;
        /* An overloaded name does not say which kernel is meant. */
        LIST_PUSH(arena, &others, code->language == FOREIGN_CUDA && strcmp(name, entry) != 0 ? name : symbol);
    }
    return foreign_refuse_name(code, &others, diag);
}

bool ptx_has_dynamic_shared(const char *ptx) {
    for (Scanner scanner = {ptx, ptx}; advance(&scanner);)
        if (is(&scanner, ".extern") && advance(&scanner) && is(&scanner, ".shared"))
            return true;
    return false;
}
