(* Values that are computed once, when first needed. The parser reads [lazy e] as [from_fun (fun () -> e)]. *)

type 'a t = 'a lazy_t

exception Undefined

(** A value that is already computed. *)
let from_val value = { compute = (fun () -> value); is_known = true }

(** The value of a function, which is called at most once. *)
let from_fun compute =
  let suspended = { compute; is_known = false } in
  let first_time () =
    suspended.compute <- (fun () -> raise Undefined);
    match compute () with
    | value -> suspended.compute <- (fun () -> value); suspended.is_known <- true; value
    | exception failure -> suspended.compute <- (fun () -> raise failure); raise failure
  in
  suspended.compute <- first_time;
  suspended

(** The value, computed now if it was not yet. *)
let force suspended = suspended.compute ()

(** Whether the value has been computed. *)
let is_val suspended = suspended.is_known

(** Applies a function to the value, once that result is needed. *)
let map f suspended = from_fun (fun () -> f (force suspended))
