(*** a stack with a hidden list ***)
module Pile : sig
  type 'a t
  exception Empty
  val empty : 'a t
  val push : 'a -> 'a t -> 'a t
  val pop : 'a t -> 'a * 'a t
end = struct
  type 'a t = 'a list
  exception Empty
  let empty = []
  let push x s = x :: s
  let pop = function [] -> raise Empty | x :: s -> (x, s)
  let secret = 1
end;;
let s = Pile.(push 1 (push 2 empty));;
Pile.pop s;;
List.length s;;
Pile.secret;;
try fst (Pile.pop Pile.empty) with Pile.Empty -> -1;;
Pile.Empty;;
(*** one structure under two signatures ***)
module type ID = sig type t val make : int -> t val get : t -> int end;;
module Raw = struct type t = int let make x = x let get x = x end;;
module A : ID = Raw;;
module B : ID = Raw;;
A.get (A.make 3);;
A.get (B.make 3);;
module C = (Raw : ID with type t = int);;
C.make 4 + 1;;
(*** a variant that the signature shows ***)
module Shape : sig
  type size
  type t = Dot | Box of size * size | Named of { name : string; size : size }
  val size : int -> size
  val area : t -> int
end = struct
  type size = int
  type t = Dot | Box of size * size | Named of { name : string; size : size }
  let size n = n
  let area = function Dot -> 0 | Box (a, b) -> a * b | Named r -> r.size
end;;
let b = Shape.Box (Shape.size 2, Shape.size 3);;
Shape.area b;;
Shape.area (Named { name = "n"; size = Shape.size 9 });;
Shape.Box (1, 2);;
match b with Shape.Box (w, _) -> Some w | Named { size; _ } -> Some size | Dot -> None;;
open Shape;;
[Dot; b];;
compare Dot b, Hashtbl.hash b;;
(*** a record that the signature shows ***)
module P : sig type id type t = { id : id; mutable hits : int } val make : int -> t val id : t -> int end = struct
  type id = int
  type t = { id : id; mutable hits : int }
  let make id = { id; hits = 0 }
  let id p = p.id
end;;
let p = P.make 5;;
p.hits <- 2; P.id { p with hits = 7 }, p;;
p.id + 1;;
let { P.hits; _ } = p;;
(*** private types ***)
module Nat : sig
  type t = private int
  type sign = private Zero | Plus of int
  type cell = private { mutable v : int }
  val of_int : int -> t
  val sign : t -> sign
  val cell : cell
end = struct
  type t = int
  type sign = Zero | Plus of int
  type cell = { mutable v : int }
  let of_int = abs
  let sign n = if n = 0 then Zero else Plus n
  let cell = { v = 1 }
end;;
let n = Nat.of_int (-3);;
n + 1;;
match Nat.sign n with Zero -> 0 | Plus k -> k;;
Nat.Plus 1;;
Nat.cell.v;;
Nat.cell.v <- 2;;
{ Nat.v = 3 };;
module Open : sig type sign = Zero | Plus of int end = Nat;;
(*** include in signatures ***)
module type EQ = sig type t val equal : t -> t -> bool end;;
module type ORD = sig include EQ val compare : t -> t -> int end;;
module type SHOW = sig type t val show : t -> string end;;
module type BOTH = sig include ORD include SHOW with type t := t end;;
module I : BOTH with type t = int = struct include Int let show = string_of_int end;;
I.show (I.compare 1 2), I.equal 1 1;;
(*** destructive substitution ***)
module type M = sig type 'a t type key val find : key -> 'a t -> 'a end;;
module type L = M with type 'a t := 'a list and type key := int;;
module X : L = struct let find i l = List.nth l i end;;
X.find 1 ["a"; "b"];;
module type P = M with type 'a t := (string * 'a) list;;
module type Q = sig type u type t := u list val f : t -> t end;;
(*** module type of ***)
module Base = struct type t = A | B let all = [A; B] let name = function A -> "a" | B -> "b" end;;
module type BASE = module type of Base;;
module More : sig include module type of Base val count : int end = struct include Base let count = 2 end;;
List.map More.name More.all, More.count;;
More.name Base.A;;
(*** nested modules ***)
module type GRAPH = sig
  module V : sig type t val label : t -> string val make : string -> t end
  type t
  val path : V.t list -> t
  val show : t -> string
