(* Writing files. *)

type t = out_channel

type nonrec open_flag = open_flag =
  | Open_rdonly | Open_wronly | Open_append | Open_creat | Open_trunc
  | Open_excl | Open_binary | Open_text | Open_nonblock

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

(** The same as open_out_gen. *)
let open_gen = open_out_gen

(** Closes a file, ignoring any error. *)
let close_noerr = close_out_noerr

(** Goes to an offset. *)
let seek channel offset = seek_out channel (Int64.to_int offset)

(** The offset of the next byte. *)
let pos channel = Int64.of_int (pos_out channel)

(** Does nothing: text and binary files are the same here. *)
let set_binary_mode = set_binary_mode_out

(** Always true. *)
let is_binary_mode (_ : t) = true

(** output channel b start count writes some bytes. *)
let output = output

(** output_substring channel s start count writes a part of a string. *)
let output_substring = output_substring

(** Writes what is waiting in every channel. *)
let flush_all = flush_all

(** The file's size in bytes. *)
let length channel = Int64.of_int (out_channel_length channel)
