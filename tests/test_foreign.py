"""Execute.run_source and run_source_file. Code that hangs or crashes runs only on PoCL and on a mock."""

import ctypes.util
import re
import shutil
import subprocess

import pytest
from conftest import ROOT
from drivers import FOREIGN, VALIDATION, build_library, device_named, mock_cuda, tool

PRELUDE = """
let x = Vector.init Float32 100 float and y = Vector.init Float32 100 (fun _ -> 1.0)
let ints = Vector.create Int32 8
let saxpy = [Float 2.0; Vec x; Vec y]
let file ?(grid = (2, 1, 1)) ?(block = (64, 1, 1)) ?inject_lengths path kernel_name arguments =
  Execute.run_source_file ~path ~kernel_name ~grid ~block ?inject_lengths arguments
let text ?(block = 64) ?inject_lengths lang source kernel_name arguments =
  Execute.run_source ~source ~lang ~kernel_name ~grid:2 ~block ?inject_lengths arguments
let read path = In_channel.with_open_bin path In_channel.input_all
let show_y () = Printf.printf "y: %g %g" y.(0) y.(99)
let attempt f = (try f () with Kernel_error e | Failure e | Sys_error e -> print_string e); print_string "<end>";;
"""


@pytest.fixture(autouse=True)
def _files(isarek):
    shutil.copytree(FOREIGN, isarek.folder, dirs_exist_ok=True)


@pytest.fixture(params=["real", "mock"])
def cuda(request, isarek):
    """The environment for a real CUDA device, and for the mock."""
    return mock_cuda(isarek.folder) if request.param == "mock" else isarek.require("cuda")


def check(isarek, device, cases, env=None):
    """Runs the cases in order. Each is code, then the parts of what it must print or raise."""
    code = PRELUDE + "".join(f"attempt (fun () -> {case[0]});;\n" for case in cases)
    output = isarek.output(code, device, env=env, timeout=300)
    assert "Validation" not in output
    for (code, *parts), answer in zip(cases, output.split("<end>")[:-1], strict=True):
        assert all(part in answer for part in parts), f"{code}\n{answer}"


def misfits(path, kernel, scalar):
    """What every language refuses of its saxpy, leaving y as it was."""
    call = f'file "{path}" "{kernel}"'
    return [
        (f"{call} [Float 2.0; Vec x]", "has 5 parameters, but is given 3"),
        (f"{call} (saxpy @ [Int 1])", "no place for argument 4", "~inject_lengths:false"),
        (f"{call} [Int 2; Vec x; Vec y]", f"`{scalar}", "cannot take argument 1, the integer 2"),
        (f"{call} ~inject_lengths:false [Float 2.0; Vec x; Int (1 lsl 40); Vec y; Int 9]", "integer 1099511627776"),
        *[(f'file "{path}" "absent" saxpy', "no kernel called absent", f"it has {kernel}")] * (kernel != "main"),
        (f"{call} ~grid:(0, 1, 1) saxpy; show_y ()", "y: 1 1"),
    ]


