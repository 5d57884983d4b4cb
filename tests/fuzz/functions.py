"""Random functions from int to int that both the host and a kernel can run.

They are made of what the two could disagree about: refs that are passed, captured, stored and chosen, mutable records
under several names, closures, labels, partial applications and exceptions, with effects in every kind of operand. Each
effect also changes the function's result, so any other order of evaluation shows. Numbers stay far below 2^31.
"""

import random
import re
from dataclasses import dataclass

PRELUDE = """\
type point = { mutable x : int; mutable y : int; tag : int }
type frame = { mutable corner : point; size : int }
type counter = { count : int ref; step : int }
type choice = Nothing | One of int ref | Two of int * int
exception Number of int
exception Held of int ref * int
exception Place of point
let small n = n land 1023
let bump r by = r := small (!r + by)
let swap a b = let t = !a in a := !b; b := t
let pick c a b = if c then a else b
let twice f x = f (f x)
let rec drain r n = if n > 0 then (bump r n; drain r (n - 1))
let rec rotate a b c n = if n > 0 then (bump a n; rotate b c a (n - 1)) else !a
let[@sarek.inline 3] rec nest r n =
  if n = 0 then !r else (let own = ref n in bump r 1; let below = nest own (n - 1) in small (below + 3 * !own + !r))
let moved p by = { p with x = small (p.x + by) }
let rec until_exit f k = if k < 3 then (f k; until_exit f (k + 1))
let finally f last = match f () with x -> last (); x | exception e -> last (); raise e
let ( let* ) value f = f value
let scale = ref 3
let origin = { x = 5; y = 6; tag = 7 }
"""

# Local, since they use the function's own trace.
LOCAL_HELPERS = """\
  let trace = ref 0 in
  let note k = trace := (!trace * 7 + k) land 65535; k in
  let mix a b c = small (a + 3 * b + 5 * c) in
  let named ~a ?(b = note 1) ~c d = small (a + 3 * b + 5 * c + 7 * d) in
  let staged ~a = ignore (note a); fun ~b c -> ignore (note b); fun ~d -> small (a + 3 * b + 5 * c + 7 * d) in
  let curried a = ignore (note a); fun b -> ignore (note b); fun c -> small (a + 3 * b + 5 * c) in
  let defaulted ?(a = note 2) b = fun c -> small (a + 3 * b + 5 * c) in
"""

