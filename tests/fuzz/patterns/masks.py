"""Kernels on vectors of bools, which ride in narrow lanes as bytes do."""

from patterns.case import ROW_LENGTHS, Case
from patterns.indices import CLAMPS, NEAR_EDGES, within


def logic(case: Case) -> list[str]:
    case.scalar("n", ROW_LENGTHS)
    case.input("source", "bool", "n")
    case.output("target", "bool", "n")
    case.input("before", "bool", "n", twin_of="target")
    case.input("levels", case.pick("uint8", "int8", "int16"), "n")

    def operand() -> str:
        neighbour = f"source.({within(case, f'g + ({case.random.randint(-2, 2)})', 'n', CLAMPS + NEAR_EDGES)})"
        return case.pick(neighbour, neighbour, "source.(g)", "not before.(g)", "target.(g)", "levels.(g) > 40")

    count = " + ".join(f"(if {operand()} then 1 else 0)" for _ in range(3))
    value = case.pick(f"({operand()}) {case.pick('&&', '||', '=', '<>')} ({operand()})", f"{count} = 2")
    return case.over(["n"], case.guarded([operand()] if case.chance(0.3) else [], [f"target.(g) <- ({value});"]))
