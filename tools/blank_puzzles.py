#!/usr/bin/env python3
"""Prints notebooks/puzzles/puzzles.ipynb, which is solutions.ipynb with its answers, outputs and marks taken out."""

import json
import re
from pathlib import Path

SOLUTIONS = Path(__file__).resolve().parent.parent / "notebooks" / "puzzles" / "solutions.ipynb"
ANSWER = re.compile(r"\(\* BEGIN SOLUTION \*\).*?\(\* END SOLUTION \*\)", re.DOTALL)
# It runs, so that the first check shows a trace of untouched cells.
BLANK = "() (* Your code goes here, in place of the (). *)"

if __name__ == "__main__":
    notebook = json.loads(SOLUTIONS.read_text())
    for cell in notebook["cells"]:
        cell["source"] = ANSWER.sub(BLANK, "".join(cell["source"])).splitlines(keepends=True)
        cell["metadata"] = {}
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    print(json.dumps(notebook, indent=1, ensure_ascii=False))
