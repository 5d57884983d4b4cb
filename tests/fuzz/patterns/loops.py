"""Loops that count, nests that unroll, branches that become selects, and loops whose lengths come from memory."""

import itertools
import operator
from dataclasses import dataclass

from kernels import INPUTS, indent

from patterns.case import LAUNCHES, ROW_LENGTHS, Case

TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "<>": operator.ne}
MAX_TRIPS = 24


def wrap(value: int) -> int:
    return (value + 2**31) % 2**32 - 2**31


@dataclass(frozen=True)
class Count:
    """The loop `i = first; while i TEST limit: i += sign * step`. Each of the three has a jitter added to it."""

    test: str
    sign: int
    jitters: tuple[int, int, int]  # the most that each can be
    # For an int64 counter, how far the three are shifted. At 32 it wraps where an int32 would.
    shift: int | None

    def ends_soon(self, values: list[int]) -> bool:
        for jitters in itertools.product(*(range(most + 1) for most in self.jitters)):
            i, limit, step = (wrap(value + jitter) for value, jitter in zip(values, jitters, strict=True))
            counters = (i + self.sign * step * trips for trips in range(MAX_TRIPS))
            counters = counters if self.shift == 0 else map(wrap, counters)
            if all(TESTS[self.test](counter, limit) for counter in counters):
                return False
        return True

    def draw(self, case: Case) -> list[int]:
        """A first value, a limit and a step. The counter may wrap, and may run away from its limit until it does."""
        step = case.pick(1, 1, 1, 1, 2, 3, 4, 7, 64, 2**29 + 5, 2**30, 2**31 - 1, -(2**30), -(2**31))
        direction = -1 if self.test[0] == ">" else 1
        span = direction * (step * case.random.randint(-1, 9) + case.pick(0, 0, 1, -1))
        end = direction * (2**31 - case.random.randint(0, 9))
        first = case.pick(0, 0, 0, 1, -5, 40, end - span, end - span, -end)
        return [wrap(first), wrap(case.pick(first + span, first + span, end)), wrap(step * direction * self.sign)]


def counting_operands(case: Case) -> tuple[Count, list[str]]:
    """A loop that ends soon in every launch, and the text of its first value, limit and step."""
    is_literal = [case.chance(0.5), case.chance(0.3), case.chance(0.7)]
    shift = case.pick(0, 32) if case.chance(0.2) else None
    while True:
        jitters = (case.pick(0, 0, 3), case.pick(0, 0, 3), case.pick(0, 0, 0, 0, 1))
        count = Count(case.pick("<", "<", "<=", ">", ">=", "<>"), case.pick(1, 1, -1), jitters, shift)
        fixed = count.draw(case)
        if count.ends_soon(fixed):
            break
    launches = [fixed]
    while len(launches) < LAUNCHES:
        values = [a if stays else b for a, b, stays in zip(fixed, count.draw(case), is_literal, strict=True)]
        launches.append(values if count.ends_soon(values) else fixed)
    texts = []
    for place, most in enumerate(jitters):
        text = f"({fixed[place]}l)"
        if not is_literal[place]:
            text = case.name()
            case.scalars[text] = [values[place] for values in launches]
        source = case.pick("g", "(g / 5)", "input32.(g land 63)", "input32.(7)", "n")
        text = f"({text} + {source} land {most})" if most else text
        texts.append(text if shift is None else f"(Int64.of_int32 {text} lsl {shift})")
    return count, texts


def counting_loop(case: Case, depth: int) -> list[str]:
    count, (first, limit, step) = counting_operands(case)
    name = case.name()
    is_recursive = case.chance(0.3)
    i = name if is_recursive else f"!{name}"
    seen = "({})" if count.shift is None else f"(Int64.to_int32 ({{}} asr {count.shift}))"
    value, test = seen.format(i), case.compare(i, count.test, limit)
    if case.chance(0.15):
        test += f" && {case.e.condition(case.scope(value), 1)}"
    following = case.pick(f"{i} + {step}", f"{step} + {i}") if count.sign > 0 else f"{i} - {step}"
    body = [case.mix(case.pick(value, f"input32.({value} land 63)", f"{value} / 3 + g")), *case.noise(value)]
    if depth == 0 and case.chance(0.15):
        body += counting_loop(case, 1)
    if is_recursive:
        heading = f"(let rec go {name} = if {test} then begin"
        return [
            heading,
            *indent(body),
            f"go ({following}) end else {name} in let last = go {first} in",
            f"h := !h + {seen.format('last')});",
        ]
    body.insert(case.pick(0, 1, len(body), len(body)), f"{name} := {following};")
    afterwards = case.pick("()", case.mix(value))
    return [f"(let {name} = ref {first} in while {test} do", *indent(body), f"done; {afterwards});"]


