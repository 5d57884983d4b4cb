"""Native's decisions: each fast path is taken, and spellings of one kernel get one plan.

A plan depends on the processor and on the workers, so both are fixed. Each kernel must also give the Interpreter's
answer.
"""

from pathlib import Path

import pytest
from dumps import run_dumped

SETTINGS = {"ISAREK_CPU": "haswell", "ISAREK_THREADS": "2"}
PROGRAM = """
let%kernel k (v : {element} vector) (starts : int32 vector) (out : {element} vector) (n : int32) =
  {body}
let v = Vector.init {kind} 4096 (fun i -> {make} (i * i mod 251)) and out = Vector.create {kind} 4096
let starts = Vector.init Int32 1024 (fun i -> Int32.of_int (3 * i + i * i mod 3))
let () = k {sizes} v starts out {n}; Vector.iter (Printf.printf "{shown} ") out
"""
ELEMENTS = {
    "int32": {"kind": "Int32", "make": "Int32.of_int", "shown": "%ld"},
    "uint8": {"kind": "UInt8", "make": "", "shown": "%d"},
    "float32": {"kind": "Float32", "make": "float", "shown": "%g"},
}


@pytest.fixture
def plan(isarek):
    """The lines of the plan for a kernel's body."""
    if "avx2" not in Path("/proc/cpuinfo").read_text():
        pytest.skip("the processor lacks AVX2")

    def run(body, sizes="~threads:300", n=300, element="int32"):
        code = PROGRAM.format(body=body, sizes=sizes, n=n, element=element, **ELEMENTS[element])
        dump = run_dumped(isarek, code, env=SETTINGS)
        assert dump.stdout == isarek.output(code, "interpreter")
        return dump.after("plan").splitlines()[1:]

    return run


def one_plan(plans):
    """The plan that all the spellings got. They may differ in scalar tests, which a whole gang makes once."""
    plans = {spelling: [line for line in lines if line != "if: uniform"] for spelling, lines in plans.items()}
    first = next(iter(plans.values()))
    assert plans == dict.fromkeys(plans, first)
    return first


def test_spellings_of_a_loop(plan):
    step = "sum := !sum * 3 + v.(g + {0})"
    loops = [
        f"for i = 0 to n - 1 do {step.format('i')} done",
        *(
            f"let i = ref 0 in while {test} do {step.format('!i')}; incr i done"
            for test in ("!i < n", "!i <= n - 1", "not (!i >= n)", "n > !i")
        ),
        f"let rec go i = if i < n then ({step.format('i')}; go (i + 1)) in go 0",
        f"let rec go i = if i >= n then () else ({step.format('i')}; go (i + 1)) in go 0",
    ]
    kernel = "let g = global_idx_x in let sum = ref 0 in ({}); out.(g) <- !sum"
    lines = one_plan({loop: plan(kernel.format(loop)) for loop in loops})
    assert lines[1:] == ["for: uniform", "load v: contiguous", "store out: contiguous"]


def test_spellings_of_the_global_id(plan):
    ids = [
        "global_idx_x",
        "global_thread_id",
        "get_global_id 0",
        "block_idx_x * block_dim_x + thread_idx_x",
        "thread_idx_x + block_dim_x * block_idx_x",
        "get_local_id 0 + get_group_id 0 * 16",
        "(block_idx_x lsl 4) + thread_idx_x",
        "thread_idx_x + 8 * block_idx_x + block_idx_x * 8",
    ]
    lines = one_plan({id: plan(f"let g = {id} in out.(g) <- v.(g) + 1", "~grid:20 ~block:16") for id in ids})
    assert lines == [
        "gang: 4 x 1 parts of 8 threads along x, overlapping",
        "load v: contiguous",
        "store out: contiguous",
    ]


