"""What every pattern shares: its vectors, scalars and launches, the spellings of common phrases, and its one fault.

Each body binds g, which no other thread has, and t, its place in the block, since random expressions use both.
"""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from element_kinds import narrow_types, read_as
from expressions import INPUT_LENGTH, INTEGERS, Expressions, Scope, Variable
from kernels import INPUTS, indent

T = TypeVar("T")

LAUNCHES = 3
# Long enough for runs of wide gangs, and on either side of their widths.
ROW_LENGTHS = (100, 112, 127, 128, 129, 144, 191, 192, 200, 255, 256, 257, 300)

PRELUDE = """\
type triple = { mutable first : int32; mutable second : int32; mutable third : int32 } [@@sarek.type]
type long = { mutable f0 : int32; f1 : int32; mutable f2 : int32; mutable f3 : int32; mutable f4 : int32;
              mutable f5 : int32 } [@@sarek.type]

let make_triple n =
  Vector.init triple_custom n (fun i -> { first = Int32.of_int i; second = Int32.of_int (scramble i); third = 3l })
let key_triple p = key_int32 p.first + 31 * key_int32 p.second + 961 * key_int32 p.third
let make_long n =
  Vector.init long_custom n (fun i -> let f k = Int32.of_int (scramble (i + k)) in
    { f0 = f 0; f1 = f 1; f2 = f 2; f3 = f 3; f4 = f 4; f5 = f 5 })
let key_long p = List.fold_left (fun h x -> 31 * h + key_int32 x) 0 [p.f0; p.f1; p.f2; p.f3; p.f4; p.f5]
let make_shuffled n = Vector.init Int32 n (fun i -> Int32.of_int (if i lxor 21 < n then i lxor 21 else i))
let make_offsets n = Vector.init Int32 n (fun i -> Int32.of_int (i * 3 mod 5 - 2))
let make_starts n = Vector.init Int32 n (fun i -> Int32.of_int (3 * i + scramble i land 3 + i / 37 * 20))
let make_extremes n =
  Vector.init UInt8 n (fun i -> match i / 11 mod 4 with 0 -> 255 | 1 -> 0 | _ -> (scramble i asr 9) land 255)
let make_plane make (rows, columns) = Vector.reshape (make (rows * columns)) [rows; columns]
let sorted v = Vector.of_list Int32 (List.sort compare (Vector.to_list v))
"""


@dataclass(frozen=True)
class Vector:
    type: str
    length: str  # on the host, in terms of the scalars
    maker: str
    shown: str | None  # what of it is compared, with {} for its name
    twin_of: str | None  # the vector that one launch passes in its place


