"""The optimiser's decisions: what the IR holds after a pass. Each kernel must also give the Interpreter's answer."""

import re

import pytest
from dumps import run_dumped

PROGRAM = """
let%kernel k (v : int32 vector) (out : int32 vector) (n : int32) =
  let g = global_idx_x in
  let sum = ref 0 in
  begin {body} end;
  out.(g) <- !sum
let v = Vector.init Int32 4096 (fun i -> Int32.of_int (i * i mod 61)) and out = Vector.create Int32 64
let () = k ~grid:1 ~block:64 v out {n}; Vector.iter (Printf.printf "%ld ") out
"""


@pytest.fixture
def optimise(isarek):
    def run(body, n=20):
        code = PROGRAM.format(body=body, n=n)
        dump = run_dumped(isarek, code)
        assert dump.stdout == isarek.output(code, "interpreter")
        return dump

    return run


def counting(first, test, update):
    return f"let i = ref ({first}) in while {test} do sum := !sum * 3 + v.(!i land 63); {update} done; sum := !sum + !i"


@pytest.mark.parametrize(
    "body",
    [
        counting("0", "!i < n", "incr i"),
        counting("0", "n > !i", "i := 1 + !i"),
        counting("0", "!i <= n", "incr i"),
        counting("0", "not (!i >= n)", "incr i"),
        counting("n", "!i > 0", "decr i"),
        counting("n", "!i >= 0", "i := !i - 3"),
        counting("g", "!i < 500", "i := !i + n"),
        counting("0", "!i < v.(g)", "incr i"),
        "let rec go i total = if i < n then go (i + 1) (total + v.(i)) else total in sum := go 0 0",
        "let rec go i total = if i >= n then total else go (i + 2) (total + v.(i)) in sum := go 0 0",
    ],
)
def test_a_loop_that_counts_becomes_a_for_loop(optimise, body):
    dump = optimise(body)
    assert "while" in dump.operations("proofs")
    assert "for" in dump.operations("count-loops") and "while" not in dump.operations("count-loops")


@pytest.mark.parametrize(
    ("body", "n"),
    [
        (counting("g", "!i < n", "i := !i + 1400000000"), 1500000000),
        (counting("0", "!i < n", "if v.(g) > 9 then incr i; incr i"), 20),
        (counting("0", "!i < n - !sum land 7", "incr i"), 20),
        (counting("0", "!i < n && !sum < 900", "incr i"), 20),
    ],
    ids=["it wraps", "two updates", "its limit moves", "it may leave early"],
)
def test_a_loop_that_does_more_than_count_stays(optimise, body, n):
    assert "while" in optimise(body, n).operations("fold")


@pytest.mark.parametrize(
    ("go", "is_rotated"),
    [
        ("if x > 900 then v.(x land 63) else if k = n then v.(k + 7) else go (k + 1) (x * 3 / 2)", True),
        ("let y = x + k in if y < 900 then (if k < n then go (k + 1) (y * 2) else v.(y)) else v.(k)", True),
        ("if x > 900 then v.(k) else if v.(x) = n then v.(k + 7) else go (k + 1) (x + 99)", False),
    ],
    ids=["two exits", "the first arm goes on", "a test loads"],
)
def test_the_exits_of_a_tail_recursion_leave_its_loop(optimise, go, is_rotated):
    after = optimise(f"let rec go k x = {go} in sum := go 0 g").after("rotate-loops")
    loop = re.search(r"^( +)while \{$.*?^\1\}$", after, re.MULTILINE | re.DOTALL)[0]
    assert ("load" not in loop) == is_rotated


@pytest.mark.parametrize(
    ("body", "loads"),
    [
        ("for i = 0 to 4 do sum := !sum + v.(g + i) done", 5),
        ("for i = 0 to 3 do for j = i + 1 to 3 do sum := !sum + v.(4 * i + j) done done", 6),
        ("let i = ref 16 in while !i > 0 do sum := !sum + v.(g + !i); i := !i / 2 done", 5),
        ("let rec go i = if i < 3 then (sum := !sum + v.(g + i); go (i + 1)) in go 0", 3),
        ('pragma ["unroll"] (for i = 0 to 199 do sum := !sum * 3 + v.(g + i) done)', 200),
    ],
)
def test_a_short_loop_is_unrolled(optimise, body, loads):
    operations = optimise(body).operations("unroll")
    assert not {"for", "while"} & set(operations)
    assert operations.count("load") == loads


