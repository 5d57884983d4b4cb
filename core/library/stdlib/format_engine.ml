(* Format's layout: Oppen's algorithm ("Prettyprinting", 1980), deciding each break as OCaml does.

   Tokens wait in a queue until their extent is known: that of a box is all its contents, and that of a break is the
   text up to the box's next break. A token stops waiting, as too long, once the rest of the line would not hold what is
   behind it. Columns are counted as if on one line: [received] have entered the queue, and [written] have left. *)

type tag = string

(* OCaml's type can be extended, so programs match it with a wildcard. The second case gives that something to match. *)
type stag = String_tag of tag | No_tag

type geometry = { max_indent : int; margin : int }

type formatter_out_functions = {
  out_string : string -> int -> int -> unit;
  out_flush : unit -> unit;
  out_newline : unit -> unit;
  out_spaces : int -> unit;
  out_indent : int -> unit;
}

type formatter_stag_functions = {
  mark_open_stag : stag -> string;
  mark_close_stag : stag -> string;
  print_open_stag : stag -> unit;
  print_close_stag : stag -> unit;
}

type pp_box =
  | Flat (* h, or any box but v that fits: no break starts a line *)
  | Vertical (* v: every break does *)
  | Whole (* hv: likewise, unless the box fits *)
  | Filled (* hov: a break does if what follows it would not fit *)
  | Plain (* b: likewise, and also if that brings the indentation back *)
[@@abstract]

type pp_token =
  | Text of string
  | Break of (string * int * string) * (string * int * string) (* on the same line, and on a new one *)
  | Open_box of pp_box * int
  | Close_box
  | Newline
  | If_newline
  | Open_tabs
  | Close_tabs
  | Set_tab
  | Tab_break of int * int
  | Open_tag of stag
  | Close_tag
[@@abstract]

(* [start] is what had been received before it, and [extent] is negative while it is unknown. *)
type pp_entry = { token : pp_token; columns : int; start : int; mutable extent : int } [@@abstract]

type formatter = {
  mutable out : formatter_out_functions;
  mutable stags : formatter_stag_functions;
  mutable prints_tags : bool;
  mutable marks_tags : bool;
  mutable width : int; (* the margin *)
  mutable indent_limit : int;
  mutable least_room : int; (* the margin less that limit, when the limit was last set *)
  mutable depth_limit : int;
  mutable ellipsis : string;
  (* What has been received *)
  waiting : pp_entry Queue.t;
  mutable unmeasured : pp_entry list; (* boxes and breaks, the latest first *)
  mutable received : int;
  mutable depth : int;
  mutable open_tags : stag list;
  (* What has been written *)
  mutable written : int;
  mutable boxes : (pp_box * int) list; (* each with the room from its indentation to the margin *)
  mutable tabs : int list list;
  mutable marked_tags : stag list;
  mutable room : int; (* left on this line *)
  mutable indent : int;
  mutable is_line_empty : bool;
}
[@@abstract]

(** A width that no margin reaches. *)
let pp_infinity = 1000000010

(* Writing *)

let emit f text = f.out.out_string text 0 (String.length text) [@@private]

let write_text f columns text =
  f.room <- f.room - columns;
  emit f text;
  f.is_line_empty <- false
[@@private]

let write_affix f text = if text <> "" then write_text f (String.length text) text [@@private]

let stay_on_line f (before, spaces, after) =
  write_affix f before;
  f.room <- f.room - spaces;
  f.out.out_spaces spaces;
  write_affix f after
[@@private]

let start_line f box_room (before, offset, after) =
  write_affix f before;
  f.out.out_newline ();
  f.is_line_empty <- true;
  f.indent <- min f.indent_limit (f.width - box_room + offset);
  f.room <- f.width - f.indent;
  f.out.out_indent f.indent;
  write_affix f after
[@@private]

let column f = f.width - f.room [@@private]
let without_first = function [] -> [] | _ :: rest -> rest [@@private]

(* A box that would open beyond the limit of indentation moves to the next line. *)
let write_box f kind indent extent =
  (if column f > f.indent_limit then
     match f.boxes with
     | [] -> f.out.out_newline ()
     | (outer, box_room) :: _ -> if outer <> Flat && box_room > f.room then start_line f box_room ("", 0, ""));
  f.boxes <- ((if kind = Vertical || extent > f.room then kind else Flat), f.room - indent) :: f.boxes
[@@private]

let write_break f same_line ((before, offset, _) as new_line) extent =
  match f.boxes with
  | [] -> ()
  | (kind, box_room) :: _ ->
      let overflows = extent + String.length before > f.room in
      let breaks =
        match kind with
        | Flat -> false
        | Vertical | Whole -> true
        | Filled -> overflows
        | Plain -> (not f.is_line_empty) && (overflows || f.indent > f.width - box_room + offset)
      in
      if breaks then start_line f box_room new_line else stay_on_line f same_line
[@@private]

let write_tab_break f spaces offset =
  match f.tabs with
  | [] -> ()
  | stops :: _ -> (
      match (List.find_opt (fun stop -> stop >= column f) stops, stops) with
      | Some stop, _ -> stay_on_line f ("", stop - column f + spaces, "")
      | None, [] -> stay_on_line f ("", spaces, "")
      | None, first :: _ -> start_line f f.width ("", first + offset, ""))
[@@private]

(* OCaml credits the line with the token's size, which is minus its start while it is unmeasured. *)
let skip_next f =
  if not (Queue.is_empty f.waiting) then begin
    let skipped = Queue.take f.waiting in
    f.written <- f.written - skipped.columns;
    f.room <- (f.room + if skipped.extent >= 0 then skipped.extent else -skipped.start)
  end
[@@private]

let write_token f token extent =
  match token with
  | Text text -> write_text f extent text
  | Break (same_line, new_line) -> write_break f same_line new_line extent
  | Open_box (kind, indent) -> write_box f kind indent extent
  | Close_box -> f.boxes <- without_first f.boxes
  | Newline -> ( match f.boxes with [] -> f.out.out_newline () | (_, room) :: _ -> start_line f room ("", 0, ""))
  | If_newline -> if f.indent <> column f then skip_next f
  | Open_tabs -> f.tabs <- [] :: f.tabs
  | Close_tabs -> f.tabs <- without_first f.tabs
  | Set_tab -> (
      match f.tabs with [] -> () | stops :: outer -> f.tabs <- List.merge compare stops [ column f ] :: outer)
  | Tab_break (spaces, offset) -> write_tab_break f spaces offset
  | Open_tag tag ->
      emit f (f.stags.mark_open_stag tag);
      f.marked_tags <- tag :: f.marked_tags
  | Close_tag -> (
      match f.marked_tags with
      | [] -> ()
      | tag :: outer ->
          f.marked_tags <- outer;
          emit f (f.stags.mark_close_stag tag))
[@@private]

let rec write_decided f =
  if not (Queue.is_empty f.waiting) then begin
    let next = Queue.peek f.waiting in
    if next.extent >= 0 || f.received - f.written >= f.room then begin
      ignore (Queue.take f.waiting);
      write_token f next.token (if next.extent >= 0 then next.extent else pp_infinity);
      f.written <- f.written + next.columns;
      write_decided f
    end
  end
[@@private]

(* Receiving *)

let enqueue f token columns extent =
  let entry = { token; columns; start = f.received; extent } in
  f.received <- f.received + columns;
  Queue.add entry f.waiting;
  entry
[@@private]

(* Inside too many boxes, nothing is shown. *)
let is_shown f = f.depth < f.depth_limit [@@private]

let add_measured f token columns =
  ignore (enqueue f token columns columns);
  write_decided f
[@@private]

let add_if_shown f token columns = if is_shown f then add_measured f token columns [@@private]

(* Ends the extent of the latest unmeasured token, if that is a box when [is_box], or else a break. *)
let measure f ~is_box =
  match f.unmeasured with
  | [] -> ()
  | entry :: _ when entry.start + entry.columns < f.written -> f.unmeasured <- []
  | entry :: earlier ->
      if is_box = (match entry.token with Open_box _ -> true | _ -> false) then begin
        entry.extent <- f.received - entry.start;
        f.unmeasured <- earlier
      end
[@@private]

let add_break f token columns =
  if is_shown f then begin
    let entry = enqueue f token columns (-1) in
    measure f ~is_box:false;
    f.unmeasured <- entry :: f.unmeasured
  end
[@@private]

let begin_box f kind indent =
  f.depth <- f.depth + 1;
  if is_shown f then f.unmeasured <- enqueue f (Open_box (kind, indent)) 0 (-1) :: f.unmeasured
  else if f.depth = f.depth_limit then add_measured f (Text f.ellipsis) (String.length f.ellipsis)
[@@private]

(* The outermost box is the formatter's own, and stays. *)
let end_box f =
  if f.depth > 1 then begin
    if is_shown f then begin
      ignore (enqueue f Close_box 0 0);
      measure f ~is_box:false;
      measure f ~is_box:true
    end;
    f.depth <- f.depth - 1
  end
[@@private]

let begin_tag f tag =
  if f.prints_tags then begin
    f.open_tags <- tag :: f.open_tags;
    f.stags.print_open_stag tag
  end;
  if f.marks_tags then ignore (enqueue f (Open_tag tag) 0 0)
[@@private]

let end_tag f =
  if f.marks_tags then ignore (enqueue f Close_tag 0 0);
  match f.open_tags with
  | tag :: outer when f.prints_tags ->
      f.open_tags <- outer;
      f.stags.print_close_stag tag
  | _ -> ()
[@@private]

(* Forgets all that waits, and starts again at the left edge. *)
let restart f =
  Queue.clear f.waiting;
  f.unmeasured <- [];
  f.received <- 1;
  f.written <- 1;
  f.depth <- 0;
  f.open_tags <- [];
  f.marked_tags <- [];
  f.boxes <- [];
  f.tabs <- [];
  f.room <- f.width;
  f.indent <- 0;
  begin_box f Filled 0
[@@private]

let drain f =
  List.iter (fun _ -> end_tag f) f.open_tags;
  while f.depth > 1 do end_box f done;
  f.received <- pp_infinity;
  write_decided f;
  restart f
[@@private]

(** A formatter that writes through the five functions. *)
let formatter_of_out_functions out =
  let mark opener = function String_tag name -> opener ^ name ^ ">" | No_tag -> "" in
  let stags =
    { mark_open_stag = mark "<"; mark_close_stag = mark "</"; print_open_stag = ignore; print_close_stag = ignore }
  in
  let f =
    {
      out; stags; prints_tags = false; marks_tags = false;
      width = 78; indent_limit = 68; least_room = 10; depth_limit = max_int; ellipsis = ".";
      waiting = Queue.create (); unmeasured = []; received = 1; depth = 0; open_tags = [];
      written = 1; boxes = []; tabs = []; marked_tags = []; room = 0; indent = 0; is_line_empty = true;
    }
  in
  restart f;
  f
