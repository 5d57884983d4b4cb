/* Finding the name that a misspelt one was meant to be. */
#include "core/base/diag.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, substitutions and swaps of neighbours each count one edit; letter case counts nothing.
 * `surplus` is how much longer a is than b. With so few edits allowed, trying each beats filling in a table. */
static bool is_within(const char *a, const char *b, long surplus, long edits) {
    if (labs(surplus) > edits)
        return false;
    for (; *a && same_letter(*a, *b); a++)
        b++;
    if (!*a || !*b)
        return true;
    return is_within(a + 1, b + 1, surplus, edits - 1) || is_within(a + 1, b, surplus - 1, edits - 1) ||
           is_within(a, b + 1, surplus + 1, edits - 1) ||
           (same_letter(a[0], b[1]) && same_letter(a[1], b[0]) && is_within(a + 2, b + 2, surplus, edits - 1));
}

void suggestion_offer(Suggestion *suggestion, const char *candidate) {
    const char *wanted = suggestion->wanted;
    long length = (long)strlen(wanted), surplus = length - (long)strlen(candidate);
    long edits = suggestion->best ? suggestion->edits - 1 : length < 3 ? 0 : length < 6 ? 1 : length < 10 ? 2 : 3;
    for (; is_within(wanted, candidate, surplus, edits) && strcmp(candidate, wanted) != 0; edits--) {
        suggestion->best = candidate;
        suggestion->edits = edits;
    }
}

void diag_suggest(Diag *diag, const Suggestion *suggestion) {
    if (suggestion->best)
        diag_hint(diag, "did you mean %s?", suggestion->best);
}
