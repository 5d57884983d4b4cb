(* The rest of Printexc. No backtrace is ever recorded, so each is empty. *)

type t = exn
type raw_backtrace = unit [@@abstract]

(** Has to_string try a function first, which gives None for the exceptions that it does not know. *)
let register_printer printer = printers := printer :: !printers

(** print f x is f x; an exception is reported on the standard error, and raised again. *)
let print f x =
  try f x with failure -> prerr_endline ("Uncaught exception: " ^ to_string failure); raise failure

(** As print, but an exception ends the program with status 2. *)
let catch f x = try print f x with _ -> exit 2

(** Does nothing: the report of an uncaught exception always has its place. *)
let record_backtrace (_ : bool) = ()

(** Always false. *)
let backtrace_status () = false

(** Always empty. *)
let get_backtrace () = ""

(** Prints nothing, since the backtrace is empty. *)
let print_backtrace (_ : out_channel) = ()

(** The empty backtrace. *)
let get_raw_backtrace () : raw_backtrace = ()

(** The empty backtrace. *)
let get_callstack (_ : int) : raw_backtrace = ()

(** Always 0. *)
let raw_backtrace_length (_ : raw_backtrace) = 0

(** Always empty. *)
let raw_backtrace_to_string (_ : raw_backtrace) = ""

(** Prints nothing, since the backtrace is empty. *)
let print_raw_backtrace (_ : out_channel) (_ : raw_backtrace) = ()

(** The same as raise. *)
let raise_with_backtrace failure (_ : raw_backtrace) = raise failure
