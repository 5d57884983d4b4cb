(* A section's `run` takes the workload's arguments and fills the last one. *)

(* == map_float16 *)
let%kernel scale (x : float16 vector) (y : float16 vector) = y.(global_idx_x) <- 3.0 *. x.(global_idx_x) +. 1.0
let run x y = scale ~threads:(Vector.length x) x y
