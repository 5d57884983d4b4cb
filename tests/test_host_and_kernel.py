"""A function that both the host and a kernel accept gives one answer, but for the differences in docs/kernels.md."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

COMPARE_HOST = Path(__file__).parent / "fuzz" / "compare_host.py"


@pytest.mark.parametrize(("backend", "count"), [("interpreter", 300), ("native", 40)])
def test_random_functions_agree_with_the_host(isarek, backend, count):
    command = [sys.executable, COMPARE_HOST, isarek.path, backend, "--count", str(count)]
    result = subprocess.run(command, cwd=isarek.folder, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr
    assert int(re.search(r"(\d+) agreed", result.stdout)[1]) > 0.7 * count


# For each type: its edge values, and how its results are compared.
EDGES = """
let floats = [nan; infinity; neg_infinity; 0.; -0.; 0.5; -0.5; 0.49999999999999994; 1.; -1.; 1.5; 2.5; -2.5; 3.; 5e-324;
              1e-310; 4503599627370497.; 2147483647.5; -2147483648.5; 1e18; max_float; -.max_float]
let ints = [0; 1; -1; 2; 7; -7; 31; 1000; 2147483647; -2147483648]
let int32s = List.map Int32.of_int ints
let int64s = [Int64.min_int; Int64.max_int; 9007199254740993L; 4294967296L] @ List.map Int64.of_int ints
let bools = [0; 1]
let rec rows = function
  | [] -> [[]]
  | n :: rest -> List.concat_map (fun row -> List.init n (fun i -> i :: row)) (rows rest)
let column kind values rows k = Vector.of_list kind (List.map (fun row -> List.nth values (List.nth row k)) rows)
let fits n = n = Int32.to_int (Int32.of_int n)
let same_float a b = (Float.is_nan a && Float.is_nan b) || Int64.bits_of_float a = Int64.bits_of_float b
let near a b = same_float a b || (a <> b && abs_float (a -. b) <= 1e-14 *. abs_float a +. 2e-323)
"""
COLUMNS = {"float": "Float64 floats", "int": "Int32 int32s", "int32": "Int32 int32s", "int64": "Int64 int64s"}
COLUMNS["bool"] = "UInt8 bools"
ON_HOST = {"int": "(Int32.to_int {})", "bool": "({} = 1)"}
IN_KERNEL = {"bool": "({} = 1)"}
AGREES = {
    "float": "same_float wanted found",
    "int": "not (fits wanted) || wanted = Int32.to_int found",
    "bool": "wanted = (found = 1)",
}

MATHS = r"rsqrt|exp|expm1|log(1p|2|10)?|a?sinh?|a?cosh?|a?tanh?|atan2|erfc?|exp2|cbrt|pow|hypot|\( \*\* \)"
# The rows at which a function is compared, by its operands a and b, where the manual lists a difference for the others.
DOMAINS = {
    r"(Int\.)?(clz|popcount)|Int\.unsigned_\w+|(Int\.)?(max|min)_int": "false",
    r"\( lsr \)|Int\.shift_right_logical": "a >= 0 && b >= 0 && b < 32",
    r".*shift_\w+|\( (lsl|asr) \)": "b >= 0 && b < 32",
    r"int_of_float\w*|truncate|Float\d*\.to_int\w*|Int(32)?\.of_float": "abs_float a < 2147483648.",
    r"Int64\.of_float": "abs_float a < 9e18",
    r"min|max": "a = a && b = b",
    # A float32 is asked for.
    r"Int32\.(bits_of_float|float_of_bits)|.*float32.*": "false",
}


def signatures(isarek, module):
    """The module's functions and constants on numbers and bools, each with its operands' and its result's types."""
    shown = isarek(input=f"#show {module};;").stdout
    listing = " ".join(re.sub(r"^ {6}sig$.*?^ {6}end$", "", shown, flags=re.M | re.S).split())  # without inner modules
    for name, written in re.findall(r"val (\( \S+ \)|\S+) : (.*?)(?= val | type | exception | module | end$)", listing):
        own = re.sub(r"\b(\w+\.)?t\b", module.lower().replace("float64", "float"), written)
        for number in ["float", "int64", "bool"] if "'a" in own else [""]:
            types = own.replace("'a", number).replace("'integer", "int64").split(" -> ")
            if name != "exit" and all(each in COLUMNS for each in types):
                yield name if module == "Stdlib" else f"{module}.{name}", types[:-1], types[-1]


def comparison(name, operands, result):
    """A phrase that prints how the function fares."""
    letters = "abc"[: len(operands)]
    domain = next((rows for pattern, rows in DOMAINS.items() if re.fullmatch(pattern, name)), "true")
    agrees = "near wanted found" if re.fullmatch(MATHS, name.split(".")[-1]) else AGREES.get(result, "wanted = found")
    counts, columns, on_host, in_kernel = [], "", "", ""
    for k, (letter, type) in enumerate(zip(letters, operands, strict=True)):
        counts.append(f"List.length {COLUMNS[type].split()[1]}")
        columns += f"let v{k} = column {COLUMNS[type]} rows {k} in "
        on_host += f"let {letter} = {ON_HOST.get(type, '{}').format(f'v{k}.%[i]')} in "
        in_kernel += f"let {letter} = {IN_KERNEL.get(type, '{}').format(f'v{k}.(i)')} in "
    call = " ".join(["f", *letters, "()"])
    stored = f"if {call} then 1 else 0" if result == "bool" else call
    return f"""
let () =
  let {call} = {" ".join([name, *letters])} in
  let rows = rows [{"; ".join(counts)}] in {columns}
  let agrees_at i = {on_host}
    match {call} with
    | exception Division_by_zero -> true
    | wanted ->
      let found = (Parallel.init {COLUMNS[result].split()[0]} 1 (fun _ -> {in_kernel} {stored})).%[0] in
      not ({domain}) || {agrees}
  in
  let verdict =
    try if List.for_all agrees_at (List.init (List.length rows) Fun.id) then "agrees" else "differs"
    with Kernel_error _ -> "is refused"
  in
  Printf.printf "%s\\t%s\\n" {{|{name}|}} verdict
"""


@pytest.mark.parametrize("module", ["Stdlib", "Float", "Float64", "Int", "Int32", "Int64", "Bool"])
def test_the_library_agrees_with_the_host_at_edge_values(isarek, module):
    functions = list(signatures(isarek, module))
    result = isarek.run(EDGES + "".join(comparison(*signature) for signature in functions), "interpreter")
    assert result.returncode == 0, result.stderr
    rows = [line.split("\t") for line in result.stdout.splitlines()]
    assert len(rows) == len(functions)
    assert [name for name, verdict in rows if verdict == "differs"] == []
    assert sum(verdict == "agrees" for _, verdict in rows) > len(rows) / 2
