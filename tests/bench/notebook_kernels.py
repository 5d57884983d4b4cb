"""Measures of a Jupyter kernel's start-up, round trips and memory, through jupyter_client."""

import contextlib
import os
import re
import subprocess
import time
from pathlib import Path

from peers import Isarek, Numba, best_of, clock, shell
from workload import Kernel

PI = Kernel("basic", "pi")


@contextlib.contextmanager
def started(peer):
    """The client, the kernel's process id, and the milliseconds until its first reply."""
    import jupyter_client

    if isinstance(peer, Isarek):
        shell(peer.binary, "install", "--prefix", os.getcwd())
        os.environ["JUPYTER_PATH"] = os.path.abspath("share/jupyter")
    manager = jupyter_client.KernelManager(kernel_name="isarek" if isinstance(peer, Isarek) else "python3")
    start = time.perf_counter()
    manager.start_kernel(stderr=subprocess.DEVNULL, env={**os.environ, "IPYTHONDIR": os.getcwd()})
    client = manager.client()
    try:
        client.start_channels()
        client.kernel_info(reply=True, timeout=60)
        elapsed = (time.perf_counter() - start) * 1e3
        client.wait_for_ready(60)
        yield client, manager.provisioner.pid, elapsed
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def execute(client, code):
    """Returns when both the idle status and the reply have come."""
    if client.execute_interactive(code, output_hook=lambda message: None, timeout=60)["content"]["status"] != "ok":
        raise ValueError("the cell failed")


def start(peer, seconds):
    def start_once():
        with started(peer) as (_, _, elapsed):
            return elapsed

    while True:
        yield best_of(start_once, seconds)


def round_trip(peer, seconds):
    while True:
        with started(peer) as (client, _, _):
            best = best_of(lambda: clock(lambda: execute(client, "1 + 1")), seconds)
        yield best


def memory(peer, seconds):
    """MiB after a first launch."""
    if isinstance(peer, Isarek):
        cell = PI.source(Isarek.file) + "let () = run 256 (Vector.create Float32 256)"
    else:
        cell = PI.source(Numba.file) + "pi(256, np.empty(256, np.float32))"
    with started(peer) as (client, pid, _):
        execute(client, cell)
        kib = int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
    yield kib / 1024
