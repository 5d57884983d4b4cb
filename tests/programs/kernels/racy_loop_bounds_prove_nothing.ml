(* Threads that race may see different bounds, yet they go round a loop with a barrier together. So being inside it does
   not show that a thread's own `last` is at least 0. The launch may fault or not, but it stays within its vectors. *)
#check off;;
let%kernel racy (v : int32 vector) =
  let%shared s = Array.create Int32 1 in
  s.(0) <- thread_idx_x * (-30000000);
  let last = min s.(0) 7 in
  for _ = 0 to last do
    barrier ();
    ignore (atomic_add v last 1)
  done

let () =
  (try racy ~grid:1 ~block:64 (Vector.create Int32 8) with Kernel_fault _ -> ());
  print_endline "survived"

(* stdout {|
survived
|} *)
