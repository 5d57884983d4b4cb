"""Parallel against the host's lists at many kinds and lengths, its errors, and Bench.

These compile many kernels, so they run on the two devices that compile quickly; programs/library runs on all.
"""

import re
from fractions import Fraction

import numpy as np
import pytest
from conftest import BACKENDS

# On both sides of each size at which a function splits its work.
LENGTHS = [0, 1, 2, *(size + step for size in (16, 256, 1664, 4096) for step in (-1, 0, 1))]
LONG_LENGTHS = [16384, 16385, 32768, 65537]
# A kind, its elements from and to ints, and a key that uses all of its bits.
KINDS = {
    "UInt8": ("Fun.id", "Fun.id", "Random.int 256"),
    "Int32": ("Int32.of_int", "Int32.to_int", "Random.bits32 ()"),
    "Int64": ("Int64.of_int", "Int64.to_int", "Random.bits64 ()"),
    "Float32": ("float", "int_of_float", "ldexp (Random.float 2. -. 1.) (Random.int 260 - 140)"),
    "Float64": ("float", "int_of_float", "ldexp (Random.float 2. -. 1.) (Random.int 2060 - 1060)"),
}

SWEEP = """
let check n =
  let expect name is_right = if not is_right then Printf.printf "%s is wrong at %d\\n" name n in
  let ints v = List.map to_int (Vector.to_list v) and indices v = List.map Int32.to_int (Vector.to_list v) in
  let items = List.init n (fun _ -> 1 + Random.int 15) and places = List.init n Fun.id in
  let v = Vector.of_list kind (List.map of_int items) and total = List.fold_left ( + ) 0 in
  let squares = List.map (fun x -> x * x) items in
  expect "map" (ints (Parallel.map (fun x -> x * x) v) = squares);
  expect "map2" (ints (Parallel.map2 ( * ) v v) = squares);
  expect "mapi" (ints (Parallel.mapi (fun i x -> x * v.(i)) v) = squares);
  expect "sum" (to_int (Parallel.sum v) = total items);
  expect "dot" (to_int (Parallel.dot v v) = total squares);
  expect "reduce" (to_int (Parallel.reduce ( + ) (of_int 0) v) = total items);
  let running = snd (List.fold_left_map (fun sum x -> (sum + x, of_int (sum + x))) 0 items) in
  expect "scan" (Parallel.scan ( + ) (of_int 0) v = Vector.of_list kind running);
  let limit = of_int 5 in
  expect "filter" (ints (Parallel.filter (fun x -> x > limit) v) = List.filter (fun x -> x > 5) items);
  let count bin_of = List.init 8 (fun bin -> List.length (List.filter (fun x -> bin_of x = bin) items)) in
  expect "histogram" (indices (Parallel.histogram ~range:(0., 16.) ~bins:8 v) = count (fun x -> x / 2));

  let keys = Vector.init kind n (fun i -> if i mod 3 = 1 then of_int 7 else random_key ()) in
  let order = List.stable_sort (fun i j -> compare keys.(i) keys.(j)) places in
  let sorted = Vector.of_list kind (List.map (Vector.get keys) order) and found = Parallel.argsort keys in
  expect "argsort" (indices found = order);
  expect "sort" (Parallel.sort keys = sorted);
  expect "gather" (Parallel.gather keys found = sorted);
  expect "scatter" (Parallel.scatter sorted found = keys);
  if n > 0 then begin
    expect "argmin" (Parallel.argmin keys = List.hd order);
    expect "argmax" (Parallel.argmax keys = List.find (fun i -> keys.(i) = sorted.(n - 1)) places)
  end
"""


@pytest.fixture(params=["native", "interpreter"])
def quick_device(request):
    return request.param


@pytest.mark.parametrize("kind", KINDS)
def test_functions_agree_with_lists(isarek, quick_device, kind):
    of_int, to_int, key = KINDS[kind]
    lengths = LENGTHS + LONG_LENGTHS if quick_device == "native" else LENGTHS[:-3]
    code = f"""let kind = {kind} and of_int = {of_int} and to_int = {to_int} and random_key () = {key}
        {SWEEP}
        let () = List.iter check [{"; ".join(map(str, lengths))}]; print_string "checked" """
    assert isarek.output(code, quick_device, timeout=300) == "checked"


