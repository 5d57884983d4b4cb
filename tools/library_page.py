#!/usr/bin/env python3
"""Prints docs/library.md, from what `#show` says: tools/library_page.py build/isarek > docs/library.md"""

import re
import subprocess
import sys
import textwrap
from pathlib import Path

LIBRARY = Path(__file__).resolve().parent.parent / "core" / "library"
# Each of isarek's own modules, and the page that explains it.
GUIDES = {
    "Vector": "vectors.md",
    "Device": "devices.md",
    "Execute": "launches.md#launching",
    "Transfer": "coming-from.md#sareks-host-api",
    "Kernel": "checking.md",
    "Check": "teaching.md#checks",
    "Parallel": "parallel.md",
    "Fft": "parallel.md#fourier-transforms",
    "Bench": "parallel.md#timing",
    "Display": "data.md",
    "Ui": "notebooks.md#sliders",
    "Npy": "files.md#numpy",
    "Npz": "files.md#archives",
    "Image": "files.md#pictures",
    "Png": "files.md#pictures",
    "Csv": "files.md#csv",
    "Rand": "maths.md#random-numbers",
}
# The kernel compiler's own routines, and what Map and Set are made of.
INTERNAL = {"Maths", "Ordered_trees"}
MARK = "<end of answer>"

OPENING = """\
# Library reference

<!-- Written by tools/library_page.py. To change an entry, edit its row or comment in core/library. -->

In a session, `#show Vector` lists a module and `#show Vector.create` describes a name, as Shift-Tab does in a notebook.
The functions that only kernels have are in [kernels.md](kernels.md).

A few type variables stand for a choice of types, made anew at each place:

| In a type | Means |
|---|---|
| `'size` | An int, or a tuple of up to six (three for a launch) |
| `'integer` | An `int`, `int32` or `int64` |
| `'code` | A function, which is read by the [kernel's rules](kernels.md#helpers-and-captures) |
| `'extent`, `'filled` | A size, giving a new vector; or a vector, giving `unit` |
"""


def show(binary: str, names: list[str]) -> list[str]:
    cells = "".join(f'#show {name};;\nlet () = print_string "{MARK}";;\n' for name in names)
    answers = subprocess.run([binary, "--native"], input=cells, capture_output=True, encoding="utf-8", check=True)
    return answers.stdout.split(MARK)[:-1]


def row(answer: str) -> str:
    """The type's further lines are indented, and the description's are not."""
    entry = re.fullmatch(r"val (\S+) :(.*?)\n(\S.*)", answer, re.DOTALL)
    if not entry:
        sys.exit(f"no description: {answer}")
    name, signature, description = (" ".join(part.split()).replace("|", r"\|") for part in entry.groups())
    description = re.sub(r"[*<~\[]", r"\\\g<0>", description)
    return f"| `{name}` | `{signature}` | {description} |"


def section(binary: str, module: str) -> str:
    names = re.findall(r"^ +val (\S+)", show(binary, [module])[0], re.MULTILINE)
    rows = "\n".join(map(row, show(binary, [f"{module}.{name}" for name in names])))
    guide = f"[{GUIDES[module].partition('#')[0]}]({GUIDES[module]})"
    return f"## {module}\n\nSee also {guide}.\n\n| Name | Type | Description |\n|---|---|---|\n{rows}\n"


def standard_modules() -> str:
    sources = "".join(path.read_text() for path in LIBRARY.rglob("*.c"))
    modules = set(re.findall(r'LibraryModule[^;{]*\{\s*"(\w+)"', sources)) - set(GUIDES) - INTERNAL
    listing = textwrap.fill(", ".join(f"`{module}`" for module in sorted(modules)) + ".", 120)
    return (
        "## The standard modules\n\n"
        "These have the everyday parts of OCaml's; [language.md](language.md#the-standard-library) has notes on them."
        f"\n\n{listing}"
    )


if __name__ == "__main__":
    print(OPENING, *(section(sys.argv[1], module) for module in GUIDES), standard_modules(), sep="\n")
