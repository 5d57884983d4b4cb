"""The workloads in Numba, in the forms of openmp.c where Numba has the means. Arrays arrive flat."""

import numpy as np
from numba import float32 as f32
from numba import get_num_threads, int32, njit, prange, uint8, uint32

parallel = njit(parallel=True, error_model="numpy")
helper = njit(error_model="numpy")


# == fdtd
@parallel
def fdtd_magnetic(n, hx, hy, ez):
    for y in prange(n):
        if y < n - 1:
            for x in range(n):
                hx[y, x] -= f32(0.5) * (ez[y + 1, x] - ez[y, x])
        for x in range(n - 1):
            hy[y, x] += f32(0.5) * (ez[y, x + 1] - ez[y, x])


@parallel
def fdtd_electric(n, medium, hx, hy, ez):
    for y in prange(1, n):
        for x in range(n - 1):
            ez[y, x + 1] += medium[y, x + 1] * (hy[y, x + 1] - hy[y, x] - hx[y, x + 1] + hx[y - 1, x + 1])


def fdtd(n, steps, *arrays):
    medium, start, hx, hy, ez = (array.reshape(n, n) for array in arrays)
    ez[:], hx[:], hy[:] = start, 0, 0
    for _ in range(steps):
        fdtd_magnetic(n, hx, hy, ez)
        fdtd_electric(n, medium, hx, hy, ez)


# == resample
@helper
def lerp(a, b, t):
    return f32(a) + t * (f32(b) - f32(a))


@parallel
def resample(w, h, cosine, sine, source, target):
    src, dst = source.reshape(h, w, 3), target.reshape(h, w, 3)
    for y in prange(h):
        for x in range(w):
            dx, dy = f32(x - w // 2), f32(np.int64(y) - h // 2)
            u, v = cosine * dx - sine * dy + f32(w // 2), sine * dx + cosine * dy + f32(h // 2)
            if 0 <= u < f32(w - 1) and 0 <= v < f32(h - 1):
                left, top = uint32(u), uint32(v)
                fu, fv = u - f32(left), v - f32(top)
                for c in range(3):
                    upper = lerp(src[top, left, c], src[top, left + 1, c], fu)
                    lower = lerp(src[top + 1, left, c], src[top + 1, left + 1, c], fu)
                    dst[y, x, c] = uint8(lerp(upper, lower, fv) + f32(0.5))
            else:
                for c in range(3):
                    dst[y, x, c] = 0


# == knn
@helper
def knn_query(xs, ys, zs, query, which):
    squares, best = np.empty_like(xs), np.full(8, 1e30, np.float32)
    x, y, z = query
    for j in range(len(xs)):
        dx, dy, dz = xs[j] - x, ys[j] - y, zs[j] - z
        squares[j] = dx * dx + dy * dy + dz * dz
    for j in range(len(xs)):
        if squares[j] < best[7]:
            k = 7
            while k > 0 and best[k - 1] > squares[j]:
                best[k], which[k] = best[k - 1], which[k - 1]
                k -= 1
            best[k], which[k] = squares[j], j


@parallel
def knn(n, m, points, queries, nearest):
    xs, ys, zs = points[0::3].copy(), points[1::3].copy(), points[2::3].copy()
    for i in prange(n):
        knn_query(xs, ys, zs, queries[3 * i : 3 * i + 3], nearest[8 * i : 8 * i + 8])


# == align
@helper
def align_batch(firsts, seconds, scores):
    first, second, lanes = firsts.T.copy(), seconds.T.copy(), len(scores)
    row, best = np.zeros((128, lanes), np.int16), np.zeros(lanes, np.int16)
    for i in range(128):
        left, corner = np.zeros(lanes, np.int16), np.zeros(lanes, np.int16)
        for j in range(128):
            for s in range(lanes):
                up, paired = row[j, s], np.int16(corner[s] + 3 * (first[i, s] == second[j, s]) - 1)
                score = max(max(np.int16(0), paired), np.int16(max(up, left[s]) - 1))
                row[j, s], left[s], corner[s], best[s] = score, score, up, max(best[s], score)
    scores[:] = best


@parallel
def align(pairs, firsts, seconds, scores):
    a, b, out = firsts.reshape(-1, 64, 128), seconds.reshape(-1, 64, 128), scores.reshape(-1, 64)
    for batch in prange(pairs // 64):
        align_batch(a[batch], b[batch], out[batch])


# == zbuffer
@parallel
def zbuffer_in_parts(parts, n, side, xs, ys, zs, depth):
    """Numba has no atomics on a CPU, so each thread has a buffer of its own."""
    own, size, half = np.full((parts, side * side), np.inf, np.float32), f32(side), f32(0.5 * side)
    for part in prange(parts):
        for i in range(uint32(n * part // parts), uint32(n * (part + 1) // parts)):
            z = zs[i]
            u, v = (xs[i] / z + f32(1)) * half, (ys[i] / z + f32(1)) * half
            if 0 <= u < size and 0 <= v < size:
                pixel = uint32(int32(v) * side + int32(u))
                own[part, pixel] = min(own[part, pixel], z)
    for pixel in prange(side * side):
        nearest = own[0, pixel]
        for part in range(1, parts):
            nearest = min(nearest, own[part, pixel])
        depth[pixel] = nearest


def zbuffer(n, side, xs, ys, zs, depth):
    zbuffer_in_parts(get_num_threads(), n, side, xs, ys, zs, depth.view(np.float32))
