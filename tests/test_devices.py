"""The GPU back ends over their drivers: finding them, interrupts, limits, and the quirks that are worked around."""

import json
import re
import subprocess

import pytest
from drivers import VALIDATION, build_library, device_named, library_path, mock_cuda, preload, tool

# It uses a little of all that the passes rewrite for a GPU.
RICH = """
type point = { mutable x : float32; mutable hits : int64 } [@@sarek.type]
let%kernel rich (points : point vector) (bytes : uint8 vector) (total : float32 vector) (turns : int32) (w : float64) =
  let%shared tile = Array.create Int32 64 in
  let own = create_array 4 Local in
  let i = global_idx_x in
  tile.(thread_idx_x mod 64) <- bytes.(i);
  for k = 1 to turns do
    barrier ();
    own.(k land 3) <- own.(k land 3) + tile.((thread_idx_x + k) mod 64) / turns
  done;
  bytes.(i) <- warp_shuffle_xor own.(1) 1;
  points.(i).x <- exp (Float64.to_float32 w);
  points.(i).hits <- Int64.of_int32 (popcount (warp_ballot (i < 5)));
  ignore (atomic_add total 0 0.5);
  if i = 0 then Printf.printf "turns %d\\n" turns;;
"""


def driver_files(folder, library):
    """The environment in which both loaders know of that one driver."""
    (folder / "vendors").mkdir()
    (folder / "vendors" / "only.icd").write_text(f"{library}\n")
    manifest = {"file_format_version": "1.0.0", "ICD": {"library_path": str(library), "api_version": "1.2.0"}}
    (folder / "only.json").write_text(json.dumps(manifest))
    vulkan = str(folder / "only.json")
    vendors = f"{folder}/vendors/"
    return {"OCL_ICD_VENDORS": vendors, "OCL_ICD_FILENAMES": "", "VK_ICD_FILENAMES": vulkan, "VK_DRIVER_FILES": vulkan}


def telltale_driver(folder):
    """The environment in which every driver is a library that has no functions, and says when it is loaded."""
    source = '#include <stdio.h>\n__attribute__((constructor)) static void tell(void) { fputs("loaded", stderr); }'
    (folder / "telltale.c").write_text(source)
    build_library(folder / "telltale.c", folder / "libcuda.so.1")
    return driver_files(folder, folder / "libcuda.so.1") | library_path(folder)


@pytest.mark.parametrize("trouble", ["missing", "no library", "no functions", "no devices"])
def test_a_bad_driver_only_removes_its_devices(isarek, trouble):
    folder = isarek.folder
    if trouble == "no functions":
        env, cause = telltale_driver(folder), "it lacks cuInit"
    elif trouble == "no devices":
        env = driver_files(folder, folder / "absent.so") | mock_cuda(folder)
        env, cause = env | {"MOCK_CUDA_IS_EMPTY": "1"}, "has no device"
    else:
        env, cause = driver_files(folder, folder / "libcuda.so.1") | library_path(folder), "libcuda.so.1"
        if trouble == "missing":
            env, cause = env | {"SPOC_DISABLE_CUDA": "1"}, "turned off by SPOC_DISABLE_CUDA"
        else:
            (folder / "libcuda.so.1").write_text("not a library")
    assert {device["backend"] for device in isarek.devices(env)} == {"native", "interpreter"}
    reasons = dict(line.split(" device: ") for line in isarek("devices", "--verbose", env=env).stdout.splitlines()[-3:])
    assert list(reasons) == ["No CUDA/PTX", "No OpenCL", "No Vulkan"]
    assert cause in reasons["No CUDA/PTX"]
    for flag, reason in zip(["--cuda", "--opencl", "--vulkan"], reasons.values(), strict=True):
        result = isarek(flag, "-e", "print_int 1", env=env)
        assert (result.returncode, result.stdout) == (2, "") and reason in result.stderr
    assert isarek("-e", "print_string (Device.backend_name (Device.get_default ()))", env=env).stdout == "Native"


@pytest.mark.parametrize(("name", "file"), [("OpenCL", "libOpenCL.so.1"), ("Vulkan", "libvulkan.so.1")])
def test_a_loader_that_cannot_be_used_is_the_reason_given(isarek, name, file):
    def reason():
        result = isarek("devices", "--verbose", env=library_path(isarek.folder))
        assert result.returncode == 0 and "Native" in result.stdout
        return result.stdout.split(f"No {name} device: ")[1].splitlines()[0]

    (isarek.folder / file).write_text("not a library")
    if "this build has no" in reason():
        pytest.skip(f"this build has no {name} back end")
    assert reason().startswith(f"no {name} loader (") and file in reason()
    (isarek.folder / "empty.c").write_text("int unrelated;")
    build_library(isarek.folder / "empty.c", isarek.folder / file)
    assert reason().startswith(f"the {name} loader is too old or broken: it lacks ")


