(* The part of Stdlib that is written in the language. Every run loads it, so it names no other module. *)

type ('a, 'b) result = Ok of 'a | Error of 'b
type fpclass = FP_normal | FP_subnormal | FP_zero | FP_infinite | FP_nan

(* The toplevel echoes the first field. *)
type 'a lazy_t = { mutable known : 'a option; mutable compute : unit -> 'a } [@@abstract]

exception Exit

(** Raises Failure with a message. *)
let failwith message = raise (Failure message)

(** Raises Invalid_argument with a message. *)
let invalid_arg message = raise (Invalid_argument message)

(** The same as raise. *)
let raise_notrace = raise

(** Discards a value. *)
let ignore _ = ()

(** x |> f is f x. *)
let ( |> ) x f = f x

(** f @@ x is f x. *)
let ( @@ ) f x = f x

(** Logical negation. *)
let not b = if b then false else true

(** Whether both hold. Written between them, it skips the second if the first is false. *)
let ( && ) a b = a && b

(** Whether either holds. Written between them, it skips the second if the first is true. *)
let ( || ) a b = a || b

(** Whether the two are different objects in memory. <> compares contents. *)
let ( != ) a b = not (a == b)

(** The smaller. *)
let min a b = if a <= b then a else b

(** The larger. *)
let max a b = if a >= b then a else b

(** The first of a pair. *)
let fst (first, _) = first

(** The second of a pair. *)
let snd (_, second) = second

(** A new mutable cell: read it with ! and set it with := *)
let ref contents = { contents }

(** The contents of a reference. *)
let ( ! ) cell = cell.contents

(** Replaces the contents of a reference. *)
let ( := ) cell value = cell.contents <- value

(** Adds 1 to a reference. *)
let incr cell = cell.contents <- cell.contents + 1

(** Takes 1 from a reference. *)
let decr cell = cell.contents <- cell.contents - 1

(* Stands for a function of a let rec until that is in its box, which the compiler makes as a tuple of one. *)
let call_when_made box = (); fun x -> (fst box) x [@@private]

(* The bytecode of a [let exception] calls it. *)
let new_exception_stamp = let last = ref 0 in fun () -> incr last; !last [@@private]

(* Builds a list from front to back. [fill] gets a cell that holds no element, and puts the others behind it. *)
let list_build (fill : 'a list -> 'b) : 'a list =
  let anchor = [ cast fill ] in
  ignore (fill anchor);
  match anchor with _ :: list -> list | [] -> []
[@@private]

(** Joins two lists, copying the first. *)
let ( @ ) first second =
  let rec copy last tail = function [] -> list_link last tail | x :: rest -> copy (list_extend last x) tail rest in
  match first with
  | [] -> second
  | x :: rest -> let both = [ x ] in copy both second rest; both

(* Numbers *)

(** The negation of an int, usually written - n *)
let ( ~- ) n = 0 - n

(** The int itself, usually written + n *)
let ( ~+ ) (n : int) = n

(** The float itself, usually written +. x *)
let ( ~+. ) (x : float) = x

(** One more. *)
let succ n = n + 1

(** One less. *)
let pred n = n - 1

(** The magnitude of an int. Floats use abs_float. *)
let abs n = if n < 0 then -n else n

(** Flips every bit. *)
let lnot n = n lxor -1

(** The largest int, 2^62 - 1. *)
let max_int = 0x3FFF_FFFF_FFFF_FFFF

(** The smallest int, -2^62. *)
let min_int = max_int + 1

(** Positive infinity. *)
let infinity = 1e999

(** Negative infinity. *)
let neg_infinity = -1e999

(** The largest finite float. *)
let max_float = 0x1.fffffffffffffp1023

(** The smallest positive normal float. *)
let min_float = 0x1p-1022

(** The gap from 1.0 to the next float. *)
let epsilon_float = 0x1p-52

(** Whether a float is normal, subnormal, zero, infinite or NaN. *)
let classify_float x =
  if x <> x then FP_nan
  else if x = 0. then FP_zero
  else if abs_float x < min_float then FP_subnormal
  else if abs_float x > max_float then FP_infinite
  else FP_normal

(* Conversions *)

(** The character with a code from 0 to 255. *)
let char_of_int code = if code land 255 = code then char_of_low_byte code else invalid_arg "char_of_int"

(** Gives "true" or "false". *)
let string_of_bool b = if b then "true" else "false"

(** Reads "true" or "false", if the text is either. *)
let bool_of_string_opt = function "true" -> Some true | "false" -> Some false | _ -> None

(** Reads "true" or "false", or raises Invalid_argument. *)
let bool_of_string text = match bool_of_string_opt text with Some b -> b | None -> invalid_arg "bool_of_string"

(** Reads an int, if the text is one. *)
let int_of_string_opt text = try Some (int_of_string text) with Failure _ -> None

(** Reads a float, if the text is one. *)
let float_of_string_opt text = try Some (float_of_string text) with Failure _ -> None

