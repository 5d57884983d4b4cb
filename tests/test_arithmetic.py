"""The basic float operations on every device against the Interpreter, bit for bit, at the arguments that are hardest
to round. On Vulkan these are isarek's own wherever the driver's are loose (backends/source/glsl/).

ISAREK_ARITHMETIC_POINTS sets how many arguments each share has.
"""

import itertools
import os

import numpy as np
import pytest
from drivers import disguise, flushes_denormals
from test_maths import TYPES, special_values

POINTS = int(os.environ.get("ISAREK_ARITHMETIC_POINTS", "20000"))
OPERATIONS = ["a /. b", "a /. 3.0", "1.0 /. a", "sqrt a", "fma a b c", "a *. b", "a +. b", "floor a", "ceil a"]
# What a compiler is tempted to simplify.
IDENTITIES = ["a *. 0.0", "a +. 0.0", "0.0 -. a", "a -. a", "fma a 0.0 b", "fma a b 0.0", "0.0 /. a", "a /. a"]
IDENTITIES += [
    "(a +. 1.0) -. 1.0",
    "(if a < b then b else a)",
    "(if not (a >= 1.0) then 1.0 else a)",
    "sum_of_multiples a",
]
IDENTITIES += [
    "float (int_of_float a)",
    "float (i - i) *. a",
    "float (int_of_float (float (int_of_float a * 12345)) land 255)",
]
IDENTITIES += ["(if a < 0.0 then 0.0 else if a > 1.0 then 1.0 else a)", "(if a < 0.0 then -.a else a)"]
IDENTITIES += ["(let y = a *. a in if y >= 0.0 then y else 7.0)", "(if abs a >= 0.0 then 1.0 else 2.0)"]


def operands(dtype):
    """Rows a, b and c: special values, any bits, moderate sizes, short significands, which meet ties and exact results,
    squares and their neighbours, and sums that cancel the product."""
    random, info = np.random.default_rng(1), np.finfo(dtype)
    shape = (3, POINTS)
    special = np.array(list(itertools.product(special_values(dtype), repeat=3))).T
    anything = np.frombuffer(random.bytes(3 * POINTS * info.bits // 8), dtype).reshape(shape)
    moderate = (random.normal(size=shape) * 2.0 ** random.integers(-30, 30, shape)).astype(dtype)
    sparse = 1 + random.choice([-1, 1], shape) * 2.0 ** -random.integers(1, info.nmant + 1, shape)
    sparse = (sparse * 2.0 ** random.integers(-info.nmant - 3, info.nmant + 3, shape)).astype(dtype)
    a, b, _ = moderate
    squares = np.stack([a * a, a, a]), np.stack([np.nextafter(a * a, b), a, a])
    with np.errstate(all="ignore"):
        cancelling = [np.stack([a, b, -a * b]) for a, b, _ in (moderate, sparse, anything)]
    return np.concatenate([special, anything, moderate, sparse, *squares, *cancelling], axis=1)


def compute(isarek, kind, device, expressions, env=None):
    stores = "; ".join(f"out.({row}, i) <- {text}" for row, text in enumerate(expressions))
    code = f"""
        let sum_of_multiples a = let s = ref 0.0 in for k = 0 to 1 do s := !s +. float k *. a done; !s
        let x = Npy.load {kind} "in.npy"
        let n = Vector.length x / 3
        let out = Vector.create {kind} ({len(expressions)}, n)
        let%kernel apply x out =
          let i = global_idx_x in
          let a = x.(0, i) and b = x.(1, i) and c = x.(2, i) in
          {stores}
        let () = apply ~threads:n x out; Npy.save "out.npy" out"""
    isarek.output(code, device, env=env, timeout=300)
    return np.load(isarek.folder / "out.npy")


def is_denormal(values):
    return (values != 0) & (abs(values) < np.finfo(values.dtype).smallest_normal)


def check(isarek, kind, device, expressions, env=None):
    inputs = operands(TYPES[kind])
    np.save(isarek.folder / "in.npy", inputs)
    expected, found = compute(isarek, kind, "interpreter", expressions), compute(isarek, kind, device, expressions, env)
    is_same = (found == expected) & (np.signbit(found) == np.signbit(expected)) | np.isnan(found) & np.isnan(expected)
    is_tiny = abs(expected) <= np.finfo(TYPES[kind]).smallest_normal
    if flushes_denormals(isarek, device, kind, env):
        is_same |= is_denormal(inputs).any(axis=0) | is_tiny & (expected != 0)
    wrong = {
        text: (int((~row).sum()), [float(x).hex() for x in (*inputs[:, row.argmin()], results[row.argmin()])])
        for text, row, results in zip(expressions, is_same, found, strict=True)
        if not row.all()
    }
    assert wrong == {}


@pytest.mark.parametrize("device", ["native", "cuda", "opencl", "vulkan"], indirect=True)
@pytest.mark.parametrize("kind", TYPES)
def test_operations_give_the_interpreters_bits(isarek, kind, device):
    check(isarek, kind, device, OPERATIONS + IDENTITIES)


@pytest.mark.parametrize(("kind", "words"), [("Float32", "loose no_float64 flushes"), ("Float64", "loose")])
def test_so_do_those_for_a_driver_that_cannot_be_trusted(isarek, kind, words):
    check(isarek, kind, "vulkan", OPERATIONS, disguise(isarek, words))


def test_so_does_the_fma_that_rusticl_is_given(isarek):
    env = disguise(isarek, "rusticl")
    assert "rounds a float32 fma twice" in isarek("devices", "--verbose", env=env).stdout
    check(isarek, "Float32", "opencl", ["fma a b c"], env)
