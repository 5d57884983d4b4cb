(* Alternatives that bind, tuples that are never made, ranges, arrays, and exceptions as cases. *)
type shape = Dot | Line of int | Box of int * int | Pair of (int * int)
type cell = { tag : string; mutable shape : shape }

let size = function Dot -> 0 | Line n | Box (n, 1) | Box (1, n) -> n | Box (w, h) | Pair (w, h) -> w * h
let () = List.iter (fun s -> Printf.printf "%d " (size s)) [ Dot; Line 2; Box (3, 1); Box (1, 4); Box (2, 3); Pair (7, 1) ]

let both a b = match (a, b) with (0, x | x, 0) when x > 0 -> (x, x) | (1, _) as whole -> whole | _ -> (-1, -1)
let () = List.iter (fun (a, b) -> let x, y = both a b in Printf.printf "(%d %d)" x y) [ (0, 5); (6, 0); (1, 9); (2, 2) ]

let kind = function 'a' .. 'z' | 'A' .. 'Z' -> "letter" | '0' .. '9' -> "digit" | _ -> "other"
let sum = function [||] -> 0. | [| x |] -> x | [| 0.5; y |] -> y | _ -> nan
let named = function { tag = "a" | "b"; shape = Box _ } -> 1 | { shape = Line n; _ } -> n | _ -> 0
let () = Printf.printf "\n%s %s %s %g %g\n" (kind 'Z') (kind '0') (kind '{') (sum [| 2. |]) (sum [| 0.5; 3. |])
let () = Printf.printf "%d %d\n" (named { tag = "b"; shape = Box (0, 0) }) (named { tag = "b"; shape = Line 8 })

let find key =
  match List.assoc key [ (1, Some "one"); (2, None); (3, Some "") ] with
  | Some "" -> raise Not_found
  | Some text -> text
  | None | (exception Not_found) -> "nothing"

let () = Printf.printf "%s %s %s %s\n" (find 1) (find 2) (find 4) (try find 3 with Not_found -> "escaped")
let () = try (function Dot -> ()) (Line 1) with Match_failure (_, line, _) -> Printf.printf "line %d\n" line
let () = try let [ _ ] = [] in () with Match_failure (_, line, _) -> Printf.printf "line %d\n" line

(* stdout {|
0 2 3 4 6 7 (5 5)(6 6)(1 9)(-1 -1)
letter digit other 2 3
1 8
one nothing nothing escaped
line 24
line 25
|} *)

(* warning {|
a case that is not matched: (Line _ | Box (_, _) | Pair _)
a case that is not matched: []
|} *)
