(* Arm's own instructions give NaN for a signalling one. It is met here in each thread and in all at once, beside a
   constant and beside a variable. *)
let%kernel extremes (bits : int32 vector) (two : float32) (out : float32 vector) =
  let i = global_idx_x in
  let own = Int32.float_of_bits bits.(i) and common = Int32.float_of_bits bits.(0) in
  out.(i, 0) <- min 1.0 own;
  out.(i, 1) <- max own 1.0;
  out.(i, 2) <- min own two;
  out.(i, 3) <- max two own;
  out.(i, 4) <- max 1.0 common;
  out.(i, 5) <- min two common;
  out.(i, 6) <- (if own < 3.0 then own else 3.0);
  out.(i, 7) <- (if common > 3.0 then common else 3.0)

let () =
  List.iter (fun threads ->
    let bits = Vector.init Int32 threads (fun _ -> 0x7f800001l) and out = Vector.create Float32 (threads, 8) in
    extremes ~threads bits 2.0 out;
    for column = 0 to 7 do Printf.printf " %g" out.(threads - 1, column) done;
    print_endline "") [1; 64]

(* stdout {|
 1 1 2 2 1 2 3 3
 1 1 2 2 1 2 3 3
|} *)
