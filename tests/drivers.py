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


def build_library(source, library, *options):
    command = [tool("cc"), "-shared", "-fPIC", "-D_GNU_SOURCE", "-I", ROOT, *options, source, "-o", library]
    subprocess.run(command, check=True)


def preload(library):
    """The environment in which the library's functions come before the drivers'."""
    sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    return {"LD_PRELOAD": str(library), "ASAN_OPTIONS": sanitizer}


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


def flushes_denormals(isarek, backend, kind, env=None):
    """Whether the device takes the smallest floats for zero, as OpenCL and Vulkan allow."""
    if backend not in ("opencl", "vulkan"):
        return False
    tiny = "1e-40" if kind == "Float32" else "1e-310"
    code = f"print_float (Parallel.map (fun x -> x *. 0.75) (Vector.of_list {kind} [{tiny}])).(0)"
    return float(isarek.output(code, backend, env=env)) == 0


def disguise(isarek, words):
    """The environment in which PoCL and lavapipe pass for other devices. tests/foreign/disguise.c lists the words."""
    devices = [device for device in isarek.devices() if device["backend"] in ("cuda", "opencl", "vulkan")]
    if [(device["backend"], device["gpu"]) for device in devices] != [("opencl", False), ("vulkan", False)]:
        pytest.skip("the drivers are not PoCL and lavapipe alone")
    library = isarek.folder / "disguise.so"
    if not library.exists():
        build_library(FOREIGN / "disguise.c", library, "-Wl,--no-as-needed", "-lOpenCL", "-lvulkan")
    # Naming the drivers makes isarek look for a GPU on a machine that has no GPU's device file.
    vendors = os.environ.get("OCL_ICD_VENDORS", "/etc/OpenCL/vendors")
    return preload(library) | {"DISGUISE": words, "OCL_ICD_VENDORS": vendors}