def test_matmul_at_ragged_sizes(isarek, quick_device):
    code = """
    let check kind of_int (m, k, n) =
      let a i = i mod 7 and b i = i mod 5 in
      let cell i = List.fold_left ( + ) 0 (List.init k (fun j -> a (i / n * k + j) * b (j * n + i mod n))) in
      let matrix (rows, cols) f = Vector.init kind (rows, cols) (fun i -> of_int (f i)) in
      Printf.printf "%b " (Parallel.matmul (matrix (m, k) a) (matrix (k, n) b) = matrix (m, n) cell)
    let () =
      List.iter (fun shape -> check Float64 float shape; check Int32 Int32.of_int shape; check UInt8 Fun.id shape)
        [(1, 1, 1); (3, 17, 33); (33, 2, 31); (65, 35, 66); (0, 3, 2); (2, 0, 3)]
    """
    assert isarek.output(code, quick_device) == "true " * 18


EDGES = {
    "histogram ~bins:3 (of_list Int32 [-1l; 0l; 2l; 2l; 3l]) |> to_list": "[1l; 0l; 2l]",
    "histogram ~bins:2 (of_list Int64 [0x100000001L; 1L; Int64.min_int]) |> to_list": "[0l; 1l]",
    "(histogram ~bins:5000 (of_list Int32 [4999l; 4999l; 5000l])).(4999)": "2l",
    "histogram ~bins:2 (of_list Float32 [nan; 1.; 2.; 3.; infinity]) |> to_list": "[1l; 2l]",
    "histogram ~bins:3 (of_list Float64 [1e20; 1e20]) |> to_list": "[0l; 2l; 0l]",
    "histogram ~bins:3 (of_list Float32 [-3e38; 0.; 3e38]) |> to_list": "[1l; 1l; 1l]",
    "histogram ~bins:3 (of_list Float64 [-1.7e308; 0.; 1.7e308]) |> to_list": "[1l; 1l; 1l]",
    "histogram ~bins:2 ~range:(1e9, 1e9 +. 2.) (of_list Int32 [1000000000l; 1000000001l]) |> to_list": "[1l; 1l]",
    "histogram ~bins:2 (create Float32 0) |> to_list": "[0l; 0l]",
    "histogram ~bins:2 ~range:(1e39, 1e40) (of_list Float32 [3e38; infinity]) |> to_list": "[0l; 0l]",
    "histogram ~bins:2 ~range:(0.2, 0.8) (of_list Int32 [0l; 1l]) |> to_list": "[0l; 0l]",
    "histogram ~bins:2 ~range:(-1., 1.) (of_list Float64 [-1e-20; -0.; 0.]) |> to_list": "[1l; 2l]",
    "histogram ~bins:5 ~range:(0., 1.) (of_list Float64 [0.; 0.2; 0.4; 0.6; 0.8]) |> to_list": "[1l; 1l; 1l; 1l; 1l]",
    "(histogram ~bins:3_000_000 ~range:(0., 3e6) (of_list Float32 [2999997.; 2999997.75; 2999998.])).(2999997)": "2l",
    "reduce ( * ) 1 (Vector.init UInt8 6 (fun _ -> 200))": "64000000000000",
    "reduce min max_int (of_list UInt8 [9; 7])": "7",
    "reduce Int32.add 0 (of_list UInt8 [200; 100])": "300",
    "(let cap = 250 in reduce (fun a b -> min cap (a + b)) 0 (of_list UInt8 [200; 100]))": "250",
    "(scan (fun a b -> a * b mod 1_000_000_007) 1 (Vector.init UInt8 40 (fun _ -> 3))).(39)": str(
        3**40 % (10**9 + 7) % 256
    ),
    "shape (map2 ( +. ) (create Float32 (2, 3)) (create Float32 6))": "[2; 3]",
    "argmax (of_list Float64 [nan; 1.; nan; 1.])": "1",
    "argmin (of_list Float32 [nan; nan])": "0",
    "argmin (of_list Float32 [1.; 0.; -0.])": "1",
    "Float.is_nan (sum (of_list Float32 [1.; nan]))": "true",
    "argsort (of_list Float64 [-.nan; 0.; nan; -0.; -1e-320]) |> to_list": "[4l; 1l; 3l; 0l; 2l]",
    "sort (of_list Int64 [Int64.max_int; Int64.min_int]) = of_list Int64 [Int64.min_int; Int64.max_int]": "true",
    "sum (of_list Int32 [Int32.max_int; 1l])": "-2147483648l",
    "reduce max neg_infinity (create Float32 0)": "neg_infinity",
    "shape (scan ( +. ) 0. (create Float32 (2, 3, 4))), shape (sort (create Int32 (2, 3)))": "([2; 3; 4], [6])",
    "filter (fun _ -> false) (create Int32 100) |> length": "0",
    "minimum (of_list Float32 [nan; 2.; -1.; nan]), maximum (of_list Float64 [nan; nan])": "(-1., nan)",
    "mean (of_list Int64 [Int64.max_int; Int64.max_int; -2L; Int64.min_int])": "2.30584300921369395e+18",
    "mean (of_list Bool [true; false]), mean (create Float32 0)": "(0.5, nan)",
    "to_list (sum_axis ~axis:1 (create Int32 (2, 0))), shape (sum_axis ~axis:0 (create Int32 3))": "([0l; 0l], [1])",
    "reduce_axis ~axis:0 min 9 (create UInt8 (0, 2)) |> to_list": "[9; 9]",
    "(let v = of_list Int32 [1l; 2l; 3l] in map ~into:(slice v 1 2) succ (slice v 0 2) |> to_list)": "[2l; 3l]",
    "(let m = Vector.init UInt8 (2, 2) Fun.id in matmul ~into:m m m |> to_list)": "[2; 3; 6; 11]",
    "(let z = of_list Complex32 [Complex.i; Complex.i] in (dot z z).Complex.re)": "-2.",
    "sort (of_list Bool [true; false]) |> to_list": "[false; true]",
    "map sqrt (of_list Float64 [2.]) |> to_list": "[1.41421356237309515]",
}


