"""Kernels on bytes, whose values just do and just do not fit the 8 or 16 bits of a narrow lane."""

from dataclasses import dataclass

from patterns.case import ROW_LENGTHS, Case
from patterns.indices import CLAMPS, NEAR_EDGES, within

HIGHS = (2**15 - 2, 2**15 - 2, 2**15 - 1, 2**15, 2**16 - 1, 2**16 - 1, 2**16)
LOWS = (0, -1, -(2**15) + 1, -(2**15) + 1, -(2**15), -(2**15) - 1)
LEVELS = (0, 100, 255, -1, 2**15 - 1, 2**15, -(2**15), -(2**15) - 1, 2**16 + 100, 2**31 - 1)


@dataclass(frozen=True)
class Bounded:
    text: str
    low: int
    high: int


def weighted_sum(case: Case, operands: list[Bounded]) -> Bounded:
    texts, low, high = [], 0, 0
    for operand in case.random.choices(operands, k=case.pick(1, 1, 2, 3)):
        weight = case.pick(1, 1, 2, -1, -2, 29, 77, 128, 150, 256, 257)
        texts.append(f"({operand.text} lsl 7)" if weight == 128 else f"({weight}) * {operand.text}")
        low += min(weight * operand.low, weight * operand.high)
        high += max(weight * operand.low, weight * operand.high)
    offset = case.pick(0, 0, case.pick(*HIGHS) - high, case.pick(*LOWS) - low)
    return Bounded(f"({' + '.join(texts)} + ({offset}))", low + offset, high + offset)


def to_byte(case: Case, operands: list[Bounded]) -> Bounded:
    """An operation that needs more than the low bits of its operand."""
    a, b = weighted_sum(case, operands).text, case.pick(*operands).text
    limit = case.pick("level", "level", b, weighted_sum(case, operands).text, f"({case.pick(*LEVELS)})")
    text = case.pick(
        f"{a} {case.pick('lsr', 'asr')} {case.pick(1, 4, 8, 8, 15, 16)}",
        f"{a} {case.pick('/', 'mod')} {case.pick(3, 9, 255, 256, 40000, 65535, 65536)}",
        f"{case.pick('min', 'max')} {a} {limit}",
        f"max 0 (min 255 {a})",
        f"abs {a}",
        f"if {case.compare(a, case.pick('<', '<=', '=', '<>'), limit)} then {b} else 255 - {b}",
        f"let r = ref {b} in if {case.compare(a, '>', limit)} then r := !r + x; !r",
        f"({a} * level + x) lxor {b}",
        f"let r = ref 0 in for k = 0 to level land 3 do r := !r + {a} done; !r {case.pick('', 'lsr 2')}",
        f"let r = ref {b} in while !r > 40 do r := !r / 2 done; !r",
    )
    return Bounded(f"(({text}) land 255)", 0, 255)


def count_up(case: Case, operands: list[Bounded]) -> Bounded:
    """The same without products or shifts. A sum that is only compared with less than 255 may saturate."""
    terms = [operand.text for operand in case.random.choices(operands, k=case.pick(2, 3, 4))]
    terms = [case.pick(term, term, term, f"({term} land 127)", f"({term} land 1)") for term in terms]
    total = " + ".join(terms) + case.pick("", "", "", "", " + 1", " + 256", " - 1", f" - {terms[0]}")
    b = case.pick(*operands).text
    limit = case.pick("2", "3", "200", "254", "254", "255", "256", "(-1)", b, f"({b} land 254)", "(level land 127)")
    test = case.compare("total", case.pick("<", "<=", ">", "=", "<>"), limit)
    use = case.pick(
        f"if {test} then {b} else 1",
        f"if {test} || total = 3 && {b} <> 0 then 1 else 0",
        f"if {test} then total else {b}",
        f"{case.pick('min', 'min', 'max')} total {limit}",
        f"let r = ref {b} in while !r > 40 && {test} do r := (!r - 33) land 63 done; !r",
    )
    return Bounded(f"((let total = {total} in {use}) land 255)", 0, 255)


def pixels(case: Case) -> list[str]:
    width = case.size("width", ROW_LENGTHS)
    extents = [width, case.size("height", (1, 3, 4))] if case.chance(0.4) else [width]
    count = " * ".join(extents)
    case.scalar("level", LEVELS)
    case.input("source", "uint8", count, "make_extremes")
    case.output("target", "uint8", count, "make_extremes")
    case.input("before", "uint8", count, "make_extremes", twin_of="target")
    lines, operands = [], []

    def bind(value: Bounded) -> None:
        operands.append(Bounded(case.name(), value.low, value.high))
        lines.append(f"let {operands[-1].text} = {value.text} in")

    for _ in range(case.random.randint(1, 3)):
        column = within(case, f"x + ({case.random.randint(-2, 2)})", width, CLAMPS + NEAR_EDGES[:3])
        neighbour = f"source.(g - x + {column})"
        bind(Bounded(case.pick("source.(g)", "source.(g)", neighbour, neighbour, "target.(g)", "before.(g)"), 0, 255))
    operation = case.pick(to_byte, to_byte, count_up)
    for _ in range(case.pick(1, 1, 2)):
        bind(operation(case, operands))
    store = f"target.(g) <- {operands[-1].text} + {case.pick(*operands).text};"
    tests = [f"{operands[0].text} <> {case.pick('level', '0')}"] if case.chance(0.2) else []
    return case.over(extents, lines + case.guarded(tests, [store]))
