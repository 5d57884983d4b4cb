(* Values that are computed once, when first needed. The parser reads [lazy e] as [from_fun (fun () -> e)]. *)

type 'a t = { mutable get : unit -> 'a; mutable is_known : bool } [@@abstract]

exception Undefined

(** A value that is already computed. *)
let from_val value = { get = (fun () -> value); is_known = true }

(** The value of a function, which is called at most once. *)
let from_fun compute =
  let suspended = { get = compute; is_known = false } in
  let first_time () =
    suspended.get <- (fun () -> raise Undefined);
    match compute () with
    | value -> suspended.get <- (fun () -> value); suspended.is_known <- true; value
    | exception failure -> suspended.get <- (fun () -> raise failure); raise failure
  in
  suspended.get <- first_time;
  suspended

(** The value, computed now if it was not yet. *)
let force suspended = suspended.get ()

(** Whether the value has been computed. *)
let is_val suspended = suspended.is_known

(** Applies a function to the value, once that result is needed. *)
let map f suspended = from_fun (fun () -> f (force suspended))
