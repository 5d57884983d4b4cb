(* Printf: a format's arguments are gathered one by one, and nothing is printed until the last has come. *)

(* Takes so many more arguments. The list is never changed in place, since a partial application may be used twice. *)
let rec gather count reversed finish =
  let rec in_order list = function [] -> list | x :: rest -> in_order (x :: list) rest in
  if count = 0 then finish (in_order [] reversed) else cast (fun x -> gather (count - 1) (x :: reversed) finish)
[@@private]

let with_arguments (format : ('a, 'b, 'c, 'd) format4) (finish : 'e list -> 'd) : 'a =
  cast (gather (count_arguments format) [] finish)
[@@private]

let print_to write continue target (format : ('a, 'b, unit, 'd) format4) =
  with_arguments format (fun args -> write target (render format args target write) false; continue target)
[@@private]

let write_to_channel channel text flushes = output_string channel text; if flushes then flush channel [@@private]

(** As fprintf, and then calls a function on the channel. *)
let kfprintf continue channel format = print_to write_to_channel continue channel format

(** As printf, to a channel. *)
let fprintf channel (format : ('a, out_channel, unit) format) : 'a = kfprintf ignore channel format

(** Prints its arguments as a format says: %d int, %ld int32, %Ld int64, %f %e %g float, %s string, %c char, %b bool,
    %x hexadecimal, %a a printer and its value, %! flush. Widths are written as in %5d, %-8s and %8.3f. *)
let printf format = fprintf stdout format

(** As printf, to the standard error. *)
let eprintf format = fprintf stderr format

(** As bprintf, and then calls a function on the buffer. *)
let kbprintf continue buffer format =
  print_to (fun buffer text _ -> Buffer.add_string buffer text) continue buffer format

(** As printf, to a buffer. *)
let bprintf buffer (format : ('a, Buffer.t, unit) format) : 'a = kbprintf ignore buffer format

(** As sprintf, and then calls a function on the string, as in ksprintf failwith "bad size %d" n. *)
let ksprintf continue (format : ('a, unit, string, 'd) format4) =
  with_arguments format (fun args -> continue (render format args () (fun _ _ _ -> ())))

(** As printf, giving a string. *)
let sprintf (format : ('a, unit, string) format) : 'a = ksprintf (fun text -> text) format

(** Takes a format's arguments, and prints nothing. *)
let ifprintf (_ : 'b) (format : ('a, 'b, 'c, unit) format4) = with_arguments format ignore

(** Takes a format's arguments, prints nothing, and calls a function on the target. *)
let ikfprintf continue (target : 'b) (format : ('a, 'b, 'c, 'd) format4) =
  with_arguments format (fun _ -> continue target)

(** As ikfprintf, for a buffer. *)
let ikbprintf continue buffer (format : ('a, Buffer.t, unit, 'd) format4) = ikfprintf continue buffer format

(** As ifprintf, for a buffer. *)
let ibprintf buffer (format : ('a, Buffer.t, unit) format) : 'a = ifprintf buffer format

(** The same as ksprintf. *)
let kprintf = ksprintf
