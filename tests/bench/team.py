"""The workers of one run of the benchmark, and the measuring of a row by all of them in turn."""

import contextlib
import os
import sys
import time
from functools import partial

import measures
from catalogue import reference_peer
from peers import PEERS, Isarek
from worker import Worker, WorkerError

SETTLE = 0.03  # seconds, for the last peer's threads to stop spinning


def environment(who, variant):
    names = dict(os.environ)
    names["PATH"] += f"{os.pathsep}{sys.prefix}/ispc/bin"  # where ./dev installs it
    if who == "numpy":  # these would hold OpenBLAS to one thread, or to an older processor's code
        for name in ["OPENBLAS_NUM_THREADS", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"]:
            names.pop(name, None)
    if variant == "one_thread":
        names.update(ISAREK_THREADS="1", OMP_NUM_THREADS="1")
    return names


class Team:
    """A worker starts when a row first needs it. `binaries` has "isarek" and perhaps "baseline"."""

    def __init__(self, binaries, device, rounds, seconds):
        self.binaries, self.device, self.rounds, self.seconds = binaries, device, rounds, seconds
        self.workers, self.versions, self.missing = {}, {}, {}

    def close(self):
        for worker in self.workers.values():
            worker.close()

    def worker(self, who, variant=""):
        """None if the peer is missing."""
        if who in self.missing:
            return None
        key = who, variant
        if key in self.workers and self.workers[key].is_alive:
            return self.workers[key]
        device = "interpreter" if variant == "interpreter" else self.device
        make_peer = PEERS.get(who, Isarek)
        if issubclass(make_peer, Isarek):
            make_peer = partial(make_peer, self.binaries.get(who, self.binaries["isarek"]), device)
        try:
            worker = Worker(["oclgrind", "--data-races"] if who == "oclgrind" else [], environment(who, variant))
            self.workers[key] = worker
            self.versions.setdefault(who, worker.call("start", make_peer))
        except (OSError, WorkerError) as error:
            self.missing[who] = str(error)
            return None
        return worker

    def make_case(self, row):
        case = row.kernel.workload.case(row.size)
        if case.want is None:
            who = reference_peer(self.device, row.kernel)
            worker = self.worker(who)
            if not worker:
                raise WorkerError(f"{who} is missing")
            worker.call("begin", measures.reference, (0, case, row.kernel))
            case.want = worker.call("advance")
            worker.call("end")
        return case

    def measure(self, row, peers):
        """Each one's lowest figure, and each one's error. A peer that fails in any round has no figure."""
        try:
            case = (self.make_case(row), row.kernel) if row.kernel else ()
        except (WorkerError, MemoryError) as error:
            return {}, {"reference": str(error)}
        workers = {who: worker for who in [*self.binaries, *peers] if (worker := self.worker(who, row.variant))}
        samples, errors = {}, {}
        for round_number in range(self.rounds):
            for who, worker in workers.items():
                if who in errors:
                    continue
                time.sleep(SETTLE)
                try:
                    if round_number == 0:
                        worker.call("begin", row.measure, (self.seconds / self.rounds, *case))
                    if (figure := worker.call("advance")) is not None:
                        samples.setdefault(who, []).append(figure)
                except WorkerError as error:
                    errors[who] = str(error)
        for worker in workers.values():
            if worker.is_alive:
                with contextlib.suppress(WorkerError):  # the next row starts another
                    worker.call("end")
        return {who: min(figures) for who, figures in samples.items() if who not in errors}, errors