(** Types a string literal as a format. *)
let format_of_string (format : ('a, 'b, 'c, 'd, 'e, 'f) format6) = format

(** The text of a format. *)
let string_of_format (format : ('a, 'b, 'c, 'd, 'e, 'f) format6) : string = cast format

(** Joins two formats. *)
let ( ^^ ) (first : ('a, 'b, 'c, 'd, 'e, 'f) format6) (second : ('f, 'b, 'c, 'e, 'g, 'h) format6) :
    ('a, 'b, 'c, 'd, 'g, 'h) format6 =
  cast (cast first ^ cast second)

(* Input and output *)

(** Prints a string. *)
let print_string text = output_string stdout text

(** Prints bytes. *)
let print_bytes bytes = output_bytes stdout bytes

(** Prints a character. *)
let print_char c = output_char stdout c

(** Prints an int. *)
let print_int n = print_string (string_of_int n)

(** Prints a float. *)
let print_float x = print_string (string_of_float x)

(** Ends the line, and flushes. *)
let print_newline () = print_char '\n'; flush stdout

(** Prints a string and a newline, and flushes. *)
let print_endline text = print_string text; print_newline ()

(** Prints a string on the standard error. *)
let prerr_string text = output_string stderr text

(** Prints bytes on the standard error. *)
let prerr_bytes bytes = output_bytes stderr bytes

(** Prints a character on the standard error. *)
let prerr_char c = output_char stderr c

(** Prints an int on the standard error. *)
let prerr_int n = prerr_string (string_of_int n)

(** Prints a float on the standard error. *)
let prerr_float x = prerr_string (string_of_float x)

(** Ends the line on the standard error. *)
let prerr_newline () = prerr_char '\n'; flush stderr

(** Prints a string and a newline on the standard error. *)
let prerr_endline text = prerr_string text; prerr_newline ()

(** Reads a line of the standard input, or raises End_of_file. *)
let read_line () = input_line stdin

(** Reads a line that holds an int, or raises Failure. *)
let read_int () = int_of_string (read_line ())

(** Reads a line, and gives its int if it holds one. *)
let read_int_opt () = int_of_string_opt (read_line ())

(** Reads a line that holds a float, or raises Failure. *)
let read_float () = float_of_string (read_line ())

(** Reads a line, and gives its float if it holds one. *)
let read_float_opt () = float_of_string_opt (read_line ())

(** Opens a file for reading, or raises Sys_error. *)
let open_in name = open_in_gen [ Open_rdonly ] 0 name

(** The same as open_in. *)
let open_in_bin = open_in

(** Creates or empties a file, and opens it for writing. *)
let open_out name = open_out_gen [ Open_wronly; Open_creat; Open_trunc ] 0o666 name

(** The same as open_out. *)
let open_out_bin = open_out

(** Closes a file, ignoring any error. *)
let close_in_noerr channel = try close_in channel with Sys_error _ -> ()

(** Closes a file, ignoring any error. *)
let close_out_noerr channel = try close_out channel with Sys_error _ -> ()

(** Writes the low byte of an int. *)
let output_byte channel n = output_char channel (char_of_low_byte n)

(** output_substring channel s start count writes a part of a string. *)
let output_substring channel text start count = output_string channel (substring text start count)

(** output channel b start count writes some bytes. *)
let output channel (bytes : bytes) start count = output_substring channel (cast bytes) start count

(** Reads a byte as an int, or raises End_of_file. *)
let input_byte channel = int_of_char (input_char channel)

(** As input, but reads them all or raises End_of_file. *)
let really_input channel bytes start count = if input channel bytes start count < count then raise End_of_file

(** Reads exactly so many bytes, or raises End_of_file. *)
let really_input_string channel count : string =
  let bytes = make_bytes count ' ' in
  really_input channel bytes 0 count;
  cast bytes

(** Writes the low four bytes of an int, high byte first. *)
let output_binary_int channel (n : int) = for i = 3 downto 0 do output_char channel (byte_of_integer n i) done

(** Reads what output_binary_int writes, with its sign. *)
let input_binary_int channel =
  let rec read count n = if count = 0 then (n lsl 31) asr 31 else read (count - 1) ((n lsl 8) lor input_byte channel) in
  read 4 0

(** Does nothing: text and binary files are the same here. *)
let set_binary_mode_in (_ : in_channel) (_ : bool) = ()

(** Does nothing: text and binary files are the same here. *)
let set_binary_mode_out (_ : out_channel) (_ : bool) = ()

(* Format sets it, and the session calls it. *)
let flush_formatters : (unit -> unit) option ref = ref None [@@private]

(* The end of a program *)

let exit_actions : (unit -> unit) list ref = ref [] [@@private]

(** Has a function called when the program ends or calls exit. The latest is called first. *)
let at_exit action = exit_actions := action :: !exit_actions

(* Each is forgotten before it is called, so none runs twice if one raises or calls exit. *)
let rec do_at_exit () =
  match !exit_actions with [] -> () | action :: rest -> exit_actions := rest; action (); do_at_exit ()
[@@private]
