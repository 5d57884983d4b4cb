"""The Python module, on the library that was built beside the binary."""

import gc
import importlib
import os
import pickle
import signal
import subprocess
import sys
import textwrap
import time
import weakref

import numpy as np
import pytest
from conftest import BINARY, ROOT
from drivers import mock_cuda
from numpy.testing import assert_array_equal

PACKAGES = BINARY.parent / "python"
SOURCE = """
let%kernel add (from : float32 vector) (into : float32 vector) =
  into.(global_idx_x) <- into.(global_idx_x) +. from.(global_idx_x)
let%kernel double v = v.(global_idx_x) <- v.(global_idx_x) + v.(global_idx_x)
let%kernel relay (a : int32 vector) (b : int32 vector) = let old = b.(0) in a.(0) <- 5; b.(1) <- old + b.(0)
let%kernel spin (v : int32 vector) = while v.(0) = 0 do () done
type gain = { scale : float32; shift : float32 } [@@sarek.type]
let%kernel affine (g : gain) (v : float32 vector) = v.(global_idx_x) <- g.scale *. v.(global_idx_x) +. g.shift

type shape = Dot | Box of int
let box n = Box n and area = function Dot -> 0 | Box n -> n * n
let same x = x and clear v = Vector.fill v 0.0 and halve (n : int32) = Int32.div n 2l
let join ~first ?(between = "-") last = first ^ between ^ last
let grid = Vector.init Float64 (2, 3) float
let turned = Vector.transpose grid and spread = Vector.broadcast grid [2; 2; 3]
let pending = ref []
let push x = pending := x :: !pending
type node = { mutable next : node option }
let ring () = let n = { next = None } in n.next <- Some n; n
module Geometry = struct let square x = x *. x end
"""


@pytest.fixture(scope="module")
def package():
    if not (PACKAGES / "isarek").exists():
        pytest.skip("this build has no Python module")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(PACKAGES)
        yield importlib.import_module("isarek")


@pytest.fixture(scope="module")
def m(package):
    return package.compile(SOURCE, device="native")


@pytest.fixture
def script(package, tmp_path):
    """Runs Python in a process of its own, with the module as m, and gives what it prints."""

    def run(code, env=None):
        (tmp_path / "model.ml").write_text(SOURCE)
        prelude = "import os, signal, threading, isarek, numpy as np\nm = isarek.load('model.ml')\n"
        environment = os.environ | {"PYTHONPATH": str(PACKAGES)} | (env or {})
        command = [sys.executable, "-c", prelude + textwrap.dedent(code)]
        result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run


def test_overlapping_and_strided_arrays_on_every_device(script, device):
    printed = script(f"""
        x = np.arange(9, dtype=np.float32)
        m.add(x[7::-2], x[:8:2], threads=4, device="{device}")
        pair = np.array([1, 0, 77], np.int32)
        m.relay(pair[:1], pair[:2], threads=1, device="{device}")
        text = bytearray(b"\\1\\2\\3\\4\\5")
        m.double(memoryview(text)[1:4], threads=3, device="{device}")
        print(x.tolist(), pair.tolist(), list(text))""")
    assert printed == "[7.0, 1.0, 7.0, 3.0, 7.0, 5.0, 7.0, 7.0, 8.0] [5, 6, 77] [1, 4, 6, 8, 5]\n"


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "f2", "f4", "f8", "c8", "c16", "?"])
def test_every_dtype_goes_in_and_comes_out_in_place(m, dtype):
    array = np.ones((2, 1, 3), dtype)[:, :, ::-1]
    for back in (np.asarray(m.same(array)), np.from_dlpack(m.same(array))):
        assert back.dtype == array.dtype and np.shares_memory(back, array)
        assert_array_equal(back, array)


def test_values_take_the_types_of_their_places(m):
    assert (m.join("b", first="a"), m.join("b", first="é", between=""), m.halve(np.int64(9))) == ("a-b", "éb", 4)
    assert (m.area(m.box(3)), m.Geometry.square(3), m.same(1 + 2j), m.same([(1, None)])) == (
        9,
        9.0,
        1 + 2j,
        [(1, None)],
    )
    assert m.same("\udcff") == "\udcff" and repr(m.box(2)) == "- : shape = Box 2"
    v = np.ones(2, np.float32)
    m.affine({"shift": 1, "scale": 3.0}, v, threads=2)
    assert_array_equal(v, 4)


def test_views_go_out_with_their_strides(m):
    assert_array_equal(np.asarray(m.turned), np.arange(6).reshape(2, 3).T)
    assert (m.turned.shape, m.turned.kind) == ((3, 2), "float64")
    assert not np.asarray(m.spread).flags.writeable and not np.from_dlpack(m.spread).flags.writeable


def test_a_host_function_writes_an_array_unless_it_is_read_only(package, m):
    array = np.ones(100_000)
    m.clear(array)
    assert not array.any()
    array.flags.writeable = False
    with pytest.raises(package.Error, match="read-only"):
        m.clear(array)


