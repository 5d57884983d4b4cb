"""A class on one machine: many kernels at once, and kernels that wait."""

import contextlib
import time
from pathlib import Path

import pytest
from clients import Kernel, wait_until

pytestmark = pytest.mark.usefixtures("_kernelspec")

SUM = """
let%kernel fill (v : int32 vector) = v.(global_idx_x) <- {}
let v = Vector.create Int32 1_000_000;;
fill ~threads:1_000_000 v; Parallel.sum v
"""


def test_twenty_kernels_at_once_all_finish():
    with contextlib.ExitStack() as stack:
        kernels = [stack.enter_context(Kernel()) for _ in range(20)]
        requests = [kernel.begin(SUM.format(number)) for number, kernel in enumerate(kernels)]
        for number, (kernel, request) in enumerate(zip(kernels, requests, strict=True)):
            assert kernel.finish(request).result.endswith(f"= {number * 1_000_000}l")


def test_an_idle_kernel_uses_no_cpu():
    def ticks():
        user, system = Path(f"/proc/{kernel.process.pid}/stat").read_text().split()[13:15]
        return int(user) + int(system)

    def rests():
        before = ticks()
        time.sleep(1)
        return ticks() == before

    with Kernel() as kernel:
        assert kernel.execute(SUM.format(1)).result.endswith("= 1000000l")
        wait_until(rests)
