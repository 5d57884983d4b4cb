(* Queues: first in, first out. *)

(* The elements are [front], then [back] reversed. [front] is empty only if both are. *)
type 'a t = { mutable front : 'a list; mutable back : 'a list; mutable size : int } [@@abstract]

exception Empty

(** An empty queue. *)
let create () = { front = []; back = []; size = 0 }

(** The number of elements. *)
let length queue = queue.size

(** Whether it has no element. *)
let is_empty queue = queue.size = 0

(** Adds an element at the end. *)
let add x queue =
  if queue.size = 0 then queue.front <- [ x ] else queue.back <- x :: queue.back;
  queue.size <- queue.size + 1

(** The same as add. *)
let push = add

(** The first element, or raises Queue.Empty. *)
let peek queue = match queue.front with x :: _ -> x | [] -> raise Empty

(** The same as peek. *)
let top = peek

(** The first element, if there is one. *)
let peek_opt queue = if is_empty queue then None else Some (peek queue)

(** Removes and gives the first element, or raises Queue.Empty. *)
let take queue =
  match queue.front with
  | [] -> raise Empty
  | [ x ] ->
      let front = List.rev queue.back in
      queue.front <- front; queue.back <- []; queue.size <- queue.size - 1; x
  | x :: rest -> queue.front <- rest; queue.size <- queue.size - 1; x

(** The same as take. *)
let pop = take

(** Removes and gives the first element, if there is one. *)
let take_opt queue = if is_empty queue then None else Some (take queue)

(** Removes every element. *)
let clear queue = queue.front <- []; queue.back <- []; queue.size <- 0

(** A new queue with the same elements. *)
let copy queue = { queue with size = queue.size }

let elements queue = queue.front @ List.rev queue.back [@@private]

(** Calls a function on each element, the oldest first. *)
let iter f queue = List.iter f (elements queue)

(** As List.fold_left, the oldest first. *)
let fold f total queue = List.fold_left f total (elements queue)

(** Moves every element of the first to the end of the second. *)
let transfer source target = iter (fun x -> add x target) source; clear source

(** The elements as a sequence, the oldest first. *)
let to_seq queue = List.to_seq (elements queue)

(** Adds the elements of a finite sequence. *)
let add_seq queue sequence = Seq.iter (fun x -> add x queue) sequence

(** A queue of the elements of a sequence. *)
let of_seq sequence =
  let queue = create () in
  add_seq queue sequence;
  queue

(** Removes the first element, or raises Empty. *)
let drop queue = ignore (take queue)
