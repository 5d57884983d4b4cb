"""Random kernels without races, each with the host code that launches it and prints a digest of what it wrote.

A thread writes only its own element of each output. It reads another thread's only between two barriers, and every
element that atomics share gets one commutative operation, so the result is the same in any order.
"""

import math
import random
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum

import element_kinds
import hazards
from expressions import FLOATS, INPUT_LENGTH, INTEGERS, RING_LENGTH, Expressions, Scope, Variable, extreme

SHARED_ATOMICS = ("add", "sub", "min", "max", "and", "or", "xor")
BLOCK_WIDTHS = (1, 2, 3, 5, 7, 8, 13, 16, 17, 31, 32, 33, 48, 64, 65, 96, 100, 128, 256)
LOOP_EXITS = ("break ()", "continue ()")
KINDS = {"int32": "Int32", "int64": "Int64", "float32": "Float32", "float64": "Float64"}
INPUTS = {"int32": "input32", "int64": "input64", "float32": "input_single", "float64": "input_double"}
OUTPUTS = {"int32": "out32", "int64": "out64", "float32": "out_single", "float64": "out_double"}
# Each vector's element type and length. The prelude has make_TYPE and digest_TYPE for each type.
VECTORS = (
    {name: (type, str(INPUT_LENGTH)) for type, name in INPUTS.items()}
    | {name: (type, "threads") for type, name in OUTPUTS.items()}
    | dict.fromkeys(("hashes", "twin", "board"), ("int32", "threads"))
    | {"bytes": ("uint8", "threads"), "cells": ("cell", "threads"), "tags": ("tag", "threads")}
    | {"ramp": ("int32", "(2 * threads + 8)"), "totals32": ("int32", "56"), "totals64": ("int64", "56")}
    | {"sums": ("float32", "8"), "edge": ("int32", "length"), "ring": ("int32", str(RING_LENGTH))}
    | element_kinds.VECTORS
)

PRELUDE = """\
type cell = { mutable small : int32; mutable wide : int64; mutable last : REAL } [@@sarek.type]
type tag = Nothing | One of int32 | Two of REAL * int64 [@@sarek.type]

exception Carried of int32 * int64

let[@sarek.module] compose ((a : int32), b) (c, d) = (a * c, b * c + d)
let[@sarek.module] raise_if c (x : int32) = if c then raise (Carried (x, 7L))
let swap_if c (a, b) = if c then (b, a) else (a, b)
let[@sarek.module] without_nan x = if x = x then x else 1.0
let[@sarek.module] rec count_bits (x : int32) (n : int32) = if x = 0 then n else count_bits (x land (x - 1)) (n + 1)
let[@sarek.module] hash_int32 (x : int32) = x
let[@sarek.module] hash_bool b : int32 = if b then 3 else 5
let[@sarek.module] hash_int64 (x : int64) = Int64.to_int32 (x lxor (x lsr 29))
let[@sarek.module] hash_float32 (x : float32) = Int32.bits_of_float (without_nan x)
let[@sarek.module] hash_float64 (x : float64) = hash_int64 (Int64.bits_of_float (without_nan x))

let scramble i = (i + 1) * 0x2545F4914F6CDD1D lxor (i * i * 40503) asr (i mod 5 * 14)
let real i = float (scramble i mod 2001) /. 64.0
let make_int32 n = Vector.init Int32 n (fun i -> Int32.of_int (scramble i))
let make_int64 n = Vector.init Int64 n (fun i -> Int64.of_int (scramble i))
let make_float32 n = Vector.init Float32 n real
let make_float64 n = Vector.init Float64 n (fun i -> real i /. 3.0)
let make_cell n = Vector.init cell_custom n (fun i -> { small = Int32.of_int i; wide = -5L; last = MAKE i })
let make_tag n =
  Vector.init tag_custom n (fun i -> match i mod 3 with 0 -> Nothing | 1 -> One 7l | _ -> Two (MAKE i, 9L))

let digest key v = Vector.fold_left (fun h x -> (h lxor (h lsr 31)) * 1000003 + key x) 0 v
let key_int32 = Int32.to_int
let key_int64 x = Int64.to_int x + Int64.to_int (Int64.shift_right x 32)
let key_float32 x = if x = x then key_int64 (Int64.bits_of_float x) else 1
let key_float64 = key_float32
let key_cell c = key_int32 c.small + 31 * key_int64 c.wide + 961 * key_REAL c.last
let key_tag = function Nothing -> 1 | One x -> 3 * key_int32 x | Two (x, y) -> 5 * key_REAL x + key_int64 y
"""


