(* Sarek's name for a launch that a back end refuses. Here the error is its message. *)

type t = string

exception Backend_error = Kernel_error

(** The message. *)
let to_string (error : t) : string = error
