type term = Var of string | Lambda of string * term | Apply of term * term | Let of string * term * term
type ty = Arrow of ty * ty | Unknown of state ref | Generic of int
and state = Free of int * int | Bound of ty

exception Circular

let fresh =
  let count = ref 0 in
  fun level -> incr count; Unknown (ref (Free (!count, level)))

let rec occurs cell level = function
  | Unknown other when other == cell -> raise Circular
  | Unknown ({ contents = Free (id, l) } as other) -> other := Free (id, min l level)
  | Unknown { contents = Bound t } -> occurs cell level t
  | Arrow (a, b) -> List.iter (occurs cell level) [a; b]
  | Generic _ -> ()

let rec unify a b =
  match (a, b) with
  | Unknown x, Unknown y when x == y -> ()
  | Unknown { contents = Bound a }, b | b, Unknown { contents = Bound a } -> unify a b
  | Unknown ({ contents = Free (_, level) } as cell), t | t, Unknown ({ contents = Free (_, level) } as cell) ->
      occurs cell level t;
      cell := Bound t
  | Arrow (a, b), Arrow (c, d) -> unify a c; unify b d
  | _ -> assert false

let rec rewrite leaf = function
  | Arrow (a, b) -> let a = rewrite leaf a in Arrow (a, rewrite leaf b)
  | Unknown { contents = Bound t } -> rewrite leaf t
  | t -> leaf t

let memoised make =
  let table = Hashtbl.create 8 in
  fun key ->
    try Hashtbl.find table key
    with Not_found -> let value = make (Hashtbl.length table) in Hashtbl.add table key value; value

let generalise level = rewrite (function Unknown { contents = Free (id, l) } when l > level -> Generic id | t -> t)

let rec infer scope level = function
  | Var x ->
      let copy = memoised (fun _ -> fresh level) in
      rewrite (function Generic id -> copy id | t -> t) (List.assoc x scope)
  | Lambda (x, body) -> let t = fresh level in Arrow (t, infer ((x, t) :: scope) level body)
  | Apply (f, x) -> let t = fresh level in unify (infer scope level f) (Arrow (infer scope level x, t)); t
  | Let (x, value, body) -> infer ((x, generalise level (infer scope (level + 1) value)) :: scope) level body

let show t =
  let name = memoised (fun n -> String.make 1 "abcdef".[n]) in
  let rec text ?(inner = false) = function
    | Arrow (a, b) ->
        let left = text ~inner:true a in
        Printf.sprintf (if inner then "(%s -> %s)" else "%s -> %s") left (text b)
    | Generic id -> name id
    | Unknown _ -> "?"
  in
  text (generalise (-1) t)

let ( $ ) f x = Apply (f, x)
let lambdas = List.fold_right (fun x body -> Lambda (x, body))
let f, g, x = (Var "f", Var "g", Var "x")

let () =
  [lambdas ["f"; "g"; "x"] (f $ x $ (g $ x)); Let ("f", Lambda ("x", x), f $ f); Lambda ("x", x $ x)]
  |> List.iter (fun term -> print_endline (match infer [] 0 term with t -> show t | exception Circular -> "circular"))

(* stdout {|
(a -> b -> c) -> (a -> b) -> a -> c
a -> a
circular
|} *)
