"""The maths functions against mpmath, and every device against the Interpreter.

ISAREK_MATHS_POINTS sets how many random arguments each function gets; with -s, the worst errors are printed.
"""

import functools
import itertools
import math
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, Isarek
from drivers import disguise, flushes_denormals
from mpmath import mp, mpf

POINTS = int(os.environ.get("ISAREK_MATHS_POINTS", "600"))
TYPES = {"Float32": np.float32, "Float64": np.float64}

# name: (the exact function, NumPy's for the special cases, the interval where its arguments usually lie)
UNARY = {
    "sqrt": (mp.sqrt, np.sqrt, (0, 4)),
    "rsqrt": (lambda x: 1 / mp.sqrt(x), lambda x: 1 / np.sqrt(x), (0, 4)),
    "exp": (mp.exp, np.exp, (-3, 3)),
    "expm1": (mp.expm1, np.expm1, (-1, 2)),
    "log": (mp.log, np.log, (0, 3)),
    "log1p": (mp.log1p, np.log1p, (-1, 2)),
    "log2": (lambda x: mp.log(x, 2), np.log2, (0, 3)),
    "log10": (mp.log10, np.log10, (0, 3)),
    "sin": (mp.sin, np.sin, (-7, 7)),
    "cos": (mp.cos, np.cos, (-7, 7)),
    "tan": (mp.tan, np.tan, (-7, 7)),
    "asin": (mp.asin, np.arcsin, (-1, 1)),
    "acos": (mp.acos, np.arccos, (-1, 1)),
    "atan": (mp.atan, np.arctan, (-3, 3)),
    "sinh": (mp.sinh, np.sinh, (-3, 3)),
    "cosh": (mp.cosh, np.cosh, (-3, 3)),
    "tanh": (mp.tanh, np.tanh, (-2, 2)),
    "erf": (mp.erf, np.vectorize(math.erf), (-6, 6)),
    "erfc": (lambda x: mp.erfc(max(min(x, 40), -40)), np.vectorize(math.erfc), (-2, 28)),
    "asinh": (mp.asinh, np.arcsinh, (-2, 2)),
    "acosh": (mp.acosh, np.arccosh, (1, 3)),
    "atanh": (mp.atanh, np.arctanh, (-1, 1)),
    "cbrt": (lambda x: mp.sign(x) * mp.cbrt(abs(x)), np.cbrt, (-8, 8)),
    "exp2": (lambda x: mp.power(2, x), np.exp2, (-3, 3)),
}
BINARY = {
    "pow": (mp.power, np.power, (0, 4)),
    "atan2": (mp.atan2, np.arctan2, (-3, 3)),
    "hypot": (mp.hypot, np.hypot, (-3, 3)),
}
# name: (the call, NumPy's function, whose bits it must give)
EXACT = {
    "mod_float": ("mod_float x y", np.fmod),
    "ldexp": ("ldexp x (int_of_float y)", lambda x, y: np.ldexp(x, np.nan_to_num(y).clip(-1e9, 1e9).astype(np.int32))),
    "fraction": ("fst (frexp x)", lambda x, _: np.frexp(x)[0]),
    "exponent": ("float (snd (frexp x))", lambda x, _: np.frexp(x)[1].astype(x.dtype)),
    "fractional": ("fst (modf x)", lambda x, _: np.modf(x)[0]),
    "whole": ("snd (modf x)", lambda x, _: np.modf(x)[1]),
}
FUNCTIONS = UNARY | BINARY
CALLS = {name: f"{name} x" for name in UNARY} | {name: f"{name} x y" for name in BINARY}
CALLS |= {name: call for name, (call, _) in EXACT.items()}

# The floats that lie nearest to a multiple of pi/2.
HARDEST_ANGLE = {np.float32: 16367173 * 2.0**72, np.float64: 6381956970095103 * 2.0**797}


def special_values(dtype):
    info = np.finfo(dtype)
    sizes = [0, info.smallest_subnormal, info.smallest_normal, 0.5, 1 - info.epsneg, 1, 1 + info.eps, 2, 2.5, 3]
    sizes += [2 / info.eps - 1, info.max, np.inf]
    return np.array([*sizes, *(-float(size) for size in sizes), np.nan], dtype)


