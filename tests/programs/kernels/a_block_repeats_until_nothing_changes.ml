(* Optimised, PoCL 3.1 leaves this loop too soon, or crashes. *)
let%kernel spread (v : int32 vector) =
  let%shared changed = Array.create Int32 1 in
  let goes_on = ref true and t = thread_idx_x in
  while !goes_on do
    if t = 0 then changed.(0) <- 0;
    barrier ();
    let larger = if t > 0 then max v.(t) v.(t - 1) else v.(t) in
    barrier ();
    if larger <> v.(t) then (v.(t) <- larger; changed.(0) <- 1);
    barrier ();
    goes_on := changed.(0) = 1;
    barrier ()
  done

let () =
  let v = Vector.create Int32 13 in
  v.(2) <- 4;
  v.(7) <- 9;
  spread ~grid:1 ~block:13 v;
  Vector.iter (Printf.printf "%ld") v;
  print_newline ()

(* stdout {|
0044444999999
|} *)
