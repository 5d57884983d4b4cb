"""Branches whose arms end by storing to the same elements, or to nearly the same."""

from element_kinds import read_as

from patterns.case import ROW_LENGTHS, Case


def stores(case: Case) -> list[str]:
    """Each thread owns `width` elements of the target."""
    type, width = case.element_type(), case.pick(1, 1, 2, 3)
    case.scalar("n", ROW_LENGTHS)
    case.input("levels", case.pick("uint8", "uint8", "int16", "int32"), "n")
    case.output("target", type, f"{width} * n")
    case.input("source", type, f"{width} * n", twin_of="target")

    case.output("second", type, "n")
    has_second = case.chance(0.4)

    def place(k: int) -> str:
        return case.pick(*[f"{width} * g + {k}"] * 12, f"{width} * g + !_turn mod {width}")

    def value() -> str:
        element = f"{case.pick('source', 'source', 'source', 'target')}.({width} * g + {case.random.randrange(width)})"
        return case.pick(element, element, case.e.of(case.scope(), read_as(type), 1))

    def arm(depth: int) -> str:
        if depth > 0 and case.chance(0.4):
            return f"{arm(0)}; {branch(depth - 1)}" if case.chance(0.3) else branch(depth - 1)
        order = [*range(width)] if case.chance(0.85) else case.random.choices(range(width), k=case.pick(1, 2, 3))
        lines = [f"target.({place(k)}) <- ({value()})" for k in order]
        if has_second:
            lines.insert(case.random.randint(0, len(lines)), f"second.(g) <- ({value()})")
        if case.chance(0.2):
            lines.insert(case.random.randint(0, len(lines)), "incr _turn")
        return "; ".join(lines)

    def branch(depth: int) -> str:
        test = case.compare(case.pick("levels.(g)", "levels.(g)", "g", "n"), ">", str(case.pick(0, 60, 128, 200)))
        return f"if {test} then begin {arm(depth)} end else begin {arm(depth) if case.chance(0.65) else '()'} end"

    statements = [arm(0)] * case.chance(0.5) + [branch(2) for _ in range(case.pick(1, 1, 2))]
    return case.over(["n"], ["let _turn = ref 0 in", *(f"{statement};" for statement in statements)])
