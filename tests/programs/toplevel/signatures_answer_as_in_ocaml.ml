module type M = sig type 'a t type key val find : key -> 'a t -> 'a end;;
module type L = M with type 'a t := 'a list and type key := int;;
module X : L = struct let find i l = List.nth l i end;;
X.find 1 ["a"; "b"];;
module type P = M with type 'a t := (string * 'a) list;;
module type Q = sig type u type t := u list val f : t -> t end;;

module type E = sig type t val zero : t end;;
module type V = sig module Elt : E val first : Elt.t end;;
module Z = struct type t = int let zero = 0 end;;
module A : V with module Elt = Z = struct module Elt = Z let first = 4 end;;
A.first + A.Elt.zero;;
module B : V with module Elt := Z = struct let first = 5 end;;
B.first + 1;;

module type EQ = sig type t val equal : t -> t -> bool end;;
module type ORD = sig include EQ val compare : t -> t -> int end;;
module type SHOW = sig type t val show : t -> string end;;
module type BOTH = sig include ORD include SHOW with type t := t end;;
module I : BOTH with type t = int = struct include Int let show = string_of_int end;;
I.show (I.compare 1 2), I.equal 1 1;;

module M : sig exception Bad of string val fail : unit -> 'a end = struct
  exception Bad of string let fail () = raise (Bad "no")
end;;
exception Mine = M.Bad;;
try M.fail () with Mine s -> s;;
Printexc.to_string (Mine "x");;
module N : sig exception Gone end = struct exception Gone = Not_found end;;
try List.assoc 1 [] with N.Gone -> "gone";;

module M : sig type +'a co type 'a inv val co : unit -> 'a co val inv : unit -> 'a inv end = struct
  type 'a co = 'a list type 'a inv = 'a list let co () = [] let inv () = []
end;;
let a = M.co ();;
let b = M.inv ();;

(* stdout {|
module type M = sig type 'a t type key val find : key -> 'a t -> 'a end
module type L = sig val find : int -> 'a list -> 'a end
module X : L
- : string = "b"
module type P = sig type key val find : key -> (string * 'a) list -> 'a end
module type Q = sig type u val f : u list -> u list end
module type E = sig type t val zero : t end
module type V = sig module Elt : E val first : Elt.t end
module Z : sig type t = int val zero : int end
module A :
  sig module Elt : sig type t = int val zero : int end val first : Elt.t end
- : int = 4
module B : sig val first : Z.t end
- : int = 6
module type EQ = sig type t val equal : t -> t -> bool end
module type ORD =
  sig type t val equal : t -> t -> bool val compare : t -> t -> int end
module type SHOW = sig type t val show : t -> string end
module type BOTH =
  sig
    type t
    val equal : t -> t -> bool
    val compare : t -> t -> int
    val show : t -> string
  end
module I :
  sig
    type t = int
    val equal : t -> t -> bool
    val compare : t -> t -> int
    val show : t -> string
  end
- : string * bool = ("-1", true)
module M : sig exception Bad of string val fail : unit -> 'a end
exception Mine of string
- : string = "no"
- : string = "M.Bad(\"x\")"
module N : sig exception Gone end
- : string = "gone"
module M :
  sig
    type +'a co
    type 'a inv
    val co : unit -> 'a co
    val inv : unit -> 'a inv
  end
val a : 'a M.co = <abstr>
val b : '_weak1 M.inv = <abstr>
|} *)
