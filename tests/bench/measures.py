"""What is measured of a peer, inside its worker. Every result is checked before it is timed.

A measure is a generator. The driver takes one figure from each peer in turn, round after round, and keeps each peer's
lowest. A measure ends early if it has no more to give, and at once if the kernel is not written for the peer.
"""

import time

from peers import Gcc, Isarek, best_of, clock, shell
from sets.basic import workloads as basic
from workload import Kernel


def reference(peer, seconds, case, kernel):
    """Yields the outputs to which all results are held, in place of a figure."""
    peer.build(kernel, peer.source(kernel), case)
    peer.time()
    outputs = peer.fetch(case)
    if any(output.size > 1 and not output.min() < output.max() for output in outputs):
        raise ValueError("the reference is constant, or holds a NaN")
    yield outputs


def first_run(peer, seconds, case, kernel):
    """The first run, with whatever it compiles, in a process whose compiler has already started."""
    source = peer.source(kernel)
    if source is not None:
        peer.build(kernel, source, case)
        elapsed = peer.time()
        case.check(peer.fetch(case))
        yield elapsed


def warm_runs(peer, seconds, case, kernel, batch=1):
    if list(first_run(peer, seconds, case, kernel)):
        while True:
            yield peer.best_time(seconds, batch)


def edit(peer, seconds, kernel, size):
    """From source with a constant never seen before to its result. The first edit warms the compiler."""
    source = peer.source(kernel)
    assert source.count("4.0") == 1

    def edit_once():
        constant = round(5 + time.time() * 1000 % 2.5, 6)
        case, variant = kernel.workload.make(size, constant), source.replace("4.0", str(constant))
        elapsed = clock(lambda: (peer.build(kernel, variant, case), peer.time()))
        case.check(peer.fetch(case))
        return elapsed

    edit_once()
    while True:
        yield min(edit_once() for _ in range(4))


def bandwidth(peer, seconds):
    """isarek's saxpy, or STREAM's triad in C on as many bytes."""
    name, make = ("triad", basic.triad) if isinstance(peer, Gcc) else ("saxpy", basic.saxpy)
    return warm_runs(peer, seconds, make(basic.WORKLOADS["saxpy"].cpu_size), Kernel("basic", name))


def host_program(peer, seconds, program, isarek):
    """Whole runs of a program, which must print what it does under the isarek being measured."""
    command = [peer.binary, "run", program] if isinstance(peer, Isarek) else ["ocaml", program]
    if shell(*command) != shell(isarek, "run", program):
        raise ValueError("the output differs from isarek's")
    while True:
        yield best_of(lambda: clock(lambda: shell(*command)), seconds)
