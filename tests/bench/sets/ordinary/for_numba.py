"""The workloads in Numba, in the forms of openmp.c where Numba has the means. Arrays arrive flat."""

import numpy as np
from numba import float32 as f32
from numba import get_num_threads, njit, prange, uint8, uint32

parallel = njit(parallel=True, error_model="numpy")
helper = njit(error_model="numpy")
CX, CY = (0, 1, 0, -1, 0, 1, -1, -1, 1), (0, 0, 1, 0, -1, 1, 1, -1, -1)
OPPOSITE, WEIGHT = (0, 3, 4, 1, 2, 7, 8, 5, 6), (4 / 9, *[1 / 9] * 4, *[1 / 36] * 4)
ZERO, HALF, ONE = np.float32(0), np.float32(0.5), np.float32(1)


# == spmv
@parallel
def spmv(n, starts, columns, values, x, y):
    for row in prange(n):
        total = ZERO
        for j in range(uint32(starts[row]), uint32(starts[row + 1])):
            total += values[j] * x[uint32(columns[j])]
        y[row] = total


# == bfs
@parallel
def bfs(n, starts, edges, frontier, following, count, depth):
    """Numba has no atomics on a CPU, so each level sweeps all the nodes, as Rodinia's OpenMP version does."""
    depth.fill(-1)
    depth[0], level, found = 0, 0, 1
    while found:
        found = 0
        for u in prange(n):
            if depth[u] == level:
                reached = 0  # Numba 0.68.1 loses the sum if the inner loop adds to `found` itself
                for v in edges[starts[u] : starts[u + 1]]:
                    if depth[v] < 0:
                        depth[v] = level + 1
                        reached += 1
                found += reached
        level += 1


# == lbm
@helper
def lbm_row(w, h, omega, solid, src, dst, y):
    f, sums = np.empty((9, w), np.float32), np.empty((3, w), np.float32)
    rho, ux, uy, walls = sums[0], sums[1], sums[2], solid[y * w :]
    sums.fill(0)
    for q in range(9):
        row, own, cx, cy = src[(q * h + (y + h - CY[q]) % h) * w :], f[q], f32(CX[q]), f32(CY[q])
        shifted, inner = row[1 - CX[q] :], own[1:]
        for x in range(w - 2):
            inner[x] = shifted[x]
        own[0], own[w - 1] = row[-CX[q] % w], row[(-1 - CX[q]) % w]
        for x in range(w):
            rho[x], ux[x], uy[x] = rho[x] + own[x], ux[x] + cx * own[x], uy[x] + cy * own[x]
    for x in range(w):
        ux[x], uy[x] = ux[x] / rho[x], uy[x] / rho[x]
    for q in range(9):
        out, own, back, cx, cy = dst[(q * h + y) * w :], f[q], f[OPPOSITE[q]], f32(CX[q]), f32(CY[q])
        for x in range(w):
            cu, base = f32(3) * (cx * ux[x] + cy * uy[x]), ONE - f32(1.5) * (ux[x] * ux[x] + uy[x] * uy[x])
            relaxed = own[x] + omega * (f32(WEIGHT[q]) * rho[x] * (base + cu + HALF * cu * cu) - own[x])
            bounced = back[x]
            out[x] = bounced if walls[x] else relaxed


@parallel
def lbm(w, h, omega, solid, src, dst):
    for y in prange(h):
        lbm_row(w, h, omega, solid, src, dst, np.int64(y))


# == stencil3d
@parallel
def stencil3d(n, source, target):
    a, b = source.reshape(n, n, n), target.reshape(n, n, n)
    for z in prange(1, n - 1):
        for y in range(1, n - 1):
            row, north, south, below, above = a[z, y], a[z, y - 1], a[z, y + 1], a[z - 1, y], a[z + 1, y]
            for x in range(n - 2):
                around = row[x] + row[x + 2] + north[x + 1] + south[x + 1] + below[x + 1] + above[x + 1]
                b[z, y, x + 1] = f32(0.4) * row[x + 1] + f32(0.1) * around


# == conv7
@parallel
def conv7(w, h, taps, src, dst):
    for y in prange(h):
        sums, padded, out = np.zeros(w, np.float32), np.empty(w + 6, np.float32), dst[y * w :]
        for dy in range(7):
            row = src[max(0, min(h - 1, np.int64(y) + dy - 3)) * w :]
            for x in range(w):
                padded[x + 3] = row[x]
            for x in range(3):
                padded[x], padded[w + 3 + x] = row[0], row[w - 1]
            for x in range(w):
                total = sums[x]
                for dx in range(7):
                    total += taps[dy * 7 + dx] * padded[x + dx]
                sums[x] = total
        for x in range(w):
            out[x] = max(0, min(255, np.int32(sums[x] + HALF)))


