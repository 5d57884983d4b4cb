type 'a tree = Leaf | Node of 'a forest and 'a forest = { trees : 'a tree list; tag : 'a };;
let grown = Node { trees = []; tag = 1 };;
type 'b tree = Leaf | Node of 'b forest and 'b forest = { trees : 'b tree list; tag : 'b };;
grown = Leaf;;

module Cell = struct type t = { mutable heat : float32 } [@@sarek.type] end;;
let cells = ref [Vector.create Cell.t_custom 1] in ();;
module Cell = struct type t = { mutable heat : float32 } [@@sarek.type] end;;
cells := Vector.create Cell.t_custom 1 :: !cells;;

(* Another width is another layout, and so another type. *)
module Cell = struct type t = { mutable heat : float64 } [@@sarek.type] end;;
cells := Vector.create Cell.t_custom 1 :: !cells;;

type mode = Slow;;
let mode = Slow;;
type mode = Slow | Fast;;
mode;;
(* stdout {|
type 'a tree = Leaf | Node of 'a forest
and 'a forest = { trees : 'a tree list; tag : 'a; }
val grown : int tree = Node {trees = []; tag = 1}
type 'a tree = Leaf | Node of 'a forest
and 'a forest = { trees : 'a tree list; tag : 'a; }
- : bool = false
module Cell : sig type t = { mutable heat : float32; } end
- : unit = ()
module Cell : sig type t = { mutable heat : float32; } end
- : unit = ()
module Cell : sig type t = { mutable heat : float64; } end
type mode = Slow
val mode : mode = Slow
type mode = Slow | Fast
- : mode/2 = Slow
|} *)
(* error {|
t was declared again with changes
|} *)
