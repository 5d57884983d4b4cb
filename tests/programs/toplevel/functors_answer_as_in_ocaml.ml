module type S = sig type t val show : t -> string end;;
module Pair (A : S) (B : S) = struct type t = A.t * B.t let show (a, b) = "(" ^ A.show a ^ "," ^ B.show b ^ ")" end;;
module I = struct type t = int let show = string_of_int end;;
module T = struct type t = bool let show = string_of_bool end;;
module P = Pair (I) (T);;
module With_int = Pair (I);;
module Q = With_int (P);;
Q.show (1, (2, true));;
module R = Pair (Pair (I) (I)) (T);;
R.show ((1, 2), false);;

module Box (X : sig type t end) = struct type t = Box of X.t end;;
module Outer (X : sig type t end) = struct module B = Box (X) let make x = B.Box x end;;
module O = Outer (Int);;
module B = Box (Int);;
match O.make 3 with B.Box n -> n;;
O.make 3 = B.Box 3;;

module E = struct end;;
module F (X : sig end) = struct exception Stop let n = ref 0 let stop () = incr n; raise Stop let () = print_endline "made" end;;
module A = F (E);;
module B = F (E);;
try A.stop () with B.Stop -> "b" | A.Stop -> "a";;
!A.n, !B.n, Printexc.to_string A.Stop;;

let k = 10;;
type colour = Red | Blue;;
module F (X : sig val n : int end) = struct let v = k + X.n let c = Red let m = max 1 2 end;;
let k = 1000 let max a _ = a;;
type other = Red;;
module X = struct let n = 5 end;;
module A = F (struct let n = 1 end);;
A.v, A.c = Blue, A.m;;

module Heap (E : Map.OrderedType) : sig
  type t val empty : t val add : E.t -> t -> t val pop : t -> (E.t * t) option
end = struct
  type t = Nil | Node of { rank : int; top : E.t; left : t; right : t }
  let empty = Nil
  let rank = function Nil -> 0 | Node n -> n.rank
  let node top a b = if rank a >= rank b then Node { rank = rank b + 1; top; left = a; right = b } else Node { rank = rank a + 1; top; left = b; right = a }
  let rec merge a b = match (a, b) with
    | Nil, h | h, Nil -> h
    | Node x, Node y -> if E.compare x.top y.top <= 0 then node x.top x.left (merge x.right b) else node y.top y.left (merge a y.right)
  let add top h = merge (node top Nil Nil) h
  let pop = function Nil -> None | Node n -> Some (n.top, merge n.left n.right)
end;;
module H = Heap (String);;
module H2 = Heap (String);;
List.of_seq (Seq.unfold H2.pop (List.fold_right H.add ["pear"; "fig"; "apple"] H.empty));;

module type RING = sig type t val zero : t val one : t val add : t -> t -> t val mul : t -> t -> t end;;
module Matrix (R : RING) : sig include RING val make : R.t -> R.t -> R.t -> R.t -> t val corner : t -> R.t end = struct
  type t = { a : R.t; b : R.t; c : R.t; d : R.t }
  let make a b c d = { a; b; c; d }
  let zero = R.(make zero zero zero zero) and one = R.(make one zero zero one)
  let add x y = R.(make (add x.a y.a) (add x.b y.b) (add x.c y.c) (add x.d y.d))
  let dot p q r s = R.add (R.mul p q) (R.mul r s)
  let mul x y = make (dot x.a y.a x.b y.c) (dot x.a y.b x.b y.d) (dot x.c y.a x.d y.c) (dot x.c y.b x.d y.d)
  let corner m = m.b
end;;
module Power (R : RING) = struct let rec pow x n = if n = 0 then R.one else R.mul x (pow x (n - 1)) end;;
module M = Matrix (Int64);;
module P = Power (M);;
M.corner (P.pow (M.make 1L 1L 1L 0L) 80);;
module MM = Matrix (M);;
M.corner (MM.corner (MM.mul MM.one (MM.make M.one M.one M.one M.one)));;

module Outer (A : sig val a : int end) = struct
  let base = A.a * 10
  module Inner (B : sig val b : int end) = struct let sum = base + A.a + B.b end
