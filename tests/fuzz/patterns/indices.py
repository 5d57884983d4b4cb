"""Indices that are regular except at edges and at the ends of periods."""

from element_kinds import read_as
from expressions import FLOATS

from patterns.case import ROW_LENGTHS, Case

# These bring v below the size from anywhere.
CLAMPS = (
    "max 0 (min v ({size} - 1))",
    "min ({size} - 1) (max v 0)",
    "if v < 0 then 0 else if v >= {size} then {size} - 1 else v",
    "if v > {size} - 1 then {size} - 1 else if v > 0 then v else 0",
    "let r = ref v in if !r < 0 then r := 0; if !r >= {size} then r := {size} - 1; !r",
)
WRAPS = (
    "(v mod {size} + {size}) mod {size}",
    "let r = v mod {size} in if r < 0 then r + {size} else r",
    "abs (v mod {size})",
    "v land ({size} - 1)",
    "(v lsr 1) mod {size}",
)
# These need v to be within two of the range, and the size to be at least three.
NEAR_EDGES = (
    "(v + {size}) mod {size}",
    "if v < 0 then v + {size} else if v >= {size} then v - {size} else v",
    "let r = ref v in if !r < 0 then r := !r + {size}; if !r > {size} - 1 then r := !r - {size}; !r",
    "let a = abs v in if a >= {size} then 2 * {size} - 2 - a else a",
    "{size} - 1 - abs ({size} - 1 - abs v)",
    "if v < 0 then -v else min v (2 * {size} - 2 - v)",
)
FAR_PLACES = ("2 * {0}", "0 - {0}", "{0} - {1} / 2", "{1} - 3 * {0}", "{0} / 2", "{0} + shift", "shift - {0}")
SHIFTS = (0, 1, -70, 33, 2**31 - 90, -(2**31) + 90)
SPLIT_ID = "(period + block_idx_x * block_dim_x - (shift - thread_idx_x))"
PERIODS = (1, 2, 3, 16, 31, 32, 64, 64, 100, 128, 128, 200, 256, 1000)
SHORT_ROWS = (3, 5, 8, 12, 15, 17, 28, 33, 60)


def within(case: Case, value: str, size: str, forms: tuple[str, ...] = CLAMPS + WRAPS) -> str:
    return f"(let v = {value} in {case.pick(*forms).format(size=size)})"


def accumulate(type: str, value: str) -> str:
    return f"sum := !sum *. 0.5 +. {value};" if read_as(type) in FLOATS else f"sum := !sum * 3 + {value};"


def start_sum(type: str) -> str:
    return f"let sum = ref ({'0.0' if read_as(type) in FLOATS else '0'} : {read_as(type)}) in"


def store_sum(case: Case, type: str, count: str) -> str:
    """Out of place, in place, or through a second name that one launch gives to the same vector."""
    case.output("target", type, count)
    case.input("before", type, count, twin_of="target")
    return f"target.(g) <- {case.pick('', '', '', 'target.(g) + ', 'before.(g) + ')}!sum;"


def choose_extents(case: Case, rank: int) -> list[str]:
    widths = SHORT_ROWS if rank > 1 and case.chance(0.4) else ROW_LENGTHS
    sizes = (widths, (3, 4, 5, 8, 9) if rank == 2 else (3, 4), (3,))
    return [case.size(name, choices) for name, choices in zip(("width", "height", "depth")[:rank], sizes, strict=False)]


def tap(
    case: Case, type: str, extents: list[str], offsets: list[str], edges: list[tuple[str, str | None]]
) -> list[str]:
    """Adds one neighbour to the sum. Each axis has a place, and a way to bring that in range or None for a guard."""
    lines, tests, index = [], [], ""
    for name, size, offset, (place, edge) in reversed(list(zip("xyz", extents, offsets, edges, strict=False))):
        value = f"{place} + {offset}"
        lines.append(f"let n{name} = {within(case, value, size, (edge,)) if edge else value} in")
        if not edge:
            tests += [case.compare(f"n{name}", ">=", "0"), case.compare(f"n{name}", "<", size)]
        index = f"({index}) * {size} + n{name}" if index else f"n{name}"
    vector = case.pick("source", "source", "source", "second")
    return ["begin", *lines, *case.guarded(tests, [accumulate(type, f"{vector}.({index})")]), "end;"]


def choose_edge(case: Case, name: str, size: str) -> tuple[str, str | None]:
    if case.chance(0.25):
        return case.pick(*FAR_PLACES).format(name, size), case.pick(*CLAMPS, *WRAPS, None, None)
    place = f"{size} - 1 - {name}" if case.chance(0.15) else name
    return place, case.pick(*CLAMPS, *WRAPS, *NEAR_EDGES, None, None, None)


