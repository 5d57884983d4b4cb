(* The three vectors for Philox4x32-10 that come with Random123. *)
let%kernel generate (input : int32 vector) (output : int32 vector) =
  let (a, b, c, d) = Maths.philox (input.(0), input.(1), input.(2), input.(3)) (input.(4), input.(5)) in
  output.(0) <- a;
  output.(1) <- b;
  output.(2) <- c;
  output.(3) <- d

let show counter_and_key =
  let output = Vector.create Int32 4 in
  generate ~threads:1 (Vector.of_list Int32 counter_and_key) output;
  print_endline (String.concat " " (List.map (Printf.sprintf "%08lx") (Vector.to_list output)))

let () =
  show [0l; 0l; 0l; 0l; 0l; 0l];
  show [-1l; -1l; -1l; -1l; -1l; -1l];
  show [0x243f6a88l; 0x85a308d3l; 0x13198a2el; 0x03707344l; 0xa4093822l; 0x299f31d0l];
  Printf.printf "%08lx %.0f\n" (Rand.bits 0 0) (Rand.uniform 0 0 *. 16777216.0)

(* stdout {|
6627e8d5 e169c58d bc57ac4c 9b00dbd8
408f276d 41c83b0e a20bc7c6 6d5451fd
d16cfe09 94fdcceb 5001e420 24126ea1
6627e8d5 6694888
|} *)
