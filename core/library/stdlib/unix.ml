(* Whole seconds, beside the builtins of Unix. *)

(** Whole seconds since 1970. *)
let time () = floor (gettimeofday ())

(** Waits for so many seconds. *)
let sleep seconds = sleepf (float seconds)
