(* The report names the kernel's vector, and shows both the helper's line and its call. *)
let neighbour v i = v.(i + 1)
let%kernel shift (src : int32 vector) dst = let i = get_global_id 0 in dst.(i) <- neighbour src i
let () = shift ~threads:10 (Vector.create Int32 10) (Vector.create Int32 10)

(* error {|
index 10 is out of bounds for src, of length 10
let neighbour v i = v.(i + 1)
neighbour src i
thread 9
|} *)
