let show v = print_endline (String.concat " " (List.map string_of_int (Vector.to_list v)))
let words = Vector.of_list UInt32 [4_000_000_000; 5] and bytes = Vector.of_list UInt8 [255; 2]
let parts = 2 and limit = 3_000_000_000 and table = [| 7; -1 |]
let () =
  show (Parallel.init UInt32 2 (fun i -> i * limit / parts));
  show (Parallel.init UInt32 2 (fun i -> table.(i)));
  show (Parallel.map (fun x -> x / parts) words);
  show (Parallel.mapi (fun i x -> x + i) words);
  show (Parallel.map_to UInt8 (fun x -> x lsr 24) words);
  show (Parallel.map_to UInt32 truncate (Vector.of_list Float64 [4e9]));
  show (Parallel.map2 ( / ) words bytes);
  show (Parallel.map3 (fun a b c -> (b + c) / limit + a) bytes words words);
  show (Parallel.filter (fun x -> x > limit) words);
  show (Parallel.map (fun x -> table.(x land 1) lxor x) words);
  let past_the_table = Vector.of_list UInt32 [1] in
  try show (Parallel.map (fun x -> table.(x lsl 32)) past_the_table) with Kernel_fault _ -> print_endline "fault"

(* stdout {|
0 1500000000
7 4294967295
2000000000 2
4000000000 6
238 0
4000000000
15686274 2
1 2
4000000000
4000000007 4294967290
fault
|} *)