def test_spellings_of_an_index_with_the_global_id_inside(plan):
    indices = [
        "global_idx_x + n",
        "n + block_idx_x * block_dim_x + thread_idx_x",
        "thread_idx_x + n + block_idx_x * block_dim_x",
        "thread_idx_x + (n + block_idx_x lsl 4)",
        "2 * n + block_idx_x * 16 - (n - thread_idx_x)",
    ]
    kernel = "out.(global_idx_x) <- v.({})"
    assert "overlapping" in one_plan({index: plan(kernel.format(index), "~grid:20 ~block:16") for index in indices})[0]


def test_spellings_of_a_stride(plan):
    indices = ["2 * g", "g * 2", "g lsl 1", "g + g"]
    lines = one_plan({index: plan(f"let g = global_idx_x in out.(g) <- v.({index})") for index in indices})
    assert "load v: strided" in lines


def at_edge(index):
    return f"let g = global_idx_x in let i = g - 1 in out.(g) <- v.({index})"


def test_spellings_of_a_clamp(plan):
    clamps = [
        "max 0 (min i (n - 1))",
        "min (n - 1) (max i 0)",
        "if i < 0 then 0 else if i >= n then n - 1 else i",
        "if i > n - 1 then n - 1 else if i > 0 then i else 0",
        "let r = ref i in if !r < 0 then r := 0; if !r >= n then r := n - 1; !r",
    ]
    assert "load v: contiguous" in one_plan({clamp: plan(at_edge(clamp)) for clamp in clamps})


def test_spellings_of_a_wrap_or_a_mirror(plan):
    edges = ["(i + n) mod n", "i land (n - 1)", "i land 255", "if i < 0 then i + n else i", "abs i"]
    assert "load v: contiguous" in one_plan({edge: plan(at_edge(edge), n=256) for edge in edges})


def test_spellings_of_a_guard(plan):
    guards = [
        "if g > 0 && g < n - 1 then",
        "if g > 0 then if g < n - 1 then",
        "if not (g <= 0 || g >= n - 1) then",
        "if g < 1 || g + 1 >= n then () else",
    ]
    kernel = "let g = global_idx_x in {} out.(g) <- v.(g - 1) * v.(g + 1)"
    lines = one_plan({guard: plan(kernel.format(guard), "~grid:5 ~block:64") for guard in guards})
    assert lines[1:] == ["load v: contiguous", "load v: contiguous", "store out: contiguous"]


def test_spellings_of_a_search(plan):
    differs = "v.(g + {0}) <> starts.({0})"
    searches = [
        f"let j = ref 0 in while !j < n && not ({differs.format('!j')}) do incr j done; !j",
        f"let j = ref 0 and ok = ref true in while !ok && !j < n do if {differs.format('!j')} then ok := false"
        " else incr j done; !j",
        f"let rec go j = if j >= n then j else if {differs.format('j')} then j else go (j + 1) in go 0",
    ]
    for search in searches:
        lines = plan(f"let g = global_idx_x in out.(g) <- ({search})")
        assert {line for line in lines if line.startswith("load")} == {"load v: contiguous", "load starts: uniform"}


def test_a_clamped_window_needs_no_mask(plan):
    kernel = "let g = global_idx_x and s = ref 0 in for j = max (g - {0}) 0 to min (g + {0}) n do s := !s + v.(j) done"
    assert plan(kernel.format(1) + "; out.(g) <- !s").count("load v: contiguous") == 3
    assert "for: uniform" in plan(kernel.format("n / 50") + "; out.(g) <- !s")


def test_short_runs_keep_their_assumptions_only_where_that_pays(plan):
    assert "short runs: masked" in plan("out.(global_idx_x) <- v.(global_idx_x / n * 40 + global_idx_x mod n)", n=28)
    assert "short runs: masked" not in plan("out.(global_idx_x) <- v.(global_idx_x)")


def test_fields_updated_in_place_move_as_groups(plan):
    lines = plan("let g = global_idx_x in for c = 0 to 2 do out.(3 * g + c) <- out.(3 * g + c) + n done")
    assert lines[-6:] == ["load out: grouped", "store out: grouped"] * 3


