/* Finding the name that a misspelt one was meant to be. */
#include "core/base/diag.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_SUGGESTION = 63 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, substitutions and swaps of neighbours each count one; letter case counts nothing. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    uint8_t cost[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1];
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int best =
                MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[a_length][b_length];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate) {
    size_t wanted_length = strlen(suggestion->wanted), length = strlen(candidate);
    size_t tolerated = wanted_length < 3 ? 0 : wanted_length < 6 ? 1 : wanted_length < 10 ? 2 : 3;
    size_t longer = MAX(wanted_length, length), shorter = MIN(wanted_length, length);
    if (longer > LONGEST_SUGGESTION || longer - shorter > tolerated || strcmp(candidate, suggestion->wanted) == 0)
        return;
    size_t distance = edit_distance(suggestion->wanted, wanted_length, candidate, length);
    if (distance <= tolerated && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

void diag_suggest(Diag *diag, const Suggestion *suggestion) {
    if (suggestion->best)
        diag_hint(diag, "did you mean %s?", suggestion->best);
}
