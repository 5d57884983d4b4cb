let attempt f = try ignore (f ()) with failure -> print_endline (Printexc.to_string failure)
let a = Dynarray.of_list [1; 2; 3] and empty : int Dynarray.t = Dynarray.create ()
let () = attempt (fun () -> Dynarray.remove_last a; Dynarray.get a 2); Dynarray.add_last a 3; attempt (fun () -> Dynarray.get a (-1)); attempt (fun () -> Dynarray.set empty 0 1);
  attempt (fun () -> Dynarray.pop_last empty); attempt (fun () -> Dynarray.get_last empty); attempt (fun () -> Dynarray.make (-1) 0);
  attempt (fun () -> Dynarray.truncate a (-2)); attempt (fun () -> Dynarray.iter (Dynarray.add_last a) (a)) 

(* stdout {|
Invalid_argument("Dynarray.get: index 2 out of bounds (0..1)")
Invalid_argument("index out of bounds")
Invalid_argument("Dynarray.set: index 0 out of bounds (empty dynarray)")
Not_found
Invalid_argument("Dynarray.get_last: empty array")
Invalid_argument("Dynarray.make: negative length -1 requested")
Invalid_argument("Dynarray.truncate: negative length -2 requested")
Invalid_argument("Dynarray.iter: a length change from 3 to 6 occurred during iteration")
|} *)
