(* A value of one of two types. *)

type ('a, 'b) t = Left of 'a | Right of 'b

(** Left x. *)
let left x = Left x

(** Right x. *)
let right x = Right x

(** Whether it is a Left. *)
let is_left = function Left _ -> true | Right _ -> false

(** Whether it is a Right. *)
let is_right either = not (is_left either)

(** The contents, if it is a Left. *)
let find_left = function Left x -> Some x | Right _ -> None

(** The contents, if it is a Right. *)
let find_right = function Left _ -> None | Right x -> Some x

(** Applies the function for its side, and keeps the side. *)
let map ~left ~right = function Left x -> Left (left x) | Right x -> Right (right x)

(** Applies the function for its side. *)
let fold ~left ~right = function Left x -> left x | Right x -> right x

(** Applies a function to a Left. *)
let map_left f = function Left x -> Left (f x) | Right y -> Right y

(** Applies a function to a Right. *)
let map_right f = function Left x -> Left x | Right y -> Right (f y)

(** Calls the function for its side. *)
let iter ~left ~right either : unit = fold ~left ~right either

(** Whether it passes the test for its side. *)
let for_all ~left ~right either : bool = fold ~left ~right either

(** Every Left comes before every Right; on one side, its function decides. *)
let compare ~left ~right (a : ('a, 'b) t) (b : ('a, 'b) t) =
  match (a, b) with
  | Left x, Left y -> left x y
  | Right x, Right y -> right x y
  | Left _, Right _ -> -1
  | Right _, Left _ -> 1

(** Whether the two are on one side, and equal by its function. *)
let equal ~left ~right (a : ('a, 'b) t) (b : ('a, 'b) t) =
  match (a, b) with Left x, Left y -> left x y | Right x, Right y -> right x y | _ -> false
