module Sizes = struct let measure = String.length type t = A | B end;;
module A : sig val measure : float -> bool end = Sizes;;
module B : sig val measures : string -> int end = Sizes;;
module C : sig type t = A end = Sizes;;
module D : sig module Inner : sig val x : int end end = struct module Inner = struct let x = "" end end;;
module E = Set.Make (struct type t = int let compare = ( < ) end);;
module F = List (Int);;
module G : Sizes = Sizes;;
Map.empty;;
Map.Make.empty;;
type w = Sizes.t = B | A;;
module P : sig type t = private K end = struct type t = K end;;
P.K;;
let only_a = function `A -> 1;;
only_a `B;;
let partial : [ `A | `B ] -> int = function `A -> 1;;
let%kernel tagged (v : int32 vector) = v.(0) <- only_a `A;;
let%kernel applies (v : int32 vector) = let module S = Set.Make (Int) in v.(0) <- 1;;
module Add (X : sig val x : float end) = struct let%kernel k (v : int32 vector) = v.(0) <- X.x end;;
module Added = Add (struct let x = 1.0 end);;
Sizes.measure "kept";;

(* stdout {|
module Sizes : sig val measure : string -> int type t = A | B end
module P : sig type t = private K end
val only_a : [< `A ] -> int = <fun>
val partial : [ `A | `B ] -> int = <fun>
module Add : (X : sig val x : float end) -> sig val k : kernel end
- : int = 4
|} *)
(* error {|
the value measure has type string -> int, but float -> bool was expected
the module has measure
expected: type t = A
the value Inner.x has type string, but int was expected
the value compare has type 'a -> 'a -> bool, but int -> int -> int was expected
List is not a functor
`module type of Sizes`
as in module M = Map.Make (String)
Map.Make is a functor
w does not repeat Sizes.t
the type P.t is private
does not allow the tag `B
a polymorphic variant cannot be used in a kernel
functors and signatures cannot be used inside kernel code
this is a float, but it is stored where an int32 belongs
|} *)
(* warning {|
not matched: `B
|} *)
