"""Shared memory: sorting networks, scans and butterflies, with blocks enough to be Native's lanes; and tiles.

Each stage of a network is given the number of threads in a block. It starts and ends with all of `tile` written and
visible.
"""

from expressions import FLOATS
from kernels import KINDS, indent

from patterns.case import Case
from patterns.indices import accumulate, start_sum, store_sum, within


def doubling(case: Case, name: str, first: int, last: int, lines: list[str]) -> list[str]:
    """Runs the lines, and then a barrier, for each power of two from first to last, whether up or down."""
    body, counter = indent([*lines, "barrier ();"]), case.name()
    rises = first <= last
    if case.chance(0.3):
        power = f"{first} {'lsl' if rises else 'lsr'} {counter}"
        steps = abs(first.bit_length() - last.bit_length())
        return case.loop(counter, "0", str(steps), [f"let {name} = {power} in", *body])
    test = case.compare(f"!{counter}", "<=" if rises else ">=", str(last))
    update = case.pick("* 2", "lsl 1") if rises else case.pick("/ 2", "lsr 1", "asr 1")
    heading = f"(let {counter} = ref {first} in while {test} do let {name} = !{counter} in"
    return [heading, *body, f"{counter} := !{counter} {update} done);"]


def exchange(case: Case, low: str, high: str, rises: str) -> str:
    return case.pick(
        f"(let a = tile.({low}) and b = tile.({high}) in if (a > b) = ({rises}) then"
        f" (tile.({low}) <- b; tile.({high}) <- a));",
        f"(if (tile.({low}) > tile.({high})) = ({rises}) then"
        f" (let a = tile.({low}) in tile.({low}) <- tile.({high}); tile.({high}) <- a));",
        f"(let a = tile.({low}) and b = tile.({high}) in let swaps = (a > b) = ({rises}) in"
        f" tile.({low}) <- (if swaps then b else a); tile.({high}) <- (if swaps then a else b));",
    )


def bitonic(case: Case, size: int) -> list[str]:
    step = case.guarded([case.compare("(t lxor j)", ">", "t")], [exchange(case, "t", "t lxor j", "t land k = 0")])
    inner = ["let gap = ref (k / 2) in", "while !gap > 0 do", "  let j = !gap in", *indent(step), "  barrier ();"]
    return doubling(case, "k", 2, min(size, 16), [*inner, "  gap := !gap / 2", "done;"])


def odd_even(case: Case, size: int) -> list[str]:
    step = case.guarded([f"i + 1 < {size}"], [exchange(case, "i", "i + 1", "true")])
    return case.loop(
        "pass", "0", case.size("passes", (0, 3, 4)), ["let i = 2 * t + pass land 1 in", *step, "barrier ();"]
    )


