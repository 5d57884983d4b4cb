(*** intervals ***)
module type ORD = sig type t val compare : t -> t -> int end;;
module Interval (E : ORD) = struct
  type t = Empty | Range of E.t * E.t
  let make a b = if E.compare a b > 0 then Empty else Range (a, b)
  let contains t x = match t with Empty -> false | Range (a, b) -> E.compare a x <= 0 && E.compare x b <= 0
end;;
module I = Interval (Int);;
module Down = Interval (struct type t = int let compare a b = compare b a end);;
I.make 1 5, Down.make 1 5, I.contains (I.make 1 5) 3;;
Down.contains (I.make 1 5) 3;;
(*** applications to one module share their types ***)
module F (X : sig type t end) = struct type u = K of X.t | J let wrap x = K x end;;
module A = F (Int);;
module B = F (Int);;
module C = F (String);;
A.wrap 1 = B.wrap 1, (match A.wrap 2 with B.K n -> n | J -> 0), A.J = B.J;;
A.J = C.J;;
let f (x : F(Int).u) = match x with K n -> n | J -> 0;;
f (B.K 7);;
module Same = Int;;
let module D = F (Same) in (D.J :: [A.J] : A.u list);;
(*** state and exceptions are new each time ***)
module E = struct end;;
module F (X : sig end) = struct exception Stop let n = ref 0 let stop () = incr n; raise Stop let () = print_endline "made" end;;
module A = F (E);;
module B = F (E);;
try A.stop () with B.Stop -> "b" | A.Stop -> "a";;
!A.n, !B.n, Printexc.to_string A.Stop;;
(*** generative functors ***)
module type ID = sig type t val fresh : unit -> t val show : t -> string end;;
module Make () : ID = struct type t = int let n = ref 0 let fresh () = incr n; !n let show = string_of_int end;;
module A = Make ();;
module B = Make ();;
A.show (A.fresh ()), B.show (B.fresh ());;
A.show (B.fresh ());;
module C = Make (List);;
(*** two arguments ***)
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
(*** sharing between arguments ***)
module type S = sig type t val x : t end;;
module Eq (A : S) (B : S with type t = A.t) = struct let same = A.x = B.x end;;
module One = struct type t = int let x = 1 end;;
module Yes = Eq (One) (One);;
module No = Eq (One) (struct type t = string let x = "" end);;
Yes.same;;
(*** functors as arguments ***)
module type S = sig type t val x : t val show : t -> string end;;
module Twice (F : functor (X : S) -> S) (X : S) = F (F (X));;
module Dup (X : S) = struct type t = X.t * X.t let x = (X.x, X.x) let show (a, b) = X.show a ^ X.show b end;;
module I = struct type t = int let x = 7 let show = string_of_int end;;
module R = Twice (Dup) (I);;
R.show R.x;;
module Bad = Twice (I) (I);;
(*** a functor under a signature ***)
module type S = sig type t val x : t end;;
module Lib : sig module Make (X : S) : sig type t val get : t -> X.t val v : t end end = struct
  let uses = ref 0
  module Make (X : S) = struct type t = W of X.t let get (W x) = x let v = W X.x let () = incr uses; print_int !uses end
end;;
module I = struct type t = int let x = 3 end;;
module A = Lib.Make (I);;
module B = Lib.Make (I);;
A.get B.v + 1;;
(*** the scope is that of the definition ***)
let k = 10;;
type colour = Red | Blue;;
module F (X : sig val n : int end) = struct let v = k + X.n let c = Red let m = max 1 2 end;;
let k = 1000 let max a _ = a;;
type other = Red;;
module X = struct let n = 5 end;;
module A = F (struct let n = 1 end);;
A.v, A.c = Blue, A.m;;
(*** the argument shows only its signature ***)
let y = "outer";;
module F (X : sig val x : int end) = struct open X let both = (x, y) include X end;;
module A = F (struct let x = 1 let y = 2 let z = 3 end);;
A.both;;
A.z;;
(*** the body is checked at its definition ***)
module F (X : sig type t val x : t end) = struct let y = X.x + 1 end;;
module G (X : sig end) = struct let y = X.y end;;
module H (X : sig type t end) = struct let id (x : X.t) = x end;;
H.id;;
open H;;
module K = List (Int);;
(*** monads ***)
module type MONAD = sig type 'a t val return : 'a -> 'a t val bind : 'a t -> ('a -> 'b t) -> 'b t end;;
module Ops (M : MONAD) = struct
  let ( let* ) = M.bind
  let rec all = function [] -> M.return [] | m :: rest -> let* x = m in let* xs = all rest in M.return (x :: xs)
