let m = Vector.init Int32 (2, 3) Int32.of_int;;
Vector.transpose m;;
Vector.broadcast (Vector.pick m 1) [100_000_000; 3];;
Vector.pick (Vector.pick m 1) 2;;
Vector.create UInt8 (1, 2, 1, 1, 2, 1);;
let turned = Vector.transpose (Vector.reshape (Vector.of_list Int32 [0l; 3l; 1l; 4l; 2l; 5l]) [3; 2]);;
turned = m, Hashtbl.hash turned = Hashtbl.hash m, compare (Vector.pick m 0) (Vector.pick m 1) < 0;;
let doubles = Vector.create Float64 (3, 2) in
Vector.assign doubles (Vector.transpose (Vector.init Float32 (2, 3) float)); doubles;;

(* stdout {|
val m : int32 vector = <int32 vector of 2 x 3: 0; 1; 2; 3; 4; 5>
- : int32 vector = <int32 vector of 3 x 2: 0; 3; 1; 4; 2; 5>
- : int32 vector =
<int32 vector of 100000000 x 3: 3; 4; 5; 3; 4; 5; 3; 4; 5; 3; 4; ...; 5>
- : int32 vector = <int32 vector of 1: 5>
- : int vector = <uint8 vector of 1 x 2 x 1 x 1 x 2 x 1: 0; 0; 0; 0>
val turned : int32 vector = <int32 vector of 2 x 3: 0; 1; 2; 3; 4; 5>
- : bool * bool * bool = (true, true, true)
- : float vector = <float64 vector of 3 x 2: 0; 3; 1; 4; 2; 5>
|} *)
