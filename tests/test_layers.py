"""Includes point one way: between layers in the order of docs/architecture.md, and between folders in no circle."""

import graphlib
import re
from collections import defaultdict
from pathlib import Path

from conftest import ROOT

# A file may include from its own layer, and from those before it.
LAYERS = [
    "core/base",
    "core/array",
    "core/syntax",
    "core/types",
    "core/ir",
    "core/runtime",
    "core/vm",
    "core/kernel",
    "core/formats",
    "core/display",
    "core/library",
    "core/session",
    "backends",
    "libisarek",
    "python",
    "jupyter",
    "repl",
]
# The back ends know nothing of syntax trees, host values or the library.
FOR_BACKENDS = {"core/base", "core/array", "core/ir", "core/runtime", "backends"}


# Calls, flags and folders that only Linux or glibc has.
LINUX_ONLY = re.compile(
    r"\b(syscall|prctl|madvise|mremap|memfd_create|sched_[gs]etaffinity|sched_getcpu|malloc_trim|mallopt|getauxval"
    r"|fopencookie|\w+_np|(eventfd|signalfd|timerfd|epoll|inotify)\w*)\("
    r'|\b(MAP_NORESERVE|O_PATH|O_TMPFILE|off64_t|__cxa_thread_atexit_impl)\b|<linux/|"/(proc|sys)/'
)


def sources():
    tops = ("core", "backends", "libisarek", "python", "jupyter", "repl")
    return [path for top in tops for path in (ROOT / top).rglob("*.[ch]")]


def includes():
    for path in sources():
        for header in re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE):
            yield path.relative_to(ROOT), Path(header)


def layer_of(path):
    return max((layer for layer in LAYERS if path.with_suffix("").is_relative_to(layer)), key=len)


def may_include(user, used):
    if user == "python":
        return used in ("libisarek", "python")
    return used in FOR_BACKENDS if user == "backends" else LAYERS.index(used) <= LAYERS.index(user)


def test_no_include_points_up_the_layers():
    assert [
        f"{path}: {header}" for path, header in includes() if not may_include(layer_of(path), layer_of(header))
    ] == []


def test_only_the_platform_file_calls_on_linux():
    users = [path.relative_to(ROOT) for path in sources() if LINUX_ONLY.search(path.read_text())]
    assert users == [Path("core/base/platform.c")]


def test_folders_include_each_other_in_no_circle():
    needs = defaultdict(set)
    for path, header in includes():
        needs[path.parent] |= {header.parent} - {path.parent}
    order = list(graphlib.TopologicalSorter(needs).static_order())
    assert set(order[:2]) == {Path("core/base"), Path("core/array")}
