"""Devices that we lack, played by lavapipe and PoCL in disguise (tests/foreign/disguise.c) and by mocks of NVIDIA's
libraries: which is the default, what runs where, and what each vendor's driver needs."""

import re

import pytest
from drivers import FOREIGN, build_library, device_named, disguise, mock_cuda

DEFAULT_BACKEND = "print_string (Device.backend_name (Device.get_default ()))"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("", "Native"),
        ("integrated", "Vulkan"),
        ("opencl_integrated integrated", "OpenCL"),
        ("opencl_integrated discrete", "Vulkan"),
    ],
)
def test_the_default_is_a_discrete_gpu_then_an_integrated_one(isarek, words, expected):
    assert isarek("-e", DEFAULT_BACKEND, env=disguise(isarek, words)).stdout == expected


KERNELS = """
let%kernel narrow (v : int32 vector) = v.(0) <- v.(0) + 1
let%kernel float64 (v : int32 vector) = v.(0) <- int_of_float (Float64.of_float32 (float v.(0)) *. 2.0)
let%kernel int64 (v : int32 vector) = v.(0) <- Int64.to_int32 ((Int64.of_int32 v.(0) lsl 40) asr 39)
let%kernel shared_atomics (v : int32 vector) =
  let%shared s = Array.create Int64 1 in
  s.(0) <- Int64.of_int32 v.(0);
  ignore (atomic_add s 0 (Int64.of_int32 v.(0)));
  v.(0) <- Int64.to_int32 s.(0)
let%kernel fence (v : int32 vector) = let x = v.(0) in memory_fence_device (); v.(0) <- 2 * x
let v = Vector.of_list Int32 [1l]
let run kernel = Execute.run kernel ~grid:1 ~block:1 [Vec v];;
"""


@pytest.mark.parametrize(
    ("words", "kernel", "lack"),
    [
        ("integrated no_float64", "float64", "float64"),
        ("integrated no_int64", "int64", "int64"),
        ("integrated no_shared_atomics", "shared_atomics", "64-bit atomics on shared memory"),
        ("opencl_integrated opencl_1_2", "fence", "memory_fence_device"),
    ],
)
def test_native_runs_what_the_default_gpu_cannot_until_the_user_chooses(isarek, words, kernel, lack):
    code = f"""{KERNELS}
    let attempt f = try f () with Kernel_error e -> print_endline (List.hd (String.split_on_char '\\n' e))
    let () =
      List.iter run [narrow; {kernel}; narrow; {kernel}];
      Printf.printf "%ld %b\\n" v.(0) (Device.is_gpu (Device.get_default ()));
      attempt (fun () -> {kernel} ~device:(Device.get_default ()) ~grid:1 ~block:1 v);
      Device.set_default (Device.get_default ());
      attempt (fun () -> run {kernel})"""
    result = isarek("-e", code, env=disguise(isarek, words))
    answer, *refusals = result.stdout.splitlines()
    assert answer == "10 true" and len(refusals) == 2, result.stdout + result.stderr
    assert all(f"{kernel} uses {lack}, which" in refusal for refusal in refusals)
    assert re.fullmatch(f"Note: {kernel} uses {lack}, which .* Such kernels run on CPU Native .*\n", result.stderr)


def test_a_device_named_on_the_command_line_is_a_choice(isarek):
    error = isarek.error(KERNELS + "run float64", "vulkan", env=disguise(isarek, "integrated no_float64"))
    assert "float64 uses float64, which" in error and "Note:" not in error


def test_a_lack_is_not_taken_for_a_mistake_in_a_function_on_uint32(isarek):
    code = "let _ = Parallel.map_to UInt32 truncate (Vector.of_list Float64 [4e9])"
    assert "uses float64, which" in isarek.error(code, "vulkan", env=disguise(isarek, "no_float64"))


