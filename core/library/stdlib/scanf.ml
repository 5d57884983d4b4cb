(* Scanf: matches a format against the input, and hands the values to a function once all have been read. *)

open Scanning

type ('a, 'b, 'c, 'd) scanner = ('a, Scanning.in_channel, 'b, 'c, 'a -> 'd, 'd) format6 -> 'c
type ('a, 'b, 'c, 'd) scanner_opt = ('a, Scanning.in_channel, 'b, 'c, 'a -> 'd option, 'd) format6 -> 'c

let is_skipped text = text.[1] = '_' [@@private]

(* The l of %ld, or the L of %Ld; else a character that is neither. *)
let size_of text = text.[String.length text - 2] [@@private]

(* The c of an @c that follows %s or %[...], and the pieces after it. *)
let stopper = function
  | ("@", '\000', _, _, _) :: (_, '%', _, _, _) :: pieces -> (Some '%', pieces)
  | (text, '\000', _, _, _) :: pieces when String.length text > 1 && text.[0] = '@' ->
      (Some text.[1], (String.sub text 2 (String.length text - 2), '\000', 0, -1, -1) :: pieces)
  | pieces -> (None, pieces)
[@@private]

(* The value of one conversion, under no type in particular. *)
let scan_value source (text, conversion, _, width, precision) stop : 'a =
  if width < -1 || precision < -1 then invalid_arg "scanf: bad conversion \"%*\"";
  let token = { source; text = Buffer.create 0; left = (if width < 0 then max_int else width) } in
  let contents () = Buffer.contents token.text in
  match (conversion, stop) with
  | ('d' | 'i' | 'u' | 'x' | 'X' | 'o'), _ -> (
      scan_integer token conversion;
      match size_of text with
      | 'l' -> cast (Int32.of_string (contents ()))
      | 'L' -> cast (Int64.of_string (contents ()))
      | _ -> cast (int_of_string (contents ())))
  | ('f' | 'F' | 'e' | 'E' | 'g' | 'G' | 'h' | 'H'), _ ->
      scan_float token (if precision < 0 then max_int else precision) conversion;
      cast (float_of_string (contents ()))
  | 's', None -> keep_while token (fun c -> not (is_blank c)); cast (contents ())
  | 's', Some stop ->
      keep_while token (fun c -> c <> stop);
      if can_take token (( = ) stop) then ignore (pass token);
      cast (contents ())
  | '[', _ ->
      keep_while token (fun c -> is_in_set text c && Some c <> stop);
      (match stop with Some stop when not (end_of_input source) -> expect_exactly source stop | _ -> ());
      cast (contents ())
  | 'S', _ -> scan_quoted_string token; cast (contents ())
  | 'c', _ -> cast (if width = 0 then next_char source else take source)
  | 'C', _ -> cast (scan_quoted_char token)
  | ('b' | 'B'), _ -> cast (scan_bool token)
  | 'n', _ -> cast source.chars
  | 'l', _ -> cast source.lines
  | ('N' | 'L'), _ -> cast source.tokens
  | _ -> invalid_arg ("scanf: bad conversion \"" ^ text ^ "\"")
[@@private]

(* The values, the last first. [readers] are the functions of the %r that are still to come. *)
let rec scan_pieces source readers values = function
  | [] -> values
  | (text, ('\000' | '%' | '@' | ','), _, _, _) :: pieces ->
      String.iter (expect source) text;
      scan_pieces source readers values pieces
  | (_, '!', _, _, _) :: pieces ->
      if end_of_input source then scan_pieces source readers values pieces else fail "end of input not found"
  | ((text, conversion, _, width, _) as piece) :: pieces ->
      let stop, pieces = if conversion = 's' || conversion = '[' then stopper pieces else (None, pieces) in
      let value, readers =
        match readers with
        | read :: others when conversion = 'r' -> (cast read source, others)
        | _ -> (scan_value source piece stop, readers)
      in
      let is_token = not (String.contains "rnlNL" conversion || (conversion = 'c' && width = 0)) in
      if is_token then source.tokens <- source.tokens + 1;
      scan_pieces source readers (if is_skipped text then values else value :: values) pieces
[@@private]

