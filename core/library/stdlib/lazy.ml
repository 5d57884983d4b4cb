(* Values that are computed once, when first needed. The parser reads [lazy e] as [from_fun (fun () -> e)]. *)

type 'a t = 'a lazy_t

exception Undefined

let undefined () = raise Undefined [@@private]

(** A value that is already computed. *)
let from_val value = { known = Some value; compute = undefined }

(** The value of a function, which is called at most once. *)
let from_fun compute = { known = None; compute }

(** The value, computed now if it was not yet. *)
let force suspended =
  match suspended with
  | { known = Some value; _ } -> value
  | { known = None; compute } -> (
      suspended.compute <- undefined;
      match compute () with
      | value -> suspended.known <- Some value; value
      | exception failure -> suspended.compute <- (fun () -> raise failure); raise failure)

(** Whether the value has been computed. *)
let is_val suspended = match suspended.known with Some _ -> true | None -> false

(** Applies a function to the value, once that result is needed. *)
let map f suspended = from_fun (fun () -> f (force suspended))

(** As map, but at once if the value has been computed. *)
let map_val f suspended = if is_val suspended then from_val (f (force suspended)) else map f suspended

(** The same as force. *)
let force_val = force
