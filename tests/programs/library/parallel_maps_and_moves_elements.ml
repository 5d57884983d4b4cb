type point = { x : float32; tag : int32 } [@@sarek.type]

let show name to_string v =
  let join separator f items = String.concat separator (List.map f items) in
  Printf.printf "%s (%s):%s\n" name (join ", " string_of_int (Vector.shape v))
    (join "" (fun element -> " " ^ to_string element) (Vector.to_list v))

let floats name = show name (Printf.sprintf "%g")
let points name = show name (fun p -> Printf.sprintf "%g/%ld" p.x p.tag)
let scale factor x = factor *. x

let () =
  let grid = Parallel.init Float32 (2, 3) (fun i -> float i) in
  floats "init" grid;
  List.iter (fun factor -> floats "partial application" (Parallel.map (scale factor) grid)) [2.0; -1.0];
  floats "operator" (Parallel.map2 ( -. ) grid (Vector.of_list Float32 [1.; 1.; 1.; 0.5; infinity; 5.]));
  floats "captured vector" (Parallel.mapi (fun i x -> x +. grid.(5 - i)) grid);
  show "bytes" string_of_int (Parallel.map_to UInt8 (fun x -> 100 * int_of_float x) grid);
  let records = Parallel.map_to point_custom (fun x -> { x; tag = Int32.of_float (x *. x) }) grid in
  points "gather" (Parallel.gather records (Vector.reshape (Vector.of_list Int32 [5l; 0l; 5l; 2l]) [2; 2]));
  floats "scatter" (Parallel.scatter grid (Vector.of_list Int32 [5l; 3l; 1l; 0l; 2l; 4l]));
  floats "matmul" (Parallel.matmul grid (Vector.reshape grid [3; 2]));
  floats "empty" (Parallel.map (scale 2.0) (Vector.create Float32 0));
  floats "unchanged" grid;
  match Parallel.gather records (Vector.of_list Int32 [0l; -1l]) with
  | _ -> ()
  | exception Kernel_fault report -> print_endline (List.hd (String.split_on_char '\n' report))

(* stdout {|
init (2, 3): 0 1 2 3 4 5
partial application (2, 3): 0 2 4 6 8 10
partial application (2, 3): -0 -1 -2 -3 -4 -5
operator (2, 3): -1 0 1 2.5 -inf 0
captured vector (2, 3): 5 5 5 5 5 5
bytes (2, 3): 0 100 200 44 144 244
gather (2, 2): 5/25 0/0 5/25 2/4
scatter (2, 3): 3 2 4 1 5 0
matmul (2, 2): 10 13 28 40
empty (0):
unchanged (2, 3): 0 1 2 3 4 5
Kernel_fault: index -1 is out of bounds for source, of length 6
|} *)
