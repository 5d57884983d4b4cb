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

exception Break

type backend_type = Native | Bytecode | Other of string

(** Always Bytecode. *)
let backend_type = Bytecode

(** True in the REPL and in a notebook, and false in a program that is run. *)
let interactive = ref (not is_program)

(** Always true. *)
let unix = true

(** Always false. *)
let win32 = false

(** Always false. *)
let cygwin = false

(** Always false. *)
let big_endian = false

(** The same as max_array_length. *)
let max_floatarray_length = max_array_length

(** The version of OCaml that isarek follows. *)
let ocaml_version = "5.3.0"
