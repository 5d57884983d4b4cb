(* With a label left out, the given arguments are computed from right to left, and only then does any body run. *)
let say text value = print_string (text ^ " "); value
let staged ~a = print_string "A "; fun ~b ~c -> print_string "C "; fun ~d ~e -> a + b + c + d + e

let () =
  let two_gaps = staged ~a:(say "a" 1) ~c:(say "c" 3) ~e:(say "e" 5) in
  print_string "| ";
  let one_gap = two_gaps ~b:2 in
  print_string "| ";
  Printf.printf "%d %d\n" (one_gap ~d:4) (one_gap ~d:40)

let () =
  let waiting = (say "f" staged) ~b:(say "b" 2) ~c:(say "c" 3) in
  print_string "| ";
  Printf.printf "%d\n" (waiting ~a:1 ~d:0 ~e:0)

(* Optional arguments alone do not start a function. *)
let scaled ?(by = 2) = print_string "body "; fun x ~plus -> by * x + plus
let doubled ?(by = 2) = print_string "body "; fun x -> by * x
let twice f = print_string "| "; f (f 1)

let () =
  let waiting = scaled ~by:(say "by" 3) ~plus:(say "plus" 1) in
  Printf.printf "%d\n" (twice waiting);
  Printf.printf "%d\n" (twice doubled)

(* stdout {|
e c a A | C | 15 51
c b f | A C 6
plus by | body body 13
| body body 4
|} *)