@pytest.mark.parametrize(
    "body",
    [
        "for i = g + 1 to g + 3 do sum := !sum * 3 + v.(i) done",
        "for i = n + 2 downto n do sum := !sum * 3 + v.(g + i) done",
        "for i = 3 * g to 3 * (g + 1) - 1 do sum := !sum * 3 + v.(i) done",
        "let i = ref g in while !i < g + 3 do sum := !sum * 3 + v.(!i); incr i done",
        "let a = max_int - 40 + g in for i = a to a + 2 do sum := !sum * 3 + v.(i land 63) done",
    ],
)
def test_a_loop_over_a_window_is_unrolled(optimise, body):
    operations = optimise(body).operations("fold")
    assert not {"for", "while"} & set(operations)
    assert operations.count("load") == 3


@pytest.mark.parametrize(
    "body",
    [
        "for d = - n to n do if g + d >= 0 && g + d < 50 then sum := !sum * 3 + v.(g + d) done",
        "for j = g - n to g + n do if j >= 0 then if 50 > j then sum := !sum * 3 + v.(j) done",
        "for j = g + n downto g - n do if j < 0 || j >= 50 then () else sum := !sum * 3 + v.(j) done",
        "let d = ref 0 in while !d < n do if g - !d >= 0 then sum := !sum * 3 + v.(g - !d); incr d done",
    ],
)
def test_a_guard_that_moves_with_a_counter_leaves_the_interior(optimise, body):
    _, interior, edges = optimise(body).after("fold").split(" = for ")
    assert "if " not in interior.split("}")[0]
    assert "if " in edges.split("}")[0]


@pytest.mark.parametrize(
    "body",
    [
        "for i = 0 to 199 do sum := !sum * 3 + v.(g + i) done",
        'pragma ["unroll"] (for i = 0 to 3999 do sum := !sum * 3 + v.(g + i) done)',
        "for i = 0 to 199 do for j = 0 to 2 do sum := !sum * 3 + v.(g + i + j) done done",
    ],
)
def test_a_loop_past_the_budget_stays_and_still_runs(optimise, body):
    assert optimise(body).operations("unroll").count("for") == 1


def test_unrolling_stops_at_the_whole_kernels_budget(optimise):
    loops = [f"for i = 0 to 29 do sum := !sum * 3 + v.(g + i + {40 * place}) done" for place in range(60)]
    assert 0 < optimise("; ".join(loops)).operations("unroll").count("for") < len(loops)


def private(length, use):
    return f"let a = create_array {length} Local in for i = 0 to 3 do a.(i) <- v.(g + i) done; {use}"


def test_a_private_array_at_constant_indices_becomes_variables(optimise):
    dump = optimise(private(4, "for i = 0 to 3 do for j = 0 to i do sum := !sum + a.(i) * a.(j) done done"))
    assert "private a@" in dump.after("unroll")
    assert "private" not in dump.after("scalarise")
    assert not {"local", "get", "set"} & set(dump.operations("fold"))


def test_only_the_load_at_an_unknown_index_reads_memory(optimise):
    assert optimise(private(4, "sum := a.(0) * a.(3) + a.(n land 3)")).after("scalarise").count("load a@") == 1


@pytest.mark.parametrize("body", [private(4, "a.(g land 3) <- 7; sum := a.(1)"), private(1000, "sum := a.(1)")])
def test_an_array_that_is_long_or_stored_anywhere_stays_in_memory(optimise, body):
    assert "load a@" in optimise(body).after("fold")


@pytest.mark.parametrize(
    "body",
    [
        "if v.(g) > 9 then sum := g",
        "if v.(g) > 9 then sum := g else sum := n",
        "if v.(g) > 9 then (incr sum; if g > n then sum := 7)",
    ],
)
def test_a_short_branch_becomes_selects(optimise, body):
    dump = optimise(body)
    assert "if" in dump.operations("proofs")
    assert "select" in dump.operations("if-convert") and "if" not in dump.operations("if-convert")


@pytest.mark.parametrize(
    "body",
    ["if n > 9 then sum := g", "if g > 9 then sum := v.(g)", f"if g > 9 then ({'sum := !sum * g + n; ' * 20})"],
    ids=["uniform", "it loads", "past the budget"],
)
def test_other_branches_stay(optimise, body):
    assert "if" in optimise(body).operations("fold")


@pytest.mark.parametrize(
    "body",
    [
        "sum := min g n",
        "sum := if g < n then g else n",
        "sum := if g >= n then n else g",
        "sum := g; if !sum > n then sum := n",
    ],
)
def test_a_minimum_is_found_however_it_is_spelt(optimise, body):
    operations = optimise(body).operations("fold")
    assert operations.count("min") == 1 and not {"if", "select"} & set(operations)


