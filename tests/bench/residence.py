"""What a program does between launches, to a vector that lives on the device: beside CuPy, or beside itself.

Each sample starts from a launch that has ended, and has written the vector, and ends when the device is idle again.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from peers import Isarek, best_of, clock, shell

GIB_OF_FLOATS = 2**28
LAUNCHES = 1000  # in a sample of `checked_launch`

# `mark` adds 1 to the first 256 elements. `scatter` has an index that no proof can bound.
OCAML = """
    let%kernel mark (v : float32 vector) = v.(global_idx_x) <- v.(global_idx_x) +. 1.0
    let%kernel scatter (places : int32 vector) (v : float32 vector) = v.(places.(global_idx_x)) <- 3.0
    let x = Vector.create Float32 {length} and y = Vector.create Float32 {length}
    let places = Vector.init Int32 256 (fun i -> Int32.of_int (255 - i))
    let launch ?device v = mark ?device ~threads:256 v
    let on_host v = launch ~device:(Device.get_device_by_backend "native") v
    let reset () = Vector.fill x 1.0; launch x; launch y
    let chain v = v |> Parallel.map (fun e -> e *. 3.0) |> Parallel.map (fun e -> e +. 1.0) |> Parallel.map sqrt
    let%kernel triple v (out : float32 vector) = out.(global_idx_x) <- v.(global_idx_x) *. 3.0
    let%kernel next v (out : float32 vector) = out.(global_idx_x) <- v.(global_idx_x) +. 1.0
    let%kernel root v (out : float32 vector) = out.(global_idx_x) <- sqrt v.(global_idx_x)
    let () = reset ();;"""
CUDA = """
    extern "C" __global__ void mark(float *v) { v[threadIdx.x] += 1; }
    extern "C" __global__ void scatter(const int *places, float *v) { v[places[threadIdx.x]] = 3; }"""


@dataclass(frozen=True)
class Action:
    """`ocaml` and `python` do one thing to x and y, and then `probe` has the value `expected` in both."""

    ocaml: str
    python: str
    probe: str  # in OCaml; the same with [] for .() in Python. `result` is the action's value
    expected: float
    before: str = "launch x"
    repeats: int = 1  # within the action, by which its time is divided


HALF = GIB_OF_FLOATS // 2
ACTIONS = {
    "peek": Action(f"x.({HALF})", f"x[{HALF}].item()", "result", 1),
    "sub_of_ten": Action("Vector.to_array (Vector.sub x 250 10)", "x[250:260].get()", "result.(6)", 1),
    "poke_and_launch": Action("x.(5) <- 7.0; launch x", "x.__setitem__(5, 7), launch(x)", "x.(5)", 8),
    "device_copy": Action("Vector.copy x", "x.copy()", f"result.({HALF})", 1),
    "device_fill": Action("Vector.fill x 2.5", "x.fill(2.5)", f"x.({HALF})", 2.5),
    "device_blit": Action(
        f"Vector.blit x 0 y 4 {GIB_OF_FLOATS - 4}", "cupy.copyto(y[4:], x[:-4])", f"y.({HALF})", expected=1
    ),
    "upload": Action("launch x; x", "cupy.asarray(host)", f"result.({HALF})", 1, before="on_host x"),
    "download": Action("on_host x; x", "x.get(out=host)", f"result.({HALF})", 1),
    "checked_launch": Action(
        f"for _ = 1 to {LAUNCHES} do scatter ~threads:256 places x done",
        f"[scatter((1,), (256,), (places, x)) for _ in range({LAUNCHES})]",
        "x.(7)",
        3,
        repeats=LAUNCHES,
    ),
}


def check(found, expected):
    if float(found) != expected:
        raise ValueError(f"it gave {found}, not {expected}")


def isarek_timer(peer, action, length):
    """Reading the clock waits for the device."""
    peer.ask(
        OCAML.format(length=length)
        + f"""
        let sample () =
          {action.before};
          let start = Unix.gettimeofday () in
          ignore ({action.ocaml});
          (Unix.gettimeofday () -. start) *. 1e3"""
    )
    probe = f"({action.before}; let result = {action.ocaml} in ignore result; string_of_float {action.probe})"
    check(peer.ask("", probe), action.expected)
    return lambda: float(peer.ask("", "string_of_float (sample ())"))


def cupy_timer(peer, action, length):
    cupy = peer.cupy
    mark, scatter = (cupy.RawKernel(CUDA, name) for name in ("mark", "scatter"))
    names = {
        "cupy": cupy,
        "x": cupy.ones(length, np.float32),
        "y": cupy.zeros(length, np.float32),
        "host": np.ones(length, np.float32) if "host" in action.python else None,
        "places": cupy.arange(255, -1, -1, dtype=np.int32),
        "launch": lambda v: mark((1,), (256,), (v,)),
        "scatter": scatter,
    }
    act = eval(f"lambda: ({action.python})", names)
    names["result"] = act()
    check(eval(action.probe.replace(".(", "[").replace(")", "]"), names), action.expected)

    def sample():
        names["launch"](names["x"])
        peer.finish()
        return clock(lambda: (act(), peer.finish()))

    return sample


def between_launches(peer, seconds, action, length=GIB_OF_FLOATS):
    timer = (isarek_timer if isinstance(peer, Isarek) else cupy_timer)(peer, action, length)
    while True:
        yield best_of(timer, seconds) / action.repeats


def echo(peer, seconds):
    """isarek's time takes in parsing and typing two phrases. CuPy's own repr copies the whole array, so it is given
    just the elements that isarek shows."""
    if not isinstance(peer, Isarek):
        yield from between_launches(peer, seconds, Action("", "float(x[-1]), str(x[:12].get())", "result.(0)", 1))
    peer.ask(OCAML.format(length=GIB_OF_FLOATS) + "let start = ref 0.0")
    phrases = "let () = launch x; start := Unix.gettimeofday ();;\nx;;"
    while True:
        yield best_of(
            lambda: float(peer.ask(phrases, "string_of_float ((Unix.gettimeofday () -. !start) *. 1e3)")), seconds
        )


# These have no peer. Each pair is a row and its base, on 2^24 elements.
LENGTH = 2**24
COUNT_ONES = "Vector.fold_left (fun count e -> if e = 1.0 then count +. 1.0 else count) 0.0 x"
READ_ALL = (
    Action(COUNT_ONES, "", "result", LENGTH - 256),
    Action(f"on_host x; {COUNT_ONES}", "", "result", LENGTH - 256),
)
IN_PLACE = f"triple ~threads:{LENGTH} x y; next ~threads:{LENGTH} y z; root ~threads:{LENGTH} z y"
CHAINS = (
    Action("let r = ref x in for _ = 1 to 20 do r := chain x done; !r", "", "result.(300)", 2, repeats=20),
    Action(f"let z = Vector.copy x in for _ = 1 to 20 do {IN_PLACE} done; y", "", "result.(300)", 2, repeats=20),
)


def chain_memory(peer, seconds, chains, on_gpu):
    """MiB after so many chains of three maps: the most that the host ever held, or what the GPU holds."""
    peer.ask(OCAML.format(length=LENGTH) + f"let () = for _ = 1 to {chains} do ignore (chain x) done")
    if on_gpu:
        yield float(shell("nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits").split()[0])
    else:
        yield int(Path(f"/proc/{peer.repl.pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
