(*** a logger ***)
let level = ref 1
let log n format = if n <= !level then Format.printf ("@[<2>[%d] " ^^ format ^^ "@]@.") n else Format.ifprintf Format.std_formatter format
let fail format = Format.kasprintf failwith format
let () = log 1 "size %d" 3; log 2 "hidden %a" (fun _ _ -> assert false) (); try fail "bad %s" "kind" with Failure text -> log 0 "%s" text
(*** a long list ***)
let () = print_int (Hashtbl.hash (Format.asprintf "@[%a@]" (Format.pp_print_list ~pp_sep:Format.pp_print_space Format.pp_print_int) (List.init 100_000 Fun.id)))
(*** a matrix ***)
let row f cells = Format.fprintf f "@[<hov 1>[%a]@]" (Format.pp_print_array ~pp_sep:(fun f () -> Format.fprintf f ";@ ") (fun f -> Format.fprintf f "%6.2f")) cells
let () = Format.printf "m = @[<v>%a@]@." (Format.pp_print_array row) (Array.init_matrix 3 12 (fun r c -> float (r * c) /. 3.))
(*** a paragraph ***)
let () = Format.set_margin 32; Format.printf "@[<hov 2>%a@]@." Format.pp_print_text "A kernel is a closure whose captures become hidden parameters.\nEach  launch checks them again. "
(*** a table ***)
open Format
let () = open_tbox ();
  List.iter (fun title -> set_tab (); printf "%-10s" title) ["device"; "time"; "ratio"];
  List.iter (List.iter (fun cell -> print_tab (); print_string cell)) [["native"; "1.5"; "1.00"]; ["vulkan"; "12.25"; "8.17"]];
  close_tbox (); print_newline ()
(*** computed boxes ***)
let () = List.iter (fun (kind, indent) -> Format.printf "@[<%s %d>a@ b@ c@]@." kind indent) ["v", 3; "h", 0; "hv", 1];
  try Format.printf "@[<diagonal>x@]@." with Failure cause -> print_endline cause
(*** containers ***)
open Format
let bar f () = fprintf f "|"
let () =
  printf "%a@." (pp_print_array ~pp_sep:bar pp_print_int) [|1; 2; 3|];
  printf "@[<v>%a@]@." (pp_print_seq pp_print_char) (String.to_seq "abc");
  printf "%a %a@." (pp_print_option pp_print_bool) (Some true) (pp_print_option ~none:bar pp_print_int) None;
  printf "%a@." (pp_print_result ~ok:pp_print_int ~error:pp_print_string) (Error "no");
  printf "%a@." (pp_print_either ~left:pp_print_int ~right:pp_print_bytes) (Either.Right (Bytes.of_string "r"));
  printf "%a@." (pp_print_iter ~pp_sep:pp_print_nothing Queue.iter pp_print_int) (Queue.of_seq (Seq.take 4 (Seq.ints 0)))
(*** deep boxes ***)
let rec nest f n = if n > 0 then Format.fprintf f "@[(%d@ %a)@]" n nest (n - 1)
let () = Format.set_max_boxes 5; Format.set_ellipsis_text "<...>"; Format.printf "%a@." nest 9; print_string (Format.get_ellipsis_text ())
(*** delayed ***)
let message = Format.dprintf "@[%d@ %s@]" 1 "two"
let () = Format.printf "%t and %t@." message message; Format.kdprintf (fun print -> Format.printf "<%t>@." print) "%x" 255;
  Format.kfprintf (fun f -> Format.fprintf f "!@.") Format.std_formatter "%s" "done"; Format.ikfprintf (fun _ -> print_string "skipped") Format.std_formatter "%d" 1
(*** errors go to their own formatter ***)
let () = Format.pp_set_formatter_out_channel Format.err_formatter stdout; Format.eprintf "@[<v 2>warning:@,late@]@."; Format.printf "out@."
(*** geometry ***)
open Format
let show () = let g = get_geometry () in Printf.printf "%d %d\n" g.max_indent g.margin
let () = show (); List.iter (fun m -> set_margin m; show ()) [40; 100; 12; 3; 0; 2; 80; max_int];
  set_geometry ~max_indent:20 ~margin:30; show (); safe_set_geometry ~max_indent:50 ~margin:30; show ();
  update_geometry (fun g -> { g with margin = 90 }); show ();
  try set_geometry ~max_indent:1 ~margin:9 with Invalid_argument cause -> Stdlib.print_string cause
