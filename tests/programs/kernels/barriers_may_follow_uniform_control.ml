(* What a whole block shares may control a barrier: arguments, its own number, and reads at shared indices. *)
let[@sarek.module] rec halve (cells : int32 array) width =
  if width > 0 then begin
    barrier ();
    if thread_idx_x < width then cells.(thread_idx_x) <- cells.(thread_idx_x) + cells.(thread_idx_x + width);
    halve cells (width / 2)
  end

let%kernel sums (wanted : int32 vector) (out : int32 vector) (rounds : int32) =
  let%shared (cells : int32) = () in
  if wanted.(block_idx_x) = 1 then
    for _ = 1 to rounds + block_idx_x do
      cells.(thread_idx_x) <- global_idx_x;
      halve cells (block_dim_x / 2);
      if thread_idx_x = 0 then out.(block_idx_x) <- out.(block_idx_x) + cells.(0);
      barrier ()
    done

let out = Vector.create Int32 3
let () = sums ~grid:3 ~block:8 (Vector.of_list Int32 [1l; 0l; 1l]) out 2; Vector.iter (Printf.printf "%ld\n") out

(* stdout {|
56
0
624
|} *)
