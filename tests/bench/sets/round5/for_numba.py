"""The workloads in Numba, in the forms of openmp.c where Numba has the means. Arrays arrive flat."""

import numpy as np
from numba import float32, int32, njit, prange, uint32

parallel = njit(parallel=True, error_model="numpy")
helper = njit(error_model="numpy")


# == bilateral
@parallel
def bilateral(w, h, source, out):
    for row in prange(h):
        y = np.int64(row)
        for x in range(w):
            weighted, total = float32(0), float32(0)
            for j in range(max(y - 2, 0), min(y + 3, h)):
                for i in range(max(x - 2, 0), min(x + 3, w)):
                    gap = source[j * w + i] - source[y * w + x]
                    weight = np.exp(float32(-0.125 * ((i - x) ** 2 + (j - y) ** 2)) - float32(8) * gap * gap)
                    weighted, total = weighted + weight * source[j * w + i], total + weight
            out[y * w + x] = weighted / total


# == wavelet
@helper
def wavelet_row(row, smooth, detail):
    for k in range(len(detail) - 1):
        detail[k] = row[2 * k + 1] - (int32(row[2 * k] + row[2 * k + 2]) >> 1)
    detail[-1] = row[-1] - row[-2]
    smooth[0] = row[0] + ((2 * detail[0] + 2) >> 2)
    for k in range(len(smooth) - 1):
        smooth[k + 1] = row[2 * k + 2] + (int32(detail[k] + detail[k + 1] + 2) >> 2)


@parallel
def wavelet(w, h, source, out):
    rows, halves = source.reshape(h, w), out.reshape(h, 2, w // 2)
    for y in prange(h):
        wavelet_row(rows[y], halves[y, 0], halves[y, 1])


# == chacha
@helper
def step(a, b, d, bits):
    for lane in range(len(a)):
        a[lane] += b[lane]
        mixed = uint32(d[lane] ^ a[lane])
        d[lane] = uint32(mixed << bits) | uint32(mixed >> (32 - bits))


@helper
def chacha_batch(first, key, plain, out):
    s = np.empty((16, len(plain)), np.uint32)
    for k in range(16):
        s[k] = key[k]
    s[12] = np.arange(first, first + len(plain))
    start = s.copy()
    for half in range(8):
        for k in range(4):
            turn = half % 2
            a, b, c, d = s[k], s[4 + (k + turn) % 4], s[8 + (k + 2 * turn) % 4], s[12 + (k + 3 * turn) % 4]
            step(a, b, d, 16), step(c, d, b, 12), step(a, b, d, 8), step(c, d, b, 7)
    for i in range(len(plain)):
        for k in range(16):
            out[i, k] = plain[i, k] ^ (s[k, i] + start[k, i])


@parallel
def chacha(n, key, plain, out):
    blocks, results = plain.reshape(n, 16), out.reshape(n, 16)
    for batch in prange((n + 255) // 256):
        first = np.int64(batch) * 256
        chacha_batch(first, key, blocks[first : first + 256], results[first : first + 256])


# == binomial
@helper
def price(strike, move):
    up, growth, one = np.exp(move), float32(1.0002), float32(1)
    rise = (growth - one / up) / (up - one / up)
    if_up, if_down = rise / growth, (one - rise) / growth
    spots = np.exp(move * np.arange(-255, 256, 2).astype(np.float32))
    values = np.maximum(strike - spots, float32(0))
    for count in range(255, 0, -1):
        for t in range(count):
            spots[t] *= up
            values[t] = max(if_up * values[t + 1] + if_down * values[t], strike - spots[t])
    return values[0]


@parallel
def binomial(n, strikes, moves, prices):
    for option in prange(n):
        prices[option] = price(strikes[option], moves[option])


# == components
@helper
def components(n, m, tails, heads, labels, following):
    """Numba has no atomics on a CPU, so one thread does it all."""
    following[:] = labels
    for e in range(m):
        u, v = uint32(tails[e]), uint32(heads[e])
        place = v if labels[u] < labels[v] else u
        following[place] = min(following[place], labels[u], labels[v])
