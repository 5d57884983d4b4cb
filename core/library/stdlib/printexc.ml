(* Exceptions as text, beside the builtins of Printexc. *)

let printers : (exn -> string option) list ref = ref [] [@@private]

(** What the latest function given to register_printer that knows the exception makes of it. *)
let use_printers failure =
  let rec first = function
    | [] -> None
    | printer :: earlier -> ( match printer failure with None | (exception _) -> first earlier | text -> text)
  in
  first !printers

(** The exception's name and its simple arguments, unless a registered printer knows it. *)
let to_string failure = match use_printers failure with Some text -> text | None -> to_string_default failure
