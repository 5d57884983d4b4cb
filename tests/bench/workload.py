"""What every set of workloads is made of: a kernel's arguments, the check of its result, and random inputs.

A set is a folder of sets/. It holds workloads.py, and a file of source for each peer that is cut at its "==" lines.
"""

import importlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy import float32 as f32
from numpy import int32 as i32
from numpy import uint8 as u8
from numpy.typing import NDArray

SETS = Path(__file__).resolve().parent / "sets"
CHUNK = 1 << 18  # elements that are compared at once

Array = NDArray[Any]
Rng = np.random.Generator


@dataclass(frozen=True)
class Zeros:
    """An output or a scratch array. Each implementation makes its own."""

    dtype: type
    size: int


Argument = i32 | f32 | Array | Zeros


@dataclass
class Case:
    """A workload at one size. The errors that it allows in an element add up."""

    args: Sequence[Argument]  # outputs last
    want: list | None = None  # each output at the flat places in `sample`; None until the reference peer has run
    relative: float = 0
    absolute: float = 0
    of_largest: float = 0  # relative to the largest expected value
    outliers: float = 0  # the share of elements that may differ more, where a rounding decides a branch
    sample: slice = field(default_factory=lambda: slice(None))
    threads: tuple = ()  # with `block`, the launch of a kernel of opencl.cl
    block: tuple = ()

    @property
    def outputs(self):
        return range(len(self.args))[-len(self.want) if self.want else -1 :]

    def count_wrong(self, found, expected, floor):
        if np.array_equal(found, expected):
            return 0
        wide = complex if np.iscomplexobj(expected) else float
        found, expected = found.astype(wide), expected.astype(wide)
        return np.count_nonzero(~(abs(found - expected) <= floor + self.relative * abs(expected)))

    def check(self, outputs):
        for output, want in zip(outputs, self.want, strict=True):
            found, expected = np.ravel(output)[self.sample], np.ravel(want)
            if found.size != expected.size:
                raise ValueError(f"it gave {found.size} elements, not {expected.size}")
            floor = self.absolute + (self.of_largest and self.of_largest * float(abs(expected).max()))
            chunks = (slice(start, start + CHUNK) for start in range(0, found.size, CHUNK))
            wrong = sum(self.count_wrong(found[chunk], expected[chunk], floor) for chunk in chunks)
            if wrong > self.outliers * found.size:
                raise ValueError(f"{wrong} of {found.size} elements differ from the reference")


@dataclass(frozen=True)
class Workload:
    """A kernel fills its last argument, the same at every run. A library call gives its result, and is written here."""

    make: Callable[[Rng, int], list[Argument]]
    cpu_size: int | None
    gpu_size: int | None
    relative: float = 0
    absolute: float = 0
    outliers: float = 0
    ocaml: str = ""  # a library call on x and y
    numpy: Callable[..., Any] | None = None  # takes the module, NumPy or CuPy, and the arguments

    def case(self, size):
        args = self.make(np.random.default_rng(1), size)
        return Case(args, relative=self.relative, absolute=self.absolute, outliers=self.outliers)


class Solved(Workload):
    """A workload whose `make` takes only the size, and gives a case that has NumPy's answer in it."""

    def case(self, size):
        return self.make(size)


def workloads_of(folder):
    return importlib.import_module(f"sets.{folder}.workloads").WORKLOADS


@dataclass(frozen=True)
class Kernel:
    """Names a workload and its sources, in a form that can be sent to a worker."""

    folder: str
    name: str

    @property
    def workload(self):
        return workloads_of(self.folder)[self.name]

    def source(self, file):
        """The file's prelude and the section whose "==" line has this name, or None if there is no such section."""
        path = SETS / self.folder / file
        text = path.read_text() if path.exists() else ""
        prelude, *rest = re.split(r"^(?://|#|\(\*) == ([\w ]+).*\n", text, flags=re.M)
        for names, body in zip(rest[::2], rest[1::2], strict=True):
            if self.name in names.split():
                return prelude + body
        return None


def floats(rng: Rng, size: int | tuple[int, int], low: float = 0, high: float = 1) -> Array:
    values = rng.random(size, f32)
    if (low, high) != (0, 1):
        values *= f32(high - low)
        values += f32(low)
    return values


def ints(rng: Rng, size: int, high: int = 2**31, low: int = 0) -> Array:
    return rng.integers(low, high, size, i32)


def octets(rng: Rng, size: int) -> Array:
    return rng.integers(0, 2**64, size // 8, np.uint64).view(u8)
