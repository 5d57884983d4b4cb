"""Calls of the module Parallel, each beside the same call of NumPy or CuPy."""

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


def distinct_keys(rng: Rng, n: int) -> list[Argument]:
    """So that NumPy's fastest argsort, which is not stable, has only one answer."""
    return [rng.permutation(n).astype(f32)]


def small_ints(rng: Rng, n: int) -> list[Argument]:
    return [octets(rng, n).astype(i32)]


def signed_ints(rng: Rng, n: int) -> list[Argument]:
    """Their running total stays far within 32 bits."""
    return [octets(rng, n).view(np.int8).astype(i32)]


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
}
# On a GPU alone, three of them again at a power of two.
WORKLOADS |= {
    f"{name}_pow2": replace(WORKLOADS[name], cpu_size=None, gpu_size=size)
    for name, size in [("parallel_sum", 2**26), ("parallel_scan", 2**26), ("parallel_sort", 2**24)]
}
