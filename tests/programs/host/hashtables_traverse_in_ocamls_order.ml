let show table = Hashtbl.iter (Printf.printf "%s=%d ") table; Printf.printf "(%d)\n" (Hashtbl.length table)
let words = String.split_on_char ' ' "it was the best of times it was the worst of times it was the age of wisdom"
let counts = Hashtbl.create 1

let () =
  List.iter (fun w -> Hashtbl.replace counts w (1 + Option.value (Hashtbl.find_opt counts w) ~default:0)) words;
  show counts;
  let copy = Hashtbl.copy counts in
  Hashtbl.replace copy "it" 0;
  Hashtbl.filter_map_inplace (fun _ n -> if n > 1 then Some (-n) else None) copy;
  show copy;
  show counts;
  print_endline (String.concat " " (List.of_seq (Hashtbl.to_seq_keys counts)))

(* Hidden bindings keep their order as the table grows. *)
let () =
  let table = Hashtbl.create 1 in
  for i = 0 to 199 do Hashtbl.add table (i mod 40) i done;
  Hashtbl.remove table 7;
  Hashtbl.remove table 99;
  Hashtbl.replace table 7 (-1);
  List.iter (Printf.printf "%d ") (Hashtbl.find_all table 7);
  Printf.printf "\n%d %d\n" (Hashtbl.length table) (Hashtbl.fold (fun k v sum -> ((sum * 31) + k + v) land 0xFFFFFF) table 0);
  Hashtbl.clear table;
  Printf.printf "%b\n" (Hashtbl.mem table 7)

type cell = Wall | Door of int

let () =
  Hashtbl.[hash 1; hash (-1); hash "text"; hash 2.5; hash (1, 'c'); hash [1; 2]; hash (Some true); hash Wall; hash (Door 2); hash 7l; hash 7L]
  |> List.iter (Printf.printf "%d\n")

(* stdout {|
age=1 worst=1 the=3 times=2 of=3 it=3 wisdom=1 best=1 was=3 (9)
the=-3 times=-2 of=-3 was=-3 (4)
age=1 worst=1 the=3 times=2 of=3 it=3 wisdom=1 best=1 was=3 (9)
age worst the times of it wisdom best was
-1 87 47 7 
199 1575238
false
883721435
911466517
103067172
96711257
360643210
938002364
333416126
129913994
92265888
152507349
152507349
|} *)
