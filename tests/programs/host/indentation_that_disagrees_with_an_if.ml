let after c =
  if c then
    print_string "a";
    print_string "b"

let after_else c =
  if c then print_string "a"
  else if not c then
    print_string "b"; print_string "c"

let under_let c =
  if c then
    let s = "d" in
    print_string s;
  print_string "e"

let dangling a b =
  if a then
    if b then print_string "f"
  else print_string "g"

let () = after false; after_else true; under_let false; dangling true false; print_newline ()

(* stdout {|
bacg
|} *)
(* warning {|
indented as a part of the `if` above
indented as a part of the `if` above
indented as if it followed the `if`
this `else` is indented under the outer `if`
|} *)