def stencil(case: Case) -> list[str]:
    type, extents = case.element_type(), choose_extents(case, case.pick(1, 1, 2, 2, 2, 3))
    count = " * ".join(extents)
    case.scalar("shift", SHIFTS)
    case.input("source", type, count)
    case.input("second", type, count, twin_of="source")
    case.input("offsets", "int32", "8", "make_offsets")
    edges = [choose_edge(case, name, size) for name, size in zip("xyz", extents, strict=False)]
    form = case.pick("constants", "constants", "table", "counters")
    if form == "constants":
        lines = []
        for _ in range(case.random.randint(1, 4)):
            lines += tap(case, type, extents, [f"({case.random.randint(-2, 2)})" for _ in extents], edges)
    elif form == "table":
        offsets = [f"offsets.(k + {axis})" for axis in range(len(extents))]
        lines = case.loop("k", "0", case.size("taps", (0, 2, 4)), tap(case, type, extents, offsets, edges))
    else:
        radius = case.size("radius", (0, 1, 2) if len(extents) == 1 else (0, 1, 1))
        lines = tap(case, type, extents, ["dx", "dy", "dx"], edges)
        for counter in ("dx", "dy")[: len(extents)]:
            lines = case.loop(counter, f"0 - {radius}", radius, lines)
    lines = [start_sum(type), *lines, store_sum(case, type, count)]
    if case.chance(0.15):
        interior = [case.compare("x", ">", "0"), case.compare("x", "<", f"{extents[0]} - 1")]
        lines = case.guarded(interior + ["y <> 1"] * (len(extents) > 1), lines)
    noise = case.noise("x")
    return case.over(extents, case.hashing(count, noise) + lines if noise else lines)


def piecewise_linear(case: Case, moving: tuple[str, ...], fixed: tuple[str, ...], depth: int) -> str:
    """A value that is constant, or rises or falls evenly, over runs of neighbouring threads."""
    if depth == 0:
        return case.pick(*moving)
    a, b = (piecewise_linear(case, moving, fixed, below) for below in (depth - 1, case.random.randrange(depth)))
    period = case.pick(*fixed, str(case.pick(*PERIODS)))
    bits = case.pick(period, f"({period} - 1)", f"(0 - {period})", f"(lnot {period})", "mask", "(1 lsl bits)")
    return case.pick(
        f"({a} {case.pick('/', 'mod')} {period})",
        f"({a} {case.pick('/', 'mod')} {period})",
        f"(if divisor <> 0 then {a} {case.pick('/', 'mod')} divisor else {b})",
        f"({a} {case.pick('lsr', 'asr', 'lsl')} {case.pick('bits', 'bits', '6', '7')})",
        f"({a} {case.pick('land', 'land', 'lor', 'lxor')} {bits})",
        f"({bits} {case.pick('land', 'lor', 'lxor')} {a})",
        f"({case.pick('min', 'max')} {a} {case.pick(period, 'shift', b)})",
        f"(abs ({a} - {period}))",
        f"(if {case.compare(a, case.pick('<', '<=', '=', '<>'), case.pick(period, 'shift', b))} then {b} else {a} + 1)",
        f"({a} {case.pick('+', '-')} {case.pick(b, 'shift', period)})",
        f"({case.pick('shift', period)} - {a})",
        f"({a} * {case.pick('2', '3', '(-1)', '(-2)', '65536', '16777216', period)})",
    )


def periodic(case: Case) -> list[str]:
    type, extents = case.element_type(), choose_extents(case, case.pick(1, 1, 2))
    case.scalar("period", PERIODS)
    case.scalar("divisor", (0, -1, -64, -100, 64, 77, 2**31 - 1, -(2**31)))
    case.scalar("mask", (0, -1, 63, 64, 127, 192, -64, -(2**31), 2**31 - 1))
    case.scalar("bits", (0, 1, 4, 5, 6, 7, 8, 31, 38))
    case.scalar("shift", SHIFTS)
    length = case.size("length", (256, 300, 1024))
    case.input("source", type, length)
    in_loop = case.chance(0.25)
    moving = ("x", "x", "g", "(x + shift)", "(x - 150)", SPLIT_ID, *("y", "(x + y)") * (len(extents) > 1))
    fixed = ("period", "period", extents[0], "(input32.(3) land 127 + 1)", *("(period lsl k)",) * 3 * in_loop)
    lines = []
    for _ in range(case.pick(1, 1, 2, 3)):
        value = piecewise_linear(case, moving, fixed, case.pick(1, 1, 2, 2, 3))
        inside = [case.compare("i", ">=", "0"), case.compare("i", "<", length)]
        use = case.pick(
            [case.mix("i")],
            [case.mix(f"source.({within(case, 'i', length)})", type)],
            case.guarded(inside, [case.mix("source.(i)", type)]),
        )
        tests = [case.pick("g land 7 <> 3", "x > 20", "input32.(g land 63) > 0")] if case.chance(0.2) else []
        lines += case.guarded(tests, ["begin", f"let i = {value} in", *use, *case.noise("i"), "end;"])
    if in_loop:
        lines = case.loop("k", "0", case.pick("2", "(bits land 3)"), lines)
    count = " * ".join(extents)
    if case.chance(0.3):
        # Each thread has its own element, at a place that is rotated or reflected.
        case.output("target", "int32", f"{count} + 1024")
        place = case.pick(f"(g + period) mod ({count})", "g lxor period", f"{count} - 1 - g", "g lxor (period - 1)")
        lines.append(f"target.({place}) <- !h;")
    return case.over(extents, case.hashing(count, lines))


