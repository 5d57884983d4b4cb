"""The host's side of cuda.cu, with the grids of isarek.ml. `launch(name, grid, block, *args)` does not wait."""

import numpy as np
from sets.grids import along_x, blocks, over_image

spmv, kmeans, montecarlo, search = map(along_x, ["spmv", "kmeans", "montecarlo", "search"])
lbm, conv7, life, median3 = map(over_image, ["lbm", "conv7", "life", "median3"])
raytrace = over_image("raytrace", (16, 16))


def bfs(launch, n, starts, edges, frontier, following, count, depth):
    along_x("bfs_start")(launch, n, frontier, depth)
    size, level = 1, 1
    while size:
        count.fill(0)
        along_x("bfs_step")(launch, np.int32(size), np.int32(level), starts, edges, frontier, following, count, depth)
        size, level, frontier, following = count.item(), level + 1, following, frontier


def stencil3d(launch, n, a, b):
    launch("stencil3d", (blocks(n, 32), blocks(n, 4), blocks(n, 2)), (32, 4, 2), n, a, b)


def softmax(launch, h, w, x, y):
    launch("softmax", (int(h),), (256,), w, x, y)


def bitonic(launch, n, keys, ordered):
    launch("bitonic", (blocks(n, 1024),), (512,), keys, ordered)


def deposit(launch, n, side, xs, ys, grid):
    along_x("deposit_clear")(launch, side * side, grid)
    along_x("deposit")(launch, n, side, xs, ys, grid)


def sgemm(launch, n, a, b, c):
    launch("sgemm", (blocks(n, 64), blocks(n, 64)), (16, 16), n, a, b, c)


def pathfinder(launch, w, h, wall, spare, costs):
    grid, src, dst = (blocks(w, 256),), costs, spare
    for row in np.arange(h, dtype=np.int32):
        launch("pathfinder", grid, (256,), w, row, wall, src, dst)
        src, dst = dst, src
