(* Results: a value, or the reason why there is none. *)

type ('a, 'e) t = ('a, 'e) result

(** Ok x. *)
let ok x = Ok x

(** Error e. *)
let error e = Error e

(** The value, or the default. *)
let value result ~default = match result with Ok x -> x | Error _ -> default

(** The value, or raises Invalid_argument. *)
let get_ok = function Ok x -> x | Error _ -> invalid_arg "result is Error _"

(** The error, or raises Invalid_argument. *)
let get_error = function Error e -> e | Ok _ -> invalid_arg "result is Ok _"

(** What a function makes of the value, or the error. *)
let bind (result : ('a, 'e) result) f = match result with Ok x -> f x | Error e -> Error e

(** The inner result, or the outer error. *)
let join result = bind result (fun inner -> inner)

(** Applies a function to the value. *)
let map f = function Ok x -> Ok (f x) | Error e -> Error e

(** Applies a function to the error. *)
let map_error f = function Ok x -> Ok x | Error e -> Error (f e)

(** Applies one function to the value, or the other to the error. *)
let fold ~ok ~error = function Ok x -> ok x | Error e -> error e

(** Calls a function on the value, if there is one. *)
let iter f = function Ok x -> f x | Error _ -> ()

(** Calls a function on the error, if there is one. *)
let iter_error f = function Ok _ -> () | Error e -> f e

(** Whether it holds a value. *)
let is_ok = function Ok _ -> true | Error _ -> false

(** Whether it holds an error. *)
let is_error result = not (is_ok result)

(** The value, if there is one. *)
let to_option = function Ok x -> Some x | Error _ -> None

(** A list of the value, or an empty one. *)
let to_list = function Ok x -> [ x ] | Error _ -> []

(** Every Ok comes before every Error; within a case, its function decides. *)
let compare ~ok ~error (a : ('a, 'e) result) (b : ('a, 'e) result) =
  match (a, b) with Ok x, Ok y -> ok x y | Error x, Error y -> error x y | Ok _, Error _ -> -1 | Error _, Ok _ -> 1

(** Whether the two are the same case, and equal by its function. *)
let equal ~ok ~error (a : ('a, 'e) result) (b : ('a, 'e) result) =
  match (a, b) with Ok x, Ok y -> ok x y | Error x, Error y -> error x y | _ -> false

(** The value of an Ok as a sequence of one; else an empty one. *)
let to_seq = function Ok x -> Seq.return x | Error _ -> Seq.empty
