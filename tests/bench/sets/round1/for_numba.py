"""The workloads in Numba, in the forms of openmp.c where Numba has the means. Arrays arrive flat."""

import numpy as np
from numba import float32 as f32
from numba import int32, njit, prange, uint8, uint32

parallel = njit(parallel=True, error_model="numpy")
helper = njit(error_model="numpy")


# == sobel
@parallel
def sobel(w, h, source, target):
    src, dst = source.reshape(h, w), target.reshape(h, w)
    dst[0], dst[h - 1] = 0, 0
    for y in prange(1, h - 1):
        up, row, down, out = src[y - 1], src[y], src[y + 1], dst[y]
        out[0], out[w - 1] = 0, 0
        for x in range(w - 2):
            gx = f32(int32(up[x + 2] + 2 * row[x + 2] + down[x + 2]) - int32(up[x] + 2 * row[x] + down[x]))
            gy = f32(int32(down[x] + 2 * down[x + 1] + down[x + 2]) - int32(up[x] + 2 * up[x + 1] + up[x + 2]))
            out[x + 1] = uint8(min(f32(255), f32(0.5) * np.sqrt(gx * gx + gy * gy)))


# == cell_list
@parallel
def cell_list(n, side, starts, xs, ys, zs, forces):
    for i in prange(n):
        x, y, z, fx, fy, fz = xs[i], ys[i], zs[i], f32(0), f32(0), f32(0)
        cx, cy, cz = int(x), int(y), int(z)
        for nz in range(max(0, cz - 1), min(side, cz + 2)):
            for ny in range(max(0, cy - 1), min(side, cy + 2)):
                row = (nz * side + ny) * side
                for j in range(uint32(starts[row + max(0, cx - 1)]), uint32(starts[row + min(side, cx + 2)])):
                    dx, dy, dz = x - xs[j], y - ys[j], z - zs[j]
                    square = dx * dx + dy * dy + dz * dz
                    if 0 < square < 1:
                        push = f32(1) / np.sqrt(square) - f32(1)
                        fx, fy, fz = fx + push * dx, fy + push * dy, fz + push * dz
        forces[3 * i], forces[3 * i + 1], forces[3 * i + 2] = fx, fy, fz


# == dct8
@parallel
def dct8(w, h, flat_basis, source, target):
    """Down the columns of a whole band first, and then along each tile's rows."""
    basis, src, dst = flat_basis.reshape(8, 8), source.reshape(h, w), target.reshape(h, w)
    for band in prange(h // 8):
        line = np.empty(w, np.float32)
        for v in range(8):
            line[:] = 0
            for y in range(8):
                row, weight = src[band * 8 + y], basis[v, y]
                for x in range(w):
                    line[x] += weight * row[x]
            out = dst[band * 8 + v]
            for tile in range(w // 8):
                for u in range(8):
                    total = f32(0)
                    for x in range(8):
                        total += basis[u, x] * line[tile * 8 + x]
                    out[tile * 8 + u] = total


# == fft512
@helper
def fft512_stage(stage, twiddles, old, new):
    span = 1 << stage
    for t in range(256):
        k = t & (span - 1)
        j, wr, wi = (t - k) * 2 + k, twiddles[k << (8 - stage)], twiddles[256 + (k << (8 - stage))]
        for s in range(old.shape[1]):
            ar, ai, cr, ci = old[t, s], old[t + 512, s], old[t + 256, s], old[t + 768, s]
            br, bi = wr * cr - wi * ci, wr * ci + wi * cr
            new[j, s], new[j + 512, s] = ar + br, ai + bi
            new[j + span, s], new[j + span + 512, s] = ar - br, ai - bi


@parallel
def fft512(count, twiddles, source, target):
    src, dst = source.reshape(count // 32, 32, 1024), target.reshape(count // 32, 32, 1024)
    for batch in prange(count // 32):
        work = np.empty((2, 1024, 32), np.float32)
        for s in range(32):
            for j in range(1024):
                work[0, j, s] = src[batch, s, j]
        for stage in range(9):
            fft512_stage(stage, twiddles, work[stage & 1], work[~stage & 1])
        for s in range(32):
            for j in range(1024):
                dst[batch, s, j] = work[1, j, s]


# == hough
@parallel
def hough(n, angles, radii, cosines, sines, xs, ys, votes):
    for a in prange(angles):
        row, c, s = votes[a * radii : (a + 1) * radii], cosines[a], sines[a]
        row[:] = 0
        for i in range(n):
            row[uint32(((xs[i] * c + ys[i] * s) >> 10) + radii // 2)] += 1