(* Takes the readers and the receiver. [succeed] is given the receiver's result, and [recover] what went wrong. *)
let scan source succeed recover format =
  let pieces = Printf.pieces format in
  let count = List.length (List.filter (fun (_, conversion, _, _, _) -> conversion = 'r') pieces) in
  let finish args =
    (* Someone at a terminal may go on typing after an end of input. *)
    if source == Scanning.stdin then source.has_ended <- false;
    match scan_pieces source args [] pieces with
    | values -> succeed (List.fold_right (fun value receive -> cast receive value) values (List.nth args count))
    | exception ((Scan_failure _ | Failure _ | End_of_file) as failure) -> recover source failure
  in
  cast (Printf.gather (count + 1) [] finish)
[@@private]

(** As bscanf; if the input does not match, it calls a function on the source and the exception instead. *)
let kscanf source (recover : Scanning.in_channel -> exn -> 'd) : ('a, 'b, 'c, 'd) scanner =
 fun format -> scan source cast recover format

let report source = function
  | Scan_failure cause | Failure cause ->
      fail (Printf.sprintf "scanf: bad input at char number %d: %s" source.chars cause)
  | failure -> raise failure
[@@private]

(** bscanf source format f reads what the format describes, and calls f on the values. A space matches any blanks; %s
    reads up to a blank, or with @c up to c; %[a-z] reads characters of a set; %_d drops its value; %! wants the end.
    It raises Scan_failure or End_of_file. *)
let bscanf source : ('a, 'b, 'c, 'd) scanner = kscanf source report

(** As bscanf, giving None if the input does not match. *)
let bscanf_opt source : ('a, 'b, 'c, 'd) scanner_opt =
 fun format -> scan source (fun x -> Some x) (fun _ _ -> None) format

(** As bscanf, from a string. *)
let sscanf text : ('a, 'b, 'c, 'd) scanner = bscanf (from_string text)

(** As bscanf_opt, from a string. *)
let sscanf_opt text : ('a, 'b, 'c, 'd) scanner_opt = bscanf_opt (from_string text)

(** As kscanf, from a string. *)
let ksscanf text recover : ('a, 'b, 'c, 'd) scanner = kscanf (from_string text) recover

(** As bscanf, from the standard input. *)
let scanf : ('a, 'b, 'c, 'd) scanner = fun format -> bscanf Scanning.stdin format

(** As bscanf_opt, from the standard input. *)
let scanf_opt : ('a, 'b, 'c, 'd) scanner_opt = fun format -> bscanf_opt Scanning.stdin format

(** Undoes String.escaped. *)
let unescaped text = sscanf ("\"" ^ text ^ "\"") "%S%!" (fun text -> text)

(* A letter for each thing that a format takes. Two formats with the same letters have the same type. *)
let signature format =
  let letters (text, conversion, count, width, precision) =
    let star size = if size < -1 then "i" else "" in
    let own =
      match conversion with
      | 'd' | 'i' | 'u' | 'x' | 'X' | 'o' -> ( match size_of text with 'l' -> "l" | 'L' -> "L" | _ -> "i")
      | 'n' | 'l' | 'N' | 'L' -> "i"
      | 'f' | 'F' | 'e' | 'E' | 'g' | 'G' | 'h' | 'H' -> "f"
      | 's' | 'S' | '[' -> "s"
      | _ -> String.make 1 (Char.lowercase_ascii conversion)
    in
    if count < 0 then fail ("invalid format: " ^ text ^ " is no conversion")
    else if count = 0 then if conversion = 'r' then "_" else ""
    else star width ^ star precision ^ own
  in
  String.concat "" (List.map letters (Printf.pieces format))
[@@private]

(** A string as a format, if it has the type of the one given; else raises Scan_failure. *)
let format_from_string (text : string) (model : ('a, 'b, 'c, 'd, 'e, 'f) format6) : ('a, 'b, 'c, 'd, 'e, 'f) format6 =
  if signature (cast text) = signature model then cast text
  else fail (Printf.sprintf "bad input: format type mismatch between %S and %S" text (string_of_format model))

(** Reads a quoted string, and calls a function on what format_from_string makes of it. *)
let bscanf_format source model f = f (format_from_string (bscanf source "%S" (fun text -> text)) model)

(** As bscanf_format, from a string. *)
let sscanf_format text model f = bscanf_format (from_string text) model f