def counting(case: Case) -> list[str]:
    case.scalar("n", (5, 40, 70, 129))
    lines = counting_loop(case, 0)
    return case.over_row(case.guarded([case.e.condition(case.scope(), 1)] if case.chance(0.2) else [], lines))


def window_loop(case: Case, depth: int) -> list[str]:
    centre, counter = case.name(), case.name()
    place = case.pick("g", "3 * g", "n", "input32.(g land 63)", "g / 7", "(max_int - 50 + g)", "(min_int + 50 - g)")
    low = f"{centre} + ({case.pick(-3, -1, -1, 0)})"
    high = f"{centre} + {case.pick(0, 1, 1, 2, 3, 7, 15, 150 if depth else 4)}"
    seen = counter
    if case.chance(0.6):
        radius = case.scalar(case.name(), (0, 1, 2, 5, 30 if depth else 3))
        low, high = f"{centre} - {radius}", f"{centre} + {radius}"
        if case.chance(0.5):
            low, high, seen = f"(- {radius})", radius, f"({centre} + ({case.pick(1, 1, -1, 3, 2**30)}) * {counter})"
    # The ends are clamped only inwards, so the loop stays short.
    if case.chance(0.4):
        lows, highs = (
            [f"max ({low}) 0", f"max 1 ({low})", low],
            [f"min ({high}) (n - 1)", f"(min ({high}) n + 1)", high],
        )
        if "int" not in place and "input" not in place:  # these two are not inwards for an end that wraps
            lows.append(f"(max ({low}) 2 + 1)")
            highs.append(f"(min n (max 0 ({high})) - 1)")
        low, high = case.pick(*lows), case.pick(*highs)
    body = [case.mix(case.pick(seen, f"input32.({seen} land 63)", f"{seen} / 3")), *case.noise(counter)]
    edges = [case.compare(seen, case.pick(">=", ">"), "0"), case.compare(seen, case.pick("<", "<="), "n")]
    body = case.guarded(case.pick([], edges, edges, edges[:1], [case.compare(seen, ">", "n - 9")]), body)
    if depth == 0 and case.chance(0.4):
        body += window_loop(case, 1)
    name = case.name()
    loop = case.pick(
        [f"for {counter} = {low} to {high} do", *indent(body), "done"],
        [f"for {counter} = {high} downto {low} do", *indent(body), "done"],
        [
            f"let {name} = ref ({low}) in while !{name} < {high} do let {counter} = !{name} in",
            *indent([*body, f"incr {name}"]),
            "done",
        ],
    )
    return [f"(let {centre} = {case.pick(place, f'{place} land 1023')} in", *loop, ");"]


def window(case: Case) -> list[str]:
    """Loops whose bounds are the same distance apart in every thread, with guards at the edges. Values may wrap."""
    case.scalar("n", ROW_LENGTHS)
    return case.over_row(window_loop(case, 0))