def test_edge_cases(isarek, quick_device):
    result = isarek(f"--{quick_device}", input="open Vector open Parallel;;" + "".join(f"{e};;" for e in EDGES))
    assert dict(zip(EDGES, re.findall(r"=\s+(.*)", result.stdout), strict=False)) == EDGES, result.stderr


# A kind, and ranges with their bins: ordinary, narrower than the kind can tell, and wider than it can hold.
HISTOGRAMS = {
    "Float32": ("f4", [(0, 41, 41), (-0.3, 0.7, 77), (1e9, 1e9 + 100, 4), (-1e39, 1e39, 7), (1e-35, 2e-35, 9)]),
    "Float64": ("f8", [(-1024, 3072, 8192), (1e16, 1e16 + 6, 11), (-(2.0**1023), 2.0**1023, 8)]),
    "Int32": ("i4", [(0.5, 99.5, 7), (-(2**31), 2**31, 100), (2e9, 3e9, 9), (-1e40, 1e40, 2)]),
    "Int64": ("i8", [(2**60, 2**60 + 1024, 100), (-(2**63), 2**63, 7)]),
    "UInt8": ("u1", [(0, 256, 10), (-100, 1000, 33)]),
}


def around(edges, dtype):
    """The elements that lie at each edge and on both sides of it."""
    if dtype[0] != "f":
        info = np.iinfo(dtype)
        return np.array([min(max(int(e) + step, info.min), info.max) for e in edges for step in (-1, 0, 1)], dtype)
    largest = float(np.finfo(dtype).max) / 2
    at = np.array([float(min(max(edge, -largest), largest)) for edge in edges], dtype)
    beside = np.concatenate([np.nextafter(at, -np.inf), np.nextafter(at, np.inf)])
    return np.concatenate([at, beside[abs(beside) >= np.finfo(dtype).tiny]])


