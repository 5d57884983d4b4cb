"""Runs tests/programs/FOLDER/NAME.ml, each of which ends in comments that hold what it should do.

    (* stdout {|        (* error {|                  (* warning {|
    the exact output    fragments of the errors,     the same, for warnings
    |} *)               one a line; it exits 1       and notes
                        |} *)                        |} *)

A program declares all of its stderr: each report there needs a fragment of its own, so one that comes twice is listed
twice, and a program with neither block must leave stderr empty.

host/ runs once with `isarek run`; toplevel/ is piped into `isarek`, and white space compares loosely;
races/ runs on the Interpreter; any other folder runs on every device, and on Native also without drafts.
"""

import re
from pathlib import Path

import pytest
from conftest import BACKENDS

pytestmark = pytest.mark.programs

PROGRAMS = Path(__file__).parent / "programs"
DEVICES_OF_FOLDER = {"host": ["native"], "toplevel": ["native"], "races": ["interpreter"]}
EXPECTATION = re.compile(rb"\(\* (stdout|error|warning) \{\|\n(.*?)\|\} \*\)\n?", re.DOTALL)
# The lines that go on a report start with a space, or with the number of a source line.
REPORT_START = re.compile(r"^(?=\S)(?!\d+ +\|)", re.MULTILINE)
# Whether a task lasts long enough to show its progress depends on the machine.
PROGRESS = re.compile(r"^.* [█░]+ \d+%\n", re.MULTILINE)


def mismatches(stderr, expected):
    """The reports that no fragment accounts for, and the fragments that no report of their sort holds."""
    reports = [report for report in REPORT_START.split(PROGRESS.sub("", stderr)) if report]
    found = []
    for block in ("error", "warning"):
        own = [report for report in reports if report.startswith(("Warning:", "Note:")) == (block == "warning")]
        unclaimed = expected.get(block, "").splitlines()
        found += [f"no {block} holds: {part}" for part in unclaimed if not any(part in report for report in own)]
        for report in own:
            claimed = next((part for part in unclaimed if part and part in report), None)
            if claimed is None:
                found.append(f"undeclared {block}: {report}")
            else:
                unclaimed.remove(claimed)
    return found


def test_every_report_must_be_declared():
    warning, error = "Warning: x is unused\n  |\n10 | let x\n", "Type error: no y\n  = hint: try x\n"
    assert mismatches(warning + error, {"warning": "unused\n", "error": "no y\ntry x\n"}) == []
    assert mismatches("Note: z\n", {}) == ["undeclared warning: Note: z\n"]
    assert mismatches(warning + error, {"error": "x\n"}) == [f"undeclared warning: {warning}"]
    assert mismatches(warning * 2, {"warning": "unused\n"}) == [f"undeclared warning: {warning}"]
    assert mismatches("", {"error": "no y\n"}) == ["no error holds: no y"]


def cases():
    for program in sorted(PROGRAMS.rglob("*.ml")):
        name = program.relative_to(PROGRAMS)
        for backend in DEVICES_OF_FOLDER.get(name.parts[0], BACKENDS):
            yield pytest.param(name, backend, False, id=f"{name.with_suffix('')}-{backend}")
        if name.parts[0] not in DEVICES_OF_FOLDER:
            yield pytest.param(name, "native", True, id=f"{name.with_suffix('')}-native-optimised")


@pytest.mark.parametrize(("name", "backend", "is_optimised"), list(cases()))
def test_program(isarek, name, backend, is_optimised):
    isarek.require(backend)
    text = (PROGRAMS / name).read_bytes()
    expected = {kind.decode(): body.decode(errors="replace") for kind, body in EXPECTATION.findall(text)}
    assert expected, "the program expects nothing"
    # An error shows source lines, so the expectations must not be among them.
    code = EXPECTATION.sub(b"", text)

    if name.parts[0] == "toplevel":
        result = isarek(f"--{backend}", input=code.decode())
        assert result.stdout.split() == expected.get("stdout", "").split(), result.stderr
    else:
        result = isarek.run(code, backend, env={"ISAREK_DRAFTS": "0"} if is_optimised else None)
        assert result.stdout == expected.get("stdout", ""), result.stderr
    assert result.returncode == (1 if "error" in expected else 0), result.stderr
    assert not (wrong := mismatches(result.stderr, expected)), "\n".join(wrong)
