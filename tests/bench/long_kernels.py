"""Measures of the time and memory that isarek takes to compile a kernel of so many steps, in several shapes."""

import os
import re
import sys
from functools import cache
from pathlib import Path

from peers import shell

SHORT, LONG = 50, 500  # steps
REPEAT_BELOW = 2000  # ms; a slower compilation is timed only once

# Step k of each shape. All of them work on the thread's `x`.
SHAPES = {
    "arithmetic": lambda k: f"x := !x *. 0.{500 + k} +. y; x := max (!x -. {k}.5) (!x *. 0.5)",
    "loads": lambda k: f"x := !x *. 0.5 +. a.(i + {k}) +. a.((i * {k + 2}) mod n)",
    "stores": lambda k: f"x := !x *. 0.5 +. y; scratch.({k} * 256 + i) <- !x",
    "branches": lambda k: f"if !x > a.(i + {k}) then x := !x *. 0.5 else if i mod {k + 2} > 0 then x := !x +. y",
    "loops": lambda k: f"for j = 0 to (i + {k}) land 3 do x := !x *. 0.5 +. a.(i + j) done",
    "private": lambda k: f"for j = 0 to 3 do own.(j) <- own.((j + {k}) land 3) *. 0.5 +. y done; x := !x +. own.(1)",
    "maths": lambda k: f"x := sin (!x +. {k}.0) +. exp (y *. !x *. 0.1)",
    "barriers": lambda k: f"tile.(i) <- !x; barrier (); x := tile.((i + {k + 1}) land 255) *. 0.5 +. y; barrier ()",
}

# The kernel is defined and launched between the readings of the clock, after a small one has started the compiler.
PROGRAM = """
let n = 4096
let a = Vector.init Float32 n (fun i -> float (i * 37 mod 101) /. 101.0)
let scratch = Vector.create Float32 ({steps} * 256)
let found = Vector.create Float32 256
let%kernel clear (v : float32 vector) = v.(global_idx_x) <- 0.0
let () = clear ~threads:256 found
let before =
  let file = open_in "/proc/self/status" in
  let rec find () = let line = input_line file in if String.sub line 0 5 = "VmRSS" then line else find () in
  find ()
let start = Unix.gettimeofday ();;
let%kernel long (n : int32) (a : float32 vector) (scratch : float32 vector) (out : float32 vector) =
  {arrays}
  let i = global_idx_x in
  let y = a.(i) in
  let x = ref y in
  {body};
  out.(i) <- !x
let () = long ~grid:1 ~block:256 n a scratch found
let elapsed = Unix.gettimeofday () -. start
let () = Printf.printf "@ %f %s\\n@ result" (elapsed *. 1e3) before
let () = Vector.iter (Printf.printf " %h") found; print_newline ();;
"""
# A large kernel is compiled in a child process, which must count too. A process starts with its parent's peak, so this
# small one stands between.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:])
print("@ peak", resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
ARRAYS = {
    "private": "let own = create_array 4 Local in",
    "barriers": "let%shared tile = Array.create Float32 256 in",
}


def run(binary, device, shape, steps):
    body = ";\n  ".join(f"({SHAPES[shape](k)})" for k in range(steps))
    path = Path("long.ml")
    path.write_text(PROGRAM.format(steps=steps, arrays=ARRAYS.get(shape, ""), body=body))
    with path.open() as program:  # piped, since a file would be checked whole before the clock starts
        return shell(
            sys.executable, "-S", "-c", PEAK, binary, device, stdin=program, env=os.environ | {"ISAREK_DRAFTS": "0"}
        )


@cache
def expected_result(binary, shape, steps):
    return re.search(r"@ result.*", run(binary, "--interpreter", shape, steps))[0]


@cache
def compile_once(peer, shape, steps):
    """Milliseconds to the first result in optimised code, and the MiB that this adds at its peak. Two rows share it."""
    said = run(*peer.command, shape, steps)
    if expected_result(peer.binary, shape, steps) not in said.splitlines():
        raise ValueError("the result differs from the Interpreter's")
    elapsed, before, peak = re.search(r"@ (\S+) VmRSS:\s*(\d+) kB.*@ peak (\d+)", said, re.DOTALL).groups()
    return float(elapsed), max(1, (int(peak) - int(before)) / 1024)


def compile_time(peer, seconds, shape, steps):
    elapsed = compile_once(peer, shape, steps)[0]
    yield elapsed
    while elapsed < REPEAT_BELOW:
        yield compile_once.__wrapped__(peer, shape, steps)[0]


def compile_memory(peer, seconds, shape, steps):
    yield compile_once(peer, shape, steps)[1]
