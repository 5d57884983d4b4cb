"""The host's side of cuda.cu, with the grids of isarek.ml."""

from sets.grids import along_x, blocks, over_image

bilateral = over_image("bilateral", (16, 16))
chacha = along_x("chacha")


def wavelet(launch, w, h, *rest):
    launch("wavelet", (blocks(w // 2, 64), blocks(h, 4)), (64, 4), w, h, *rest)


def binomial(launch, n, *rest):
    launch("binomial", (int(n),), (256,), *rest)


def components(launch, n, m, tails, heads, labels, following):
    along_x("components_start")(launch, n, labels, following)
    along_x("components")(launch, m, tails, heads, labels, following)
