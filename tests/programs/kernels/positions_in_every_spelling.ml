(* The constants and the functions agree, under any module, and ~threads is what get_global_size gives. *)
let%kernel agree (out : int32 vector) =
  assert ((thread_idx_x, thread_idx_y, thread_idx_z) = (get_local_id 0, get_local_id 1, get_local_id 2));
  assert ((block_idx_x, block_idx_y, block_idx_z) = (get_group_id 0, get_group_id 1, get_group_id 2));
  assert ((block_dim_x, block_dim_y, block_dim_z) = (get_local_size 0, get_local_size 1, get_local_size 2));
  assert ((global_idx_x, global_idx_y, global_idx_z) = (Std.global_thread_id, Gpu.get_global_id 1, Std.global_idx_z));
  for axis = 0 to 2 do
    assert (get_global_id axis = get_group_id axis * get_local_size axis + get_local_id axis)
  done;
  ignore (atomic_inc out 0);
  if global_idx_x + global_idx_y + global_idx_z = 0 then begin
    for axis = 0 to 2 do out.(1 + axis) <- get_global_size axis done;
    out.(4) <- 100 * grid_dim_x + 10 * grid_dim_y + grid_dim_z
  end

let report launch =
  let out = Vector.create Int32 5 in
  launch out;
  Printf.printf "%ld threads, %ld by %ld by %ld, grid %ld\n" out.(0) out.(1) out.(2) out.(3) out.(4)

let () =
  report (fun out -> agree ~grid:(2, 3, 4) ~block:(3, 2, 2) out);
  report (fun out -> agree ~threads:(7, 3, 5) ~block:(3, 2, 2) out)

(* stdout {|
288 threads, 6 by 6 by 8, grid 234
105 threads, 7 by 3 by 5, grid 323
|} *)