# For each type, the forms of its expressions. <type> is a part, <type name> is a name of that type, and
# <stem:type> declares a name for what follows.
FORMS = {
    "int": [
        "note <int>",
        "note <int>",
        "small (<int> + <int>)",
        "small (<int> - <int>)",
        "small (<int> * <int>)",
        "<int> lxor <int>",
        "<int> / (1 + <int>)",
        "min <int> <int>",
        "small (compare <int> <int>)",
        "small (int_of_float (float <int> *. float <int> +. float <int>))",
        "small (int_of_float (float <int> -. float <int> *. float <int>))",
        "!<ref>",
        "!<ref>",
        "<ref>.contents",
        "!(!<holder>)",
        "<point>.x",
        "<point>.y",
        "<frame>.corner.x",
        "(!<point_ref>).y",
        "<counter>.step",
        "snd <pair>",
        "<function> <int>",
        "<function> <int>",
        "twice <function> <int>",
        "<int> |> <function>",
        "<function> @@ <int>",
        "<int> |> mix <int> <int>",
        "mix <int> <int> @@ <int>",
        "let pipe = ( |> ) in pipe <int> <function>",
        "mix <int> <int> <int>",
        "(mix <int>) <int> <int>",
        "curried <int> <int> <int>",
        "(curried <int> <int>) <int>",
        "(pick <bool> mix curried) <int> <int> <int>",
        "pick <bool> mix curried <int> <int> <int>",
        "named <int> ~c:<int> ~a:<int>",
        "named ~b:<int> ~c:<int> <int> ~a:<int>",
        "named <int> <int> <int>",
        "staged ~d:<int> <int> ~a:<int> ~b:<int>",
        "staged <int> <int> <int> <int>",
        "(staged ~d:<int> ~a:<int>) <int> ~b:<int>",
        "let waiting = staged ~d:<int> ~b:<int> in <unit>; waiting <int> ~a:<int>",
        "let waiting = staged <int> in let next = waiting ~a:<int> in <unit>; next ~d:<int> ~b:<int>",
        "let waiting = named ~c:<int> in <unit>; waiting <int> ~a:<int>",
        "rotate <ref> <ref> <ref> (<int> land 3)",
        "nest <ref> (<int> land 3)",
        "match <int>, <int> with 0, _ -> <int> | <a:int>, <b:int> -> <int>",
        "match (<ref>, <int>, <int> : int ref * int * int) with <r:ref>, <a:int>, _ -> <int>",
        "match Two (<int>, <int>) with Two (<a:int>, <b:int>) -> <int> | _ -> 0",
        "match <choice> with Nothing -> <int> | One _ when <bool> -> <int> | Two _ -> <int> | One <r:ref> -> <int>",
        "match <point> with { x = 0; _ } -> <int> | { y = <a:int>; _ } -> <int>",
        "let* <a:int> = note 3 in <int>",
        "try <raise>; <int> with Exit | Not_found -> <int>",
        "try <int> + (<raise>; 1) land <int> land 1 |> small with Number <a:int> -> <int>",
        "try <raise>; <raise>; <int> with Number _ when <bool> -> 7 | Held (<r:ref>, _) -> <int>",
        "try <raise>; <int> with Place <p:point> -> <int>",
        "match <raise>; <int> with 0 | exception Exit -> <int> | exception Number 1 -> 2 | <a:int> -> <int>",
        "finally (fun () -> <raise>; <int>) (fun () -> <unit>)",
        "let exception Own of int in try if <bool> then raise (Own <int>); <int> with Own <a:int> -> <int>",
    ],
    "bool": [
        "<int> > <int>",
        "<int> land 1 = 0",
        "<int> land 2 = 0",
        "<bool> && <bool>",
        "<bool> || <bool>",
        "(<int>, <int>) <= (<int>, <int>)",
        "<point> = <point>",
    ],
    "unit": [
        "<ref> := <int>",
        "<ref> := <int>",
        "<ref>.contents <- <int>",
        "bump <ref> <int>",
        "bump <ref> <int>",
        "swap <ref> <ref>",
        "let r = <ref> in incr r; r := small !r",
        "let r = <ref> in (pick <bool> incr decr) r; r := small !r",
        "drain <ref> (<int> land 3)",
        "<holder> := <ref>",
        "<point name>.x <- <int>",
        "<point name>.y <- <int>",
        "<frame name>.corner <- <point>",
        "<frame name>.corner.x <- <int>",
        "<point_ref> := <point>",
        "(!<point_ref>).y <- <int>",
        "ignore <int>",
        "if <bool> then <unit>",
        "for _ = <int> land 1 to <int> land 3 do <unit> done",
        "for <k:int> = 2 downto 1 do <unit>; <unit> done",
        "let left = ref 3 in while decr left; !left > 0 && <bool> do <unit> done",
        "let first = <int> land 3 in try for <k:int> = first to 12 do <raise>; <unit> done with _ -> ()",
        "for <k:int> = 1 to 3 do try <raise>; <unit> with Exit -> () | Number _ -> ignore (note 5) done",
        "let left = ref 3 in try while decr left; <raise>; !left > 0 do <unit> done with Exit | Place _ -> <unit>",
        "try until_exit (fun <k:int> -> <unit>; <raise>) 0 with e -> if !trace land 1 = 0 then raise e",
    ],
    "raise": ["if <bool> then raise <exception>"],
    "exception": ["Exit", "Exit", "Not_found", "Number <int>", "Number <int>", "Held (<ref>, <int>)", "Place <point>"],
    "ref": [
        "ref <int>",
        "pick <bool> <ref> <ref>",
        "fst <pair>",
        "<counter>.count",
        "!<holder>",
        "match <choice> with One r -> r | _ -> <ref>",
        "match <bool>, <ref>, <ref> with true, r, _ | false, _, r -> r",
    ],
    "holder": ["ref <ref>"],
    "pair": ["(<ref>, <int>)"],
    "counter": ["{ step = <int>; count = <ref> }", "{ <counter> with step = <int> }"],
    "choice": ["Nothing", "One <ref>", "One <ref>", "Two (<int>, <int>)"],
    "point": [
        "{ y = <int>; tag = <int>; x = <int> }",
        "{ <point> with tag = <int>; y = <int> }",
        "moved <point> <int>",
        "moved origin !scale",
        "<frame>.corner",
        "!<point_ref>",
    ],
    "frame": ["{ corner = <point>; size = <int> }"],
    "point_ref": ["ref <point>"],
    "function": [
        "fun <a:int> -> <int>",
        "fun <a:int> -> <unit>; <int>",
        "let <r:ref> = ref (note 4) in fun <a:int> -> <unit>; <int>",
        "let add r by = bump r by; !r in add <ref>",
        "mix <int> <int>",
        "curried <int> <int>",
        "named ~c:<int> ~a:<int> ?b:None",
        "staged ~d:<int> ~b:<int> ~a:<int>",
        "defaulted <int>",
    ],
}

