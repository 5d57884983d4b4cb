"""Sockets, signatures and the life of the kernel's process."""

import json
import os
import select
import subprocess
import sys
from pathlib import Path

import pytest
import zmq
from clients import ENDLESS_KERNEL, TIMEOUT, Kernel, is_listening, parent_of, wait_until
from jupyter_client.connect import write_connection_file
from jupyter_client.session import Session

pytestmark = pytest.mark.usefixtures("_kernelspec")


@pytest.fixture
def kernel():
    with Kernel() as kernel:
        yield kernel


def receive(kernel, socket):
    assert socket.poll(TIMEOUT * 1000)
    return Session(key=kernel.session.key).recv(socket)[1]  # a session refuses what it has seen on another socket


def spoiled(kernel, kind, content):
    """The frames of a message, made wrong in each way that a signature must catch."""
    delimiter, signature, *parts = kernel.session.serialize(kernel.session.msg(kind, content))
    last_digit_changed = signature[:-1] + (b"0" if signature[-1:] != b"0" else b"1")
    for wrong in (b"", signature[:32], signature + b"0", last_digit_changed):
        yield [delimiter, wrong, *parts]
    for index in range(len(parts)):
        yield [delimiter, signature, *parts[:index], parts[index] + b" ", *parts[index + 1 :]]


def test_every_subscriber_is_welcomed_and_starting_is_not_replayed(kernel):
    for _ in range(2):
        with kernel.manager.connect_iopub() as socket:
            welcome = receive(kernel, socket)
            assert (welcome["msg_type"], welcome["content"]) == ("iopub_welcome", {"subscription": ""})
            kernel.request("kernel_info_request")
            assert receive(kernel, socket)["content"] == {"execution_state": "busy"}


def test_wrong_signatures_are_dropped_on_shell_control_and_stdin(kernel):
    kernel.execute("let runs = ref 0")
    for frames in spoiled(kernel, "execute_request", {"code": "incr runs"}):
        kernel.channel("shell").socket.send_multipart(frames)
    for frames in spoiled(kernel, "shutdown_request", {"restart": False}):
        kernel.channel("control").socket.send_multipart(frames)
    assert kernel.request("kernel_info_request", channel="control").reply["status"] == "ok"

    request = kernel.begin("!runs, read_line ()", allow_stdin=True)
    kernel.client.get_stdin_msg(timeout=TIMEOUT)
    for frames in spoiled(kernel, "input_reply", {"value": "unsigned"}):
        kernel.channel("stdin").socket.send_multipart(frames)
    kernel.client.input("signed")
    assert kernel.finish(request).result == '- : int * string = (0, "signed")'


@pytest.mark.parametrize("channel", ["shell", "control"])
def test_broken_frames_and_unknown_types_and_fields_are_ignored(kernel, channel):
    def signed(*parts):
        return [b"<IDS|MSG>", kernel.session.sign(list(parts)), *parts]

    for frames in (
        [b""],
        [b"no", b"delimiter", b"\xff"],
        [b"<IDS|MSG>"],
        signed(b"{}", b"{}"),
        signed(b"not json", b"{}", b"{}", b"{}"),
        signed(b"[]", b"{}", b"{}", b"{}"),
        signed(b'{"msg_type": 3}', b"{}", b"{}", b"{}"),
        signed(b"[" * 100000, b"{}", b"{}", b"{}"),
    ):
        kernel.channel(channel).socket.send_multipart(frames)
    kernel.send("request_of_the_future", {}, channel)
    assert kernel.request("kernel_info_request", {"new_field": [1]}, channel).reply["status"] == "ok"


def test_routing_frames_are_opaque(kernel):
    route = [b"\0\xff", b"second hop"]
    with kernel.manager.connect_shell(identity=b"\x01\xff\0\xfe") as socket:
        request = kernel.session.send(socket, "kernel_info_request", {}, ident=route, buffers=[b"extra"])
        assert socket.poll(TIMEOUT * 1000)
        returned_route, reply = kernel.session.recv(socket)
    assert (returned_route, parent_of(reply)) == (route, request["msg_id"])


def test_an_empty_key_means_an_empty_signature():
    with Kernel(key=b"") as kernel:
        kernel.send("kernel_info_request", {})
        socket = kernel.channel("shell").socket
        assert socket.poll(TIMEOUT * 1000)
        assert socket.recv_multipart()[:2] == [b"<IDS|MSG>", b""]