def coarse(case: Case) -> list[str]:
    """Lanes that share elements or lie close together, in memories that may be shorter than a register."""
    type, extents = case.element_type(), choose_extents(case, case.pick(1, 1, 2))
    case.scalar("ratio", (1, 2, 3, 7, 20))
    case.scalar("shift", SHIFTS)
    length = case.size("length", (1, 3, 7, 16, 31, 33, 300, 1024))
    case.input("source", type, length)
    lines = []
    for _ in range(case.pick(1, 2, 4)):
        x = case.pick("x", "x", "g", "(x + 1)", "(x + shift)", "(400 - x)")
        near = case.pick(
            f"{x} / {case.pick(2, 3, 4)}",
            f"{x} {case.pick('lsr', 'asr')} {case.pick(1, 2)}",
            f"{x} / 2 + {x} mod 2",
            f"{x} / 2 * 3",
            f"{x} mod {case.pick(2, 3, 8)}",
            f"{x} lxor {case.pick(1, 3)}",
            f"{x} * ratio / 7",
            "int_of_float (float x *. float ratio /. 8.0)",
            "input32.(g land 63) land 7",
        )
        offset = case.pick("", "", " + ratio", " + 40", *(" + y / 2 * 9",) * 2 * (len(extents) > 1))
        inside = [case.compare("i", ">=", "0"), case.compare("i", "<", length)]
        use = case.pick(
            [case.mix(f"source.({within(case, 'i', length, CLAMPS)})", type)],
            case.guarded(inside, [case.mix("source.(i)", type)]),
        )
        tests = [case.pick("g land 7 <> 0", "input32.(g land 63) > 0")] if case.chance(0.2) else []
        lines += case.guarded(tests, ["begin", f"let i = ({near}){offset} in", *use, "end;"])
    return case.over(extents, case.hashing(" * ".join(extents), lines))


def optional(case: Case) -> list[str]:
    """Vectors that may be far too short, in arms that a launch, a block or a stretch of the row may not take."""
    case.scalar("n", ROW_LENGTHS)
    case.may_fault = False  # a second fault could come first on another device
    case.scalar("wanted", (0, 0, 1))
    case.input("always", "int32", "n")
    case.input("extra", case.element_type(), case.pick("if wanted = 1 then n else 1", "n / 2", "n"))

    def condition() -> str:
        return case.pick(
            "wanted = 1", "wanted = 1", "g < n / 2", "block_idx_x = 0", "always.(block_idx_x) > 0", "always.(g) > 0"
        )

    lines = [case.mix(f"extra.({case.pick('g', 'g', 'g + wanted - 1', 'n - 1 - g')})", case.vectors["extra"].type)]
    for _ in range(case.pick(1, 2, 3)):
        lines = case.guarded([condition()], lines)
    return case.over_row([case.mix("always.(g)"), *lines])


def regrouped(case: Case) -> list[str]:
    """One access, whose index is not made of the sums that its guards test. A guard may be one out, or be missing."""
    width, height = choose_extents(case, 2)
    case.input("source", "int32", f"{width} * {height}")
    case.may_fault = False
    column = case.pick("x", "x", f"(g mod {width})", f"(g - g / {width} * {width})")
    row = case.pick("y", "y", f"(g / {width})")
    sign, scale = case.pick("+", "+", "-"), case.pick("", "", "", "2 * ", "65536 * 32768 * ")
    across, down = f"{sign} {scale}dx", f"{sign} dy"
    tests = []
    for place, step, size in ((column, across, width), (row, down, height)):
        below, above = (case.pick(*[0] * 12, 1, 1, 9) for _ in range(2))
        tests += [
            case.pick(case.compare(f"{place} {step}", ">=", f"0 - {below}"), f"{place} + {below} >= 0 - (0 {step})"),
            case.pick(
                case.compare(f"{place} {step}", "<", f"{size} + {above}"), f"0 {step} < {size} + {above} - {place}"
            ),
        ]
    case.random.shuffle(tests)
    index = case.pick(
        f"({row} {down}) * {width} + {column} {across}",
        f"g {down} * {width} {across}",
        f"g {across} {down} * {width}",
        f"{width} * {height} - 1 - g - (0 {down} * {width} {across})",
        f"{column} * {height} + {row} {across} * {height} {down}",
    )
    lines = case.guarded(tests, [case.mix(f"source.({index})")])
    radius = case.size("radius", (0, 1, 2))
    first = case.pick(f"0 - {radius}", f"max (0 - {radius}) (0 - {column})")
    last = case.pick(radius, f"min {radius} ({width} - 1 - {column})", f"min {radius} {column}")
    lines = case.loop("dy", f"0 - {radius}", radius, case.loop("dx", first, last, lines))
    return case.over([width, height], case.hashing(f"{width} * {height}", lines))
