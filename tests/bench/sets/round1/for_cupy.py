"""The host's side of cuda.cu, with the grids of isarek.ml."""

from sets.grids import along_x, blocks, over_image

sobel = over_image("sobel", (16, 16))


def cell_list(launch, n, *rest):
    launch("cell_list", (blocks(n, 128),), (128,), n, *rest)


def dct8(launch, w, h, *rest):
    launch("dct8", (blocks(w, 128), blocks(h, 64)), (16, 8), w, h, *rest)


def fft512(launch, count, *rest):
    launch("fft512", (int(count),), (256,), *rest)


def hough(launch, n, angles, radii, *rest):
    along_x("hough_clear")(launch, angles * radii, rest[-1])
    along_x("hough")(launch, n, angles, radii, *rest)
