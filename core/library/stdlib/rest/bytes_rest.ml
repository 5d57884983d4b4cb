(* The rest of Bytes: searching, binary integers and Unicode. What only reads is String's, under another type. *)

(** extend b left right is a copy with so many bytes more, or fewer, at each end. *)
let extend bytes left right =
  let count = length bytes + left + right in
  let extended = create count and start = max 0 (-left) and at = max 0 left in
  let kept = min (length bytes - start) (count - at) in
  if kept > 0 then blit bytes start extended at kept;
  extended

(** As String.escaped. *)
let escaped bytes = of_string (String.escaped (unsafe_to_string bytes))

(** As String.rindex. *)
let rindex : bytes -> char -> int = cast String.rindex

(** As String.rindex_opt. *)
let rindex_opt : bytes -> char -> int option = cast String.rindex_opt

(** As String.index_from. *)
let index_from : bytes -> int -> char -> int = cast String.index_from

(** As String.index_from_opt. *)
let index_from_opt : bytes -> int -> char -> int option = cast String.index_from_opt

(** As String.rindex_from. *)
let rindex_from : bytes -> int -> char -> int = cast String.rindex_from

(** As String.rindex_from_opt. *)
let rindex_from_opt : bytes -> int -> char -> int option = cast String.rindex_from_opt

(** As String.contains_from. *)
let contains_from : bytes -> int -> char -> bool = cast String.contains_from

(** As String.rcontains_from. *)
let rcontains_from : bytes -> int -> char -> bool = cast String.rcontains_from

(** As String.capitalize_ascii. *)
let capitalize_ascii : bytes -> bytes = cast String.capitalize_ascii

(** As String.uncapitalize_ascii. *)
let uncapitalize_ascii : bytes -> bytes = cast String.uncapitalize_ascii

(** As String.starts_with. *)
let starts_with : prefix:bytes -> bytes -> bool = cast String.starts_with

(** As String.ends_with. *)
let ends_with : suffix:bytes -> bytes -> bool = cast String.ends_with

(** As String.split_on_char. *)
let split_on_char : char -> bytes -> bytes list = cast String.split_on_char

(** As String.to_seqi. *)
let to_seqi : bytes -> (int * char) Seq.t = cast String.to_seqi

(** The same as blit, and as safe. *)
let unsafe_blit = blit

(** The same as blit_string, and as safe. *)
let unsafe_blit_string = blit_string

(** The same as fill, and as safe. *)
let unsafe_fill = fill

(* Binary integers *)

(** As String.get_uint16_be. *)
let get_uint16_be : bytes -> int -> int = cast String.get_uint16_be

(** As String.get_uint16_ne. *)
let get_uint16_ne : bytes -> int -> int = cast String.get_uint16_ne

(** As String.get_int16_le. *)
let get_int16_le : bytes -> int -> int = cast String.get_int16_le

(** As String.get_int16_be. *)
let get_int16_be : bytes -> int -> int = cast String.get_int16_be

(** As String.get_int16_ne. *)
let get_int16_ne : bytes -> int -> int = cast String.get_int16_ne

(** As String.get_int32_be. *)
let get_int32_be : bytes -> int -> int32 = cast String.get_int32_be

(** As String.get_int32_ne. *)
let get_int32_ne : bytes -> int -> int32 = cast String.get_int32_ne

(** As String.get_int64_be. *)
let get_int64_be : bytes -> int -> int64 = cast String.get_int64_be

(** As String.get_int64_ne. *)
let get_int64_ne : bytes -> int -> int64 = cast String.get_int64_ne

(* Nothing is stored unless all of it fits. *)
let set_high_first count bytes i (n : 'integer) =
  ignore (get bytes (i + count - 1));
  for k = 0 to count - 1 do set bytes (i + k) (byte_of_integer n (count - 1 - k)) done
[@@private]

(** Stores the low two bytes of an int, high byte first. *)
let set_uint16_be bytes i (n : int) = set_high_first 2 bytes i n

(** Stores an int32, high byte first. *)
let set_int32_be bytes i (n : int32) = set_high_first 4 bytes i n

(** Stores an int64, high byte first. *)
let set_int64_be bytes i (n : int64) = set_high_first 8 bytes i n

(** The same as set_uint8. *)
let set_int8 = set_uint8

(** The same as set_uint16_le. *)
let set_uint16_ne = set_uint16_le

(** The same as set_uint16_le. *)
let set_int16_le = set_uint16_le

(** The same as set_uint16_be. *)
let set_int16_be = set_uint16_be

(** The same as set_uint16_le. *)
let set_int16_ne = set_uint16_le

(** The same as set_int32_le. *)
let set_int32_ne = set_int32_le

(** The same as set_int64_le. *)
let set_int64_ne = set_int64_le

(* Unicode *)

(** As String.get_utf_8_uchar. *)
let get_utf_8_uchar : bytes -> int -> Uchar.utf_decode = cast String.get_utf_8_uchar

(** As String.is_valid_utf_8. *)
let is_valid_utf_8 : bytes -> bool = cast String.is_valid_utf_8

(** As String.get_utf_16le_uchar. *)
let get_utf_16le_uchar : bytes -> int -> Uchar.utf_decode = cast String.get_utf_16le_uchar

(** As String.is_valid_utf_16le. *)
let is_valid_utf_16le : bytes -> bool = cast String.is_valid_utf_16le

(** As String.get_utf_16be_uchar. *)
let get_utf_16be_uchar : bytes -> int -> Uchar.utf_decode = cast String.get_utf_16be_uchar

(** As String.is_valid_utf_16be. *)
let is_valid_utf_16be : bytes -> bool = cast String.is_valid_utf_16be

let fits bytes i count = ignore (get bytes i); i + count <= length bytes [@@private]

(** Encodes a character at an index, and gives the number of its bytes; or 0, if they would not fit. *)
let set_utf_8_uchar bytes i u =
  let code = Uchar.to_int u and count = Uchar.utf_8_byte_length u in
  let bits_of_byte k = code lsr (6 * (count - 1 - k)) in
  if not (fits bytes i count) then 0
  else begin
    set_uint8 bytes i (if count = 1 then code else (0xFF00 lsr count) lor bits_of_byte 0);
    for k = 1 to count - 1 do set_uint8 bytes (i + k) (0x80 lor (bits_of_byte k land 0x3F)) done;
    count
  end

let set_utf_16 set_unit bytes i u =
  let code = Uchar.to_int u in
  match Uchar.utf_16_byte_length u with
  | count when not (fits bytes i count) -> 0
  | 2 -> set_unit bytes i code; 2
  | _ ->
      set_unit bytes i (0xD800 lor ((code - 0x10000) lsr 10));
      set_unit bytes (i + 2) (0xDC00 lor (code land 0x3FF));
      4
[@@private]

(** As set_utf_8_uchar, in UTF-16LE. *)
let set_utf_16le_uchar bytes i u = set_utf_16 set_uint16_le bytes i u

(** As set_utf_8_uchar, in UTF-16BE. *)
let set_utf_16be_uchar bytes i u = set_utf_16 set_uint16_be bytes i u
