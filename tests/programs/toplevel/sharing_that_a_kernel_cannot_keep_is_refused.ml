type point = { mutable x : int32; mutable y : int32 } [@@sarek.type];;
type frame = { corner : point };;
let origin = { x = 0l; y = 0l };;
let shift p = p.x <- Int32.succ p.x;;
let%kernel a () = let p = { x = 1; y = 2 } in let q = p in q.x <- 5; ignore (p.x + 0);;
let%kernel b () = let p = { x = 1; y = 2 } in shift p; assert (p.x = 2);;
let%kernel c (v : point vector) = let f = { corner = v.(0) } in let p = f.corner in p.y <- 1; v.(0) <- f.corner;;
let%kernel d n = let p = { x = 1; y = 2 } in let q = p in for _ = 1 to n do assert (q.x < 9); p.x <- n done;;
let%kernel e () = let p = origin in p.x <- 1; assert (origin.x = 1);;
let%kernel f () = shift origin;;
let rec chain last n = if n = 0 then !last else let next = ref n in next := !next + !last; chain next (n - 1);;
let%kernel g n = assert (chain (ref 0) n > 0);;
let is_same a b = a == b;;
let both_ways () = let a = ref 1 and b = ref 1 in is_same a b;;
let%kernel h () = assert (both_ways ());;
let%kernel i (x : float32) = assert (is_same x x);;
let%kernel j (v : int32 vector) = let add r = r := r + 1 in add v.(0);;
let%kernel k n = n := 1;;
let%kernel l () = let r = ref 1 in r := r; incr !r;;
let lost v = (Vector.get v 0).x <- 1l;;
let%kernel m v = lost v;;
let%kernel fine (v : point vector) =
  let p = v.(0) in
  let copy = { p with x = p.x } and alias = p in
  copy.x <- 7;
  alias.y <- 8;
  let start = origin and best = ref v.(0) in
  start.x <- 9;
  for k = 0 to 1 do
    let candidate = v.(k) in
    candidate.x <- candidate.x + k;
    if candidate.x > !best.x then best := candidate
  done;
  Printf.printf "%d %d %d %d %d\n" p.x copy.x alias.y start.x !best.x;;
fine ~threads:1 (Vector.create point_custom 2);;

(* stdout {|
type point = { mutable x : int32; mutable y : int32; }
type frame = { corner : point; }
val origin : point = {x = 0l; y = 0l}
val shift : point -> unit = <fun>
val chain : int ref -> int -> int = <fun>
val is_same : 'a -> 'a -> bool = <fun>
val both_ways : unit -> bool = <fun>
val lost : point vector -> unit = <fun>
val fine : kernel = <fine (v : point vector)>
0 7 8 9 1
- : unit = ()
|} *)
(* error {|
the field x is assigned under one name and then read under another
the field y is assigned under one name and then read under another
read here
assigned here
copy it with `{ p with x = p.x }`
this record is the host's, which a kernel cannot assign
this ref is made inside a loop, so it cannot be kept for the next iteration
here == is given refs
on the host, == asks whether two floats or int64s are one object
r is assigned, but it is given a value that is not a ref
n is given to the launch by value, so it cannot be assigned
this ref would have to hold itself
this record has no name, so an assignment to its field would be lost
|} *)
