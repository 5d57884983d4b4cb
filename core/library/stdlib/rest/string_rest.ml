(* The rest of String: binary integers and Unicode. Machines that isarek runs on put the low byte first. *)

(** Whether a character is in it, up to an index. *)
let rcontains_from text stop c =
  if stop < 0 || stop >= length text then invalid_arg "String.rcontains_from / Bytes.rcontains_from"
  else rindex_from_opt text stop c <> None

(** The same as blit, and as safe. *)
let unsafe_blit = blit

(** As Hashtbl.hash. *)
let hash (text : t) = hash_value text

(** As Hashtbl.seeded_hash. *)
let seeded_hash seed (text : t) = hash_with 10 100 seed text

(* Binary integers *)

(** The byte at an index, from 0 to 255. *)
let get_uint8 text i = int_of_char (get text i)

(** The byte at an index, from -128 to 127. *)
let get_int8 text i = (get_uint8 text i lxor 0x80) - 0x80

(** The two bytes at an index, low byte first. *)
let get_uint16_le text i = get_uint8 text i lor (get_uint8 text (i + 1) lsl 8)

(** The two bytes at an index, high byte first. *)
let get_uint16_be text i = (get_uint8 text i lsl 8) lor get_uint8 text (i + 1)

(** The two bytes at an index with their sign, low byte first. *)
let get_int16_le text i = (get_uint16_le text i lxor 0x8000) - 0x8000

(** The two bytes at an index with their sign, high byte first. *)
let get_int16_be text i = (get_uint16_be text i lxor 0x8000) - 0x8000

let get_uint32_le text i = get_uint16_le text i lor (get_uint16_le text (i + 2) lsl 16) [@@private]
let get_uint32_be text i = (get_uint16_be text i lsl 16) lor get_uint16_be text (i + 2) [@@private]
let of_halves high low = Int64.logor (Int64.shift_left (Int64.of_int high) 32) (Int64.of_int low) [@@private]

(** The four bytes at an index, low byte first. *)
let get_int32_le text i = Int32.of_int (get_uint32_le text i)

(** The four bytes at an index, high byte first. *)
let get_int32_be text i = Int32.of_int (get_uint32_be text i)

(** The eight bytes at an index, low byte first. *)
let get_int64_le text i = of_halves (get_uint32_le text (i + 4)) (get_uint32_le text i)

(** The eight bytes at an index, high byte first. *)
let get_int64_be text i = of_halves (get_uint32_be text i) (get_uint32_be text (i + 4))

(** The same as get_uint16_le. *)
let get_uint16_ne = get_uint16_le

(** The same as get_int16_le. *)
let get_int16_ne = get_int16_le

(** The same as get_int32_le. *)
let get_int32_ne = get_int32_le

(** The same as get_int64_le. *)
let get_int64_ne = get_int64_le

(* Unicode *)

(** Decodes the character at an index. Bytes that are none are passed as Unicode's "maximal subparts". *)
let get_utf_8_uchar text i =
  let first = get_uint8 text i in
  (* The second byte's range leaves out overlong forms, surrogates and codes past U+10FFFF. *)
  let rec continue count taken code low high =
    if taken = count then Uchar.utf_decode count (Uchar.unsafe_of_int code)
    else
      let byte = if i + taken < length text then get_uint8 text (i + taken) else 0 in
      if byte < low || byte > high then Uchar.utf_decode_invalid taken
      else continue count (taken + 1) ((code lsl 6) lor (byte land 0x3F)) 0x80 0xBF
  in
  match get text i with
  | '\x00' .. '\x7F' -> continue 1 1 first 0 0
  | '\xC2' .. '\xDF' -> continue 2 1 (first land 0x1F) 0x80 0xBF
  | '\xE0' -> continue 3 1 0 0xA0 0xBF
  | '\xED' -> continue 3 1 0xD 0x80 0x9F
  | '\xE1' .. '\xEF' -> continue 3 1 (first land 0xF) 0x80 0xBF
  | '\xF0' -> continue 4 1 0 0x90 0xBF
  | '\xF1' .. '\xF3' -> continue 4 1 (first land 7) 0x80 0xBF
  | '\xF4' -> continue 4 1 4 0x80 0x8F
  | _ -> Uchar.utf_decode_invalid 1

let get_utf_16 get_unit text i =
  ignore (get text i);
  let left = length text - i in
  if left = 1 then Uchar.utf_decode_invalid 1
  else
    match get_unit text i with
    | code when Uchar.is_valid code -> Uchar.utf_decode 2 (Uchar.unsafe_of_int code)
    | high when high >= 0xDC00 -> Uchar.utf_decode_invalid 2
    | _ when left < 4 -> Uchar.utf_decode_invalid left
    | high ->
        let low = get_unit text (i + 2) - 0xDC00 in
        if low land 0x3FF <> low then Uchar.utf_decode_invalid 2
        else Uchar.utf_decode 4 (Uchar.unsafe_of_int (0x10000 + ((high land 0x3FF) lsl 10) + low))
[@@private]

let is_valid decode text =
  let rec from i =
    i >= length text
    ||
    let decoded = decode text i in
    Uchar.utf_decode_is_valid decoded && from (i + Uchar.utf_decode_length decoded)
  in
  from 0
[@@private]

(** Decodes the UTF-16 character at an index, low byte first. *)
let get_utf_16le_uchar text i = get_utf_16 get_uint16_le text i

(** Decodes the UTF-16 character at an index, high byte first. *)
let get_utf_16be_uchar text i = get_utf_16 get_uint16_be text i

(** Whether all of it is UTF-8. *)
let is_valid_utf_8 text = is_valid get_utf_8_uchar text

(** Whether all of it is UTF-16LE. *)
let is_valid_utf_16le text = is_valid get_utf_16le_uchar text

(** Whether all of it is UTF-16BE. *)
let is_valid_utf_16be text = is_valid get_utf_16be_uchar text
