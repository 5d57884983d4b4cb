#!/usr/bin/env python3
"""Gives the programs of this folder to isarek's toplevel and to OCaml's, and shows where their answers differ.

A file holds many programs, each after a line such as (*** its name ***). A phrase that is refused has no answer, so
the two must also refuse the same phrases; the words of errors and warnings are not compared.
The programs under scripts/ are run as files instead, and must print the very same bytes."""

import argparse
import difflib
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

# OCaml's toplevel prints its errors among its answers. Their further lines are indented, or quote the source.
ERROR = re.compile(r"^(Lines? \d+|Error|Exception:).*\n(([ .]|\d+ \||Hint).*\n)*", re.MULTILINE)


def programs(paths: list[Path]) -> Iterator[tuple[str, str, bool]]:
    for path in paths:
        parts = re.split(r"^\(\*\*\* (.*) \*\*\*\)\n", path.read_text(), flags=re.MULTILINE)
        for name, text in zip(parts[1::2], parts[2::2], strict=True):
            yield f"{path.stem}: {name}", text, path.parent.name == "scripts"


def run(command: list[str], text: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", timeout=60, check=False)


def lines(output: str) -> list[str]:
    return [line for line in output.splitlines() if line]


def script_agrees(isarek: str, ocaml: str, name: str, text: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder) / "main.ml"
        script.write_text(text)
        theirs, ours = (
            subprocess.run([*command, script], capture_output=True, timeout=60, check=False)
            for command in ([ocaml, "-w", "-a"], [isarek, "--native", "run"])
        )
    if theirs.stdout and (ours.stdout, ours.returncode) == (theirs.stdout, theirs.returncode):
        return True
    print(f"--- {name} (status {ours.returncode})")
    expected, found = (result.stdout.decode(errors="replace").splitlines() for result in (theirs, ours))
    print(*list(difflib.unified_diff(expected, found, n=1, lineterm=""))[2:40], sep="\n")
    print(ours.stderr.decode(errors="replace")[:1000])
    return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("isarek")
    parser.add_argument("ocaml", help="the toplevel of OCaml 5.3")
    parser.add_argument("files", nargs="*", type=Path, default=sorted(Path(__file__).parent.rglob("*.ml")))
    options = parser.parse_args()
    count = failures = 0
    for name, text, is_script in programs(options.files):
        count += 1
        if is_script:
            failures += not script_agrees(options.isarek, options.ocaml, name, text)
            continue
        theirs = run([options.ocaml, "-noinit", "-noprompt", "-no-version", "-color", "never", "-w", "-a"], text)
        expected = lines(ERROR.sub("", theirs.stdout))
        ours = run([options.isarek, "--native"], text)
        if not expected or lines(ours.stdout) != expected or ours.returncode < 0:
            failures += 1
            print(f"--- {name} (status {ours.returncode})")
            print(*list(difflib.unified_diff(expected, lines(ours.stdout), n=1, lineterm=""))[2:], sep="\n")
            print(ours.stderr[:1000])
    print(f"{count - failures} of {count} programs agree")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