def test_neighbours_at_a_loaded_index_are_gathered_together(plan):
    lines = plan("let at = starts.(global_idx_x) in out.(global_idx_x) <- v.(at) - v.(at + 1)")
    assert lines.count("load v: grouped") == 2


@pytest.mark.parametrize(("value", "is_batched"), [("7", True), ("7 + slot / 4096", False)])
def test_appends_are_batched_unless_the_slot_is_seen(plan, value, is_batched):
    lines = plan(f"if global_idx_x mod 3 = 0 then let slot = atomic_add starts 0 1 in out.(slot) <- {value}")
    assert ("store out: batched" in lines) == is_batched


def test_a_row_and_column_from_one_id_are_contiguous(plan):
    lines = plan("let g = global_idx_x in out.(g) <- v.(g / n * (n + 2) + g mod n) + v.(g / n)", n=100)
    assert {"load v: contiguous", "load v: uniform"} <= set(lines)


def test_a_clamp_in_a_loop_is_speculated_on(plan):
    body = "let g = global_idx_x in for d = -n to n do out.(g) <- out.(g) + v.(max 0 (min (g + d) 299)) done"
    assert "load v: speculated" in plan(body, n=17)


def test_a_loaded_index_is_scattered(plan):
    assert "load v: scattered" in plan("out.(global_idx_x) <- v.(starts.(global_idx_x))")


def test_gangs_overlap_only_if_a_thread_may_run_twice(plan):
    assert "overlapping" in plan("out.(global_idx_x) <- v.(global_idx_x) + 1")[0]
    assert "overlapping" not in plan("out.(global_idx_x) <- out.(global_idx_x) + 1")[0]


@pytest.mark.parametrize(
    ("value", "bits"),
    [
        ("if x + x < 254 then x else 1", 8),
        ("if x + x < 256 then x else 1", 16),
        ("(x * 257) lsr 8", 16),
        ("(x * 257 + 1) lsr 8", 32),
        ("min (x * 128 + 126) 200", 16),
        ("min (x * 128 + 128) 200", 32),
        ("x * x * x * n", 16),
    ],
)
def test_bytes_run_in_the_narrowest_lanes_that_fit(plan, value, bits):
    body = f"let x = v.(global_idx_x) in out.(global_idx_x) <- {value}"
    assert f"parts of {256 // bits} threads" in plan(body, element="uint8")[0]


def test_a_long_kernel_on_bytes_is_judged_by_its_narrow_size(plan):
    taps = " + ".join(f"v.((global_idx_x + {k}) mod n)" for k in range(8))
    assert "parts of 32 threads" in plan(f"out.(global_idx_x) <- (if {taps} = 3 then 1 else 0)", element="uint8")[0]


def test_a_long_loop_with_nothing_to_fold_is_given_lanes_instead_of_copies(plan):
    body = "let s = ref 0 in for k = 0 to 63 do s := !s + v.(60 * k + global_idx_x) done; out.(global_idx_x) <- !s"
    lines = plan(body)
    assert "8 x 1 parts" in lines[0] and lines.count("load v: contiguous") == 1


def test_neighbouring_scalars_move_as_a_group(plan):
    body = """let g = global_idx_x in let first = starts.(g) land 1023 in
      for i = 0 to 2 do out.(3 * g + i) <- v.(first + i) + v.(first + 3) done"""
    lines = plan(body)
    assert (lines.count("load v: grouped"), lines.count("store out: grouped")) == (4, 3)


def test_a_loop_along_a_threads_own_row_forms_groups(plan):
    body = """let g = global_idx_x and sum = ref 0 in
      for i = 0 to n - 1 do sum := !sum * 3 + v.(g * n + i) done; out.(g) <- !sum"""
    assert plan(body, "~threads:200", n=19).count("load v: grouped") == 4


