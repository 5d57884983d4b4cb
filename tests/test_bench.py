"""The benchmark's driver: it times only right results and reports saved runs."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from conftest import BINARY

BENCH = Path(__file__).resolve().parent / "bench"


def bench(*args, folder=BENCH):
    return subprocess.run([sys.executable, "-B", folder / "bench.py", *args], capture_output=True, text=True)


def test_a_wrong_result_fails_and_is_not_timed(tmp_path):
    folder = shutil.copytree(BENCH, tmp_path / "bench")
    kernels = folder / "sets/ordinary/isarek.ml"
    kernels.write_text(kernels.read_text().replace("y.(row) <- !sum", "y.(row) <- !sum +. 1.0"))
    saved = tmp_path / "run.json"
    options = ["--peer", "gcc", "--seconds", "0", "--rounds", "1", "--isarek", BINARY, "--save", saved]
    result = bench("spmv", "stencil3d", *options, folder=folder)
    wrong, right = json.loads(saved.read_text())["groups"][0]["rows"]
    assert result.returncode == 1
    assert "FAILED isarek: ValueError: 200000 of 200000 elements differ" in result.stdout
    assert set(wrong["figures"]) == {"gcc"}
    assert set(right["figures"]) == {"isarek", "gcc"}


def test_the_table_has_each_ratio_to_the_best_peer(tmp_path):
    figures = {"a": {"isarek": 2, "gcc": 1, "numba": 3}, "b": {"isarek": 1, "gcc": 9, "numba": 8, "baseline": 1}}
    rows = [{"name": name, "figures": each, "base": None, "errors": {}} for name, each in figures.items()]
    group = {"name": "some", "title": "Some", "peers": ["gcc", "numba"], "rows": rows}
    (tmp_path / "run.json").write_text(json.dumps({"machine": "CPU", "groups": [group]}))
    assert bench("--markdown", "--load", tmp_path / "run.json").stdout.splitlines()[3:] == [
        "| a | 0.50 gcc |",
        "| b | 8.00 numba |",
        "| *geometric mean* | 2.00 |",
        "| *median* | 4.25 |",
        "| *worst* | 0.50 (a) |",
    ]
