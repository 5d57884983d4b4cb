/* Bulk work gives the C library's answers across the seams of its pieces, and stops at one of them. */
#include "core/base/bulk.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { SIZE = BULK_PIECE_BYTES + 1000 };
static const Interrupt quiet = 0, raised = 1;

static unsigned char *make_pattern(void) {
    unsigned char *bytes = memory_alloc(SIZE);
    for (size_t i = 0; i < SIZE; i++)
        bytes[i] = i % 251;
    return bytes;
}

static void overlapping_moves_go_the_right_way(void **state) {
    (void)state;
    unsigned char *ours = make_pattern(), *theirs = make_pattern();
    assert_true(bulk_move(&quiet, ours + 7, ours, SIZE - 7) && bulk_move(&quiet, ours, ours + 3, SIZE - 3));
    memmove(theirs + 7, theirs, SIZE - 7);
    memmove(theirs, theirs + 3, SIZE - 3);
    int order = 1;
    assert_true(bulk_compare(&quiet, ours, theirs, SIZE, &order) && order == 0);
    ours[SIZE - 1]++;
    assert_true(bulk_compare(&quiet, ours, theirs, SIZE, &order) && order > 0);
    free(ours);
    free(theirs);
}

static void an_element_that_does_not_divide_a_piece_is_repeated(void **state) {
    (void)state;
    char *bytes = memory_alloc(SIZE);
    size_t size = SIZE - SIZE % 3;
    assert_true(bulk_fill(&quiet, bytes, size, "abc", 3));
    assert_true(memcmp(bytes, "abc", 3) == 0 && memcmp(bytes, bytes + 3, size - 3) == 0);
    free(bytes);
}

static void an_interrupt_stops_only_work_of_several_pieces(void **state) {
    (void)state;
    char *bytes = memory_alloc(SIZE);
    assert_true(bulk_fill(&raised, bytes, BULK_PIECE_BYTES, "a", 1));
    assert_false(bulk_fill(&raised, bytes, SIZE, "b", 1));
    assert_true(bytes[BULK_PIECE_BYTES - 1] == 'b' && bytes[BULK_PIECE_BYTES] == 0);
    assert_false(bulk_move(&raised, bytes, bytes + 1, SIZE - 1));
    assert_false(bulk_compare(&raised, bytes, bytes, SIZE, &(int){0}));
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlapping_moves_go_the_right_way),
        cmocka_unit_test(an_element_that_does_not_divide_a_piece_is_repeated),
        cmocka_unit_test(an_interrupt_stops_only_work_of_several_pieces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
