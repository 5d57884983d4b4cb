let double x = 2 * x
type shape = Circle of float | Square of { side : float }
exception Flat of shape
let area = function Circle r -> 3. *. r *. r | Square { side } -> side *. side
module Shapes = struct
  let unit = Square { side = 1. };;
  let all = [unit; Circle 2.];;
end;;
List.map area Shapes.all;;
Shapes.unit;;
let ( +| ) (a, b) (c, d) = (a + c, b + d) and ( mod ) a _ = a;;

(* stdout {|
val double : int -> int = <fun>
type shape = Circle of float | Square of { side : float; }
exception Flat of shape
val area : shape -> float = <fun>
module Shapes : sig val unit : shape val all : shape list end
- : float list = [1.; 12.]
- : shape = Square {side = 1.}
val ( +| ) : int * int -> int * int -> int * int = <fun>
val ( mod ) : 'a -> 'b -> 'a = <fun>
|} *)
