"""The host's side of cuda.cu, with the grids of isarek.ml."""

from numpy import int32 as i32
from sets.grids import along_x, blocks, over_image

disparity = over_image("disparity", (16, 16))
mri = along_x("mri")


def layernorm(launch, rows, *rest):
    launch("layernorm", (int(rows),), (256,), *rest)


def gemv(launch, rows, *rest):
    launch("gemv", (blocks(32 * rows, 256),), (256,), rows, *rest)


def convolution(launch, channels, side, *rest):
    launch("convolution", (blocks(channels * side * side, 256),), (256,), channels, side, *rest)


def elimination(launch, n, start, a):
    along_x("elimination_start")(launch, n * n, start, a)
    grid = (blocks(n, 32), blocks(n, 8))
    for k in range(n - 1):
        launch("elimination", grid, (32, 8), n, i32(k), a)


def crc(launch, n, *rest):
    launch("crc", (blocks(n, 128),), (128,), n, *rest)


def hotspot(launch, n, *rest):
    launch("hotspot", (blocks(n, 16),) * 2, (16, 16), n, *rest)


def embedding(launch, bags, width, *rest):
    launch("embedding", (blocks(bags * width, 256),), (256,), bags, width, *rest)


def argmax(launch, rows, *rest):
    launch("argmax", (blocks(rows, 128),), (128,), rows, *rest)


def upsample(launch, w, h, *rest):
    launch("upsample", (blocks(2 * w, 32), blocks(2 * h, 8)), (32, 8), w, h, *rest)


def distances(launch, n, *rest):
    launch("distances", (blocks(n, 16),) * 2, (16, 16), n, *rest)
