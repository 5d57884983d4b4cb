(* In a block of one row, thread_idx_y is 0. A sum with it cannot wrap, and folds to its other operand, which may. *)
let%kernel indirect (places : int32 vector) (v : int32 vector) (out : int32 vector) =
  let y = thread_idx_y in
  out.(0) <- v.(y + places.(y))

let%kernel negated (v : int32 vector) (out : int32 vector) =
  let y = thread_idx_y in
  let i = y - out.(1) in
  out.(1) <- (if i >= 0 then v.(y + i) else -1)

let () =
  let v = Vector.of_list Int32 [10l; 20l; 30l] and out = Vector.of_list Int32 [0l; Int32.min_int] in
  indirect ~grid:1 ~block:1 (Vector.of_list Int32 [2l; 1l]) v out;
  negated ~grid:1 ~block:1 v out;
  Printf.printf "%ld %ld\n" out.(0) out.(1)

(* stdout {|
30 -1
|} *)
