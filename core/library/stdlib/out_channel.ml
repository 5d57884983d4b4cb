(* Writing files. *)

type t = out_channel

(** The standard output. *)
let stdout = stdout

(** The standard error. *)
let stderr = stderr

(** Creates or empties a file, and opens it for writing. *)
let open_text = open_out

(** The same as open_text. *)
let open_bin = open_out

(** Writes what is waiting, and closes the file. *)
let close = close_out

let closing channel f =
  Fun.protect ~finally:(fun () -> close_out_noerr channel) (fun () -> let result = f channel in flush channel; result)
[@@private]

(** Creates or empties a file, calls a function on it, and closes it in any case. *)
let with_open_text name f = closing (open_out name) f

(** The same as with_open_text. *)
let with_open_bin = with_open_text

(** As with_open_text, with the flags and permissions of open_out_gen. *)
let with_open_gen flags permissions name f = closing (open_out_gen flags permissions name) f

(** Writes a string. *)
let output_string = output_string

(** Writes bytes. *)
let output_bytes = output_bytes

(** Writes a character. *)
let output_char = output_char

(** Writes the low byte of an int. *)
let output_byte = output_byte

(** Writes what is waiting. *)
let flush = flush
