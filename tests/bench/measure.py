"""One worker's measurements: `measure.py WORKER SECONDS OUTPUT [NAME ...]` writes their samples as JSON.

Each worker is a process of its own, so that thread pools do not compete. Every result is checked before it is timed.
"""

import json
import os
import re
import sys
import time
from functools import partial
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin

import peers
import workloads
from peers import PEERS, clock, sections, shell
from workloads import GPU_LIBRARY, GPU_SIZES, WORKLOADS

HOST_PROGRAMS = sorted((Path(__file__).resolve().parent / "host").glob("*.ml"))
RACE_SIZES = {"saxpy": 2**16, "matmul_tiled": 64, "reduce_blocks": 2**16}
SCALING = ["mandelbrot", "nbody", "black_scholes"]


def repeat(timer, seconds):
    times, end = [], time.perf_counter() + seconds
    while len(times) < 3 or time.perf_counter() < end:
        times.append(timer())
    return times


def steady(peer, name, seconds, *size, batch=1):
    case = WORKLOADS[name](*size)
    run = peer.build(sections(peer.file).get(name), name, case)
    run()
    peer.fetch(case)
    case.check()
    return repeat(lambda: peer.time(run, batch), seconds)


def edit(peer, name, n):
    """From source with a constant never seen before to its result. The first edit warms the compiler."""
    source, times = sections(peer.file)[name], []
    assert source.count("4.0") == 1
    for step in range(11):
        constant = round(5 + step / 4 + time.time() % 0.1, 6)
        case, variant = WORKLOADS[name](n, constant), source.replace("4.0", str(constant))
        times.append(clock(lambda: (peer.build(variant, name, case)(), peer.finish())))  # noqa: B023
        peer.fetch(case)
        case.check()
    return times[1:]


def edits(peer, prefix=""):
    return {
        f"{prefix}edit_pi": partial(edit, peer, "pi", 256),
        f"{prefix}edit_mandelbrot": partial(edit, peer, "mandelbrot", 16),
    }


def cpu_jobs(peer, seconds):
    names = [name for name in WORKLOADS if name in sections(peer.file) and name not in ("scan", "sort")]
    jobs = {name: partial(steady, peer, name, seconds) for name in names}
    return jobs | edits(peer) | {"launch": partial(steady, peer, "saxpy", seconds / 4, 1, batch=1000)}


def gpu_jobs(peer, seconds):
    jobs = {
        f"gpu_{name}": partial(steady, peer, name, seconds / 4, size, batch=1 if name in GPU_LIBRARY else 10)
        for name, size in GPU_SIZES.items()
    }
    return jobs | edits(peer, "gpu_") | {"gpu_launch": partial(steady, peer, "saxpy", seconds / 4, 256, batch=10000)}


def race_jobs(peer, seconds):
    return {f"races_{name}": partial(steady, peer, name, seconds, size) for name, size in RACE_SIZES.items()}


def one_thread_jobs(peer, seconds):
    return {f"one_thread_{name}": partial(steady, peer, name, seconds) for name in SCALING}


def measure_peer(which, make_jobs, seconds):
    peer = PEERS[which]()
    return peer.version, make_jobs(peer, seconds)


def measure_machine(seconds):
    def triad(n=2**25):
        """As many bytes as saxpy moves, and STREAM's kernel."""
        b, c = workloads.rand(1, n), workloads.rand(2, n)
        case = workloads.Case((workloads.I32(n), workloads.F32(3), b, c, workloads.zeros(n)), [b + 3 * c], (n,))
        run = peers.Gcc().build(sections(peers.Gcc.file)["triad"], "triad", case)
        run()
        case.check()
        return repeat(partial(clock, run), seconds)

    model = re.search(r"model name\s*: (.*)|$", Path("/proc/cpuinfo").read_text())[1]
    return f"{model}, {len(os.sched_getaffinity(0))} cores", {"triad": triad}


def measure_host(command, seconds):
    """Whole runs of the same programs, which must print the same."""

    def run(program):
        if shell(*command, program) != shell(os.environ["ISAREK"], "run", program):
            raise ValueError("the output differs from isarek's")
        return repeat(lambda: clock(lambda: shell(*command, program)), seconds)

    return shell(command[0], "--version"), {f"host_{program.stem}": partial(run, program) for program in HOST_PROGRAMS}


def measure_notebook(kernel, seconds):
    import notebook_kernels

    return notebook_kernels.jobs(kernel, partial(repeat, seconds=seconds))


WORKERS = {
    **{which: partial(measure_peer, which, cpu_jobs) for which in ["isarek", *peers.CPU_PEERS]},
    **{f"{which}_one_thread": partial(measure_peer, which, one_thread_jobs) for which in ["isarek", "gcc"]},
    **{which: partial(measure_peer, which, race_jobs) for which in ["isarek_interpreter", "oclgrind"]},
    "machine": measure_machine,
    "isarek_host": lambda seconds: measure_host([os.environ["ISAREK"], "run"], seconds),
    "ocaml": partial(measure_host, ["ocaml"]),
    "isarek_kernel": partial(measure_notebook, "isarek"),
    "ipykernel": partial(measure_notebook, "python3"),
    **{which: partial(measure_peer, which, gpu_jobs) for which in ["isarek_cuda", "cupy"]},
}


def main(worker, seconds, output, *only):
    if worker.endswith("_one_thread"):
        os.environ.update(ISAREK_THREADS="1", OMP_NUM_THREADS="1")
    version, jobs = WORKERS[worker](float(seconds))
    samples, errors = {}, {}
    for name in jobs:
        try:
            if name in only or not only:
                samples[name] = jobs[name]()
        except Exception as error:
            errors[name] = str(error)
    Path(output).write_text(json.dumps({"version": version, "samples": samples, "errors": errors}))


if __name__ == "__main__":
    main(*sys.argv[1:])
