"""A few random kernels on each device. tests/fuzz/compare.py runs any number of them."""

import subprocess
import sys
from pathlib import Path

from drivers import flushes_denormals

COMPARE = Path(__file__).parent / "fuzz" / "compare.py"
# OpenCL and Vulkan drivers take far longer to compile a kernel.
COUNTS = {"opencl": 8, "vulkan": 8}
VARIANTS = {"native": ["native", "ISAREK_DRAFTS=1 native"]}


def test_random_kernels_agree_with_the_interpreter(isarek, device):
    count = COUNTS.get(device, 40)
    devices = VARIANTS.get(device, [device])
    command = [sys.executable, COMPARE, isarek.path, *devices, "--count", str(count)]
    if flushes_denormals(isarek, device, "Float32"):
        command.append("--integers-only")
    result = subprocess.run(command, cwd=isarek.folder, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.startswith(f"{count} kernels")
