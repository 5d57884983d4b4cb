let%kernel count (seen : int32 vector) =
  ignore (atomic_add seen 0 1);
  seen.(1) <- get_global_size 0;
  seen.(2) <- get_global_size 1;
  seen.(3) <- get_global_size 2

let report launch =
  let seen = Vector.create Int32 4 in
  launch seen;
  Printf.printf "%ld threads, %ld by %ld by %ld\n" seen.(0) seen.(1) seen.(2) seen.(3)

let () =
  report (fun v -> Execute.run count ~grid:3 ~block:5 [Vec v]);
  report (fun v -> Execute.run count ~device:(Device.get_default ()) ~grid:(2, 3) ~block:(4, 1, 2) [Vec v]);
  report (fun v -> count ~threads:301 v);
  report (fun v -> count ~threads:(33, 9, 3) v);
  report (fun v -> count ~threads:(10, 10) ~block:(3, 7) v);
  report (fun v -> count ~threads:0 v);
  report (fun v -> count ~grid:(4, 0) ~block:8 v)

let%kernel keep (ints : int64 vector) (floats : float32 vector) (a : int32) (b : int64) (x : float32) =
  ints.(0) <- Int64.of_int32 a + b;
  floats.(0) <- x

let ints = Vector.create Int64 1
let floats = Vector.create Float32 1
let show () = Printf.printf "%Ld %g\n" ints.(0) floats.(0)

(* Arguments are ordinary values, and any integer or float serves any width. *)
let () =
  List.iter
    (fun scalars -> Execute.run keep ~threads:1 ([Vec ints; Vec floats] @ scalars); show ())
    [[Int 1; Int (1 lsl 40); Float 0.5]; [Int64 2L; Int32 3l; Float64 1.5]; [Int32 (-4); Int64 9; Float32 2.5]];
  keep ~threads:1 ints floats 7L 8l 3.5;
  show ()

(* stdout {|
15 threads, 15 by 1 by 1
48 threads, 8 by 3 by 2
301 threads, 301 by 1 by 1
891 threads, 33 by 9 by 3
100 threads, 10 by 10 by 1
0 threads, 0 by 0 by 0
0 threads, 0 by 0 by 0
1099511627777 0.5
5 1.5
5 2.5
15 3.5
|} *)
