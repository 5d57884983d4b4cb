"""Threads that each have several neighbouring scalars: strides, records, rows of their own, and matrices."""

from patterns.case import ROW_LENGTHS, Case
from patterns.indices import CLAMPS, NEAR_EDGES, accumulate, start_sum, store_sum, within


def declare_vectors(case: Case, type: str, length: str) -> None:
    case.input("source", type, length)
    case.output("target", type, length)
    case.input("before", type, length, twin_of="target")


def strided(case: Case) -> list[str]:
    """Loads and stores within a thread's own stretch, in any order, and some of them twice."""
    type, stride = case.element_type(), case.pick(2, 2, 3, 3, 4, 4, 5, 8)
    case.scalar("n", ROW_LENGTHS)
    declare_vectors(case, type, f"{stride} * n")
    case.input("order", "int32", "n", "make_shuffled")
    own = case.pick("g", "g", "g", "(n - 1 - g)", "order.(g)", "order.(g)", "((g + 40) mod n)")
    base = case.pick(f"{stride} * {own}", f"(let own = {own} in own * {stride - 1} + own)")

    def fields() -> list[int]:
        some = case.random.sample(range(stride), case.random.randint(1, stride))
        return case.pick([*range(stride)], [*range(stride)], some, case.random.choices(range(stride), k=stride))

    def load(vector: str, field: int) -> str:
        return accumulate(type, f"{vector}.(base + {field})")

    def store(field: int) -> str:
        return f"target.(base + {field}) <- !sum; sum := !sum + !sum;"

    phases = [[load(vector, field) for field in fields()] for vector in ("source", case.pick("target", "before"))]
    phases = [*phases[: case.pick(1, 2)], [store(field) for field in fields()]]
    if case.chance(0.3):
        phases = [[step for field in fields() for step in (load("target", field), store(field))]]
        if case.chance(0.5):
            case.random.shuffle(phases[0])
    lines = [f"let base = {base} in", start_sum(type)]
    for phase in phases:
        if case.chance(0.3):
            field = case.random.randrange(stride)
            between = case.pick(store(field), load("before", field), load("target", field))
            phase.insert(case.random.randrange(len(phase)), between)
        lines += case.guarded([case.e.condition(case.scope(), 1)] if case.chance(0.2) else [], phase)
    noise = case.noise()
    return case.over(["n"], (case.hashing("n", noise) if noise else []) + lines)


def own_row(case: Case) -> list[str]:
    type, width = case.element_type(), case.size("width", (1, 4, 5, 7, 8, 14))
    case.scalar("n", (40, 70, 100))
    declare_vectors(case, type, f"{width} * n")
    case.input("order", "int32", "n", "make_shuffled")
    start = case.pick(f"g * {width}", f"g * {width}", f"order.(g) * {width}")
    place = case.pick(f"{start} + k", f"{start} + k", f"{start} + {width} - 1 - k")
    body = [accumulate(type, f"{case.pick('source', 'source', 'before')}.({place})")]
    if case.chance(0.5):
        body.append(f"target.({place}) <- !sum;")
    first = case.pick("0", "0", "2")
    loop = case.pick(
        case.loop("k", first, f"{width} - 1", body), [f"for k = {width} - 1 downto {first} do", *body, "done;"]
    )
    loop = case.guarded([case.e.condition(case.scope(), 1)] if case.chance(0.2) else [], loop)
    return case.over_row([start_sum(type), *loop, case.mix("!sum", type), *case.noise()])


def records(case: Case) -> list[str]:
    case.scalar("n", ROW_LENGTHS)
    type, fields = case.pick(
        ("triple", ("first", "second", "third")), ("cell", ("small",)), ("long", ("f0", "f2", "f3", "f4", "f5"))
    )
    declare_vectors(case, type, "n")
    lines = []
    for _ in range(case.random.randint(1, 3)):
        other = f"source.({within(case, f'g + ({case.random.randint(-2, 2)})', 'n', CLAMPS + NEAR_EDGES)})"
        record, a, b = case.pick(other, "target.(g)", "before.(g)"), case.pick(*fields), case.pick(*fields)
        statement = case.pick(
            f"target.(g) <- {record};",
            f"target.(g) <- {{ ({record}) with {a} = !h + before.(g).{b} }};",
            f"target.(g).{a} <- {record}.{b} + g;",
            " ".join(f"target.(g).{field} <- {record}.{a} + 1;" for field in fields),
            " ".join(case.mix(f"{record}.{field}") for field in fields),
        )
        lines += case.guarded([case.e.condition(case.scope(), 1)] if case.chance(0.25) else [], [statement])
    return case.over_row(lines + case.noise())


def matrices(case: Case) -> list[str]:
    """Transposes and products, for which a gang has several rows."""
    type = case.element_type()
    width, height = case.size("width", (16, 33, 64, 70)), case.size("height", (16, 17, 32, 35))
    count = f"{width} * {height}"
    case.input("source", type, count)
    case.input("second", type, count, twin_of="source")
    lines = [accumulate(type, f"source.(x * {height} + y)")]
    if case.chance(0.6):
        product = accumulate(type, f"source.(y * {width} + k) * second.({case.pick(f'k * {width} + x', 'x * 16 + k')})")
        lines = case.loop("k", "0", case.pick(case.size("inner", (0, 3, 6)), "(y land 3)", "(x land 3)"), [product])
    store = store_sum(case, type, count)
    if case.chance(0.3):
        store = store.replace("(g)", f"(x * {height} + y)")
    return case.over([width, height], [start_sum(type), *lines, store], is_square=case.chance(0.6))


def shaped(case: Case) -> list[str]:
    """Vectors with two axes, each of which has a check of its own."""
    type, width, height = case.element_type(), case.size("width", ROW_LENGTHS), case.size("height", (3, 4, 8))
    case.scalars["cut"] = (0, 1, 2) if case.may_fault else (0, 0, 0)
    case.may_fault = False
    shape = case.pick(f"{height}, {width} - cut", f"{height} - cut, {width}")
    case.input("source", type, f"{height}, {width}", f"make_plane make_{type}")
    case.input("second", type, shape, f"make_plane make_{type}")
    case.output("target", type, f"{height}, {width}", f"make_plane make_{type}")

    def neighbour(vector: str) -> str:
        row, column = (
            within(case, f"{name} + ({case.random.randint(-2, 2)})", size, CLAMPS + NEAR_EDGES)
            for name, size in (("y", height), ("x", case.pick(width, "(Vector.dim source 1)")))
        )
        return accumulate(type, f"{vector}.({row}, {column})")

    taps = [neighbour(vector) for vector in ("source", "second", "source")[: case.pick(2, 3)]]
    return case.over([width, height], [start_sum(type), *taps, "target.(y, x) <- !sum;"])
