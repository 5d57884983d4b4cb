let%kernel move (target : int32 vector) (source : int32 vector) = target.(global_idx_x) <- source.(global_idx_x) + 1
let m = Vector.init Int32 (4, 4) Int32.of_int

let () =
  move ~threads:4 (Vector.pick ~axis:1 m 0) (Vector.pick ~axis:1 m 1);
  move ~threads:4 (Vector.pick m 2) (Vector.pick ~axis:1 m 2);
  print_endline "a row and a column meet in one thread";
  move ~threads:4 (Vector.pick m 3) (Vector.slice ~step:(-1) (Vector.pick ~axis:1 m 2) 3 4)

(* stdout {|
a row and a column meet in one thread
|} *)
(* error {|
data race on target.(2)
source and target are views of one vector, and source.(0) is target.(2)
|} *)