def search_loop(case: Case, depth: int) -> list[str]:
    j, flag = case.name(), case.name()
    is_recursive = case.chance(0.25)
    at = j if is_recursive else f"!{j}"
    first, limit = case.pick("0", "0", "3", "g land 7", "n land 3"), case.pick("12", "m", "(m + g land 3)")
    found = f"input32.(({case.pick(at, f'g + {at}', f'g - {at}')}) land 63) land {case.pick(3, 7)} = g land 3"
    steps = [case.pick("1", "1", "1", "1", "2", "(m land 1 + 1)") for _ in range(2)]
    seen = case.mix(f"input32.({at} land 63) + {at}")
    if is_recursive:
        again = f"if g land 4 = 0 then go ({j} + {steps[0]}) else go ({j} + {steps[1]})"
        go = f"if {j} >= {limit} then -1 else if {found} then {j} else ({seen} {again})"
        return [f"(let rec go {j} = {go} in let last = go ({first}) in h := !h + last);"]
    start, going, stop, resume = case.pick(
        ("true", f"!{flag}", "false", "true"),
        ("false", f"not !{flag}", "true", "false"),
        ("0", f"!{flag} = 0", "2", "0"),
    )
    tests = [going, f"{at} < {limit}", *([f"input32.({at} land 63) land 31 <> 0"] if case.chance(0.4) else [])]
    case.random.shuffle(tests)
    step, other_step = (f"{j} := {at} + {amount}" for amount in steps)
    inner = " ".join(search_loop(case, 1)) if depth == 0 and case.chance(0.2) else seen
    body = case.pick(
        f"if {found} then {flag} := {stop} else {step}",
        f"if {found} then {flag} := {stop} else ({inner} {step}; {seen} ())",
        f"(if {found} then {flag} := {stop}); {inner} if {going} then {step}",
        f"{step}; (if {found} then ({flag} := {stop}; {other_step})); {seen} ()",
        f"(if {found} then ({flag} := {stop}; {other_step}) else {step}); if g land 8 = 0 then {flag} := {resume}",
        f"(for k = 0 to g land 1 do if k = 1 && {found} then {flag} := {stop} done); if {going} then {step}",
    )
    heading = f"(let {j} = ref ({first}) and {flag} = ref {start} in while {' && '.join(tests)} do"
    return [heading, *indent([seen, *case.noise(at), body]), f"done; {case.pick('()', case.mix(at))});"]


def search(case: Case) -> list[str]:
    """Counting loops that a flag may end early, on a path that takes no step or another one."""
    case.scalar("n", (5, 40, 70, 129))
    case.scalar("m", (0, 1, 6, 13))
    return case.over_row(search_loop(case, 0))


def grid_stride(case: Case) -> list[str]:
    type = case.element_type()
    case.scalar("n", (64, 100, 128))
    total = case.scalar("total", (0, 50, 128, 129, 500, 1024))
    case.input("source", type, total)
    case.output("target", "int32", total)
    step = case.pick("n", "n", "get_global_size 0", "block_dim_x * grid_dim_x")
    rises = case.chance(0.7)
    first, test = (
        ("g", case.compare("!i", "<", total)) if rises else (f"{total} - 1 - g", case.compare("!i", ">=", "0"))
    )
    body = [case.mix("source.(!i)", type), *case.noise("!i"), f"target.(!i) <- {case.pick('', 'target.(!i) + ')}!h;"]
    update = f"i := !i {'+' if rises else '-'} {step}"
    return case.over_row(
        [f"let i = ref ({first}) in", f"while {test} do", *indent([*body, update]), "done;", case.mix("!i")]
    )


def ranking(case: Case) -> list[str]:
    """A sorting network in a private array, with a NaN or a zero of either sign in some threads."""
    case.scalar("n", ROW_LENGTHS)
    length, type = case.pick(4, 7, 9, 9, 12), case.e.any_type()
    value = f"{INPUTS[type]}.((g + 5 * i) land 63)"
    if type.startswith("float"):
        special = case.pick("nan", "nan", "0.0", "-0.0")
        value = (
            f"(if (g * 7 + i) mod {case.pick(3, 100, 700)} = 0 then {special} else {case.pick(value, '0.0', value)})"
        )
    lesser, greater = (f"{name} {case.pick('p q', 'q p')}" for name in ("min", "max"))
    exchange = f"(let p = a.(i) and q = a.(j) in a.(i) <- {lesser}; a.(j) <- {greater});"
    lines = [f"let a = create_array {length} Local in", *case.loop("i", "0", str(length - 1), [f"a.(i) <- {value};"])]
    lines += case.loop("i", "0", str(length - 2), case.loop("j", "i + 1", str(length - 1), [exchange]))
    for place in case.random.sample(range(length), case.pick(1, 2, length)):
        # Which zero is the lesser is for a GPU to choose, and adding 0.0 makes both the same.
        lines.append(case.mix(f"a.({place})" + " +. 0.0" * type.startswith("float"), type))
    return case.over_row(lines)


