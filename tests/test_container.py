"""In a container, the threads fit its CPU quota, and vectors and values together fit its free memory."""

import json
import subprocess

import pytest

MIB = 1 << 20


@pytest.fixture
def contained(isarek):
    """Runs isarek where the control group's files are those given, in a mount namespace of its own."""

    def run(files, *arguments, input=""):
        for name, text in files.items():
            (isarek.folder / name).write_text(f"{text}\n")
        (isarek.folder / "groups").write_text("0::/\n")
        mounts = 'mount --bind . /sys/fs/cgroup && mount --bind groups /proc/$$/cgroup && exec "$@"'
        enter = ["unshare", "--map-root-user", "--mount", "sh", "-c", mounts, "sh"]
        options = {"cwd": isarek.folder, "capture_output": True, "text": True, "timeout": 120}
        if subprocess.run([*enter, "true"], **options).returncode != 0:
            pytest.skip("this user cannot make a mount namespace")
        return subprocess.run([*enter, isarek.path, *arguments], input=input, **options)

    return run


def test_native_has_one_thread_under_a_quota_of_one_cpu(contained):
    devices = json.loads(contained({"cpu.max": "100000 100000"}, "devices", "--json").stdout)
    assert ["1 core" in device["name"] for device in devices if device["backend"] == "native"] == [True]


def test_vectors_and_values_share_what_others_have_left_free(contained):
    cells = [
        "let kept = 42 and first = Vector.create UInt8 250_000_000",
        "let second = Vector.create UInt8 250_000_000",
        "let text = String.make 200_000_000 'a'",
        "let first = ()",
        "String.length (String.make 200_000_000 'a') + kept;;",
    ]
    result = contained({"memory.max": 2048 * MIB, "memory.current": 1648 * MIB}, "--native", input=";;\n".join(cells))
    assert result.stderr.count("there is not enough memory for 250000000 elements") == 1
    assert result.stderr.count("uncaught exception Out_of_memory") == 1
    assert result.stdout.endswith("- : int = 200000042\n")


def test_private_arrays_must_fit_in_what_is_free(contained):
    code = """
        let%kernel k (v : int32 vector) = let a = create_array 16384 Local in a.(v.(0)) <- 1; barrier (); v.(1) <- a.(0)
        let () = k ~grid:1 ~block:1024 (Vector.create Int32 2);;
    """
    result = contained({"memory.max": 2048 * MIB, "memory.current": 1948 * MIB}, "--native", input=code)
    assert "there is not enough memory for the arrays of k" in result.stderr
