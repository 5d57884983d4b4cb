"""Copies of views, and library calls on them, each beside the same in NumPy or CuPy."""

from workload import Argument, Rng, Workload, floats


def one_matrix(rng: Rng, n: int) -> list[Argument]:
    return [floats(rng, (n, n))]


def matrix_and_row(rng: Rng, n: int) -> list[Argument]:
    return [floats(rng, (n, n)), floats(rng, n)]


def on_matrix(ocaml, numpy, make=one_matrix):
    return Workload(make, 4096, 8192, ocaml=ocaml, numpy=numpy)


WORKLOADS = {
    "copy_transposed": on_matrix("Vector.copy (Vector.transpose x)", lambda xp, x: xp.ascontiguousarray(x.T)),
    "copy_alternate": on_matrix(
        "Vector.copy (Vector.slice ~axis:1 ~step:2 x 0 (Vector.dim x 1 / 2))", lambda xp, x: x[:, ::2].copy()
    ),
    "concat_columns": on_matrix("Vector.concat ~axis:1 [x; x]", lambda xp, x: xp.concatenate([x, x], 1)),
    "map_shifted_rows": on_matrix(
        "let rows from = Vector.slice x from (Vector.dim x 0 - 1) in Parallel.map2 (-.) (rows 1) (rows 0)",
        lambda xp, x: x[1:] - x[:-1],
    ),
    "map_shifted_columns": on_matrix(
        "let part from = Vector.slice ~axis:1 x from (Vector.dim x 1 - 1) in Parallel.map2 (-.) (part 1) (part 0)",
        lambda xp, x: x[:, 1:] - x[:, :-1],
    ),
    "map_broadcast": on_matrix(
        "Parallel.map2 (+.) x (Vector.broadcast y (Vector.shape x))", lambda xp, x, y: x + y, matrix_and_row
    ),
}
