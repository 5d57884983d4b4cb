module M = struct
  type t = A | B of t
  type 'a many = 'a list
  exception E of t
  let wrap x = B x
  module Inner = struct let one = 1 end
end;;
open M;;
wrap;;
module Wider = struct include M let twice x = wrap (wrap x) end;;
include M;;
type t = Other;;
wrap;;

(* stdout {|
module M :
  sig
    type t = A | B of t
    type 'a many = 'a list
    exception E of t
    val wrap : t -> t
    module Inner : sig val one : int end
  end
- : M.t -> M.t = <fun>
module Wider :
  sig
    type t = M.t = A | B of t
    type 'a many = 'a list
    exception E of t
    val wrap : t -> t
    module Inner = M.Inner
    val twice : t -> t
  end
type t = M.t = A | B of t
type 'a many = 'a list
exception E of t
val wrap : t -> t = <fun>
module Inner = M.Inner
type t = Other
- : M.t -> M.t = <fun>
|} *)