# In a kernel's own text, a ref that is only compared is used as a number, and so is read where it is named.
REF_COMPARISONS = ["<ref> = <ref>", "<pair> > <pair>", "<choice> >= <choice>"]

# Those that any type has. <same> is that type.
GENERAL_FORMS = [
    "if <bool> then <same> else <same>",
    "<unit>; <same>",
    "<unit>; <same>",
    "<let> <same>",
    "<let> <same>",
]

# Where no more depth is left and no name has the type.
SMALLEST = {
    "bool": "<int> land 1 = 0",
    "unit": "bump <ref> <int>",
    "ref": "ref <int>",
    "point": "{ x = <int>; y = <int>; tag = 0 }",
    "function": "mix 1 <int>",
    "raise": "if <int> land 3 = 1 then raise <exception>",
    "exception": "pick <bool> Exit (Number <int>)",
}
HOLE = re.compile(r"<([a-z_]+(?::[a-z]+| name)?)>")
NAMED_TYPES = ["int", "ref", "ref", "pair", "counter", "choice", "holder", "point", "frame", "point_ref", "function"]


@dataclass(frozen=True)
class Name:
    text: str
    type: str


class Generator:
    def __init__(self, seed: int, compares_refs: bool) -> None:
        self.forms = FORMS | {"bool": FORMS["bool"] + REF_COMPARISONS} if compares_refs else FORMS
        self.random = random.Random(seed)
        self.name_count = 0

    def new_name(self, stem: str, type: str) -> Name:
        self.name_count += 1
        return Name(f"{stem}{self.name_count}", type)

    def definition(self, scope: list[Name], depth: int) -> str:
        """A `let ... in` of one name or two, which it adds to the scope."""
        names = [self.new_name("v", self.random.choice(NAMED_TYPES)) for _ in range(self.random.choice([1, 1, 2]))]
        texts = [name.text for name in names]
        values = [self.expression(name.type, scope, depth) for name in names]
        scope.extend(names)
        if self.random.random() < 0.5:
            return f"let {', '.join(texts)} = {', '.join(values)} in"
        return "let " + " and ".join(f"{text} = {value}" for text, value in zip(texts, values, strict=True)) + " in"

    def part(self, hole: str, own_type: str, scope: list[Name], depth: int) -> str:
        if hole == "let":
            return self.definition(scope, depth)
        if ":" in hole:
            scope.append(self.new_name(*hole.split(":")))
            return scope[-1].text
        if hole.endswith(" name"):
            return self.random.choice([name.text for name in scope if name.type == hole.split()[0]])
        return self.expression(own_type if hole == "same" else hole, scope, depth)

    def expression(self, type: str, scope: list[Name], depth: int) -> str:
        names = [name.text for name in scope if name.type == type]
        if type == "int" and depth <= 0 and self.random.random() < 0.5:
            return self.random.choice(["{}", "(note {})"]).format(self.random.randrange(10))
        if names and (depth <= 0 or self.random.random() < (0.1 if type == "int" else 0.5)):
            return self.random.choice(names)
        if depth <= 0:
            form = SMALLEST.get(type, FORMS[type][0])
        else:
            form = self.random.choice(GENERAL_FORMS if self.random.random() < 0.2 else self.forms[type])
        inner = list(scope)
        return "(" + HOLE.sub(lambda hole: self.part(hole[1], type, inner, depth - 1), form) + ")"

    def function(self, name: str) -> str:
        scope = [Name("i", "int"), Name("r0", "ref"), Name("s0", "ref"), Name("p0", "point"), Name("f0", "frame")]
        lines = [
            "let r0 = ref i and s0 = ref 2 and p0 = { x = i; y = 1; tag = 2 } in",
            "let f0 = { corner = { x = 3; y = i; tag = 4 }; size = 5 } in",
        ]
        for _ in range(self.random.randint(2, 6)):
            is_statement = self.random.random() < 0.6
            depth = self.random.randint(1, 3)
            lines.append(self.expression("unit", scope, depth) + ";" if is_statement else self.definition(scope, depth))
        lines.append(f"let result = {self.expression('int', scope, 3)} in")
        # The result shows every ref, and some of the records.
        lines.extend(f"ignore (note !{name.text});" for name in scope if name.type == "ref")
        lines.extend(
            f"ignore (note {name.text}.x, note {name.text}.y);"
            for name in scope
            if name.type == "point" and self.random.random() < 0.5
        )
        lines = ["try", *lines, "1024 * !trace + result", "with Number n -> -1024 * !trace - n | _ -> -1024 * !trace"]
        return f"let {name} i =\n{LOCAL_HELPERS}" + "".join(f"  {line}\n" for line in lines)


def function(seed: int, name: str, compares_refs: bool) -> str:
    return Generator(seed, compares_refs).function(name)
