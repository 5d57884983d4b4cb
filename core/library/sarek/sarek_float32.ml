(* Sarek's names in Float32. *)

(** The same as add. *)
let add_float32 = add

(** The same as sub. *)
let sub_float32 = sub

(** The same as mul. *)
let mul_float32 = mul

(** The same as div. *)
let div_float32 = div

(** The same as sub. *)
let minus = sub

(** The same as rem. *)
let fmod = rem
