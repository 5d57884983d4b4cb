type cell = { mutable hits : int32; mutable weight : float32 } [@@sarek.type]

let%kernel add (target : int32 vector) (source : int32 vector) =
  let i = global_idx_x in
  target.(i) <- target.(i) + 1;
  target.(i) <- target.(i) + source.(i)

let%kernel label (grid : int32 vector) = grid.(global_idx_y, global_idx_x) <- 10 * global_idx_y + global_idx_x
let%kernel hit (cells : cell vector) = cells.(global_idx_x).hits <- cells.(global_idx_x).hits + 1
let%kernel measure (out : int32 vector) (other : float32 vector) = out.(0) <- Vector.length other

let show v = print_endline (String.concat " " (List.map Int32.to_string (Vector.to_list v)))
let interpreter = Device.get_device_by_backend "interpreter"
let a = Vector.create Int32 6
let b = Vector.init Int32 6 Int32.of_int

let () =
  add ~threads:6 a b;
  a.(0) <- 100;
  add ~device:interpreter ~threads:6 a b;
  Vector.blit a 4 b 0 2;
  add ~threads:6 a b;
  show a;
  add ~threads:6 b b;
  show b;
  (* Two views of one vector are the same vector to a launch. *)
  add ~threads:6 b (Vector.reshape b [2; 3]);
  show b;
  label ~threads:(3, 2) (Vector.reshape a [2; 3]);
  show (Vector.copy a);
  measure ~threads:1 a (Vector.create Float32 0);
  Vector.fill b 7;
  add ~threads:3 b a;
  show b

let () =
  let cells = Vector.create cell_custom 3 in
  hit ~threads:3 cells;
  cells.(1).weight <- 0.5;
  hit ~threads:2 cells;
  Vector.iter (fun c -> Printf.printf "%ld/%g " c.hits c.weight) cells;
  print_endline "cells"

(* stdout {|
112 17 9 12 15 18
22 26 6 8 10 12
46 54 14 18 22 26
0 1 2 10 11 12
8 9 10 7 7 7
2/0 2/0.5 1/0 cells
|} *)
