"""What the passes for GPUs decide, read from ISAREK_DUMP, and that the kernels still give the Interpreter's answers.

Lavapipe disguised as a GPU runs what a GPU would be given. The mock of CUDA's driver runs nothing, but shows the PTX.
"""

import re
import subprocess

import pytest
from drivers import disguise, mock_cuda, tool
from dumps import run_dumped

PRELUDE = """
    let ints n f = Vector.init Int32 n (fun i -> Int32.of_int (f i))
    let show v = Array.iter (fun x -> Printf.printf "%ld " x) (Vector.to_array v)
    let attempt f = try f () with Kernel_fault text -> print_endline text
"""


def on_a_gpu(isarek, code):
    """The dump of a program that must print what it does on the Interpreter."""
    dump = run_dumped(isarek, PRELUDE + code, "vulkan", disguise(isarek, "discrete"))
    assert dump.stdout == isarek.output(PRELUDE + code, "interpreter")
    return dict(dump.sections)


def for_cuda(isarek, body, launch="~grid:100000 ~block:256 1000"):
    code = f"""
        let%kernel idle (n : int32) (v : int32 vector) (x : float32 vector) = let i = global_idx_x in {body}
        let () = idle {launch} (Vector.create Int32 1000) (Vector.create Float32 1000)"""
    return dict(run_dumped(isarek, code, "cuda", mock_cuda(isarek.folder)).sections)


def first_lines(report):
    """The facts of each fault, and its thread."""
    return re.findall(r"index .*|division by zero|global id is \d+", report)


ROWS = """
    let%kernel rows (starts : int32 vector) (v : int32 vector) (out : int32 vector) =
      let i = global_idx_x in
      let a = starts.(i) and b = starts.(i + 1) and sum = ref 0 in
      {loop};
      out.(i) <- !sum
    let v = ints 300 (fun i -> i * i) and out = Vector.create Int32 8
    let () = rows ~grid:1 ~block:8 (Vector.of_list Int32 [0; 0; 1; 3; 10; 18; 17; 40; 90]) v out; show out"""


@pytest.mark.parametrize(
    "loop",
    [
        "for j = a to b - 1 do sum := 3 * !sum + v.(j) done",
        "for j = b - 1 downto a do sum := 3 * !sum + v.(j) done",
        "let j = ref a in while !j < b do sum := 3 * !sum + v.(!j); incr j done",
        "let rec go j = if j < b then (sum := 3 * !sum + v.(j); go (j + 1)) in go a",
        "for k = 0 to b - a - 1 do sum := 3 * !sum + v.(a + 3 * k + 2) done",
        "for j = a to b - 1 do sum := 3 * !sum + v.(299 - j) + v.(b) done",
    ],
)
def test_a_row_of_any_spelling_loses_its_checks(isarek, loop):
    fast, cold = on_a_gpu(isarek, ROWS.format(loop=loop))["hoist-checks"].split("} else {")
    assert "for " in fast and "check" not in fast and "when" not in fast
    assert "check" in cold


@pytest.mark.parametrize(
    ("first", "test", "move", "is_hoisted"),
    [
        ("a", "!j < b", "if x land 1 = 0 then incr j else j := !j + 2", True),
        ("a", "not (!j > b) && !sum <> 7", "j := if x land 1 = 0 then !j + 1 else !j + 2", True),
        ("b", "!j > a", "decr j; if x land 1 = 0 then decr j", True),
        ("a", "!j < b", "if x = 100 && !sum < 999 then decr j else j := !j + 2", False),
        ("a", "!j < b", "j := !j + 1 + x land 1", False),
    ],
)
def test_a_cursor_that_only_nears_its_limit_loses_its_checks(isarek, first, test, move, is_hoisted):
    loop = f"let j = ref {first} in while {test} do let x = v.(!j) in sum := 3 * !sum + x; {move} done"
    first_version = on_a_gpu(isarek, ROWS.format(loop=loop))["hoist-checks"].split("while ")[1]
    assert ("check" not in first_version) == is_hoisted


