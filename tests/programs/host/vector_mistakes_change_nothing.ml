type counter = { mutable low : int; mutable high : int } [@@sarek.type]

let attempt f = try ignore (f ()); print_endline "accepted" with Invalid_argument why -> print_endline why
let v = Vector.init UInt8 (2, 3) Fun.id
let counters = Vector.create counter_custom 1

let () =
  attempt (fun () -> v.(6));
  attempt (fun () -> v.(-1) <- 0);
  attempt (fun () -> v.(0, 3));
  attempt (fun () -> v.(0, 0, 0));
  attempt (fun () -> Vector.create Float32 (-1));
  attempt (fun () -> Vector.create UInt8 (1 lsl 31));
  attempt (fun () -> Vector.create UInt8 (1 lsl 20, 1 lsl 20));
  attempt (fun () -> Vector.reshape v [4; 2]);
  attempt (fun () -> Vector.reshape v [1; 1; 1; 1; 1; 2; 3]);
  attempt (fun () -> Vector.blit v 4 v 0 3);
  attempt (fun () -> Vector.blit v 0 v max_int 1);
  attempt (fun () -> Vector.init Float64 (Vector.create Float32 1) float);
  attempt (fun () -> counters.(0) <- { low = 1; high = 1 lsl 31 });
  attempt (fun () -> Vector.fill counters { low = 1; high = min_int });
  Printf.printf "%d %d\n" (Vector.fold_left ( + ) 0 v) counters.(0).low

(* stdout {|
index 6 is out of bounds for a vector of length 6
index -1 is out of bounds for a vector of length 6
index 3 is out of bounds for axis 1 of a vector, of length 3
this vector has 2 axes, but is given 3 indices; Vector.reshape gives it a shape
Vector.create: a length cannot be negative, but is -1
Vector.create: a vector has fewer than 2147483648 (2^31) elements, not 2147483648
Vector.create: a vector has fewer than 2147483648 (2^31) elements, not 1099511627776
Vector.reshape: the shape has 8 elements, but the vector has 6
Vector.reshape: a shape has 1 to 6 axes
Vector.blit: 3 elements from index 4 are out of bounds for a vector of length 6
Vector.blit: 1 elements from index 4611686018427387903 are out of bounds for a vector of length 6
Vector.init: the kind is float64, but the vector holds float32
2147483648 does not fit in a vector of counter, where an int has 32 bits
-4611686018427387904 does not fit in a vector of counter, where an int has 32 bits
15 0
|} *)