end;;
module O = Ops (struct type 'a t = 'a option let return x = Some x let bind = Option.bind end);;
module L = Ops (struct type 'a t = 'a list let return x = [x] let bind m f = List.concat_map f m end);;
O.all [Some 1; Some 2], L.all [[1; 2]; [3]];;
(*** a monad transformer ***)
module type MONAD = sig type 'a t val return : 'a -> 'a t val bind : 'a t -> ('a -> 'b t) -> 'b t end;;
module State (S : sig type t end) (M : MONAD) = struct
  type 'a t = S.t -> ('a * S.t) M.t
  let return x s = M.return (x, s)
  let bind m f s = M.bind (m s) (fun (x, s) -> f x s)
  let get s = M.return (s, s)
  let put s _ = M.return ((), s)
end;;
module Opt = struct type 'a t = 'a option let return x = Some x let bind = Option.bind end;;
module S = State (Int) (Opt);;
S.(bind get (fun n -> bind (put (n + 1)) (fun () -> return (n * 2)))) 20;;
module Check : MONAD = S;;
(*** applied inside a function ***)
let scaled k xs =
  let module F (X : sig val k : int end) = struct exception Neg let f x = if x < 0 then raise Neg else x * X.k + k end in
  let module A = F (struct let k = k * 2 end) in
  try List.map A.f xs with A.Neg -> [];;
scaled 2 [1; 2], scaled 3 [1], scaled 1 [-1];;
let distinct xs = let module S = Set.Make (Int) in S.(elements (of_list xs));;
distinct [3; 1; 3];;
let count xs = let open Set.Make (String) in cardinal (of_list xs);;
count ["a"; "a"];;
(*** a set inside a functor ***)
module Graph (V : Set.OrderedType) : sig
  val reach : (V.t -> V.t list) -> V.t -> Set.Make(V).t
end = struct
  module S = Set.Make (V)
  let reach next v =
    let rec go seen v = if S.mem v seen then seen else List.fold_left go (S.add v seen) (next v) in
    go S.empty v
end;;
module G = Graph (Int);;
let module S = Set.Make (Int) in S.elements (G.reach (fun n -> [n * 2 mod 7]) 1);;
(*** an inner application shares its variant ***)
module Box (X : sig type t end) = struct type t = Box of X.t end;;
module Outer (X : sig type t end) = struct module B = Box (X) let make x = B.Box x end;;
module O = Outer (Int);;
module B = Box (Int);;
match O.make 3 with B.Box n -> n;;
O.make 3 = B.Box 3;;
(*** an inner structure as argument ***)
module Wrap (X : sig type t end) = struct type t = W of X.t end;;
module F (X : sig type t end) = struct
  module Y = struct type t = A of X.t end
  module Z = Wrap (Y)
  let v x = Z.W (Y.A x)
end;;
module A = F (Int);;
module B = F (Int);;
A.v 1 = B.v 1;;
module W = Wrap (A.Y);;
match A.v 4 with W.W (B.Y.A n) -> n;;
(*** extending a module ***)
module type FOLD = sig type 'a t val fold_left : ('a -> 'b -> 'a) -> 'a -> 'b t -> 'a end;;
module Extend (C : FOLD) = struct
  include C
  let count c = fold_left (fun n _ -> n + 1) 0 c
  let sum c = fold_left ( + ) 0 c
