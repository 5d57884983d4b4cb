(* Sarek's names in Int64. *)

(** The same as add. *)
let add_int64 = add

(** The same as sub. *)
let sub_int64 = sub

(** The same as mul. *)
let mul_int64 = mul

(** The same as div. *)
let div_int64 = div

(** The same as rem. *)
let mod_int64 = rem