@pytest.mark.parametrize("backend", ["cuda", "opencl", "vulkan"])
def test_a_disabled_driver_is_never_loaded(isarek, backend):
    env = telltale_driver(isarek.folder)
    result = isarek(f"--{backend}", "-e", "()", env=env)
    if "this build has no" in result.stderr:
        pytest.skip(f"this build has no {backend} back end")
    assert "loaded" in result.stderr
    for variable in (f"SPOC_DISABLE_{backend.upper()}", "SPOC_DISABLE_GPU"):
        result = isarek(f"--{backend}", "-e", "()", env=env | {variable: "1"})
        assert f"turned off by {variable}" in result.stderr and "loaded" not in result.stderr


def test_an_endless_kernel_stops_and_the_next_launch_works(isarek, device):
    """On OpenCL this also shows that the handler of SIGINT has outlived PoCL's start."""
    prelude = """
    let%kernel spin (v : int32 vector) (step : int32) =
      let x = ref 1 in
      while !x land 1 = 1 do x := !x + step done;
      v.(global_idx_x) <- !x
    let v = Vector.create Int32 64
    let () = spin ~threads:64 v 1"""
    endless, afterwards = "spin ~threads:64 v 2", "spin ~threads:64 v 5; v.(63);;"
    result = isarek.interrupt(f"--{device}", prelude=prelude, endless=endless, afterwards=afterwards)
    assert result.stdout == "- : int32 = 6l\n", result.stderr
    assert ("cut the loops of spin short" if "llvmpipe" in result.stderr else "Interrupted") in result.stderr
    assert "lost" not in result.stderr


def test_a_crash_that_shows_only_at_a_later_call_loses_the_device(isarek):
    code = """
    let%kernel crash (v : int32 vector) = v.(global_idx_x) <- 1
    let v = Vector.create Int32 8
    let () = for _ = 1 to 3 do (try crash ~threads:8 v; print_string "ran." with Kernel_error e -> print_string e);
      Vector.fill v 0l done"""
    out = isarek.output(code, "cuda", env=mock_cuda(isarek.folder))
    assert out.startswith("ran.") and "Mock GPU is lost" in out and out.endswith("ran.")


def test_an_opencl_device_that_dies_during_a_copy_is_opened_again(isarek):
    device = device_named(isarek, "opencl", "pocl")
    source = """
    #include <dlfcn.h>
    #include <stddef.h>
    static int contexts_released;
    int clReleaseContext(void *context) {
        contexts_released++;
        return ((int (*)(void *))dlsym(RTLD_NEXT, __func__))(context);
    }
    #define COPY(name) int name(void *q, void *b, int wait, size_t at, size_t n, void *p, int k, void *w, void *e) { \\
        return contexts_released ? ((__typeof__(&name))dlsym(RTLD_NEXT, #name))(q, b, wait, at, n, p, k, w, e) : -5; }
    COPY(clEnqueueReadBuffer)
    COPY(clEnqueueWriteBuffer)"""
    (isarek.folder / "dying.c").write_text(source)
    build_library(isarek.folder / "dying.c", isarek.folder / "dying.so", "-Wl,--no-as-needed", "-lOpenCL")
    code = """
    let%kernel double (v : int32 vector) = v.(global_idx_x) <- 2 * v.(global_idx_x)
    let v = Vector.init Int32 8 Int32.of_int
    let () = for _ = 1 to 2 do
      try double ~threads:8 v; Printf.printf "%ld" v.(7) with Kernel_error e -> print_endline e done"""
    out = isarek("-d", device, "-e", code, env=preload(isarek.folder / "dying.so")).stdout
    assert "could not copy a vector to the device" in out and "is lost" in out and out.endswith("\n14"), out


def test_one_vector_is_current_on_every_device_in_turn(isarek):
    code = """
    let%kernel step (v : int32 vector) (k : int32) = v.(global_idx_x) <- 3 * v.(global_idx_x) + k
    let v = Vector.init Int32 1001 Int32.of_int and expected = Array.init 1001 Int32.of_int
    let () =
      for round = 1 to 3 do
        List.iter (fun device ->
          let k = Device.id device in
          step ~device ~threads:1001 v k;
          Array.iteri (fun i x -> expected.(i) <- Int32.add (Int32.mul 3l x) (Int32.of_int k)) expected;
          if round = 2 then (v.(k) <- 0l; expected.(k) <- 0l)) (Device.list_devices ())
      done;
      print_string (string_of_bool (Vector.to_array v = expected))"""
    assert isarek.output(code, timeout=300) == "true"


def test_long_grids_and_deep_blocks(isarek, device):
    code = """
    let%kernel rank (v : int32 vector) =
      let i = (global_idx_z * get_global_size 1 + global_idx_y) * get_global_size 0 + global_idx_x in
      v.(i) <- v.(i) + i + grid_dim_y + block_dim_z
    let check ((x, y, z) as grid) depth =
      let v = Vector.create Int32 (x * y * z * depth) and wrong = ref 0 in
      rank ~grid ~block:(1, 1, depth) v;
      Vector.iteri (fun i n -> if Int32.to_int n <> i + y + depth then incr wrong) v;
      print_int !wrong
    let () = List.iter (fun grid -> check grid 1) [(70000, 2, 1); (2, 70000, 1); (1, 2, 70000)]; check (2, 3, 2) 200"""
    assert isarek.output(code, device, timeout=300) == "0000"


