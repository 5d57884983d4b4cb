let corner = (2, 3, 2)

let%kernel tally (keys : int32 vector) (out : int32 vector) (column : int32) =
  let%shared counts = Array.create Int32 (2, block_dim_x / 8) in
  let own = create_array corner Local and t = thread_idx_x in
  if t < Array.length counts then counts.(t) <- 0;
  barrier ();
  ignore (atomic_inc counts (keys.(t) land 1, keys.(t) mod Vector.dim counts 1));
  barrier ();
  for k = 0 to Array.length own - 1 do own.(k) <- 100 * k done;
  if t < 8 then out.(t) <- counts.(t / 4, t mod 4) + own.(1, column, t land 1)

let () =
  let keys = Vector.init Int32 32 (fun i -> Int32.of_int (i * i / 3)) and out = Vector.create Int32 8 in
  tally ~grid:1 ~block:32 keys out 2;
  Vector.iter (Printf.printf " %ld") out;
  print_newline ();
  tally ~grid:1 ~block:32 keys out 3
(* stdout {|
 1017 1100 1000 1100 1000 1110 1000 1105
|} *)
(* error {|
index 3 is out of bounds for axis 1 of own, of length 3
|} *)
