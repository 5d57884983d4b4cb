"""Kernel.source "metal", compiled as C++ and run by the stand-in of tests/stand_ins, beside the Interpreter.

tools/try_gpus.sh does the same for all the test programs, and for random kernels."""

import shutil
import subprocess

import pytest
from conftest import BINARY, Isarek
from drivers import tool
from test_plain_source import MIXED, STENCIL
from test_programs import EXPECTATION, PROGRAMS


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    build = BINARY.parent
    if not (build / "build.ninja").exists():
        pytest.skip("the binary under test is not in a build folder")
    # Tests run in parallel, and a build folder allows only one ninja at a time.
    subprocess.run(["flock", build, "ninja", "-C", build, "tests/stand_ins/isarek"], check=True, timeout=600)
    # Only clang keeps the address spaces apart.
    monkeypatch.setenv("CXX", shutil.which("clang++") or tool("c++"))
    monkeypatch.setenv("STAND_IN_LOG", str(tmp_path / "kernels.txt"))
    runner = Isarek(tmp_path)
    runner.path = build / "tests" / "stand_ins" / "isarek"
    return runner


def check_beside_the_interpreter(stand_in, code):
    expected, found = stand_in.run(code, "interpreter"), stand_in.run(code, "metal")
    assert expected.stdout
    assert (found.stdout, found.stderr, found.returncode) == (expected.stdout, expected.stderr, expected.returncode)
    outcomes = {line.split()[0] for line in (stand_in.folder / "kernels.txt").read_text().splitlines()}
    assert outcomes == {"ran"}


@pytest.mark.parametrize(
    "name",
    [
        "errors/a_thread_prints_nothing_after_its_fault",
        "kernels/fences_publish_a_result",
        "kernels/shared_arrays_and_supersteps",
        "kernels/warps_exchange_values",
        "kernels/rotations_and_upper_products",
    ],
)
def test_a_program_gives_the_same(stand_in, name):
    check_beside_the_interpreter(stand_in, EXPECTATION.sub(b"", (PROGRAMS / f"{name}.ml").read_bytes()))


ELEMENTS = """
type cell = { mutable small : int32; mutable wide : int64; mutable real : float32 } [@@sarek.type]
let%kernel elements (cells : cell vector) (bytes : int8 vector) (words : uint32 vector) (halves : float16 vector)
    (brains : bfloat16 vector) (counts : int32 vector) (sums : float32 vector) (seed : int64) =
  let%shared seen = Array.create Int32 1 in
  let i = global_idx_x in
  if thread_idx_x = 0 then seen.(0) <- 0;
  barrier ();
  let wide = (seed * Int64.of_int32 i) lsr i and real = exp (float (i - 40) *. 0.5) in
  cells.(i) <- { small = popcount wide + 100 * clz wide + 10000 * clz i; wide; real = min (sqrt real) (1.0 /. real) };
  bytes.(i) <- max bytes.(i) (i * 7);
  words.(i) <- words.(i) + wide;
  halves.(i) <- halves.(i) +. real;
  brains.(i) <- real;
  ignore (atomic_add seen 0 i); ignore (atomic_min counts 0 (5 - i)); ignore (atomic_xor counts 1 (i * i));
  ignore (atomic_cas counts (2 + i mod 2) 0 7);
  ignore (atomic_add sums 0 (float i)); ignore (atomic_max sums 1 real);
  barrier ();
  if thread_idx_x = 0 then ignore (atomic_add counts 4 seen.(0))
let cells = Vector.create cell_custom 64 and bytes = Vector.init Int8 64 (fun i -> 50 - 3 * i)
let words = Vector.init UInt32 64 (fun i -> 4_000_000_000 + i)
let halves = Vector.init Float16 64 (fun i -> if i < 20 then 0.0 else 0.3) and brains = Vector.create BFloat16 64
let counts = Vector.create Int32 5 and sums = Vector.create Float32 2
let () =
  elements ~grid:2 ~block:32 cells bytes words halves brains counts sums 0x9E3779B97F4A7C15L;
  for i = 0 to 63 do
    let c = cells.(i) in
    Printf.printf "%ld %Ld %h %d %d %h %h %ld %h\\n" c.small c.wide c.real bytes.(i) words.(i) halves.(i) brains.(i)
      counts.(i mod 5) sums.(i mod 2)
  done
"""


def test_records_narrow_kinds_and_atomics_give_the_same(stand_in):
    check_beside_the_interpreter(stand_in, ELEMENTS)


