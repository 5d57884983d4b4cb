"""What the tests of devices and of foreign code share: finding tools and devices, and a mock NVIDIA driver."""

import os
import shutil
import subprocess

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
    for device in isarek.devices():
        if device["backend"] == backend and not device["gpu"] and word in (device["name"] + device["detail"]).lower():
            return str(device["id"])
    return pytest.skip(f"no {word} device")
