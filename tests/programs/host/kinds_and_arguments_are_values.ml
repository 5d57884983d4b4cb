type token = Int of string | Float64

let%kernel store (out : int64 vector) (a : int64) (b : int64) = out.(0) <- a + b

let[@sarek.module] twice x = 2 * x

let () =
  let kinds = [Float32; Float64] in
  List.iter (fun kind -> Printf.printf "%.9f " (Vector.of_list kind [0.1]).(0)) kinds;
  let out = Vector.create Int64 1 in
  let arguments = [Vec out; Int 3l; Int64 4] in
  Execute.run store ~threads:1 arguments;
  let bytes = Vector.init UInt8 2 (fun i -> 255 + i) in
  Printf.printf "%Ld %d %d\n" out.(0) bytes.(1) (twice 4);
  List.iter (function Int text -> print_endline text | Float64 -> print_endline "ours") [Int "mine"; Float64]
(* stdout {|
0.100000001 0.100000000 7 0 8
mine
ours
|} *)
