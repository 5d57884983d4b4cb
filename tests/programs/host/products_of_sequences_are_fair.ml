let show s = Seq.iter (fun (a, b) -> Printf.printf "%d%d " a b) s; print_newline ()
let upto n = Seq.init n Fun.id
let () = List.iter (fun (a, b) -> show (Seq.product (upto a) (upto b))) [0, 3; 3, 0; 1, 4; 4, 1; 3, 4; 5, 2]; show (Seq.take 20 (Seq.product (Seq.ints 0) (Seq.ints 0)))

(* stdout {|


00 01 02 03 
00 10 20 30 
00 10 01 20 11 02 21 12 03 22 13 23 
00 10 01 20 11 30 21 40 31 41 
00 10 01 20 11 02 30 21 12 03 40 31 22 13 04 50 41 32 23 14 
|} *)
