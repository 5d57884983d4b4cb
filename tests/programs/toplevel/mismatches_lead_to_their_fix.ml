let n = 2 and total = ref 0 and add a b = a + b;;
0.5 + 0.5;;
0.5 *. 3;;
fun x -> let y = x + 1 in sqrt x;;
total + 1;;
n := 3;;
total = 3;;
"a" + "b";;
if n then () else ();;
if n > 0 then n;;
Printf.printf "%d" 1l;;
List.assoc_opt 1 [] + 1;;
add (1, 2);;
add 1 2 3;;
succ (add 1);;
print_int add 1 2;;
add 1 -1;;
Sys.time +. 1.0;;
total := 1
print_int 2;;
fun x -> x x;;
match n with "two" -> () | _ -> ();;
let narrow : 'a. 'a -> 'a = fun x -> x + 1;;
"text".(0);;
n;;
(* stdout {|
val n : int = 2
val total : int ref = {contents = 0}
val add : int -> int -> int = <fun>
- : int = 2
|} *)
(* error {|
+ is for ints; on the host, floats use +.
a float is written with a point: 3.0
the int comes from here
this is a ref; its value is !total
define it as `let n = ref
read it with !, or assign it with :=
strings are joined with ^
a number is not a truth value
an `if` without `else` gives ()
a format prints int32 with %ld
this may be None
arguments are separated by spaces
add is given too many arguments
this function still needs 1 argument: int
a call that is an argument needs brackets
a negative argument needs brackets
call it by adding ()
expected `;` after this
a type would have to contain itself
this pattern matches string, but int was expected
which is less general
a string is indexed as "text".[i]
|} *)
