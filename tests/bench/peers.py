"""isarek and its peers behind one interface: build a kernel on a case's data, run it, and fetch its outputs.

A time runs from the call to the end of the device's work, on data that is already there. A peer that is not installed
raises an error from its constructor.
"""

import ctypes
import importlib
import itertools
import os
import runpy
import subprocess
import time
from pathlib import Path

import numpy as np
from workload import Zeros

HERE = Path(__file__).resolve().parent
MIN_SAMPLES = 2  # in each round
serial = itertools.count()


def shell(*argv, **options):
    done = subprocess.run(argv, capture_output=True, text=True, **options)
    if done.returncode:
        raise RuntimeError(f"{argv[0]} ended with status {done.returncode}: {done.stderr[-800:]}")
    return done.stdout.strip()


def clock(call):
    start = time.perf_counter()
    call()
    return (time.perf_counter() - start) * 1e3


def best_of(timer, seconds):
    times, end = [], time.perf_counter() + seconds
    while len(times) < MIN_SAMPLES or time.perf_counter() < end:
        times.append(timer())
    return min(times)


def write_source(text, suffix):
    path = Path(f"kernel_{next(serial)}{suffix}").absolute()
    path.write_text(text)
    return path


def on_host(arg):
    """An array of the peer's own, page-aligned and already touched, so that no peer pays for either."""
    if isinstance(arg, np.generic):
        return arg
    size = arg.size * np.dtype(arg.dtype).itemsize
    raw = np.empty(size + 4096, np.uint8)
    array = raw[-raw.ctypes.data % 4096 :][:size].view(arg.dtype)
    if isinstance(arg, Zeros):
        array[:] = 0
        return array
    array[:] = arg.ravel()
    return array.reshape(arg.shape)


