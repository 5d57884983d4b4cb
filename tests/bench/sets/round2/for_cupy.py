"""The host's side of cuda.cu, with the grids of isarek.ml."""

from sets.grids import along_x, blocks, over_image

resample = over_image("resample", (16, 16))


def fdtd(launch, n, steps, medium, start, *fields):
    grid = blocks(n, 32), blocks(n, 8)
    along_x("fdtd_start")(launch, n * n, start, *fields)
    for _ in range(steps):
        launch("fdtd_magnetic", grid, (32, 8), n, *fields)
        launch("fdtd_electric", grid, (32, 8), n, medium, *fields)


def knn(launch, n, *rest):
    launch("knn", (blocks(n, 128),), (128,), n, *rest)


def align(launch, pairs, *rest):
    launch("align", (int(pairs),), (128,), *rest)


def zbuffer(launch, n, side, *rest):
    along_x("zbuffer_clear")(launch, side * side, rest[-1])
    along_x("zbuffer")(launch, n, side, *rest)
