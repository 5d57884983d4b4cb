"""Calls of the modules Parallel and Fft, each beside the same call of NumPy or CuPy."""

from dataclasses import replace

import numpy as np
from numpy import float32 as f32
from numpy import int32 as i32
from workload import Argument, Rng, Workload, floats, octets


def one_vector(rng: Rng, n: int) -> list[Argument]:
    return [floats(rng, n)]


def two_vectors(rng: Rng, n: int) -> list[Argument]:
    return [floats(rng, n), floats(rng, n)]


def two_matrices(rng: Rng, n: int) -> list[Argument]:
    return [floats(rng, (n, n)), floats(rng, (n, n))]


def one_matrix(rng: Rng, n: int) -> list[Argument]:
    return [floats(rng, (n, n))]


def matrix_and_vector(rng: Rng, n: int) -> list[Argument]:
    return [floats(rng, (n, n)), floats(rng, n)]


def real_signal(rng: Rng, n: int) -> list[Argument]:
    return [floats(rng, n, -1, 1)]


def complex_signal(rng: Rng, n: int) -> list[Argument]:
    return [floats(rng, 2 * n, -1, 1).view(np.complex64)]


def complex_matrix(rng: Rng, n: int) -> list[Argument]:
    return [floats(rng, (n, 2 * n), -1, 1).view(np.complex64)]


def keys_and_values(rng: Rng, n: int) -> list[Argument]:
    return [octets(rng, n).astype(i32), floats(rng, n)]


def distinct_keys(rng: Rng, n: int) -> list[Argument]:
    """So that NumPy's fastest argsort, which is not stable, has only one answer."""
    return [rng.permutation(n).astype(f32)]


def small_ints(rng: Rng, n: int) -> list[Argument]:
    return [octets(rng, n).astype(i32)]


def signed_ints(rng: Rng, n: int) -> list[Argument]:
    """Their running total stays far within 32 bits."""
    return [octets(rng, n).view(np.int8).astype(i32)]


def fft(xp, x):
    return xp.fft.fftn(x)


WORKLOADS = {
    "parallel_matmul": Workload(
        two_matrices, 1000, 3000, 1e-4, ocaml="Parallel.matmul x y", numpy=lambda xp, x, y: x @ y
    ),
    "parallel_sort": Workload(
        one_vector, 2_000_000, 16_000_000, ocaml="Parallel.sort x", numpy=lambda xp, x: xp.sort(x)
    ),
    "parallel_argsort": Workload(
        distinct_keys, 2_000_000, 16_000_000, ocaml="Parallel.argsort x", numpy=lambda xp, x: xp.argsort(x)
    ),
    "parallel_scan": Workload(
        signed_ints, 8_000_000, 100_000_000, ocaml="Parallel.scan (+) 0l x", numpy=lambda xp, x: xp.cumsum(x, dtype=i32)
    ),
    "parallel_sum": Workload(
        one_vector,
        16_000_000,
        230_000_000,
        1e-4,
        ocaml="Vector.of_list Float64 [Parallel.sum x]",
        numpy=lambda xp, x: x.sum().item(),
    ),
    "parallel_dot": Workload(
        two_vectors,
        8_000_000,
        115_000_000,
        1e-3,
        ocaml="Vector.of_list Float64 [Parallel.dot x y]",
        numpy=lambda xp, x, y: xp.dot(x, y).item(),
    ),
    "parallel_filter": Workload(
        one_vector,
        8_000_000,
        64_000_000,
        ocaml="Parallel.filter (fun e -> e > 0.5) x",
        numpy=lambda xp, x: np.compress(x > 0.5, x) if xp is np else x[x > 0.5],
    ),
    "parallel_histogram": Workload(
        small_ints,
        8_000_000,
        160_000_000,
        ocaml="Parallel.histogram ~bins:256 x",
        numpy=lambda xp, x: xp.bincount(x, minlength=256),
    ),
    "parallel_maps": Workload(
        one_vector,
        8_000_000,
        50_000_000,
        1e-6,
        ocaml="x |> Parallel.map (fun e -> e *. 3.0) |> Parallel.map (fun e -> e +. 1.0) |> Parallel.map sqrt",
        numpy=lambda xp, x: xp.sqrt(x * f32(3) + f32(1)),
    ),
    "parallel_max": Workload(
        one_vector,
        2**24,
        2**27,
        ocaml="Vector.of_list Float64 [Parallel.reduce max neg_infinity x]",
        numpy=lambda xp, x: x.max().item(),
    ),
    "parallel_matvec": Workload(
        matrix_and_vector, 4096, 8192, 1e-4, ocaml="Parallel.matmul x y", numpy=lambda xp, x, y: x @ y
    ),
    "parallel_sum_axis0": Workload(
        one_matrix, 4096, 8192, 1e-4, ocaml="Parallel.sum_axis ~axis:0 x", numpy=lambda xp, x: x.sum(0)
    ),
    "parallel_sum_axis1": Workload(
        one_matrix, 4096, 8192, 1e-4, ocaml="Parallel.sum_axis ~axis:1 x", numpy=lambda xp, x: x.sum(1)
    ),
    "parallel_sum_by_key": Workload(
        keys_and_values,
        2**23,
        2**26,
        1e-4,
        ocaml="Parallel.sum_by_key ~bins:256 x y",
        numpy=lambda xp, x, y: xp.bincount(x, y, 256),
    ),
    "fft": Workload(complex_signal, 2**20, 2**24, absolute=0.02, ocaml="Fft.forward x", numpy=fft),
    "fft_real": Workload(real_signal, 2**20, 2**24, absolute=0.02, ocaml="Fft.forward x", numpy=fft),
    "fft_prime": Workload(complex_signal, 100_003, 1_000_003, absolute=0.02, ocaml="Fft.forward x", numpy=fft),
    "fft_2d": Workload(complex_matrix, 1024, 4096, absolute=0.02, ocaml="Fft.forward x", numpy=fft),
}
# Some of them again at a power of two, where strides collide in the caches.
WORKLOADS |= {
    f"{name}_pow2": replace(WORKLOADS[name], cpu_size=cpu_size, gpu_size=gpu_size)
    for name, cpu_size, gpu_size in [
        ("parallel_matmul", 1024, 4096),
        ("parallel_sort", 2**21, 2**24),
        ("parallel_argsort", None, 2**24),
        ("parallel_scan", 2**23, 2**26),
        ("parallel_sum", None, 2**26),
        ("parallel_filter", 2**24, None),
        ("parallel_maps", 2**24, None),
    ]
}