def random_values(random, dtype, usual):
    """Equal shares from the usual interval, from any bits, from moderate exponents, and from all that exp can take."""
    info = np.finfo(dtype)
    count = POINTS // 4
    shares = [
        random.uniform(*usual, count).astype(dtype),
        np.frombuffer(random.bytes(count * info.bits // 8), dtype),
        (random.choice([-1, 1], count) * 2 ** random.uniform(-30, 45, count)).astype(dtype),
        random.uniform(math.log(info.smallest_subnormal) - 1, math.log(info.max) + 1, count).astype(dtype),
    ]
    return np.concatenate(shares)


@functools.cache
def arguments(name, dtype):
    random = np.random.default_rng(list(name.encode()))
    special, usual = special_values(dtype), FUNCTIONS[name][2] if name in FUNCTIONS else (-9, 9)
    x = random_values(random, dtype, usual)
    if name in UNARY:
        log_max = math.log(np.finfo(dtype).max)
        quarter_turns = np.floor(2 ** random.uniform(0, 45, POINTS // 8)) * (np.pi / 2)
        edges = [HARDEST_ANGLE[dtype], *quarter_turns, *(log_max + np.linspace(-1, 1, 21))]
        x = np.concatenate([special, x, np.array(edges, dtype)])
        return x, x
    y = random_values(random, dtype, usual)
    pairs = np.array(list(itertools.product(special, repeat=2)))
    if name == "pow":  # results across the whole range, where the logarithm's error is magnified most
        base = random.uniform(0.5, 2, POINTS // 2).astype(dtype)
        power = random.uniform(-1.1, 1, len(base)) * math.log(np.finfo(dtype).max) / np.log(base)
        x, y = np.concatenate([x, base]), np.concatenate([y, power.astype(dtype)])
    if name == "mod_float":  # next to a multiple, where the rounded quotient is too large
        divisor = random.uniform(0.5, 2, POINTS // 2).astype(dtype)
        multiple = (divisor * np.floor(2 ** random.uniform(0, 60, len(divisor)))).astype(dtype)
        x, y = np.concatenate([x, multiple]), np.concatenate([y, divisor])
    if name == "ldexp":  # results among the denormals, which are rounded
        fraction = random.uniform(-1, 1, POINTS // 2).astype(dtype)
        power = (np.finfo(dtype).minexp - random.integers(0, np.finfo(dtype).nmant + 3, len(fraction))).astype(dtype)
        x, y = np.concatenate([x, fraction]), np.concatenate([y, power])
    return np.concatenate([pairs[:, 0], x]), np.concatenate([pairs[:, 1], y])


def evaluation(kind, names):
    cases = (f"| {i} -> {CALLS[name]}" for i, name in enumerate(names))
    return f"""
        let%kernel apply (which : int32) xs ys =
          let i = get_global_id 0 in
          let x = xs.(i) and y = ys.(i) in
          ys.(i) <- match which with {" ".join(cases)} | _ -> nan
        let evaluate which name =
          let x = Npy.load {kind} (name ^ "_x.npy") and y = Npy.load {kind} (name ^ "_y.npy") in
          apply ~threads:(Vector.length x) which x y;
          Npy.save (name ^ ".npy") y
        let () = List.iteri evaluate (String.split_on_char ' ' "{" ".join(names)}")"""


@functools.cache
def results(kind, device, **env):
    """For each function, what the device computes from its arguments. Drivers compile a few middling kernels sooner
    than one large one, or many small ones."""
    code = "".join(evaluation(kind, list(CALLS)[first::4]) for first in range(4))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in CALLS:
            for axis, values in zip("xy", arguments(name, TYPES[kind]), strict=True):
                np.save(folder / f"{name}_{axis}.npy", values)
        Isarek(folder).output(code, device, env=env, timeout=600)
        return {name: np.load(folder / f"{name}.npy") for name in CALLS}


def ulps(found, exact, dtype):
    info = np.finfo(dtype)
    beyond = mp.ldexp(1, int(info.maxexp))
    exact = max(min(exact, beyond), -beyond)
    found = math.copysign(1, found) * beyond if math.isinf(found) else mpf(float(found))
    exponent = min(max(mp.frexp(exact)[1] - 1 if exact else info.minexp, info.minexp), info.maxexp - 1)
    return float(abs(found - exact) / mp.ldexp(1, int(exponent - info.nmant)))


def errors(name, dtype, found):
    """The error at each argument. Where C defines the result as a special case, it must be that exactly."""
    exact, special, _ = FUNCTIONS[name]
    operands = arguments(name, dtype)[: 1 if name in UNARY else 2]
    with np.errstate(all="ignore"):
        operands = [values.astype(np.float64) for values in operands]
        rough = special(*operands)
    for result, expected, *point in zip(found, rough, *operands, strict=True):
        point = [float(value) for value in point]
        is_finite = all(map(math.isfinite, point))
        if math.isnan(expected) or math.isnan(result):
            error = 0 if math.isnan(expected) and math.isnan(result) else math.inf
        elif np.signbit(result) != np.signbit(expected):
            error = math.inf
        elif not is_finite or 0 in point or expected == 0 or math.isinf(expected):
            must_be_exact = expected in (0, 1, -1) or math.isinf(expected)
            error = ulps(result, mpf(float(expected)), dtype)
            error = math.inf if must_be_exact and error and (not is_finite or 0 in point) else error
        else:
            with mp.workprec(128):
                error = ulps(result, exact(*map(mpf, point)), dtype)
        yield error, point, float(result)


@pytest.mark.parametrize("kind", TYPES)
def test_functions_are_within_4_ulp(kind):
    worst = {name: max(errors(name, TYPES[kind], results(kind, "interpreter")[name])) for name in FUNCTIONS}
    print(kind, *(f"{name} {error:.2f}" for name, (error, _, _) in worst.items()), sep="\n")
    assert {name: case for name, case in worst.items() if case[0] > 4} == {}


def canonical_bytes(values):
    return np.where(np.isnan(values), np.nan, values).tobytes()


@pytest.mark.parametrize("name", EXACT)
@pytest.mark.parametrize("kind", TYPES)
def test_exact_functions_give_numpys_bits(kind, name):
    with np.errstate(all="ignore"):
        expected = EXACT[name][1](*arguments(name, TYPES[kind]))
    assert canonical_bytes(results(kind, "interpreter")[name]) == canonical_bytes(expected)


def assert_close_but_for_denormals(found, oracle):
    """Over the whole domain, with each NaN and infinity in its place."""
    for name, expected in oracle.items():
        info = np.finfo(expected.dtype)
        np.testing.assert_allclose(found[name], expected, 8 * info.eps, 2 * info.smallest_normal, err_msg=name)


TARGETS = {
    "native": ("native", {}),
    "native-optimised": ("native", {"ISAREK_DRAFTS": "0"}),
    "cuda": ("cuda", {}),
    "opencl": ("opencl", {}),
    "vulkan": ("vulkan", {}),
}
if platform.machine() == "x86_64":  # the oldest of them has no fused multiply-add
    TARGETS["native-x86-64"] = ("native", {"ISAREK_DRAFTS": "0", "ISAREK_CPU": "x86-64"})
    TARGETS["native-haswell"] = ("native", {"ISAREK_DRAFTS": "0", "ISAREK_CPU": "haswell"})


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("kind", TYPES)
def test_device_gives_the_interpreters_bits(isarek, kind, target):
    device, env = TARGETS[target]
    isarek.require(device)
    oracle, found = results(kind, "interpreter"), results(kind, device, **env)
    if flushes_denormals(isarek, device, kind):
        assert_close_but_for_denormals(found, oracle)
    else:
        assert [name for name in CALLS if canonical_bytes(found[name]) != canonical_bytes(oracle[name])] == []


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the disguise sets x86's modes")
def test_functions_hold_on_a_driver_that_flushes_denormals(isarek):
    env = disguise(isarek, "flushes loose")
    assert flushes_denormals(isarek, "vulkan", "Float32", env)
    assert_close_but_for_denormals(results("Float32", "vulkan", **env), results("Float32", "interpreter"))


def test_sources_hold_the_derived_constants(tmp_path):
    subprocess.run([sys.executable, ROOT / "tools" / "derive_maths.py", tmp_path], check=True, timeout=300)
    derived = {file.name: file.read_text() for file in tmp_path.iterdir()}
    assert len(derived) == 2
    assert derived == {name: (ROOT / "core" / "library" / "maths" / name).read_text() for name in derived}


RANDOM_STREAMS = """
let n = 4096
let%kernel draw (seed : int32) bits uniform normal =
  let i = get_global_id 0 in
  bits.(i) <- Rand.bits seed (i - 5);
  uniform.(i) <- Rand.uniform seed (i - 5);
  normal.(i) <- Rand.normal seed (i - 5)
let () =
  let bits = Vector.create Int32 n and uniform = Vector.create KIND n and normal = Vector.create KIND n in
  draw ~threads:n (-77) bits uniform normal;
  let is_the_hosts v f = Vector.to_list v = List.init n (fun i -> f (-77) (i - 5)) in
  Printf.printf "%b %b %b" (is_the_hosts bits Rand.bits) (is_the_hosts uniform Rand.uniform)
    (is_the_hosts normal Rand.normal)
"""


@pytest.mark.parametrize("kind", TYPES)
def test_rand_is_the_same_on_the_host(isarek, device, kind):
    assert isarek.output(RANDOM_STREAMS.replace("KIND", kind), device) == "true true true"


def test_rand_in_64_bits_is_the_same_on_the_host(isarek, device):
    code = RANDOM_STREAMS.replace("Rand.uniform", "Rand.uniform64").replace("Rand.normal", "Rand.normal64")
    assert isarek.output(code.replace("KIND", "Float64"), device) == "true true true"


@pytest.mark.parametrize("suffix", ["", "64"])
def test_rand_has_its_distributions(isarek, suffix):
    count = 200_000
    isarek.output(f"""
        Npy.save "uniform.npy" (Vector.init Float64 {count} (Rand.uniform{suffix} 1));
        Npy.save "normal.npy" (Vector.init Float64 {count} (Rand.normal{suffix} 1))""")
    uniform, normal = np.load(isarek.folder / "uniform.npy"), np.load(isarek.folder / "normal.npy")
    normal_as_uniform = (1 + np.vectorize(math.erf)(normal / math.sqrt(2))) / 2
    for sample in uniform, normal_as_uniform:  # Kolmogorov and Smirnov's test, at the level of 0.1%
        assert abs(np.sort(sample) - np.arange(count) / count).max() < 1.95 / math.sqrt(count)
    assert abs(np.corrcoef(uniform, abs(normal))[0, 1]) < 0.01


@pytest.mark.parametrize("device", ["native", "interpreter"], indirect=True)
@pytest.mark.parametrize("kind", TYPES)
def test_results_that_people_expect_to_be_exact(isarek, device, kind):
    code = f"""
        let%kernel check one =
          let i = get_global_id 0 in
          let x = one.(0) *. float i in
          assert (x ** 2.0 = x *. x && x ** 1.0 = x && (-.x) ** 3.0 = -.(x *. x *. x) && (x *. x) ** 0.5 = x);
          assert (i > 120 || (log2 (2.0 ** x) = x && log2 (0.5 ** x) = -.x));
          assert (i > 10 || log10 (10.0 ** x) = x);
          assert (cbrt (x *. x *. x) = x && (i > 120 || exp2 x = ldexp 1.0 i) && erfc (x -. x) = 1.0);
          assert (hypot (3.0 *. x) (4.0 *. x) = 5.0 *. x);
          assert (abs (sin x) <= 1.0 && abs (cos x) <= 1.0 && tanh x <= 1.0 && erf x <= 1.0)
        let () = check ~threads:256 (Vector.of_list {kind} [1.0]); print_string "exact"
    """
    assert isarek.output(code, device) == "exact"
