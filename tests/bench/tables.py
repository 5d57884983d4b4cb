"""Reading ten columns of a CSV file, beside pandas: by a call for each, and as one matrix."""

from functools import partial

import numpy as np
from peers import Isarek, best_of, clock

NAMES = [f"c{k}" for k in range(10)]
BLOCK_ROWS = 20_000  # the file repeats these
SHORT, FULL = "%.6f", "%.17g"  # how the numbers are written


def write_table(megabytes, form):
    """Gives the numbers of one block, and the count of blocks."""
    lines = "".join(
        ",".join(form % x for x in row) + "\n" for row in np.random.default_rng(1).normal(0, 30, (BLOCK_ROWS, 10))
    )
    blocks = round(megabytes * 1e6 / len(lines))
    with open("table.csv", "w") as file:
        file.writelines([",".join(NAMES) + "\n", *[lines] * blocks])
    return np.loadtxt(lines.splitlines(), delimiter=","), blocks


def check(found, block, blocks):
    """pandas does not round exactly, unless it is asked to."""
    if len(found) != blocks * BLOCK_ROWS or not all(
        np.allclose(part, block, 1e-12) for part in np.split(found, blocks)
    ):
        raise ValueError("the numbers differ from those written")


def read_csv(peer, seconds, call, megabytes, form):
    written = write_table(megabytes, form)
    if isinstance(peer, Isarek):
        peer.ask(f"""let names = Csv.names "table.csv"
            let once () = ignore ({call})
            let () = List.iteri (fun k v -> Npy.save (Printf.sprintf "output%d.npy" k) v) ({call})""")
        outputs = [np.load(f"output{k}.npy", "r") for k in range(len(NAMES) if "column" in call else 1)]
        check(np.column_stack(outputs), *written)
        timer = peer.time
    else:
        read = partial(peer.pandas.read_csv, "table.csv", usecols=NAMES)
        check(read().to_numpy(), *written)
        timer = partial(clock, read)
    while True:
        yield best_of(timer, seconds)


COLUMNS = partial(read_csv, call='List.map (Csv.column Float64 "table.csv") names')
MATRIX = partial(read_csv, call='[Csv.matrix Float64 "table.csv"]')
MEASURES = {
    "csv_columns": partial(COLUMNS, megabytes=100, form=SHORT),
    "csv_columns_17_digits": partial(COLUMNS, megabytes=100, form=FULL),
    "csv_matrix": partial(MATRIX, megabytes=100, form=SHORT),
}
