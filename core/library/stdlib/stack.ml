(* Stacks: last in, first out. *)

type 'a t = { mutable elements : 'a list; mutable size : int } [@@abstract]

exception Empty

(** An empty stack. *)
let create () = { elements = []; size = 0 }

(** The number of elements. *)
let length stack = stack.size

(** Whether it has no element. *)
let is_empty stack = stack.size = 0

(** Puts an element on top. *)
let push x stack = stack.elements <- x :: stack.elements; stack.size <- stack.size + 1

(** The top element, or raises Stack.Empty. *)
let top stack = match stack.elements with x :: _ -> x | [] -> raise Empty

(** The top element, if there is one. *)
let top_opt stack = if is_empty stack then None else Some (top stack)

(** Removes and gives the top element, or raises Stack.Empty. *)
let pop stack =
  match stack.elements with x :: rest -> stack.elements <- rest; stack.size <- stack.size - 1; x | [] -> raise Empty

(** Removes and gives the top element, if there is one. *)
let pop_opt stack = if is_empty stack then None else Some (pop stack)

(** Removes the top element, or raises Stack.Empty. *)
let drop stack = ignore (pop stack)

(** Removes every element. *)
let clear stack = stack.elements <- []; stack.size <- 0

(** A new stack with the same elements. *)
let copy stack = { stack with size = stack.size }

(** Calls a function on each element, from the top. *)
let iter f stack = List.iter f stack.elements

(** As List.fold_left, from the top. *)
let fold f total stack = List.fold_left f total stack.elements

(** The elements as a sequence, from the top. *)
let to_seq stack = List.to_seq stack.elements

(** Pushes the elements of a finite sequence. *)
let add_seq stack sequence = Seq.iter (fun x -> push x stack) sequence

(** A stack of the elements of a sequence, the last on top. *)
let of_seq sequence =
  let stack = create () in
  add_seq stack sequence;
  stack