def test_opencl(isarek):
    isarek.require("opencl")
    (isarek.folder / "WINDOWS.CL").write_bytes(
        b"\xef\xbb\xbf" + (FOREIGN / "saxpy.cl").read_bytes().replace(b"\n", b"\r\n")
    )
    divide = "kernel void f(global int *v, int n) { v[1] = n / v[0]; v[2] = n; }"
    widths = 'file "saxpy.cl" "widths" ~inject_lengths:false ~grid:(1, 60000, 1) ~block:(1, 1, 1)'
    cases = [
        *misfits("saxpy.cl", "saxpy", "float a"),
        ('text OpenCL_Source (read "saxpy.cl") "saxpy" saxpy; show_y ()', "y: 1 199"),
        ('file "WINDOWS.CL" "saxpy" saxpy; show_y ()', "y: 1 397"),
        ('file "saxpy.cl" "saxpy" [Float 2.0; Vec ints; Vec y]', "`float* x`", "a vector of int32"),
        ('file "saxpy.cl" "fixed" [Int 0]', "blocks of 32 by 2 by 1, but ~block is 64 by 1 by 1"),
        ('file "saxpy.cl" "by_value" [Vec x]', "`point origin`", "cannot be passed"),
        (f"{widths} [Vec (Vector.create Int64 4); Int 1; Int 1; Int 1; Int 1]", "`real half_of`", "the integer 1"),
        ('file "saxpy.cl" "scratch" [Vec x]', "`__local float* tile`", "cannot be passed"),
        (
            f"""let out = Vector.create Int64 4 in
            {widths} [Vec out; Int 255; Int 4000000000; Int (1 lsl 40); Float 2.5]; Printf.printf "%Ld" out.(3)""",
            str(60000 + 255 + 4000000000 + 2**40 + 5),
        ),
        ('text OpenCL_Source "kernel void f(void) {}" "f" []; print_string "ran."', "ran."),
        ('text OpenCL_Source "void g(void); kernel void f(int n) { g(); }" "f" [Int 1]', "does not compile"),
        (f'text OpenCL_Source "{divide}" "f" [Vec ints]; Printf.printf "got %ld" ints.(2)', "got 8"),
        ('text OpenCL_Source "kernel void f() {\\n\\n  int i = oops;\\n}" "f" []', "3 |   int i = oops;", ":3:11"),
    ]
    check(isarek, "opencl", cases)


def shader(declarations, body="", block=64):
    source = f"#version 450\n{declarations}\nlayout(local_size_x = {block}) in;\nvoid main() {{ {body} }}"
    return f'text GLSL_Source {{|{source}|}} "main" ~inject_lengths:false'


def test_glsl(isarek):
    isarek.require("vulkan")
    lengths = shader(
        """layout(binding = 0) buffer A { float a[]; }; layout(binding = 2) buffer B { int b[]; };
        layout(push_constant) uniform P { uint n; ivec2 pair; };""",
        "b[0] = a.length(); b[1] = int(n >> 24) + pair.y;",
    )
    show = 'Printf.printf "%ld and %ld." ints.(0) ints.(1)'
    numbers = "Int 4000000000; Int 0; Int (-8)"
    halves = "#extension GL_EXT_shader_explicit_arithmetic_types : require\nshared float16_t h;"
    cases = [
        *misfits("saxpy.comp", "main", "float a"),
        ('file "saxpy.comp" "main" saxpy; show_y ()', "y: 1 199"),
        ('file "saxpy.comp" "main" [Float 2.0; Vec ints; Vec y]', "`float x[] at binding 0`", "a vector of int32"),
        ('file "saxpy.comp" "main" ~block:(32, 1, 1) saxpy', "blocks of 64 by 1 by 1, but ~block is 32 by 1 by 1"),
        ('file "saxpy.comp" "main" ~grid:(1, 70000, 1) saxpy', "at most 65535 along y"),
        (f"{lengths} [{numbers}; Vec (Vector.create Float32 7); Vec x; Vec ints]; {show}", "7 and 230."),
        (f"{lengths} [Vec (Vector.create Float32 0); Vec x; Vec ints; {numbers}]; {show}", "0 and 230."),
        (shader("") + ' []; print_string "ran"', "ran"),
        ('text GLSL_Source "void main() {}" "main" []', "such as `#version 450`"),
        ('text GLSL_Source "// #version 450\\nvoid main() {}" "main" []', "such as `#version 450`"),
        ('text GLSL_Source "/* A. */\\n// B.\\n # version 450\\nvoid main() {}" "main" ~block:1 []; print_int 7', "7"),
        (shader("", "oops = 1;") + " []", "4 | void main() { oops = 1; }", "undeclared"),
        (shader("layout(binding = 1) uniform U { int n; };") + " []", "set 0, binding 1", "push_constant"),
        (shader("layout(push_constant) uniform P { int n[2]; };") + " [Int 1]", "cannot be passed"),
        (shader("layout(push_constant) uniform P { layout(offset = 8000) int n; };") + " [Int 1]", "8004 bytes"),
        (shader("shared vec4 s[100000];", "s[0].x = 1;") + " []", "1600000 bytes of shared memory"),
        (shader(halves, "h += h;") + " []", "OpCapability Float16"),
    ]
    check(isarek, "vulkan", cases, VALIDATION)


