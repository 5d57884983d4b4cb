"""Parallel's products and sums, and Fft, beside NumPy; and that the ways which devices choose give the same bits.

Native runs the CPU's kernels, and the Interpreter a GPU's.
"""

import numpy as np
import pytest

KINDS = {
    "f2": "Float16",
    "f4": "Float32",
    "f8": "Float64",
    "c8": "Complex32",
    "c16": "Complex64",
    "i1": "Int8",
    "i4": "Int32",
    "u2": "UInt16",
    "u4": "UInt32",
}


def random(shape, dtype):
    rng = np.random.default_rng(np.prod(shape))
    if dtype[0] in "iu":
        return rng.integers(0, 2**32, shape).astype(dtype)
    values = rng.standard_normal(shape)
    return (values + 1j * rng.standard_normal(shape) if dtype[0] == "c" else values).astype(dtype)


def evaluate(isarek, device, calls, env=None):
    """Each call is an expression in x and y that gives a vector, and the arrays that those names stand for."""
    code = "open Parallel;;\n"
    for case, (expression, *arrays) in enumerate(calls):
        for name, array in zip("xy", arrays, strict=False):
            np.save(isarek.folder / f"{name}{case}.npy", array)
            code += f'let {name} = Npy.load {KINDS[array.dtype.str[1:]]} "{name}{case}.npy";;\n'
        code += f'Npy.save "result{case}.npy" ({expression});;\n'
    isarek.output(code, device, env=env, timeout=300)
    return [np.load(isarek.folder / f"result{case}.npy") for case in range(len(calls))]


def evaluate_on_both(isarek, calls):
    results = evaluate(isarek, "native", calls)
    for call, ours, theirs in zip(calls, results, evaluate(isarek, "interpreter", calls), strict=True):
        assert ours.tobytes() == theirs.tobytes(), call[0]
    return results


def error(found, exact):
    assert found.shape == exact.shape
    return np.linalg.norm(found - exact) / np.linalg.norm(exact)


def test_large_products_have_the_bits_of_small_ones(isarek):
    """A product of few rows takes the plain kernel on every device, so it is the reference for the others."""
    in_strips = "Vector.concat (List.init (Vector.dim x 0 / 26) (fun k -> matmul (Vector.slice x (26 * k) 26) y))"
    turned = "Vector.copy (Vector.transpose (matmul (Vector.transpose y) (Vector.transpose x)))"
    for device, (m, k, n) in [("native", (182, 1030, 181)), ("interpreter", (130, 35, 129))]:
        a, b = random((m, k), "f4"), random((k, n), "f4")
        whole, *others = evaluate(isarek, device, [(call, a, b) for call in ["matmul x y", in_strips, turned]])
        assert error(whole, a.astype(float) @ b) < 1e-6
        assert all(other.tobytes() == whole.tobytes() for other in others)


def test_lines_are_summed_as_whole_vectors_are(isarek):
    def each_line(axis, f):
        line = f"Vector.copy (Vector.pick ~axis:{1 - axis} x k)"
        return f"Vector.init Float32 (min 5 (Vector.dim x {1 - axis})) (fun k -> {f} ({line}))"

    calls = []
    for shape in [(4200, 3), (5, 4200), (530, 257)]:
        x = random(shape, "f4")
        for axis in (0, 1):
            y, product = random(shape[axis], "f4"), "matmul x y" if axis else "matmul y x"
            calls += [(f"sum_axis ~axis:{axis} x", x), (each_line(axis, "sum"), x)]
            calls += [(f"reduce_axis ~axis:{axis} ( +. ) 0. x", x), (each_line(axis, "reduce ( +. ) 0."), x)]
            calls += [(product, x, y), (each_line(axis, "dot y"), x, y)]
    results = evaluate(isarek, "native", calls)
    for call, together, apart in zip(calls[::2], results[::2], results[1::2], strict=True):
        assert together[:5].tobytes() == apart.tobytes(), (call[0], call[1].shape)


def test_sums_by_key(isarek):
    """Few bins go through a table and many through a sort. Half of the keys are equal, so their run is long."""
    values, calls = random(3000, "f4"), []
    for bins in (7, 900):
        keys = random(3000, "i4") % (bins + 4) - 2
        keys[::2] = 3
        calls.append((f"sum_by_key ~bins:{bins} x y", keys, values))
    for (_, keys, _), sums in zip(calls, evaluate_on_both(isarek, calls), strict=True):
        inside = (keys >= 0) & (keys < sums.size)
        assert error(sums, np.bincount(keys[inside], values[inside], sums.size)) < 1e-6


@pytest.mark.parametrize("dtype", ["i1", "u2", "u4", "f2"])
def test_narrow_kinds_are_added_up_in_a_wider_type(isarek, dtype):
    x = random((70, 66), dtype)
    wide, number = x.astype(float if dtype == "f2" else object), "" if dtype == "f2" else "float"
    totals = [f"{number} ({f} x)" for f in ("sum", "reduce ( + ) (Vector.create (Vector.kind x) 1).(0)", "maximum")]
    calls = [f"Vector.of_list Float64 [{'; '.join(totals)}; mean x]", "sum_axis ~axis:0 x", "argsort x"]
    found, columns, order = evaluate(isarek, "native", [(call, x) for call in calls])
    assert found == pytest.approx([wide.sum(), wide.sum(), wide.max(), wide.sum() / x.size], rel=1e-5)
    assert np.array_equal(columns, x.sum(0, float if dtype == "f2" else int).astype(dtype))
    assert np.array_equal(order, np.argsort(x.ravel(), kind="stable"))


# Every radix, a prime of each method, short and long tables of twiddles, and lines that are not the last axis.
TRANSFORMS = [
    ("forward", None, 8192 * 3, "c8"),
    ("inverse", None, (35, 8), "c16"),
    ("forward", 0, (256, 3), "f4"),
    ("inverse", 1, (2, 67, 3), "c8"),
    ("forward", None, 4 * 59, "f8"),
]


def test_transforms_are_as_accurate_as_numpys(isarek):
    calls = [
        (f"Fft.{name} {'' if axis is None else f'~axis:{axis}'} x", random(shape, dtype))
        for name, axis, shape, dtype in TRANSFORMS
    ]
    for (name, axis, _, _), (_, x), found in zip(TRANSFORMS, calls, evaluate_on_both(isarek, calls), strict=True):
        transform, axes = np.fft.fftn if name == "forward" else np.fft.ifftn, None if axis is None else [axis]
        assert found.dtype == np.result_type(x, np.complex64)
        exact = transform(x.astype(np.clongdouble), axes=axes)
        assert error(found, exact) < 2.5 * np.finfo(found.dtype).eps, x.shape


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_a_long_sort_keeps_the_order_of_zeros_and_nans(isarek, dtype):
    """Three cores make three runs, of which the last has no partner."""
    x = random(200_001, dtype)
    x[::7], x[::11], x[::13], x[::17], x[5] = 0.0, -0.0, np.nan, -np.nan, np.inf
    [found] = evaluate(isarek, "native", [("sort x", x)], env={"ISAREK_THREADS": "3"})
    assert found.tobytes() == np.sort(x, kind="stable").tobytes()
