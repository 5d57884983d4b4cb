let%kernel negates (v : int32 vector) = if !(v.(0) = 0) then v.(0) <- 1
let%kernel counts (v : int32 vector) = ignore (atomic_add v.(1) 1); v.(1) <- 2
let%kernel assigns (v : int32 vector) = for i = 2 to 3 do v.(i) <- 3; v.(i) = 4 done
let v = Vector.create Int32 4
let () = negates ~threads:1 v; counts ~threads:1 v; assigns ~threads:1 v
let () = Vector.iter (Printf.printf "%ld") v; print_newline ()

(* stdout {|
1233
|} *)
(* warning {|
Warning: `!` reads a mutable local, and does not negate a bool
Warning: this function is never called, since it lacks an argument
Warning: this compares two values, and does nothing with the answer
|} *)