def private_nest(case: Case) -> list[str]:
    case.scalar("n", (20, 70, 100))
    side, type = case.pick(2, 3, 3, 4, 4, 5, 12), case.e.any_type()
    last, length = str(side - 1), side * side
    here, mirrored = f"a.(i * {side} + j)", f"a.(j * {side} + i)"
    scope = case.scope("i", "j")

    def unknown() -> str:
        return f"a.({case.e.below(scope.uniform() if case.chance(0.5) else scope, length, 1)})"

    lines = [f"let a = create_array {length} Local in"]
    fill = f"a.(i) <- {INPUTS[type]}.((g + 5 * i) land 63);"
    lines += case.loop("i", "0", str(length - case.pick(1, 1, 2)), [fill])
    for _ in range(case.pick(1, 1, 2, 3) if side < 12 else 1):
        statement = case.pick(
            f"{here} <- {here} + {mirrored} * a.(i);",
            f"{here} <- {mirrored} - {case.e.of(scope, type, 1)};",
            f"(if {here} > {mirrored} then (let kept = {here} in {here} <- {mirrored}; {mirrored} <- kept));",
            f"(if j > 0 then a.(j - 1) <- a.(j - 1) + {here});",
            f"(let b = create_array 2 Local in b.(j land 1) <- {here}; {mirrored} <- b.(0) - b.(1));",
            f"{here} <- {unknown()};",
            f"{unknown()} <- {here};",
        )
        bounds = case.pick(("0", last), ("0", "i"), ("0", "i - 1"), ("i + 1", last), ("0", f"(g mod {side})"))
        inner = case.loop("j", *bounds, [statement, *case.noise("i", "j")])
        nest = case.pick(case.loop("i", "0", last, inner), [f"for i = {last} downto 0 do", *indent(inner), "done;"])
        lines += case.loop("_pass", "1", "(n land 3)", nest) if side < 12 and case.chance(0.2) else nest
    if case.may_fault and case.chance(0.3):
        case.may_fault = False
        stray = case.pick(f"i + {length - 2}", "i - 1", f"i + g mod {length}")
        lines += case.loop("i", "0", "2", case.guarded(["g = n / 2 + 30"], [case.mix(f"a.({stray})", type)]))
    return case.over_row(lines + case.loop("i", "0", str(length - 1), [case.mix("a.(i)", type)]))


def short_branch(case: Case, depth: int) -> str:
    refs = ("!p", "!q", "!r")
    scope = case.scope(*refs)
    target, a, b = case.pick("p", "q", "r"), case.pick(*refs, "g"), case.pick(*refs, "m", "g")
    if depth == 0:
        return f"{target} := {case.pick(a, f'{a} + 1', f'{a} - {b}', case.e.of(scope, 'int32', 1))}"
    then, otherwise = short_branch(case, depth - 1), short_branch(case, case.pick(0, depth - 1))
    test = case.pick(case.compare(a, case.pick(*TESTS), b), case.e.condition(scope, 1))
    return case.pick(
        f"(if {test} then {then})",
        f"(if {test} then {then} else {otherwise})",
        f"(if {test} then ({then}; {otherwise}))",
        f"(if {test} then (let kept = ref !p in p := !q; if {a} > 3 then incr kept; q := !kept))",
        # What is proved of these holds only inside the branch.
        f"(if {b} > 0 then {target} := {a} {case.pick('/', 'mod')} {b})",
        f"(if {a} >= 0 && {a} < 60 then {target} := input32.({a} + 3))",
    )


def short_branches(case: Case) -> list[str]:
    case.scalar("n", ROW_LENGTHS)
    case.scalar("m", (0, 1, -1, 50, 99, 2**31 - 1, -(2**31)))
    starts = [case.pick("g", "g - m", "m", "0", "g land 3", "input32.(g land 63)", "n - g") for _ in "pqr"]
    lines = [f"{short_branch(case, case.pick(1, 1, 2, 3))};" for _ in range(case.random.randint(1, 4))]
    if case.chance(0.3):
        lines = case.loop("_pass", "0", case.pick("2", "(n land 3)", "(g land 3)"), lines)
    refs = [f"let {name} = ref ({start}) in" for name, start in zip("pqr", starts, strict=True)]
    return case.over_row([*refs, *lines, *case.noise("!p"), case.mix("!p + 3 * !q"), case.mix("input32.(!r land 63)")])