def prelude(floats: tuple[str, ...]) -> str:
    real, make = ("float32", "real") if floats else ("int32", "Int32.of_int")
    return PRELUDE.replace("REAL", real).replace("MAKE", make) + element_kinds.PRELUDE


class Together(IntEnum):
    """Which threads are sure to be at a place together."""

    THREAD = 0
    WARP = 1
    BLOCK = 2


@dataclass(frozen=True)
class Exit:
    """A way out of an enclosing statement, which must be taken by as many threads as meet anywhere inside that."""

    text: str
    together: Together


@dataclass(frozen=True)
class Place:
    scope: Scope
    together: Together = Together.BLOCK
    depth: int = 0
    # Shared arrays in use by an enclosing statement, and those among them that atomics are updating.
    taken: tuple[str, ...] = ()
    counters: tuple[tuple[str, str], ...] = ()
    exits: tuple[Exit, ...] = ()

    def inside(self, together: Together, *variables: Variable) -> "Place":
        return replace(
            self, scope=self.scope.adding(*variables), together=min(together, self.together), depth=self.depth + 1
        )

    def with_exits(self, together: Together, *texts: str) -> "Place":
        """Where any thread may take one of them alone, nothing can wait for the others."""
        together = Together.BLOCK if together == self.together == Together.BLOCK else Together.THREAD
        kept = tuple(exit for exit in self.exits if exit.text not in texts)
        return replace(self, together=together, exits=kept + tuple(Exit(text, together) for text in texts))

    def without_loop_exits(self) -> "Place":
        return replace(self, exits=tuple(exit for exit in self.exits if exit.text not in LOOP_EXITS))


def indent(lines: list[str]) -> list[str]:
    return ["  " + line for line in lines]


