(* Combinators. *)

exception Finally_raised of exn

(** Its argument. *)
let id x = x

(** The first argument, whatever the second is. *)
let const x _ = x

(** compose f g x is f (g x). *)
let compose f g x = f (g x)

(** flip f x y is f y x. *)
let flip f x y = f y x

(** The opposite of a test. *)
let negate test x = not (test x)

(** Does some work, and then calls finally, even if the work raised an exception. *)
let protect ~(finally : unit -> unit) work =
  let clean_up () = try finally () with failure -> raise (Finally_raised failure) in
  match work () with result -> clean_up (); result | exception failure -> clean_up (); raise failure