def test_a_shader_has_the_devices_extensions_and_no_others(isarek):
    def using(extensions, body):
        lines = "".join(f"#extension GL_{name} : require\n" for name in extensions.split())
        return shader(lines + "layout(binding = 0) buffer B { int b[]; };", body) + " [Vec ints]"

    wide = "KHR_shader_subgroup_arithmetic ARB_gpu_shader_int64 EXT_shader_subgroup_extended_types_int64"
    show = '; Printf.printf "got %ld." ints.(0)'
    cases = [
        (using(wide, "b[0] = int(subgroupMax(int64_t(b[1] + 2)));") + show, "got 2."),
        (
            f"Device.set_default (Device.get_device {device_named(isarek, 'vulkan', 'llvmpipe')}); "
            + using("AMD_gcn_shader", "b[0] = int(cubeFaceIndexAMD(vec3(b[1], b[2], 9)));"),
            'needs `OpExtension "SPV_AMD_gcn_shader"`, which a shader cannot have',
        ),
    ]
    check(isarek, "vulkan", cases, VALIDATION)
    check(isarek, "vulkan", [(using("EXT_debug_printf", 'debugPrintfEXT("here"); b[0] = 1;') + show, "got 1.")])


def test_spirv(isarek):
    isarek.require("vulkan")
    assemble = [tool("spirv-as"), "--target-env", "vulkan1.0", "fill.spvasm", "-o", "fill.SPV"]
    subprocess.run(assemble, cwd=isarek.folder, check=True)
    fill = "~inject_lengths:false [Vec ints; Int 7]"
    cases = [
        (f'file "fill.SPV" "fill" ~block:(4, 1, 1) {fill}; Vector.iter (Printf.printf "%ld") ints', "77777777"),
        (f'text SPIR_V (read "fill.SPV") "main" {fill}', "no kernel called main", "it has fill"),
        (f'text SPIR_V (String.sub (read "fill.SPV") 0 200) "fill" {fill}', "is not valid"),
        (f'text Execute.SPIR_V (read "fill.spvasm") "fill" {fill}', "is not valid", "0x07230203"),
    ]
    check(isarek, "vulkan", cases, VALIDATION)


def test_ptx(isarek, cuda):
    cases = [
        *misfits("saxpy.ptx", "saxpy", ".f32 a"),
        ('file "saxpy.ptx" "saxpy" saxpy; show_y ()', "y: 1 199"),
        ('file "saxpy.ptx" "saxpy" ~grid:(1, 70000, 1) saxpy', "~grid of at most 65535 along y"),
        ('file "saxpy.ptx" "saxpy" ~block:(1, 1, 128) saxpy', "~block of at most 64 along z"),
        ('file "saxpy.ptx" "fixed" []', "blocks of 32 by 2 by 1"),
        ('file "saxpy.ptx" "by_value" [Int 1]', "`.b8 point[]`", "cannot be passed"),
    ]
    if not cuda:
        broken = ".version 6.0\n.target sm_50\n.entry f() {\n  oops.u32 %r, 1;\n}"
        cases.append((f'text PTX {{|{broken}|}} "f" []', "4 |   oops.u32 %r, 1;"))
    check(isarek, "cuda", cases, cuda)


def test_cuda_c(isarek, cuda):
    if not ctypes.util.find_library("nvrtc"):
        pytest.skip("no NVRTC")
    cases = [
        ('file "saxpy.cu" "saxpy" saxpy; show_y ()', "y: 1 199"),
        ('file "saxpy.cu" "saxpy_mangled" saxpy; show_y ()', "y: 1 397"),
        ('text CUDA_Source (read "saxpy.cu") "blas::saxpy<float>" saxpy; show_y ()', "y: 1 595"),
        ('file "saxpy.cu" "saxpy" [Vec x; Vec y; Float 2.0]', "cannot take argument 1, a vector of float32"),
        ('file "saxpy.cu" "absent" saxpy', "no kernel called absent", " saxpy_mangled", " blas::nothing"),
        ('text CUDA_Source "__global__ void f() {\\n  oops = 1;\\n}" "f" []', "2 |   oops = 1;", "is undefined"),
    ]
    check(isarek, "cuda", cases, cuda)