def test_a_load_is_not_reused_across_a_barrier_and_floats_round_alike(isarek, device):
    code = """
    let%kernel mix (v : int32 vector) (f : float32 vector) =
      let i = thread_idx_x in
      let before = v.(0) in
      barrier ();
      if i = 63 then v.(0) <- 5;
      barrier ();
      v.(i + 1) <- v.(0) - before;
      let x = float (i + 1) /. 7.0 in
      let square = x *. x in
      f.(i) <- (square -. x) +. sqrt x /. (x *. x +. 0.1)
    let run device =
      let v = Vector.create Int32 65 and f = Vector.create Float32 64 in
      mix ~device ~grid:1 ~block:64 v f;
      (Vector.for_all (( = ) 5l) v, f)
    let ordered, floats = run (Device.get_default ()) and _, exact = run (Device.get_device_by_backend "interpreter")
    let () = Printf.printf "%b %b" ordered (floats = exact)"""
    assert isarek.output(code, device) == "true true"


def test_lavapipe_has_lower_limits_and_its_short_loops_are_faults(isarek):
    code = """
    let%kernel count (v : int32 vector) (n : int32) =
      let x = ref 0 in
      for i = 1 to n do x := 3 * !x + i done;
      v.(0) <- !x
    let%kernel hoard (v : int32 vector) = let%shared s = Array.create Int32 10000 in s.(v.(0)) <- 1; v.(0) <- s.(v.(1))
    let v = Vector.create Int32 2
    let attempt f = try f () with Kernel_fault e -> print_string ("fault " ^ e) | Kernel_error e -> print_string e
    let () = List.iter attempt [
      (fun () -> count ~threads:1 v 70000; Printf.printf "whole %ld" v.(0));
      (fun () -> hoard ~grid:1 ~block:1 v);
      (fun () -> count ~threads:1 (Vector.create Int32 40_000_000) 1);
      (fun () -> count ~threads:1 v 3; Printf.printf "then %ld" v.(0))]"""
    result = isarek("-d", device_named(isarek, "vulkan", "llvmpipe"), "-e", code)
    # Only older versions cut loops. What matters is that none gives a wrong number.
    assert re.match("fault .* cut the loops of count short|whole 579937368", result.stdout), result.stdout
    for part in ["at most 32768 bytes", "at most 134217728 bytes", "then 18"]:
        assert part in result.stdout, result.stdout + result.stderr


def test_vulkan_is_clean_under_its_validation_layers(isarek):
    isarek.require("vulkan")
    code = """
    let points = Vector.create point_custom 64 and total = Vector.create Float32 1
    let bytes = Vector.init UInt8 9_000_001 (fun i -> i land 7)
    let () =
      rich ~grid:1 ~block:64 points bytes total 3 0.0;
      Printf.printf "%g %Ld %d\\n" total.(0) points.(0).hits bytes.(8_999_999);
      try rich ~grid:1 ~block:64 points bytes (Vector.create Float32 0) 1 0.0
      with Kernel_fault _ -> print_string "fault"
    """
    checks = {"VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"}
    result = isarek.run(RICH + code, "vulkan", env=VALIDATION | checks | {"VK_LOADER_DEBUG": "layer"}, timeout=300)
    if 'Insert instance layer "VK_LAYER_KHRONOS_validation"' not in result.stderr:
        pytest.skip("no Vulkan validation layers")
    assert result.stdout.replace("turns 1\n", "") == "turns 3\n32 5 7\nfault"


@pytest.mark.parametrize(
    ("language", "file", "command"),
    [
        ("ptx", "rich.ptx", "ptxas -arch=sm_90"),
        ("cuda", "rich.cu", "nvcc -arch=sm_90 --cubin"),
        ("opencl", "rich.cl", "clang -cl-std=CL1.2 -Xclang -finclude-default-header -fsyntax-only"),
        ("glsl", "rich.comp", "glslangValidator -V"),
        ("llvm", "rich.ll", "llvm-as-VERSION"),
        ("asm", "rich.s", "cc -c"),
    ],
)
def test_a_kernels_source_compiles_with_the_real_compiler(isarek, language, file, command):
    version = re.search(r"LLVM (\d+)", next(d["detail"] for d in isarek.devices() if d["backend"] == "native"))[1]
    compiler, *options = command.replace("VERSION", version).split()
    command = [tool(compiler), *options, file]
    (isarek.folder / file).write_text(isarek.output(f'{RICH} print_string (Kernel.source "{language}" rich)'))
    assert language in ("llvm", "asm") or "points" in (isarek.folder / file).read_text()
    result = subprocess.run(command, cwd=isarek.folder, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr


def test_a_kernels_glsl_compiles_with_shaderc(isarek):
    """Only compiled code has declarations to be refused for: its scalars are a uniform block."""
    isarek.require("vulkan")
    code = """Execute.run_source ~source:(Kernel.source "glsl" rich) ~lang:GLSL_Source ~kernel_name:"main"
      ~grid:1 ~block:256 []"""
    assert "declares at set 0, binding 0" in isarek.error(RICH + code, "vulkan")