def test_a_fault_gives_the_same_report(stand_in):
    code = """
    let%kernel overrun (v : int32 vector) = v.(global_idx_x) <- 1
    let () = print_string "before"; overrun ~grid:2 ~block:8 (Vector.create Int32 15)"""
    check_beside_the_interpreter(stand_in, code)
    assert "index 15" in stand_in.error(code, "metal")


def test_plain_text_is_as_a_person_writes_it(isarek):
    assert isarek.output(STENCIL + 'print_string (Kernel.source ~checks:false "metal" smooth)').splitlines() == [
        "// For blocks of 256 threads.",
        "#include <metal_stdlib>",
        "using namespace metal;",
        "",
        "kernel void smooth(device const float *a [[buffer(0)]], device float *out [[buffer(1)]],",
        "        constant int &n [[buffer(2)]], uint3 global_id [[thread_position_in_grid]]) {",
        "    int i = global_id.x;",
        "    float sum = 0.0f;",
        "    for (int k = 0; k < n; k++) {",
        "        sum = sum + 0.5f * ((k <= i && a[i - k] > 0.0f) ? exp(a[i - k]) : 1.0f);",
        "    }",
        "    out[i] = sum;",
        "}",
    ]


# Metal's own words as names, its SIMD-group functions, and a maths function that it lacks.
WARPS = """
let%kernel step (device : int64 vector) (thread : int32 vector) (constant : int32) =
  let vertex = global_idx_x and threadgroup = grid_dim_x * constant + block_idx_x in
  let fragment = warp_ballot (vertex mod 3 = 0) and thread_id = warp_shuffle_xor (float vertex) 5 in
  device.(vertex) <- warp_shuffle_xor (Int64.of_int32 vertex lsl 35) 1;
  let constexpr = int_of_float (1000.0 *. erf (thread_id /. 100.0)) in
  thread.(vertex) <- fragment lxor (threadgroup + constexpr + warp_shuffle_xor thread_idx_x 2)
let run launch =
  let wide = Vector.create Int64 128 and narrow = Vector.create Int32 128 in
  launch wide narrow;
  wide, narrow;;
"""


@pytest.mark.parametrize(("kernel", "block"), [(MIXED, 8), (WARPS, 64)], ids=["mixed", "warps"])
def test_plain_text_gives_the_same(stand_in, kernel, block):
    code = f"""
        let source = Kernel.source ~block:{block} ~checks:false "metal" step
        let foreign a b =
          Execute.run_source ~source ~lang:CUDA_Source ~kernel_name:"step_" ~inject_lengths:false ~grid:2 ~block:{block}
            [Vec a; Vec b; Int32 4l]
        let device = Device.get_device_by_backend "interpreter"
        let () = Printf.printf "%b" (run foreign = run (fun a b -> step ~device ~grid:2 ~block:{block} a b 4))
    """
    assert stand_in.output(kernel + code, "metal") == "true"


MANY = " ".join(f"(v{i} : int32 vector)" for i in range(32)) + " = " + "; ".join(f"v{i}.(0) <- 1" for i in range(32))


@pytest.mark.parametrize("checks", ["true", "false"])
@pytest.mark.parametrize(
    ("kernel", "parts"),
    [
        ("(x : float64 vector) = x.(0) <- 1.0", ["k uses float64, which Metal does not have", "`x` holds float64"]),
        ("(v : int32 vector) (unused : float64 vector) = v.(0) <- 1", ["`unused` holds float64"]),
        ("(v : float32 vector) = v.(0) <- Float64.to_float32 (sqrt (Float64.of_float32 v.(0)))", ["k uses float64"]),
        ("(v : int64 vector) = ignore (atomic_add v 0 1L)", ["k uses 64-bit atomics, which Metal does not have"]),
        (MANY, ["buffers, but a Metal kernel has at most 31"]),
    ],
    ids=["vector", "unused", "inside", "atomics", "buffers"],
)
def test_what_metal_lacks_is_refused_by_name(isarek, kernel, parts, checks):
    report = isarek.refusal(f'let%kernel k {kernel};;\nKernel.source ~checks:{checks} "metal" k')
    assert report.startswith("Kernel_error") and all(part in report for part in parts), report


def test_it_is_a_language_and_no_device(isarek):
    assert "metal" not in isarek("devices", "--verbose").stdout.lower()
    assert '"metal"' in isarek.error(STENCIL + 'Kernel.source "msl" smooth')
