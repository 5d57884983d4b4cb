(* Buffers, in which a string is built piece by piece. Printf loads this, so it names no other module. *)

(** An empty buffer. It grows as needed, so the size is only a hint. *)
let create (_ : int) = { store = ""; used = 0 }

(** The number of bytes in it. *)
let length buffer = buffer.used

(** sub buffer start count copies a part. *)
let sub buffer start count =
  if start < 0 || count < 0 || start > buffer.used - count then invalid_arg "Buffer.sub"
  else substring buffer.store start count

(** A copy of its contents. *)
let contents buffer = sub buffer 0 buffer.used

(** A copy of its contents, as bytes. *)
let to_bytes buffer : bytes = cast (contents buffer)

(** The character at an index. *)
let nth buffer i = if i < 0 || i >= buffer.used then invalid_arg "Buffer.nth" else char_at buffer.store i

(** Empties it. *)
let clear buffer = buffer.used <- 0

(** Empties it, and frees its memory. *)
let reset buffer = clear buffer; buffer.store <- ""

(** Keeps only so many bytes. *)
let truncate buffer count =
  if count < 0 || count > buffer.used then invalid_arg "Buffer.truncate" else buffer.used <- count

(** add_substring buffer s start count appends a part of a string. *)
let add_substring buffer text start count = add_string buffer (substring text start count)

(** Appends the contents of the second to the first. *)
let add_buffer buffer other = add_string buffer (contents other)

(** Appends the low byte of an int. *)
let add_uint8 buffer n = add_char buffer (char_of_low_byte n)

let add_low_first count buffer (n : 'integer) =
  for i = 0 to count - 1 do add_char buffer (byte_of_integer n i) done
[@@private]

let add_high_first count buffer (n : 'integer) =
  for i = count - 1 downto 0 do add_char buffer (byte_of_integer n i) done
[@@private]

(** Appends the low two bytes of an int, low byte first. *)
let add_uint16_le buffer (n : int) = add_low_first 2 buffer n

(** Appends the low two bytes of an int, high byte first. *)
let add_uint16_be buffer (n : int) = add_high_first 2 buffer n

(** Appends an int32, low byte first. *)
let add_int32_le buffer (n : int32) = add_low_first 4 buffer n

(** Appends an int32, high byte first. *)
let add_int32_be buffer (n : int32) = add_high_first 4 buffer n

(** Appends an int64, low byte first. *)
let add_int64_le buffer (n : int64) = add_low_first 8 buffer n

(** Appends an int64, high byte first. *)
let add_int64_be buffer (n : int64) = add_high_first 8 buffer n

(** Appends so many bytes from a channel, or raises End_of_file. *)
let add_channel buffer channel count = for _ = 1 to count do add_char buffer (input_char channel) done

(** Writes its contents to a channel. *)
let output_buffer channel buffer = output_string channel (contents buffer)
