(* Bytes: strings that can be changed. Most functions are String's, under another type. *)

type t = bytes

(** So many bytes, to be filled in. *)
let create count = make count '\000'

(** No bytes. *)
let empty = create 0

(** The bytes as a string, without a copy: they must not be changed afterwards. *)
let unsafe_to_string (bytes : bytes) : string = cast bytes

(** A string as bytes, without a copy: they must not be changed. *)
let unsafe_of_string (text : string) : bytes = cast text

(** A copy of a string. *)
let of_string = String.to_bytes

(** A copy as a string. *)
let to_string = String.of_bytes

(** New bytes with the same contents. *)
let copy bytes = sub bytes 0 (length bytes)

(** The characters f 0, f 1, ..., so many of them. *)
let init : int -> (int -> char) -> bytes = cast String.init

(** Joins a list, with a separator between each two. *)
let concat : bytes -> bytes list -> bytes = cast String.concat

(** Calls a function on each character in turn. *)
let iter : (char -> unit) -> bytes -> unit = cast String.iter

(** Calls a function on each index and character in turn. *)
let iteri : (int -> char -> unit) -> bytes -> unit = cast String.iteri

(** Applies a function to each character. *)
let map : (char -> char) -> bytes -> bytes = cast String.map

(** Applies a function to each index and character. *)
let mapi : (int -> char -> char) -> bytes -> bytes = cast String.mapi

(** As List.fold_left, over the characters. *)
let fold_left f total bytes = String.fold_left f total (unsafe_to_string bytes)

(** As List.fold_right, over the characters. *)
let fold_right f bytes total = String.fold_right f (unsafe_to_string bytes) total

(** Whether some character passes a test. *)
let exists : (char -> bool) -> bytes -> bool = cast String.exists

(** Whether every character passes a test. *)
let for_all : (char -> bool) -> bytes -> bool = cast String.for_all

(** The first index of a character, or raises Not_found. *)
let index : bytes -> char -> int = cast String.index

(** The first index of a character, if it is there. *)
let index_opt : bytes -> char -> int option = cast String.index_opt

(** Whether a character is in it. *)
let contains : bytes -> char -> bool = cast String.contains

(** A copy without blanks at either end. *)
let trim : bytes -> bytes = cast String.trim

(** A copy with a to z in capitals. *)
let uppercase_ascii : bytes -> bytes = cast String.uppercase_ascii

(** A copy with A to Z in small letters. *)
let lowercase_ascii : bytes -> bytes = cast String.lowercase_ascii

(** Whether the two have the same contents. *)
let equal (a : bytes) b = a = b

(** The dictionary order. *)
let compare (a : bytes) b = compare a b

(** The characters as a sequence. *)
let to_seq : bytes -> char Seq.t = cast String.to_seq

(** The characters of a finite sequence. *)
let of_seq : char Seq.t -> bytes = cast String.of_seq

(** The byte at an index, from 0 to 255. *)
let get_uint8 bytes i = Char.code (get bytes i)

(** The byte at an index, from -128 to 127. *)
let get_int8 bytes i = (get_uint8 bytes i lxor 128) - 128

(** Stores the low byte of an int. *)
let set_uint8 bytes i n = set bytes i (Char.unsafe_chr n)

(** The two bytes at an index, low byte first. *)
let get_uint16_le bytes i = get_uint8 bytes i lor (get_uint8 bytes (i + 1) lsl 8)

(** Stores the low two bytes of an int, low byte first. *)
let set_uint16_le bytes i n =
  ignore (get_uint16_le bytes i);
  set_uint8 bytes i n;
  set_uint8 bytes (i + 1) (n lsr 8)

(** The four bytes at an index, low byte first. *)
let get_int32_le bytes i = Int32.of_int (get_uint16_le bytes i lor (get_uint16_le bytes (i + 2) lsl 16))

(** Stores an int32, low byte first. *)
let set_int32_le bytes i n =
  ignore (get_int32_le bytes i);
  set_uint16_le bytes i (Int32.to_int n);
  set_uint16_le bytes (i + 2) (Int32.to_int n lsr 16)

(** The eight bytes at an index, low byte first. *)
let get_int64_le bytes i =
  let low = Int64.logand (Int64.of_int32 (get_int32_le bytes i)) 0xFFFF_FFFFL in
  Int64.logor low (Int64.shift_left (Int64.of_int32 (get_int32_le bytes (i + 4))) 32)

(** Stores an int64, low byte first. *)
let set_int64_le bytes i (n : int64) =
  ignore (get_int64_le bytes i);
  for k = 0 to 7 do set bytes (i + k) (byte_of_integer n k) done
