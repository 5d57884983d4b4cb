"""An assignment, with the puzzles in it, that nbgrader releases and marks, configured as docs/teaching.md says."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from conftest import ROOT
from nbgrader.api import Gradebook

SOLUTION = """let%kernel double (v : int32 vector) =
  (* BEGIN SOLUTION *)
  let i = get_global_id 0 in v.(i) <- 2 * v.(i)
  (* END SOLUTION *)"""
HOST_SOLUTION = """let half (n : int) : int =
  (* BEGIN SOLUTION *)
  n / 2
  (* END SOLUTION *)"""
# In each, some answers come before the phrase that may fail.
TESTS = {
    "kernel": "let v = Vector.of_list Int32 [3l]\nlet () = double ~threads:1 v\nlet () = assert (v.(0) = 6l)",
    "host": "let n = 8;;\nn + 1;;\nassert (half n = 4);;\nlet passed = true",
    "fill": "let v = Vector.create Int32 2\nlet () = fill v; Check.equal ~expected:(Vector.of_list Int32 [1l; 1l]) v",
}
# Its kernel is checked when it is called, so the warnings about its style come in the test cell.
FILL = """let fill (v : int32 vector) : unit =
  (* BEGIN SOLUTION *)
  Vector.fill v 1l
  (* END SOLUTION *)"""
UNTIDY = "let%kernel k (v : int32 vector) = let spare = 1 in v.(global_idx_x) <- 1 in k ~threads:2 v"
RACY = "let%kernel k (v : int32 vector) = v.(global_idx_x) <- max 1 v.(0) in k ~threads:2 v"
PUZZLES = nbformat.read(ROOT / "notebooks" / "puzzles" / "solutions.ipynb", as_version=4).cells
BODIES = [cell.source.partition("\n")[2] for cell in PUZZLES if "BEGIN SOLUTION" in cell.source]
# Without its barriers, a puzzle's solution races. These are the others.
UNHARMED = sum("barrier" not in body for body in BODIES)
# What each student writes in place of the stubs, and the marks that this deserves. Stubs past the last answer stay.
STUDENTS = {
    "blank": ([], 0),
    "wrong": (["v.(0) <- 5", "n / 4", "v.(0) <- 1l", *(body.replace("<-", "<- 1.0 +.") for body in BODIES[:6])], 0),
    "racy": (["v.(0) <- 5", "n +. 1.", RACY, *(body.replace("barrier ()", "()") for body in BODIES)], UNHARMED),
    "right": (["v.(0) <- v.(0) + v.(0)", "n asr 1", UNTIDY, *BODIES], 3 + len(BODIES)),
}


def cell(source, name, **roles):
    marks = {"schema_version": 3, "grade_id": name, "grade": False, "solution": False, "locked": False} | roles
    return nbformat.v4.new_code_cell(source, metadata={"nbgrader": marks})


def write(notebook, path):
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)


@pytest.mark.usefixtures("_kernelspec")
def test_only_right_answers_get_marks(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")  # nbgrader runs alembic

    def nbgrader(*arguments):
        subprocess.run([sys.executable, "-m", "nbgrader", *arguments], cwd=tmp_path, check=True, timeout=120)

    manual = (ROOT / "docs" / "teaching.md").read_text()
    (tmp_path / "nbgrader_config.py").write_text(re.search(r"```python\n(c.ClearSolutions.*?)```", manual, re.S)[1])
    cells = [
        cell(SOLUTION, "double", solution=True),
        cell(TESTS["kernel"], "kernel", grade=True, locked=True, points=1),
        cell(HOST_SOLUTION, "half", solution=True),
        cell(TESTS["host"], "host", grade=True, locked=True, points=1),
        cell(FILL, "fill", solution=True),
        cell(TESTS["fill"], "filled", grade=True, locked=True, points=1),
        *PUZZLES,
    ]
    metadata = {"kernelspec": {"name": "isarek", "display_name": "isarek", "language": "ocaml"}}
    write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), tmp_path / "source/one/work.ipynb")
    nbgrader("generate_assignment", "one")

    for student, (answers, _) in STUDENTS.items():
        notebook = nbformat.read(tmp_path / "release/one/work.ipynb", as_version=4)
        stubs = [cell for cell in notebook.cells if "YOUR CODE HERE" in cell.source]
        for stub, answer in zip(stubs, answers, strict=False):
            stub.source = f"{stub.source.splitlines()[0]}\n  {answer}"
        write(notebook, tmp_path / f"submitted/{student}/one/work.ipynb")
    nbgrader("autograde", "one")

    with Gradebook(f"sqlite:///{tmp_path}/gradebook.db") as gradebook:
        marks = {student: gradebook.find_submission("one", student).score for student in STUDENTS}
    assert marks == {student: deserved for student, (_, deserved) in STUDENTS.items()}