def test_a_product_of_matrices_has_several_rows(plan):
    body = """let x = global_idx_x and y = global_idx_y and sum = ref 0 in
      for i = 0 to n - 1 do sum := !sum + v.(y * n + i) * v.(i * n + x) done; out.(y * n + x) <- !sum"""
    assert " x 1 parts" not in plan(body, "~threads:(32, 32)", n=32)[0]


def test_a_transpose_has_a_square_gang(plan):
    body = "out.(global_idx_y * n + global_idx_x) <- v.(global_idx_x * n + global_idx_y)"
    assert "1 x 8 parts of 8" in plan(body, "~threads:(32, 32)", n=32)[0]


def test_lanes_follow_memory(plan):
    body = "let i = global_idx_x * n + global_idx_y in out.(i) <- v.(i)"
    assert "along y" in plan(body, "~threads:(32, 32)", n=32)[0]


def test_ragged_rows_get_a_scalar_twin(plan):
    twin = "or scalar, if that proves faster"
    loops = [
        "for i = first to stop - 1 do sum := !sum + v.(starts.(i)) done",
        "let i = ref first in while !i < stop do sum := !sum + v.(starts.(!i)); incr i done",
    ]
    kernel = """let g = global_idx_x and sum = ref 0 in
      let first = starts.(g) and stop = starts.(g + 1) in ({}); out.(g) <- !sum"""
    assert all(twin in plan(kernel.format(loop)) for loop in loops)
    assert twin not in plan("out.(global_idx_x) <- v.(global_idx_x)")


@pytest.mark.parametrize(("element", "one"), [("int32", "1"), ("float32", "1.0")])
def test_a_grid_of_atomics_is_privatised_unless_they_are_read(plan, element, one):
    update = f"atomic_add out (starts.(global_idx_x) land 63) {one}"
    assert "privatised: vector 2" in plan(f"ignore ({update})", element=element)
    assert "privatised: vector 2" not in plan(f"assert ({update} >= out.(99))", element=element)


SORT = """let%shared tile = Array.create Int32 64 in
  let t = thread_idx_x and k = ref 2 in
  tile.(t) <- v.(global_idx_x); barrier ();
  while !k <= n do
    let j = ref (!k / 2) in
    while !j > 0 do
      let other = t lxor !j in
      if other > t then
        (let a = tile.(t) and b = tile.(other) in if (a > b) = (t land !k = 0) then (tile.(t) <- b; tile.(other) <- a));
      barrier (); j := !j / 2
    done;
    k := !k * 2
  done;
  out.(global_idx_x) <- tile.(t)"""


def test_a_sorting_network_has_lanes_of_blocks_if_there_are_enough(plan):
    many = plan(SORT, "~grid:35 ~block:64", n=64)
    assert "blocks along x" in many[0] and "load tile: interleaved" in many
    assert "threads along x" in plan(SORT, "~grid:3 ~block:64", n=64)[0]


def test_a_wavefront_gets_both_kinds_of_lanes_and_a_lone_barrier_does_not(plan):
    kernel = """let%shared wave = Array.create Int32 130 in
  let t = thread_idx_x and last = ref v.(global_idx_x) in
  wave.(t) <- 0; wave.(65 + t) <- 0;
  {}
  out.(global_idx_x) <- !last"""
    step = """barrier ();
    if d - t >= 0 && d - t < 64 && t > 0 then begin
      last := max !last (wave.(d mod 2 * 65 + t - 1) + 1);
      wave.((1 - d mod 2) * 65 + t) <- !last
    end"""
    twin = "or lanes of threads, if that proves faster"
    assert twin in plan(kernel.format(f"for d = 0 to n do {step} done;"), "~grid:64 ~block:64", n=126)
    assert twin not in plan(kernel.format(f"let d = n in {step};"), "~grid:64 ~block:64", n=40)


@pytest.mark.parametrize("element", ELEMENTS)
def test_lanes_that_lie_close_together_are_picked_from_a_window(plan, element):
    def load(index):
        lines = plan(f"let i = global_idx_x in out.(i) <- v.({index})", element=element)
        return next(line for line in lines if line.startswith("load v"))

    near = ("i / 2", "n + (i lsr 1)", "i * n / 400", "int_of_float (float i *. 0.7)", "i mod 3", "i lxor 1")
    assert {load(index) for index in near} == {"load v: windowed"}
    assert load("starts.(i) / 2") == load("i / 2 * (n / 30)") == "load v: scattered"


