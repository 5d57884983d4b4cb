let%kernel double (a : int32 vector) (b : int32 vector) = b.(global_idx_x) <- 2 * a.(global_idx_x);;
let input = Vector.of_list Int32 [4l] and output = Vector.create Int32 1 and max = 3 in ();;
Execute.run double ~threads:1 [Vec input; Vec output];;
double ~threads:1 output input;;
Printf.printf "%ld %ld %d\n" (Vector.get output 0) input.(0) (max + 1);;
Printf.printf "%d\n" (max 1 2)
(* stdout {|
8 16 4
2
|} *)
(* warning {|
this is the older max
|} *)
