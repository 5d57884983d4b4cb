let%kernel keep_odd (count : int32 vector) (kept : int32 vector) =
  let i = global_idx_x in
  if i land 1 = 1 then kept.(atomic_add count 0 1) <- i

let run room =
  let count = Vector.create Int32 1 and kept = Vector.create Int32 room in
  match keep_odd ~threads:6000 count kept with
  | () -> Printf.printf "%ld %ld\n" count.(0) (Parallel.sum kept)
  | exception Kernel_fault _ -> print_endline "no room"

let () = List.iter run [3000; 2999; 0]

(* stdout {|
3000 9000000
no room
no room
|} *)