class Generator:
    def __init__(self, seed: int, floats: tuple[str, ...]) -> None:
        self.seed = seed
        self.random = chance = random.Random(seed)
        self.numbers = INTEGERS + floats
        self.real = "float32" if floats else "int32"
        self.e = Expressions(chance, self.numbers)
        # Statements still to write. A kernel that starts with none is only a hazard, and is launched more often.
        self.budget = chance.choice((0, 0, 0, 1, 2, 4, 8, 14, 24))
        self.names = 0
        self.cooperates = chance.random() < 0.55
        self.block = self.choose_block()
        self.block_size = math.prod(self.block)
        self.grid = [chance.randint(1, 5 if self.block_size > 16 else 23), *chance.choices((1, 1, 1, 2), k=2)]
        self.may_fault = self.budget == 0 or chance.random() < 0.35
        self.launches = 10 if self.budget == 0 else 3 if self.may_fault else 2
        self.has_hazard = False

    def choose_block(self) -> list[int]:
        while True:
            axes = self.random.choice((1, 1, 2, 2, 3))
            block = [self.random.choice(BLOCK_WIDTHS)] + [self.random.choice((1, 2, 3, 4, 5, 8, 16)) for _ in "yz"]
            block[axes:] = [1] * (3 - axes)
            if math.prod(block) <= self.random.choice((256, 256, 1024)):
                return block

    def name(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def block_of(self, place: Place) -> list[str]:
        """Statements, and then a sum of what they bound, so that none of it is dead."""
        lines: list[str] = []
        known = len(place.scope.variables)
        while self.budget > 0 and (not lines or place.depth == 0 or self.random.random() < 0.6):
            self.budget -= 1
            if self.random.random() < 0.35:
                text, variable = self.binding(place)
                lines.append(text)
                place = replace(place, scope=place.scope.adding(variable))
            else:
                lines += self.statement(place)
        hashes = "".join(f" + hash_{v.type} {v.text}" for v in place.scope.variables[known:])
        return [*lines, f"h := !h * 31 + {self.random.randint(1, 99)}{hashes}"]

    def binding(self, place: Place) -> tuple[str, Variable]:
        name, type, roll = self.name(), self.e.any_type(), self.random.random()
        if (
            roll > 0.75
            and self.cooperates
            and place.together >= Together.WARP
            and (value := self.collective(place, type))
        ):
            return f"let {name} : {type} = {value} in", Variable(name, type)
        if roll < 0.4 and self.cooperates and place.together >= Together.WARP and self.block_size % 32 == 0:
            type, value = self.warp_operation(place.scope, type)
            return f"let {name} : {type} = {value} in", Variable(name, type)
        if roll < 0.05:
            type = "bool"
        is_uniform = self.random.random() < 0.25
        value = self.e.of(place.scope.uniform() if is_uniform else place.scope, type)
        if self.random.random() < 0.45:
            return f"let {name} = ref ({value} : {type}) in", Variable(f"!{name}", type, is_mutable=True)
        return f"let {name} : {type} = {value} in", Variable(name, type, is_uniform)

    def collective(self, place: Place, type: str) -> str | None:
        """A reduction or a scan, if the threads that are together here can make one."""
        teams = ["block"] * 2 * (place.together == Together.BLOCK) + ["warp"] * (self.block_size % 32 == 0)
        if not teams:
            return None
        name = f"{self.random.choice(teams)}_{self.random.choice(('reduce', 'scan'))}"
        value = f"({self.e.of(place.scope, type, 2)} : {type})"
        if type == "int32" and self.random.random() < 0.5:
            return f"snd ({name} compose (2 * g + 1, {value}))"
        function = self.random.choice(
            ("( + )", "( + )", extreme("max", type), "(fun a _ -> a)", "(fun a b -> if b > 0 then b else a)")
        )
        return f"{name} {function.replace('> 0', '> 0.0' if type in FLOATS else '> 0')} {value}"

    def warp_operation(self, scope: Scope, type: str) -> tuple[str, str]:
        name = self.random.choice(("shuffle", "shuffle_up", "shuffle_down", "shuffle_xor", "ballot", "vote"))
        if name == "ballot":
            return "int32", f"warp_ballot {self.e.condition(scope)}"
        if name == "vote":
            return "bool", f"warp_vote_{self.random.choice(('all', 'any'))} {self.e.condition(scope)}"
        lane = self.e.below(scope, 40) if self.random.random() < 0.5 else self.random.choice(("1", "2", "5", "16"))
        return type, f"warp_{name} {self.e.of(scope, type, 2)} {lane}"

    def statement(self, place: Place) -> list[str]:
        may_nest = place.depth < 4 and self.budget > 0
        may_wait = self.cooperates and place.together == Together.BLOCK
        forms: dict[Callable[[Place], list[str]], float] = {
            self.assignment: 4,
            self.store: 4,
            self.record: 1.5,
            self.other_kind: 3,
            self.ring_read: 1.5,
            self.atomic: 4 if place.counters else 1.5,
            self.hazard: 3 * (self.may_fault and not self.has_hazard),
            self.printing: 0.3 * (not self.may_fault),
            self.branch: 4 * may_nest,
            self.counted_loop: 2.5 * may_nest,
            self.while_loop: 2.5 * may_nest,
            self.search_loop: 1.5,
            self.exit: 5 * bool(self.possible_exits(place)),
            self.handler: 2 * may_nest,
            self.private_array: 1 * may_nest,
            self.exchange: 5 * may_wait,
            self.shared_counters: 1.5 * may_wait,
        }
        return self.random.choices(list(forms), list(forms.values()))[0](place)

    def assignment(self, place: Place) -> list[str]:
        target = self.random.choice([v for v in place.scope.variables if v.is_mutable][-3:])
        kept = "!h lxor " if target.text == "!h" else ""
        return [f"{target.text[1:]} := {kept}{self.e.of(place.scope, target.type)};"]

    def store(self, place: Place) -> list[str]:
        type = self.e.any_type()
        vector = self.random.choice(("out32", "twin", "bytes")) if type == "int32" else OUTPUTS[type]
        return [f"{vector}.(g) <- {self.random.choice(('', f'{vector}.(g) + '))}{self.e.of(place.scope, type)};"]

    def other_kind(self, place: Place) -> list[str]:
        return [element_kinds.statement(self.random, self.e, place.scope, self.block_size if self.cooperates else None)]

    def ring_read(self, _place: Place) -> list[str]:
        """Strided reads of a vector that wrap round at its end: from thread to thread, or along a loop."""
        if self.random.random() < 0.7:
            return [f"h := !h + ring.({self.e.wrapping(RING_LENGTH)});"]
        name = self.name()
        index = self.e.wrapping(RING_LENGTH, (name,))
        return [f"for {name} = 0 to {self.random.choice(('127', '99 + n land 31'))} do h := !h + ring.({index}) done;"]

    def record(self, place: Place) -> list[str]:
        small, wide, last = (self.e.of(place.scope, type, 2) for type in ("int32", "int64", self.real))
        test = self.e.condition(place.scope, 1)
        forms = (
            f"cells.(g).small <- cells.(g).small + {small};",
            f"cells.(g) <- {{ (cells.(g)) with wide = {wide}; last = {last} }};",
            f"(let c = cells.(g) in cells.(g).wide <- {wide}; h := !h + c.small + hash_int64 c.wide);",
            f"tags.(g) <- (if {test} then Two ({last}, {wide}) else if {small} > 0 then One !h else Nothing);",
            f"(match tags.(g) with Nothing -> tags.(g) <- One {small} | One x when {test} -> h := !h + x"
            f" | Two (x, y) -> h := hash_{self.real} x + hash_int64 y | One _ -> ());",
        )
        return [self.random.choice(forms)]

    def atomic(self, place: Place) -> list[str]:
        scope, type, roll = place.scope, self.random.choice(INTEGERS), self.random.random()
        if place.counters and roll < 0.7:
            array, operation = self.random.choice(place.counters)
            index = self.e.below(scope, min(8, self.block_size))
            return [f"ignore (atomic_{operation} {array} {index} {self.e.of(scope, 'int32', 2)});"]
        if roll < 0.15 and self.real == "float32":
            # Small whole numbers add exactly, in any order.
            return [f"ignore (atomic_add sums {self.e.below(scope, 8)} (float {self.e.below(scope, 2)}));"]
        value = self.e.of(scope, type, 2)
        if roll < 0.4:
            own = OUTPUTS[type]
            call = self.random.choice((f"exch {own} g", f"add {own} g", f"cas {own} g {own}.(g)", f"cas {own} g 0"))
            return [f"(let old = atomic_{call} {value} in h := !h + hash_{type} old);"]
        row = self.random.randrange(len(SHARED_ATOMICS))
        return [
            f"ignore (atomic_{SHARED_ATOMICS[row]} totals{type[3:]} ({8 * row} + {self.e.below(scope, 8)}) {value});"
        ]

    def hazard(self, _place: Place) -> list[str]:
        self.has_hazard = True
        return [hazards.statement(self.random)]

    def printing(self, place: Place) -> list[str]:
        return [f'(if g mod 211 = 3 then Printf.printf "%d: %d\\n" g {self.e.of(place.scope, "int32", 1)});']

    def control(self, place: Place) -> tuple[Scope, Together]:
        """Where a branch or loop takes its operands from, and who then stays together."""
        if self.random.random() < (0.5 if self.cooperates and place.together == Together.BLOCK else 0.2):
            return place.scope.uniform(), Together.BLOCK
        return place.scope, Together.THREAD

    def branch(self, place: Place) -> list[str]:
        scope, together = self.control(place)
        test = self.e.condition(scope)
        if self.block[0] % 32 == 0 and self.random.random() < 0.3:
            test, together = self.random.choice(("thread_idx_x < 32", "thread_idx_x / 32 = 1")), Together.WARP
        elif together == Together.THREAD and self.random.random() < 0.25:
            test = f"{self.random.choice(('g', 't', 'thread_idx_x'))} < {self.random.randint(0, self.block_size)}"
        lines = [f"if {test} then begin", *indent(self.block_of(place.inside(together)))]
        if self.random.random() < 0.5:
            lines += ["end else begin", *indent(self.block_of(place.inside(together)))]
        return [*lines, "end;"]

    @staticmethod
    def possible_exits(place: Place) -> list[Exit]:
        is_whole_block = place.together == Together.BLOCK
        return [exit for exit in place.exits if exit.together == Together.THREAD or is_whole_block]

    def exit(self, place: Place) -> list[str]:
        exit = self.random.choice(self.possible_exits(place)[-4:])
        scope = place.scope if exit.together == Together.THREAD else place.scope.uniform()
        test, value = self.e.condition(scope), self.e.of(scope, "int32", 1)
        if exit.text == "Carried":
            return [self.random.choice((f"raise_if {test} {value};", f"if {test} then raise (Carried ({value}, 9L));"))]
        leave = "(hashes.(g) <- !h; return ())" if exit.text == "return ()" else exit.text
        return [self.random.choice((f"if {test} then {leave};", f"h := (if {test} then {leave} else {value}) + !h;"))]

    def handler(self, place: Place) -> list[str]:
        scope, together = self.control(place)
        inner = place.inside(together).with_exits(together, "raise Exit", "Carried")
        body = [*self.exit(inner), *self.block_of(inner)]
        caught = self.block_of(place.inside(inner.together))
        first = self.random.choice(("", f"exception Carried (x, _) when {self.e.condition(scope, 1)} -> h := x | "))
        cases = "exception Carried (x, y) -> h := !h + x + hash_int64 y | exception Exit ->"
        if self.random.random() < 0.5:
            return ["(match", *indent(body), f"with () -> incr h | {first}{cases}", *indent(caught), ");"]
        return ["(try", *indent(body), f"with {first}{cases}".replace("exception ", ""), *indent(caught), ");"]

    def loop_body(self, place: Place, together: Together, counter: Variable) -> list[str]:
        inner = place.inside(together, counter).without_loop_exits()
        if self.random.random() < 0.5:
            return self.block_of(inner)
        inner = inner.with_exits(together, *LOOP_EXITS)
        lines = [*(self.exit(inner) if self.random.random() < 0.5 else []), *self.block_of(inner)]
        return [*lines[:-1], lines[-1] + ";", *self.exit(inner), "incr h"]

    def counted_loop(self, place: Place) -> list[str]:
        scope, together = self.control(place)
        name, turns = self.name(), self.e.below(scope, self.random.choice((2, 4, 5)))
        bounds = self.random.choice(
            (
                f"1 to {turns}",
                f"{turns} to 3",
                f"{turns} downto 1",
                f"0 to {self.random.choice((0, 1, 2, 3, 3, 10))}",
                f"2147483647l - {turns} to 2147483647l",
                f"(-2147483648l) + {turns} downto (-2147483648l)",
            )
        )
        body = self.loop_body(place, together, Variable(name, "int32", together == Together.BLOCK))
        return [f"for {name} = {bounds} do", *indent(body), "done;"]

    def while_loop(self, place: Place) -> list[str]:
        scope, together = self.control(place)
        name = self.name()
        fuel = Variable(f"!{name}", "int32", together == Together.BLOCK)
        test = self.random.choice(("", f" && {self.e.condition(scope.adding(fuel))}"))
        return [
            f"let {name} = ref {self.e.below(scope, self.random.choice((3, 4, 6)))} in",
            f"while !{name} > 0{test} do",
            *indent([f"decr {name};", *self.loop_body(place, together, fuel)]),
            "done;",
        ]

    def search_loop(self, place: Place) -> list[str]:
        """Threads leave a loop at different times, and then use the element that they last looked at."""
        at, seen = self.name(), self.name()
        name, type, length = self.random.choice(place.scope.tables)
        element = f"{name}.((!{at} + {self.random.choice(('0', 't'))}) mod {length})"
        last = self.e.below(place.scope, 7, 1)

        def goes_on(value: str) -> str:
            return f"!{at} < {last} && (hash_{type} {value} + g) land 3 <> 0"

        forms = (
            f"let {seen} = ref {element} in while ({seen} := {element}; {goes_on(f'!{seen}')}) do incr {at} done;"
            f" h := !h + hash_{type} !{seen}",
            f"while (let {seen} = {element} in {goes_on(seen)}) do incr {at} done; h := !h + hash_{type} {element}",
            f"let {seen} = ref {element} in for _ = 0 to {last} do incr {at}; {seen} := {element} done;"
            f" h := !h + hash_{type} !{seen}",
            f"let rec find k = {at} := k; let {seen} = {element} in if {goes_on(seen)} then find (k + 1) else {seen} in"
            f" let found = find 0 in h := !h + hash_{type} found",
        )
        return [f"(let {at} = ref 0 in {self.random.choice(forms)});"]

    def with_table(self, place: Place, name: str, type: str, length: int) -> Place:
        inner = place.inside(place.together)
        return replace(inner, scope=replace(inner.scope, tables=(*inner.scope.tables, (name, type, length))))

    def private_array(self, place: Place) -> list[str]:
        name, type, length = self.name(), self.e.any_type(), self.random.choice((1, 3, 4, 8, 19))
        inner = self.with_table(place, name, type, length)
        stores = [
            f"if {self.e.condition(place.scope, 1)} then"
            f" {name}.({self.e.below(place.scope, length)}) <- ({self.e.of(inner.scope, type, 2)} : {type});"
            for _ in range(self.random.randint(1, 3))
        ]
        read = f"h := !h + hash_{type} {name}.({self.e.below(place.scope, length)});"
        body = [f"let {name} = create_array {length} Local in", *stores, read, *self.block_of(inner)]
        return ["begin", *indent(body), "end;"]

    def between_barriers(self, first: str, inner: Place, body: list[str]) -> list[str]:
        inner = replace(inner, exits=())  # one would skip the second barrier, and so race with the next use
        return [first, "barrier ();", "begin", *indent(body + self.block_of(inner)), "end;", "barrier ();"]

    def exchange(self, place: Place) -> list[str]:
        """Each thread publishes a value, in shared memory or in its block's part of a vector, for the others."""
        type = self.e.any_type()
        array = "board" if type == "int32" and self.random.random() < 0.3 else f"shared_{type}"
        if array in place.taken:
            return ["barrier ();"]
        base = "g - t + " if array == "board" else ""
        inner = place.inside(place.together) if base else self.with_table(place, array, type, self.block_size)
        neighbour = self.random.choice((f"(t + 1) mod {self.block_size}", f"{self.block_size - 1} - t", "0"))
        return self.between_barriers(
            f"{array}.({base}t) <- {self.e.of(place.scope, type)};",
            replace(inner, taken=(*place.taken, array)),
            [f"h := !h + hash_{type} {array}.({base}{neighbour});"],
        )

    def shared_counters(self, place: Place) -> list[str]:
        if "counters" in place.taken:
            return ["barrier ();"]
        counter = ("counters", self.random.choice(SHARED_ATOMICS))
        inner = replace(place.inside(place.together), taken=(*place.taken, "counters"), counters=(counter,))
        lines = self.between_barriers("counters.(t) <- g * 77;", inner, self.atomic(inner))
        return [*lines, "h := !h + counters.(t);"]

    def outermost_scope(self) -> Scope:
        uniform = ("n", "m", "block_idx_x", "block_idx_y", "grid_dim_x", "block_dim_x")
        varying = ("ramp.(g + 3)", "ramp.(2 * g)", "out32.(g)", "bytes.(g)", "thread_idx_y", "global_idx_z")
        variables = [Variable(name, "int32", is_uniform=True) for name in uniform]
        variables += [Variable(name, "int32") for name in (*self.random.sample(varying, 2), "global_idx_x", "t", "g")]
        variables += [Variable(f"{INPUTS[type]}.(g land 63)", type) for type in self.numbers]
        variables.append(Variable("!h", "int32", is_mutable=True))
        return Scope(tuple(variables), tuple((INPUTS[type], type, INPUT_LENGTH) for type in self.numbers))

    def kernel_body(self) -> list[str]:
        place = Place(self.outermost_scope())
        if self.random.random() < 0.3:
            place = place.with_exits(Together.BLOCK if self.cooperates else Together.THREAD, "return ()")
        body = self.block_of(place)
        body[-1] += ";"
        if self.may_fault and not self.has_hazard:
            body += self.hazard(place)
        text = " ".join(body)
        arrays = {f"shared_{type}": type for type in self.numbers} | {"counters": "int32"}
        width, height, _ = self.block
        shared = [
            f"let%shared {name} = Array.create {KINDS[type]} {self.block_size} in"
            for name, type in arrays.items()
            if name in text
        ]
        if self.cooperates:
            block = "(block_idx_z * grid_dim_y + block_idx_y) * grid_dim_x + block_idx_x"
            position = f"({block}) * {self.block_size} + t"
        else:
            position = "(global_idx_z * get_global_size 1 + global_idx_y) * get_global_size 0 + global_idx_x"
        is_flat = self.block[1:] + self.grid[1:] == [1] * 4
        rank = "thread_idx_x" if is_flat else f"(thread_idx_z * {height} + thread_idx_y) * {width} + thread_idx_x"
        start = [f"let t = {rank} in", f"let g = {'global_idx_x' if is_flat else position} in", "let h = ref 17l in"]
        return [*shared, *start, *body, "hashes.(g) <- !h"]

    def sizes(self) -> tuple[str, int]:
        """The labels of a launch, and its number of threads."""
        extents = [blocks * threads for blocks, threads in zip(self.grid, self.block, strict=True)]
        if self.cooperates or self.random.random() < 0.5:
            return f"~grid:{tuple(self.grid)} ~block:{tuple(self.block)}", math.prod(extents)
        extents = [self.random.randint((extent + 1) // 2, extent) for extent in extents]
        block = self.random.choice(("", f" ~block:{tuple(self.block)}"))
        return f"~threads:{tuple(extents)}{block}", math.prod(extents)

    def case(self) -> str:
        body = self.kernel_body()
        words = set(re.findall(r"\w+", " ".join(body)))
        vectors = {name: vector for name, vector in VECTORS.items() if name in words}
        sizes, threads = self.sizes()
        made = {name: f"make_{type} {length}" for name, (type, length) in vectors.items()}
        if "sums" in made:
            made["sums"] = "Vector.create Float32 8"
        if "twin" in made and "out32" in made:
            made["twin"] = f"if is_aliased then out32 else {made['twin']}"
        written = [name for name in vectors if name not in (*INPUTS.values(), "ramp", "ring")]
        parameters = " ".join(f"({name} : {type} vector)" for name, (type, _) in vectors.items())
        launches = hazards.arguments(self.random, threads, self.launches)
        listed = [f"({length}, {n}, {m}, {str(i == 1).lower()})" for i, (length, n, m) in enumerate(launches)]
        lines = [
            f'let () = Printf.printf "case {self.seed}\\n%!"',
            f"let%kernel fuzzed {parameters} (n : int32) (m : int32) =",
            *indent(body),
            f"let () = [{'; '.join(listed)}] |> List.iter (fun (length, n, m, is_aliased) ->",
            f"  let threads = {threads} in",
            *(f"  let {name} = {maker} in" for name, maker in made.items()),
            f"  match fuzzed {sizes} {' '.join(vectors)} n m with",
            '  | exception Kernel_fault report -> Printf.printf "fault %S\\n" report',
            "  | () ->",
            *(f'    Printf.printf "{name} %x\\n" (digest key_{vectors[name][0]} {name});' for name in written),
            '    print_endline "ended")',
        ]
        return "\n".join(lines) + "\n"


def case(seed: int, floats: tuple[str, ...]) -> str:
    """Code that follows the prelude. It prints "case SEED", and then a fault or digests for each launch."""
    return Generator(seed, floats).case()
