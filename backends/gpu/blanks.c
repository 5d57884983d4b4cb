/* White space and comments. One that is never closed is left for the compiler to complain of. */
#include "backends/gpu/blanks.h"

#include <string.h>

const char *gpu_skip_blanks(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n");
        const char *close = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
        if (close)
            at = close + 2;
        else if (strncmp(at, "//", 2) == 0)
            at += strcspn(at, "\r\n");
        else
            return at;
    }
}
