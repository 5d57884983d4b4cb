let%kernel add (v : int32 vector) n = v.(global_idx_x) <- v.(global_idx_x) + n
let%kernel times (v : int32 vector) n = v.(global_idx_x) <- v.(global_idx_x) * n

let v = Vector.create Int32 4
let whole k n = k ~threads:(Vector.length v) v n
let launch grid block n = Execute.run add ~grid ~block [Vec v; Int32 n]

let () =
  whole add 1;
  List.iter (fun k -> k ~grid:2 ~block:2 v 3) [add; times];
  launch 1 4 10;
  launch (2, 1) (2, 1, 1) 100l;
  Printf.printf "%ld %ld\n" v.(0) v.(3)
(* stdout {|
122 122
|} *)
