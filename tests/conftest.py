"""Fixtures for every test: `isarek` runs the binary named by $ISAREK, and `device` ranges over the back ends."""

import contextlib
import functools
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BINARY = Path(os.environ.get("ISAREK", ROOT / "build" / "isarek")).absolute()
BACKENDS = ("native", "interpreter", "cuda", "opencl", "vulkan")
ALWAYS_PRESENT = ("native", "interpreter")


@functools.cache
def present_backends():
    return {device["backend"] for device in Isarek(ROOT).devices()}


def require_device(backend):
    if backend in ALWAYS_PRESENT or backend in present_backends():
        return
    if backend == "cuda" and os.environ.get("SAREK_REQUIRE_PTX") == "1":
        pytest.fail("SAREK_REQUIRE_PTX=1, but there is no CUDA device")
    pytest.skip(f"no {backend} device")


class Isarek:
    """Runs the binary in a folder that belongs to one test."""

    path = BINARY
    require = staticmethod(require_device)

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, input="", env=None, timeout=60):
        """The finished process, with its output as text. `env` adds to the environment."""
        return subprocess.run(
            [self.path, *map(str, arguments)],
            input=input,
            cwd=self.folder,
            env=os.environ | (env or {}),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
        )

    def run(self, code, device="native", **options):
        """Runs the code as the file main.ml."""
        (self.folder / "main.ml").write_bytes(code if isinstance(code, bytes) else code.encode())
        return self(f"--{device}", "run", "main.ml", **options)

    def output(self, code, device="native", **options):
        """The stdout of code that must succeed."""
        result = self.run(code, device, **options)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def error(self, code, device="native", **options):
        """The stderr of code that must fail."""
        result = self.run(code, device, **options)
        assert result.returncode == 1, result.stdout + result.stderr
        return result.stderr

    def refusal(self, code, device="native"):
        """The stderr of a piped cell that must fail, and after which the session must go on with its bindings."""
        result = self(f"--{device}", input=f"let kept = 42;;\n{code};;\nkept;;\n")
        assert result.returncode == 1 and result.stdout.endswith("- : int = 42\n"), result.stdout + result.stderr
        return result.stderr

    def devices(self, env=None):
        result = self("devices", "--json", env=env, timeout=120)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    @contextlib.contextmanager
    def start(self, *arguments, env=None):
        """The running process, with three pipes of text. It is killed at the end of the block."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [self.path, *arguments]
        with subprocess.Popen(command, cwd=self.folder, env=os.environ | (env or {}), text=True, **pipes) as process:
            try:
                yield process
            finally:
                process.kill()

    def interrupt(self, *options, prelude, endless, afterwards, env=None):
        """Pipes three pieces of code into a session, and interrupts the second.

        The finished process has all the reports, but only what was printed after the prelude.
        """
        with self.start(*options, env=env) as process:
            process.stdin.write(f'{prelude};;\nlet () = print_endline "go"; {endless};;\n')
            process.stdin.flush()
            while (line := process.stdout.readline()) != "go\n":
                assert line, process.stderr.read()
            time.sleep(0.5)  # so that the signal usually falls inside the work, and not before it
            process.send_signal(signal.SIGINT)
            out, errors = process.communicate(afterwards, timeout=120)
        return subprocess.CompletedProcess(process.args, process.returncode, out, errors)


@pytest.fixture(scope="session", autouse=True)
def _environment():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("ISAREK_DEVICE", raising=False)
        # By default the sanitizers exit 1, as a program's own error does.
        patch.setenv("ASAN_OPTIONS", "exitcode=99:allocator_may_return_null=1")
        patch.setenv("UBSAN_OPTIONS", "exitcode=99:halt_on_error=1:print_stacktrace=1")
        yield


@pytest.fixture
def isarek(tmp_path):
    return Isarek(tmp_path)


@pytest.fixture(params=BACKENDS)
def device(request):
    """A back end's name, as in --native. The test is skipped where it has no device."""
    require_device(request.param)
    return request.param


@pytest.fixture(scope="module")
def _kernelspec(tmp_path_factory):
    """Registers the binary with a Jupyter that sees none of the user's own files, and has it use Native."""
    prefix = tmp_path_factory.mktemp("jupyter")
    subprocess.run([BINARY, "install", "--prefix", prefix], check=True, capture_output=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", str(prefix / "share" / "jupyter"))
        for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
            patch.setenv(name, str(prefix / name.lower()))
        patch.setenv("ISAREK_DEVICE", "native")
        yield
