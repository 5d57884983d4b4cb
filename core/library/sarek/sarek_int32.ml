(* Sarek's names in Int32. *)

(** The same as add. *)
let add_int32 = add

(** The same as sub. *)
let sub_int32 = sub

(** The same as mul. *)
let mul_int32 = mul

(** The same as div. *)
let div_int32 = div

(** The same as rem. *)
let mod_int32 = rem
