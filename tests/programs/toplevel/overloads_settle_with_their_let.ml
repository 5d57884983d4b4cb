let small : int32 = 7;;
Int64.add 1 (if true then 2 else -3);;
[1; 2l; 0xFFFFFFFF];;
let name = function 0 -> "zero" | 1l -> "one" | _ -> "many";;
name 0;;
let plain = 7;;
let next x = x + 1;;

let first a = a.(0);;
let last v = let x = v.(Vector.length v - 1) in x;;
let both v = let x = v.(0) in ignore (Vector.length v); x;;
let corner v = v.(0, 0);;
let zeros n = Vector.create Float32 n;;
let ramp n = Vector.init Int32 n Int32.of_int;;
let refill v = Vector.init Int32 v (fun _ -> 5); Vector.get v 0;;
refill (ramp 2);;
let count n = Int n;;
let on_device f v = Parallel.map f (v : float vector);;

(* A function stays generic in sizes, integers and containers, but not in the width of its own literals. *)
(first (zeros (1, 2)), first [| 'a' |], count 5L);;
Vector.shape (ramp (2, 3));;
let or_one n = ignore (Int n); if true then 1 else n;;
let alias = first;;
match 2 with n -> Int32.add n 1;;

Int32.add plain 1;;
let huge : int32 = 3000000000;;
alias (zeros 1);;
first [1];;
(* stdout {|
val small : int32 = 7l
- : int64 = 3L
- : int32 list = [1l; 2l; -1l]
val name : int32 -> string = <fun>
- : string = "zero"
val plain : int = 7
val next : int -> int = <fun>
val first : 'a array -> 'a = <fun>
val last : 'a vector -> 'a = <fun>
val both : 'a vector -> 'a = <fun>
val corner : 'a vector -> 'a = <fun>
val zeros : int -> float vector = <fun>
val ramp : int -> int32 vector = <fun>
val refill : int32 vector -> int32 = <fun>
- : int32 = 5l
val count : int -> argument = <fun>
val on_device : ('a -> 'b) -> float vector -> float vector = <fun>
- : float * char * argument = (0., 'a', Int 5L)
- : int list = [2; 3]
val or_one : int -> int = <fun>
val alias : 'a array -> 'a = <fun>
- : int32 = 3l
|} *)
(* error {|
convert it with Int32.of_int plain
3000000000 does not fit
float vector, but 'a array was expected
int list, but 'a array was expected
|} *)
