"""A call of a maths function is one operation until the optimisations are over."""

import platform

import pytest
from dumps import run_dumped

PROGRAM = """
let%kernel k (v : float32 vector) = let i = global_idx_x in let x = v.(i) in v.(i) <- {body}
let v = Vector.init Float32 64 (fun i -> if i = 7 then 1e20 else 0.3 *. float i)
let () = k ~grid:1 ~block:64 v; Vector.iter (Printf.printf "%h ") v
"""


def optimise(isarek, body):
    code = PROGRAM.format(body=body)
    dump = run_dumped(isarek, code)
    assert dump.stdout == isarek.output(code, "interpreter")
    return dump


def test_the_ir_names_each_function(isarek):
    operations = optimise(isarek, "exp x +. atan2 x 2.0 *. Rand.uniform 1 i").operations("proofs")
    assert {"exp", "atan2", "rand_uniform"} <= set(operations) and "bitcast" not in operations


def test_equal_calls_are_merged_with_their_branches(isarek):
    once, twice = (optimise(isarek, body).operations("expand-calls") for body in ("sin x", "sin x *. sin x"))
    assert once.count("if") > 0 and sorted(twice) == sorted([*once, "mul"])


def test_calls_of_two_functions_stay_apart(isarek):
    first_fold = next(text for title, text in optimise(isarek, "sinh x /. cosh x").sections if title == "fold")
    assert "= sinh " in first_fold and "= cosh " in first_fold


def test_the_loop_of_a_callee_is_unrolled(isarek):
    dump = optimise(isarek, "sin x")
    assert "for" in dump.operations("expand-calls") and "for" not in dump.operations("fold")


def test_kernels_that_differ_only_in_a_callee_get_their_own_programs(isarek):
    code = "let v = Vector.create Float32 1\n" + "".join(
        f"""let%kernel k (v : float32 vector) = v.(0) <- {name} v.(0)
        let () = Vector.set v 0 4.0; k ~grid:1 ~block:1 v; Printf.printf "%.3f " (Vector.get v 0)\n"""
        for name in ("log2", "log10")
    )
    assert isarek.output(code, "native") == "2.000 0.602 "


@pytest.mark.parametrize("call", ["exp {}", "sin {}", "tan ({} *. 1e30)", "{} ** 0.3", "erf {}"])
@pytest.mark.parametrize("kind", ["Float32", "Float64"])
def test_a_call_on_constants_folds_to_what_a_launch_computes(isarek, call, kind):
    code = f"""
    let%kernel k (v : {kind.lower()} vector) = v.(1) <- {call.format("v.(0)")}; v.(2) <- {call.format("1.5")}
    let v = Vector.of_list {kind} [1.5; 0.0; 1.0]
    let () = k ~grid:1 ~block:1 v; Printf.printf "%h %h" (Vector.get v 1) (Vector.get v 2)
    """
    computed, folded = isarek.output(code, "native").split()
    assert computed == folded


def test_a_call_on_captures_may_size_an_array(isarek):
    code = """
    let depth = ref 5.0
    let%kernel k (v : int32 vector) =
      let%shared s = Array.create Int32 (int_of_float (2.0 ** !depth +. sin !depth)) in
      v.(0) <- Array.length s
    let v = Vector.create Int32 1
    let show () = k ~grid:1 ~block:1 v; Printf.printf "%ld " (Vector.get v 0)
    let () = show (); depth := 3.0; show ()
    """
    assert isarek.output(code, "native") == "31 8 "


def test_a_call_on_captures_may_rule_out_a_constant_that_wraps(isarek):
    code = """
    let n = 100_000
    let%kernel k (v : float32 vector) = v.(0) <- if log10 (float n) < 4.0 then float (n * n) else 1.0
    let v = Vector.create Float32 1
    let () = k ~grid:1 ~block:1 v; print_float (Vector.get v 0)
    """
    assert isarek.output(code, "native") == "1."


def test_a_random_index_into_an_array_keeps_its_check(isarek):
    code = """
    let%kernel k (v : int32 vector) =
      let%shared s = Array.create Int32 8 in
      s.(Rand.bits 1 thread_idx_x lsr 20) <- 1; v.(0) <- s.(0)
    let () = k ~grid:1 ~block:32 (Vector.create Int32 1)
    """
    assert "out of bounds" in isarek.run(code, "native", env={"ISAREK_DRAFTS": "0"}).stderr


@pytest.mark.parametrize(
    ("kind", "call", "ptx", "x86"),
    [
        ("Int32", "rotate_right x 7", "shf.l.wrap.b32", "vprold"),
        ("Int32", "rotate_left x global_idx_x", "shf.l.wrap.b32", "vprolvd"),
        ("Int32", "mul_high x x", "mul.hi.u32", "vpmuludq"),
        ("Int64", "mul_high x x", "mul.hi.u64", "vpmuludq"),
    ],
)
def test_rotations_and_upper_products_are_the_hardwares(isarek, kind, call, ptx, x86):
    code = f"""let%kernel k v = let x = v.(global_idx_x) in v.(global_idx_x) <- {kind}.{call}
    let () = print_string (Kernel.source "ptx" k ^ Kernel.source "asm" k)"""
    is_x86 = platform.machine() == "x86_64"
    source = isarek.output(code, env={"ISAREK_CPU": "skylake-avx512"} if is_x86 else {})
    assert ptx in source and (x86 in source or not is_x86)


FUNCTIONS = [
    "sin",
    "cos",
    "tan",
    "exp",
    "log",
    "tanh",
    "atan",
    "asinh",
    "Float.erfc",
    "Float.cbrt",
    "sinh",
    "expm1",
    "log1p",
]


@pytest.mark.parametrize("drafts", ["0", "1"])
@pytest.mark.parametrize("ending", ["()", "barrier ()", "x := !x +. warp_shuffle_xor !x 1"])
@pytest.mark.parametrize(("type", "kind"), [("float32", "Float32"), ("float64", "Float64")])
def test_a_very_long_kernel_calls_its_functions_on_native(isarek, type, kind, ending, drafts):
    steps = [
        f"(if !x > -.0.3 then x := 0.5 *. atan2 ({name} (!x +. {k}.5 *. y)) (abs_float !x ** y +. sin (y +. {k}.0)))"
        for k, name in enumerate(FUNCTIONS * 3)
    ]
    code = f"""
    let%kernel k (v : {type} vector) (y : {type}) =
      let x = ref v.(global_idx_x) in
      {"; ".join(steps[:6])};
      {ending};
      {"; ".join(step + "; x := abs_float !x" for step in steps[6:])};
      v.(global_idx_x) <- !x +. sin (1e9 *. v.(global_idx_x)) +. ldexp (Float.rem y !x) (thread_idx_x - 3)
    let v = Vector.init {kind} 64 (fun i -> float (i - 20) /. 31.0)
    let () = k ~grid:2 ~block:32 v 0.01; Vector.iter (Printf.printf "%h ") v"""
    dump = run_dumped(isarek, code, env={"ISAREK_DRAFTS": drafts})
    assert "functions called" in dump.after("plan")
    assert dump.stdout == isarek.output(code, "interpreter") and "nan" not in dump.stdout
