let long = List.init 300 Fun.id
let () = List.iter (Printf.printf "%d\n") [Hashtbl.hash_param 3 100 long; Hashtbl.hash_param 200 1000 long; Hashtbl.hash_param 10 2 long; Hashtbl.seeded_hash (-1) (1, "a"); Hashtbl.seeded_hash_param 50 60 7 long]

(* stdout {|
747495346
746952403
712711699
255348748
548546036
|} *)
