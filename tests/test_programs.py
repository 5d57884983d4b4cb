"""Runs tests/programs/FOLDER/NAME.ml, each of which ends in comments that hold what it should do.

    (* stdout {|        (* error {|                  (* warning {|
    the exact output    fragments of stderr,         the same, for a program
    |} *)               one a line; it exits 1       that succeeds
                        |} *)                        |} *)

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
    for fragment in (expected.get("error", "") + expected.get("warning", "")).splitlines():
        assert fragment in result.stderr
