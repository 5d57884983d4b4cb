(* The rest of Buffer: what needs other modules, and further names for adding integers. *)

(** blit buffer start target at count copies a part into bytes. *)
let blit buffer start target at count =
  if start < 0 || count < 0 || start > buffer.used - count || at < 0 || at > Bytes.length target - count then
    invalid_arg "Buffer.blit"
  else Bytes.blit_string buffer.store start target at count

(** add_subbytes buffer b start count appends a part of some bytes. *)
let add_subbytes buffer (bytes : bytes) start count = add_substring buffer (cast bytes) start count

let add_encoded encode buffer (u : Uchar.t) =
  let bytes = Bytes.create 4 in
  add_subbytes buffer bytes 0 (encode bytes 0 u)
[@@private]

(** Appends a character in UTF-8. *)
let add_utf_8_uchar buffer u = add_encoded Bytes.set_utf_8_uchar buffer u

(** Appends a character in UTF-16LE. *)
let add_utf_16le_uchar buffer u = add_encoded Bytes.set_utf_16le_uchar buffer u

(** Appends a character in UTF-16BE. *)
let add_utf_16be_uchar buffer u = add_encoded Bytes.set_utf_16be_uchar buffer u

(** Appends a string, with each $name, $(name) and ${name} replaced by what a function gives for the name; \$ is a $. *)
let add_substitute buffer (replacement : string -> string) text =
  let stop = String.length text in
  let is_letter = function 'a' .. 'z' | 'A' .. 'Z' | '0' .. '9' | '_' -> true | _ -> false in
  let rec word_end i = if i < stop && is_letter text.[i] then word_end (i + 1) else i in
  let rec closer_at opener closer depth i =
    if i = stop then None
    else if text.[i] = closer then if depth = 0 then Some i else closer_at opener closer (depth - 1) (i + 1)
    else closer_at opener closer (if text.[i] = opener then depth + 1 else depth) (i + 1)
  in
  (* The name that starts at an index, and the index after it. *)
  let name_at i =
    let enclosed closer =
      closer_at text.[i] closer 0 (i + 1) |> Option.map (fun at -> (String.sub text (i + 1) (at - i - 1), at + 1))
    in
    if i < stop && text.[i] = '(' then enclosed ')'
    else if i < stop && text.[i] = '{' then enclosed '}'
    else if word_end i > i then Some (String.sub text i (word_end i - i), word_end i)
    else None
  in
  let rec from i =
    if i + 1 < stop && text.[i] = '\\' && text.[i + 1] = '$' then (add_char buffer '$'; from (i + 2))
    else if i < stop then
      match if text.[i] = '$' then name_at (i + 1) else None with
      | Some (name, next) -> add_string buffer (replacement name); from next
      | None -> add_char buffer text.[i]; from (i + 1)
  in
  from 0

(** Each index and character, as a sequence. *)
let to_seqi buffer = Seq.unfold (fun i -> if i < buffer.used then Some ((i, nth buffer i), i + 1) else None) 0

(** The characters as a sequence. *)
let to_seq buffer = Seq.map snd (to_seqi buffer)

(** Appends the characters of a finite sequence. *)
let add_seq buffer sequence = Seq.iter (add_char buffer) sequence

(** The characters of a finite sequence. *)
let of_seq sequence =
  let buffer = create 0 in
  add_seq buffer sequence;
  buffer

(** The same as add_uint8. *)
let add_int8 = add_uint8

(** The same as add_uint16_le. *)
let add_uint16_ne = add_uint16_le

(** The same as add_uint16_le. *)
let add_int16_le = add_uint16_le

(** The same as add_uint16_be. *)
let add_int16_be = add_uint16_be

(** The same as add_uint16_le. *)
let add_int16_ne = add_uint16_le

(** The same as add_int32_le. *)
let add_int32_ne = add_int32_le

(** The same as add_int64_le. *)
let add_int64_ne = add_int64_le
