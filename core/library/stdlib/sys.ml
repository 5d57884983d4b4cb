(* Facts about the system, beside the builtins of Sys. *)

(** The bits in an int. *)
let int_size = 63

(** The bits in a machine word. *)
let word_size = 64

(** Always "Unix". *)
let os_type = "Unix"

(** The most elements that an array can have, given the memory. *)
let max_array_length = 0xFFFF_FFFF

(** The most bytes that a string can have, given the memory. *)
let max_string_length = max_array_length

(** The file that is run. *)
let executable_name = argv.(0)

(** A variable of the environment, if it is set. *)
let getenv_opt name = try Some (getenv name) with Not_found -> None

(** Its argument. *)
let opaque_identity x = x
