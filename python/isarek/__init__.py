"""Kernels written in OCaml, compiled for CPU SIMD, CUDA, OpenCL or Vulkan, and called on NumPy's and CuPy's arrays."""

import os
from pathlib import Path
from typing import Any

from isarek._engine import Error, Function, KernelFault, Value, Vector, version
from isarek._modules import Module, Program, ProgramSession
from isarek._output import Session

__all__ = ["Error", "Function", "KernelFault", "Module", "Value", "Vector", "compile", "devices", "load"]
__version__ = version


def compile(source: str, *, device: str | int | None = None) -> Module:
    """Runs a program in a session of its own, and gives what it defines. `device` is where its kernels run."""
    return Module(ProgramSession(Program(b"", source.encode("utf-8", "surrogateescape"), device)))


def load(path: str | os.PathLike[str], *, device: str | int | None = None) -> Module:
    """The same for a file, which may name the modules in other files beside it."""
    return Module(ProgramSession(Program(os.fsencode(path), Path(path).read_bytes(), device)))


def devices() -> list[dict[str, Any]]:
    """Every device, as `isarek devices --json` describes it."""
    return Session().devices()


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext isarek` calls."""
    from isarek._magic import IsarekMagics

    shell.register_magics(IsarekMagics)
