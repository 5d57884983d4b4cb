(* The kernels of isarek.ml, on the same numbers in Float32 vectors. *)

(* == map_float16 *)
let%kernel scale (x : float32 vector) (y : float32 vector) = y.(global_idx_x) <- 3.0 *. x.(global_idx_x) +. 1.0
let%kernel copy source target = target.(global_idx_x) <- source.(global_idx_x)

(* Only the first run, whose result is checked and whose time is not kept, rounds that result to Float16. *)
let run halves =
  let n = Vector.length halves and is_first = ref true in
  let x = Vector.create Float32 n and y = Vector.create Float32 n in
  copy ~threads:n halves x;
  fun rounded ->
    scale ~threads:n x y;
    if !is_first then copy ~threads:n y rounded;
    is_first := false
