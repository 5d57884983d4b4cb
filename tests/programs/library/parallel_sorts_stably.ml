let () =
  let keys = Vector.of_list Float32 [nan; 0.0; 2.5; -0.0; neg_infinity; -2.5; infinity; 0.0; -1.0] in
  let sorted, places = Parallel.sort_by_key keys (Vector.init UInt8 9 Fun.id) in
  Vector.iteri (fun i key -> Printf.printf "%g from %d\n" key places.(i)) sorted;
  let many = Vector.init Float32 5000 (fun i -> Rand.normal 7 i) in
  print_endline (string_of_bool (Vector.to_list (Parallel.sort many) = List.sort compare (Vector.to_list many)))

(* stdout {|
-inf from 4
-2.5 from 5
-1 from 8
0 from 1
-0 from 3
0 from 7
2.5 from 2
inf from 6
nan from 0
true
|} *)
