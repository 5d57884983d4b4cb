"""The puzzles: each solution passes its check, and a blank or a wasteful answer fails it."""

import subprocess
import sys

import nbformat
import pytest
from conftest import ROOT

PUZZLES = ROOT / "notebooks" / "puzzles"
# Right, but over budget.
WASTEFUL = {
    "squares": "for k = 0 to 3 do let i = 4 * thread_idx_x + k in let x = a.(i) in out.(i) <- x *. x done",
    "smooth": "let at i = if i < 0 || i > 15 then 0.0 else a.(i) and i = global_idx_x in\n"
    "out.(i) <- at (i - 1) +. at i +. at (i + 1)",
    "smooth_blocks": "let at i = if i < 0 || i > 23 then 0.0 else a.(i) and i = global_idx_x in\n"
    "out.(i) <- at (i - 1) +. at i +. at (i + 1)",
    "scan": "let total = ref 0.0 in for k = 0 to thread_idx_x do total := !total +. a.(k) done;\n"
    "out.(thread_idx_x) <- !total",
    "transpose": "out.(thread_idx_x, thread_idx_y) <- a.(thread_idx_y, thread_idx_x)",
    "tiled": "let total = ref 0.0 and r = global_idx_y and c = global_idx_x in\n"
    "for k = 0 to 7 do total := !total +. a.(r, k) *. b.(k, c) done; out.(r, c) <- !total",
}


def code_cells(name):
    return [cell.source for cell in nbformat.read(PUZZLES / name, as_version=4).cells if cell.cell_type == "code"]


def attempt(isarek, cells):
    """How many puzzles are solved, and the first line of each report."""
    result = isarek("--native", input="".join(f"{cell};;\n" for cell in cells))
    return result.stdout.count("Solved."), [line for line in result.stderr.splitlines() if line[0] not in " 0123456789"]


def test_the_solutions_pass(isarek):
    assert attempt(isarek, code_cells("solutions.ipynb")) == (14, [])


def test_each_blank_fails(isarek):
    solved, reports = attempt(isarek, code_cells("puzzles.ipynb"))
    assert (solved, len(reports)) == (0, 14)
    assert all(report.startswith("Check.Failed") and report.endswith("wrong") for report in reports)


def test_budgets_refuse_the_wasteful_way(isarek):
    setup, *cells = code_cells("puzzles.ipynb")
    chosen = [setup]
    for answer, check in zip(cells[::2], cells[1::2], strict=True):
        if answer.split()[1] in WASTEFUL:
            chosen += [answer.splitlines()[0] + WASTEFUL[answer.split()[1]], check]
    solved, reports = attempt(isarek, chosen)
    assert (solved, ["over budget" in report for report in reports]) == (0, [True] * len(WASTEFUL))


def test_the_puzzles_are_the_solutions_without_their_answers():
    blanked = subprocess.check_output([sys.executable, ROOT / "tools" / "blank_puzzles.py"], text=True)
    assert (PUZZLES / "puzzles.ipynb").read_text() == blanked, "run: tools/blank_puzzles.py > puzzles.ipynb"


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/**/*.ipynb")), ids=lambda path: path.stem)
def test_code_fits_in_90_columns(path):
    cells = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    assert [line for cell in cells for line in cell.source.splitlines() if len(line) >= 90] == []