end;;
module L = Extend (List);;
L.count ["a"], L.sum [1; 2];;
include Extend (struct type 'a t = 'a array let fold_left = Array.fold_left end);;
sum [|4; 5|];;
(*** matrices over a ring ***)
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
(*** functor types ***)
module type A = sig type t val x : t end;;
module type F = functor (X : A) -> A with type t = X.t;;
module type G = A -> A;;
module type H = functor (X : A) (Y : A) -> sig val p : X.t * Y.t end;;
module Id : F = functor (X : A) -> X;;
module Forget : G = Id;;
module Wrong : F = Forget;;
module Needy : G = functor (X : sig type t val x : t val y : t end) -> X;;
module Modest : G = functor (X : sig end) -> struct type t = int let x = 1 end;;
module I = Id (struct type t = int let x = 2 end);;
I.x + 1;;
(*** an anonymous functor ***)
module A = (functor (X : sig val n : int end) -> struct let m = X.n + 1 end) (struct let n = 1 end);;
A.m;;
module F (_ : sig end) = struct let z = 0 end module B = F (List) let z = B.z;;
(*** the order of effects ***)
module F (X : sig end) = struct let () = print_string "F" end;;
module G (X : sig end) (Y : sig end) = struct let () = print_string "G" end;;
module A = F (struct let () = print_string "a" end);;
module B = G (struct let () = print_string "b" end) (struct let () = print_string "c" end);;
module C = F (struct let () = failwith "stop" end);;
module D = C;;
(*** a nested functor ***)
module Outer (A : sig val a : int end) = struct
  let base = A.a * 10
  module Inner (B : sig val b : int end) = struct let sum = base + A.a + B.b end
end;;
module O1 = Outer (struct let a = 1 end);;
module O2 = Outer (struct let a = 2 end);;
module I = O1.Inner (struct let b = 100 end);;
module J = O2.Inner (struct let b = 100 end);;
I.sum, J.sum;;
(*** exceptions and variants in the parameter ***)
module type P = sig type token = Num of int | Plus exception Bad of token val next : unit -> token end;;
module Use (X : P) = struct
  let run () = try (match X.next () with Num n -> n | Plus -> 0) with X.Bad (Num n) -> -n
  let make n = X.Num n
end;;
module T = struct type token = Num of int | Plus exception Bad of token let next () = raise (Bad (Num 4)) end;;
module U = Use (T);;
U.run (), U.make 1;;
(*** records of one field name ***)
module F (X : sig type t end) = struct
  type a = { x : X.t; y : int }
  type b = { x : X.t; z : int }
  let a v = { x = v; y = 1 }
  let b v = { x = v; z = 2 }
end;;
module A = F (Int);;
module B = F (String);;
A.a 1, B.b "s", B.a "t", { A.x = 3; y = 4 };;
(*** a memoiser ***)
module Memo (K : Hashtbl.HashedType) = struct
  module H = Hashtbl.Make (K)
  let fix f = let t = H.create 8 in
    let rec g x = match H.find_opt t x with Some y -> y | None -> let y = f g x in H.add t x y; y in g
end
module M = Memo (Int);;
let () = print_int (M.fix (fun fib n -> if n < 2 then n else fib (n - 1) + fib (n - 2)) 80);;
(*** a leftist heap ***)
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
(*** a module type in the result ***)
module F (X : sig type t end) = struct module type S = sig val v : X.t end end;;
module A = F (struct type t = int end);;
module B : A.S = struct let v = 1 end;;
module C : A.S = struct let v = "" end;;
(*** a submodule of the parameter ***)
module type S = sig module K : sig type t val zero : t end val show : K.t -> string end;;
module F (X : S) = struct module Key = X.K let text = X.show Key.zero end;;
module I = struct module K = struct type t = int let zero = 0 let one = 1 end let show = string_of_int end;;
module A = F (I);;
A.text, A.Key.zero;;
A.Key.one;;
(*** labels and formats through a parameter ***)
module F (X : sig val f : ?by:int -> x:int -> unit -> int val form : (int -> string, unit, string) format end) = struct
  let a = Printf.sprintf X.form (X.f () ~x:1)
  let b = List.map (X.f ~x:2 ~by:5) [()]
end
module A = F (struct let f ?(by = 1) ~x () = x + by let form = format_of_string "<%d>" end);;
let () = print_string A.a; List.iter print_int A.b;;
(*** weak types in the result ***)
module F (X : sig end) = struct let cache = ref [] end;;
module A = F (List);;
A.cache := [1];;
!A.cache;;
