"""Every row of the benchmark, in its group: what is measured, and beside which peers."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import from_python
import long_kernels
import measures
import notebook_kernels
import residence
import slider
import tables
from sets.basic import workloads as basic
from workload import SETS, Kernel, workloads_of

HOST_PROGRAMS = sorted((Path(__file__).resolve().parent / "host").glob("*.ml"))
RACE_SIZES = {"saxpy": 2**16, "matmul_tiled": 64, "reduce_blocks": 2**16}
SCALING = ["mandelbrot", "nbody", "black_scholes"]
ROUNDS = sorted(folder.name for folder in SETS.glob("round*"))
LANGUAGE = sorted(folder.name for folder in SETS.glob("language_*"))


@dataclass(frozen=True)
class Row:
    name: str
    measure: Callable  # see measures.py
    kernel: Kernel | None = None  # if given, the measure also takes the case of that size, and the kernel
    size: int = 0
    variant: str = ""  # "one_thread", or "interpreter" for isarek's device
    base: "Row | None" = None  # if given, each figure counts as a multiple of that row's


@dataclass(frozen=True)
class Group:
    name: str
    title: str
    peers: list[str]  # a ratio is to the best of them
    rows: list[Row]


def kernel_rows(folder, names, on_gpu, measure=measures.warm_runs, prefix=""):
    kernels = [Kernel(folder, name) for name in names or workloads_of(folder)]
    sizes = [kernel.workload.gpu_size if on_gpu else kernel.workload.cpu_size for kernel in kernels]
    return [Row(prefix + k.name, measure, k, size) for k, size in zip(kernels, sizes, strict=True) if size]


def kernel_groups(on_gpu):
    def beside(*cpu_peers):
        return ["cupy"] if on_gpu else list(cpu_peers)

    def basic_rows(names):
        return kernel_rows("basic", names, on_gpu, partial(measures.warm_runs, batch=10 if on_gpu else 1))

    language_rows = [row for folder in LANGUAGE for row in kernel_rows(folder, None, on_gpu)]
    three, six = beside("gcc", "ispc", "numba"), beside("gcc", "ispc", "ispc_wide", "numba", "taichi", "pocl")
    return [
        Group("ordinary", "Ordinary kernels", three, kernel_rows("ordinary", None, on_gpu)),
        *(Group(name, f"Further kernels, {name}", three, kernel_rows(name, None, on_gpu)) for name in ROUNDS),
        Group("arithmetic", "Arithmetic", six, basic_rows(basic.COMPUTE)),
        Group("memory", "Memory traffic", six, basic_rows(basic.MEMORY)),
        Group("others", "Other small kernels", six, basic_rows(basic.OTHERS)),
        Group("barriers", "Small kernels with barriers", beside("pocl"), basic_rows(basic.BARRIERS)),
        Group("language", "Forms of the language", ["by_hand", *beside()], language_rows),
        Group("library", "The modules Parallel and Fft", beside("numpy"), kernel_rows("library", None, on_gpu)),
    ]


def long_rows(prefix, measure):
    def row(shape, steps, base=None):
        return Row(f"{prefix}_{shape}", partial(measure, shape=shape, steps=steps), base=base)

    return [row(shape, long_kernels.LONG, row(shape, long_kernels.SHORT)) for shape in long_kernels.SHAPES]


def latency_groups(on_gpu):
    peers = ["cupy" if on_gpu else "numba"]
    edits = [
        Row(f"edit_{name}", partial(measures.edit, kernel=Kernel("basic", name), size=size))
        for name, size in [("pi", 256), ("mandelbrot", 16)]
    ]
    threads, batch = (256, 10000) if on_gpu else (1, 1000)
    launch = Row("launch", partial(measures.warm_runs, batch=batch), Kernel("basic", "saxpy"), threads)
    firsts = kernel_rows("ordinary", None, on_gpu, measures.first_run, "first_")
    times, peaks = long_rows("time", long_kernels.compile_time), long_rows("peak", long_kernels.compile_memory)
    return [
        Group("edit", "From an edit to its result", peers, edits),
        Group("launch", "A small launch", peers, [launch]),
        Group("first", "The first large launch", peers, firsts),
        Group("long_time", "Compile time of a kernel ten times as long, as a multiple", [], times),
        Group("long_memory", "MiB taken to compile a kernel ten times as long, as a multiple", [], peaks),
    ]


def view_groups(on_gpu):
    def multiple(name, actions):
        own, base = (partial(residence.between_launches, action=action, length=residence.LENGTH) for action in actions)
        return Row(name, own, base=Row(name, base))

    def memory(chains, base=None):
        return Row("chain_memory", partial(residence.chain_memory, chains=chains, on_gpu=on_gpu), base=base)

    between = [Row(name, partial(residence.between_launches, action=a)) for name, a in residence.ACTIONS.items()]
    reuse = [multiple("chain_time", residence.CHAINS), memory(200, base=memory(20))]
    both = [
        Group("views", "Views", ["cupy" if on_gpu else "numpy"], kernel_rows("views", None, on_gpu)),
        Group("reuse", "Chains of maps, as a multiple: of kernels in place; of a tenth as many chains", [], reuse),
    ]
    read_all = [multiple("read_all", residence.READ_ALL)]
    gpu_only = [
        Group("residence", "Between launches, on a 1 GiB vector", ["cupy"], [*between, Row("echo", residence.echo)]),
        Group("host_loop", "A host loop after a launch, as a multiple of one bulk copy and the loop", [], read_all),
    ]
    return both + gpu_only if on_gpu else both


def cpu_groups(isarek):
    scaling = [
        replace(row, base=replace(row, variant="one_thread"))
        for row in kernel_rows("basic", SCALING, on_gpu=False, prefix="scaling_")
    ]
    jupyter = [
        Row("start", notebook_kernels.start),
        Row("round_trip", notebook_kernels.round_trip),
        Row("memory_mib", notebook_kernels.memory),
        Row("slider_frame", slider.frame),
    ]
    host = [Row(f"host_{p.stem}", partial(measures.host_program, program=p, isarek=isarek)) for p in HOST_PROGRAMS]
    races = [
        Row(f"races_{name}", measures.warm_runs, Kernel("basic", name), size, "interpreter")
        for name, size in RACE_SIZES.items()
    ]
    return [
        Group("bandwidth", "saxpy against STREAM's triad", ["gcc"], [Row("bandwidth", measures.bandwidth)]),
        Group("scaling", "Speed-up on all cores", ["gcc"], scaling),
        Group("jupyter", "Jupyter", ["ipykernel"], jupyter),
        Group("host", "Host code", ["ocaml"], host),
        Group("files", "Ten columns of a 100 MB CSV file", ["pandas"], [Row(*row) for row in tables.MEASURES.items()]),
        Group("races", "Race detection", ["oclgrind"], races),
    ]


def python_groups():
    saxpy = Kernel("basic", "saxpy")
    large = Row("python_large", from_python.warm_runs, saxpy, saxpy.workload.cpu_size)
    small = Row("python_small", partial(from_python.warm_runs, batch=1000), saxpy, 1)
    first = Row("python_first", partial(from_python.first_result, kernel=saxpy))
    return [
        Group("python_large", "A large launch from Python", ["repl"], [large]),
        Group("python_small", "A small launch from Python", ["numba"], [small]),
        Group("python_first", "From import to a first result", ["numba", "taichi"], [first]),
    ]


def groups(device, isarek):
    on_gpu = device == "cuda"
    return (
        kernel_groups(on_gpu)
        + view_groups(on_gpu)
        + latency_groups(on_gpu)
        + ([] if on_gpu else cpu_groups(isarek) + python_groups())
    )


def reference_peer(device, kernel):
    if device == "cuda":
        return "cupy"
    return "numpy" if kernel.workload.numpy else "gcc"
