let show f v = print_endline (String.concat " " (List.map f (Vector.to_list v)))
let floats = show (Printf.sprintf "%g")
let ints = show string_of_int

(* Every way to make one starts as zeros. *)
let () =
  floats (Vector.create Float32 2);
  floats (Vector.create Vector.float64 1);
  floats (Vector.create_float32 3);
  show Int32.to_string (Vector.create_int32 2);
  show Int64.to_string (Vector.create Int64 1);
  ints (Vector.create UInt8 2);
  Printf.printf "%d\n" (Vector.length (Vector.create Int32 0))

(* A kind is a value, and decides how a store rounds. *)
let () =
  List.iter (fun kind -> Printf.printf "%.10f\n" (Vector.init kind 1 (fun _ -> 0.1)).(0)) [Float32; Float64];
  ints (Vector.of_list UInt8 [1; 255; 256; -1]);
  show Int64.to_string (Vector.of_array Int64 [|Int64.min_int; 7|])

let v = Vector.init Float32 5 float

let () =
  v.(0) <- 9.0;
  v.%[1] <- v.%[0] +. Vector.get v 2;
  Vector.set v 4 (-1.0);
  floats v;
  Vector.iteri (fun i x -> if x > 5.0 then Printf.printf "%d:%g " i x) v;
  Vector.iter (Printf.printf "%g,") (Vector.sub v 3 2);
  Printf.printf " %g %d\n" (Vector.fold_left ( -. ) 0.0 v) (Array.length (Vector.to_array v));
  let before = Vector.copy v in
  Printf.printf "%b " (before = v);
  Vector.blit v 0 v 1 3;
  Printf.printf "%b\n" (before = v);
  floats v;
  Vector.init Float32 v (fun i -> float (i * i));
  floats v;
  let wide = Vector.create Float64 4 in
  Vector.blit v 2 wide 1 3;
  floats wide;
  Vector.fill v 2.5;
  floats v;
  floats before

let () =
  let long = Vector.create Int64 100_003 in
  Vector.fill long 3L;
  Printf.printf "%b\n" (Vector.for_all (( = ) 3L) long)

(* A shape is a view of the same elements. *)
let () =
  let flat = Vector.init UInt8 24 Fun.id in
  let grid = Vector.reshape flat [4; 6] and cube = Vector.reshape flat [2; 3; 4] in
  grid.(1, 2) <- 99;
  Printf.printf "%d %d %d %d\n" flat.(8) grid.(8) cube.(0, 2, 0) cube.(1, 2, 3);
  List.iter
    (fun v -> print_endline (String.concat "x" (List.map string_of_int (Vector.shape v))))
    [flat; Vector.copy grid; cube; Vector.create UInt8 (3, 0)]

(* stdout {|
0 0
0
0 0 0
0 0
0
0 0
0
0.1000000015
0.1000000000
1 255 0 255
-9223372036854775808 7
9 11 2 3 -1
0:9 1:11 3,-1, -24 5
true false
9 9 11 2 -1
0 1 4 9 16
0 4 9 16
2.5 2.5 2.5 2.5 2.5
9 11 2 3 -1
true
99 99 99 23
24
4x6
2x3x4
3x0
|} *)