def ragged_rows(case: Case) -> list[str]:
    type = case.element_type()
    case.scalar("n", ROW_LENGTHS)
    case.input("starts", "int32", "n + 1", "make_starts")
    case.input("columns", "int32", "3 * n + n / 37 * 20 + 3")
    case.input("source", type, "4 * n + 8")
    element = case.pick("source.(k)", "source.((columns.(k) lsr 1) mod n)", "source.(columns.(k) land 63 + g)")
    body = [case.mix(element, type), *case.noise("k")]
    if case.chance(0.3):
        case.output("target", "int32", "4 * n + 8")
        body.append("target.(k) <- !h;")
    body = case.guarded(["columns.(k) land 3 <> 0"] if case.chance(0.3) else [], body)
    return case.over_row(case.loop("k", "starts.(g)", "starts.(g + 1) - 1", body))


def merge(case: Case) -> list[str]:
    """Two cursors, of which the data decides which moves. One may step back now and then, or wrap past its limit."""
    case.scalar("n", ROW_LENGTHS)
    case.input("starts", "int32", "n + 9", "make_starts")
    # Only a vector that is cut short may fault, so a cursor that strays needs room on both sides.
    strays = case.chance(0.5)
    margin = 210 if strays else 5
    case.input("source", "int32", f"3 * (n + 8) + (n + 8) / 37 * 20 + {2 * margin + 3}")
    lines, tests, reads, moves = ["let fuel = ref 40 in"], ["!fuel > 0"], [], []
    for name, row in (("i", "g"), ("j", "(n - 1 - g)")):
        rises, origin = case.chance(0.6), case.pick(0, 2**31 - 40, 2**31 - 200) if strays else case.pick(0, -7)
        ends = [f"starts.({row}) + ({origin}l)", f"starts.({row} + {case.pick(1, 3, 8)}) + ({origin}l)"]
        lines.append(f"let {name} = ref ({ends[not rises]}) and {name}_end = {ends[rises]} in")
        tests.append(case.compare(f"!{name}", ("<" if rises else ">") + case.pick("", "="), f"{name}_end"))
        reads.append(f"source.(!{name} - ({origin}l) + {margin + case.pick(0, 0, 1, 2)})")
        steps = [case.pick(1, 1, 1, 2, 5, -3 if strays else 1) for _ in range(2)]
        moves.append([f"{name} := !{name} {'+' if rises else '-'} ({step})" for step in steps])
    case.random.shuffle(tests)
    body = [
        f"let a = {reads[0]} and b = {reads[1]} in",
        case.mix("a + b"),
        *case.noise("a"),
        f"(if a land 3 < b land 3 then {moves[0][0]} else if b land 3 < a land 3 then {moves[1][0]}",
        f"else ({moves[0][1]}; {moves[1][1]}));",
        *([case.mix(reads[0])] if case.chance(0.2) else []),
        "decr fuel",
    ]
    return case.over_row([*lines, f"while {' && '.join(tests)} do", *indent(body), "done;", case.mix("!i + !j")])


def binary_search(case: Case) -> list[str]:
    case.scalar("n", ROW_LENGTHS)
    length = case.size("length", (1, 2, 63, 64, 500))
    case.input("starts", "int32", length, "make_starts")
    key = case.pick("g * 5", "input32.(g land 63) land 2047", "n - g", case.e.below(case.scope(), 2000))
    middle = case.pick("({0} + {1}) / 2", "({0} + {1}) lsr 1", "{0} + ({1} - {0}) / 2")
    is_left = case.compare("starts.(middle)", case.pick("<", "<="), "key")
    search = case.pick(
        f"let low = ref 0 and high = ref {length} in while !low < !high do"
        f" let middle = {middle.format('!low', '!high')} in"
        f" if {is_left} then low := middle + 1 else high := middle done; !low",
        f"let rec find low high = if low >= high then low else let middle = {middle.format('low', 'high')}"
        f" in if {is_left} then find (middle + 1) high else find low middle in find 0 {length}",
        f"let low = ref 0 and step = ref 256 in while !step > 0 do let middle = !low + !step"
        f" in if middle < {length} && {is_left} then low := middle; step := !step / 2 done; !low",
    )
    return case.over_row([f"let key = {key} in", f"let found = ({search}) in", case.mix("found"), *case.noise("found")])
