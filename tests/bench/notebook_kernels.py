"""Start-up, round trips and memory of a Jupyter kernel, through jupyter_client."""

import contextlib
import os
import re
import subprocess
import time
from pathlib import Path

import jupyter_client
from peers import Isarek, Numba, clock, sections, shell

FIRST_LAUNCH = {
    "isarek": sections(Isarek.file)["pi"] + "let () = prepare 256 (Vector.create Float32 256) ()",
    "python3": sections(Numba.file)["pi"] + "pi(256, np.empty(256, np.float32))",
}


@contextlib.contextmanager
def started(kernel):
    """The client, the kernel's process id, and the milliseconds until its first reply."""
    manager = jupyter_client.KernelManager(kernel_name=kernel)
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


def jobs(kernel, repeat):
    shell(os.environ["ISAREK"], "install", "--prefix", os.getcwd())
    os.environ["JUPYTER_PATH"] = os.path.abspath("share/jupyter")

    def start():
        with started(kernel) as (_, _, elapsed):
            return elapsed

    def round_trip():
        with started(kernel) as (client, _, _):
            return repeat(lambda: clock(lambda: execute(client, "1 + 1")))

    def memory():
        with started(kernel) as (client, pid, _):
            execute(client, FIRST_LAUNCH[kernel])
            return [int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024]

    version = f"jupyter_client {jupyter_client.__version__}"
    return version, {"start": lambda: repeat(start), "round_trip": round_trip, "memory_mib": memory}
