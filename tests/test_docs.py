"""Runs the ```ocaml examples of README.md and docs/*.md: a page's blocks in order, piped into one session.

The blocks that follow an example say what it does:

    ```output     what the REPL prints, answers included
    ```error      part of what it reports on failing
    ```warning    the same, where it succeeds

White space compares loosely, `...` stands for any text, and cell numbers are ignored. An example with no error or
warning block must report nothing. A fence with a second word, such as ```ocaml fragment, is not run.

It also checks the links, the generated page and the picture.
"""

import re
import subprocess
import sys

import pytest
from conftest import ROOT
from PIL import Image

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


README = ROOT / "README.md"
PAGES = [README, *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", [page for page in PAGES if examples_of(page)], ids=lambda page: page.name)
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


def links_of(page):
    """Each relative link, as a path and an anchor that may be empty."""
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text()))
    links = [link.partition("#") for link in re.findall(r"\]\(([^)]+)\)", prose) if "://" not in link]
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in links]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_resolve():
    broken = [
        f"{page.name}: {path.name} {anchor}"
        for page in PAGES
        for path, anchor in links_of(page)
        if not path.exists() or (anchor and anchor not in anchors_of(path))
    ]
    assert not broken


def test_readme_lists_every_page():
    assert {page.resolve() for page in PAGES[1:]} <= {path for path, _ in links_of(README)}


def test_readme_shows_the_picture_that_its_cell_draws(isarek):
    drawn = isarek.folder / isarek.output(examples_of(README)[0]["code"]).strip()
    with Image.open(drawn) as picture, Image.open(ROOT / "docs" / "mandelbrot.png") as shown:
        assert picture.convert("RGB").tobytes() == shown.convert("RGB").tobytes()


def test_library_page_is_current(isarek):
    written = subprocess.check_output([sys.executable, ROOT / "tools" / "library_page.py", isarek.path], timeout=60)
    page = (ROOT / "docs" / "library.md").read_text()
    assert page == written.decode(), "run: tools/library_page.py build/isarek > docs/library.md"
