let later = lazy (Some (0 - 1));;
Lazy.force later;;
Some later;;
[lazy (-1); lazy (1 + 1)];;
let rec itself = lazy (Lazy.force itself + 1);;
try Lazy.force itself with Lazy.Undefined -> 0;;
module Lazy = struct end;;
lazy (1 + 1);;

(* stdout {|
val later : int option lazy_t = <lazy>
- : int option = Some (-1)
- : int option lazy_t option = Some (lazy (Some (-1)))
- : int lazy_t list = [lazy (-1); <lazy>]
val itself : int lazy_t = <lazy>
- : int = 0
module Lazy : sig end
- : int lazy_t = <lazy>
|} *)
