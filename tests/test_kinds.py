"""The 16-bit floats convert as NumPy and ml_dtypes convert them, and the kinds work in files, pictures and tools."""

import platform
import re

import ml_dtypes
import numpy as np
import pytest
from drivers import mock_cuda
from dumps import run_dumped

SHORT_FLOATS = {"Float16": np.float16, "BFloat16": ml_dtypes.bfloat16}

# Floats go in and out as bits, so that nothing but the kernels converts them.
CONVERT = """
let%kernel widen short bits = bits.(global_idx_x) <- Int32.bits_of_float short.(global_idx_x)
let%kernel narrow bits short = short.(global_idx_x) <- Int32.float_of_bits bits.(global_idx_x)
let convert kind name =
  let all = Npy.load kind (name ^ "_all.npy") and hard = Npy.load Int32 (name ^ "_hard.npy") in
  let bits = Vector.create Int32 65536 and short = Vector.create kind (Vector.length hard) in
  widen ~threads:65536 all bits;
  narrow ~threads:(Vector.length hard) hard short;
  Npy.save (name ^ "_widened.npy") bits;
  Npy.save (name ^ "_narrowed.npy") short
let () = convert Float16 "Float16"; convert BFloat16 "BFloat16"
"""


def every_value(dtype):
    return np.arange(65536, dtype=np.uint16).view(dtype)


def cast(values, dtype):
    with np.errstate(all="ignore"):
        return values.astype(dtype)


def ties(dtype):
    """The midpoints between neighbours that are not negative, as float64s. The last is where overflow begins."""
    values = cast(every_value(dtype)[:32768], np.float64)
    values = values[np.isfinite(values)]
    values = np.append(values, 2 * values[-1] - values[-2])
    return (values[:-1] + values[1:]) / 2


def hard_float32s(dtype):
    """Every value, every tie, the float32s on both sides of each tie, and NaNs whose payload lies only in low bits."""
    middle = ties(dtype).astype(np.float32).view(np.uint32)
    extremes = np.array([1, 0x7F7FFFFF, 0x7F800001, 0x7FFFFFFF], np.uint32)
    positive = np.concatenate([middle - 1, middle, middle + 1, extremes]).view(np.float32)
    return np.concatenate([cast(every_value(dtype), np.float32), positive, -positive])


def assert_same_floats(found, wanted):
    """Bit for bit, except that a NaN's sign and payload are free."""
    found, wanted = cast(found, np.float32), cast(wanted, np.float32)
    is_nan = np.isnan(wanted)
    np.testing.assert_array_equal(np.isnan(found), is_nan)
    np.testing.assert_array_equal(found.view(np.uint32)[~is_nan], wanted.view(np.uint32)[~is_nan])


def check_conversions(isarek, device, env=None):
    for name, dtype in SHORT_FLOATS.items():
        np.save(isarek.folder / f"{name}_all.npy", every_value(dtype))
        np.save(isarek.folder / f"{name}_hard.npy", hard_float32s(dtype).view(np.int32))
    isarek.output(CONVERT, device, env=env)
    for name, dtype in SHORT_FLOATS.items():
        assert_same_floats(np.load(isarek.folder / f"{name}_widened.npy").view(np.float32), every_value(dtype))
        assert_same_floats(np.load(isarek.folder / f"{name}_narrowed.npy"), cast(hard_float32s(dtype), dtype))


def test_kernels_convert_every_short_float(isarek, device):
    check_conversions(isarek, device, {"ISAREK_DRAFTS": "0"})


@pytest.mark.skipif(platform.machine() != "x86_64", reason="it names an x86 processor")
def test_a_processor_without_the_instructions_converts_alike(isarek):
    check_conversions(isarek, "native", {"ISAREK_CPU": "x86-64"})


@pytest.mark.parametrize("kind", SHORT_FLOATS)
def test_the_host_rounds_a_float64_once(isarek, kind):
    """A float32 cannot tell these from the ties beside them, so rounding twice would get half of them wrong."""
    dtype, middle = SHORT_FLOATS[kind], ties(SHORT_FLOATS[kind])
    every = every_value(dtype)
    positive = np.concatenate([np.nextafter(middle, 0), middle, np.nextafter(middle, np.inf), [5e-324, 1e300]])
    below, above = every[: len(middle)], every[1 : len(middle) + 1]
    nearest = np.concatenate([below, cast(middle, dtype), above, [below[0], above[-1]]])
    np.save(isarek.folder / "in.npy", np.concatenate([positive, -positive, cast(every, np.float64)]))
    isarek.output(f"""
        let wide = Npy.load Float64 "in.npy"
        let n = Vector.length wide
        let stored = Vector.init {kind} n (Vector.get wide) and copied = Vector.create {kind} n;;
        Vector.blit wide 0 copied 0 n;
        Npy.save "stored.npy" (Vector.init Float64 n (Vector.get stored)); Npy.save "copied.npy" copied""")
    for name in ("stored", "copied"):
        assert_same_floats(np.load(isarek.folder / f"{name}.npy"), np.concatenate([nearest, -nearest, every]))


DTYPES = {"Bool": "?", "Int8": "i1", "Int16": "i2", "UInt16": "u2", "UInt32": "u4", "Float16": "f2"}
DTYPES |= {"Complex32": "c8", "Complex64": "c16"}


