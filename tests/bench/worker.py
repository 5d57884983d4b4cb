"""Keeps each peer in a process of its own, so that thread pools stay apart and a crash costs one figure.

The driver sends a method's name and arguments as a pickle, and gets back its result or the text of its error.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading

PATIENCE = 180  # seconds for one answer


class WorkerError(Exception):
    pass


class Server:
    """The worker's side. It holds the peer, and the measure that is under way."""

    def start(self, make_peer):
        self.peer = make_peer()
        return self.peer.version

    def begin(self, measure, args):
        self.figures = measure(self.peer, *args)

    def advance(self):
        return next(self.figures, None)

    def end(self):
        self.figures = None
        self.peer.release()


class Worker:
    """The driver's side."""

    def __init__(self, wrapper, environment):
        self.folder = tempfile.TemporaryDirectory(prefix="isarek-bench-")
        self.process = subprocess.Popen(
            [*wrapper, sys.executable, "-B", __file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self.folder.name,
            env=environment,
            start_new_session=True,  # so that `kill` reaches the peer's own children
        )

    @property
    def is_alive(self):
        return self.process.returncode is None

    def call(self, method, *args):
        watchdog = threading.Timer(PATIENCE, self.kill)
        watchdog.start()
        try:
            pickle.dump((method, args), self.process.stdin, pickle.HIGHEST_PROTOCOL)
            self.process.stdin.flush()
            result, error = pickle.load(self.process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            self.close()
            raise WorkerError(f"it crashed, or gave no answer in {PATIENCE} s") from None
        finally:
            watchdog.cancel()
        if error:
            raise WorkerError(error)
        return result

    def kill(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)

    def close(self):
        if self.is_alive:
            self.kill()
            self.process.wait()
            self.folder.cleanup()


def serve():
    # What a peer prints must not reach the pipe that carries the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    server = Server()
    while sys.stdin.buffer.peek():
        method, args = pickle.load(sys.stdin.buffer)
        try:
            answer = getattr(server, method)(*args), None
        except Exception as error:
            answer = None, f"{type(error).__name__}: {error}"
        pickle.dump(answer, answers, pickle.HIGHEST_PROTOCOL)
        answers.flush()


if __name__ == "__main__":
    serve()