MISTAKES = {
    "m.halve(2**31)": "does not fit int32",
    "m.halve('two')": "argument 1 of halve has string where int32 is expected",
    "m.join('b')": "join needs its argument ~first",
    "m.join('b', first='a', colour=1)": "join has no label ~colour",
    "m.area(m.box)": "where shape is expected",
    "m.area(m.box(1), 2)": "too many arguments",
    "m.same(object())": "no form in OCaml",
    "m.same([1, 'a'])": "has string where int is expected",
    "m.affine({'scale': 1.0}, ones, threads=1)": "the parameter g of affine lacks the field shift",
    "m.add(ones.astype('u8'), ones, threads=1)": "the parameter from of add is an array of uint64",
    "m.add(ones.astype('>f4'), ones, threads=1)": "big-endian",
    "m.add(np.frombuffer(bytes(9), 'f4', offset=1), ones, threads=1)": "not aligned",
    "m.add(np.ones((1,) * 7, 'f4'), ones, threads=1)": "six axes",
    "m.add(ones, ones, thread=1)": "a launch takes threads",
    "m.ring()": "nested more than",
    "(m.push(1), m.push('a'))": "has string where int is expected",
}


def test_mistakes_are_refused_with_their_cause(package, m):
    for call, cause in MISTAKES.items():
        with pytest.raises(package.Error, match=cause):
            eval(call, {"m": m, "np": np, "ones": np.ones(2, np.float32)})
    assert not hasattr(m, "missing") and "halve" in dir(m)


def test_a_launch_gives_its_arrays_back_at_once_even_if_it_faults(package, m):
    array = np.ones(4, np.float32)
    with pytest.raises(package.KernelFault, match="index 4 is out of bounds"):
        m.double(array, threads=5)
    alive = weakref.ref(array)
    del array
    gc.collect()
    assert alive() is None


def test_output_and_warnings_go_to_pythons_streams(package, capsys):
    package.compile('let f = function 1 -> 2\nlet () = print_string "caf\\xc3"; print_endline "\\xa9"')
    captured = capsys.readouterr()
    assert captured.out == "café\n" and "Warning" in captured.err


