"""Arrays of every sort, read through random chains of rows and fields; shapes; and structured parameters."""

from dataclasses import dataclass

from expressions import FLOATS

from patterns.case import Case

PRELUDE = """\
type ('a, 'b) duo = { left : 'a; right : 'b }
type 'a maybe = Absent | Present of 'a | Twice of 'a * int32
"""


@dataclass(frozen=True)
class Form:
    """The type of a value: a number's name, or "array", "tuple", "duo" or "maybe" with its parts."""

    sort: str
    parts: tuple["Form", ...] = ()
    lengths: tuple[int, ...] = ()  # that an array may have


def random_form(case: Case, depth: int, sort: str = "") -> Form:
    sort = sort or case.pick("number", "number", *(("array", "array", "tuple", "duo", "maybe") if depth else ()))
    if sort == "number":
        return Form(case.pick(case.e.any_type(), case.e.any_type(), "bool"))
    parts = tuple(random_form(case, depth - 1) for _ in range(2 if sort in ("tuple", "duo") else 1))
    return Form(sort, parts, case.pick((1,), (2,), (3,), (5,), (0, 1, 4), (2, 3)))


def host_number(case: Case, type: str) -> str:
    n = case.random.randint(-9, 40)
    spellings = {"bool": "true" if n & 1 else "false", "int32": f"({n}l)", "int64": f"({n << case.pick(0, 33)}L)"}
    return spellings.get(type, f"({n / 7!r})")


def value_of(case: Case, form: Form, number) -> str:
    """An expression that serves host and kernel alike, given `number`, which writes one of a type."""
    if not form.parts:
        return number(form.sort)
    if form.sort == "array":
        items = (value_of(case, form.parts[0], number) for _ in range(case.pick(*form.lengths)))
        return f"[| {'; '.join(items)} |]"
    first, second = (value_of(case, form.parts[k], number) for k in (0, -1))
    if form.sort == "maybe":
        return case.pick("Absent", f"(Present {first})", f"(Twice ({first}, 7l))")
    return f"({first}, {second})" if form.sort == "tuple" else f"{{ left = {first}; right = {second} }}"


def index_into(case: Case, array: str) -> str:
    return f"(({case.pick('g', 'g / 5', 'n', '2', '!h lsr 9', 'input32.(g land 63) lsr 1')}) mod Array.length {array})"


def reading(case: Case, form: Form, value: str) -> str:
    """A statement that mixes some of the value's numbers into h."""
    if not form.parts:
        return case.mix(value, form.sort)
    name, other = case.name(), case.name()
    if form.sort == "maybe":
        inner = reading(case, form.parts[0], name)
        return f"(match {value} with Absent -> incr h | Present {name} | Twice ({name}, _) -> {inner} ());"
    if form.sort != "array":
        pattern = f"({name}, {other})" if form.sort == "tuple" else f"{{ left = {name}; right = {other} }}"
        both = reading(case, form.parts[0], name) + " " + reading(case, form.parts[1], other)
        return f"(let {pattern} = {value} in {both} ());"
    inner, length = reading(case, form.parts[0], other), f"Array.length {name}"
    use = case.pick(
        f"if {length} > 0 then (let {other} = {name}.{index_into(case, name)} in {inner} ())",
        f"if {length} > 0 then (let {other} = {name}.{index_into(case, name)} in {inner} ())",
        f"Array.iter (fun {other} -> {inner} ()) {name}",
        f"Array.iteri (fun i {other} -> h := !h + i; {inner} ()) {name}",
        f"h := Array.fold_left (fun count {other} -> {inner} count + 1) 0 {name} + !h",
        f"Array.iter (fun {other} -> {inner} ()) (Array.map (fun x -> x) {name})",
        f"Array.iter (fun (i, {other}) -> h := !h + i; {inner} ()) (Array.mapi (fun i x -> (i, x)) {name})",
    )
    return f"(let {name} = {value} in {use});"


def private_array(case: Case, form: Form) -> str:
    def number(type: str) -> str:
        return case.e.leaf(case.scope(), type)

    def element() -> str:
        return value_of(case, form.parts[0], number)

    length = case.pick(1, 2, 3, 6)
    return case.pick(
        value_of(case, form, number),
        f"Array.make {length} {element()}",
        f"Array.init {length} (fun i -> if (i + g) land 1 = 0 then {element()} else {element()})",
        f"Array.init {length} (fun i -> let g = g + i in ignore g; {element()})",
    )