def test_wide_atomics_on_vectors_do_not_need_those_on_shared_memory(isarek):
    code = """
    let%kernel add (n : int64 vector) (x : float64 vector) = ignore (atomic_add n 0 5L); ignore (atomic_add x 0 0.5)
    let n = Vector.create Int64 1 and x = Vector.create Float64 1
    let () = add ~threads:100 n x; Printf.printf "%Ld %g" n.(0) x.(0)"""
    assert isarek.output(code, "vulkan", env=disguise(isarek, "no_shared_atomics")) == "500 50"


def test_a_signalled_fence_is_not_taken_for_finished_work(isarek):
    code = """
    let%kernel fill (v : int32 vector) = v.(global_idx_x) <- 7
    let () = for _ = 1 to 2 do
      let v = Vector.create Int32 8 in
      try fill ~threads:8 v; Printf.printf "%ld" v.(7) with Kernel_error e -> print_endline e done"""
    out = isarek.output(code, "vulkan", env=disguise(isarek, "reset"))
    assert "could not finish the kernel: the driver reset the device" in out and out.endswith("\n7"), out


def test_the_stop_flag_alone_is_in_amds_coherent_memory(isarek):
    result = isarek.run(KERNELS + 'run narrow; Printf.printf "%ld" v.(0)', "vulkan", env=disguise(isarek, "amd"))
    assert (result.stdout, result.stderr) == ("2", "coherent memory is on\n64 coherent bytes\n")


def test_quirks_follow_the_drivers_identity_and_not_its_name_or_kind(isarek):
    def quirks(words):
        listing = isarek("devices", "--verbose", env=disguise(isarek, words)).stdout
        entry = re.search(rf"^\[{device_named(isarek, 'vulkan', 'llvmpipe')}\] .*\n((    .*\n)*)", listing, re.M)
        return re.findall("quirk: (.*)", entry[1])

    assert "loses a value that was loaded in a loop's head" in quirks("")
    assert quirks("discrete") == quirks("")
    assert "may not round float32 division and sqrt correctly" in set(quirks("loose")) - set(quirks(""))
    assert "loses a value that was loaded in a loop's head" not in quirks("loose")


NVRTCS = {"13": (13, 0, "75,80,86,90,100,120"), "12": (12, 4, "50,60,70,75,80,86,90"), "11.2": (11, 2, "50,60,70,80")}


@pytest.mark.parametrize(
    ("driver", "capability", "expected"),
    [
        (13000, 90, "mock 13.0 got -arch=sm_90"),
        (12000, 90, "mock 12.4 got -arch=sm_90"),  # machine code loads on any driver of its major version
        (12000, 89, "mock 12.4 got -arch=sm_86"),  # and on any later GPU of its own major version
        (13000, 61, "mock 12.4 got -arch=sm_60"),
        (12040, 100, "mock 12.4 got -arch=compute_90"),
        (12000, 100, "mock 11.2 got -arch=compute_80"),  # PTX needs a driver as new as its compiler
        (10020, 70, "NVRTC 11.2 is too new for this driver, of CUDA 10.2"),
        (10020, 70, "NVRTC 13.0 is too new for this GPU"),
    ],
)
def test_nvrtc_is_chosen_to_suit_the_driver_and_the_gpu(isarek, driver, capability, expected):
    for suffix, values in NVRTCS.items():
        macros = [f"-D{name}={value}" for name, value in zip(("MAJOR", "MINOR", "ARCHITECTURES"), values, strict=True)]
        build_library(FOREIGN / "mock_nvrtc.c", isarek.folder / f"libnvrtc.so.{suffix}", *macros)
    (isarek.folder / "libnvrtc.so").symlink_to("libnvrtc.so.13")
    env = mock_cuda(isarek.folder) | {"MOCK_CUDA_VERSION": str(driver), "MOCK_CUDA_CAPABILITY": str(capability)}
    code = 'Execute.run_source ~source:"void f() {}" ~lang:CUDA_Source ~kernel_name:"f" ~grid:1 ~block:1 []'
    assert expected in isarek.error(code, "cuda", env=env)
