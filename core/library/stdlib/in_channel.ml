(* Reading files, with options in place of End_of_file. *)

type t = in_channel

(** The standard input. *)
let stdin = stdin

(** Opens a file for reading, or raises Sys_error. *)
let open_text = open_in

(** The same as open_text. *)
let open_bin = open_in

(** Closes a file. *)
let close = close_in

(** Opens a file, calls a function on it, and closes it in any case. *)
let with_open_text name f =
  let channel = open_in name in
  Fun.protect ~finally:(fun () -> close_in_noerr channel) (fun () -> f channel)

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
