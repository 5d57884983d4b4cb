"""saxpy through the Python module that was built beside the binary. A peer runs it as in any other row."""

import importlib
import sys
from pathlib import Path

import measures
from peers import Isarek, Peer, on_host, shell, write_source

IMPORTS = {
    "for_numba.py": "{source}\n",
    "for_taichi.py": "import taichi\ntaichi.init(arch=taichi.cpu, offline_cache=False)\n{source}\n",
    "isarek.ml": """import functools, sys
sys.path.insert(0, {packages!r})
import isarek
saxpy = functools.partial(isarek.compile({source!r}).saxpy, threads=256)
""",
}
FIRST_RESULT = """import time
import numpy as np
start = time.perf_counter()
{definition}
x, y = np.ones(256, np.float32), np.ones(256, np.float32)
saxpy(256, np.float32(2), x, y)
assert (y == 3).all()
print((time.perf_counter() - start) * 1e3)
"""


def packages_of(peer):
    return str(Path(peer.binary).parent / "python")


class Module(Peer):
    file = Isarek.file

    def __init__(self, packages):
        sys.path.insert(0, packages)
        self.isarek = importlib.import_module("isarek")

    def build(self, kernel, source, case):
        saxpy = self.isarek.compile(source, device="native").saxpy
        n, a, x, y = self.args = [on_host(arg) if arg.ndim else arg.item() for arg in case.args]
        self.run = lambda: saxpy(n, a, x, y, grid=(n + 255) // 256, block=256)


def warm_runs(peer, seconds, case, kernel, batch=1):
    runner = Module(packages_of(peer)) if type(peer) is Isarek else peer
    return measures.warm_runs(runner, seconds, case, kernel, batch)


def first_result(peer, seconds, kernel):
    """In a new process that has loaded only NumPy."""
    packages = packages_of(peer) if isinstance(peer, Isarek) else ""
    definition = IMPORTS[peer.file].format(source=peer.source(kernel), packages=packages)
    script = write_source(FIRST_RESULT.format(definition=definition), ".py")
    while True:
        yield float(shell(sys.executable, script).splitlines()[-1])
