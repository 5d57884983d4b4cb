(* The type of one value. *)

type t = unit

(** Always true. *)
let equal () () = true

(** Always 0. *)
let compare () () = 0

(** Gives "()". *)
let to_string () = "()"
