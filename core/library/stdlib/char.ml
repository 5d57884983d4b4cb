(* Characters, which are bytes. *)

type t = char

(** The character with a code from 0 to 255. *)
let chr n = if n land 255 = n then unsafe_chr n else invalid_arg "Char.chr"

(** Turns A to Z into a to z. *)
let lowercase_ascii = function 'A' .. 'Z' as c -> unsafe_chr (code c + 32) | c -> c

(** Turns a to z into A to Z. *)
let uppercase_ascii = function 'a' .. 'z' as c -> unsafe_chr (code c - 32) | c -> c

(** The difference of the codes. *)
let compare a b = code a - code b

(** Whether the two are equal. *)
let equal (a : char) b = a = b

(** As Hashtbl.hash. *)
let hash (x : t) = hash_value x

(** As Hashtbl.seeded_hash. *)
let seeded_hash seed (x : t) = hash_with 10 100 seed x
