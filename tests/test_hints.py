"""The kernel checker's hints lead to code that compiles. hints.txt has a mistake for each, and the mistake mended."""

import re
from pathlib import Path

PRELUDE = """
type point = { mutable x : int32; y : int32 } [@@sarek.type]
type holder = { count : int }
let steps = [| 1; 2 |] and floats = [| 1.0 |] and rows = [| [| 1 |] |] and items = [1; 2] and side = 100_000
let large = 1 lsl 40 and words = [| 0xFFFFFFFF |] and named = [| ("a", 1) |] and host_ref = ref 0
let f a = a + 1 and g a = a and add a b = a + b
let data = Vector.create Int32 32 and reals = Vector.create Float32 32
let%kernel other () = ()
;;
"""
KERNEL = "let%kernel k (v : int32 vector) (out : float32 vector) (i : int32) (n : int32) (x : int32) (r : float32) = "
CASE = re.compile(r"^- (.*)\n\+ (.*)", re.MULTILINE)
CASES = CASE.findall((Path(__file__).parent / "hints.txt").read_text().replace("\n    ", " "))


def reports(isarek, cells):
    """What each cell writes to stderr."""
    phrases = (cell.removeprefix("top: ") if cell.startswith("top: ") else KERNEL + cell for cell in cells)
    code = "".join(f'let () = prerr_endline "<cell>";;\n{phrase};;\n' for phrase in phrases)
    return isarek("--interpreter", input=PRELUDE + code).stderr.split("<cell>\n")[1:]


def test_each_mistake_gets_the_hint_that_mends_it(isarek):
    unhinted = []
    for (mistake, mended), report in zip(CASES, reports(isarek, [case[0] for case in CASES]), strict=True):
        hints = " ".join(re.findall(r"= (?:hint|note): (.*)", report))
        pieces = mended.split("`")[1::2]
        if not pieces or any(piece not in hints for piece in pieces):
            unhinted.append(f"{mistake}\n{report}")
    assert not unhinted, "\n".join(unhinted)


def test_each_hint_compiles(isarek):
    cells = [case[1].replace("`", "") for case in CASES]
    refused = [f"{cell}\n{report}" for cell, report in zip(cells, reports(isarek, cells), strict=True) if report]
    assert not refused, "\n".join(refused)
