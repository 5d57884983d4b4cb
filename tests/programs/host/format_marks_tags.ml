let () =
  let functions = Format.get_formatter_stag_functions () in
  Format.set_formatter_stag_functions { functions with
    mark_open_stag = (function Format.String_tag "bold" -> "**" | _ -> "_"); mark_close_stag = (fun _ -> "/") };
  Format.printf "@{<bold>off@}@.";
  Format.set_mark_tags true;
  Format.printf "@{<bold>on @{<%s>inner@}@} @{plain@}@." "other"

(* stdout {|
off
**on _inner// _plain/
|} *)