class Case:
    def __init__(self, seed: int, floats: tuple[str, ...]) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.numbers = INTEGERS + floats
        self.e = Expressions(self.random, self.numbers, maths_left=1)
        self.vectors: dict[str, Vector] = {}
        self.scalars: dict[str, Sequence[int]] = {}
        self.structures: dict[str, str] = {}  # further parameters, each with its argument
        self.definitions: list[str] = []  # that the kernel captures
        self.changes: list[str] = []  # statements before each launch
        self.sizes = ""  # the labels of the launch
        self.names = 0
        self.may_fault = self.chance(0.3)
        for type in self.numbers:
            self.input(INPUTS[type], type, str(INPUT_LENGTH))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def name(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def input(self, name: str, type: str, length: str, maker: str = "", twin_of: str | None = None) -> None:
        self.vectors[name] = Vector(type, length, maker or f"make_{type}", None, twin_of)

    def output(self, name: str, type: str, length: str, maker: str = "", shown: str = "{}") -> None:
        self.vectors[name] = Vector(type, length, maker or f"make_{type}", shown, None)

    def scalar(self, name: str, choices: Sequence[int]) -> str:
        """A parameter that each launch draws anew."""
        self.scalars[name] = self.random.choices(choices, k=LAUNCHES)
        return name

    def size(self, name: str, choices: Sequence[int]) -> str:
        """The same, or now and then a literal."""
        return str(self.pick(*choices)) if self.chance(0.25) else self.scalar(name, choices)

    def element_type(self) -> str:
        return self.pick(*self.numbers, "int32", "uint8", *self.random.sample(narrow_types(self.numbers), 3))

    def scope(self, *integers: str) -> Scope:
        variables = [Variable(name, "int32", is_uniform=True) for name in self.scalars]
        variables += [Variable(f"{INPUTS[type]}.(g land 63)", type) for type in self.numbers]
        variables += [Variable(name, "int32") for name in ("g", *integers)]
        return Scope(tuple(variables), tuple((INPUTS[type], type, INPUT_LENGTH) for type in self.numbers))

    def mix(self, value: str, type: str = "int32") -> str:
        return f"h := !h * 31 + hash_{read_as(type)} ({value});"

    def noise(self, *integers: str) -> list[str]:
        """Usually nothing, since a random expression may hide the pattern; else a statement that uses those values."""
        if self.may_fault and self.chance(0.1):
            self.may_fault = False
            victim = self.scalar("victim", (-1, -1, 0, 17, 70, 99))
            return [self.pick(f"assert (g <> {victim});", self.mix(f"1000 / (g - {victim})"))]
        if self.chance(0.25):
            type = self.e.any_type()
            return [self.mix(self.e.of(self.scope(*integers), type, 2), type)]
        return []

    def global_id(self, axis: int) -> str:
        a = "xyz"[axis]
        return self.pick(
            f"global_idx_{a}",
            f"get_global_id {axis}",
            f"block_idx_{a} * block_dim_{a} + thread_idx_{a}",
            f"thread_idx_{a} + block_dim_{a} * block_idx_{a}",
        )

    def compare(self, a: str, operator: str, b: str) -> str:
        """A comparison of integers, which may be turned round or be the negation of its opposite."""
        turned = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "<>": "<>"}
        opposite = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "<>", "<>": "="}
        plain = f"{a} {operator} {b}"
        return self.pick(plain, plain, f"{b} {turned[operator]} {a}", f"not ({a} {opposite[operator]} {b})")

    def guarded(self, tests: Sequence[str], lines: list[str]) -> list[str]:
        """A statement that runs the lines where all the tests hold."""
        if not tests:
            return lines
        heading = self.pick(
            f"if {' && '.join(tests)} then",
            " ".join(f"if {test} then" for test in tests),
            f"if {' || '.join(f'not ({test})' for test in tests)} then () else",
        )
        return [f"{heading} begin", *indent(lines), "end;"]

    def loop(self, counter: str, first: str, last: str, lines: list[str]) -> list[str]:
        """A statement that runs the lines for each integer from first to last."""
        name, body = self.name(), indent(lines)
        operator, limit = self.pick(("<=", f"({last})"), ("<", f"({last} + 1)"))
        form = self.pick("for", "for", "while", "recursion")
        if form == "for":
            return [f"for {counter} = {first} to {last} do", *body, "done;"]
        if form == "while":
            heading = f"(let {name} = ref ({first}) in while {self.compare(f'!{name}', operator, limit)} do"
            return [f"{heading} let {counter} = !{name} in", *body, f"incr {name} done);"]
        heading = f"(let rec {name} {counter} = if {self.compare(counter, operator, limit)} then begin"
        return [heading, *body, f"{name} ({counter} + 1) end in {name} ({first}));"]

    def over(self, extents: Sequence[str], lines: list[str], is_square: bool = False) -> list[str]:
        """A body that runs the lines once for each x, y and z below the extents, with g counting them in order."""
        names = "xyz"[: len(extents)]
        if len(extents) > 1 and self.chance(0.2):
            launched = [" * ".join(extents)]
            places = [
                f"id0 mod {extents[0]}",
                f"id0 / {extents[0]} mod {extents[1]}",
                f"id0 / {extents[0]} / {extents[1]}",
            ]
            places[0] = self.pick(places[0], f"id0 - id0 / {extents[0]} * {extents[0]}")
        else:
            axes = list(range(len(extents)))
            if self.chance(0.15):
                self.random.shuffle(axes)
            launched = [extents[axes.index(axis)] for axis in range(len(axes))]
            places = [f"id{axis}" for axis in axes]
        rank = "x"
        if len(extents) > 1:
            rank = f"{'y' if len(extents) == 2 else f'(z * {extents[1]} + y)'} * {extents[0]} + x"
        bindings = [f"let {name} = {place} in" for name, place in zip(names, places, strict=False)]
        ids = [f"let id{axis} = {self.global_id(axis)} in" for axis in range(len(launched))]
        body = [*bindings, f"let g = {rank} in", *lines]
        return [*ids, "let t = thread_idx_x in", *self.guarded(self.launch_over(launched, is_square), body)]

    def launch_over(self, extents: Sequence[str], is_square: bool) -> list[str]:
        """Chooses the launch, and returns the tests that a thread must pass to be within the extents."""
        block = [self.pick(16, 32, 64, 64, 128, 48, 7), self.pick(1, 2, 4, 8), self.pick(1, 2)][: len(extents)]
        if len(block) > 1:
            block[:2] = (16, 16) if is_square else (min(block[0], 256 // block[1]), block[1])
        label = f"~block:({', '.join(map(str, block))})"
        if self.chance(0.5):
            self.sizes = f"~threads:({', '.join(extents)}) {self.pick('', label)}"
            return []
        blocks = (f"({extent} + {size - 1}) / {size}" for extent, size in zip(extents, block, strict=True))
        self.sizes = f"~grid:({', '.join(blocks)}) {label}"
        return [self.compare(f"id{axis}", "<", extent) for axis, extent in enumerate(extents)]

    def hashing(self, count: str, lines: list[str]) -> list[str]:
        """Lines that mix values into h, which is then the thread's result."""
        self.output("hashes", "int32", count)
        return ["let h = ref 17l in", *lines, "hashes.(g) <- !h;"]

    def over_row(self, lines: list[str]) -> list[str]:
        """The same as a whole body, for a row of n threads."""
        return self.over(["n"], self.hashing("n", lines))

    def with_short_vector(self, body: str) -> str:
        """Turns one access to `edge`: a copy of its vector, with as much cut off the end as each launch says."""
        names = "|".join(self.vectors)
        access = self.random.choice(list(re.finditer(rf"\b({names})\b", body)))
        original = self.vectors[access[0]]
        self.scalars["cut"] = (0, self.pick(1, 1, 2, 5), self.pick(0, 1, 20, 70, 1000000))
        self.vectors["edge"] = replace(original, length=f"max 0 ({original.length} - cut)", twin_of=None)
        return body[: access.start()] + "edge" + body[access.end() :]

    def program(self, lines: list[str]) -> str:
        body = "\n".join(indent([*lines, "()"]))
        if self.may_fault:
            body = self.with_short_vector(body)
        words = set(re.findall(r"\w+", body))
        vectors = {name: vector for name, vector in self.vectors.items() if name in words}
        passed = [name for name in self.scalars if name in words]
        parameters = [f"({name} : {vector.type} vector)" for name, vector in vectors.items()]
        parameters += [f"({name} : int32)" for name in passed] + list(self.structures)
        launches = [", ".join([str(i), *(str(values[i]) for values in self.scalars.values())]) for i in range(LAUNCHES)]
        text = [
            f'let () = Printf.printf "case {self.seed}\\n%!"',
            *self.definitions,
            f"let%kernel fuzzed {' '.join(parameters)} =",
            body,
            f"let () = [({'); ('.join(launches)})] |> List.iter (fun ({', '.join(['launch', *self.scalars])}) ->",
        ]
        for name, vector in vectors.items():
            alias = f"if launch = 1 then {vector.twin_of} else " if vector.twin_of in vectors else ""
            text.append(f"  let {name} = {alias}{vector.maker} ({vector.length}) in")
        text += [
            *indent(self.changes),
            f"  match fuzzed {self.sizes} {' '.join([*vectors, *passed, *self.structures.values()])} with",
            '  | exception Kernel_fault report -> Printf.printf "fault %S\\n" report',
            "  | () ->",
            *(
                f'    Printf.printf "{name} %x\\n" (digest key_{vector.type} ({vector.shown.format(name)}));'
                for name, vector in vectors.items()
                if vector.shown
            ),
            '    print_endline "ended")',
        ]
        return "\n".join(text) + "\n"
