(* What is uniform, or rises by one, within a warp need not go on so into the next. Nor is a quotient shared once its
   dividend has wrapped, since division truncates. *)
let%kernel k (table : int32 vector) (out : int32 vector) n =
  let g = global_idx_x in
  if g < n then begin
    out.(3 * g) <- table.(g / 32);
    out.(3 * g + 1) <- min (lane_id + 1) n;
    out.(3 * g + 2) <- (g + 2147483616) / 32
  end;
  if warp_vote_any (n < 0) then out.(3 * g) <- 0

let () =
  let out = Vector.create Int32 768 in
  k ~grid:2 ~block:128 (Vector.init Int32 8 (fun i -> Int32.of_int (10 * i))) out 250;
  List.iter (fun g -> Printf.printf "%ld %ld %ld\n" out.(3 * g) out.(3 * g + 1) out.(3 * g + 2)) [0; 32; 33; 100]

(* stdout {|
0 1 67108863
10 1 -67108864
10 2 -67108863
30 5 -67108861
|} *)