@pytest.mark.parametrize(
    "body",
    [
        "for c = 0 to {0} - 1 do out.(i * {0} + c) <- v.(i * {0} + c) + c done",
        "out.(i) <- v.(i / {0}) + v.(i mod {0})",
        "out.(i) <- v.(i lsl ({0} - 2))",
    ],
)
def test_a_small_parameter_gets_the_plan_of_a_literal(plan, body):
    literal, parameter = (plan("let i = global_idx_x in " + body.format(word), n=3) for word in ("3", "n"))
    assert literal == parameter and not any("scattered" in line for line in literal)


def test_a_parameter_that_keeps_changing_gets_general_code(isarek):
    code = PROGRAM.format(
        body="out.(global_idx_x) <- out.(global_idx_x) + v.(global_idx_x * n)",
        sizes="~threads:200",
        n="1; List.iter (fun n -> k ~threads:200 v starts out n) [2; 0; 16; 17; 1; 3; 20]",
        element="int32",
        **ELEMENTS["int32"],
    )
    dump = run_dumped(isarek, code, env={"ISAREK_THREADS": "1"})
    assert dump.stdout == isarek.output(code, "interpreter")
    assert ["param n" in text for title, text in dump.sections if title == "prepare"][:2] == [False, True]


def test_rows_of_a_literal_length_are_runs(plan):
    body = "let x = global_idx_x mod {0} and y = global_idx_x / {0} in out.(global_idx_x) <- v.(y * 101 + x)"
    assert "load v: contiguous" in plan(body.format("100")) and "load v: contiguous" in plan(body.format("n"), n=100)


def test_the_rows_of_a_halo_stay_in_the_wide_gang(plan):
    body = """let y = thread_idx_y and at = global_idx_y * 16 + global_idx_x in
  out.(at) <- v.(at);
  if y = 0 then out.(at + 2048) <- v.(at + 16)"""
    assert "if: divergent" in plan("barrier (); " + body, "~grid:(1, 2) ~block:(16, 16)")


def test_a_condition_that_warps_share_is_uniform(plan):
    body = "let g = global_idx_x in if g / 32 < n then out.(g) <- warp_shuffle_down v.(g) 1 + v.(g / 32)"
    lines = plan(body, "~grid:2 ~block:128", n=5)
    assert "if: uniform" in lines and "load v: uniform" in lines


def test_a_kernel_past_the_code_budget_gets_a_narrower_gang(plan):
    def gang(steps):
        return plan(f"let x = ref v.(global_idx_x) in {'x := !x * !x + n; ' * steps} out.(global_idx_x) <- !x")[0]

    assert "4 x 1 parts" in gang(2)
    assert "1 x 1 parts" in gang(400)


@pytest.mark.parametrize(("loads", "has_runs"), [(3, False), (12, True)])
def test_short_rows_are_cut_into_runs_only_for_many_loads(isarek, loads, has_runs):
    if "avx512vl" not in Path("/proc/cpuinfo").read_text():
        pytest.skip("the processor lacks AVX-512")
    body = f"""let i = global_idx_x and sum = ref 0 in
        for k = 0 to {loads - 1} do sum := !sum + v.(i / 12 * 12 + k) * v.(12 * k + i mod 12) done; out.(i) <- !sum"""
    code = PROGRAM.format(body=body, sizes="~threads:1000", n=0, element="int32", **ELEMENTS["int32"])
    dump = run_dumped(isarek, code, env=SETTINGS | {"ISAREK_CPU": "x86-64-v4"})
    assert dump.stdout == isarek.output(code, "interpreter")
    assert (dump.after("plan").count("load v: contiguous") == loads) == has_runs
