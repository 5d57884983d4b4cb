(* Reading a command line. The messages are OCaml's, since programs print them. *)

type spec =
  | Unit of (unit -> unit)
  | Bool of (bool -> unit)
  | Set of bool ref
  | Clear of bool ref
  | String of (string -> unit)
  | Set_string of string ref
  | Int of (int -> unit)
  | Set_int of int ref
  | Float of (float -> unit)
  | Set_float of float ref
  | Tuple of spec list
  | Symbol of string list * (string -> unit)
  | Rest of (string -> unit)
  | Rest_all of (string list -> unit)
  | Expand of (string -> string array)

type key = string
type doc = string
type usage_msg = string
type anon_fun = string -> unit

exception Help of string
exception Bad of string

(** The index in Sys.argv of the word that is being read. Parsing starts after it. *)
let current = ref 0

(* The usage *)

let find_spec key options = List.find_map (fun (name, spec, _) -> if name = key then Some spec else None) options
[@@private]

(* Known by its address, so that parsing can tell it from an action of the program's. *)
let help = Unit ignore [@@private]

let with_help options =
  let missing = List.filter (fun key -> Option.is_none (find_spec key options)) [ "-help"; "--help" ] in
  options @ List.map (fun key -> (key, help, " Display this list of options")) missing
[@@private]

let choices opener separator closer = function
  | [] -> "<none>"
  | symbols -> opener ^ String.concat separator symbols ^ closer
[@@private]

(** The heading, and a line for each option whose description is not empty. *)
let usage_string (options : (key * spec * doc) list) (heading : usage_msg) =
  let line = function
    | _, _, "" -> ""
    | key, Symbol (symbols, _), doc -> "  " ^ key ^ " " ^ choices "{" "|" "}" symbols ^ doc ^ "\n"
    | key, _, doc -> "  " ^ key ^ " " ^ doc ^ "\n"
  in
  String.concat "" (heading :: "\n" :: List.map line (with_help options))

(** Prints usage_string on the standard error. *)
let usage options heading = prerr_string (usage_string options heading)

let from text start = String.sub text start (String.length text - start) [@@private]

(* A description begins with the name of the option's value, which ends at a tab or, without one, at a space. *)
let split_doc doc =
  let rec skip_spaces i = if i < String.length doc && doc.[i] = ' ' then skip_spaces (i + 1) else i in
  let split_at gap =
    let start = skip_spaces (gap + 1) in
    (String.sub doc 0 gap ^ String.make (start - gap) ' ', from doc start)
  in
  match (String.index_opt doc '\t', String.index_opt doc ' ') with
  | Some gap, _ | None, Some gap -> split_at gap
  | None, None -> (doc, "")
[@@private]

(** Pads the descriptions, after their first word or tab, so that they start in one column, at most the limit. *)
let align ?(limit = max_int) (options : (key * spec * doc) list) : (key * spec * doc) list =
  let options = with_help options in
  let width = function
    | key, Symbol _, _ -> String.length key
    | key, _, doc -> String.length key + String.length (fst (split_doc doc))
  in
  let column = min limit (List.fold_left (fun widest option -> max widest (width option)) 0 options) in
  let spaces count = String.make (max count 0) ' ' in
  let pad ((key, spec, doc) as option) =
    let value, text = split_doc doc in
    match spec with
    | _ when doc = "" -> option
    | Symbol _ -> (key, spec, "\n" ^ spaces (max 0 (column - String.length value) + 3) ^ value ^ text)
    | _ -> (key, spec, value ^ spaces (column - width option) ^ text)
  in
  List.map pad options

(* Parsing *)

(* Acts on the option [word], which is at [!current], and leaves [current] at the last word that it takes. [attached] is
   what follows the = of -key=value. *)
let act ~may_expand current words word attached spec =
  let wrong value expected =
    raise (Bad ("wrong argument '" ^ value ^ "'; option '" ^ word ^ "' expects " ^ expected))
  in
  let no_value () = Option.iter (fun value -> wrong value "no argument") attached in
  let with_value convert expected action =
    let is_last = !current + 1 >= Array.length !words in
    if attached = None && is_last then raise (Bad ("option '" ^ word ^ "' needs an argument"));
    let text = match attached with Some text -> text | None -> !words.(!current + 1) in
    (match convert text with Some value -> action value | None -> wrong text expected);
    if attached = None then incr current
  in
  let after_current () = Array.sub !words (!current + 1) (Array.length !words - !current - 1) in
  let rec perform = function
    | Unit action -> no_value (); action ()
    | Set flag -> no_value (); flag := true
    | Clear flag -> no_value (); flag := false
    | Bool action -> with_value bool_of_string_opt "a boolean" action
    | String action -> with_value Option.some "" action
    | Int action -> with_value int_of_string_opt "an integer" action
    | Float action -> with_value float_of_string_opt "a float" action
    | Set_string cell -> perform (String (( := ) cell))
    | Set_int cell -> perform (Int (( := ) cell))
    | Set_float cell -> perform (Float (( := ) cell))
    | Tuple specs -> no_value (); List.iter perform specs
    | Symbol (symbols, action) ->
        with_value (fun text -> List.find_opt (( = ) text) symbols) ("one of: " ^ choices "" " " "" symbols) action
    | Rest action -> no_value (); Array.iter (fun text -> action text; incr current) (after_current ())
    | Rest_all action ->
        no_value ();
        let rest = Array.to_list (after_current ()) in
        current := Array.length !words - 1;
        action rest
    | Expand expand ->
        if not may_expand then invalid_arg "Arg.Expand needs Arg.parse_expand or Arg.parse_and_expand_argv_dynamic";
        let added = ref [||] in
        with_value Option.some "" (fun text -> added := expand text);
        words := Array.concat [ Array.sub !words 0 (!current + 1); !added; after_current () ]
  in
  perform spec
[@@private]

let parse_words ~may_expand current words options (anonymous : anon_fun) heading =
  let program = if !current < Array.length !words then !words.(!current) else "(?)" in
  let unknown word = raise (Bad ("unknown option '" ^ word ^ "'")) in
  let read_option word =
    match (find_spec word (with_help !options), String.index_opt word '=') with
    | Some spec, _ when spec == help -> raise (Help (usage_string !options heading))
    | Some spec, _ -> act ~may_expand current words word None spec
    | None, None -> unknown word
    | None, Some equals -> (
        match find_spec (String.sub word 0 equals) !options with
        | Some spec -> act ~may_expand current words word (Some (from word (equals + 1))) spec
        | None -> unknown word)
  in
  incr current;
  while !current < Array.length !words do
    let word = !words.(!current) in
    (try if String.starts_with ~prefix:"-" word then read_option word else anonymous word
     with Bad cause -> raise (Bad (program ^ ": " ^ cause ^ ".\n" ^ usage_string !options heading)));
    incr current
  done
[@@private]

(** As parse_argv_dynamic, and the words that an Expand option gives are put into the array. *)
let parse_and_expand_argv_dynamic current words options anonymous heading =
  parse_words ~may_expand:true current words options anonymous heading

(** As parse_argv, with a list of options that their actions may change. *)
let parse_argv_dynamic ?(current = current) words options anonymous heading =
  parse_words ~may_expand:false current (ref words) options anonymous heading

(** As parse, over an array of words. It raises Bad or Help, with the message, where parse would exit. *)
let parse_argv ?current words options anonymous heading =
  parse_argv_dynamic ?current words (ref options) anonymous heading

let or_exit parse =
  try parse () with Bad message -> prerr_string message; exit 2 | Help message -> print_string message; exit 0
[@@private]

(** parse options anonymous heading reads Sys.argv. An option is its name, its action and its description; any word
    that is no option goes to anonymous. After a mistake, or -help, it prints the usage and exits. *)
let parse options anonymous heading = or_exit (fun () -> parse_argv Sys.argv options anonymous heading)

(** As parse, with a list of options that their actions may change. *)
let parse_dynamic options anonymous heading = or_exit (fun () -> parse_argv_dynamic Sys.argv options anonymous heading)

(** As parse, and Expand options are allowed. *)
let parse_expand options anonymous heading =
  or_exit (fun () -> parse_and_expand_argv_dynamic (ref !current) (ref Sys.argv) (ref options) anonymous heading)

(* Words in files *)

let read_words terminator name =
  match List.rev (String.split_on_char terminator (In_channel.with_open_bin name In_channel.input_all)) with
  | "" :: words | words -> Array.of_list (List.rev words)
[@@private]

let write_words terminator name words =
  Out_channel.with_open_bin name (fun file -> Array.iter (fun word -> output_string file (word ^ terminator)) words)
[@@private]

(** The lines of a file, for Expand. *)
let read_arg name =
  Array.map (fun line -> Option.value (Filename.chop_suffix_opt ~suffix:"\r" line) ~default:line) (read_words '\n' name)

(** The words of a file, each of which ends in a NUL. *)
let read_arg0 name = read_words '\000' name

(** Writes words as read_arg reads them. *)
let write_arg name words = write_words "\n" name words

(** Writes words as read_arg0 reads them. *)
let write_arg0 name words = write_words "\000" name words
