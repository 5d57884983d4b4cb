type point = { mutable x : float32; mutable y : float64 } [@@sarek.type]
type mark = Blank | Dot of point | Line of int64 * bool | Pair of (int32 * int) [@@sarek.type]
type body = { mutable at : point; mutable mark : mark } [@@sarek.type]

let describe = function
  | Blank -> "blank"
  | Dot p -> Printf.sprintf "dot %.9g %.9g" p.x p.y
  | Line (n, b) -> Printf.sprintf "line %Ld %b" n b
  | Pair (a, b) -> Printf.sprintf "pair %ld %d" a b

let () =
  let marks = Vector.of_list mark_custom [Dot { x = 0.1; y = 0.1 }; Line (-5L, true); Blank; Pair (3l, -4)] in
  Vector.iter (fun mark -> print_endline (describe mark)) marks;
  let bodies = Vector.create_custom body_custom 2 in
  print_endline (describe bodies.(1).mark);
  bodies.(1).mark <- marks.(1);
  bodies.(0).at <- { x = 1.0; y = 2.0 };
  let copy = bodies.(0) in
  copy.mark <- marks.(3);
  Printf.printf "%s, %s, %g\n" (describe bodies.(0).mark) (describe bodies.(1).mark) bodies.(0).at.y

(* stdout {|
dot 0.100000001 0.1
line -5 true
blank
pair 3 -4
blank
blank, line -5 true, 2
|} *)
