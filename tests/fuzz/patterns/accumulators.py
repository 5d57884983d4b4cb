"""Loops that keep their totals in the elements of vectors."""

from element_kinds import read_as
from expressions import FLOATS

from patterns.case import ROW_LENGTHS, Case


def in_elements(case: Case) -> list[str]:
    """Each thread owns two elements of the target."""
    type = case.element_type()
    case.scalar("n", ROW_LENGTHS)
    case.scalar("m", (0, 1, 20, 37))
    case.output("target", type, "2 * n")
    case.output("second", type, "n")
    case.input("source", type, "2 * n + 40", twin_of="target" if case.chance(0.5) else None)
    plus = "+." if read_as(type) in FLOATS else "+"

    def update() -> str:
        element = case.pick(*["target.(2 * g)"] * 6, "second.(g)", "target.(2 * g + 1)", "target.(2 * g + k land 1)")
        term = case.pick("source.(2 * g + 1)", "second.(g)", case.e.of(case.scope("k"), read_as(type), 1))
        line = f"{element} <- {case.pick(element, element, 'target.(2 * g)')} {plus} ({term});"
        if case.chance(0.2):
            return " ".join(case.guarded([case.e.condition(case.scope("k"), 1)], [line]))
        return " ".join(case.loop("j", "0", "m / 10", [line])) if case.chance(0.15) else line

    last = case.pick("m - 1", "m - 1", "40", "g land 31 - 3")
    return case.over(["n"], case.loop("k", "0", last, [update() for _ in range(case.pick(1, 2, 3))]))