def lookup(case: Case) -> list[str]:
    """Captured, literal and private arrays of one type. The host's is replaced in part before each launch."""
    case.scalar("n", (1, 33, 100, 200))
    form = random_form(case, case.pick(1, 2, 2, 3), "array")

    def on_host(part: Form) -> str:
        return value_of(case, part, lambda type: host_number(case, type))

    case.definitions.append(f"let table = {on_host(form)}")
    case.changes.append(f"if launch > 0 && Array.length table > 0 then table.(0) <- {on_host(form.parts[0])};")
    sources = ["table", value_of(case, form, case.e.literal), private_array(case, form)]
    first, second = (case.pick(*sources) for _ in range(2))
    lines = [f"let first = {first} and second = {second} in", reading(case, form, "first")]
    if "table" not in (first, second) and case.chance(0.7):
        lines.append(
            "(let either = if g mod 3 = 0 then first else second in if Array.length either * Array.length first > 0"
            f" then either.{index_into(case, 'either')} <- first.{index_into(case, 'first')});"
        )
    switching = [reading(case, form, "!current"), "if k = 1 then current := second;"]
    lines += case.pick(
        [reading(case, form, "second")],
        [reading(case, form, "(if g land 2 = 0 then first else second)")],
        ["let current = ref first in", *case.loop("k", "0", "g land 3", switching)],
    )
    return case.over_row(lines + case.noise())


def stepped(case: Case) -> list[str]:
    """Rows that are written in place, and a literal that is read by a loop's counter."""
    case.scalar("n", (1, 33, 100, 200))
    rows, columns = case.pick(1, 2, 3, 9), case.pick(1, 2, 4)
    steps = "; ".join(str(case.random.randrange(columns)) for _ in range(rows))
    matrix = case.pick(
        f"Array.make_matrix {rows} {columns} g", f"Array.init_matrix {rows} {columns} (fun r c -> r - g * c)"
    )
    if case.chance(0.3):
        matrix = f"(let rec last g = let m = {matrix} in if g land 3 = 3 then m else last (g + 1) in last g)"
    update = [f"m.(k).(steps.(k)) <- m.({case.pick('0', f'g mod {rows}', 'k')}).(g mod {columns}) * 3 + k;"]
    lines = [f"let steps = [| {steps} |] and m = {matrix} in", *case.loop("k", "0", str(rows - 1), update)]
    return case.over_row([*lines, f"Array.iter (Array.iter (fun x -> {case.mix('x')} ())) m;", *case.noise()])


def shapes(case: Case) -> list[str]:
    """A shared tile with atomics at (r, c), and a private array with axes."""
    rows, columns = case.pick(1, 2, 4), case.pick(3, 8, 16)
    count, type = rows * columns, case.e.any_type()
    case.sizes = f"~grid:{case.scalar('blocks', (1, 2, 5))} ~block:{count}"
    axes = [case.pick(1, 2, 3) for _ in range(case.pick(2, 3))]
    place = ", ".join(f"(g / {axis + 1}) mod {length}" for axis, length in enumerate(axes))
    operation = case.pick("min", "max", *(() if type in FLOATS else ("add", "xor")))
    lines = [
        f"let%shared (tile : {type}) = ({rows}, {columns}) in",
        f"let own = create_array ({', '.join(map(str, axes))}) Local in",
        f"tile.(t) <- {case.e.of(case.scope(), type, 1)};",
        "barrier ();",
        f"ignore (atomic_{operation} tile (g mod {rows}, g * 7 mod {columns}) {case.e.of(case.scope(), type, 1)});",
        "barrier ();",
        f"own.({place}) <- tile.(t mod {rows}, t / {rows});",
        f"Array.iter (fun x -> {case.mix('x', type)} ()) own;",
    ]
    return ["let t = thread_idx_x and g = global_idx_x in", *case.hashing(f"blocks * {count}", lines)]


def annotation(form: Form) -> str:
    parts = [annotation(part) for part in form.parts]
    if form.sort == "tuple":
        return f"({' * '.join(parts)})"
    return f"({', '.join(parts)}) {form.sort}" if parts else form.sort


def parameters(case: Case) -> list[str]:
    """A structure that each launch draws anew, beside a vector inside a record and a variant."""
    case.scalar("n", (1, 33, 100, 200))
    form = random_form(case, 3, case.pick("tuple", "duo", "maybe", "array"))
    values = (value_of(case, form, lambda type: host_number(case, type)) for _ in range(3))
    case.structures[f"(given : {annotation(form)})"] = f"(List.nth [{'; '.join(values)}] launch)"
    case.structures["{ left = near; right = far }"] = (
        "(let v = make_int32 8 in { left = v; right = List.nth [Absent; Present v; Twice (make_int32 3, 2l)] launch })"
    )
    vectors = "(match far with Absent -> near.(g land 7) | Present v -> v.(g land 7) | Twice (v, k) -> v.(k))"
    return case.over_row([reading(case, form, "given"), case.mix(vectors), *case.noise()])