def test_ipc(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a socket's path must be short
    with Kernel(transport="ipc", ip="kernel") as kernel:
        assert kernel.execute("1 + 1").result == "- : int = 2"
        assert len(list(tmp_path.glob("kernel-?"))) == 5


def test_curve_encrypts_all_five_sockets():
    with Kernel(transport_encryption="required") as kernel:
        assert kernel.execute("1 + 1").result == "- : int = 2"
        for port in kernel.manager.ports:
            with zmq.Context.instance().socket(zmq.SUB if port == kernel.manager.iopub_port else zmq.DEALER) as socket:
                socket.curve_publickey, socket.curve_secretkey = zmq.curve_keypair()
                socket.curve_serverkey = kernel.manager.curve_publickey
                with socket.get_monitor_socket(zmq.EVENT_HANDSHAKE_SUCCEEDED) as monitor:
                    socket.connect(f"tcp://127.0.0.1:{port}")
                    assert monitor.poll(TIMEOUT * 1000)
                    socket.disable_monitor()


@pytest.mark.parametrize(("code", "restart"), [(None, False), (ENDLESS_KERNEL, True)], ids=["idle", "busy"])
def test_shutdown_echoes_restart_exits_0_and_frees_the_ports(kernel, code, restart):
    if code:
        kernel.await_print(kernel.begin(code))
    reply = kernel.request("shutdown_request", {"restart": restart}, "control").reply
    assert reply == {"status": "ok", "restart": restart}
    assert kernel.process.wait(TIMEOUT) == 0
    assert not any(map(is_listening, kernel.manager.ports))


def test_a_restart_gives_a_new_session_on_the_same_ports(kernel):
    before = kernel.execute("let old = 1")
    kernel.published.clear()
    kernel.manager.restart_kernel()
    kernel.await_published(lambda message: message["msg_type"] == "iopub_welcome")
    after = kernel.execute("old")
    assert (after.reply["status"], after.reply["execution_count"]) == ("error", 1)
    assert before.published[0]["header"]["session"] != after.published[0]["header"]["session"]


def test_exit_ends_the_kernel(kernel):
    assert kernel.execute("exit 3").reply["payload"][0]["source"] == "ask_exit"
    assert kernel.process.wait(TIMEOUT) == 3


def test_the_kernel_dies_with_its_parent(isarek):
    path, settings = write_connection_file(str(isarek.folder / "kernel.json"), ip="127.0.0.1")
    launch = "import os, subprocess, sys; os.environ['JPY_PARENT_PID'] = str(os.getpid()); subprocess.run(sys.argv[1:])"
    command = [sys.executable, "-c", launch, isarek.path, "kernel", "-f", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as parent:
        wait_until(lambda: is_listening(settings["hb_port"]))
        parent.kill()
        # The pipe ends when the last process that holds it does.
        assert select.select([parent.stdout], [], [], TIMEOUT)[0] and parent.stdout.read() == b""


def test_the_kernelspec_names_the_binary_itself(isarek):
    folder = Path(os.environ["JUPYTER_PATH"], "kernels", "isarek")
    spec = json.loads((folder / "kernel.json").read_text())
    assert spec["argv"] == [str(isarek.path.resolve()), "kernel", "-f", "{connection_file}"]
    assert (spec["kernel_protocol_version"], spec["metadata"]["supported_encryption"]) == ("5.5", ["curve"])
    assert (folder / "logo-64x64.png").read_bytes().endswith(b"IEND\xaeB`\x82")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"shell_port": "80"}, "shell_port"),
        ({"key": None}, "not valid"),
        ({"transport": "udp"}, "tcp or ipc"),
        ({"key": "secret", "signature_scheme": "hmac-md5"}, "hmac-sha256"),
        ({"curve_secretkey": "short"}, "curve_publickey"),
        ({"curve_publickey": "short", "curve_secretkey": "short"}, "40 characters"),
        ({"transport": "ipc", "ip": "no/such/folder"}, "cannot listen on ipc://no/such/folder-"),
    ],
)
def test_a_wrong_connection_file_is_refused_with_the_cause(isarek, change, cause):
    path, settings = write_connection_file(str(isarek.folder / "kernel.json"), ip="127.0.0.1")
    Path(path).write_text(json.dumps(settings | change))
    result = isarek("kernel", "-f", path)
    assert result.returncode == 2 and cause in result.stderr
