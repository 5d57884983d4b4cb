"""Cells on a server: through Kernel Gateway, as from a laptop to a machine with a GPU, and through JupyterHub."""

import json
import sys
import time
import urllib.request

import pytest
import websocket
from clients import ENDLESS_KERNEL, TIMEOUT, free_port, is_listening, parent_of, serve, wait_until
from jupyter_client.session import Session

TOKEN = "only-for-this-test"
AUTHORIZATION = {"Authorization": f"token {TOKEN}"}
# JupyterHub's usual proxy needs Node.js. It only forwards requests, so the test goes to each server directly.
HUB_CONFIG = """
from jupyterhub.proxy import Proxy

class NoProxy(Proxy):
    should_start = False
    async def add_route(self, *_): pass
    async def delete_route(self, *_): pass
    async def get_all_routes(self): return {{}}

c.JupyterHub.proxy_class = NoProxy
c.JupyterHub.authenticator_class = "null"
c.JupyterHub.spawner_class = "simple"
c.JupyterHub.api_tokens = {{{token!r}: "student"}}
c.Authenticator.allowed_users = {{"student"}}
c.SimpleLocalProcessSpawner.home_dir_template = {home!r}
c.Spawner.cmd = [{python!r}, "-m", "jupyterhub.singleuser"]
c.Spawner.args = ["--allow-root"]
c.Spawner.port = {port}
c.Spawner.env_keep = ["JUPYTER_PATH", "ISAREK_DEVICE"]
c.Spawner.environment = {{"ISAREK_THREADS": "1", "JUPYTERHUB_SINGLEUSER_APP": "jupyter_server"}}
"""


def post(url, body):
    request = urllib.request.Request(url, json.dumps(body).encode(), AUTHORIZATION)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=TIMEOUT) as response:
        return response.read()


def start_kernel(server):
    """Its address, and a WebSocket to its channels."""
    kernel = f"{server}/api/kernels/" + json.loads(post(f"{server}/api/kernels", {"name": "isarek"}))["id"]
    address = kernel.replace("http", "ws", 1) + "/channels"
    return kernel, websocket.create_connection(address, TIMEOUT, header=AUTHORIZATION, http_no_proxy=["127.0.0.1"])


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
    with serve("kernel_gateway", f"--KernelGatewayApp.auth_token={TOKEN}", folder=tmp_path) as address:
        kernel, channels = start_kernel(address)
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


@pytest.mark.usefixtures("_kernelspec")
def test_a_hub_gives_a_student_the_kernel_with_a_share_of_the_cores(tmp_path):
    port = free_port()
    config = HUB_CONFIG.format(token=TOKEN, home=str(tmp_path / "home"), python=sys.executable, port=port)
    (tmp_path / "jupyterhub_config.py").write_text(config)
    with serve("jupyterhub", folder=tmp_path, port_option="JupyterHub.hub_port") as hub:
        post(f"{hub}/hub/api/users/student/server", {})
        wait_until(lambda: is_listening(port))
        _, channels = start_kernel(f"http://127.0.0.1:{port}/user/student")
        cores = begin(channels, "(Device.capabilities (Device.get_default ())).multiprocessor_count")
        assert first(channels, cores, "execute_result")["data"] == {"text/plain": "- : int = 1"}
        total = first(channels, begin(channels, "Parallel.sum (Vector.init Int32 100 Int32.of_int)"), "execute_result")
        assert total["data"] == {"text/plain": "- : int32 = 4950l"}
        channels.close()
    assert not is_listening(port)