end;;
module G : GRAPH = struct
  module V = struct type t = string let label v = v let make v = v end
  type t = V.t list
  let path l = l
  let show = String.concat "-"
end;;
G.(show (path [V.make "a"; V.make "b"]));;
G.V.make "c";;
module type NAMED = GRAPH with type V.t = string;;
(*** with module ***)
module type E = sig type t val zero : t end;;
module type V = sig module Elt : E val first : Elt.t end;;
module Z = struct type t = int let zero = 0 end;;
module A : V with module Elt = Z = struct module Elt = Z let first = 4 end;;
A.first + A.Elt.zero;;
module B : V with module Elt := Z = struct let first = 5 end;;
B.first + 1;;
(*** values that do not match ***)
module A : sig val f : 'a -> 'a end = struct let f x = x + 1 end;;
module B : sig val f : int -> int end = struct let f x = x end;;
module C : sig val r : 'a list ref end = struct let r = ref [] end;;
module D : sig val r : int list ref end = struct let r = ref [] end;;
module E : sig val f : 'a -> 'b -> 'a end = struct let f x y = if true then x else y end;;
module F : sig val g : int end = struct end;;
module G : sig val f : x:int -> int end = struct let f x = x end;;
module H : sig val f : ?x:int -> unit -> int end = struct let f ?(x = 1) () = x end;;
H.f (), B.f 2;;
(*** types that do not match ***)
module A : sig type t = int end = struct type t = float end;;
module B : sig type 'a t end = struct type t = int end;;
module C : sig type t = A | B end = struct type t = B | A end;;
module D : sig type t = { x : int } end = struct type t = { mutable x : int } end;;
module E : sig type t = A of int * int end = struct type t = A of (int * int) end;;
module F : sig type +'a t end = struct type 'a t = 'a ref end;;
module G : sig type +'a t end = struct type 'a t = 'a list end;;
module H : sig exception E of int end = struct exception E of string end;;
module I : sig type ('a, 'b) t = 'a * 'b end = struct type ('a, 'b) t = 'b * 'a end;;
module J : sig module M : sig val x : int end end = struct module M = struct let x = "" end end;;
module K : sig type t = A end = struct type t end;;
(*** variance and the value restriction ***)
module M : sig type +'a co type 'a inv val co : unit -> 'a co val inv : unit -> 'a inv end = struct
  type 'a co = 'a list type 'a inv = 'a list let co () = [] let inv () = []
end;;
let a = M.co ();;
let b = M.inv ();;
(*** phantom types ***)
module File : sig
  type 'mode t type read type write
  val reader : string -> read t
  val writer : string -> write t
  val read : read t -> string
end = struct
  type 'mode t = string type read type write
  let reader s = s let writer s = s let read s = s
end;;
File.(read (reader "x"));;
File.(read (writer "x"));;
(*** operators in a signature ***)
module type RING = sig type t val ( + ) : t -> t -> t val ( * ) : t -> t -> t val ( ~- ) : t -> t val of_int : int -> t val to_int : t -> int end;;
module Z7 : RING = struct
  type t = int
  let of_int n = ((n mod 7) + 7) mod 7
  let to_int n = n
  let ( + ) a b = of_int (a + b) and ( * ) a b = of_int (a * b) and ( ~- ) a = of_int (0 - a)
end;;
Z7.(let x = of_int 5 in to_int (- x * x + x));;
(*** module types inside modules ***)
module Lib = struct
  module type S = sig type t val v : t end
  module One : S = struct type t = int let v = 1 end
