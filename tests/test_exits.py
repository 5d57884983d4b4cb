"""Mistakes with exits, exceptions and collectives: each is refused with its cause, and what its hint says compiles."""

import pytest

PRELUDE = """
exception Complaint of string
exception Bad of int
let[@sarek.module] bounded i = if i > 3 then raise Exit
"""
KERNEL = "let%kernel k (v : int32 vector) (n : int32) =\n  let i = global_idx_x in\n  v.(i) <- n; {}\n"
DONE = "let exception Done of int in try if x > 0 then raise (Done x); 0 with Done x -> x"

# The mistake, fragments of its report, and the same code once it follows the hint.
MISTAKES = [
    ("if i > n then break ()", ["break is outside any loop", "`return ()`"], "if i > n then return ()"),
    (
        "for k = 0 to n do let stop () = break () in if v.(k) > 0 then stop () done",
        ["break cannot cross a function", "this loop is outside the function", "`raise Exit`"],
        "try for k = 0 to n do let stop () = raise Exit in if v.(k) > 0 then stop () done with Exit -> ()",
    ),
    (
        "for k = 0 to n do if v.(k) > 0 then break k done",
        ["carries no value", "`found := k; break ()`"],
        "let found = ref 0 in for k = 0 to n do if v.(k) > 0 then (found := k; break ()) done; v.(0) <- !found",
    ),
    (
        "let f x = if x > 0 then return x; 0 in v.(0) <- f n",
        ["return is written `return ()`", "let exception Done of int"],
        f"let f x = {DONE} in v.(0) <- f n",
    ),
    ("while continue (); true do () done", ["in the condition of its loop"], "while n > 0 do continue () done"),
    ('raise (Complaint "no")', ["Complaint carries a string", '`failwith "text"`'], 'failwith "text"'),
    ('raise (Invalid_argument "no")', ["carries a string", '`invalid_arg "text"`'], 'invalid_arg "text"'),
    ("failwith (string_of_int n)", ["takes one literal string", "`raise (Bad n)`"], "raise (Bad n)"),
    (
        "if i >= n then return (); barrier ()",
        ["divergent barrier", "may take this return", "i depends on the thread's position"],
        "barrier (); if i < n then v.(i) <- 0",
    ),
    (
        "try bounded i; barrier () with Exit -> ()",
        ["may take this raise", "the raise comes from this call"],
        "(try bounded i with Exit -> ()); barrier ()",
    ),
    (
        "for k = 0 to n do barrier (); if v.(i) = k then break () done",
        ["divergent barrier", "may take this break"],
        "for k = 0 to n do barrier (); if v.(i) <> k then v.(i) <- 0 done",
    ),
    (
        "for k = 0 to n do if v.(i) = k then continue (); v.(i) <- warp_shuffle k 1 done",
        ["divergent warp operation", "may take this continue"],
        "for k = 0 to n do let x = warp_shuffle k 1 in if v.(i) <> k then v.(i) <- x done",
    ),
    (
        "if i < n then v.(i) <- block_reduce (+) v.(i)",
        ["divergent barrier", "`block_reduce (+) (if i < n then v.(i) else 0)`"],
        "v.(0) <- block_reduce (+) (if i < n then v.(i) else 0)",
    ),
    (
        "v.(0) <- block_scan (+) v",
        ["one value from each thread", "`block_scan (+) v.(global_idx_x)`"],
        "v.(0) <- block_scan (+) v.(global_idx_x)",
    ),
    ("v.(0) <- warp_reduce n max", ["takes a function first", "`warp_reduce max x`"], "v.(0) <- warp_reduce max n"),
]


@pytest.mark.parametrize(("wrong", "fragments", "mended"), MISTAKES, ids=[row[0] for row in MISTAKES])
def test_a_mistake_is_refused_and_its_hint_compiles(isarek, wrong, fragments, mended):
    code = PRELUDE + KERNEL.format(mended) + 'let () = print_string "mended"\n' + KERNEL.format(wrong)
    result = isarek.run(code, "interpreter")
    assert (result.returncode, result.stdout) == (1, "mended")
    assert [fragment for fragment in fragments if fragment not in result.stderr] == []


def test_parallel_refuses_return_and_takes_an_exception(isarek):
    code = f"""
        let () = Printf.printf "%ld" (Parallel.init Int32 4 (fun x -> {DONE})).(3)
        let _ = Parallel.init Int32 4 (fun x -> if x > 0 then return (); 0)"""
    result = isarek.run(code, "interpreter")
    assert (result.returncode, result.stdout) == (1, "3")
    assert "cannot use return" in result.stderr


def test_a_handler_for_a_fault_is_warned_of(isarek):
    result = isarek.run(KERNEL.format("v.(0) <- (try 1 / n with Division_by_zero -> 0)"), "interpreter")
    assert result.returncode == 0
    assert "a fault, which passes every handler" in result.stderr


def test_a_record_that_a_handler_reads_under_another_name_is_refused(isarek):
    body = "let p = { x = 1 } in let q = p in try q.x <- 2; bounded i; p.x <- 3 with Exit -> v.(0) <- p.x"
    result = isarek.run(PRELUDE + "type point = { mutable x : int }\n" + KERNEL.format(body), "interpreter")
    assert "assigned under one name and then read under another" in result.stderr


def test_a_size_may_come_from_a_loop_with_an_exit_unless_data_decides_that(isarek):
    sized = """let size = try for k = 0 to 20 do if 1 lsl k >= {} then raise (Bad (1 lsl k)) done; 1 with Bad p -> p in
               let a : int32 array = create_array size Local in v.(i) <- Array.length a"""
    launch = 'let () = let v = Vector.create Int32 5 in k ~grid:1 ~block:5 v 0; Printf.printf "%ld" v.(0)\n'
    code = PRELUDE + KERNEL.format(sized.format("block_dim_x")) + launch + KERNEL.format(sized.format("n"))
    result = isarek.run(code, "interpreter")
    assert result.stdout == "8"
    assert "size must be constant" in result.stderr


def test_a_constant_that_would_wrap_is_no_error_after_the_exit_that_avoids_it(isarek):
    code = """
        let side = 100_000
        let%kernel fixed (v : float32 vector) = if side > 40_000 then return (); v.(0) <- float (side * side)
        let area limit n = [%kernel fun (v : float32 vector) -> if n > limit then return (); v.(0) <- float (n * n)]
        let v = Vector.create Float32 1
        let () = fixed ~threads:1 v; (area 40_000 side) ~threads:1 v; print_string "left"
        let () = (area side side) ~threads:1 v"""
    result = isarek.run(code, "interpreter")
    assert result.stdout == "left"
    assert "wraps to 1410065408" in result.stderr
