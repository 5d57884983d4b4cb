(* Strings, which are immutable sequences of bytes. *)

type t = string

(** The string of no characters. *)
let empty = ""

(** The characters f 0, f 1, ..., so many of them. *)
let init count f =
  let text = make count ' ' in
  for i = 0 to count - 1 do set text i (f i) done;
  text

(** Joins strings, with a separator between each two. *)
let concat separator = function
  | [] -> ""
  | first :: others ->
      let rec total sum = function [] -> sum | text :: rest -> total (sum + length separator + length text) rest in
      let joined = make (total (length first) others) ' ' in
      let put at text = blit text 0 (cast joined) at (length text); at + length text in
      let rec place at = function [] -> joined | text :: rest -> place (put (put at separator) text) rest in
      place (put 0 first) others

(** Calls a function on each character in turn. *)
let iter (f : char -> unit) text = for i = 0 to length text - 1 do f (get text i) done

(** Calls a function on each index and character in turn. *)
let iteri (f : int -> char -> unit) text = for i = 0 to length text - 1 do f i (get text i) done

(** Applies a function to each character. *)
let map f text = init (length text) (fun i -> f (get text i))

(** Applies a function to each index and character. *)
let mapi f text = init (length text) (fun i -> f i (get text i))

(** As List.fold_left, over the characters. *)
let fold_left f (total : 'acc) text =
  let rec from i total = if i = length text then total else from (i + 1) (f total (get text i)) in
  from 0 total

(** As List.fold_right, over the characters. *)
let fold_right f text (total : 'acc) =
  let rec from i total = if i < 0 then total else from (i - 1) (f (get text i) total) in
  from (length text - 1) total

(** Whether some character passes a test. *)
let exists test text =
  let rec from i = i < length text && (test (get text i) || from (i + 1)) in
  from 0

(** Whether every character passes a test. *)
let for_all test text = not (exists (fun c -> not (test c)) text)

(** Without spaces, tabs and line ends at either end. *)
let trim text =
  let is_blank i = match get text i with ' ' | '\t' | '\n' | '\r' | '\012' -> true | _ -> false in
  let start = ref 0 and stop = ref (length text) in
  while !start < !stop && is_blank !start do incr start done;
  while !start < !stop && is_blank (!stop - 1) do decr stop done;
  sub text !start (!stop - !start)

(** With a to z in capitals. *)
let uppercase_ascii text = map Char.uppercase_ascii text

(** With A to Z in small letters. *)
let lowercase_ascii text = map Char.lowercase_ascii text

(** With its first letter a capital. *)
let capitalize_ascii text = mapi (fun i c -> if i = 0 then Char.uppercase_ascii c else c) text

(** With its first letter small. *)
let uncapitalize_ascii text = mapi (fun i c -> if i = 0 then Char.lowercase_ascii c else c) text

(** Whether it begins with the prefix. *)
let starts_with ~prefix text = length prefix <= length text && sub text 0 (length prefix) = prefix

(** Whether it ends with the suffix. *)
let ends_with ~suffix text =
  length suffix <= length text && sub text (length text - length suffix) (length suffix) = suffix

(* Searching: these two give -1 where there is no such character. *)

let forwards name text start c =
  if start < 0 || start > length text then invalid_arg ("String." ^ name ^ " / Bytes." ^ name) else search text start c
[@@private]

let backwards name text start c =
  if start < -1 || start >= length text then invalid_arg ("String." ^ name ^ " / Bytes." ^ name);
  let rec from i = if i < 0 || get text i = c then i else from (i - 1) in
  from start
[@@private]

let found i = if i < 0 then raise Not_found else i [@@private]
let if_found i = if i < 0 then None else Some i [@@private]

(** The first index of a character from a given one on, or raises Not_found. *)
let index_from text start c = found (forwards "index_from" text start c)

(** The first index of a character from a given one on, if it is there. *)
let index_from_opt text start c = if_found (forwards "index_from_opt" text start c)

(** The first index of a character, or raises Not_found. *)
let index text c = found (search text 0 c)

(** The first index of a character, if it is there. *)
let index_opt text c = if_found (search text 0 c)

(** The last index of a character up to a given one, or raises Not_found. *)
let rindex_from text start c = found (backwards "rindex_from" text start c)

(** The last index of a character up to a given one, if it is there. *)
let rindex_from_opt text start c = if_found (backwards "rindex_from_opt" text start c)

(** The last index of a character, or raises Not_found. *)
let rindex text c = rindex_from text (length text - 1) c

(** The last index of a character, if it is there. *)
let rindex_opt text c = rindex_from_opt text (length text - 1) c

(** Whether a character is in it. *)
let contains text c = search text 0 c >= 0

(** Whether a character is in it, from an index on. *)
let contains_from text start c = forwards "contains_from" text start c >= 0

(** The pieces between the separators, empty ones included. *)
let split_on_char separator text =
  let rec gather pieces stop i =
    if i < 0 then sub text 0 stop :: pieces
    else if get text i = separator then gather (sub text (i + 1) (stop - i - 1) :: pieces) i (i - 1)
    else gather pieces stop (i - 1)
  in
  gather [] (length text) (length text - 1)

(** Whether the two are equal. *)
let equal (a : string) b = a = b

(** The dictionary order, by bytes. *)
let compare (a : t) (b : t) = compare a b

(** The characters as a sequence. *)
let to_seq (text : t) = Seq.init (length text) (get text)

(** Each index and character, as a sequence. *)
let to_seqi text = Seq.init (length text) (fun i -> (i, get text i))

(** The characters of a finite sequence. *)
let of_seq sequence =
  let buffer = Buffer.create 16 in
  Seq.iter (Buffer.add_char buffer) sequence;
  Buffer.contents buffer

(** A copy of some bytes. *)
let of_bytes (bytes : bytes) = cast bytes ^ ""

(** A copy that can be changed. *)
let to_bytes text : bytes = cast (text ^ "")
