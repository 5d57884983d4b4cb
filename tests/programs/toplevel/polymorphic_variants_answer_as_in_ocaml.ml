let a = function (`A, _) -> 1 | (_, `B) -> 2;;
let b = function (`A, `X) -> 1 | (`B, _) -> 2;;
let c = function Some `A -> 1 | Some `B -> 2 | None -> 0;;
let d = function Some `A -> 1 | _ -> 0;;
let e = function `A (`X n) -> n | `A `Y -> 0 | `B _ -> 1;;
let f = function [] -> 0 | `A :: _ -> 1 | `B :: _ -> 2;;
let g = function (true, `A) -> 1 | (false, `B) -> 2;;
let h = function `A when true -> 1 | _ -> 2;;
let i = function (1, `A) -> 1 | (_, `B) -> 2;;

type num = [ `Int of int | `Float of float ];;
type text = [ `Str of string ];;
let num = function `Int n -> string_of_int n | `Float x -> string_of_float x;;
let show = function #num as n -> num n | #text as t -> (let (`Str s) = t in s) | `Nil -> "nil";;
List.map show [`Int 1; `Str "s"; `Nil; `Float 0.5];;
let is_num = function #num -> true | _ -> false;;
let only = function #num as n -> n;;
let widen : num -> [ num | text ] = function #num as n -> n;;
let narrow : [ num | text ] -> num option = function #num as n -> Some n | _ -> None;;
narrow (`Str ""), narrow (widen (`Int 2));;

let rec length = function `Nil -> 0 | `Cons (_, rest) -> 1 + length rest;;
let rec map f = function `Nil -> `Nil | `Cons (x, rest) -> `Cons (f x, map f rest);;
let l = `Cons (1, `Cons (2, `Nil));;
length l, map succ l;;
let rec upto n = if n = 0 then `Nil else `Cons (n, upto (n - 1));;
length (upto 50);;
let rec ones = `Cons (1, ones) in match ones with `Cons (x, `Cons (y, _)) -> x + y;;

List.sort compare [`Zebra; `Apple; `Mango 1; `B; `A; `Kiwi 2; `Mango 0; `a_very_long_tag_name; `Banana];;
`A = `A, `A <> `B, `V 1 < `V 2, `V 1 = `W 1, `A == `A, max `Low `High;;

List.map Hashtbl.hash [`A; `Banana; `V 1; `Longer_name_here 2; `W (`X "s")];;
let keys () = let t = Hashtbl.create 4 in
List.iter (fun k -> Hashtbl.replace t k ()) [`North; `South; `East; `West; `At 3];
Hashtbl.fold (fun k () l -> k :: l) t [];;
keys ();;

type 'e base = [ `Num of int | `Add of 'e * 'e ];;
let base eval : 'e base -> int = function `Num n -> n | `Add (a, b) -> eval a + eval b;;
type 'e ext = [ 'e base | `Mul of 'e * 'e ];;
let ext eval : 'e ext -> int = function #base as e -> base eval e | `Mul (a, b) -> eval a * eval b;;
let run e = let rec go e = ext go e in go e in run (`Mul (`Add (`Num 1, `Num 2), `Num 4));;
type closed = closed ext;;
let rec eval (e : closed) = ext eval e;;
eval (`Add (`Num 1, `Num 1));;

(* stdout {|
val a : [> `A ] * [> `B ] -> int = <fun>
val b : [< `A | `B ] * [< `X ] -> int = <fun>
val c : [< `A | `B ] option -> int = <fun>
val d : [> `A ] option -> int = <fun>
val e : [< `A of [< `X of int | `Y ] | `B of 'a ] -> int = <fun>
val f : [< `A | `B ] list -> int = <fun>
val g : bool * [< `A | `B ] -> int = <fun>
val h : [> `A ] -> int = <fun>
val i : int * [< `A | `B ] -> int = <fun>
type num = [ `Float of float | `Int of int ]
type text = [ `Str of string ]
val num : [< `Float of float | `Int of int ] -> string = <fun>
val show :
  [< `Float of float | `Int of int | `Nil | `Str of string ] -> string =
  <fun>
- : string list = ["1"; "s"; "nil"; "0.5"]
val is_num : [> num ] -> bool = <fun>
val only : [< num ] -> [> `Float of float | `Int of int ] = <fun>
val widen : num -> [ `Float of float | `Int of int | `Str of string ] = <fun>
val narrow : [ `Float of float | `Int of int | `Str of string ] -> num option =
  <fun>
- : num option * num option = (None, Some (`Int 2))
val length : ([< `Cons of 'b * 'a | `Nil ] as 'a) -> int = <fun>
val map :
  ('a -> 'b) ->
  ([< `Cons of 'a * 'c | `Nil ] as 'c) ->
  ([> `Cons of 'b * 'd | `Nil ] as 'd) = <fun>
val l : [> `Cons of int * [> `Cons of int * [> `Nil ] ] ] =
  `Cons (1, `Cons (2, `Nil))
- : int * ([> `Cons of int * 'a | `Nil ] as 'a) =
(2, `Cons (2, `Cons (3, `Nil)))
val upto : int -> ([> `Cons of int * 'a | `Nil ] as 'a) = <fun>
- : int = 50
- : int = 2
- : [> `A
     | `Apple
     | `B
     | `Banana
     | `Kiwi of int
     | `Mango of int
     | `Zebra
     | `a_very_long_tag_name ]
    list
=
[`a_very_long_tag_name; `A; `B; `Banana; `Zebra; `Apple; `Mango 0; `Mango 1;
 `Kiwi 2]
- : bool * bool * bool * bool * bool * [> `High | `Low ] =
(true, true, true, false, true, `High)
- : int list = [381663642; 256887621; 694206297; 155391782; 201306535]
val keys : unit -> [> `At of int | `East | `North | `South | `West ] list =
  <fun>
- : [> `At of int | `East | `North | `South | `West ] list =
[`At 3; `East; `South; `North; `West]
type 'e base = [ `Add of 'e * 'e | `Num of int ]
val base : ('e -> int) -> 'e base -> int = <fun>
type 'e ext = [ `Add of 'e * 'e | `Mul of 'e * 'e | `Num of int ]
val ext : ('e -> int) -> 'e ext -> int = <fun>
- : int = 12
type closed = closed ext
val eval : closed -> int = <fun>
- : int = 2
|} *)
(* warning {|
not matched: (_, _)
not matched: (false, `A)
not matched: (0, `A)
|} *)
