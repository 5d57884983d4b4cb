(* Operands run from right to left, but for those of a matched tuple, a for, and a let ... and. *)
let p text = print_string text; 1
let line _ = print_newline ()

type r = { a : int; mutable b : int; c : int }
type t = Three of int * int * int

let () = line (p "a" + p "b" * p "c")
let () = line (p "a", p "b", p "c")
let () = line (Three (p "a", p "b", p "c"))
let () = line ([ p "a"; p "b" ], [| p "c"; p "d" |])
let () = line (match (p "a", p "b") with x, y -> x + y)
let () = line (match (p "a", p "b") with whole -> whole)
let () = line (let x, y = (p "a", p "b") in x + y)
let () = line (let x = p "a" and y = p "b" in x + y)
let r = { c = p "c"; a = p "a"; b = p "b" }
let () = line { (ignore (p "|"); r) with c = p "c"; a = p "a" }
let () = line ((ignore (p "r"); r).b <- p "v")
let () = line ((ignore (p "a"); [| 1; 2 |]).(p "i") <- p "v")
let () = line (for _ = p "a" to p "b" do () done)
let () = line (p "x" |> (ignore (p "f"); max) (p "y"))

(* A ref that lives in a register is read at the same moment as one in the heap. *)
let () =
  let x = ref 1 in
  let sum = (x := 10; 100) + !x in
  let before = !x in
  incr x;
  let pair = ((x := 50; 0), !x) in
  let guarded = match !x with old when (x := 0; false) -> old | old -> old in
  x := (try ignore (1 / !x); 1 with Division_by_zero -> !x + 7);
  for _ = 1 to !x do incr x done;
  Printf.printf "%d %d %d %d %d\n" sum before (snd pair) guarded !x

(* stdout {|
cba
cba
cba
dcba
ab
ab
ba
ab
cba|ca
vr
via
ab
xyf
101 10 11 50 14
|} *)
