(* Sarek's integer functions, as the host runs them. Kernels have them built in. *)

(** The same as Int32.logxor. *)
let xor a b = Int32.logxor a b

(** The same as Int32.logand. *)
let logical_and a b = Int32.logand a b

(** base to the power exponent, exactly, and wrapping as a product does. A negative exponent truncates towards zero. *)
let rec pow (base : int32) (exponent : int32) : int32 =
  if exponent = 0l then 1l
  else if exponent < 0l && Int32.abs base <> 1l then 0l
  else
    let rest = pow (Int32.mul base base) (Int32.shift_right_logical exponent 1) in
    if Int32.logand exponent 1l = 1l then Int32.mul base rest else rest
