let%kernel order (v : int32 vector) (out : int32 vector) =
  let x = Int64.of_int32 v.(global_idx_x) in
  let digit holds place = if holds then place else 0l in
  out.(global_idx_x) <-
    digit (x > 0L) 1 + digit (x >= 1L) 10 + digit (x < -1L) 100 + digit (x <= 0L) 1000
    + digit (x < 5_000_000_000L) 10000 + digit (x = -2L) 100000

let out = Vector.create Int32 5
let () =
  order ~threads:5 (Vector.of_list Int32 [0l; -1l; -2l; 3l; Int32.min_int]) out;
  Array.iter (Printf.printf "%ld\n") (Vector.to_array out)

(* stdout {|
11000
11000
111100
10011
11100
|} *)
