(* Format's functions on a formatter, each followed by its twin for the standard output. *)

(* Formatters *)

(* New lines and blanks go through whichever out_string the formatter has when they are written. *)
let write_through f write flush =
  let blanks count = if count > 0 then emit f (String.make count ' ') in
  let out_newline () = emit f "\n" in
  f.out <- { out_string = write; out_flush = flush; out_newline; out_spaces = blanks; out_indent = blanks }
[@@private]

(** make_formatter write flush is a formatter that calls write text start count. *)
let make_formatter write flush =
  let f =
    formatter_of_out_functions
      { out_string = write; out_flush = flush; out_newline = ignore; out_spaces = ignore; out_indent = ignore }
  in
  write_through f write flush;
  f

(** A formatter that writes to a channel. *)
let formatter_of_out_channel channel = make_formatter (output_substring channel) (fun () -> flush channel)

(** A formatter that appends to a buffer. *)
let formatter_of_buffer buffer = make_formatter (Buffer.add_substring buffer) ignore

(** The formatter of the standard output. It is flushed before an answer, and at the end of a cell or a program. *)
let std_formatter = formatter_of_out_channel stdout

(** The formatter of the standard error, which is flushed likewise. *)
let err_formatter = formatter_of_out_channel stderr

(** The buffer of str_formatter. *)
let stdbuf = Buffer.create 0

(** A formatter whose text flush_str_formatter gives. *)
let str_formatter = formatter_of_buffer stdbuf

(** The same as std_formatter. *)
let get_std_formatter () = std_formatter

(** The same as err_formatter. *)
let get_err_formatter () = err_formatter

(** The same as stdbuf. *)
let get_stdbuf () = stdbuf

(** The same as str_formatter. *)
let get_str_formatter () = str_formatter

let take_text f buffer =
  drain f;
  let text = Buffer.contents buffer in
  Buffer.reset buffer;
  text
[@@private]

(** All that str_formatter has been given since the last call. *)
let flush_str_formatter () = take_text str_formatter stdbuf

(* Boxes *)

(** Opens a box, with an indentation, whose breaks start a line if the rest would not fit or if that lessens the
    indentation. *)
let pp_open_box f indent = begin_box f Plain indent

(** As pp_open_box, on std_formatter. *)
let open_box = pp_open_box std_formatter

(** Opens a box whose breaks never start a line. *)
let pp_open_hbox f () = begin_box f Flat 0

(** As pp_open_hbox, on std_formatter. *)
let open_hbox = pp_open_hbox std_formatter

(** Opens a box, with an indentation, whose breaks all start a line. *)
let pp_open_vbox f indent = begin_box f Vertical indent

(** As pp_open_vbox, on std_formatter. *)
let open_vbox = pp_open_vbox std_formatter

(** Opens a box, with an indentation, that is all on one line or has a line for each break. *)
let pp_open_hvbox f indent = begin_box f Whole indent

(** As pp_open_hvbox, on std_formatter. *)
let open_hvbox = pp_open_hvbox std_formatter

(** Opens a box, with an indentation, that fills each line. *)
let pp_open_hovbox f indent = begin_box f Filled indent

(** As pp_open_hovbox, on std_formatter. *)
let open_hovbox = pp_open_hovbox std_formatter

(** Closes the latest box. *)
let pp_close_box f () = end_box f

(** As pp_close_box, on std_formatter. *)
let close_box = pp_close_box std_formatter

(* Text *)

(** Prints a string as if it had so many columns. *)
let pp_print_as f columns text = add_if_shown f (Text text) columns

(** As pp_print_as, on std_formatter. *)
let print_as = pp_print_as std_formatter

(** Prints a string. *)
let pp_print_string f text = pp_print_as f (String.length text) text

(** As pp_print_string, on std_formatter. *)
let print_string = pp_print_string std_formatter

(** Prints a part of a string as if it had so many columns. *)
let pp_print_substring_as ~pos ~len f columns text = pp_print_as f columns (String.sub text pos len)

(** As pp_print_substring_as, on std_formatter. *)
let print_substring_as ~pos ~len columns text = pp_print_substring_as ~pos ~len std_formatter columns text

(** Prints a part of a string. *)
let pp_print_substring ~pos ~len f text = pp_print_substring_as ~pos ~len f len text

(** As pp_print_substring, on std_formatter. *)
let print_substring ~pos ~len text = pp_print_substring ~pos ~len std_formatter text

(** Prints bytes. *)
let pp_print_bytes f bytes = pp_print_string f (String.of_bytes bytes)

(** As pp_print_bytes, on std_formatter. *)
let print_bytes = pp_print_bytes std_formatter

(** Prints an int. *)
let pp_print_int f n = pp_print_string f (string_of_int n)

(** As pp_print_int, on std_formatter. *)
let print_int = pp_print_int std_formatter

(** Prints a float. *)
let pp_print_float f x = pp_print_string f (string_of_float x)

(** As pp_print_float, on std_formatter. *)
let print_float = pp_print_float std_formatter

(** Prints a character. *)
let pp_print_char f c = pp_print_string f (String.make 1 c)

(** As pp_print_char, on std_formatter. *)
let print_char = pp_print_char std_formatter

(** Prints true or false. *)
let pp_print_bool f b = pp_print_string f (string_of_bool b)

(** As pp_print_bool, on std_formatter. *)
let print_bool = pp_print_bool std_formatter

(** Prints nothing. *)
let pp_print_nothing (_ : formatter) () = ()

(* Breaks *)

(** A break with text on either side: (before, spaces, after) if it fits, and else (before, indentation, after). *)
let pp_print_custom_break f ~fits ~breaks =
  let before, spaces, after = fits in
  add_break f (Break (fits, breaks)) (String.length before + spaces + String.length after)

(** A break: so many spaces, or a new line with so much more indentation than its box's. *)
let pp_print_break f spaces offset = add_break f (Break (("", spaces, ""), ("", offset, ""))) spaces

(** As pp_print_break, on std_formatter. *)
let print_break = pp_print_break std_formatter

(** A space, or a new line. *)
let pp_print_space f () = pp_print_break f 1 0

(** As pp_print_space, on std_formatter. *)
let print_space = pp_print_space std_formatter

(** Nothing, or a new line. *)
let pp_print_cut f () = pp_print_break f 0 0

(** As pp_print_cut, on std_formatter. *)
let print_cut = pp_print_cut std_formatter

(** Starts a new line in the current box. *)
let pp_force_newline f () = add_if_shown f Newline 0

(** As pp_force_newline, on std_formatter. *)
let force_newline = pp_force_newline std_formatter

(** Drops the next command, unless a line has just been started. *)
let pp_print_if_newline f () = add_if_shown f If_newline 0

(** As pp_print_if_newline, on std_formatter. *)
let print_if_newline = pp_print_if_newline std_formatter

(** Closes every box, and writes all that waits. *)
let pp_print_flush f () = drain f; f.out.out_flush ()

(** As pp_print_flush, on std_formatter. *)
let print_flush = pp_print_flush std_formatter

(** Closes every box, writes all that waits, and ends the line. *)
let pp_print_newline f () = drain f; f.out.out_newline (); f.out.out_flush ()

(** As pp_print_newline, on std_formatter. *)
let print_newline = pp_print_newline std_formatter

(* Tabulation *)

(** Opens a box in which tab stops can be set. *)
let pp_open_tbox f () =
  f.depth <- f.depth + 1;
  add_if_shown f Open_tabs 0

(** As pp_open_tbox, on std_formatter. *)
let open_tbox = pp_open_tbox std_formatter

(** Closes the latest such box. *)
let pp_close_tbox f () =
  if f.depth > 1 && is_shown f then begin
    add_measured f Close_tabs 0;
    f.depth <- f.depth - 1
  end

(** As pp_close_tbox, on std_formatter. *)
let close_tbox = pp_close_tbox std_formatter

(** Sets a tab stop here. *)
let pp_set_tab f () = add_if_shown f Set_tab 0

(** As pp_set_tab, on std_formatter. *)
let set_tab = pp_set_tab std_formatter

(** Goes so many spaces past the next stop or, after the last, to the first on a new line, plus an offset. *)
let pp_print_tbreak f spaces offset = add_break f (Tab_break (spaces, offset)) spaces

(** As pp_print_tbreak, on std_formatter. *)
let print_tbreak = pp_print_tbreak std_formatter

(** Goes to the next tab stop. *)
let pp_print_tab f () = pp_print_tbreak f 0 0

(** As pp_print_tab, on std_formatter. *)
let print_tab = pp_print_tab std_formatter

(* Geometry. Changing it discards what waits. *)

(** Sets the column beyond which no box opens. It must be from 2 to below the margin, or nothing changes. *)
let pp_set_max_indent f limit =
  if limit > 1 && limit < f.width then begin
    f.least_room <- f.width - limit;
    f.indent_limit <- limit;
    restart f
  end

(** As pp_set_max_indent, on std_formatter. *)
let set_max_indent = pp_set_max_indent std_formatter

(** The column beyond which no box opens; 68 at first. *)
let pp_get_max_indent f () = f.indent_limit

(** As pp_get_max_indent, on std_formatter. *)
let get_max_indent = pp_get_max_indent std_formatter

(** Sets the right margin, and lowers the limit of indentation if that is beyond it. *)
let pp_set_margin f margin =
  if margin >= 1 then begin
    f.width <- min margin (pp_infinity - 1);
    let lowered = max (f.width - f.least_room) (f.width / 2) in
    pp_set_max_indent f (if f.indent_limit <= f.width then f.indent_limit else lowered)
  end

(** As pp_set_margin, on std_formatter. *)
let set_margin = pp_set_margin std_formatter

(** The right margin; 78 at first. *)
let pp_get_margin f () = f.width

(** As pp_get_margin, on std_formatter. *)
let get_margin = pp_get_margin std_formatter

let geometry_fault { max_indent; margin } =
  if max_indent < 2 then Some "max_indent < 2"
  else if margin <= max_indent then Some "margin <= max_indent"
  else if margin >= pp_infinity then Some "margin >= pp_infinity"
  else None
[@@private]

(** Whether a formatter can have this geometry. *)
let check_geometry geometry = geometry_fault geometry = None

(** Sets both, or raises Invalid_argument. *)
let pp_set_geometry f ~max_indent ~margin =
  match geometry_fault { max_indent; margin } with
  | Some fault -> invalid_arg ("Format.pp_set_geometry: " ^ fault)
  | None -> pp_set_margin f margin; pp_set_max_indent f max_indent

(** As pp_set_geometry, on std_formatter. *)
let set_geometry = pp_set_geometry std_formatter

(** Sets both, if they are possible. *)
let pp_safe_set_geometry f ~max_indent ~margin =
  if check_geometry { max_indent; margin } then pp_set_geometry f ~max_indent ~margin

(** As pp_safe_set_geometry, on std_formatter. *)
let safe_set_geometry = pp_safe_set_geometry std_formatter

(** The limit of indentation, and the margin. *)
let pp_get_geometry f () = { max_indent = f.indent_limit; margin = f.width }

(** As pp_get_geometry, on std_formatter. *)
let get_geometry = pp_get_geometry std_formatter

(** Applies a function to the geometry. *)
let pp_update_geometry f update =
  let { max_indent; margin } = update (pp_get_geometry f ()) in
  pp_set_margin f margin;
  pp_set_max_indent f max_indent

(** As pp_update_geometry, on std_formatter. *)
let update_geometry = pp_update_geometry std_formatter

(** Sets the depth of boxes at which the ellipsis stands for the contents. It must be above 1. *)
let pp_set_max_boxes f depth = if depth > 1 then f.depth_limit <- depth

(** As pp_set_max_boxes, on std_formatter. *)
let set_max_boxes = pp_set_max_boxes std_formatter

(** The depth of boxes at which the ellipsis stands for the contents. *)
let pp_get_max_boxes f () = f.depth_limit

(** As pp_get_max_boxes, on std_formatter. *)
let get_max_boxes = pp_get_max_boxes std_formatter

(** Whether that many boxes are open. *)
let pp_over_max_boxes f () = f.depth = f.depth_limit

(** As pp_over_max_boxes, on std_formatter. *)
let over_max_boxes = pp_over_max_boxes std_formatter

(** Sets what stands for a box that is too deep. *)
let pp_set_ellipsis_text f text = f.ellipsis <- text

(** As pp_set_ellipsis_text, on std_formatter. *)
let set_ellipsis_text = pp_set_ellipsis_text std_formatter

(** What stands for a box that is too deep; a dot at first. *)
let pp_get_ellipsis_text f () = f.ellipsis

(** As pp_get_ellipsis_text, on std_formatter. *)
let get_ellipsis_text = pp_get_ellipsis_text std_formatter

(* Tags *)

(** Opens a tag, which does nothing until tags are turned on. *)
let pp_open_stag f tag = begin_tag f tag

(** As pp_open_stag, on std_formatter. *)
let open_stag = pp_open_stag std_formatter

(** Closes the latest tag. *)
let pp_close_stag f () = end_tag f

(** As pp_close_stag, on std_formatter. *)
let close_stag = pp_close_stag std_formatter

(** Whether tags call print_open_stag and print_close_stag. *)
let pp_set_print_tags f is_on = f.prints_tags <- is_on

(** As pp_set_print_tags, on std_formatter. *)
let set_print_tags = pp_set_print_tags std_formatter

(** Whether tags write their marks, which take no columns. *)
let pp_set_mark_tags f is_on = f.marks_tags <- is_on

(** As pp_set_mark_tags, on std_formatter. *)
let set_mark_tags = pp_set_mark_tags std_formatter

(** Turns both of those on or off. *)
let pp_set_tags f is_on = pp_set_print_tags f is_on; pp_set_mark_tags f is_on

(** As pp_set_tags, on std_formatter. *)
let set_tags = pp_set_tags std_formatter

(** Whether tags call their printing functions. *)
let pp_get_print_tags f () = f.prints_tags

(** As pp_get_print_tags, on std_formatter. *)
let get_print_tags = pp_get_print_tags std_formatter

(** Whether tags write their marks. *)
let pp_get_mark_tags f () = f.marks_tags

(** As pp_get_mark_tags, on std_formatter. *)
let get_mark_tags = pp_get_mark_tags std_formatter

(** Sets what tags do. *)
let pp_set_formatter_stag_functions f functions = f.stags <- functions

(** As pp_set_formatter_stag_functions, on std_formatter. *)
let set_formatter_stag_functions = pp_set_formatter_stag_functions std_formatter

(** What tags do. *)
let pp_get_formatter_stag_functions f () = f.stags

(** As pp_get_formatter_stag_functions, on std_formatter. *)
let get_formatter_stag_functions = pp_get_formatter_stag_functions std_formatter

(* Redirection *)

(** Makes it write to a channel. *)
let pp_set_formatter_out_channel f channel = write_through f (output_substring channel) (fun () -> flush channel)

(** As pp_set_formatter_out_channel, on std_formatter. *)
let set_formatter_out_channel = pp_set_formatter_out_channel std_formatter

(** Sets the functions that write and flush. *)
let pp_set_formatter_output_functions f out_string out_flush = f.out <- { f.out with out_string; out_flush }

(** As pp_set_formatter_output_functions, on std_formatter. *)
let set_formatter_output_functions = pp_set_formatter_output_functions std_formatter

(** The functions that write and flush. *)
let pp_get_formatter_output_functions f () = (f.out.out_string, f.out.out_flush)

(** As pp_get_formatter_output_functions, on std_formatter. *)
let get_formatter_output_functions = pp_get_formatter_output_functions std_formatter

(** Sets all five functions of output. *)
let pp_set_formatter_out_functions f functions = f.out <- functions

(** As pp_set_formatter_out_functions, on std_formatter. *)
let set_formatter_out_functions = pp_set_formatter_out_functions std_formatter

(** All five functions of output. *)
let pp_get_formatter_out_functions f () = f.out

(** As pp_get_formatter_out_functions, on std_formatter. *)
let get_formatter_out_functions = pp_get_formatter_out_functions std_formatter

let () =
  let flush_waiting f = if Queue.length f.waiting > 1 || f.written > 1 then pp_print_flush f () in
  let flush_both () = flush_waiting std_formatter; flush_waiting err_formatter in
  flush_formatters := Some flush_both;
  at_exit flush_both

(* Containers *)

(** Prints what an iterator visits, with pp_sep, or else a cut, between each two. *)
let pp_print_iter ?(pp_sep = pp_print_cut) (iter : ('a -> unit) -> 'b -> unit) print (f : formatter) container =
  let is_first = ref true in
  let print_next x =
    if not !is_first then pp_sep f ();
    is_first := false;
    print f x
  in
  iter print_next container

(** Prints the elements, with pp_sep, or else a cut, between each two. *)
let pp_print_list ?pp_sep print f list = pp_print_iter ?pp_sep List.iter print f list

(** As pp_print_list, for an array. *)
let pp_print_array ?pp_sep print f array = pp_print_iter ?pp_sep Array.iter print f array

(** As pp_print_list, for a sequence. *)
let pp_print_seq ?pp_sep print f sequence = pp_print_iter ?pp_sep Seq.iter print f sequence

(** Prints text in which each space is a break, and each newline starts a line. *)
let pp_print_text f text =
  let print_word start stop = pp_print_substring ~pos:start ~len:(stop - start) f text in
  let rec from start i =
    if i = String.length text then (if start < i then print_word start i)
    else
      match text.[i] with
      | ' ' -> print_word start i; pp_print_space f (); from (i + 1) (i + 1)
      | '\n' -> print_word start i; pp_force_newline f (); from (i + 1) (i + 1)
      | _ -> from start (i + 1)
  in
  from 0 0

(** Prints the contents of a Some; for None it calls none, if that is given. *)
let pp_print_option ?(none = pp_print_nothing) print f = function None -> none f () | Some x -> print f x

(** Prints the contents, by the function for its case. *)
let pp_print_result ~ok ~error (f : formatter) result : unit = match result with Ok x -> ok f x | Error e -> error f e

(** Prints the contents, by the function for its side. *)
let pp_print_either ~left ~right (f : formatter) either : unit = Either.fold ~left:(left f) ~right:(right f) either

(* Output as data *)

type symbolic_output_item =
  | Output_flush
  | Output_newline
  | Output_string of string
  | Output_spaces of int
  | Output_indent of int

type symbolic_output_buffer = { mutable newest_first : symbolic_output_item list } [@@abstract]

(** An empty record of output. *)
let make_symbolic_output_buffer () = { newest_first = [] }

(** Empties it. *)
let clear_symbolic_output_buffer buffer = buffer.newest_first <- []

(** Its items, in order. *)
let get_symbolic_output_buffer buffer = List.rev buffer.newest_first

(** Its items, in order; it is then emptied. *)
let flush_symbolic_output_buffer buffer =
  let items = get_symbolic_output_buffer buffer in
  clear_symbolic_output_buffer buffer;
  items

(** Appends an item. *)
let add_symbolic_output_item buffer item = buffer.newest_first <- item :: buffer.newest_first

(** A formatter that records its output. *)
let formatter_of_symbolic_output_buffer buffer =
  let add = add_symbolic_output_item buffer in
  formatter_of_out_functions
    {
      out_string = (fun text start count -> add (Output_string (String.sub text start count)));
      out_flush = (fun () -> add Output_flush);
      out_newline = (fun () -> add Output_newline);
      out_spaces = (fun count -> add (Output_spaces count));
      out_indent = (fun count -> add (Output_indent count));
    }
