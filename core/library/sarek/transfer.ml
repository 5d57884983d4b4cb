(* Sarek's explicit transfers. Vectors move by themselves, so these only choose the moment, as for a timing. *)

(** Copies the elements to the host now, unless it has them. That is always known, so ~force adds nothing. *)
let to_cpu ?(force : bool option) v = bring_home v

(** The same as to_cpu. *)
let sync v = bring_home v

(** The same as Device.synchronize. *)
let flush device = Device.synchronize device