(*** into a buffer ***)
let buffer = Buffer.create 8
let f = Format.formatter_of_buffer buffer
let () = Format.fprintf f "@[a@ b"; Printf.printf "%S " (Buffer.contents buffer); Format.fprintf f "@]@?"; Printf.printf "%S " (Buffer.contents buffer);
  Format.fprintf Format.str_formatter "%d" 5; print_string (Format.flush_str_formatter ()); print_string (Format.flush_str_formatter ())
(*** is flushed at exit ***)
let () = at_exit (fun () -> Format.printf "last"); Format.printf "@[first@ "; exit 0
(*** is flushed at the end ***)
let () = Format.printf "@[<v>one@,two"; print_string "plain "
(*** json ***)
type json = Null | Number of float | Text of string | List of json list | Object of (string * json) list
let comma f () = Format.fprintf f ",@ "
let rec print f = function
  | Null -> Format.pp_print_string f "null"
  | Number x -> Format.fprintf f "%g" x
  | Text s -> Format.fprintf f "%S" s
  | List items -> Format.fprintf f "@[<hov 1>[%a]@]" (Format.pp_print_list ~pp_sep:comma print) items
  | Object fields ->
      let field f (name, value) = Format.fprintf f "@[<2>%S:@ %a@]" name print value in
      Format.fprintf f "@[<hv 2>{@ %a@;<1 -2>}@]" (Format.pp_print_list ~pp_sep:comma field) fields
let value = Object ["name", Text "grid"; "sizes", List (List.init 30 (fun i -> Number (float (i * i)))); "inner", Object ["a", Null; "b", List []]]
let () = List.iter (fun margin -> Format.set_margin margin; Format.printf "%a@." print value) [200; 60; 25]
(*** lambda terms ***)
open Format
type term = Var of string | Fun of string * term | App of term * term
let rec print f = function
  | Var x -> pp_print_string f x
  | Fun (x, body) -> fprintf f "@[<1>(fun %s ->@ %a)@]" x print body
  | App (a, b) -> fprintf f "@[<2>(%a@ %a)@]" print a print b
let rec church n = if n = 0 then Var "zero" else App (Var "successor", church (n - 1))
let () = printf "%a@." print (Fun ("successor", Fun ("zero", church 45)))
(*** own output ***)
let f = Format.make_formatter (fun text start count -> print_string (String.uppercase_ascii (String.sub text start count))) (fun () -> print_string "<flush>")
let () =
  Format.fprintf f "@[<v 2>a@,b@]@.";
  let functions = Format.pp_get_formatter_out_functions f () in
  Format.pp_set_formatter_out_functions f { functions with out_indent = (fun n -> print_string (String.make n '.')); out_newline = (fun () -> print_string "$\n") };
  Format.fprintf f "@[<v 3>c@,d@]@."
(*** partial application ***)
let line = Format.printf "%s=%d@." "n"
let () = print_endline "before"; line 1; line 2; Format.print_substring ~pos:1 ~len:2 "abcd"; Format.print_flush ()
(*** printed tags ***)
open Format
let () =
  set_formatter_stag_functions { (get_formatter_stag_functions ()) with print_open_stag = (fun _ -> print_string "("); print_close_stag = (fun _ -> print_string ")") };
  set_print_tags true;
  open_stag (String_tag "a"); print_int 1; close_stag (); open_stag (String_tag "b"); print_bool (get_mark_tags ()); print_newline ()
(*** random commands ***)
(* Formats made of random commands, balanced or not. *)
let words = [| "@["; "@[<v>"; "@[<hov 2>"; "@[<hv 1>"; "@[<h>"; "@[<3>"; "@[< b -1 >"; "@]"; "@]"; "@]"; "@ "; "@ "; "@,"; "@;"; "@;<2 3>"; "@;<4>";
  "@\n"; "@@"; "@%%"; "%%"; "%@"; "%,"; "@<2>"; "@{<t>"; "@}"; "@?"; "%!"; "alpha"; "be ta"; "gamma delta"; "x"; "@x"; ">" |]
let () =
  Format.set_margin 24;
  for seed = 1 to 1500 do
    Random.init seed;
    Format.set_tags (seed mod 2 = 0);
    let text = String.concat "" (List.init 25 (fun _ -> words.(Random.int (Array.length words)))) in
    Format.printf (Scanf.format_from_string text "");
    Format.printf "@."
  done
