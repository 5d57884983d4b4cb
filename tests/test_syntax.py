"""What the parser says of OCaml that it leaves out, of the usual slips, and of text that is very deep or very long."""

import pytest

REFUSED = [
    ("let o = object method m = 1 end", "objects"),
    ("let f o = o#size", "objects"),
    ("let f (o : < size : int >) = 1", "objects"),
    ("class point = object end", "classes"),
    ("let p = new point", "classes"),
    ("let f x = (x :> t)", "coercions"),
    ("type _ t = Int : int -> int t", "GADTs"),
    ("let rec eval : type a. a t -> a = fun x -> x", "GADTs"),
    ("module type S = sig module type T end", "abstract module types"),
    ("let f (x : [< `A of int & bool ]) = x", "conjunctions of types"),
    ("let f x = (x : [ `A ] :> [ `A | `B ])", "coercions"),
    ("type _ Effect.t += Yield : unit Effect.t", "effects"),
    ("let f g = match g () with x -> x | effect Yield, k -> 0", "effects"),
    ("type t = { id : 'a. 'a -> 'a }", "polymorphic record fields"),
    ("let m = (module M : S)", "first-class modules"),
    ("let f (module M : S) = 1", "first-class modules"),
    ("module rec A : S = struct end", "recursive modules"),
    ('external sine : float -> float = "sin"', "external declarations"),
    ("type t = ..", "extensible variants"),
    ("type 'a t = 'a list constraint 'a = int", "type constraints"),
    ("exception Bad of { line : int }", "inline records in exceptions"),
    ("let f (lazy x) = x", "lazy patterns"),
    ("let f M.(x) = x", "local opens in patterns"),
    ("let ( .%() ) a i = a.(i)", "indexing operators"),
    ("let f a = a.{0}", "bigarrays"),
    ("let n = 1n", "nativeint"),
    ("let%lwt x = 1 in x", "`%lwt`"),
    ('let e = [%expr "x"]', "`%expr`"),
    ("let f x = match%lwt x with _ -> 1", "`%lwt`"),
]

# The text, the line that is blamed, and a part of the report.
SLIPS = [
    ("let x = (1 + 2", 1, "this `(` needs its `)`"),
    ("let x = [1; 2\nlet y = 3", 2, "this `[` needs its `]`"),
    ("let x = (1 + 2))", 1, "this `)` has no `(`"),
    ("let x = 1 +", 1, "expected an expression after this"),
    ("let f x =\n  let y = x + 1\n  y * 2\n\nlet z = 1", 2, "this `let` needs its `in`"),
    ("let f x =\n  let y = 1\n  let z = 2 in\n  y + z", 2, "this `let` needs its `in`"),
    ("let x = 1;;\nin x", 2, "with no `;;` before it"),
    ("print_int 1 in ()", 1, "this `in` has no `let`"),
    ("let f x = if x > 0 1 else 2", 1, "this `if` needs its `then`"),
    ("let f x =\n  if x then print_int 1; print_int 2\n  else ()", 3, "between `begin` and `end`"),
    ("let () = for i = 0 to 9 do print_int i", 1, "this `do` needs its `done`"),
    ("let () = for i in range(9) do () done", 1, "for i = 0 to n - 1 do"),
    ("let () = while true print_int 1 done", 1, "this `while` needs its `do`"),
    ("let f x = match x\n  | 0 -> 1", 2, "this `match` needs its `with`"),
    ("let f x = match x with 0 = 1", 1, "an arrow comes before the result"),
    ("let f = fun x => x", 1, "the arrow is written `->`"),
    ("let x == 1", 1, "a single `=`"),
    ("let x := 1", 1, "let x = ref"),
    ("let r = ref 0\nlet () = r <- 1", 2, "set a reference with `x := e`"),
    ("let f a = a[0] <- 1", 1, "a.(0) <- ..."),
    ("let f a =\n  a.(0) <- 1\n  a.(1) <- 2", 2, "expected `;` after this"),
    ("let f () =\n  print_int 1\n  for i = 1 to 2 do () done", 3, "may be missing before this"),
    ("let val = 1", 1, "`val` is a keyword"),
    ("let f from to = 1", 1, "`to` is a keyword"),
    ("let p = { x = 1, y = 2 }\nlet q = { x : 1 }", 2, "expected a type"),
    ("let f x = { print_int x; x + 1 }", 1, "braces hold a record"),
    ("type t = leaf | node", 1, "must start with a capital letter"),
    ("val x : int", 1, "`val` belongs in a signature"),
    ("module F (X) = struct end", 1, "needs a signature"),
    ("module type S = sig let x = 1 end", 1, "val size : int"),
    ("module type S = struct end", 1, "`sig ... end`"),
    ("type T = A", 1, "starts with a small letter"),
    ("type t = F of int -> int", 1, "needs brackets"),
    ("let t = Node 1 2", 1, "`Node` is given more than one argument"),
    ("let f = function Node l r -> l", 1, "arguments go in brackets"),
    ("let f = function 1 .. 9 -> 0", 1, "only characters can form a range"),
    ("let f = function Float.pi -> 0", 1, "a pattern cannot name a value"),
    ("let f ~(x = 1) = x", 1, "only an optional parameter has a default"),
    ("let%kernel rec k x = k x", 1, "a kernel cannot be recursive"),
    ("let x = 1\n(* open (* and nested *)\nlet y = 2", 2, "this comment is never closed"),
    ('(* 5" wide *)\nlet x = 1', 1, "double quotes must be paired"),
    ("let product = List.fold_left (*) 1", 1, "needs spaces"),
    ('let s = "open\nlet y = 2', 1, "this string is never closed"),
    ("let s = 'text'", 1, "text goes in double quotes"),
    ("let s = \u201ctext\u201d", 1, "straight quotes"),
    ("let x =\u00a01", 1, "no-break space"),
    ("let c = '\\q'", 1, "the escapes are"),
    ('let s = "\\300"', 1, "from 0 to 255"),
    ("let x = .5", 1, "a digit before its point"),
    ("let x = 1.0f", 1, "cannot end in `f`"),
    ("let x = 9223372036854775807", 1, "the suffix `L` makes an int64"),
    ("let x = 3000000000l", 1, "does not fit in an int32"),
    ("// a comment\nlet x = 1", 1, "comments are written (* like this *)"),
    ("# a comment\nlet x = 1", 1, "comments are written (* like this *)"),
    ("def f(x):\n    return x", 1, "let f x y"),
]

