(* Scanf's sources of characters, and the reading of each kind of token. The messages are OCaml's. *)

exception Scan_failure of string

module Scanning = struct
  type in_channel = {
    name : string;
    read : unit -> char; (* or raises End_of_file *)
    close : unit -> unit;
    mutable ahead : int; (* the code of a character that was read and is not yet taken, or -1 *)
    mutable has_ended : bool;
    mutable chars : int; (* these three count what has been taken *)
    mutable lines : int;
    mutable tokens : int;
  }
  [@@abstract]

  type scanbuf = in_channel
  type file_name = string

  let make name read close = { name; read; close; ahead = -1; has_ended = false; chars = 0; lines = 0; tokens = 0 }
  [@@private]

  (** Reads the characters that a function gives, until it raises End_of_file. *)
  let from_function read = make "unnamed function" read ignore

  (** Reads a string. *)
  let from_string text =
    let next = ref 0 in
    let read () = if !next = String.length text then raise End_of_file else (incr next; text.[!next - 1]) in
    make "unnamed character string" read ignore

  let of_channel name channel = make name (fun () -> input_char channel) (fun () -> close_in channel) [@@private]

  (** Reads a channel, from which it may take one character more than it scans. *)
  let from_channel channel = of_channel "unnamed Stdlib input channel" channel

  (** The standard input. *)
  let stdin = of_channel "-" stdin

  (** Opens a file, or for "-" gives the standard input. *)
  let open_in (name : file_name) = if name = "-" then stdin else of_channel name (open_in name)

  (** The same as open_in. *)
  let open_in_bin = open_in

  (** The same as open_in. *)
  let from_file = open_in

  (** The same as open_in. *)
  let from_file_bin = open_in

  (** Closes its file. *)
  let close_in source = source.close ()

  (* The next character's code, or -1 at the end. *)
  let peek source =
    if source.ahead < 0 && not source.has_ended then begin
      try source.ahead <- int_of_char (source.read ()) with End_of_file -> source.has_ended <- true
    end;
    source.ahead
  [@@private]

  (** Whether nothing is left. *)
  let end_of_input source = peek source < 0

  (** Whether nothing has been read. *)
  let beginning_of_input source = source.chars = 0 && source.ahead < 0

  (** Its file's name, or a description. *)
  let name_of_input source = source.name
end

open Scanning

let fail message = raise (Scan_failure message) [@@private]
let next_is source test = peek source >= 0 && test (char_of_low_byte source.ahead) [@@private]
let next_char source = if peek source < 0 then raise End_of_file else char_of_low_byte source.ahead [@@private]

let take source =
  let c = next_char source in
  source.ahead <- -1;
  source.chars <- source.chars + 1;
  if c = '\n' then source.lines <- source.lines + 1;
  c
[@@private]

let expect_exactly source wanted =
  let found = next_char source in
  if found = wanted then ignore (take source) else fail (Printf.sprintf "looking for %C, found %C" wanted found)
[@@private]

let is_blank = function ' ' | '\t' | '\n' | '\r' -> true | _ -> false [@@private]

(* A character of the format: a space matches any blanks, and a newline also Windows's. *)
let expect source = function
  | ' ' -> while next_is source is_blank do ignore (take source) done
  | '\n' when next_char source = '\r' -> ignore (take source); expect_exactly source '\n'
  | wanted -> expect_exactly source wanted
[@@private]

(* A token that is being read, which may take [left] more characters. *)
type scan_token = { source : Scanning.in_channel; text : Buffer.t; mutable left : int } [@@abstract]

let can_take token test = token.left > 0 && next_is token.source test [@@private]
let pass token = token.left <- token.left - 1; take token.source [@@private]
let keep token = Buffer.add_char token.text (pass token) [@@private]
let keep_if token test = can_take token test && (keep token; true) [@@private]
let keep_among token chars = keep_if token (String.contains chars) [@@private]
let keep_while token test = while keep_if token test do () done [@@private]

let too_short what = fail ("scanning of " ^ what ^ " failed: the specified length was too short for token") [@@private]

(* Numbers *)

let is_decimal c = c >= '0' && c <= '9' [@@private]
let is_hexadecimal = function '0' .. '9' | 'a' .. 'f' | 'A' .. 'F' -> true | _ -> false [@@private]

let keep_digits token is_digit =
  while can_take token (fun c -> is_digit c || c = '_') do
    if next_char token.source = '_' then ignore (pass token) else keep token
  done
[@@private]

let keep_sign token = ignore (next_char token.source); ignore (keep_among token "+-") [@@private]

(* One digit or more, in the base that a conversion's letter names. *)
let keep_number token base =
  let is_digit, what =
    match base with
    | 'x' | 'X' -> (is_hexadecimal, "valid hexadecimal")
    | 'o' -> ((fun c -> c >= '0' && c <= '7'), "valid octal")
    | 'b' -> ((fun c -> c = '0' || c = '1'), "valid binary")
    | _ -> (is_decimal, "decimal")
  in
  if token.left = 0 then too_short (if what = "decimal" then "decimal digits" else "digits");
  let first = next_char token.source in
  if not (is_digit first) then fail (Printf.sprintf "character %C is not a %s digit" first what);
  keep_digits token is_digit
[@@private]

(* Leaves the integer as int_of_string reads it. *)
let scan_integer token conversion =
  match conversion with
  | 'd' -> keep_sign token; keep_number token 'd'
  | 'i' ->
      keep_sign token;
      ignore (next_char token.source);
      if not (keep_among token "0") then keep_number token 'd'
      else if can_take token (String.contains "xXob") then begin
        let base = next_char token.source in
        keep token;
        keep_number token base
      end
      else keep_digits token is_decimal
  | _ ->
      Buffer.add_string token.text ("0" ^ String.make 1 conversion);
      keep_number token conversion
[@@private]

(* After the whole part: at most [precision] digits of a fraction, and an exponent. False if there is neither. *)
let keep_fraction token precision is_digit exponent_letters =
  let has_point = keep_among token "." in
  if has_point && can_take token is_digit then begin
    let beyond = max 0 (token.left - precision) in
    token.left <- token.left - beyond;
    keep_digits token is_digit;
    token.left <- token.left + beyond
  end;
  (keep_among token exponent_letters && (scan_integer token 'd'; true)) || has_point
[@@private]

let scan_float token precision conversion =
  let malformed () = fail "not a valid float in hexadecimal notation" in
  let keep_word word =
    let matches letter = keep_if token (fun c -> Char.lowercase_ascii c = letter) in
    if not (String.for_all matches word) then malformed ()
  in
  let keep_hexadecimal () =
    keep_digits token is_hexadecimal;
    ignore (keep_fraction token precision is_hexadecimal "pP")
  in
  if String.contains "FhH" conversion && end_of_input token.source then malformed ();
  keep_sign token;
  match conversion with
  | 'h' | 'H' ->
      if can_take token (String.contains "nN") then keep_word "nan"
      else if can_take token (String.contains "iI") then keep_word "infinity"
      else (keep_word "0x"; keep_hexadecimal ())
  | 'F' ->
      let incomplete () = fail "no dot or exponent part found in float token" in
      if not (can_take token is_decimal) then incomplete ()
      else if keep_among token "0" && keep_among token "xX" then keep_hexadecimal ()
      else begin
        keep_digits token is_decimal;
        if not (keep_fraction token precision is_decimal "eE") then incomplete ()
      end
  | _ ->
      keep_digits token is_decimal;
      ignore (keep_fraction token precision is_decimal "eE")
[@@private]

(* Characters and strings, as a program writes them *)

let require_more token what =
  if token.left = 0 then too_short what;
  if end_of_input token.source then
    fail ("scanning of " ^ what ^ " failed: premature end of file occurred before end of token")
[@@private]

(* After the backslash. *)
let scan_escape token =
  let illegal c = fail (Printf.sprintf "illegal escape character %C" c) in
  let digit is_digit = if next_is token.source is_digit then pass token else illegal (next_char token.source) in
  require_more token "a Char";
  match next_char token.source with
  | '\\' | '\'' | '"' -> pass token
  | 'n' | 't' | 'b' | 'r' -> "\n\t\b\r".[String.index "ntbr" (pass token)]
  | 'x' ->
      ignore (pass token);
      char_of_int (int_of_string ("0x" ^ String.init 2 (fun _ -> digit is_hexadecimal)))
  | '0' .. '9' ->
      let digits = String.init 3 (fun _ -> digit is_decimal) in
      if digits > "255" then fail ("bad character decimal encoding \\" ^ digits);
      char_of_int (int_of_string digits)
  | c -> illegal c
[@@private]

let expect_quote token quote = expect_exactly token.source quote; token.left <- token.left - 1 [@@private]

let scan_quoted_char token =
  expect_quote token '\'';
  require_more token "a Char";
  let c = match pass token with '\\' -> scan_escape token | c -> c in
  require_more token "a Char";
  expect_quote token '\'';
  c
[@@private]

let scan_quoted_string token =
  let rec rest () =
    require_more token "a String";
    match pass token with
    | '"' -> ()
    | '\\' when can_take token (String.contains "\r\n") ->
        expect token.source '\n';
        while can_take token (( = ) ' ') do ignore (pass token) done;
        rest ()
    | '\\' -> require_more token "a String"; Buffer.add_char token.text (scan_escape token); rest ()
    | c -> Buffer.add_char token.text c; rest ()
  in
  expect_quote token '"';
  rest ()
[@@private]

let scan_bool token =
  let first = next_char token.source in
  if first <> 't' && first <> 'f' then fail (Printf.sprintf "the character %C cannot start a boolean" first);
  token.left <- (if first = 't' then 4 else 5);
  keep_while token (fun c -> not (is_blank c));
  let text = Buffer.contents token.text in
  match bool_of_string_opt text with Some b -> b | None -> fail ("invalid boolean '" ^ text ^ "'")
[@@private]

(* Whether a character is in the set of a conversion such as %[^a-z_]. *)
let is_in_set conversion c =
  let stop = String.length conversion - 1 and opener = String.index conversion '[' in
  let is_negated = conversion.[opener + 1] = '^' in
  (* %% and %@ stand for their second character. *)
  let is_escape i = conversion.[i] = '%' && i + 1 < stop && String.contains "%@" conversion.[i + 1] in
  let unescaped i = if is_escape i then i + 1 else i in
  let rec from i =
    i < stop
    &&
    let low = unescaped i in
    let high = if low + 2 < stop && conversion.[low + 1] = '-' then unescaped (low + 2) else low in
    (conversion.[low] <= c && c <= conversion.[high]) || from (high + 1)
  in
  from (if is_negated then opener + 2 else opener + 1) <> is_negated
[@@private]