(*** random layouts ***)
(* Random boxes, breaks and margins. *)
open Format
let rec item f depth =
  match Random.int (if depth = 0 then 9 else 14) with
  | 0 | 1 | 2 | 3 -> pp_print_string f (String.make (Random.int 9) (Char.chr (97 + Random.int 26)))
  | 4 | 5 -> pp_print_space f ()
  | 6 -> pp_print_cut f ()
  | 7 -> let n = Random.int 4 in pp_print_break f n (Random.int 6 - 2)
  | 8 -> (match Random.int 8 with
      | 0 -> pp_force_newline f ()
      | 1 -> pp_print_custom_break f ~fits:(";", 1, "") ~breaks:(",", 1, "| ")
      | 2 -> pp_print_as f 1 "wide"
      | 3 -> pp_print_if_newline f (); pp_print_string f "?"
      | _ -> pp_print_space f ())
  | kind ->
      let indent = Random.int 5 in
      (match kind with
      | 9 -> pp_open_box f indent | 10 -> pp_open_hvbox f indent | 11 -> pp_open_hovbox f indent
      | 12 -> pp_open_vbox f indent | _ -> pp_open_hbox f ());
      for _ = 1 to Random.int 9 do item f (depth - 1) done;
      pp_close_box f ()
let () =
  for seed = 1 to 1500 do
    Random.init seed;
    set_margin (10 + Random.int 60);
    if seed mod 3 = 0 then set_max_indent (2 + Random.int 40);
    set_max_boxes (if seed mod 7 = 0 then 2 + Random.int 4 else max_int);
    for _ = 1 to 8 do item std_formatter 4 done;
    print_newline ()
  done
(*** random tabs ***)
open Format
let () =
  for seed = 1 to 300 do
    Random.init seed;
    set_margin 40;
    open_tbox ();
    for _ = 1 to 20 do
      match Random.int 6 with
      | 0 -> set_tab () | 1 -> print_tab () | 2 -> print_tbreak 1 2
      | _ -> print_string (String.make (Random.int 7) 'o')
    done;
    close_tbox ();
    print_newline ()
  done
(*** strings ***)
let () =
  print_endline (Format.asprintf "@[<v 1>%d@,%a@]" 1 Format.pp_print_float 2.);
  print_endline (Format.sprintf "@[<v>%s@,%a@,%t@]" "a" (fun () -> string_of_int) 2 (fun () -> "c"));
  Format.kasprintf print_endline "%5.2f|%-5d|%*d" 3.14159 42 4 7;
  Format.ksprintf print_endline "%c%C%B" 'a' 'b' true
(*** symbolic ***)
open Format
let record = make_symbolic_output_buffer ()
let () = fprintf (formatter_of_symbolic_output_buffer record) "@[<v 1>a@,@[b@ c@]@]@.";
  List.iter (function Output_flush -> printf "flush " | Output_newline -> printf "newline " | Output_string s -> printf "%S " s
    | Output_spaces n -> printf "spaces %d " n | Output_indent n -> printf "indent %d " n) (flush_symbolic_output_buffer record)
(*** tags as colours ***)
let () =
  let functions = Format.get_formatter_stag_functions () in
  Format.set_formatter_stag_functions { functions with
    mark_open_stag = (function Format.String_tag "bold" -> "**" | _ -> "_"); mark_close_stag = (fun _ -> "/") };
  Format.printf "@{<bold>off@}@.";
  Format.set_mark_tags true;
  Format.printf "@{<bold>on @{<%s>inner@}@} @{plain@}@." "other"
(*** to a file ***)
let name, channel = Filename.open_temp_file "report" ".txt"
let () = Format.fprintf (Format.formatter_of_out_channel channel) "@[<v>a@,b@]@."; close_out channel;
  print_string (In_channel.with_open_text name In_channel.input_all); Sys.remove name
(*** trailing separators ***)
let last f = Format.pp_print_custom_break f ~fits:("", 0, "") ~breaks:(";", -2, "")
let list f items = Format.fprintf f "@[<hv 2>[@,%a%t]@]@." (Format.pp_print_list ~pp_sep:(fun f () -> Format.fprintf f ";@ ") Format.pp_print_string) items last
let () = list Format.std_formatter ["a"; "b"]; list Format.std_formatter (List.init 4 (fun i -> String.make 25 (Char.chr (65 + i))))
(*** widths of unicode ***)
let () = Format.set_margin 12; Format.printf "@["; for _ = 1 to 12 do Format.printf "@<1>%s@ @<1>→@ " "π" done; Format.printf "@]@."
