"""Kernels past the compiler's stated limits are refused by name, and the session goes on."""

import subprocess

import pytest


def chain(first, step, count):
    return first + "".join(step.format(n=n, m=n - 1) for n in range(1, count + 1))


USE = "let%kernel k (v : int32 vector) = v.(0) <- {}"
TOO_MUCH = {
    "helpers that double": (
        chain("let f0 x = x + 1\n", "let f{n} x = f{m} (f{m} x)\n", 40) + USE.format("f40 v.(0)"),
        "more than 200000 operations",
    ),
    "recursion that doubles": (
        "let[@sarek.inline 40] rec f n = if n < 2 then n else f (n - 1) + f (n - 2)\n" + USE.format("f v.(0)"),
        "more than 200000 operations",
    ),
    "constant recursion that doubles": (
        "let[@sarek.inline 60] rec f n = if n < 2 then n else f (n - 1) + f (n - 2)\n" + USE.format("f 60"),
        "more than 200000 operations",
    ),
    "closures that nest": (
        "let rec wrap n f = if n = 0 then f else wrap (n - 1) (fun x -> f x + 1)\n"
        "let f = wrap 100000 succ\n" + USE.format("f v.(0)"),
        "more than 4000 levels",
    ),
    "types that double": (
        USE.format(chain("let x0 = 1 in\n", "let x{n} = (x{m}, x{m}) in\n", 40) + "0"),
        "more than 2048 parts",
    ),
    "a large private array": (
        USE.format("(create_array 16385 Local).(v.(0))") + "\nlet () = k ~threads:1 (Vector.create Int32 1)",
        "at most 65536 bytes of private arrays",
    ),
}


@pytest.mark.parametrize("case", TOO_MUCH)
def test_a_kernel_past_a_limit_is_refused(isarek, case):
    code, message = TOO_MUCH[case]
    assert message in isarek.refusal(code, "interpreter")


LARGEST_ARRAYS = USE.format("(let a = create_array 16384 Local in a.(v.(1)) <- 7; a.(v.(2)))") + (
    "\nlet v = Vector.create Int32 3\nlet () = k ~grid:1 ~block:1024 v; print_string (Int32.to_string v.(0))"
)


def test_the_largest_private_arrays_run_in_the_largest_block_on_opencl(isarek):
    isarek.require("opencl")
    assert isarek.output(LARGEST_ARRAYS, "opencl") == "7"


def test_under_an_address_cap_those_arrays_run_or_are_refused(isarek):
    isarek.require("opencl")
    result = subprocess.run(
        ["prlimit", f"--as={1 << 46}", isarek.path, "--opencl"],
        input=f"{LARGEST_ARRAYS};;\n6 * 7;;",
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert result.stdout.endswith("- : int = 42\n")
    assert "\n7- :" in result.stdout or "Kernel_error: the private arrays of k take" in result.stderr


def test_a_long_kernel_runs(isarek):
    steps = chain("let x0 = v.(0) in\n", "let x{n} = if x{m} > 0 then x{m} + 1 else v.(0) in\n", 900)
    launch = "let v = Vector.of_list Int32 [1l]\nlet () = k ~threads:1 v; print_string (Int32.to_string v.(0))"
    result = isarek.run(USE.format(f"({steps} x900)\n") + launch, "interpreter")
    assert result.stdout == "901", result.stderr