DEPTH = 200_000
TOO_DEEP = {
    "brackets": "(" * DEPTH + "1" + ")" * DEPTH,
    "lists": "[" * DEPTH + "]" * DEPTH,
    "records": "let r = " + "{ x = " * DEPTH,
    "sum": "1" + " + 1" * DEPTH,
    "conses": "1 :: " * DEPTH + "[]",
    "arguments": "succ" + " 1" * DEPTH,
    "fields": "r" + ".x" * DEPTH,
    "prefixes": "! " * DEPTH + "r",
    "lets": "let x = 1 in " * DEPTH + "x",
    "local opens": "List.(" * DEPTH,
    "pattern": "let " + "(" * DEPTH,
    "list pattern": "let [" + "_; " * DEPTH + "] = []",
    "type": "type t = int" + " list" * DEPTH,
    "arrows": "type t = int" + " -> int" * DEPTH,
    "modules": "module M = struct " * DEPTH,
    "signatures": "module type S = " + "sig module M : " * DEPTH,
    "functors": "module F " + "(X : S) " * DEPTH,
    "applications": "module M = " + "F (" * DEPTH,
    "rows": "type t = " + "[ `A of " * DEPTH,
    "attributes": "let x = 1 " + "[@sarek.inline 1 " * DEPTH,
}


@pytest.mark.parametrize(("code", "feature"), REFUSED)
def test_a_missing_feature_is_refused_by_name(isarek, code, feature):
    heading = isarek.error(code).splitlines()[0]
    assert feature in heading
    assert "not supported" in heading


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("open Effect.Deep", "effects are"),
        ("Domain.spawn", "domains are"),
        ("Obj.magic 1", "Obj is"),
        ("Marshal.to_string", "Marshal is"),
    ],
)
def test_a_module_of_a_missing_feature_names_it(isarek, code, advice):
    assert f"{advice} not supported" in isarek.error(code)


@pytest.mark.parametrize(("code", "line", "advice"), SLIPS)
def test_a_slip_is_placed_and_explained(isarek, code, line, advice):
    report = isarek.error(code)
    assert report.startswith("Syntax error")
    assert f"line {line}," in report
    assert advice in report


@pytest.mark.parametrize("shape", TOO_DEEP)
def test_deep_nesting_meets_the_limit(isarek, shape):
    assert "nested too deeply: the limit is 2000 levels" in isarek.error(TOO_DEEP[shape])


def test_nesting_just_inside_the_limit_runs(isarek):
    lets = "let x = 0 in " + "let x = x + 1 in " * 1900 + "print_int x"
    total = "print_int (0" + " + 1" * 1900 + ")"
    assert isarek.output(f"let () = {lets}\nlet () = {total}") == "19001900"


def test_flat_text_may_be_long(isarek):
    code = (
        "let count = ref 0\n"
        + "let () = incr count\n" * 5000
        + f"let () = {'incr count; ' * 20_000}()\n"
        + f"let () = count := !count + List.length [{'1; ' * 100_000}] + Array.length [|{'1.5; ' * 100_000}|]\n"
        + f"let f = function {' | '.join(f'{n} -> {-n}' for n in range(5000))} | _ -> 0\n"
        + "let () = print_int (!count + f 4999)"
    )
    assert isarek.output(code) == str(225_000 - 4999)


def test_a_long_path_is_blamed_on_its_first_unknown_module(isarek):
    assert "unbound module Stdlib.Lost\n" in isarek.error("Stdlib." + "Lost." * 1_000_000 + "x")


def test_an_element_type_that_grows_past_the_limit_is_refused(isarek):
    wide = ", ".join(["x"] * 6000)
    assert "too large" in isarek.error(f"[fun a x -> let p, q = a.(0) in p = ({wide}) && q = ({wide})]")


def test_only_another_base_than_ten_fills_every_bit_of_an_int32(isarek):
    assert isarek.output('Printf.printf "%ld" ((* all *) 0xFFFFFFFF)') == "-1"
    assert "does not fit" in isarek.error('Printf.printf "%ld" (4000000000 (* too many *))')


def test_restating_an_abstract_type_does_not_open_it(isarek):
    assert "t does not repeat 'a lazy_t" in isarek.error("type 'a t = 'a lazy_t = { z : int };; (lazy 1).known")


def test_a_file_saved_on_windows_reads_like_a_clean_one(isarek):
    code = b'\xef\xbb\xbflet s = "a\r\nb \\\r\n  c" (* caf\xe9 *)\r\nlet () = print_string (String.escaped s)\r\n'
    assert isarek.output(code) == "a\\nb c"
    assert isarek.output(b"print_string (String.escaped {|a\r\nb|})\r\n") == "a\\nb"