@pytest.mark.parametrize(
    "loop",
    [
        "for j = a to b - 1 do if j > 0 then sum := !sum + v.(j - 1) done",
        "for j = a to b - 1 do sum := !sum + v.(j * j mod 300) done",
    ],
)
def test_a_check_under_a_branch_or_of_a_wandering_index_stays(isarek, loop):
    dump = on_a_gpu(isarek, ROWS.format(loop=loop))
    assert dump["hoist-checks"].count("for ") == 1 and "check" in dump["hoist-checks"]


@pytest.mark.parametrize(
    "loop",
    [
        "let j = ref a in while !j < b do sum := 3 * !sum + v.(!j); j := !j + 3 done",
        "let j = ref a in while !j <= b do sum := 3 * !sum + v.(!j); incr j done",
        "let j = ref b in while a <= !j do sum := 3 * !sum + v.(!j); j := !j - 2 done",
    ],
)
def test_a_row_with_a_step_that_might_wrap_is_counted_behind_a_guard(isarek, loop):
    fast, *others = on_a_gpu(isarek, ROWS.format(loop=loop))["hoist-checks"].split("} else {")
    assert "for " in fast and "check" not in fast
    assert "while" in others[-1]


@pytest.mark.parametrize(("test", "step"), [("!j < limit", "!j + 1000000007"), ("!j >= limit", "!j - 1000000007")])
def test_a_counter_that_does_wrap_still_does(isarek, test, step):
    """Every pair of a start and a limit."""
    code = f"""
        let%kernel k (v : int32 vector) (out : int32 vector) =
          let i = global_idx_x in
          let j = ref v.(i / 8) and limit = v.(i land 7) and h = ref 0 in
          while {test} do h := !h * 31 + !j; j := {step} done;
          out.(i) <- !h + !j
        let v = Vector.of_list Int32 [-2100000000; -1147483642; -1147483641; -1; 5; 1147483640; 1147483641; 2100000000]
        let out = Vector.create Int32 64
        let () = k ~grid:1 ~block:64 v out; show out"""
    assert on_a_gpu(isarek, code)["guard-steps"].count("while") == 2


@pytest.mark.parametrize("step", [2**20, 2**28, 2**29, 2**30])
@pytest.mark.parametrize(("test", "sign"), [("!j < limit", 1), ("!j <= limit", 1), ("!j > limit", -1)])
def test_a_brief_loop_may_span_more_than_half_the_integers(isarek, device, test, sign, step):
    """NVIDIA's assembler miscounts these if it may unroll them."""
    code = f"""{PRELUDE}
        let%kernel k (first : int32) (limit : int32) (n : int32) (out : int32 vector) =
          let j = ref first and h = ref global_idx_x in
          while {test} && n land 3 <> 1 do h := !h * 31 + 7; j := !j + ({sign * step}) done;
          out.(global_idx_x) <- !h + !j
        let out = Vector.create Int32 4
        let () = [4; 100000000; -1000] |> List.iter (fun limit ->
          k ~grid:1 ~block:4 ({sign * -2147483644}) ({sign} * limit) 2 out; show out)"""
    assert isarek.output(code, device) == isarek.output(code, "interpreter")


def test_nvidias_assembler_may_unroll_nothing(isarek):
    body = "let j = ref n in while !j < 4 && n land 3 <> 1 do j := !j + 1073741824 done; v.(i) <- !j"
    assert '.pragma "nounroll";' in for_cuda(isarek, body, "~grid:1 ~block:32 0")["ptx"].partition(".entry")[0]


