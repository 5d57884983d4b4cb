(* What Int, Int32 and Int64 share, beside their builtins. *)

(** 0. *)
let zero = of_int 0

(** 1. *)
let one = of_int 1

(** -1. *)
let minus_one = of_int (-1)

(** The largest integer of this type. *)
let max_int = shift_right_logical minus_one 1

(** The smallest integer of this type. *)
let min_int = add max_int one

(** One more. *)
let succ n = add n one

(** One less. *)
let pred n = sub n one

(** The negation. *)
let neg n = sub zero n

(** The magnitude; min_int stays as it is. *)
let abs n = if n < zero then neg n else n

(** Flips every bit. *)
let lognot n = logxor n minus_one

(** The remainder, reading both as unsigned. *)
let unsigned_rem a b = sub a (mul (unsigned_div a b) b)

(** As compare, reading both as unsigned. *)
let unsigned_compare a b = compare (add a min_int) (add b min_int)

(** Whether the two are equal. *)
let equal (a : t) (b : t) = a = b

(** -1, 0 or 1, as the first is below, equal to or above the second. *)
let compare (a : t) (b : t) = compare a b

(** The smaller. *)
let min (a : t) b = if a <= b then a else b

(** The larger. *)
let max (a : t) b = if a >= b then a else b

(** Reads an integer, if the text is one. *)
let of_string_opt text = try Some (of_string text) with Failure _ -> None

(** As Hashtbl.hash. *)
let hash (x : t) = hash_value x

(** As Hashtbl.seeded_hash. *)
let seeded_hash seed (x : t) = hash_with 10 100 seed x

(** The int that it is when read as unsigned, if that fits. *)
let unsigned_to_int n =
  let low = to_int n and half = to_int (shift_right_logical n 1) in
  if half < 0 || half > Stdlib.max_int / 2 then None else Some ((2 * half) + (low land 1))
