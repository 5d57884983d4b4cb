(* The two kernels compile to one program, and the report must still be about the second. *)
let%kernel first (v : int32 vector) =
  if global_idx_x = 1 && global_idx_y = 0 then v.(0) <- 1;
  if global_idx_x = 2 && global_idx_y = 3 then v.(1) <- v.(0)

let%kernel second (flags : int32 vector) =
  if global_idx_x = 1 && global_idx_y = 0 then flags.(0) <- 1;
  if global_idx_x = 2 && global_idx_y = 3 then flags.(1) <- flags.(0)

let () = first ~grid:1 ~block:(2, 2) (Vector.create Int32 2)
let () = second ~grid:(2, 2) ~block:(2, 2) (Vector.create Int32 2)

(* error {|
data race on flags.(0)
then flags.(0) <- 1;
thread (1, 0) of block (0, 0) writes it
then flags.(1) <- flags.(0)
thread (0, 1) of block (1, 1) reads it
in kernel second, nothing orders the access on line 7 and the one on line 8
|} *)