# == kmeans
@parallel
def kmeans(n, dims, k, points, centres, labels):
    for batch in prange(n // 256):
        best, distance, label = np.full(256, f32(1e30)), np.empty(256, np.float32), labels[batch * 256 :]
        for c in range(k):
            distance.fill(0)
            for d in range(dims):
                feature, centre = points[d * n + batch * 256 :], centres[c * dims + d]
                for i in range(256):
                    distance[i] += (feature[i] - centre) * (feature[i] - centre)
            for i in range(256):
                if distance[i] < best[i]:
                    best[i], label[i] = distance[i], c


# == raytrace
@helper
def dot(a, b):
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@helper
def along(a, t, b):
    return a[0] + t * b[0], a[1] + t * b[1], a[2] + t * b[2]


@helper
def distance_to(spheres, i, origin, direction):
    gap = along((spheres[i, 0], spheres[i, 1], spheres[i, 2]), -ONE, origin)
    b = dot(gap, direction)
    square = b * b - dot(gap, gap) + spheres[i, 3] * spheres[i, 3]
    return b - np.sqrt(square) if square > 0 else -ONE


@helper
def trace(spheres, aim):
    light, nought = (f32(0.48), f32(0.8), f32(-0.36)), (ZERO, ZERO, ZERO)
    origin, direction, colour, weight = nought, along(nought, ONE / np.sqrt(dot(aim, aim)), aim), ZERO, ONE
    for _ in range(4):
        nearest, hit = f32(1e30), -1
        for i in range(len(spheres)):
            t = distance_to(spheres, i, origin, direction)
            if 0 < t < nearest:
                nearest, hit = t, i
        if hit < 0:
            return colour + weight * (HALF + HALF * direction[1])
        x, y, z, radius, albedo, mirror = spheres[hit]
        point = along(origin, nearest, direction)
        normal = along(nought, ONE / radius, along(point, -ONE, (x, y, z)))
        origin, lit = along(point, f32(0.01), normal), max(ZERO, dot(normal, light))
        for i in range(len(spheres)):
            if lit == 0 or distance_to(spheres, i, origin, light) > 0:
                lit = ZERO
                break
        colour += weight * (ONE - mirror) * albedo * (f32(0.1) + lit)
        weight *= mirror
        if weight <= f32(0.05):
            break
        direction = along(direction, f32(-2) * dot(direction, normal), normal)
    return colour


@parallel
def raytrace(w, h, count, scene, image):
    spheres = scene.reshape(count, 6)
    for y in prange(h):
        for x in range(w):
            image[y * w + x] = trace(spheres, (f32(x - w // 2) / f32(w), f32(h // 2 - np.int64(y)) / f32(w), ONE))


# == softmax
@parallel
def softmax(h, w, xs, ys):
    for row in prange(h):
        x, y, top, total = xs[row * w :], ys[row * w :], f32(-1e30), ZERO
        for j in range(w):
            top = max(top, x[j])
        for j in range(w):
            y[j] = np.exp(x[j] - top)
            total += y[j]
        for j in range(w):
            y[j] *= ONE / total


# == bitonic
@parallel
def bitonic(n, keys, ordered):
    source, target = keys.reshape(n // 65536, 64, 1024), ordered.reshape(n // 65536, 64, 1024)
    for group in prange(n // 65536):
        s = source[group].T.copy()
        for stage in range(1, 11):
            for step in range(stage - 1, -1, -1):
                for t in range(512):
                    i = 2 * t - (t & ((1 << step) - 1))
                    flip = (i >> stage & 1) << step
                    low, high = s[i + flip], s[i + (1 << step) - flip]
                    for k in range(len(low)):
                        low[k], high[k] = min(low[k], high[k]), max(low[k], high[k])
        for k in range(64):
            for i in range(1024):
                target[group, k, i] = s[i, k]


# == life
@helper
def life_cell(up, row, down, left, x, right):
    around = uint8(up[left] + up[x] + up[right] + row[left] + row[right] + down[left] + down[x] + down[right])
    return (around == 3) | ((around == 2) & (row[x] == 1))


@parallel
def life(w, h, src, dst):
    for y in prange(h):
        up, row, down, out = src[(y + h - 1) % h * w :], src[y * w :], src[(y + 1) % h * w :], dst[y * w :]
        out[0], out[w - 1] = life_cell(up, row, down, w - 1, 0, 1), life_cell(up, row, down, w - 2, w - 1, 0)
        for x in range(w - 2):
            out[x + 1] = life_cell(up, row, down, x, x + 1, x + 2)


# == montecarlo
@helper
def advance(state):
    state = uint32(state ^ (state << 13))
    state = uint32(state ^ (state >> 17))
    state = uint32(state ^ (state << 5))
    return state, f32(state >> 8) * f32(1 / 8388608) - ONE


@parallel
def montecarlo(n, draws, seeds, means):
    for i in prange(n):
        state, total = uint32(seeds[i]), ZERO
        for _ in range(draws):
            u, s = ZERO, ONE
            while s >= 1 or s == 0:
                state, u = advance(state)
                state, v = advance(state)
                s = u * u + v * v
            total += max(ZERO, u * np.sqrt(f32(-2) * np.log(s) / s))
        means[i] = total / f32(draws)


# == search
@parallel
def search(n, size, table, queries, places):
    for batch in prange(n // 32):
        low, keys, left = places[batch * 32 :], queries[batch * 32 :], size
        for i in range(32):
            low[i] = 0
        while left > 1:
            for i in range(32):
                low[i] += (table[uint32(low[i] + left // 2 - 1)] < keys[i]) * (left // 2)
            left -= left // 2
        for i in range(32):
            low[i] += table[low[i]] < keys[i]


# == median3
@helper
def sort3(a, b, c):
    return min(a, b, c), max(min(a, b), min(max(a, b), c)), max(a, b, c)


@parallel
def median3(w, h, src, dst):
    """Numba has no arrays on the stack, so this is the usual network on scalars."""
    for y in prange(h - 2):
        up, row, down, out = src[y * w :], src[(y + 1) * w :], src[(y + 2) * w :], dst[(y + 1) * w :]
        for x in range(w - 2):
            a, b = sort3(up[x], up[x + 1], up[x + 2]), sort3(row[x], row[x + 1], row[x + 2])
            c = sort3(down[x], down[x + 1], down[x + 2])
            out[x + 1] = sort3(max(a[0], b[0], c[0]), sort3(a[1], b[1], c[1])[1], min(a[2], b[2], c[2]))[1]


# == deposit
@parallel
def deposit_in_parts(parts, n, side, xs, ys, grid):
    copies = np.empty((parts, side * side), np.float32)
    for part in prange(parts):
        own = copies[part]
        own.fill(0)
        for i in range(n * part // parts, n * (part + 1) // parts):
            cx, cy = np.int32(xs[i]), np.int32(ys[i])
            fx, fy, cell = xs[i] - f32(cx), ys[i] - f32(cy), cy * side + cx
            own[cell] += (ONE - fx) * (ONE - fy)
            own[cell + 1] += fx * (ONE - fy)
            own[cell + side] += (ONE - fx) * fy
            own[cell + side + 1] += fx * fy
    grid.fill(0)
    for part in range(parts):
        for cell in range(side * side):
            grid[cell] += copies[part, cell]


def deposit(*args):
    deposit_in_parts(get_num_threads(), *args)


# == sgemm
@parallel
def sgemm(n, a, b, c):
    for i in prange(n):
        row, out = a[i * n :], c[i * n : (i + 1) * n]
        out.fill(0)
        for k in range(0, n, 4):
            b0, b1, b2, b3 = b[k * n :], b[(k + 1) * n :], b[(k + 2) * n :], b[(k + 3) * n :]
            a0, a1, a2, a3 = row[k], row[k + 1], row[k + 2], row[k + 3]
            for j in range(n):
                out[j] += a0 * b0[j] + a1 * b1[j] + a2 * b2[j] + a3 * b3[j]


# == pathfinder
@parallel
def pathfinder_row(w, step, src, dst):
    dst[0], dst[w - 1] = step[0] + min(src[0], src[1]), step[w - 1] + min(src[w - 2], src[w - 1])
    for x in prange(1, w - 1):
        dst[x] = step[x] + min(src[uint32(x - 1)], src[x], src[uint32(x + 1)])


@helper
def pathfinder(w, h, wall, src, dst):
    for x in range(w):
        src[x] = wall[x]
    for row in range(1, h):
        pathfinder_row(w, wall[row * w :], src, dst)
        src, dst = dst, src