end;;
module Two : Lib.S = Lib.One;;
module type OUTER = sig module type S = sig type t val v : t end module One : S end;;
module Sealed : OUTER = Lib;;
module Wrong : sig module type S = sig type t end end = Lib;;
Sealed.One.v;;
(*** repeated variants and records ***)
module L = struct type t = Red | Green of int type 'a r = { a : 'a; mutable b : int } type i = I of { n : int } end;;
type light = L.t = Red | Green of int;;
Green 1, L.Red, (L.Green 1 = Green 1);;
type 'a r = 'a L.r = { a : 'a; mutable b : int };;
{ a = "x"; b = 1 }.L.a;;
type i = L.i = I of { n : int };;
match L.I { n = 3 } with I r -> r.n;;
type bad = L.t = Green of int | Red;;
type bad = L.t = Red;;
type bad = L.t = Red | Green of float;;
type bad = int = A;;
type bad = int L.r = { a : int; mutable b : int };;
type 'a opt = 'a option = None | Some of 'a;;
Option.get (Some 1);;
(*** anonymous structures ***)
let open struct let hidden = 41 end in hidden + 1;;
include struct type t = K of int let k = K 2 end;;
include (struct type u = int let u = 1 let get x = x end : sig type u val u : u val get : u -> int end);;
get u, k;;
u + 1;;
(*** local signatures ***)
let f n =
  let module M : sig type t val v : t val get : t -> int end = struct type t = int let v = n let get x = x * 2 end in
  M.get M.v;;
f 4, f 5;;
let g x = let module M : sig val id : 'a -> 'a end = struct let id (y : 'a) = y end in (M.id x, M.id 1);;
g "s";;
(*** exceptions under other names ***)
module M : sig exception Bad of string val fail : unit -> 'a end = struct
  exception Bad of string let fail () = raise (Bad "no")
end;;
exception Mine = M.Bad;;
try M.fail () with Mine s -> s;;
Printexc.to_string (Mine "x");;
module N : sig exception Gone end = struct exception Gone = Not_found end;;
try List.assoc 1 [] with N.Gone -> "gone";;
(*** aliases in signatures ***)
module type S = sig module L = List val n : int end;;
module A : S = struct module L = List let n = 1 end;;
A.L.length [1];;
module B : S = struct module L = Array let n = 1 end;;
(*** hidden state ***)
module Counter : sig val next : unit -> int end = struct let n = ref 0 let next () = incr n; !n end;;
module Again = Counter;;
let a = Counter.next () in let b = Again.next () in (a, b);;
include Counter;;
next ();;
(*** library modules under a signature ***)
module F : sig type t val of_int : int -> t val add : t -> t -> t val to_string : t -> string end = Float;;
F.(to_string (add (of_int 1) (of_int 2)));;
module Q : sig type 'a t val create : unit -> 'a t val push : 'a -> 'a t -> unit val pop : 'a t -> 'a end = Queue;;
let q = Q.create () in Q.push 1 q; Q.pop q;;
module A : sig val length : 'a array -> int val get : 'a array -> int -> 'a end = Array;;
A.get [|1; 2|] 1;;
module Nth : sig val first : 'a array -> 'a end = struct let first v = v.(0) end;;
(*** mutually recursive abstract types ***)
module T : sig type tree type forest = tree list val leaf : tree val node : forest -> tree val size : tree -> int end = struct
  type tree = N of forest and forest = tree list
  let leaf = N [] let node f = N f
  let rec size (N f) = List.fold_left (fun n t -> n + size t) 1 f
end;;
let f : T.forest = [T.leaf; T.node [T.leaf]];;
T.size (T.node f);;
(*** constraints that contradict ***)
module type S = sig type t = int type 'a u end;;
module type A = S with type t = float;;
module type B = S with type t = int;;
module type C = S with type u = int;;
module type D = S with type v = int;;
module type E = S with type 'b u = 'b * 'b;;