@pytest.mark.parametrize(
    ("device", "kind"),
    [(backend, kind) for backend in BACKENDS for kind in HISTOGRAMS if backend != "opencl" or kind == "Float32"],
)
def test_histograms_are_exact_at_every_edge(isarek, device, kind):
    isarek.require(device)
    dtype, ranges = HISTOGRAMS[kind]
    code, expected = "", []
    for case, (low, high, bins) in enumerate(ranges):
        width = (Fraction(high) - Fraction(low)) / bins
        values = around([Fraction(low) + i * width for i in range(bins + 1)], dtype)
        np.save(isarek.folder / f"{case}.npy", values)
        places = [(Fraction(x) - Fraction(low)) // width for x in values.tolist() if low <= x <= high]
        expected.append(np.bincount(np.minimum(places, bins - 1), minlength=bins).tolist())
        call = f'histogram ~range:({float(low)}, {float(high)}) ~bins:{bins} (Npy.load {kind} "{case}.npy")'
        code += f'Npy.save "{case}_out.npy" (Parallel.{call});;\n'
    isarek.output(code, device)
    assert [np.load(isarek.folder / f"{case}_out.npy").tolist() for case in range(len(ranges))] == expected


def test_histograms_of_narrow_kinds_need_no_float64(isarek):
    code = """let count range v = ignore (Parallel.histogram ?range ~bins:3 v)
        let () = List.iter (fun range -> count range (Vector.init Float32 9 float)) [None; Some (-1e39, 1e39)]
        let () = count (Some (0., 9.)) (Vector.create Int32 9); count (Some (0., 9.)) (Vector.create UInt8 9)"""
    isarek.output(code, env={"ISAREK_DUMP": "kernels.ir"})
    kernels = (isarek.folder / "kernels.ir").read_text()
    assert "float32" in kernels and "float64" not in kernels


def test_display_histogram_has_the_same_edges(isarek):
    cell = "Display.histogram ~range:(0., 22.) ~bins:22 (Vector.init Float32 22 float); Display.histogram "
    cell += (
        "~range:(0x1p60, 0x1p60 +. 1024.) ~bins:22 (Vector.init Int64 22 (fun i -> Int64.of_int (1 lsl 60 + 47 * i)))"
    )
    isarek.output(cell)
    for picture in isarek.folder.glob("*.svg"):
        assert len(re.findall(r"h[\d.]+V\d+z", picture.read_text())) == 22
    assert len(list(isarek.folder.glob("*.svg"))) == 2


def test_a_total_of_bytes_may_pass_32_bits(isarek):
    code = """let bytes = Parallel.init UInt8 9_000_000 (fun _ -> 255)
        let () = Printf.printf "%d %d" (Parallel.sum bytes) (Parallel.reduce ( + ) 0 bytes)
        let add_modulo modulus (a : int) b = (a + b) mod modulus
        let () = Printf.printf " %d" (Parallel.reduce (add_modulo 2_200_000_000) 0 bytes)"""
    assert isarek.output(code) == "2295000000 2295000000 95000000"


@pytest.mark.parametrize(
    "total",
    ["Int.add a b", "a + b + zeros.(0)", "a + b + Vector.length zeros - 1", "int_of_float (float a +. float b)"],
)
def test_every_int_in_a_total_of_bytes_is_wide(isarek, total):
    code = f"""let bytes = Parallel.init UInt8 9_000_000 (fun _ -> 255) and zeros = Vector.create UInt8 1
        let () = print_int (Parallel.reduce (fun a b -> {total}) 0 bytes)"""
    assert isarek.output(code) == "2295000000"


MISTAKES = {
    "Parallel.gather v (Vector.of_list Int32 [0l; 7l])": "index 7 is out of bounds for source, of length 5",
    "Parallel.scatter v (Vector.init Int32 5 (fun i -> Int32.of_int (i - 1)))": "index -1 is out of bounds",
    "Parallel.map2 ( +. ) v (Vector.create Float32 3)": "the first vector has 5 elements, but the second has 3",
    "Parallel.sort_by_key v (Vector.create Int32 3)": "keys has 5 elements, but values has 3",
    "Parallel.map2 ( +. ) wide tall": "the first vector has the shape (2, 3), but the second has (3, 2)",
    "Parallel.dot wide tall": "the first vector has the shape (2, 3), but the second has (3, 2)",
    "Parallel.sort_by_key wide tall": "keys has the shape (2, 3), but values has (3, 2)",
    "Parallel.scatter wide (Vector.create Int32 (2, 3, 1))": "but indices has (2, 3, 1)",
    "Display.scatter wide tall": "x has the shape (2, 3), but y has (3, 2)",
    "Display.lines ~x:wide [{|a|}, Vector.create Float32 6; {|b|}, tall]": "x has the shape (2, 3), but",
    "Csv.save {|a.csv|} [{|a|}, wide; {|b|}, tall]": "has the shape (3, 2), but column",
    "Parallel.reduce (fun a b -> a +. sqrt b) 0 (Vector.create UInt8 2)": "int32",
    "Parallel.dot v (Vector.create Float64 5)": "must be of one kind",
    "Parallel.matmul wide v": "or (k) in place of either, but these are (2, 3) and (5)",
    "Parallel.sum (Vector.create point_custom 2)": "needs a vector of numbers",
    "Parallel.map ~into:tall sqrt wide": "~into has the shape (3, 2), but the result has (2, 3)",
    "Parallel.scan ~into:(Vector.create Float64 5) ( +. ) 0. v": "~into must be of the result's kind",
    "Parallel.map ~into:(Vector.broadcast v [2; 5]) sqrt (Vector.create Float32 10)": "broadcast",
    "Parallel.sum_axis ~axis:2 wide": "a vector of shape (2, 3) has no axis 2",
    "Parallel.sum (Vector.create Bool 2)": "needs numbers, not bools",
    "Parallel.sort (Vector.create Complex32 2)": "needs real numbers",
    "Fft.forward (Vector.create Int32 4)": "needs a vector of floats or of complex numbers",
    "Parallel.argmax (Vector.create Float32 0)": "the vector is empty",
    "Parallel.histogram ~bins:0 v": "~bins must be 1 or more",
    "Parallel.histogram ~range:(1., nan) ~bins:2 v": "~range must rise and be finite",
    "Parallel.map (fun x -> x +. Random.float 1.) v": "Random.float runs only on the host",
    "Parallel.map (fun x -> barrier (); x) v": "for each element on its own, so it cannot use a barrier",
    "Parallel.reduce (fun x y -> warp_shuffle x 0) 0. v": "so it cannot use a warp operation",
    "Parallel.filter (fun x -> let%shared s = Array.create Float32 4 in s.(0) > x) v": "cannot use shared memory",
    "Parallel.map (fun x -> x > 1.) v": "gives a bool, where the data calls for a float32",
    "Parallel.filter (fun x -> x +. 1.) v": "must be a bool, but this is a float",
    "Parallel.scan (fun x -> x) 0. v": "takes 1 argument, but is given 2",
    "Parallel.map v sqrt": "a function was expected",
    "Parallel.init Int32 3 (fun i -> 6 / i)": "division by zero",
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_mistakes_point_at_the_users_line_alone(isarek, mistake):
    setting = "type point = { x : float32 } [@@sarek.type]\nlet v = Vector.init Float32 5 float"
    setting += " and wide = Vector.create Float32 (2, 3) and tall = Vector.create Float32 (3, 2)\n"
    report = isarek.error(f"{setting}let _ = {mistake}")
    assert MISTAKES[mistake] in report
    assert re.findall(r"--> (\S+), line (\d+)", report) == [("main.ml", "3")], report


def test_the_interpreter_finds_equal_indices_in_a_scatter(isarek):
    report = isarek.error(
        "let _ = Parallel.scatter (Vector.init Float32 2 float) (Vector.create Int32 2)", "interpreter"
    )
    assert "data race" in report and "--> main.ml, line 1" in report


def test_bench_time_leaves_out_the_first_run(isarek):
    """A run of over a second is measured once, so the result cannot be a median that hides the first."""
    code = """let runs = ref 0
        let seconds = Bench.time (fun () -> incr runs; if !runs = 2 then Unix.sleepf 1.01)
        let () = Printf.printf "%b %d" (seconds > 1.0) !runs"""
    assert isarek.output(code) == "true 2"


def test_bench_devices_compares_with_the_first_and_restores_the_default(isarek):
    code = """let on name = Device.backend_name (Device.get_default ()) = name
        let () = Bench.devices (fun () -> Vector.of_list Float32 [nan; (if on "Interpreter" then 1.25 else 1.)])
        let () = Bench.devices (fun () -> Parallel.init Int32 2 (fun i -> 1 / i))
        let () = print_string (string_of_bool (on "Native"))"""
    output = isarek.output(code, env={"SPOC_DISABLE_GPU": "1"})
    assert re.search(r" Native +[\d.]+ [µm]?s +0\n.* Interpreter +[\d.]+ [µm]?s +0.25\n", output), output
    assert output.count("division by zero") == 2
    assert output.endswith("true")
