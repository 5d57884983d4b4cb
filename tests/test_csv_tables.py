"""Csv.matrix and Csv.strings, and the fast way through a large file against the general one."""

import csv
import random
from fractions import Fraction

import numpy as np
import pytest

SHOW = """let show v =
  List.iter (Printf.printf "%d ") (Vector.shape v); print_string "|"; Vector.iter (Printf.printf " %g") v;;
"""
MATRICES = {
    "a header": ("a,b\n1,2\n3,4\n", "2 2 | 1 2 3 4"),
    "integers and no header": ("1,2\n3,4\n", "2 2 | 1 2 3 4"),
    "integers that could be thousands": ("100 200\n300 400\n", "2 2 | 100 200 300 400"),
    "one row": ("1;2;3", "1 3 | 1 2 3"),
    "one column": ("7\n8\n", "2 1 | 7 8"),
    "one column of decimal commas": ("price\n1,5\n2,5\n", "2 1 | 1.5 2.5"),
    "no rows": ("a,b\n", "0 2 |"),
    "a comment above": ("# 2 by 2\n1 2\n3 4\n", "2 2 | 1 2 3 4"),
    "pandas' own names and index": (",0,1\n0,1.5,2\n1,3,4\n", "2 3 | 0 1.5 2 1 3 4"),
    "a title, gaps and a note": ("May\n\na;b;\n1,5;;\nNA;2;\n\nSource: us\n", "2 2 | 1.5 nan nan 2"),
    "a mark for each column": ("a\tb\n1.234\t1.234\n0.5\t0,5\n", "2 2 | 1.234 1234 0.5 0.5"),
    "missing at first": ("NA,1\n2,3\n", "2 2 | nan 1 2 3"),
}
STRINGS = {
    "quotes": ('x,n\n"a, ""b""\nc",1\n007,2\n,3\nNA,4\n', ['a, "b"\nc', "007", "", "NA"]),
    "rows as for the numbers": ("x,n\na,1\n,\nb,2\nTotal,3\n\nSource: us\n", ["a", "b"]),
    "one column": ("x\nAnn Lee\n007\nX\n#ff0000\nTotal\n", ["Ann Lee", "007", "X", "#ff0000", "Total"]),
    "no numbers": ("k,x\na,b\nc,x\nd: e,f\ng,\n", ["b", "x", "f", ""]),
    "an address in the last row": ("k,x,n\na,b,1\nhttp://c,d,\n", ["b", "d"]),
}


def test_matrices(isarek):
    for number, (text, _) in enumerate(MATRICES.values()):
        (isarek.folder / f"{number}.csv").write_text(text)
    calls = (f'show (Csv.matrix Float64 "{number}.csv"); print_newline ()' for number in range(len(MATRICES)))
    found = isarek.output(SHOW + ";".join(calls)).splitlines()
    assert dict(zip(MATRICES, found, strict=True)) == {name: shown for name, (_, shown) in MATRICES.items()}


def test_strings(isarek):
    for number, (text, _) in enumerate(STRINGS.values()):
        (isarek.folder / f"{number}.csv").write_text(text)
    calls = (
        f'Array.iter (Printf.printf "%s|") (Csv.strings "{n}.csv" "x"); print_char \'@\'' for n in range(len(STRINGS))
    )
    found = [part.split("|")[:-1] for part in isarek.run(";".join(calls)).stdout.split("@")[:-1]]
    assert dict(zip(STRINGS, found, strict=True)) == {name: cells for name, (_, cells) in STRINGS.items()}


