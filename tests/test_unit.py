"""Builds and runs the cmocka programs of tests/unit, in the build folder of the binary under test."""

import subprocess
from pathlib import Path

import pytest
from conftest import BINARY

NAMES = sorted(source.stem for source in (Path(__file__).parent / "unit").glob("*_test.c"))


@pytest.mark.programs
@pytest.mark.parametrize("name", NAMES)
def test_unit(name):
    build = BINARY.parent
    if not (build / "build.ninja").exists():
        pytest.skip("the binary under test is not in a build folder")
    # Tests run in parallel, and a build folder allows only one ninja at a time.
    for command in (["flock", build, "ninja", "-C", build, f"tests/unit/{name}"], [build / "tests" / "unit" / name]):
        result = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=600)
        assert result.returncode == 0, result.stdout + result.stderr
