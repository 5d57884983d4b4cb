(* The difference of two comparisons, as an int64 beside a division. *)
let%kernel scale (v : int32 vector) (out : int64 vector) =
  let i = global_idx_x in
  let a = v.(i) and b = v.(2 - i) in
  let sign = Int64.of_int32 ((if a > b then 1 else 0) - (if a < b then 1 else 0)) in
  out.(i) <- Int64.of_int32 a * 10000000000L / (sign lor 1L) + sign + sign / Int64.of_int32 b

let () =
  let out = Vector.create Int64 3 in
  scale ~threads:3 (Vector.of_list Int32 [2l; 3l; 4l]) out;
  Vector.iter (Printf.printf "%Ld\n") out

(* stdout {|
-20000000001
30000000000
40000000001
|} *)
