"""The host's side of cuda.cu, with the grids of isarek.ml."""

import numpy as np
from sets.grids import along_x, blocks

grep = along_x("grep")


def floyd(launch, n, steps, weights, paths):
    along_x("floyd_start")(launch, n * n, weights, paths)
    for k in np.arange(steps, dtype=np.int32):
        launch("floyd", (blocks(n, 32), blocks(n, 8)), (32, 8), n, k, paths)


def attention(launch, n, *rest):
    launch("attention", (blocks(n, 128),), (128,), n, *rest)


def backproject(launch, n, *rest):
    launch("backproject", (blocks(n, 16), blocks(n, 16)), (16, 16), n, *rest)


def pool(launch, planes, height, width, source, out):
    launch("pool", (blocks(out.size, 256),), (256,), planes, height, width, source, out)
