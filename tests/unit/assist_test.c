/* Completion and help, as a front end asks for them after some cells have run. */
#include "core/runtime/backend.h"
#include "core/session.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static void flush_nothing(Sink *sink) {
    (void)sink;
}

static int start_session(void **state) {
    static const char cell[] = "type inner = { depth : int }\n"
                               "type outer = { inner : inner; index : int }\n"
                               "let nest = { inner = { depth = 1 }; index = 2 }\n"
                               "module Shapes = struct type t = Circle let circumference = 3 end\n"
                               "(** Makes text wider. *)\n"
                               "let pad ?(width = 1) ~fill text = String.make width fill ^ text\n"
                               "let%kernel clear (v : int32 vector) = v.(0) <- 0;;\n"
                               "let leftover = 1 in ()";
    static Sink sink = {.flush = flush_nothing};
    Diag diag = {0};
    *state = session_create(backend_registry, &sink);
    return session_evaluate(*state, &(Cell){.name = "", .text = cell, .length = strlen(cell)}, &diag) != CELL_DONE;
}

static int end_session(void **state) {
    session_destroy(*state);
    return 0;
}

/* The names are each followed by a space. */
static void assert_completes(Session *session, const char *text, const char *expected) {
    Arena arena = {0};
    Buffer joined = {0};
    size_t start = 0;
    NameList names = session_complete(session, &arena, text, strlen(text), &start);
    for (size_t i = 0; i < names.count; i++)
        buffer_printf(&joined, "%s ", names.items[i]);
    assert_string_equal(buffer_text(&joined), expected);
    buffer_release(&joined);
    arena_release(&arena);
}

static void assert_describes(Session *session, const char *name, const char *expected) {
    Buffer text = {0};
    assert_true(session_inspect(session, name, strlen(name), &text));
    assert_string_equal(buffer_text(&text), expected);
    buffer_release(&text);
}

static void names_complete_from_the_scope_and_the_cell(void **state) {
    assert_completes(*state, "1 + lefto", "leftover ");
    assert_completes(*state, "get_glo", "get_global_id get_global_size ");
    assert_completes(*state, "Hasht", "Hashtbl ");
    assert_completes(*state, "let zebra = 1 in zeb", "zebra ");
    assert_completes(*state, "Vector.create UI", "UInt16 UInt32 UInt8 ");
}

static void members_complete_after_a_module(void **state) {
    assert_completes(*state, "Shapes.", "Circle circumference t ");
    assert_completes(*state, "Sarek.Vector.resh", "reshape ");
    assert_completes(*state, "Vector.kind_a", "");
    assert_completes(*state, "Nowhere.", "");
}

static void fields_complete_by_the_records_type(void **state) {
    assert_completes(*state, "nest.", "index inner ");
    assert_completes(*state, "nest.inner.", "depth ");
    assert_completes(*state, "(f x).dep", "depth ");
    assert_completes(*state, "1.", "");
}

static void labels_complete_for_the_function_being_applied(void **state) {
    assert_completes(*state, "pad ~", "fill width ");
    assert_completes(*state, "clear (pad ~fill:'a') ~", "block device grid threads ");
    assert_completes(*state, "clear ~threads:1 (pad ?w", "width ");
}

static void help_gives_the_signature_and_the_comment(void **state) {
    assert_describes(*state, "pad", "val pad : ?width:int -> fill:char -> string -> string\nMakes text wider.\n");
    assert_describes(*state, "Shapes.Circle", "type t = Circle\n");
    assert_describes(*state, "Shapes", "module Shapes : sig type t = Circle val circumference : int end\n");
    assert_describes(*state, "Kernel_fault", "exception Kernel_fault of string\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_complete_from_the_scope_and_the_cell),
        cmocka_unit_test(members_complete_after_a_module),
        cmocka_unit_test(fields_complete_by_the_records_type),
        cmocka_unit_test(labels_complete_for_the_function_being_applied),
        cmocka_unit_test(help_gives_the_signature_and_the_comment),
    };
    return cmocka_run_group_tests(tests, start_session, end_session);
}
