/* Moving, filling and comparing memory a piece at a time. */
#include "core/base/bulk.h"

#include <string.h>

bool bulk_move_pieces(const Interrupt *interrupt, void *to, const void *from, size_t size) {
    /* Where the two overlap, a move upwards must start from the end. */
    bool is_backwards = (uintptr_t)to - (uintptr_t)from < size;
    for (size_t done = 0; done < size; done += BULK_PIECE_BYTES) {
        if (done > 0 && *interrupt)
            return false;
        size_t piece = MIN(size - done, BULK_PIECE_BYTES), start = is_backwards ? size - done - piece : done;
        memmove((char *)to + start, (const char *)from + start, piece);
    }
    return true;
}

/* Copies of a growing prefix, which stops growing while it still fits the nearest cache. */
static void repeat_element(char *data, size_t size, const char *element, size_t element_size) {
    enum { LARGEST_PREFIX = 8192 };
    if (memcmp(element, element + 1, element_size - 1) == 0) {
        memset(data, element[0], size);
        return;
    }
    memcpy(data, element, element_size);
    for (size_t done = element_size, prefix = element_size; done < size; done += prefix) {
        prefix = done <= LARGEST_PREFIX ? done : prefix;
        memcpy(data + done, data, MIN(prefix, size - done));
    }
}

bool bulk_fill_pieces(const Interrupt *interrupt, void *to, size_t size, const void *element, size_t element_size) {
    size_t piece = size <= BULK_PIECE_BYTES ? size : BULK_PIECE_BYTES / element_size * element_size;
    for (size_t done = 0; done < size; done += piece) {
        if (done > 0 && *interrupt)
            return false;
        repeat_element((char *)to + done, MIN(size - done, piece), element, element_size);
    }
    return true;
}

bool bulk_compare_pieces(const Interrupt *interrupt, const void *left, const void *right, size_t size, int *order) {
    *order = 0;
    for (size_t done = 0; done < size && *order == 0; done += BULK_PIECE_BYTES) {
        if (done > 0 && *interrupt)
            return false;
        *order = memcmp((const char *)left + done, (const char *)right + done, MIN(size - done, BULK_PIECE_BYTES));
    }
    return true;
}