def test_cuda_c_says_that_it_needs_nvrtc(isarek):
    (isarek.folder / "empty.c").write_text("int nothing;")
    for suffix in (".13", ".12", ".11.2", ""):
        build_library(isarek.folder / "empty.c", isarek.folder / f"libnvrtc.so{suffix}")
    cases = [('file "saxpy.cu" "saxpy" saxpy', "CUDA C needs NVRTC", "PTX needs only the driver")]
    check(isarek, "cuda", cases, mock_cuda(isarek.folder))


def test_what_is_refused_before_any_driver_sees_it(isarek):
    (isarek.folder / "wide.ptx").write_text("// PTX", encoding="utf-16")
    (isarek.folder / "empty.ptx").touch()
    cases = [
        ('file "saxpy.cl" "saxpy" saxpy', "OpenCL C cannot run on Mock GPU", 'get_device_by_backend "opencl"'),
        ('file "saxpy.txt" "saxpy" saxpy', "does not say which language", ".cl, .cu, .ptx, .comp, .glsl, .spv"),
        ('file "absent.ptx" "saxpy" saxpy', "absent.ptx: No such file"),
        ('file "empty.ptx" "saxpy" saxpy', "the file is empty"),
        ('file "wide.ptx" "saxpy" saxpy', "UTF-16"),
        ('file "saxpy.ptx" "saxpy" ~block:(64, 64, 1) saxpy', "1 to 1024 threads"),
    ]
    check(isarek, "cuda", cases, mock_cuda(isarek.folder))


def test_a_crash_costs_only_what_the_device_alone_held(isarek):
    cases = [
        ('file "saxpy.ptx" "saxpy" saxpy; Printf.printf "%g" x.(99)', "99"),
        ('text PTX ".entry crash {}" "crash" []', "illegal memory access", "have lost their elements: y\n"),
        ("show_y ()", "lost with the device"),
        ('Vector.fill y 5.0; file "saxpy.ptx" "saxpy" saxpy; show_y ()', "y: 5 203"),
    ]
    check(isarek, "cuda", cases, mock_cuda(isarek.folder))


@pytest.mark.parametrize("driver", ["pocl", "mock"])
def test_a_hang_loses_the_device_and_the_session_goes_on(isarek, driver):
    if driver == "pocl":
        options, env, path = ["-d", device_named(isarek, "opencl", "pocl")], {"POCL_MAX_PTHREAD_COUNT": "1"}, "saxpy.cl"
        hang = 'text OpenCL_Source "kernel void hang(volatile global int *v, int n) { while (!*v); }" "hang" [Vec v]'
    else:
        options, env, path = ["--cuda"], mock_cuda(isarek.folder), "saxpy.ptx"
        hang = 'text PTX ".entry hang(.param .u64 v, .param .u32 n) {}" "hang" [Vec v]'
    launch = f'file "{path}" "saxpy" saxpy'
    # PoCL compiles it beforehand, with a vector that lets it end, so that the interrupt falls in the kernel.
    compiled = f"let v = Vector.of_list Int32 [1l];; {hang};;" if driver == "pocl" else ""
    prelude = f"{PRELUDE} {compiled} {launch}; ignore x.(0);; let v = ints"
    afterwards = f"Vector.fill y 5.0; {launch};; (x.(99), v.(0));;"
    result = isarek.interrupt(*options, prelude=prelude, endless=hang, afterwards=afterwards, env=env)
    for part in ("after the interrupt", "have lost their elements: y\n", "is still running the kernel"):
        assert part in result.stderr, result.stderr
    assert (result.stdout, result.returncode) == ("- : float * int32 = (99., 0l)\n", 1)


@pytest.mark.parametrize(("backend", "example"), [("opencl", 0), ("vulkan", 1)])
def test_the_manuals_examples_run(isarek, backend, example):
    isarek.require(backend)
    code = re.findall(r"```ocaml fragment\n(.*?)```", (ROOT / "docs" / "foreign.md").read_text(), re.DOTALL)[example]
    assert isarek.output(code + ";; print_float y.(1)") == "2."
