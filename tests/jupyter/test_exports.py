"""A lesson that is exported as a script runs as it does in a notebook."""

import re

import jupytext
import nbformat
import pytest
from conftest import ROOT
from nbconvert import ScriptExporter

LESSONS = sorted(ROOT.glob("notebooks/*.ipynb"))
EXPORTERS = {
    "nbconvert": lambda notebook: ScriptExporter().from_notebook_node(notebook)[0],
    "jupytext": lambda notebook: jupytext.writes(notebook, fmt="ml:percent"),
    "jupytext-light": lambda notebook: jupytext.writes(notebook, fmt="ml:light"),
}


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_no_cell_of_a_lesson_fails_or_runs_into_the_one_before(path):
    """With test_notebooks.py, which runs the cells, this is all that a script needs."""
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "code":
            assert re.match(r"(\(\*.*?\*\)\s*)*(let|type|module|exception|open|#)\b", cell.source, re.DOTALL)
            assert "raises-exception" not in cell.metadata.get("tags", [])


@pytest.mark.parametrize("exporter", EXPORTERS)
def test_the_lesson_on_bugs_runs_to_its_end(isarek, exporter):
    (path,) = ROOT.glob("notebooks/*finding-bugs.ipynb")
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell('let () = print_string "the end ∎"'))
    assert isarek.output(EXPORTERS[exporter](notebook)).endswith("the end ∎")
