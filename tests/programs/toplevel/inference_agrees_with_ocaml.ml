(* The expected answers are those of OCaml 5.3. *)
let named (x : 'key) y = (x, y);;
let rec nested : 'a. int -> 'a -> int = fun n x -> if n = 0 then 0 else 1 + nested (n - 1) (x, x);;
let retag = function Error _ as e -> e | Ok n -> Ok (string_of_int n);;
type 'a source = Source of 'a list and 'a drain = Drain of ('a -> unit);;
(Fun.id (Source []), Fun.id (Drain ignore));;
type 'a box = { item : 'a; weight : int };;
fun box -> { box with item = "repacked" };;
type flat = { weight : float };;
fun { item; weight } -> weight;;
fun (b : _ box) -> b.weight;;
fun b -> b.weight;;
let span ~first ~last step = (last - first) / step;;
span 2 10 4;;
span 2 ~last:10;;
let pad ?(width = 3) text = String.make width '.' ^ text;;
List.map pad ["a"];;
Printf.sprintf "%*d %a %Ld";;
type reply = Moved of { address : string; mutable tries : int } | Refused of string * int | Waiting;;
module Outer = struct type t = T module Inner = struct let v = T let v = [v] end exception Gone of t end;;
open Outer;;
Inner.v;;
let spread first second third fourth fifth = [(first, second, third, fourth, fifth, [| fifth, first |])];;
let ( mod ) a _ = a;;
type 'a stream = unit -> 'a step and 'a step = Done | Next of 'a * 'a stream;;
let rec mapped f stream () = match stream () with Done -> Done | Next (x, rest) -> Next (f x, mapped f rest);;
match [] with nothing -> (1 :: nothing, "a" :: nothing);;
match ref [] with cell -> cell := [1]; !cell;;
let _ : int list = [];;
(* stdout {|
val named : 'key -> 'a -> 'key * 'a = <fun>
val nested : int -> 'a -> int = <fun>
val retag : (int, 'a) result -> (string, 'a) result = <fun>
type 'a source = Source of 'a list
and 'a drain = Drain of ('a -> unit)
- : 'a source * '_weak1 drain = (Source [], Drain <fun>)
type 'a box = { item : 'a; weight : int; }
- : 'a box -> string box = <fun>
type flat = { weight : float; }
- : 'a box -> int = <fun>
- : 'a box -> int = <fun>
- : flat -> float = <fun>
val span : first:int -> last:int -> int -> int = <fun>
- : int = 2
- : first:int -> int = <fun>
val pad : ?width:int -> string -> string = <fun>
- : string list = ["...a"]
- : int -> int -> (unit -> '_weak2 -> string) -> '_weak2 -> int64 -> string =
<fun>
type reply =
    Moved of { address : string; mutable tries : int; }
  | Refused of string * int
  | Waiting
module Outer :
  sig
    type t = T
    module Inner : sig val v : t list end
    exception Gone of t
  end
- : Outer.t list = [T]
val spread :
  'a ->
  'b -> 'c -> 'd -> 'e -> ('a * 'b * 'c * 'd * 'e * ('e * 'a) array) list =
  <fun>
val ( mod ) : 'a -> 'b -> 'a = <fun>
type 'a stream = unit -> 'a step
and 'a step = Done | Next of 'a * 'a stream
val mapped : ('a -> 'b) -> 'a stream -> 'b stream = <fun>
- : int list * string list = ([1], ["a"])
- : int list = [1]
- : int list = []
|} *)
