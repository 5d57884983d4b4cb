(* Sequences, whose elements are computed on demand. *)

type 'a node = Nil | Cons of 'a * 'a t
and 'a t = unit -> 'a node

(** The sequence with no element. *)
let empty : 'a t = fun () -> Nil

(** An element, then a sequence. *)
let cons x rest : 'a t = fun () -> Cons (x, rest)

(** The sequence of one element. *)
let return x = cons x empty

(** The first element and the rest, if there is one. *)
let uncons (sequence : 'a t) = match sequence () with Nil -> None | Cons (x, rest) -> Some (x, rest)

(** Whether it has no element. *)
let is_empty (sequence : 'a t) = match sequence () with Nil -> true | Cons _ -> false

(** The elements that a function gives, each with the state for the next, until it gives None. *)
let rec unfold f state : 'a t = fun () -> match f state with None -> Nil | Some (x, next) -> Cons (x, unfold f next)

(** f 0, f 1, ..., of so many elements. *)
let init count f =
  if count < 0 then invalid_arg "Seq.init";
  unfold (fun i -> if i < count then Some (f i, i + 1) else None) 0

(** x, f x, f (f x), ... *)
let rec iterate : ('a -> 'a) -> 'a -> 'a t = fun f x -> cons x (fun () -> iterate f (f x) ())

(** n, n + 1, n + 2, ... *)
let ints n = iterate succ n

(** The results of calling a function again and again. *)
let rec forever f : 'a t = fun () -> Cons (f (), forever f)

(** One value, for ever. *)
let repeat x = forever (fun () -> x)

(** As List.fold_left. *)
let rec fold_left f total (sequence : 'a t) =
  match sequence () with Nil -> total | Cons (x, rest) -> fold_left f (f total x) rest

(** Calls a function on each element in turn. *)
let iter f sequence = fold_left (fun () x -> f x) () sequence

(** Calls a function on each index and element in turn. *)
let iteri (f : int -> 'a -> unit) sequence = ignore (fold_left (fun i x -> f i x; i + 1) 0 sequence)

(** The number of elements. *)
let length sequence = fold_left (fun n _ -> n + 1) 0 sequence

let to_list sequence = list_build (fun anchor -> fold_left list_extend anchor sequence) [@@private]

(** Applies a function to each element. *)
let rec map f (sequence : 'a t) : 'b t =
 fun () -> match sequence () with Nil -> Nil | Cons (x, rest) -> Cons (f x, map f rest)

(** The contents of each Some that a function gives. *)
let rec filter_map : ('a -> 'b option) -> 'a t -> 'b t =
 fun f sequence () ->
  match sequence () with
  | Nil -> Nil
  | Cons (x, rest) -> ( match f x with None -> filter_map f rest () | Some y -> Cons (y, filter_map f rest))

(** The elements that pass a test. *)
let filter test sequence = filter_map (fun x -> if test x then Some x else None) sequence

(** One sequence, then another. *)
let rec append (first : 'a t) (second : 'a t) : 'a t =
 fun () -> match first () with Nil -> second () | Cons (x, rest) -> Cons (x, append rest second)

(** Joins a sequence of sequences. *)
let rec concat (sequences : 'a t t) : 'a t =
 fun () -> match sequences () with Nil -> Nil | Cons (first, rest) -> append first (concat rest) ()

(** Joins the sequences that a function gives. *)
let concat_map f sequence = concat (map f sequence)

(** The same as concat_map. *)
let flat_map = concat_map

(** Applies a function to each pair of elements, as far as the shorter goes. *)
let rec map2 f (left : 'a t) (right : 'b t) : 'c t =
 fun () ->
  match left () with
  | Nil -> Nil
  | Cons (x, left) -> ( match right () with Nil -> Nil | Cons (y, right) -> Cons (f x y, map2 f left right))

(** Pairs the elements, as far as the shorter goes. *)
let zip left right = map2 (fun x y -> (x, y)) left right

(** Applies a function to each index and element. *)
let mapi f sequence = map2 f (ints 0) sequence

(** Every value that fold_left goes through, the first included. *)
let rec scan : ('b -> 'a -> 'b) -> 'b -> 'a t -> 'b t =
 fun f total sequence ->
  cons total (fun () -> match sequence () with Nil -> Nil | Cons (x, rest) -> scan f (f total x) rest ())

(** The first n elements, or all if there are fewer. *)
let take n sequence = if n < 0 then invalid_arg "Seq.take" else map2 (fun () x -> x) (init n ignore) sequence

(** What follows the first n elements. *)
let rec drop : int -> 'a t -> 'a t =
 fun n sequence ->
  if n < 0 then invalid_arg "Seq.drop"
  else if n = 0 then sequence
  else fun () -> match sequence () with Nil -> Nil | Cons (_, rest) -> drop (n - 1) rest ()

(** The leading elements that pass a test. *)
let rec take_while test (sequence : 'a t) : 'a t =
 fun () -> match sequence () with Cons (x, rest) when test x -> Cons (x, take_while test rest) | _ -> Nil

(** What follows the leading elements that pass a test. *)
let rec drop_while : ('a -> bool) -> 'a t -> 'a t =
 fun test sequence () -> match sequence () with Cons (x, rest) when test x -> drop_while test rest () | node -> node

(** The first Some that a function gives. *)
let find_map f sequence = match filter_map f sequence () with Nil -> None | Cons (x, _) -> Some x

(** The first element that passes a test, if any does. *)
let find test sequence = find_map (fun x -> if test x then Some x else None) sequence

(** Whether some element passes a test. *)
let exists test sequence = not (is_empty (filter test sequence))

(** Whether every element passes a test. *)
let for_all test sequence = not (exists (fun x -> not (test x)) sequence)
