(* Blocks add their parts atomically, and the last one to finish reads the total. *)
let%kernel total (cells : int32 vector) (out : int32 vector) =
  ignore (atomic_add cells 0 global_idx_x);
  memory_fence_block ();
  barrier ();
  if thread_idx_x = 0 then begin
    memory_fence_device ();
    if atomic_inc cells 1 = grid_dim_x - 1 then out.(0) <- atomic_add cells 0 0
  end

let out = Vector.create Int32 1
let () = total ~grid:5 ~block:8 (Vector.create Int32 2) out; Printf.printf "%ld\n" out.(0)

(* stdout {|
780
|} *)
