"""Five further kernels: a stencil, an irregular one, and one each with private arrays, shared memory and atomics."""

import numpy as np
from numpy import int32 as i32
from numpy import uint8 as u8
from workload import Argument, Rng, Workload, Zeros, ints, octets


def ising(rng: Rng, n: int) -> list[Argument]:
    """Four checkerboard sweeps on a torus. A spin with k like neighbours flips if 24 hashed bits are below odds[k]."""
    odds = 2**24 * np.exp(-0.44 * (4 * np.arange(5) - 8)).clip(0, 1)
    return [i32(n), i32(4), odds.astype(i32), octets(rng, n * n) & 1, Zeros(u8, n * n)]


def triangles(rng: Rng, n: int) -> list[Argument]:
    """For each edge, the neighbours that its ends share. Degrees are log-normal, and each list is sorted."""
    tails = np.repeat(np.arange(n), rng.lognormal(np.log(6), 0.8, n).clip(1, 200).astype(int))
    heads = (tails + ints(rng, tails.size, 100, -100)) % n
    tails, heads = np.divmod(np.unique(tails * n + heads), n)
    starts = np.searchsorted(tails, np.arange(n + 1))
    return [i32(tails.size), starts.astype(i32), tails.astype(i32), heads.astype(i32), Zeros(i32, tails.size)]


def thomas(rng: Rng, n: int) -> list[Argument]:
    """Tridiagonal systems of 64 equations in float64, stored equation by equation. n is a multiple of 32."""
    lower, upper, right = (rng.uniform(-1, 1, 64 * n) for _ in range(3))
    return [i32(n), lower, rng.uniform(3, 4, 64 * n), upper, right, Zeros(np.float64, 64 * n)]


def radix(rng: Rng, n: int) -> list[Argument]:
    """The first step of a radix sort's pass: each tile of 256 keys is sorted stably by four of their bits."""
    return [i32(n), i32(8), ints(rng, n), Zeros(i32, n)]


def join(rng: Rng, n: int) -> list[Argument]:
    """Counts keys in a hash table with linear probing, then looks others up. A free slot holds 0, as no key does."""
    bits = (2 * n - 1).bit_length()
    known = ints(rng, n, low=1)
    table = [Zeros(i32, 2**bits)] * 2
    return [i32(n), i32(bits), rng.choice(known, n), rng.choice(known, n), *table, Zeros(i32, n)]


WORKLOADS = {
    "ising": Workload(ising, 1200, 8000),
    "triangles": Workload(triangles, 40_000, 1_500_000),
    "thomas": Workload(thomas, 20_000, 300_000, absolute=1e-12),
    "radix": Workload(radix, 2**21, 2**25),
    "join": Workload(join, 500_000, 16_000_000),
}
