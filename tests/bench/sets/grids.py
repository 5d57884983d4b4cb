"""The usual grids of CUDA launches, for each set's for_cupy.py."""


def blocks(n, size):
    return (int(n) + size - 1) // size


def along_x(name):
    """A thread for each of n items, where n is the first argument."""
    return lambda launch, n, *rest: launch(name, (blocks(n, 256),), (256,), n, *rest)


def over_image(name, block=(32, 8)):
    return lambda launch, w, h, *rest: launch(name, (blocks(w, block[0]), blocks(h, block[1])), block, w, h, *rest)
