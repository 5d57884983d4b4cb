"""Cells through Jupyter Kernel Gateway, as from a laptop to a machine with a GPU."""

import json
import time
import urllib.request

import pytest
import websocket
from clients import ENDLESS_KERNEL, TIMEOUT, parent_of, serve
from jupyter_client.session import Session

AUTHORIZATION = {"Authorization": "token test"}


def post(url, body):
    request = urllib.request.Request(url, json.dumps(body).encode(), AUTHORIZATION)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=TIMEOUT) as response:
        return response.read()


def begin(channels, code):
    request = Session().msg("execute_request", {"code": code, "stop_on_error": False})
    channels.send(json.dumps(request | {"channel": "shell"}, default=str))
    return request["msg_id"]


def first(channels, request, wanted):
    """The content of the next message of that type that the request causes."""
    deadline = time.monotonic() + TIMEOUT
    while time.monotonic() < deadline:
        opcode, data = channels.recv_data(control_frame=True)  # else the gateway's pings would put off the time-out
        if opcode == websocket.ABNF.OPCODE_TEXT:
            message = json.loads(data)
            if parent_of(message) == request and message["msg_type"] == wanted:
                return message["content"]
    raise TimeoutError(wanted)


@pytest.mark.usefixtures("_kernelspec")
def test_a_remote_client_launches_interrupts_and_goes_on(tmp_path):
    with serve("kernel_gateway", "--KernelGatewayApp.auth_token=test", folder=tmp_path) as address:
        kernel = f"{address}/api/kernels/" + json.loads(post(f"{address}/api/kernels", {"name": "isarek"}))["id"]
        channels = websocket.create_connection(
            kernel.replace("http", "ws", 1) + "/channels", TIMEOUT, header=AUTHORIZATION, http_no_proxy=["127.0.0.1"]
        )
        squares = """
            let%kernel square (v : int32 vector) = let i = get_global_id 0 in v.(i) <- i * i
            let v = Vector.create Int32 (4, 4)"""
        assert first(channels, begin(channels, squares), "execute_reply")["status"] == "ok"
        drawing = begin(channels, "square ~threads:16 v; Display.image v")
        assert "image/png" in first(channels, drawing, "display_data")["data"]
        endless = begin(channels, ENDLESS_KERNEL)
        assert first(channels, endless, "stream")["text"] == "started\n"
        post(f"{kernel}/interrupt", {})
        assert first(channels, endless, "execute_reply")["status"] == "error"
        last = first(channels, begin(channels, "v.(15)"), "execute_result")
        assert last["data"] == {"text/plain": "- : int32 = 225l"}
        channels.close()
