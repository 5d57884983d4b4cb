let rec plain depth outer =
  let exception Stop in
  try if depth = 0 then outer () else plain (depth - 1) (if depth = 3 then fun () -> raise Stop else outer)
  with Stop -> depth

let rec carrying depth outer =
  let module M = struct exception Found of int * string end in
  let leave () = raise (M.Found (7, "seven")) in
  match if depth = 0 then outer () else carrying (depth - 1) (if depth = 2 then leave else outer) with
  | text -> text
  | exception (M.Found (0, text) | M.Found (_, text)) -> Printf.sprintf "%s at %d" text depth

let make () =
  let exception Bare in
  let exception Boxed of int in
  ((fun () -> Bare), (fun n -> Boxed n), function Bare -> "bare" | Boxed _ -> "boxed" | _ -> "foreign")

let () =
  Printf.printf "%d %s\n" (plain 5 (fun () -> -1)) (carrying 4 (fun () -> "none"));
  let bare, boxed, name = make () and other_bare, other_boxed, _ = make () in
  List.iter (fun e -> print_endline (name e)) [bare (); boxed 1; other_bare (); other_boxed 1];
  Printf.printf "%b %b %b %b\n" (bare () == bare ()) (bare () = other_bare ()) (boxed 1 = boxed 1) (boxed 1 = other_boxed 1);
  Printf.printf "%s %s\n" (Printexc.to_string (bare ())) (Printexc.to_string (boxed 4));
  let exception Loop of exn in
  let rec loop = Loop loop in
  (match loop with Loop (Loop inner) -> Printf.printf "%b\n" (inner == loop) | _ -> ());
  let exception Last of exn * exn in
  raise (Last (bare (), boxed 2))

(* stdout {|
3 seven at 2
bare
boxed
foreign
foreign
true false true false
Bare Boxed(4)
true
|} *)
(* error {|
uncaught exception Last (Bare, Boxed 2)
|} *)
