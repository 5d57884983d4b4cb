let%kernel show (v : int32 vector) =
  for i = 0 to 3 do Printf.printf "%d: %d\n" i v.(i) done

let () = show ~threads:1 (Vector.of_list Int32 [7; 8])

(* stdout {|
0: 7
1: 8
|} *)
(* error {|
index 2 is out of bounds for v, of length 2
|} *)
