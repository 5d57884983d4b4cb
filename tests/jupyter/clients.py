"""What the Jupyter tests share: a kernel behind jupyter_client, and a Jupyter server on loopback."""

import contextlib
import socket
import subprocess
import sys
import time
from dataclasses import dataclass

from jupyter_client import KernelManager

TIMEOUT = 60
ENDLESS_KERNEL = """
let%kernel spin (v : int32 vector) = while v.(0) = 0l do v.(1) <- v.(1) + 1l done
let () = print_endline "started"; spin ~threads:1 (Vector.create Int32 2)
"""


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


@dataclass
class Exchange:
    """A request's reply, and all that was published for it from `busy` to `idle`."""

    reply: dict
    published: list

    def contents(self, kind):
        return [message["content"] for message in self.published if message["msg_type"] == kind]

    @property
    def kinds(self):
        return [message["content"].get("execution_state", message["msg_type"]) for message in self.published]

    @property
    def stdout(self):
        return "".join(stream["text"] for stream in self.contents("stream") if stream["name"] == "stdout")

    @property
    def shown(self):
        return [output["data"]["text/plain"] for output in self.contents("display_data")]

    @property
    def result(self):
        assert self.reply["status"] == "ok", self.reply
        return "\n".join(result["data"]["text/plain"] for result in self.contents("execute_result"))


class Kernel:
    """Keeps every IOPub message, so that requests may overlap."""

    def __init__(self, key=None, **options):
        self.manager = KernelManager(kernel_name="isarek", **options)
        if key is not None:
            self.manager.session.key = key
        self.manager.start_kernel()
        self.process = self.manager.provisioner.process
        self.client = self.manager.client()
        self.client.start_channels()
        self.session = self.client.session
        self.published = []
        self.await_published(lambda message: message["msg_type"] == "iopub_welcome")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)

    def channel(self, name):
        return getattr(self.client, f"{name}_channel")

    def send(self, kind, content, channel="shell"):
        message = self.session.msg(kind, content)
        self.channel(channel).send(message)
        return message["msg_id"]

    def await_published(self, is_wanted):
        seen = 0
        while not any(map(is_wanted, self.published[seen:])):
            seen = len(self.published)
            self.published.append(self.client.get_iopub_msg(timeout=TIMEOUT))

    def await_print(self, request):
        self.await_published(lambda message: parent_of(message) == request and message["msg_type"] == "stream")

    def await_idle(self, request):
        idle = {"execution_state": "idle"}
        self.await_published(lambda message: parent_of(message) == request and message["content"] == idle)
        return [message for message in self.published if parent_of(message) == request]

    def finish(self, request, channel="shell"):
        reply = self.channel(channel).get_msg(timeout=TIMEOUT)
        assert parent_of(reply) == request
        return Exchange(reply["content"], self.await_idle(request))

    def request(self, kind, content=None, channel="shell"):
        return self.finish(self.send(kind, content or {}, channel), channel)

    def begin(self, code, **options):
        return self.send("execute_request", {"code": code, **options})

    def execute(self, code, **options):
        return self.finish(self.begin(code, **options))


def parent_of(message):
    return message["parent_header"].get("msg_id")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def free_port():
    with socket.socket() as placeholder:
        placeholder.bind(("127.0.0.1", 0))
        return placeholder.getsockname()[1]


@contextlib.contextmanager
def serve(module, *arguments, folder, port_option="port"):
    """Runs a Jupyter server application on a free port, and gives its address."""
    port = free_port()
    command = [sys.executable, "-m", module, "--ip=127.0.0.1", f"--{port_option}={port}", *arguments]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: server.poll() is not None or is_listening(port))
            assert server.poll() is None, f"{module} did not start"
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()
