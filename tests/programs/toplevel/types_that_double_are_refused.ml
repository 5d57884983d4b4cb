let kept = ref [];;
let huge =
  let f0 x = (x, x) in
  let f1 x = f0 (f0 x) in let f2 x = f1 (f1 x) in let f3 x = f2 (f2 x) in
  kept := [1];
  let f4 x = f3 (f3 x) in let f5 x = f4 (f4 x) in let f6 x = f5 (f5 x) in
  f6 1;;
(* What a refused phrase had learnt of a weak variable is forgotten. *)
kept;;
(* stdout {|
val kept : '_weak1 list ref = {contents = []}
- : '_weak1 list ref = {contents = []}
|} *)
(* error {|
the types here are too large
|} *)
