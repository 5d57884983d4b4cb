"""The workloads in Numba, in the forms of openmp.c where Numba has the means. Arrays arrive flat."""

import numpy as np
from numba import float32, int32, njit, prange, uint32

parallel = njit(parallel=True, error_model="numpy")
helper = njit(error_model="numpy")


# == floyd
@helper
def floyd_row(first, via, row):
    for j in range(len(row)):
        row[j] = min(row[j], int32(first + via[j]))


@parallel
def floyd(n, steps, weights, flat):
    flat[:] = weights
    paths = flat.reshape(n, n)
    for k in range(steps):
        via = paths[k].copy()
        for i in prange(n):
            floyd_row(paths[i, k], via, paths[i])


# == attention
@helper
def attention_row(query, keys, values, out):
    scores = np.zeros(keys.shape[1], np.float32)
    for d in range(32):
        for j in range(len(scores)):
            scores[j] += query[d] * keys[d, j]
    weights = np.exp(scores - scores.max())
    out[:] = 0
    for j in range(len(scores)):
        for d in range(32):
            out[d] += weights[j] * values[j, d]
    out /= weights.sum()


@parallel
def attention(n, m, queries, keys, values, out):
    rows, columns, results = queries.reshape(n, 32), keys.reshape(m, 32).T.copy(), out.reshape(n, 32)
    for i in prange(n):
        attention_row(rows[i], columns, values.reshape(m, 32), results[i])


# == backproject
@helper
def backproject_row(n, cosine, offset, line, row):
    for x in range(n):
        place = float32(x - n // 2) * cosine + offset
        left = uint32(int32(place))
        share = place - float32(left)
        row[x] += (float32(1) - share) * line[left] + share * line[left + 1]


@parallel
def backproject(n, angles, cosines, sines, sinogram, flat):
    lines, rows = sinogram.reshape(angles, 2 * n), flat.reshape(n, n)
    for y in prange(n):
        rows[y] = 0
        for a in range(angles):
            backproject_row(n, cosines[a], float32(np.int64(y) - n // 2) * sines[a] + float32(n), lines[a], rows[y])


# == grep
@helper
def grep_piece(text, word, starts):
    a, b, c = word[0], word[1], word[2]
    for i in range(len(starts)):
        starts[i] = (text[i] == a) & (text[i + 1] == b) & (text[i + 2] == c)
    for i in range(len(starts)):
        if starts[i]:
            starts[i] = np.array_equal(text[i : i + len(word)], word)


@parallel
def grep(n, m, text, word, starts):
    starts[n - m :] = 0
    for piece in prange((n - m) // 4096 + 1):
        first = np.int64(piece) * 4096
        grep_piece(text[first:], word, starts[first : min(first + 4096, n - m + 1)])


# == pool
@helper
def pool_plane(source, out):
    tall = np.full(source.shape[1] + 1, float32(-1e30))
    for row in range(out.shape[0]):
        above, middle, below, result = source[max(2 * row - 1, 0)], source[2 * row], source[2 * row + 1], out[row]
        for x in range(len(middle)):
            tall[x + 1] = max(above[x], middle[x], below[x])
        for x in range(len(result)):
            result[x] = max(tall[2 * x], tall[2 * x + 1], tall[2 * x + 2])


@parallel
def pool(planes, height, width, source, out):
    sources, results = source.reshape(planes, height, width), out.reshape(planes, height // 2, width // 2)
    for plane in prange(planes):
        pool_plane(sources[plane], results[plane])