def launches(name, case, args, make_sums):
    """(threads, arguments) of each launch in one run of a kernel of opencl.cl."""
    if name != "reduce_blocks":
        return [(case.threads, args)]
    (n, source, out), steps = args, []
    while n > 1:
        sums = make_sums(n // 256) if n > 256 else out
        steps.append(((int(n),), [n, source, sums]))
        n, source = n // 256, sums
    return steps


class Peer:
    """`build(kernel, source, case)` sets `run`, and `args` to the peer's copy of the case's arguments."""

    file = ""

    def source(self, kernel):
        """None if the kernel is not written for this peer."""
        return kernel.source(self.file)

    def time(self, batch=1):
        """Milliseconds a run, when that many follow each other and the last has ended."""
        run = self.run

        def runs():
            for _ in range(batch):
                run()
            self.finish()

        return clock(runs) / batch

    def best_time(self, seconds, batch):
        return best_of(lambda: self.time(batch), seconds)

    def finish(self):
        """Waits for the runs, for a peer that does not by itself."""

    def fetch(self, case):
        return [self.args[k] for k in case.outputs]

    def release(self):
        """Frees what the last kernel held."""
        self.run = self.args = None


class Isarek(Peer):
    """A piped REPL for each kernel. It times the runs itself, so that the pipe is not counted."""

    file = "isarek.ml"
    # `resident` starts the compiler, and moves a vector to the device or maps its pages, so that the first run pays for
    # neither. Reading the clock waits for the device.
    prelude = f"""
        let%kernel touch (never : bool) v = v.(global_idx_x) <- v.(if never then 0 else global_idx_x)
        let resident v = touch ~threads:(Vector.length v) false v; v
        let time_runs once batch =
          let start = Unix.gettimeofday () in
          for _ = 1 to batch do once () done;
          (Unix.gettimeofday () -. start) *. 1e3 /. float batch
        let best_time once batch seconds =
          let stop = Unix.gettimeofday () +. seconds and best = ref infinity and samples = ref 0 in
          while !samples < {MIN_SAMPLES} || Unix.gettimeofday () < stop do
            best := min !best (time_runs once batch);
            incr samples
          done;
          !best"""

    def __init__(self, binary, device):
        os.environ["CUDA_CACHE_DISABLE"] = "1"
        self.binary, self.command, self.repl = binary, [binary, f"--{device}"], None
        name = shell(*self.command, "-e", "let () = print_endline (Device.name (Device.get_default ()))")
        self.version = f"{shell(binary, '--version')} on {name}"

    def ask(self, definitions, answer='""'):
        """Evaluates the definitions and then a string, which it returns."""
        if not self.repl:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
            self.repl = subprocess.Popen(self.command, text=True, **pipes)
            self.ask(self.prelude)
        phrases = f'{definitions}\nlet () = print_endline ("@answer " ^ {answer});;\nlet () = print_endline "@end";;'
        print(phrases, file=self.repl.stdin, flush=True)
        lines = list(itertools.takewhile(lambda line: "@end" not in line, self.repl.stdout))
        for line in lines:
            if line.startswith("@answer "):
                return line.removeprefix("@answer ")
        raise RuntimeError("".join(lines)[-800:] or "isarek ended")

    def source(self, kernel):
        return "" if kernel.workload.ocaml else super().source(kernel)

    @staticmethod
    def value(name, arg):
        if isinstance(arg, np.generic):
            return repr(arg.item())
        kind = np.dtype(arg.dtype).name.capitalize().replace("Uint", "UInt").replace("Complex64", "Complex32")
        if isinstance(arg, Zeros):
            return f"resident (Vector.create {kind} {arg.size})"
        np.save(f"{name}.npy", arg)
        return f'resident (Npy.load {kind} "{name}.npy")'

    def build(self, kernel, source, case):
        """The arguments are local, since echoing a vector would bring it back from the device."""
        call = kernel.workload.ocaml
        names = list("xy"[: len(case.args)]) if call else [f"arg{k}" for k in range(len(case.args))]
        lines = [f"let {name} = {self.value(name, arg)} in" for name, arg in zip(names, case.args, strict=True)]
        if call:
            once, results = f"ignore ({call})", [call]
        else:
            lines.append(f"let fill = run {' '.join(names[:-1])} in")
            once, results = f"fill {names[-1]}", [names[k] for k in case.outputs]
        saves = "; ".join(f'Npy.save "output{k}.npy" ({result})' for k, result in enumerate(results))
        self.ask("\n".join([source, "let once, save =", *lines, f"((fun () -> {once}), (fun () -> {saves}))"]))

    def time(self, batch=1):
        return float(self.ask("", f"string_of_float (time_runs once {batch})"))

    def best_time(self, seconds, batch):
        return float(self.ask("", f"string_of_float (best_time once {batch} {seconds:f})"))

    def fetch(self, case):
        self.ask("let () = save ()")
        return [np.load(f"output{k}.npy") for k in range(len(case.outputs))]

    def release(self):
        if self.repl:
            self.repl.kill()
            self.repl.wait()
            self.repl = None
        for file in Path().glob("*.npy"):
            file.unlink()


class ByHand(Isarek):
    """The isarek that is measured, on the same kernel written without the form that its row is about."""

    file = "by_hand.ml"


class Gcc(Peer):
    file = "openmp.c"
    flags = "-O3 -march=native -mprefer-vector-width=512 -fno-math-errno -fno-trapping-math -fopenmp -fPIC -shared"

    def __init__(self):
        self.version = shell("gcc", "--version").splitlines()[0]

    def inputs(self, source):
        """The files from which gcc makes the shared library."""
        return [write_source(source, ".c")]

    def build(self, kernel, source, case):
        inputs = self.inputs(source)
        library = inputs[0].with_suffix(".so")
        shell("gcc", *self.flags.split(), *inputs, "-o", library, "-lm")
        self.args = [on_host(arg) for arg in case.args]
        raw = [
            ctypes.c_void_p(arg.ctypes.data) if arg.ndim else np.ctypeslib.as_ctypes_type(arg.dtype)(arg)
            for arg in self.args
        ]
        function = ctypes.CDLL(library)[kernel.name]
        self.run = lambda: function(*raw)


class Ispc(Gcc):
    file, target = "ispc.ispc", "host"

    def __init__(self):
        self.version = shell("ispc", "--version").splitlines()[0]
        shell("gcc", *self.flags.split(), "-c", HERE / "ispc_tasks.c", "-o", "ispc_tasks.o")

    def inputs(self, source):
        path = write_source(source, ".ispc")
        shell("ispc", "-O3", "--pic", "--woff", f"--target={self.target}", path, "-o", path.with_suffix(".o"))
        return [path.with_suffix(".o"), "ispc_tasks.o"]


class IspcWide(Ispc):
    """ISPC at its widest gang."""

    target = "avx512skx-i8x64" if "avx512bw" in Path("/proc/cpuinfo").read_text() else "avx2-i8x32"


class Numba(Peer):
    file = "for_numba.py"

    def __init__(self):
        import numba

        # Starts the compiler and the threads, so that a kernel's first call pays for neither.
        numba.njit(parallel=True)(lambda x: x + 1)(np.zeros(8))
        self.version = f"Numba {numba.__version__}, {numba.threading_layer()} threads"

    def build(self, kernel, source, case):
        function = runpy.run_path(str(write_source(source, ".py")), run_name="__main__")[kernel.name]
        args = self.args = [int(arg) if isinstance(arg, np.int32) else on_host(arg) for arg in case.args]
        self.run = lambda: function(*args)


class Taichi(Numba):
    file = "for_taichi.py"

    def __init__(self):
        import taichi

        taichi.init(arch=taichi.cpu, offline_cache=False, fast_math=False)
        self.version = "Taichi " + ".".join(map(str, taichi.__version__))


class Numpy(Peer):
    def __init__(self):
        self.version = f"NumPy {np.__version__}"

    def source(self, kernel):
        return "" if kernel.workload.numpy else None

    def build(self, kernel, source, case):
        call, args = kernel.workload.numpy, [on_host(arg) for arg in case.args]
        self.run = lambda: call(np, *args)

    def fetch(self, case):
        return [np.asarray(self.run())]


class Pocl(Peer):
    file, platform = "opencl.cl", "PoCL"

    def __init__(self):
        os.environ.update(POCL_KERNEL_CACHE="0", PYOPENCL_NO_CACHE="1", POCL_CACHE_DIR=os.path.abspath("pocl"))
        import pyopencl as cl

        platform = next(p for p in cl.get_platforms() if self.platform in p.version)
        self.cl, self.context = cl, cl.Context(platform.get_devices(cl.device_type.CPU)[:1])
        self.queue = cl.CommandQueue(self.context)
        self.version = platform.version

    def buffer(self, arg):
        """A CPU device works in the host's array itself."""
        if isinstance(arg, np.generic):
            return arg
        return self.cl.Buffer(self.context, self.cl.mem_flags.USE_HOST_PTR, hostbuf=on_host(arg))

    def build(self, kernel, source, case):
        program = self.cl.Program(self.context, source).build()
        self.args = [self.buffer(arg) for arg in case.args]
        steps = []
        for threads, args in launches(kernel.name, case, self.args, lambda n: self.buffer(Zeros(np.float32, n))):
            steps.append((self.cl.Kernel(program, kernel.name), threads, args))
            steps[-1][0].set_args(*args)

        def run():
            if kernel.name == "histogram_blocks":
                self.cl.enqueue_fill_buffer(self.queue, self.args[-1], np.int32(0), 0, 1024)
            for step, threads, _ in steps:
                self.cl.enqueue_nd_range_kernel(self.queue, step, threads, case.block)
            self.queue.finish()

        self.run = run

    def fetch(self, case):
        outputs = [np.empty_like(case.args[k]) for k in case.outputs]
        for k, output in zip(case.outputs, outputs, strict=True):
            self.cl.enqueue_copy(self.queue, output, self.args[k])
        return outputs


class Oclgrind(Pocl):
    """Its worker runs under `oclgrind --data-races`."""

    platform = "Oclgrind"


class Cupy(Peer):
    """CUDA C through RawKernel, from a set's cuda.cu or else its opencl.cl; and CuPy's own functions."""

    opencl_as_cuda = """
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

        cupy.RawKernel('extern "C" __global__ void start() {}', "start")((1,), (1,), ())  # loads NVRTC
        self.cupy, self.version = cupy, f"CuPy {cupy.__version__}"

    def source(self, kernel):
        return "" if kernel.workload.numpy else kernel.source("cuda.cu") or kernel.source("opencl.cl")

    def on_device(self, arg):
        if isinstance(arg, Zeros):
            return self.cupy.zeros(arg.size, arg.dtype)
        return self.cupy.asarray(arg) if isinstance(arg, np.ndarray) else arg

    def from_cuda(self, kernel, source):
        """The set's for_cupy.py has the host's side."""
        host, compiled = getattr(importlib.import_module(f"sets.{kernel.folder}.for_cupy"), kernel.name), {}

        def launch(name, grid, block, *args):
            if name not in compiled:
                compiled[name] = self.cupy.RawKernel(source, name)
            compiled[name](grid, block, args)

        return lambda: host(launch, *self.args)

    def from_opencl(self, kernel, source, case):
        compiled = self.cupy.RawKernel(self.opencl_as_cuda + source, kernel.name)
        steps = [
            (tuple(t // b for t, b in zip(threads, case.block, strict=True)), case.block, tuple(args))
            for threads, args in launches(kernel.name, case, self.args, lambda n: self.cupy.empty(int(n), np.float32))
        ]

        def run():
            if kernel.name == "histogram_blocks":
                self.args[-1].fill(0)
            for step in steps:
                compiled(*step)

        return run

    def build(self, kernel, source, case):
        self.args, self.call = [self.on_device(arg) for arg in case.args], kernel.workload.numpy
        if self.call:
            self.run = lambda: self.call(self.cupy, *self.args)
        elif case.threads:
            self.run = self.from_opencl(kernel, source, case)
        else:
            self.run = self.from_cuda(kernel, source)
        self.finish()

    def finish(self):
        self.cupy.cuda.runtime.deviceSynchronize()

    def fetch(self, case):
        return [self.cupy.asnumpy(output) for output in ([self.run()] if self.call else super().fetch(case))]

    def release(self):
        super().release()
        self.cupy.get_default_memory_pool().free_all_blocks()


class Ocaml(Peer):
    """The bytecode interpreter, for host code."""

    def __init__(self):
        self.version = shell("ocaml", "--version")


class Pandas(Peer):
    def __init__(self):
        import pandas

        self.pandas, self.version = pandas, f"pandas {pandas.__version__}"


class Repl(Isarek):
    """isarek's own REPL, for the rows in which isarek is called from Python."""


class Ipykernel(Peer):
    def __init__(self):
        import ipykernel

        self.version = f"ipykernel {ipykernel.__version__}"


PEERS = {
    "by_hand": ByHand,
    "repl": Repl,
    "gcc": Gcc,
    "ispc": Ispc,
    "ispc_wide": IspcWide,
    "numba": Numba,
    "taichi": Taichi,
    "pocl": Pocl,
    "oclgrind": Oclgrind,
    "numpy": Numpy,
    "pandas": Pandas,
    "cupy": Cupy,
    "ocaml": Ocaml,
    "ipykernel": Ipykernel,
}