FAULTS = {
    "the gather before the row's end": ("sum := !sum + v.(v.(j)) + w.(j)", 0, 50),
    "the row's end before the gather": ("sum := !sum + w.(j); sum := !sum + v.(v.(j) - 10)", 4, 50),
    "the row's start": ("sum := !sum + w.(j)", -1, 5),
    "an index that wraps back into bounds": ("sum := !sum + w.(j * 1073741824)", 0, 4),
    "a cause, and not what follows from it": ("sum := !sum + 7 / (w.(j) + 1 - j / 12)", 0, 12),
    "one of two lengths of a site": ("sum := !sum + (if j < 3 then v else w).(j)", 0, 50),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_thread_reports_its_first_fault(isarek, device, name):
    body, first, last = FAULTS[name]
    code = f"""{PRELUDE}
        let%kernel k (ends : int32 vector) (v : int32 vector) (w : int32 vector) (out : int32 vector) =
          let i = global_idx_x and sum = ref 0 in
          for j = ends.(2 * i) to ends.(2 * i + 1) do {body} done;
          out.(i) <- !sum
        let ends = ints 128 (fun i -> if i = 74 then {first} else if i = 75 then {last} else -(i mod 2))
        let v = ints 100 (fun i -> i * i)
        let () = attempt (fun () -> k ~grid:2 ~block:32 ends v (Vector.create Int32 12) (Vector.create Int32 64))"""
    found = first_lines(isarek.output(code, device, env={"ISAREK_DRAFTS": "0"}))
    assert found == first_lines(isarek.output(code, "interpreter")) and found[1] == "global id is 37"


@pytest.mark.parametrize(
    "handover",
    [
        "s.(t) <- got; barrier (); out.(t) <- v.(s.(63 - t) - 1)",
        "out.(t) <- v.(warp_shuffle_xor got 1 - 1)",
        "ignore (atomic_min out 0 (got - 1)); out.(t + 1) <- v.(atomic_add out 0 0)",
    ],
)
def test_a_fault_that_another_causes_is_not_the_one_reported(isarek, device, handover):
    code = f"""{PRELUDE}
        let%kernel k (at : int32 vector) (v : int32 vector) (out : int32 vector) =
          let%shared s = Array.create Int32 64 in
          let t = thread_idx_x in
          let got = v.(at.(t)) in
          {handover}
        let at = ints 64 (fun i -> if i = 41 then 99 else 0)
        let () = attempt (fun () -> k ~grid:1 ~block:64 at (Vector.of_list Int32 [1; 1]) (Vector.create Int32 65))"""
    found = first_lines(isarek.output(code, device))
    assert found == ["index 99 is out of bounds for v, of length 2", "global id is 41"]


def test_a_fault_ends_the_loop_that_it_makes_endless(isarek, device):
    code = """
        let%kernel chase (next : int32 vector) (out : int32 vector) =
          let at = ref 1 in
          while !at >= 0 do at := next.(!at) done;
          out.(global_idx_x) <- !at
        let () = chase ~threads:1 (Vector.of_list Int32 [0; 5]) (Vector.create Int32 1)"""
    assert "index 5 is out of bounds for next, of length 2" in isarek.error(code, device)


def test_a_check_that_stays_in_a_loop_has_no_branch(isarek):
    loop = "for j = a to b - 1 do sum := !sum + v.(v.(j) mod 300) done"
    reports = on_a_gpu(isarek, ROWS.format(loop=loop))["reports"]
    bodies = re.findall(r"= for .*\n((?:.*[^{}]\n)*)(.*)", reports)
    assert len(bodies) == 2
    assert all("fault_site" in body and closing.strip() == "}" for body, closing in bodies)


NETWORK = """
    let%kernel network (v : int32 vector) =
      let%shared s = Array.create Int32 {length} in
      let t = thread_idx_x in
      s.(t) <- v.(t); s.(t + 32) <- v.(t + 32);
      {loops};
      barrier ();
      v.(t) <- s.(t); v.(t + 32) <- s.(t + 32)
    let v = ints 64 (fun i -> i * 37 mod 64)
    let () = network ~grid:1 ~block:32 v; show v"""
BUTTERFLIES = """
    let stride = ref 32 in
    while !stride > 0 do
      barrier ();
      let i = 2 * t - (t land (!stride - 1)) + {offset} in
      let a = s.(i) and b = s.(i + !stride) in
      s.(i) <- a + b; s.(i + !stride) <- a - b;
      stride := !stride / 2
    done"""
TREE = """
    for level = 0 to 5 do
      barrier ();
      let step = 1 lsl level in
      if t < 32 lsr level then s.(step * (2 * t + 2) - 1) <- s.(step * (2 * t + 2) - 1) + s.(step * (2 * t + 1) - 1)
    done"""


@pytest.mark.parametrize("loops", [BUTTERFLIES.format(offset=0), TREE])
def test_a_network_in_shared_memory_is_unrolled_and_proved(isarek, loops):
    code = NETWORK.format(length=64, loops=loops)
    dump = on_a_gpu(isarek, code)
    assert "check" in dump["fold"] and "check" not in dump["enumerate"]
    assert "polls" not in dump and "reports" not in dump
    # A driver on the CPU keeps the loop, and the proof follows its iterations.
    rolled = run_dumped(isarek, PRELUDE + code, "vulkan").after("enumerate")
    assert re.search("while|for ", rolled) and "check" not in rolled


def test_enumeration_keeps_a_check_that_one_thread_fails_once(isarek, device):
    code = PRELUDE + NETWORK.format(length=64, loops=BUTTERFLIES.format(offset="(if !stride = 1 then t / 31 else 0)"))
    report = isarek.error(code, device, env={"ISAREK_DRAFTS": "0"})
    assert first_lines(report) == ["index 64 is out of bounds for s, of length 64", "global id is 31"]


def test_a_guard_on_a_multiple_proves_the_elements_after_it(isarek):
    code = """
        let%kernel k (n : int32) (v : int32 vector) =
          let first = global_idx_x * 4 in
          if first < n then for j = 0 to 3 do v.(first + j) <- j done
        let v = Vector.create Int32 {n}
        let () = k ~grid:1 ~block:32 {n} v; show v"""
    assert "check" not in on_a_gpu(isarek, code.format(n=40))["proofs"]
    assert "index 41 is out of bounds" in isarek.error(PRELUDE + code.format(n=41), "vulkan")


@pytest.mark.parametrize(("start", "step", "launches", "index"), [(0, 1, 993, 1000), (900, -7, 129, -3)])
def test_proofs_for_a_range_of_a_scalar_end_where_the_vector_does(isarek, device, start, step, launches, index):
    code = f"""{PRELUDE}
        let%kernel k (at : int32) (v : int32 vector) = v.(at + global_idx_x) <- at
        let v = Vector.create Int32 1000 and count = ref 0
        let () = attempt (fun () -> while true do k ~grid:1 ~block:8 ({start} + ({step}) * !count) v; incr count done)
        let () = print_int !count"""
    output = isarek.output(code, device)
    assert output.endswith(f"\n{launches}") and int(re.search(r"index (-?\d+)", output)[1]) in range(index, index + 3)


STEPS = """
    let%kernel steps (out : int32 vector) =
      let count = ref 0 in
      for round = 0 to out.(global_idx_x) do
        let x = ref (global_idx_x + round + 1) in
        while {condition} do x := (if !x land 1 = 0 then !x lsr 1 else 3 * !x + 1); incr count done
      done;
      out.(global_idx_x) <- !count
    let out = ints 32 (fun i -> i mod 3)
    let () = steps ~grid:1 ~block:32 out; show out"""


@pytest.mark.parametrize("condition", ["!x <> 1", "(count := !count + 1000; !x > 1)"])
def test_a_small_while_loop_pays_once_in_eight_iterations(isarek, condition):
    polls = on_a_gpu(isarek, STEPS.format(condition=condition))["polls"]
    # Eight copies are peeled and eight loop. The polls are at the start, in that loop, and in the for loop.
    assert polls.count("lsr ") == 16 and polls.count("load status") == 3


SEARCHES = {
    "break": "for k = 0 to n - 1 do if !x > limit then (found := k; break ()); x := 3 * !x + 1 done",
    "raise": "(try for k = 0 to n - 1 do if !x > limit then raise (Found k); x := 3 * !x + 1 done"
    " with Found k -> found := k)",
    "flag": "let k = ref 0 and go = ref true in while !go && !k < n do"
    " if !x > limit then (found := !k; go := false) else x := 3 * !x + 1; incr k done; x := !x + !k",
}
SEARCH = """
    exception Found of int32
    let%kernel k (v : int32 vector) (out : int32 vector) =
      let n = {trips} and limit = v.(63) * 1000 and x = ref global_idx_x and found = ref (-1) in
      {loop};
      out.(global_idx_x) <- !x * 100 + !found
    let out = Vector.create Int32 64
    let () = k ~grid:1 ~block:64 (ints 64 (fun i -> i * 7 mod 23)) out; show out"""


@pytest.mark.parametrize("search", SEARCHES)
def test_the_exit_of_a_small_loop_is_a_jump_and_no_selects(isarek, search):
    polls = on_a_gpu(isarek, SEARCH.format(trips="v.(global_idx_x)", loop=SEARCHES[search]))["polls"]
    copies = polls.split("while ")[1].split("load status")[0]
    assert copies.count(" mul ") == 8 and "select" not in copies


@pytest.mark.parametrize("search", SEARCHES)
def test_a_brief_loop_on_cuda_leaves_at_any_of_its_copies(isarek, search):
    isarek.require("cuda")
    code = PRELUDE + SEARCH.format(trips="global_idx_x", loop=SEARCHES[search])
    assert isarek.output(code, "cuda") == isarek.output(code, "interpreter")


def test_an_exit_on_cuda_keeps_no_flag(isarek):
    loop = "for j = 0 to n - 1 do if !h > 1e9 then (v.(0) <- j; break ()); h := !h *. !h +. 0.25 done"
    ptx = for_cuda(isarek, f"let h = ref x.(i land 511) in {loop}", "~grid:1 ~block:32 100")["ptx"]
    assert ptx.count("fma.rn") >= 4 and "selp" not in ptx and "mov.pred" not in ptx


@pytest.mark.parametrize("bounds", ["n - 20000 to n", "n downto n - 20000", "n to n - 1"])
def test_strips_cover_a_loop_that_ends_at_the_largest_integer(isarek, bounds):
    code = f"""
        let%kernel k (v : int32 vector) =
          let n = v.(0) and h = ref 0 in
          for j = {bounds} do h := (!h * 31 + j) lxor (!h lsr 7); h := !h * 5 + (!h lsr 3) * j done;
          v.(1) <- !h
        let v = Vector.of_list Int32 [2147483647; 1]
        let () = k ~threads:1 v; show v"""
    assert "load status" in on_a_gpu(isarek, code)["polls"]


def test_a_square_root_stays_under_its_condition(isarek):
    body = "if i < n then (let d = x.(i) in x.(i) <- (if d > 0.0 then 1.0 -. sqrt d else 0.0))"
    dump = for_cuda(isarek, body)
    assert re.search(r"if %\d+ \{\n.*= sqrt", dump["sink"])
    assert re.search(r"bra[^\n]*\n(?:[^\n]*:\s*\n|\s*//.*\n)*\s*sqrt", dump["ptx"])


def test_a_square_root_that_is_needed_anyway_is_not_sunk(isarek):
    code = """
        let%kernel k (v : int32 vector) =
          let d = float v.(global_idx_x) in
          let root = sqrt d in
          v.(global_idx_x) <- int_of_float (root +. (if d > 9.0 then root else if d > 2.0 then 100.0 /. d else 0.0))
        let v = ints 32 (fun i -> i)
        let () = k ~grid:1 ~block:32 v; show v"""
    before, _, after = on_a_gpu(isarek, code)["sink"].partition("if %")
    assert "sqrt" in before and "div" in after and "div" not in before


@pytest.mark.parametrize(
    ("loop", "polls"),
    [
        ("for j = max 0 (c - 1) to min 1000000 (c + 1) do STEP done", False),
        ("for j = c to c + n / 100 do STEP done", False),
        ("let s = ref c in while !s > 0 do let j = !s in STEP; s := !s / 2 done", False),
        ("let s = ref (c land 7 + 1) in while !s < n do let j = !s in STEP; s := !s lsl 1 done", False),
        ("for j = c to c - 1 do STEP done", True),  # 2^32 iterations from min_int
        ("let s = ref (c land 7) in while !s < n do let j = !s in STEP; s := !s * 2 done", True),
        ("let s = ref c in while !s <> 0 do let j = !s in STEP; s := !s asr 1 done", True),
    ],
)
def test_a_loop_of_few_iterations_does_not_poll(isarek, loop, polls):
    """The loop before it keeps the launch as a whole from being brief."""
    step = "h := !h * 31 + j"
    body = f"let c = v.(i land 511) and h = ref 0 in for j = 0 to c do {step} done; {loop}; v.(i land 511) <- !h"
    assert for_cuda(isarek, body.replace("STEP", step))["polls"].count("load status") == 2 + polls


def test_a_walk_down_a_column_steps_a_pointer(isarek):
    body = "let s = ref 0.0 in for j = 0 to n - 1 do s := !s +. x.(j * n + i) done; v.(i) <- int_of_float !s"
    ptx = for_cuda(isarek, body, "~grid:1 ~block:16 16")["ptx"]
    loop = next(block for block in re.split(r"^\$L__", ptx, flags=re.M) if block.count("ld.global") == 8)
    assert "add.s64" in loop and "mul." not in loop and "mad." not in loop


def test_no_loop_of_a_checked_gather_yields_or_loses_its_remainder(isarek):
    body = "let s = ref 0.0 in for j = v.(i) to v.(i + 1) do s := !s +. x.(v.(j)) done; x.(0) <- !s"
    dump = for_cuda(isarek, body, "~grid:1 ~block:256 1000")
    # Eight copies, then four, two and one; and the cold version.
    assert dump["unroll-partly"].count("load x") == 8 + 4 + 2 + 1 + 1
    kernel, _, subroutines = dump["ptx"].partition(".entry")[2].partition(".func")
    assert "atom" in subroutines and "atom" not in kernel and "ld.volatile" not in kernel
    (isarek.folder / "k.ptx").write_text(dump["ptx"])
    subprocess.run([tool("ptxas"), "-arch=sm_90", "k.ptx"], cwd=isarek.folder, check=True)


def test_invariants_do_not_count_against_the_copies_of_a_loop(isarek):
    terms = " +. ".join(f"x.(min (i + {row}) (n - 1) / 100 * 90 + k)" for row in range(4))
    body = f"let s = ref 0.0 in for k = 0 to n / 20 do s := !s +. {terms} done; if i < n then v.(i) <- truncate !s"
    assert for_cuda(isarek, body)["unroll-partly"].count("load x@") == 4 * (8 + 4 + 2 + 1)


def test_a_small_kernel_that_gathers_in_a_loop_is_allowed_more_registers(isarek):
    def asks(index):
        body = f"let s = ref 0.0 in if i < n then (for k = 0 to v.(i) do s := !s +. x.({index}) done; x.(i) <- !s)"
        code = f"let%kernel k (n : int32) (v : int32 vector) (x : float32 vector) = let i = global_idx_x in {body}"
        return ".minnctapersm" in isarek.output(code + '\nlet () = print_string (Kernel.source "ptx" k)', "native")

    assert (asks("v.(k)"), asks("k")) == (True, False)


def kernel_in(ptx):
    return ptx.partition(".entry")[2].partition(".func")[0]


@pytest.mark.parametrize(
    ("body", "instruction"),
    [
        ("ignore (atomic_add x v.(i) 1.0)", "red.global.add.f32"),
        ("for k = 0 to v.(i) do ignore (atomic_max v k i) done", "red.global.max.s32"),
        ("x.(i) <- float (atomic_add v v.(i) 1)", "atom.global.add.u32"),
        ("ignore (atomic_exch v v.(i) 1)", "atom.global.exch.b32"),
    ],
)
def test_an_atomic_whose_result_is_ignored_asks_for_none(isarek, body, instruction):
    kernel = kernel_in(for_cuda(isarek, body)["ptx"])
    assert set(re.findall(r"(?:red|atom)\.global\.(?!inc)\S+", kernel)) == {instruction}


@pytest.mark.parametrize(
    ("arm", "early"),
    [
        ("tile.(t) <- x.(i + 1)", 1),
        ("tile.(t) <- x.(v.(i))", 2),
        ("tile.(t) <- x.(i / (t + 1))", 0),
        ("tile.(t) <- x.(2 * i) +. x.(2 * i + 1)", 0),
        ("v.(i) <- 1; tile.(t) <- float v.(i + 256)", 0),
    ],
)
def test_a_short_branch_starts_its_loads_early_where_that_is_safe(isarek, arm, early):
    body = f"""let%shared tile = Array.create Float32 64 in let t = thread_idx_x in
        if t < 3 then begin {arm} end; barrier (); if tile.(t land 1) > 1.0 then Printf.printf "%d" i"""
    ptx = for_cuda(isarek, body, "~grid:1 ~block:64 0")["ptx"]
    assert len(re.findall(r"@%p\d+ ld\.global\.nc", ptx)) == early
    (isarek.folder / "k.ptx").write_text(ptx)
    subprocess.run([tool("ptxas"), "-arch=sm_90", "k.ptx"], cwd=isarek.folder, check=True)


def test_a_loop_with_a_barrier_is_partly_unrolled(isarek):
    body = """let%shared rows = Array.create Int32 128 in let t = thread_idx_x in
        for k = 1 to n do rows.((k land 1) * 64 + t) <- rows.((1 - k land 1) * 64 + (t lxor 1)) + k; barrier () done"""
    assert for_cuda(isarek, body, "~grid:1 ~block:64 50")["unroll-partly"].count("barrier") == 4 + 2 + 1


@pytest.mark.parametrize(("value", "is_hidden"), [("v.(i)", True), ("v.(i) land 255 - v.(i + 1) land 255", False)])
def test_an_absolute_value_is_hidden_from_nvidias_assembler_only_if_it_may_meet_min_int(isarek, value, is_hidden):
    dump = for_cuda(isarek, f"x.(i) <- float (abs ({value}))", "~grid:1 ~block:64 0")
    assert ("= abs" not in dump["work-around"]) == is_hidden


def test_an_early_load_does_not_leave_the_branches_around_it(isarek):
    """Both its index and its predicate are the same in each iteration, but the outer test alone keeps it in bounds."""
    body = """let h = ref 0.0 and j = i - n in
        for k = 0 to n do
          if j >= 0 && j < 1000 then begin
            h := !h +. x.(j); v.(i) <- k; if i land 1 = 0 then h := !h *. x.(999 - j)
          end;
          for m = 0 to k do h := !h *. 0.5 +. 1.0 done
        done;
        v.(i) <- int_of_float !h"""
    kernel = kernel_in(for_cuda(isarek, body, "~grid:1 ~block:64 20")["ptx"])
    first_loop = re.search(r"^\$L__\w+:", kernel, flags=re.M).start()
    assert re.search(r"@%p\d+ ld\.global\.nc", kernel).start() > first_loop
