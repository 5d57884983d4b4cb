"""The workloads in Numba, in the forms of openmp.c where Numba has the means. Arrays arrive flat."""

import numpy as np
from numba import int32, njit, prange, uint32

parallel = njit(parallel=True, error_model="numpy")
helper = njit(error_model="numpy")


# == ising
@helper
def ising_row(first_key, parity, odds3, odds4, up, row, down):
    n = len(row)
    old = np.empty(n + 2, np.uint8)
    for x in range(n):
        old[x + 1] = row[x]
    old[0], old[n + 1] = row[n - 1], row[0]
    for x in range(n):
        spin, ones, h = old[x + 1], int32(old[x] + old[x + 2] + up[x] + down[x]), uint32(first_key + x)
        like = ones if spin else int32(4 - ones)
        h = uint32(uint32(h ^ h >> 16) * uint32(0x7FEB352D))
        h = uint32(uint32(h ^ h >> 15) * uint32(0x846CA68B))
        limit = odds4 if like == 4 else odds3 if like == 3 else int32(1 << 24)
        row[x] = spin ^ ((int32((h ^ h >> 16) >> 8) < limit) & ((x & 1) == parity))


@parallel
def ising(n, sweeps, odds, start, flat):
    flat[:] = start
    spins = flat.reshape(n, n)
    for step in range(2 * sweeps):
        for row in prange(n):
            y = np.int64(row)
            ising_row((step * n + y) * n, (y + step) & 1, odds[3], odds[4], spins[y - 1], spins[y], spins[(y + 1) % n])


# == triangles
@parallel
def triangles(m, starts, tails, heads, counts):
    for e in prange(m):
        u, v, count = tails[e], heads[e], 0
        i, i_end, j, j_end = np.int64(starts[u]), starts[u + 1], np.int64(starts[v]), starts[v + 1]
        while i < i_end and j < j_end:
            a, b = heads[uint32(i)], heads[uint32(j)]
            count, i, j = count + (a == b), i + (a <= b), j + (b <= a)
        counts[e] = count


# == thomas
@helper
def thomas_batch(n, first, lower, diagonal, upper, right, x):
    c, d, following = np.zeros((65, 32)), np.zeros((65, 32)), np.zeros(32)
    for i in range(64):
        at = i * n + first
        low, middle, high, known = lower[at:], diagonal[at:], upper[at:], right[at:]
        for s in range(32):
            scale = 1 / (middle[s] - low[s] * c[i, s])
            c[i + 1, s], d[i + 1, s] = high[s] * scale, (known[s] - low[s] * d[i, s]) * scale
    for i in range(63, -1, -1):
        out = x[i * n + first :]
        for s in range(32):
            out[s] = following[s] = d[i + 1, s] - c[i + 1, s] * following[s]


@parallel
def thomas(n, lower, diagonal, upper, right, x):
    for batch in prange(n // 32):
        thomas_batch(n, np.int64(batch) * 32, lower, diagonal, upper, right, x)


# == radix
@helper
def radix_tile(shift, keys, ordered):
    places = np.zeros(17, np.uint32)
    for key in keys:
        places[(key >> shift & 15) + 1] += 1
    for digit in range(1, 16):
        places[digit] += places[digit - 1]
    for key in keys:
        digit = key >> shift & 15
        ordered[places[digit]] = key
        places[digit] += 1


@parallel
def radix(n, shift, keys, ordered):
    tiles, out = keys.reshape(-1, 256), ordered.reshape(-1, 256)
    for tile in prange(n // 256):
        radix_tile(shift, tiles[tile], out[tile])


# == join
@helper
def find_slot(bits, slots, key):
    slot = uint32(uint32(key * 0x9E3779B1) >> (32 - bits))
    while slots[slot] != 0 and slots[slot] != key:
        slot = uint32((slot + 1) & ((1 << bits) - 1))
    return slot


@parallel
def join(n, bits, keys, probes, slots, counts, matches):
    """Numba has no atomics on a CPU, so one thread fills the table."""
    slots[:], counts[:] = 0, 0
    for key in keys:
        slot = find_slot(bits, slots, key)
        slots[slot] = key
        counts[slot] += 1
    for i in prange(n):
        matches[i] = counts[find_slot(bits, slots, probes[i])]