def test_npy_keeps_each_kind_in_any_order(isarek):
    arrays = {}
    for kind, dtype in DTYPES.items():
        values = np.arange(-6, 6).reshape(3, 4) * (0.1 - 3j if dtype[0] == "c" else 5003)
        arrays[kind] = values.astype(dtype)
        np.save(isarek.folder / f"{kind}.npy", np.asfortranarray(arrays[kind].astype(f">{dtype}")))
    isarek.output(";".join(f'Npy.save "{kind}.npy" (Npy.load {kind} "{kind}.npy")' for kind in DTYPES))
    for kind, array in arrays.items():
        np.testing.assert_array_equal(np.load(isarek.folder / f"{kind}.npy"), array, kind, strict=True)


def test_npy_converts_to_complex_numbers(isarek):
    np.save(isarek.folder / "real.npy", np.array([-2, 7], "i2"))
    np.save(isarek.folder / "wide.npy", np.array([0.1 + 0.2j]))
    isarek.output(
        'Npy.save "real.npy" (Npy.load Complex64 "real.npy"); Npy.save "wide.npy" (Npy.load Complex32 "wide.npy")'
    )
    np.testing.assert_array_equal(np.load(isarek.folder / "real.npy"), np.array([-2, 7], "c16"), strict=True)
    np.testing.assert_array_equal(np.load(isarek.folder / "wide.npy"), np.array([0.1 + 0.2j], "c8"), strict=True)


def test_csv_reads_back_what_it_saved(isarek):
    (isarek.folder / "given.csv").write_text("ok,size\nTRUE,2048\nfalse,2049\n")
    output = isarek.output("""
        let again kind items =
          let v = Vector.of_list kind items in
          Csv.save "v.csv" [("v", v)];
          Printf.printf "%b " (Csv.column kind "v.csv" "v" = v)
        let () =
          again Float16 [0.1; 65504.; 6e-8; -2050.]; again BFloat16 [0.1; 3e38; 1e9; 33554432.];
          again UInt32 [0; -1]; again Bool (Vector.to_list (Csv.column Bool "given.csv" "ok"));
          try ignore (Csv.column Float16 "given.csv" "size") with Failure message -> print_string message""")
    assert output == 'true true true true given.csv: row 3, column "size": "2049" does not fit float16'


def test_a_picture_shows_magnitudes_and_masks(isarek):
    isarek.output("""
        let show name v = Png.save name (Display.to_rgb (Vector.reshape v [2; 2]));;
        show "complex.png" (Vector.init Complex32 4 (fun i -> { Complex.re = 3. *. float i; im = -4. *. float i }));
        show "half.png" (Vector.init Float16 4 (fun i -> 5. *. float i));
        show "ramp.png" (Vector.init Float64 4 float);
        show "mask.png" (Vector.init Bool 4 (fun i -> i = 2));
        show "spot.png" (Vector.of_list Float64 [0.; 0.; 1.; 0.])""")
    files = {path.stem: path.read_bytes() for path in isarek.folder.glob("*.png")}
    assert files["complex"] == files["half"] == files["ramp"] != files["spot"] == files["mask"]


def test_the_interpreter_watches_and_counts_single_elements(isarek):
    """A warp stores 32, 64 and 128 bytes, in transactions of 32; and twice the 256 that hold its complex numbers."""
    code = """
        let%kernel shift (by : int32) v =
          let x = v.(global_idx_x) in
          v.(global_idx_x / by) <- x
        let run kind a b =
          Kernel.profile (fun () -> shift ~grid:1 ~block:32 1 (Vector.create kind 32));
          try shift ~threads:2 2 (Vector.of_list kind [a; b]) with Kernel_fault message -> print_endline message
        let () = run Bool false true; run Float16 0. 1.; run UInt32 0 1; run Complex32 Complex.zero Complex.i"""
    output = isarek.output(code, "interpreter")
    assert output.count("data race on v.(") == 4
    assert re.findall(r"(\d+) \([\d.]+\).*global_idx_x / by", output) == ["1", "2", "4", "16"]


def test_foreign_kernels_take_each_kind(isarek):
    isarek.require("opencl")
    output = isarek.output(
        """
        let source = {|__kernel void k(__global half *h, __global short *s, __global uint *u, __global uchar *b,
                                       __global float2 *z) {
          z[0] = (float2)(vload_half(1, h), s[1]); u[0] = ~0u; b[1] = 7;
        }|}
        let u = Vector.create UInt32 1 and b = Vector.create Bool 2
        let call z =
          Execute.run_source ~source ~lang:OpenCL_Source ~kernel_name:"k" ~grid:1 ~block:1 ~inject_lengths:false
            [Vec (Vector.of_list Float16 [0.; 1.5]); Vec (Vector.of_list Int16 [0; -3]); Vec u; Vec b; Vec z];
          Printf.printf "%g %g %d %b\\n" z.(0).Complex.re z.(0).Complex.im u.(0) (b = Vector.of_list Bool [false; true])
        let () = call (Vector.create Complex32 1)
        let () = try call (Vector.create Complex64 1) with Kernel_error message -> print_string message""",
        "opencl",
    )
    assert output.startswith("1.5 -3 4294967295 true\n") and "cannot take argument 5, a vector of complex64" in output


def test_cuda_converts_in_hardware_and_keeps_as_many_bytes_in_flight(isarek):
    code = """
        let%kernel idle x y = y.(global_idx_x) <- 3.0 *. x.(global_idx_x) +. 1.0
        let () = idle ~threads:1048576 (Vector.create {0} 1048576) (Vector.create {0} 1048576)"""
    halves, singles = (
        dict(run_dumped(isarek, code.format(kind), "cuda", mock_cuda(isarek.folder)).sections)["interleave"]
        for kind in ("Float16", "Float32")
    )
    assert (halves.count("= load"), halves.count("= from_half"), singles.count("= load")) == (8, 8, 4)