end;;
module O1 = Outer (struct let a = 1 end);;
module O2 = Outer (struct let a = 2 end);;
module I = O1.Inner (struct let b = 100 end);;
module J = O2.Inner (struct let b = 100 end);;
I.sum, J.sum;;

(* stdout {|
module type S = sig type t val show : t -> string end
module Pair :
  (A : S) (B : S) ->
    sig type t = A.t * B.t val show : A.t * B.t -> string end
module I : sig type t = int val show : int -> string end
module T : sig type t = bool val show : bool -> string end
module P : sig type t = I.t * T.t val show : I.t * T.t -> string end
module With_int :
  (B : S) -> sig type t = I.t * B.t val show : I.t * B.t -> string end
module Q : sig type t = I.t * P.t val show : I.t * P.t -> string end
- : string = "(1,(2,true))"
module R :
  sig type t = Pair(I)(I).t * T.t val show : Pair(I)(I).t * T.t -> string end
- : string = "((1,2),false)"
module Box : (X : sig type t end) -> sig type t = Box of X.t end
module Outer :
  (X : sig type t end) ->
    sig
      module B : sig type t = Box(X).t = Box of X.t end
      val make : X.t -> B.t
    end
module O :
  sig
    module B : sig type t = Box(Int).t = Box of Int.t end
    val make : Int.t -> B.t
  end
module B : sig type t = Box(Int).t = Box of Int.t end
- : Int.t = 3
- : bool = true
module E : sig end
module F :
  (X : sig end) ->
    sig exception Stop val n : int ref val stop : unit -> 'a end
made
module A : sig exception Stop val n : int ref val stop : unit -> 'a end
made
module B : sig exception Stop val n : int ref val stop : unit -> 'a end
- : string = "a"
- : int * int * string = (1, 0, "F(X).Stop")
val k : int = 10
type colour = Red | Blue
module F :
  (X : sig val n : int end) -> sig val v : int val c : colour val m : int end
val k : int = 1000
val max : 'a -> 'b -> 'a = <fun>
type other = Red
module X : sig val n : int end
module A : sig val v : int val c : colour val m : int end
- : int * bool * int = (11, false, 2)
module Heap :
  (E : Map.OrderedType) ->
    sig
      type t
      val empty : t
      val add : E.t -> t -> t
      val pop : t -> (E.t * t) option
    end
module H :
  sig
    type t = Heap(String).t
    val empty : t
    val add : String.t -> t -> t
    val pop : t -> (String.t * t) option
  end
module H2 :
  sig
    type t = Heap(String).t
    val empty : t
    val add : String.t -> t -> t
    val pop : t -> (String.t * t) option
  end
- : String.t list = ["apple"; "fig"; "pear"]
module type RING =
  sig
    type t
    val zero : t
    val one : t
    val add : t -> t -> t
    val mul : t -> t -> t
  end
module Matrix :
  (R : RING) ->
    sig
      type t
      val zero : t
      val one : t
      val add : t -> t -> t
      val mul : t -> t -> t
      val make : R.t -> R.t -> R.t -> R.t -> t
      val corner : t -> R.t
    end
module Power : (R : RING) -> sig val pow : R.t -> int -> R.t end
module M :
  sig
    type t = Matrix(Int64).t
    val zero : t
    val one : t
    val add : t -> t -> t
    val mul : t -> t -> t
    val make : Int64.t -> Int64.t -> Int64.t -> Int64.t -> t
    val corner : t -> Int64.t
  end
module P : sig val pow : M.t -> int -> M.t end
- : Int64.t = 23416728348467685L
module MM :
  sig
    type t = Matrix(M).t
    val zero : t
    val one : t
    val add : t -> t -> t
    val mul : t -> t -> t
    val make : M.t -> M.t -> M.t -> M.t -> t
    val corner : t -> M.t
  end
- : Int64.t = 0L
module Outer :
  (A : sig val a : int end) ->
    sig
      val base : int
      module Inner : (B : sig val b : int end) -> sig val sum : int end
    end
module O1 :
  sig
    val base : int
    module Inner : (B : sig val b : int end) -> sig val sum : int end
  end
module O2 :
  sig
    val base : int
    module Inner : (B : sig val b : int end) -> sig val sum : int end
  end
module I : sig val sum : int end
module J : sig val sum : int end
- : int * int = (111, 122)
|} *)
