(* Truth values. *)

type t = bool

(** Logical negation. *)
let not = not

(** Whether the two are equal. *)
let equal (a : bool) b = a = b

(** Puts false before true. *)
let compare (a : bool) b = compare a b

(** 0 or 1. *)
let to_int b = if b then 1 else 0

(** 0. or 1. *)
let to_float b = if b then 1. else 0.

(** Gives "true" or "false". *)
let to_string = string_of_bool

(** Whether both hold. *)
let ( && ) = ( && )

(** Whether either holds. *)
let ( || ) = ( || )

(** As Hashtbl.hash. *)
let hash (x : bool) = hash_value x

(** As Hashtbl.seeded_hash. *)
let seeded_hash seed (x : bool) = hash_with 10 100 seed x