@pytest.mark.parametrize(
    ("text", "call", "message"),
    [
        (b"a,b\n1,x\n", 'Csv.matrix Int32 "a.csv"', 'row 2, column "b": "x" is not a number'),
        (b"id,0.5\n1,2\n", 'Csv.matrix Float32 "a.csv"', "give ~header:true"),
        (b"1,2,\n" * 300 + b"1,2,3\n", 'Csv.matrix Int32 "a.csv"', "row 301 fills 3 cells"),
        (b"0,1\n1.5,2.5\n", 'Csv.matrix Float32 "a.csv"', "the first row counts from 0"),
        (b"1,2O\n3,4\n", 'Csv.matrix Int32 "a.csv"', "was left out as the header"),
        (b"x\nZ\xfcrich\n", 'Csv.strings "a.csv" "x"', "~encoding"),
    ],
)
def test_doubts_are_named(isarek, text, call, message):
    (isarek.folder / "a.csv").write_bytes(text)
    assert message in isarek.run(f"try ignore ({call}) with Failure m -> prerr_string m").stderr


def nearest(text, dtype):
    guess = dtype(text)
    neighbours = (guess, np.nextafter(guess, dtype(np.inf)), np.nextafter(guess, dtype(-np.inf)))
    return min(neighbours, key=lambda x: abs(Fraction(float(x)) - Fraction(text)))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_numbers_beside_a_tie_round_once(isarek, dtype):
    """Each is the middle of two floats, cut to a number of digits."""
    values = (10 ** np.random.default_rng(1).uniform(-12, 20, 1500)).astype(dtype)
    middles = (values.astype(np.longdouble) + np.nextafter(values, dtype(np.inf))) / 2
    cells = [np.format_float_scientific(x, 14 + i % 6, unique=False) for i, x in enumerate(middles)]
    (isarek.folder / "a.csv").write_text("\n".join(["x", *cells]))
    isarek.output(f'Npy.save "a.npy" (Csv.column {dtype.__name__.title()} "a.csv" "x")')
    assert np.load(isarek.folder / "a.npy").tolist() == [nearest(cell, dtype) for cell in cells]


ODD_ROWS = [
    "",
    "# a, comment",
    ",,",
    " b , 1 , 2 ",
    '5" nail,1,2',
    '"c" ,1,2',
    "d,1",
    "Total,1,2",
    "e: f,1,2",
    "g,1,2\r",
]
# Lines within this cell look like rows to a thread that starts among them.
ODD_ROWS += ['"' + "h,1,2\n" * 3000 + '",1,2']


def test_a_large_file_reads_alike_on_the_fast_way_and_off_it(isarek):
    """With ~encoding there is no fast way. The odd rows, and the note below them, call for a survey."""
    pick = random.Random(1)
    names = ["a", '"b, ""c"""', '"two\nlines"', "é", '""', '" d "', "2024-01-01T12:00"]
    rows = [f"{pick.choice(names)},{i % 900 + 1}.125,{pick.choice([i, -i / 7, '', 'NA'])}" for i in range(5000)] * 12
    for row in ODD_ROWS:
        rows.insert(pick.randrange(300, 5000), row)
    rows[-4000::100] = [ODD_ROWS[-1]] * 40
    (isarek.folder / "a.csv").write_text("\r\n".join(["k,x,y", *rows, "", "Source: us"]))
    result = isarek.run("""
        let read encoding =
          let column name = Csv.column ?encoding Float64 "a.csv" name in
          (Csv.strings ?encoding "a.csv" "k", column "x", column "y")
        let (k, x, y) as fast = read None
        let () = Printf.printf "%b %d" (compare fast (read (Some "UTF-8")) = 0) (Array.length k); Npy.save "x.npy" x""")
    with open(isarek.folder / "a.csv", newline="") as file:
        expected = [
            float(row[1]) for row in list(csv.reader(file))[1:] if len(row) > 1 and row[1] and "#" not in row[0]
        ]
    assert result.stdout == f"true {len(expected)}", result.stderr
    assert np.load(isarek.folder / "x.npy").tolist() == expected


def test_an_error_far_down_names_its_row(isarek):
    (isarek.folder / "a.csv").write_text("x y\n" + " 1 \t2\n" * 300_000 + "3 four\n5 6\n")
    assert "row 300002" in isarek.error('Csv.matrix Int32 "a.csv"')