def test_equal_loads_are_merged_until_the_vector_is_written(optimise):
    code = "sum := v.(g + 1) + v.(g + 3 - 2) + out.(g) * out.(g); out.({}) <- 5; sum := !sum + out.(g)"
    for stored_at, loads in (("g", 1), ("g + n - n * 1", 2)):
        folded = optimise(code.format(stored_at)).after("fold")
        assert (folded.count("load v@"), folded.count("load out@")) == (1, loads)


@pytest.mark.parametrize(
    ("step", "is_promoted"),
    [
        ("out.(g) <- out.(g) * 3 + v.(j)", True),
        ("out.(g) <- out.(g) + 1; if v.(j) > 30 then out.(g) <- v.(g) - out.(g)", True),
        ("if v.(j) > 30 then out.(g) <- out.(g) + 1", False),
        ("out.(g) <- out.(g) + out.(g + j / n)", False),
        ("out.(g) <- out.(g) + v.(v.(j))", False),
    ],
)
def test_an_element_that_every_iteration_stores_becomes_a_variable(optimise, step, is_promoted):
    text = optimise(f"for j = 0 to n - 1 do {step} done; sum := out.(g)").after("promote")
    indent, rest = re.search(r"^( +)j\S* : int32 = for .*?\n(.*)", text, re.MULTILINE | re.DOTALL).groups()
    assert ("out@" not in rest.partition(f"\n{indent}}}")[0]) == is_promoted


def test_a_guard_that_returns_is_the_branch_that_an_if_would_be(optimise):
    returning = optimise("if g >= n then return (); sum := v.(g)")
    assert returning.operations("fold").count("if") == 1
    assert "local" not in returning.operations("fold")
    assert "if: uniform" in returning.after("plan")


@pytest.mark.parametrize("leave", ["break ()", "raise Exit"])
def test_a_loop_with_an_exit_stops_there_and_keeps_its_proofs(optimise, leave):
    dump = optimise(f"try for i = 0 to n do if v.(g + i) = 9 then {leave}; incr sum done with Exit -> ()")
    assert "while" in dump.operations("fold")
    assert "check" not in dump.operations("proofs")


def test_a_short_loop_with_an_exit_is_still_unrolled(optimise):
    dump = optimise("for i = 0 to 3 do if v.(g + i) = 9 then break (); incr sum done")
    assert not {"for", "while"} & set(dump.operations("unroll"))


@pytest.mark.parametrize(("length", "is_tested_once"), [(9, True), (3, False)])
def test_a_sorting_network_looks_for_nan_once_and_keeps_every_bit(optimise, length, is_tested_once):
    dump = optimise(f"""
        let a = create_array {length} Local in
        for i = 0 to {length - 1} do
          let x = v.(g + 64 * i) in
          a.(i) <- (if x = 1 && g > 40 then nan else if x < 30 then -0.0 else float (x / 50))
        done;
        for i = 0 to {length - 2} do for j = i + 1 to {length - 1} do
          let p : float32 = a.(i) and q = a.(j) in a.(i) <- min p q; a.(j) <- max q p
        done done;
        for i = 0 to {length - 1} do sum := !sum * 31 + Int32.bits_of_float a.(i) lsr 23 done""")
    before, after = dump.operations("fold"), dump.operations("networks")
    assert after.count("min") == before.count("min") > 0
    assert (after.count("select") > before.count("select")) == is_tested_once


@pytest.mark.parametrize(
    ("arms", "stores"),
    [
        ("v.(g) <- 1 else v.(g) <- 2", 1),
        ("v.(g * n + 64) <- 1 else if x > 5 then v.(g * n + 64) <- x else v.(g * n + 64) <- 3", 1),
        ("(v.(g + 64) <- x; v.(g) <- 1) else (v.(g + 64) <- 0; v.(g) <- 2)", 2),
        ("v.(g) <- 1 else v.(g + 64) <- 2", 2),
        ("v.(g) <- 1 else if x > 5 then v.(g) <- 2", 2),
        ("(v.(g) <- 1; sum := v.(g + 64 * (x land 1))) else v.(g) <- 2", 2),
    ],
)
def test_arms_that_end_by_storing_to_one_place_share_a_store(optimise, arms, stores):
    dump = optimise(f"let x = g * g mod 61 in if x > 30 then {arms}; sum := !sum + v.(g + (g / 64))")
    assert dump.operations("merge-stores").count("store") == stores + 1


@pytest.mark.parametrize(("first", "is_merged"), [("v.(g) <- 7", True), ("v.(g + 64) <- 7", False), ("()", False)])
def test_a_lone_arm_stores_unconditionally_only_over_the_threads_own_store(optimise, first, is_merged):
    dump = optimise(f"{first}; if g * g mod 61 > 30 then v.(g) <- 1; sum := v.(g + g / 64)")
    assert ("if" not in dump.operations("merge-stores")) == is_merged
