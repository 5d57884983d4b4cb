(* Reading files, with options in place of End_of_file. *)

type t = in_channel

type nonrec open_flag = open_flag =
  | Open_rdonly | Open_wronly | Open_append | Open_creat | Open_trunc
  | Open_excl | Open_binary | Open_text | Open_nonblock

(** The standard input. *)
let stdin = stdin

(** Opens a file for reading, or raises Sys_error. *)
let open_text = open_in

(** The same as open_text. *)
let open_bin = open_in

(** Closes a file. *)
let close = close_in

let closing channel f = Fun.protect ~finally:(fun () -> close_in_noerr channel) (fun () -> f channel) [@@private]

(** Opens a file, calls a function on it, and closes it in any case. *)
let with_open_text name f = closing (open_in name) f

(** As with_open_text, with the flags and permissions of open_in_gen. *)
let with_open_gen flags permissions name f = closing (open_in_gen flags permissions name) f

(** The same as with_open_text. *)
let with_open_bin = with_open_text

let unless_ended read channel = try Some (read channel) with End_of_file -> None [@@private]

(** The next character, if there is one. *)
let input_char channel = unless_ended input_char channel

(** The next byte, if there is one. *)
let input_byte channel = unless_ended input_byte channel

(** The next line without its newline, if there is one. *)
let input_line channel = unless_ended input_line channel

(** So many bytes, if that many are left. *)
let really_input_string channel count = unless_ended (fun channel -> really_input_string channel count) channel

(** As List.fold_left, over the remaining lines. *)
let rec fold_lines f total channel =
  match input_line channel with Some line -> fold_lines f (f total line) channel | None -> total

(** The remaining lines. *)
let input_lines channel = List.rev (fold_lines (fun lines line -> line :: lines) [] channel)

(** All that is left. *)
let input_all channel =
  let buffer = Buffer.create 0 in
  try while true do Buffer.add_string buffer (input_chunk channel) done; "" with End_of_file -> Buffer.contents buffer

(** The file's size in bytes. *)
let length channel = Int64.of_int (in_channel_length channel)

(** The same as open_in_gen. *)
let open_gen = open_in_gen

(** Closes a file, ignoring any error. *)
let close_noerr = close_in_noerr

(** Goes to an offset. *)
let seek channel offset = seek_in channel (Int64.to_int offset)

(** The offset of the next byte. *)
let pos channel = Int64.of_int (pos_in channel)

(** Does nothing: text and binary files are the same here. *)
let set_binary_mode = set_binary_mode_in

(** Always true. *)
let is_binary_mode (_ : t) = true

(** input channel b start count reads up to count bytes, and says how many. *)
let input = input

(** As input, and reads them all; None if fewer are left. *)
let really_input channel bytes start count =
  unless_ended (fun channel -> really_input channel bytes start count) channel
