#echo off
print_string "shown "
let x = 1
type t = A;;
x + 1;;
#echo maybe;;
#echo on;;
let y = x;;

(* stdout {|
shown - : unit = ()
- : int = 2
val y : int = 1
|} *)
(* error {|
`on` or `off`
|} *)
