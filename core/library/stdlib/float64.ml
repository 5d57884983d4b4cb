(* Where Float64 differs from Float. *)

(** The same number: on the host, every float has 64 bits. *)
let of_float32 (x : float) = x