def test_a_pickle_carries_the_files_that_the_program_loads(package, tmp_path):
    files = {
        "main.ml": '#use "more.ml"\nlet total () = base + Extra.n',
        "more.ml": "let base = 40",
        "extra.ml": "let n = 2",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    pickled = pickle.dumps(package.load(tmp_path / "main.ml").total)
    for name in files:
        (tmp_path / name).unlink()
    first, second = pickle.loads(pickled), pickle.loads(pickled)
    assert first() == 42 and first._session is second._session


def test_ctrl_c_stops_a_launch_and_handlers_stay(script):
    printed = script("""
        import ctypes
        def handlers():
            actions = [ctypes.create_string_buffer(152) for _ in range(31)]
            for number, action in enumerate(actions, 1):
                ctypes.CDLL(None).sigaction(number, None, action)
            return [action.raw[:8] for action in actions]
        before = handlers()
        isarek.devices()
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            m.spin(np.zeros(1, np.int32), threads=1, device="native")
        except KeyboardInterrupt:
            print(m.halve(8), handlers() == before)""")
    assert printed == "4 True\n"


def test_ctrl_c_stops_a_kernel_whose_earlier_launches_were_brief(script):
    printed = script("""
        loops = "for _ = 1 to n do for _ = 1 to n do v.(0) <- v.(0) * 3 + v.(1) done done"
        walk = isarek.compile(f"let%kernel walk (n : int32) (v : int32 vector) = {loops}", device="native").walk
        v = np.ones(2, np.int32)
        for _ in range(3):
            walk(1, v, threads=1)
        print(v[0])
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            walk(2**31 - 1, v, threads=1)
        except KeyboardInterrupt:
            print(m.halve(8))""")
    assert printed == "40\n4\n"


def test_a_thread_with_a_small_stack_survives_deep_recursion(script):
    printed = script("""
        def work():
            try:
                isarek.compile("let x = " + "(" * 100000 + "1" + ")" * 100000)
            except isarek.Error:
                print("refused")
        threading.stack_size(256 * 1024)
        threading.Thread(target=work).start()""")
    assert printed == "refused\n"


def test_a_forked_child_keeps_its_vectors_but_not_its_parents_gpu(script, tmp_path):
    code = """
        idle = isarek.compile("let%kernel idle () = ()  let big = Vector.init Int32 4_000_000 (fun _ -> 3l)")
        idle.idle(threads=1, device="cuda")
        if os.fork() == 0:
            m.double(idle_big := np.asarray(idle.big), threads=4_000_000, device="native")
            for module in (idle, isarek.compile("let%kernel idle () = ()")):
                try:
                    module.idle(threads=1, device="cuda")
                except isarek.Error as error:
                    print(idle_big[-1], "forked" in str(error), flush=True)
            os._exit(0)
        os.wait()"""
    assert script(code, mock_cuda(tmp_path)) == "6 True\n" * 2


def test_cupy_and_pytorch_arrays_go_both_ways(script, isarek):
    isarek.require("cuda")
    for library in ("cupy", "torch"):
        pytest.importorskip(library)
    printed = script("""
        import cupy, torch
        made = isarek.compile("let ramp n = Parallel.mapi (fun i _ -> float i) (Vector.create Float32 n)")
        with cupy.cuda.Stream(non_blocking=True):
            x = cupy.zeros(50_000_001, "f4")
            for _ in range(200):
                x += 1
            m.double(x[1::2], threads=25_000_000)
            print(float(x[-2]), float(x[-1]))
        t = torch.ones((4, 6), device="cuda")
        m.add(x[:12], t[:, 1:4].T, threads=12)
        m.clear(t[0])
        print(t[:2].tolist())
        v = made.ramp(100_000)
        a, b = cupy.from_dlpack(v), torch.from_dlpack(v)
        a[5] = -1
        print(a.data.ptr == b.data_ptr(), float(b[5]), np.asarray(v)[4:7].tolist())""")
    assert printed.splitlines() == [
        "400.0 200.0",
        "[[0.0, 0.0, 0.0, 0.0, 0.0, 0.0], [1.0, 401.0, 401.0, 401.0, 1.0, 1.0]]",
        "True -1.0 [4.0, -1.0, 6.0]",
    ]


def test_the_magic_shares_arrays_and_shows_pictures(script):
    printed = script(r"""
        from IPython.core.interactiveshell import InteractiveShell
        from IPython.utils.capture import capture_output
        os.environ["IPYTHONDIR"] = os.getcwd()
        shell = InteractiveShell.instance(user_ns={"a": np.ones((2, 2))})
        with capture_output() as shown:
            shell.run_cell("%load_ext isarek")
            shell.run_cell("%%isarek -i a -o n\nlet n = Vector.length a\nlet () = a.(0) <- 7.0")
            shell.run_cell("%%isarek\nDisplay.image a")
            shell.run_cell("%%isarek\nn + 1.0")
        print(shell.user_ns["n"], shell.user_ns["a"].sum(), "image/png" in shown.outputs[0].data)
        print("cell 3, line 1" in shown.stdout, "Traceback" in shown.stdout)""")
    assert printed == "4 10.0 True\nTrue False\n"


BLUR = """
let%kernel blur (a : float32 vector) (b : float32 vector) =
  let y = global_idx_y + 1 and x = global_idx_x + 1 in
  b.(y, x) <- 0.25 *. (a.(y - 1, x) +. a.(y + 1, x) +. a.(y, x - 1) +. a.(y, x + 1))"""


def test_dask_gives_the_single_process_answer_though_a_worker_is_killed(package, tmp_path, monkeypatch):
    from dask import array as da
    from distributed import Client, LocalCluster

    monkeypatch.setenv("PYTHONPATH", str(PACKAGES))
    kernels, victim = package.compile(BLUR, device="native"), tmp_path / "victim"

    def blur(block):
        out = np.zeros_like(block)
        kernels.blur(block, out, threads=(block.shape[1] - 2, block.shape[0] - 2))
        return out

    def blur_or_die(block, block_id=None):
        if block_id == (2, 1) and not victim.exists():
            victim.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(0.01)
        return blur(block)

    field = np.random.default_rng(0).random((120, 90), np.float32)
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path, "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster):
        blocks = da.from_array(field, chunks=30)
        result = da.map_overlap(blur_or_die, blocks, depth=1, boundary=0, meta=field[:0, :0]).compute()
    assert int(victim.read_text()) != os.getpid()
    assert_array_equal(result, blur(np.pad(field, 1))[1:-1, 1:-1])


def test_the_manuals_python_examples_run(script):
    for page in (ROOT / "README.md", ROOT / "docs" / "python.md"):
        blocks = [text.partition("```")[0] for text in page.read_text().split("```python\n")[1:]]
        assert blocks and script("\n".join(blocks)) != ""


def test_a_c_program_uses_the_library_and_nothing_else_is_exported(tmp_path):
    folder, program = BINARY.parent / "libisarek", tmp_path / "embed"
    source = (ROOT / "docs" / "embedding.md").read_text().split("```c\n")[1].partition("```")[0]
    flags = [f"-I{ROOT / 'libisarek'}", f"-L{folder}", f"-Wl,-rpath,{folder}", "-lisarek"]
    subprocess.run(["cc", "-Wall", "-Werror", "-xc", "-", "-o", program, *flags], input=source, text=True, check=True)
    assert subprocess.check_output(program, text=True) == "2 4 6\n"
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", "-j", folder / "libisarek.so"], text=True).split()
    assert len(symbols) > 10 and all(symbol.lower().startswith("isarek_") for symbol in symbols)


@pytest.mark.usefixtures("package")
def test_the_colab_notebook_runs(tmp_path, monkeypatch):
    import nbformat
    from nbclient import NotebookClient

    monkeypatch.setenv("PYTHONPATH", str(PACKAGES))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(ROOT / "notebooks" / "python" / "colab.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert 0 < float(outputs[-1].data["text/plain"]) < 0.01
