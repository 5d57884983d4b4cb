"""The host's side of cuda.cu, with the grids of isarek.ml."""

from numpy import int32 as i32
from sets.grids import along_x, blocks, over_image

derivative = along_x("derivative")
dilate = over_image("dilate")
ellpack = along_x("ellpack")
advect = over_image("advect")
poisson = over_image("poisson")


def pagerank(launch, n, *rest):
    along_x("clear")(launch, n, rest[-1])
    along_x("push")(launch, n, *rest)


def im2col(launch, channels, side, *rest):
    launch("im2col", (blocks(channels * side * side, 256),), (256,), channels, side, *rest)


def neighbours(launch, n, *rest):
    launch("neighbours", (blocks(n, 128),), (128,), n, *rest)


def centroids(launch, n, dimensions, labels, points, sums):
    along_x("clear")(launch, i32(sums.size), sums)
    launch("centroids", (blocks(n * dimensions, 256),), (256,), n, dimensions, labels, points, sums)


def odd_even(launch, rows, *rest):
    launch("odd_even", (int(rows),), (64,), *rest)
