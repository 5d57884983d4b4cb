type pair = { left : int; right : int } and shape = Dot | Box of int * int;;
{ left = 1 };;
{ left = 1; left = 2; right = 3 };;
fun (p : pair) -> p.rihgt;;
fun p -> p.left <- 1;;
Box 1;;
(Boxx : shape);;
fun (x, x) -> x;;
function Box (w, _) | Dot -> w;;
function Vec v -> v | _ -> assert false;;
Printf.printf "%y";;
type loop = loop list;;
type twice = A | A;;
type loose = Loose of 'a;;
fun (v : vector) -> v;;
type named = { name : string } [@@sarek.type];;
type chain = End | Link of chain [@@sarek.type];;
type outer = { inner : pair } [@@sarek.type];;
pair_custom;;
(* stdout {|
type pair = { left : int; right : int; }
and shape = Dot | Box of int * int
|} *)
(* error {|
this pair has no value for right
the field left is given twice
did you mean right?
the field left is not mutable
Box takes 2 arguments, but is given 1
the type shape has no constructor Boxx
x is bound twice here
w must be bound on both sides
only Vec _ can match it
%y is not a conversion
the abbreviation loop is cyclic
the constructor A is declared twice
'a is not a parameter of this declaration
the type vector takes 1 argument
name holds the type string
so it cannot contain itself
declare pair first
add [@@sarek.type] after the declaration of pair
|} *)
