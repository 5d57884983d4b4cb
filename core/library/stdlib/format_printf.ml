(* Format's printf. Printf turns each conversion into text, and the @ commands in literal text are carried out here. *)

type pp_part =
  | Literal of string (* may hold commands *)
  | Converted of string
  | Printer of (formatter -> unit)
[@@abstract]

(* [printer] turns a function that %a or %t was given, with its arguments, into a part. *)
let parts_of printer format args =
  let rec convert args = function
    | [] -> []
    | (text, '\000', _, _, _) :: pieces -> Literal text :: convert args pieces
    | (_, '!', _, _, _) :: pieces -> Printer (fun f -> pp_print_flush f ()) :: convert args pieces
    | (_, ',', _, _, _) :: pieces -> convert args pieces
    | (text, ('%' | '@'), _, _, _) :: pieces -> Converted text :: convert args pieces
    | (text, conversion, count, _, _) :: pieces ->
        let part =
          match (conversion, args) with
          | 'a', print :: x :: _ -> printer (fun target -> cast print target x)
          | 't', print :: _ -> printer (cast print)
          | _ -> Converted (Printf.render (cast text) args () (fun _ _ _ -> ()))
        in
        part :: convert (List.drop count args) pieces
  in
  convert args (Printf.pieces format)
[@@private]

let from text start = String.sub text start (String.length text - start) [@@private]

(* The text between < and >, which conversions may be part of, and the parts after it. *)
let bracketed parts =
  let rec until_closed inside = function
    | Literal text :: rest when String.contains text '>' ->
        let stop = String.index text '>' in
        Some (from (inside ^ String.sub text 0 stop) 1, Literal (from text (stop + 1)) :: rest)
    | (Literal text | Converted text) :: rest -> until_closed (inside ^ text) rest
    | [] | Printer _ :: _ -> None
  in
  match parts with Literal text :: _ when String.starts_with ~prefix:"<" text -> until_closed "" parts | _ -> None
[@@private]

(* The integers between < and >, and the parts after them. *)
let bracketed_numbers parts =
  match bracketed parts with
  | None -> ([], parts)
  | Some (inside, rest) ->
      let numbers = List.map int_of_string_opt (List.filter (( <> ) "") (String.split_on_char ' ' inside)) in
      if List.mem None numbers then ([], parts) else (List.filter_map (fun n -> n) numbers, rest)
[@@private]

(* As in "hov 2", "v" or "1". *)
let open_described_box f description =
  let text = String.trim description in
  let rec word_end i = if i < String.length text && text.[i] >= 'a' && text.[i] <= 'z' then word_end (i + 1) else i in
  let indent = match String.trim (from text (word_end 0)) with "" -> Some 0 | digits -> int_of_string_opt digits in
  let kinds = [ ("", Plain); ("b", Plain); ("h", Flat); ("v", Vertical); ("hv", Whole); ("hov", Filled) ] in
  match (List.assoc_opt (String.sub text 0 (word_end 0)) kinds, indent) with
  | Some kind, Some indent -> begin_box f kind indent
  | _ -> failwith ("invalid box description \"" ^ String.escaped description ^ "\"")
[@@private]

(* Moves the text before the first @ of a literal into a part of its own. *)
let rec split_at_command = function
  | Literal "" :: rest -> split_at_command rest
  | Literal text :: rest as parts -> (
      match String.index_opt text '@' with
      | None -> Converted text :: rest
      | Some 0 -> parts
      | Some at -> Converted (String.sub text 0 at) :: Literal (from text at) :: rest)
  | parts -> parts
[@@private]

(* Carries out the command @c, and gives the parts that are left. *)
let run_command f c parts =
  let with_bracketed action =
    match bracketed parts with Some (inside, rest) -> action inside; rest | None -> action ""; parts
  in
  match c with
  | '[' -> with_bracketed (open_described_box f)
  | ']' -> end_box f; parts
  | '{' -> with_bracketed (fun name -> begin_tag f (String_tag name))
  | '}' -> end_tag f; parts
  | ' ' -> pp_print_space f (); parts
  | ',' -> pp_print_cut f (); parts
  | '\n' -> pp_force_newline f (); parts
  | '.' -> pp_print_newline f (); parts
  | '?' -> pp_print_flush f (); parts
  | '@' -> pp_print_char f '@'; parts
  | ';' -> (
      match bracketed_numbers parts with
      | [ spaces ], rest -> pp_print_break f spaces 0; rest
      | [ spaces; offset ], rest -> pp_print_break f spaces offset; rest
      | _ -> pp_print_space f (); parts)
  | _ -> pp_print_char f '@'; pp_print_char f c; parts
[@@private]

let rec print_parts f parts =
  match split_at_command parts with
  | [] -> ()
  | Converted text :: rest -> pp_print_string f text; print_parts f rest
  | Printer print :: rest -> print f; print_parts f rest
  | Literal "@" :: (Converted "%" :: _ as rest) -> print_parts f rest
  | Literal "@" :: rest -> pp_print_char f '@'; print_parts f rest
  | Literal text :: rest when text.[1] = '<' -> (
      match bracketed_numbers (Literal (from text 1) :: rest) with
      | [ columns ], rest -> (
          match split_at_command rest with
          | Converted text :: rest -> pp_print_as f columns text; print_parts f rest
          | rest -> print_parts f rest)
      | _ -> print_parts f (run_command f '<' (Literal (from text 2) :: rest)))
  | Literal text :: rest -> print_parts f (run_command f text.[1] (Literal (from text 2) :: rest))
[@@private]

(** As dprintf, and then calls a function on the printer. *)
let kdprintf (continue : (formatter -> unit) -> 'a) (format : ('b, formatter, unit, 'a) format4) : 'b =
  Printf.with_arguments format (fun args ->
      continue (fun f -> print_parts f (parts_of (fun print -> Printer print) format args)))

(** As fprintf, giving a function that prints later, as %t takes. *)
let dprintf format = kdprintf (fun print -> print) format

(** As fprintf, and then calls a function on the formatter. *)
let kfprintf continue f format = kdprintf (fun print -> print f; continue f) format

(** As Printf.fprintf, with commands: @[<hov 2> and @] open and close a box (h, v, hv, hov or b); @ and a space, @, and
    @;<1 2> are breaks; @\n starts a line; @? flushes; @. flushes and ends the line; @@ prints an @. *)
let fprintf f (format : ('a, formatter, unit) format) : 'a = kfprintf ignore f format

(** As fprintf, on std_formatter. *)
let printf format = fprintf std_formatter format

(** As fprintf, on err_formatter. *)
let eprintf format = fprintf err_formatter format

(** Takes a format's arguments, prints nothing, and calls a function on the formatter. *)
let ikfprintf continue (f : formatter) format = kdprintf (fun _ -> continue f) format

(** Takes a format's arguments, and prints nothing. *)
let ifprintf f (format : ('a, formatter, unit) format) : 'a = ikfprintf ignore f format

let text_of print =
  let buffer = Buffer.create 0 in
  let f = formatter_of_buffer buffer in
  print f;
  take_text f buffer
[@@private]

(** As asprintf, and then calls a function on the string. *)
let kasprintf continue format = kdprintf (fun print -> continue (text_of print)) format

(** As fprintf, giving a string. *)
let asprintf format = kasprintf (fun text -> text) format

(** As sprintf, and then calls a function on the string. *)
let ksprintf (continue : string -> 'a) (format : ('b, unit, string, 'a) format4) : 'b =
  Printf.with_arguments format (fun args ->
      continue (text_of (fun f -> print_parts f (parts_of (fun print -> Converted (print ())) format args))))

(** As asprintf, but the functions of %a and %t take unit and give a string. *)
let sprintf (format : ('a, unit, string) format) : 'a = ksprintf (fun text -> text) format
