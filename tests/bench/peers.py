"""isarek and its peers behind one interface: build a workload's section of source, run it, fetch its outputs."""

import ctypes
import itertools
import os
import re
import runpy
import subprocess
import time
from pathlib import Path

import numpy as np
from workloads import F32, I32, zeros

KERNELS = Path(__file__).resolve().parent / "kernels"
serial = itertools.count()


def shell(*argv):
    return subprocess.run(argv, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def sections(file):
    """Each named section of a kernel file, with the file's prelude in front."""
    prelude, *rest = re.split(r"^(?://|#|\(\*) == (\w+).*\n", (KERNELS / file).read_text(), flags=re.M)
    return {name: prelude + body for name, body in zip(rest[::2], rest[1::2], strict=True)}


def write_source(text, suffix):
    path = Path(f"kernel_{next(serial)}{suffix}").absolute()
    path.write_text(text)
    return path


def bind(library, name, args):
    kinds = {I32: ctypes.c_int, F32: ctypes.c_float}
    raw = [kinds[type(a)](a) if type(a) in kinds else a.ctypes.data_as(ctypes.c_void_p) for a in args]
    function = ctypes.CDLL(library)[name]
    return lambda: function(*raw)


def clock(call):
    start = time.perf_counter()
    call()
    return (time.perf_counter() - start) * 1e3


def launches(name, case, args, make_sums):
    """(threads, arguments) of each launch of a run in the GPU formulation."""
    if name != "reduce_blocks":
        return [(case.threads, args)]
    (n, source, out), steps = args, []
    while n > 1:
        sums = make_sums(n // 256) if n > 256 else out
        steps.append(((int(n),), [n, source, sums]))
        n, source = n // 256, sums
    return steps


class Peer:
    def time(self, run, batch):
        """Milliseconds a run, when that many follow each other and the last has ended."""

        def runs():
            for _ in range(batch):
                run()
            self.finish()

        return clock(runs) / batch

    def finish(self):
        """Waits for the runs, for a peer that does not by itself."""

    def fetch(self, case):
        """Brings the outputs into the case's arrays, for a peer that works on copies."""


class Isarek(Peer):
    """One piped REPL. It times a run itself, so that the pipe is not counted."""

    file, device = "isarek.ml", "native"

    def __init__(self):
        command, pipe = [os.environ["ISAREK"], f"--{self.device}"], subprocess.PIPE
        self.repl = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
        name = self.ask("let () = print_endline (Device.name (Device.get_default ()))")
        self.version = f"{shell(command[0], '--version')} on {name.strip()}"

    def ask(self, phrases):
        print(f'{phrases};;\nlet () = print_endline "@end";;', file=self.repl.stdin, flush=True)
        return "".join(itertools.takewhile(lambda line: "@end" not in line, self.repl.stdout))

    def build(self, source, name, case):
        words, loads = [], ""
        for k, a in enumerate(case.args):
            if isinstance(a, np.ndarray):
                np.save(f"a{k}.npy", a)
                loads += f'let a{k} = Npy.load {a.dtype.name.capitalize()} "a{k}.npy"\n'
            words.append(f"a{k}" if isinstance(a, np.ndarray) else f"({a.item()!r})")
        if "val run" not in self.ask(f"{source}\n{loads}let run = prepare {' '.join(words)}"):
            raise ValueError("the kernel was refused")
        self.makes_result = "let result" in source
        return lambda: self.ask("let () = run ()")

    def time(self, run, batch):
        timed = f"let t = Unix.gettimeofday () in for _ = 1 to {batch} do run () done; Unix.gettimeofday () -. t"
        return float(self.ask(f'let () = Printf.printf "%.9f\\n" ({timed})')) * 1e3 / batch

    def fetch(self, case):
        for k in case.outputs:
            self.ask(f'let () = Npy.save "a{k}.npy" {"(Option.get !result)" if self.makes_result else f"a{k}"}')
            case.args[k][...] = np.load(f"a{k}.npy").reshape(case.args[k].shape)


class IsarekCuda(Isarek):
    device = "cuda"


class IsarekInterpreter(Isarek):
    device = "interpreter"


class Gcc(Peer):
    file = "openmp.c"
    flags = "-O3 -march=native -mprefer-vector-width=512 -fno-math-errno -fno-trapping-math -fopenmp -fPIC -shared"

    def __init__(self):
        self.version = shell("gcc", "--version").splitlines()[0]

    def library(self, source):
        path = write_source(source, ".c")
        shell("gcc", *self.flags.split(), path, "-o", path.with_suffix(".so"), "-lm")
        return path.with_suffix(".so")

    def build(self, source, name, case):
        return bind(self.library(source), name, case.args)


class Ispc(Peer):
    file, target = "ispc.ispc", "host"

    def __init__(self):
        self.version = shell("ispc", "--version").splitlines()[0]
        self.tasks = Gcc().library(sections(Gcc.file)["ispc_tasks"])

    def build(self, source, name, case):
        path = write_source(source, ".ispc")
        shell("ispc", "-O3", "--pic", "--woff", f"--target={self.target}", path, "-o", path.with_suffix(".o"))
        shell("ld", "-shared", path.with_suffix(".o"), self.tasks, "-o", path.with_suffix(".so"))
        return bind(path.with_suffix(".so"), name, case.args)


class IspcWide(Ispc):
    """ISPC at its widest gang."""

    target = "avx512skx-i8x64" if "avx512bw" in Path("/proc/cpuinfo").read_text() else "avx2-i8x32"


class Numba(Peer):
    file = "for_numba.py"

    def __init__(self):
        import numba

        numba.get_num_threads()  # starts the threading layer
        self.version = f"Numba {numba.__version__}, {numba.threading_layer()} threads"

    def build(self, source, name, case):
        function = runpy.run_path(str(write_source(source, ".py")), run_name="__main__")[name]
        args = [a.item() if type(a) is I32 else a for a in case.args]
        return lambda: function(*args)


class Taichi(Numba):
    file = "for_taichi.py"

    def __init__(self):
        import taichi

        taichi.init(arch=taichi.cpu, offline_cache=False, fast_math=False)
        self.version = "Taichi " + ".".join(map(str, taichi.__version__))


class Pocl(Peer):
    file, platform = "opencl.cl", "PoCL"

    def __init__(self):
        os.environ.update(POCL_KERNEL_CACHE="0", PYOPENCL_NO_CACHE="1", POCL_CACHE_DIR=os.path.abspath("pocl"))
        import pyopencl as cl

        platform = next(p for p in cl.get_platforms() if self.platform in p.version)
        self.cl, self.context = cl, cl.Context(platform.get_devices(cl.device_type.CPU)[:1])
        self.queue = cl.CommandQueue(self.context)
        self.version = platform.version

    def buffer(self, array):
        """A CPU device works in the array itself."""
        return self.cl.Buffer(self.context, self.cl.mem_flags.USE_HOST_PTR, hostbuf=array)

    def build(self, source, name, case):
        program = self.cl.Program(self.context, source).build()
        self.args = [self.buffer(a) if isinstance(a, np.ndarray) else a for a in case.args]
        steps = []
        for threads, args in launches(name, case, self.args, lambda n: self.buffer(zeros(n))):
            steps.append((self.cl.Kernel(program, name), threads, args))
            steps[-1][0].set_args(*args)

        def run():
            if name == "histogram_blocks":
                self.cl.enqueue_fill_buffer(self.queue, self.args[-1], I32(0), 0, 1024)
            for kernel, threads, _ in steps:
                self.cl.enqueue_nd_range_kernel(self.queue, kernel, threads, case.block)
            self.queue.finish()

        return run


class Oclgrind(Pocl):
    """Its worker runs under `oclgrind --data-races`."""

    platform = "Oclgrind"

    def fetch(self, case):
        for k in case.outputs:
            self.cl.enqueue_copy(self.queue, case.args[k], self.args[k])


class Cupy(Peer):
    """The OpenCL kernels as CUDA C, through RawKernel; and CuPy's own sum, scan and sort."""

    file = "opencl.cl"
    as_cuda = """
        #define FUNCTION __device__
        #define __kernel extern "C" __global__
        #define __global
        #define __local __shared__
        #define restrict __restrict__
        #define AXIS(v, d) ((d) ? v.y : v.x)
        #define get_local_id(d) AXIS(threadIdx, d)
        #define get_group_id(d) AXIS(blockIdx, d)
        #define get_num_groups(d) AXIS(gridDim, d)
        #define get_global_id(d) (AXIS(blockIdx, d) * AXIS(blockDim, d) + AXIS(threadIdx, d))
        #define barrier(flags) __syncthreads()
        #define atomic_inc(p) atomicAdd(p, 1)
        #define atomic_add atomicAdd
    """

    def __init__(self):
        os.environ["CUPY_CACHE_DIR"] = os.path.abspath("cupy")
        import cupy

        self.cupy, self.version = cupy, f"CuPy {cupy.__version__}"

    def library_call(self, name):
        call = {"reduce": lambda x: x.sum().get(), "scan": lambda x: x.cumsum(dtype=I32), "sort": self.cupy.sort}[name]

        def run():
            self.args[-1] = call(self.args[1])

        return run

    def build(self, source, name, case):
        cupy = self.cupy
        self.args = [cupy.asarray(a) if isinstance(a, np.ndarray) else a for a in case.args]
        if source is None:
            return self.library_call(name)
        kernel = cupy.RawKernel(self.as_cuda + source, name)
        steps = [
            (tuple(t // b for t, b in zip(threads, case.block, strict=True)), case.block, tuple(args))
            for threads, args in launches(name, case, self.args, lambda n: cupy.empty(int(n), F32))
        ]

        def run():
            if name == "histogram_blocks":
                self.args[-1].fill(0)
            for step in steps:
                kernel(*step)

        return run

    def finish(self):
        self.cupy.cuda.runtime.deviceSynchronize()

    def fetch(self, case):
        for k in case.outputs:
            case.args[k][...] = self.cupy.asnumpy(self.args[k])


CPU_PEERS = {"ispc": Ispc, "ispc_wide": IspcWide, "gcc": Gcc, "numba": Numba, "taichi": Taichi, "pocl": Pocl}
PEERS = {
    "isarek": Isarek,
    **CPU_PEERS,
    "isarek_interpreter": IsarekInterpreter,
    "oclgrind": Oclgrind,
    "isarek_cuda": IsarekCuda,
    "cupy": Cupy,
}