def stepwise_scan(case: Case, size: int) -> list[str]:
    read = case.pick("if t >= d then tile.(t - d) else tile.(t)", "tile.(max 0 (t - d))", f"tile.((t + d) mod {size})")
    return doubling(case, "d", 1, size // 2, [f"let other = {read} in", "barrier ();", "tile.(t) <- tile.(t) + other;"])


def tree_scan(case: Case, size: int) -> list[str]:
    places = "let right = (t + 1) * 2 * d - 1 in let left = right - d in"
    test = case.pick(f"right < {size}", f"t < {size} / (2 * d)")
    up = case.guarded([test], ["tile.(right) <- tile.(right) + tile.(left);"])
    down = case.guarded(
        [test], ["let a = tile.(left) in tile.(left) <- tile.(right); tile.(right) <- tile.(right) + a;"]
    )
    return doubling(case, "d", 1, size // 2, [places, *up]) + doubling(case, "d", size // 2, 1, [places, *down])


def butterflies(case: Case, size: int) -> list[str]:
    low = case.pick("t / d * 2 * d + t mod d", "(t land (0 - d)) * 2 + t land (d - 1)", "2 * t - t land (d - 1)")
    step = f"let i = {low} in let a = tile.(i) and b = tile.(i + d) in tile.(i) <- a + b; tile.(i + d) <- a - b;"
    ends = case.pick((1, size // 2), (size // 2, 1))
    return doubling(case, "d", *ends, case.guarded([case.compare("t", "<", str(size // 2))], [step]))


def reduction(case: Case, size: int) -> list[str]:
    test, ends = case.pick(("t < d", (size // 2, 1)), ("t mod (2 * d) = 0", (1, size // 2)))
    lines = case.guarded([test], ["tile.(t) <- tile.(t) + tile.(t + d);"])
    return doubling(case, "d", *ends, lines + case.noise("d"))


def one_thread(case: Case, size: int) -> list[str]:
    test = case.pick("t = 0", f"t = {size - 1}", "t = block mod 5", "t = 1 && block land 1 = 0")
    return [*case.guarded([test], case.loop("k", "1", "5", ["tile.(k) <- tile.(k) + tile.(k - 1);"])), "barrier ();"]


def wavefront(case: Case, size: int) -> list[str]:
    """Only a range of the threads has work, and it moves. Its bounds may wrap, or lie outside the block."""
    case.scalar("shift", (0, 0, 3, -9, 2**31 - 5, -(2**31) + 5))

    def bound() -> str:
        moving = case.pick("t", "t", "d - t", "t - d", "t + shift", "shift - t", f"{size - 1} - t")
        fixed = case.pick("d", "0", "3", "d + 20", "shift", "shift + d", "block land 15", str(size // 2))
        return case.compare(moving, case.pick("<", "<=", ">", ">=", "="), fixed)

    step = case.guarded([bound() for _ in range(case.pick(1, 2, 2, 3))], ["tile.(t) <- tile.(t) + tile.(t) - own;"])
    return case.loop(
        "k", "0", case.size("passes", (2, 5)), [f"let d = k * {size // 4 + 1} - 2 in", *step, "barrier ();"]
    )


def pivots(case: Case, size: int) -> list[str]:
    """Values and a variable that are a block's own, which all of its threads use after a barrier."""
    pivot = case.pick("tile.(k)", f"tile.((block + k) mod {size})", "tile.(k) + tile.(0)")
    step = case.guarded([case.pick("t > k", "t <= 9 - k", "own > pivot")], ["tile.(t) <- tile.(t) - pivot + !total;"])
    lines = [f"let pivot = {pivot} in", "total := !total + first;", "barrier ();", *step, "barrier ();"]
    loop = case.loop("k", "0", case.size("passes", (2, 5)), lines)
    return ["(let first = tile.(1) in let total = ref first in", *loop, "());"]


STAGES = (
    pivots,
    bitonic,
    bitonic,
    odd_even,
    stepwise_scan,
    tree_scan,
    butterflies,
    reduction,
    one_thread,
    wavefront,
    wavefront,
)


def network(case: Case) -> list[str]:
    size, type = case.pick(8, 16, 16, 32, 32, 64), case.e.any_type()
    case.scalars["blocks"] = (case.pick(30, 31, 35, 47), case.pick(1, 3, 17), case.pick(2, 34))
    rows = 2 if size < 32 and case.chance(0.2) else 1
    case.sizes = f"~grid:(blocks, {rows}) ~block:{size}"
    count = f"blocks * {rows * size}"
    case.scalar("spare", (0, 0, 1, size + 3))
    case.output("target", type, count)
    case.input("source", type, count, twin_of="target")
    element = f"{case.pick('source', 'source', 'target')}.(g)"
    is_ragged = case.chance(0.3)
    if is_ragged:
        element = f"if g < {count} - spare then {element} else {'0.0' if type in FLOATS else '0'}"
    lines = [f"let own = {element} in", "tile.(t) <- own;", "barrier ();"]
    for _ in range(case.pick(1, 1, 2)):
        stage = case.pick(*STAGES)
        tests = [case.pick("spare = 0", "block land 1 = 0")] if case.chance(0.1) else []
        lines += case.guarded(tests, stage(case, size)) + case.noise("t")
    result = case.pick("tile.(t)", "tile.(t)", "tile.(t) + own", f"tile.({size - 1} - t)", "tile.(t) - tile.(0)")
    lines += case.guarded([f"g < {count} - spare"] * is_ragged, [f"target.(g) <- {result};"])
    if not case.may_fault and "victim" not in case.scalars and case.chance(0.1):
        lines.append('(if t = 1 && block mod 17 = 12 then Printf.printf "%d\\n" block);')
    if "h :=" in " ".join(lines):
        lines = case.hashing(count, lines)
    return [
        f"let%shared tile = Array.create {KINDS[type]} {size} in",
        "let t = thread_idx_x and block = block_idx_y * grid_dim_x + block_idx_x in",
        f"let g = {case.global_id(0) if rows == 1 else f'block * {size} + t'} in",
        *lines,
    ]


def halo(case: Case) -> list[str]:
    """A block loads a tile with a border, in a loop or by its edge threads, and each thread sums its neighbours."""
    type = case.e.any_type()
    width, height = case.pick((64, 1), (100, 1), (128, 1), (256, 1), (16, 16), (32, 4), (64, 2), (8, 8), (20, 3))
    side, threads = width + 2, width * height
    case.scalar("blocks", (1, 2, 3))
    case.sizes = f"~grid:blocks ~block:({width}, {height})"
    count = f"blocks * {threads}"
    case.input("source", type, count)

    def fetch(place: str) -> str:
        return f"tile.({place}) <- source.({within(case, f'block_idx_x * {threads} + {place} - 1', count)});"

    if case.chance(0.5):
        heading = f"(let i = ref t in while {case.compare('!i', '<', str(side * height))} do"
        lines = [heading, fetch("!i"), f"i := !i + {threads} done);"]
    else:
        lines = [fetch("centre")]
        lines += case.guarded([case.pick("thread_idx_x = 0", "thread_idx_x < 1")], [fetch("centre - 1")])
        lines += case.guarded([case.compare("thread_idx_x", ">=", str(width - 1))], [fetch("centre + 1")])
    above = f"tile.(max 0 (thread_idx_y - 1) * {side} + thread_idx_x)"
    across = f"tile.(t mod {height} * {side} + t / {height})"
    taps = case.random.choices(("tile.(centre - 1)", "tile.(centre)", "tile.(centre + 1)", above, across), k=3)
    lines += ["barrier ();", start_sum(type), *(accumulate(type, tap) for tap in taps), store_sum(case, type, count)]
    noise = case.noise("t")
    return [
        f"let%shared tile = Array.create {KINDS[type]} {side * height} in",
        f"let t = thread_idx_y * {width} + thread_idx_x and centre = thread_idx_y * {side} + thread_idx_x + 1 in",
        f"let g = block_idx_x * {threads} + t in",
        *(case.hashing(count, noise) if noise else []),
        *lines,
    ]
