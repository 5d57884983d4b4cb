let halves = Parallel.init Float32 2 (fun i -> i);;
let () = ignore (Parallel.map sqrt (Vector.create Int32 2));;
let () = ignore (Parallel.map (fun x y -> x +. y) (Vector.create Float32 2));;
let () = ignore (Parallel.map string_of_float (Vector.create Float32 2));;
let () = ignore (Parallel.gather (Vector.create Float32 2) (Vector.of_list Int32 [5]));;

(* error {|
the function takes or gives an int32, where the data calls for a float32
cell 1, line 1, column 38
the function takes or gives a float, where the data calls for an int32
the function takes 2 arguments, and has been given 1
string_of_float runs only on the host
index 5 is out of bounds for
cell 5, line 1, column 17
|} *)
