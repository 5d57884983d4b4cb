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
