(* Where Float32 differs from Float. *)

(** The same number: on the host, every float has 64 bits. *)
let to_float64 (x : float) = x

(** The largest finite float32. *)
let max_float = 0x1.fffffep127

(** The smallest positive normal float32. *)
let min_float = 0x1p-126

(** The gap from 1.0 to the next float32. *)
let epsilon = 0x1p-23
