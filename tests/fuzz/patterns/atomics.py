"""Atomics whose order cannot matter: deposits on a grid, and appends that are compared once sorted."""

from expressions import FLOATS
from kernels import KINDS, SHARED_ATOMICS

from patterns.case import ROW_LENGTHS, Case

# Only so many threads are shared among workers, each with its own copy of the grid.
CROWD = 12000


def deposit(case: Case) -> list[str]:
    case.scalars["n"] = (case.pick(*ROW_LENGTHS), case.pick(*ROW_LENGTHS), case.pick(1, 1000, CROWD))
    cells = case.size("cells", (1, 7, 64, 300))
    lines = []
    for name in ("grid", "other_grid")[: case.pick(1, 1, 2)]:
        type = case.e.any_type()
        operation = case.pick("add", *(SHARED_ATOMICS[:4] if type in FLOATS else SHARED_ATOMICS))
        case.output(name, type, cells, f"Vector.create {KINDS[type]}" if type in FLOATS else "")
        # Quarters add exactly, and so in any order.
        value = f"(float {case.e.below(case.scope('k'), 16, 1)} *. 0.25 -. 1.0)"
        if type not in FLOATS:
            value = case.e.of(case.scope("k"), type, 1)
        place = case.pick("g + k", "g / 50", "k", "n", "input32.(g land 63) lsr 1 + k", "(g * 40503) lsr 4")
        update = [f"ignore (atomic_{operation} {name} (({place}) mod {cells}) {value});"]
        update = case.guarded([case.e.condition(case.scope("k"), 1)] if case.chance(0.3) else [], update)
        lines += case.loop("k", "0", case.pick("0", "1", "3", "(g land 1)"), update)
    noise = case.noise()
    if case.chance(0.3):
        # Each thread exchanges an element of its own, so it is known what it gets.
        type = case.e.any_type()
        case.output("slots", type, "n", f"(fun n -> make_plane make_{type} (1, n))")
        noise.append(case.mix(f"atomic_exch slots (0, g) {case.e.of(case.scope(), type, 1)}", type))
    return case.over(["n"], (case.hashing("n", noise) if noise else []) + lines)


def append(case: Case) -> list[str]:
    case.scalar("n", (*ROW_LENGTHS, 2000))
    case.output("count", "int32", "2", "Vector.create Int32")
    case.output("list", "int32", "2 * n", "Vector.create Int32", "sorted {}")
    case.output(
        "bytes", "uint8", "n", "Vector.create UInt8", "Vector.of_list UInt8 (List.sort compare (Vector.to_list {}))"
    )
    value = case.e.of(case.scope(), "int32", 1)
    lines = case.pick(
        [f"list.(atomic_inc count 1) <- g + {value};"],
        [f"(let slot = atomic_add count 0 1 in list.(slot) <- g + {value});"],
        [f"(let slot = atomic_add count 0 1 in list.(slot) <- g; bytes.(slot) <- {value});"],
        case.loop("k", "0", case.pick("1", "(g land 1)"), ["list.(atomic_add count 0 1) <- g * 2 + k;"]),
        [f"(let slot = atomic_add count 0 2 in list.(slot) <- g; list.(slot + 1) <- {value});"],
        [
            "(let many = g mod 3 in let slot = atomic_add count 0 many in",
            *case.loop("k", "1", "many", ["list.(slot + k - 1) <- g * k;"]),
            ");",
        ],
        ["list.(2 * n - 1 + atomic_sub count 0 1) <- g;"],
    )
    tests = [case.pick("g land 3 <> 1", "input32.(g land 63) > 0", case.e.condition(case.scope(), 1))]
    # Which thread gets which slot is open, so no access to the list may be turned to a short vector.
    noise = case.noise()
    if case.may_fault:
        case.may_fault = False
        noise.append(f"assert (g <> {case.scalar('victim', (-1, 0, 99))});")
    return case.over_row(case.guarded(tests, lines) + noise)
