(* Options. *)

type 'a t = 'a option

(** None. *)
let none = None

(** Some x. *)
let some x = Some x

(** The contents, or the default. *)
let value option ~default = match option with Some x -> x | None -> default

(** The contents, or raises Invalid_argument. *)
let get = function Some x -> x | None -> invalid_arg "option is None"

(** What a function makes of the contents, or None. *)
let bind option f = match option with Some x -> f x | None -> None

(** The inner option, or None. *)
let join = function Some inner -> inner | None -> None

(** Applies a function to the contents. *)
let map f = function Some x -> Some (f x) | None -> None

(** What the function makes of the contents, or the value for None. *)
let fold ~none ~some = function Some x -> some x | None -> none

(** Calls a function on the contents, if there are any. *)
let iter f = function Some x -> f x | None -> ()

(** Whether it is None. *)
let is_none = function None -> true | Some _ -> false

(** Whether it holds a value. *)
let is_some = function None -> false | Some _ -> true

(** Whether both are None, or their contents are equal by a test. *)
let equal (same : 'a -> 'a -> bool) left right =
  match (left, right) with Some x, Some y -> same x y | None, None -> true | _ -> false

(** Puts None first, and orders contents by a function. *)
let compare (order : 'a -> 'a -> int) left right =
  match (left, right) with Some x, Some y -> order x y | _ -> compare (is_some left) (is_some right)

(** Ok of the contents, or Error of the given value. *)
let to_result ~none = function Some x -> Ok x | None -> Error none

(** A list of one element or none. *)
let to_list = function Some x -> [ x ] | None -> []

(** A sequence of one element or none. *)
let to_seq = function Some x -> Seq.return x | None -> Seq.empty
