"""What the tests of devices and of foreign code share: a mock NVIDIA driver, and a REPL to interrupt."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import time

import pytest
from conftest import ROOT

FOREIGN = ROOT / "tests" / "foreign"
VALIDATION = {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"}


def tool(name):
    return shutil.which(name) or shutil.which(name, path="/usr/local/cuda/bin") or pytest.skip(f"no {name}")


def library_path(folder):
    return {"LD_LIBRARY_PATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("LD_LIBRARY_PATH")]))}


def build_library(source, library):
    subprocess.run([tool("cc"), "-shared", "-fPIC", "-D_GNU_SOURCE", "-I", ROOT, source, "-o", library], check=True)


def mock_cuda(folder):
    """The environment in which the CUDA device is a mock."""
    build_library(FOREIGN / "mock_cuda.c", folder / "libcuda.so.1")
    return library_path(folder)


def device_named(isarek, backend, word):
    """The id of a CPU driver's device, for what must never be tried on a real GPU."""
    for device in json.loads(isarek("devices", "--json").stdout):
        if device["backend"] == backend and not device["gpu"] and word in (device["name"] + device["detail"]).lower():
            return str(device["id"])
    return pytest.skip(f"no {word} device")


@contextlib.contextmanager
def repl(isarek, *options, env=None):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [isarek.path, *options]
    with subprocess.Popen(command, cwd=isarek.folder, env=os.environ | (env or {}), text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def interrupt(process, prelude, endless, afterwards):
    """Runs three pieces of code, interrupting the second, and gives what is printed after that and all reports."""
    process.stdin.write(f'{prelude};;\nlet () = Printf.printf "go\\n%!"; {endless};;\n')
    process.stdin.flush()
    while (line := process.stdout.readline()) != "go\n":
        assert line, process.stderr.read()
    time.sleep(0.5)
    process.send_signal(signal.SIGINT)
    return process.communicate(afterwards, timeout=120)
