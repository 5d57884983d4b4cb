"""Runs the ```ocaml examples of README.md and docs/*.md: a page's blocks in order, piped into one session.

The blocks that follow an example say what it does:

    ```output     what the REPL prints, answers included
    ```error      part of what it reports on failing
    ```warning    the same, where it succeeds

White space compares loosely, `...` stands for any text, and cell numbers are ignored. An example with no error or
warning block must report nothing. A fence with a second word, such as ```ocaml fragment, is not run.
"""

import re

import pytest
from conftest import ROOT

FENCE = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
MARK = "<end of example>"


def examples_of(page):
    examples = []
    for kind, body in FENCE.findall(page.read_text()):
        if kind == "ocaml":
            examples.append({"code": body})
        elif kind in ("output", "error", "warning"):
            examples[-1][kind] = body
    return examples


def as_cells(example):
    code = example["code"].rstrip().removesuffix(";;")
    return f'{code}\n;;\nlet () = print_string "{MARK}"; prerr_string "{MARK}";;\n'


def normalised(text):
    return " ".join(re.sub(r"\bcell \d+", "cell", text).split())


def pattern_of(expected):
    return ".*".join(re.escape(part.strip()) for part in normalised(expected).split("..."))


PAGES = [page for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))] if examples_of(page)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_do_what_the_page_says(isarek, page):
    examples = examples_of(page)
    result = isarek("--native", input="".join(map(as_cells, examples)), timeout=300)
    outputs, reports = result.stdout.split(MARK)[:-1], result.stderr.split(MARK)[:-1]
    assert len(outputs) == len(reports) == len(examples), result.stderr

    for example, output, report in zip(examples, outputs, reports, strict=True):
        context = f"\n{example['code']}\nprinted:\n{output}\nand reported:\n{report}"
        if expected_report := example.get("error") or example.get("warning"):
            assert re.search(pattern_of(expected_report), normalised(report)), context
        else:
            assert not [line for line in report.splitlines() if "░" not in line], context  # progress bars aside
        if "output" in example:
            assert re.fullmatch(pattern_of(example["output"]), normalised(output)), context
    assert result.returncode == (1 if any("error" in example for example in examples) else 0)
