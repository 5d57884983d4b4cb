(* Sarek's names in Float64. *)

(** The same as add. *)
let add_float64 = add

(** The same as sub. *)
let sub_float64 = sub

(** The same as mul. *)
let mul_float64 = mul

(** The same as div. *)
let div_float64 = div

(** The same as sub. *)
let minus = sub

(** The same as rem. *)
let fmod = rem
