(* Unicode's scalar values: the code points that are not surrogates. *)

type t = int [@@abstract]

(* The length from bit 22 up, whether it is valid in bit 21, and the character below. *)
type utf_decode = int [@@abstract]

(** U+0000. *)
let min : t = 0

(** U+10FFFF. *)
let max : t = 0x10FFFF

(** The byte-order mark, U+FEFF. *)
let bom : t = 0xFEFF

(** The replacement character, U+FFFD. *)
let rep : t = 0xFFFD

(** The next character, or raises Invalid_argument. *)
let succ (u : t) : t = if u = max then invalid_arg "U+10FFFF has no successor" else if u = 0xD7FF then 0xE000 else u + 1

(** The previous character, or raises Invalid_argument. *)
let pred (u : t) : t = if u = min then invalid_arg "U+0000 has no predecessor" else if u = 0xE000 then 0xD7FF else u - 1

(** Whether a character has this code. *)
let is_valid code = (0 <= code && code < 0xD800) || (0xE000 <= code && code <= 0x10FFFF)

(** The character with a code, or raises Invalid_argument. *)
let of_int (code : int) : t =
  if is_valid code then code else invalid_arg (Printf.sprintf "%X is not a Unicode scalar value" code)

(** The character with a code that is known to be valid. *)
let unsafe_of_int (code : int) : t = code

(** Its code. *)
let to_int (u : t) : int = u

(** Whether it is one of Latin-1's 256. *)
let is_char (u : t) = u < 256

(** A character of Latin-1. *)
let of_char c : t = int_of_char c

(** Its byte in Latin-1, or raises Invalid_argument. *)
let to_char (u : t) =
  if is_char u then char_of_low_byte u else invalid_arg (Printf.sprintf "U+%04X is not a latin1 character" u)

(** The low byte of its code. *)
let unsafe_to_char (u : t) = char_of_low_byte u

(** Whether the two are equal. *)
let equal (a : t) (b : t) = a = b

(** The order of their codes. *)
let compare (a : t) (b : t) = compare a b

(** As Hashtbl.seeded_hash. *)
let seeded_hash seed (u : t) = hash_with 10 100 seed u

(** As Hashtbl.hash. *)
let hash (u : t) = hash_value u

(** The result of decoding a character from so many bytes. *)
let utf_decode length (u : t) : utf_decode = (length lsl 22) lor 0x20_0000 lor u

(** The result of failing to decode so many bytes. *)
let utf_decode_invalid length : utf_decode = (length lsl 22) lor rep

(** Whether the bytes were a character. *)
let utf_decode_is_valid (decoded : utf_decode) = decoded land 0x20_0000 <> 0

(** The character, or rep if the bytes were none. *)
let utf_decode_uchar (decoded : utf_decode) : t = decoded land 0x1F_FFFF

(** How many bytes were read. *)
let utf_decode_length (decoded : utf_decode) = decoded lsr 22

(** Its bytes in UTF-8, from 1 to 4. *)
let utf_8_byte_length (u : t) = if u < 0x80 then 1 else if u < 0x800 then 2 else if u < 0x10000 then 3 else 4

(** Its bytes in UTF-16, 2 or 4. *)
let utf_16_byte_length (u : t) = if u < 0x10000 then 2 else 4
