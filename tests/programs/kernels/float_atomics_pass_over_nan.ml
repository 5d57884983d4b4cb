(* Used and unused results, one element and many, vectors and shared arrays: each takes another path on Native. *)
let%kernel extremes x low high =
  let i = global_idx_x in
  ignore (atomic_min low (i mod 2, i mod 3) x.(i));
  ignore (atomic_max high 0 x.(i))

let%kernel in_turn (x : float32 vector) (olds : float32 vector) =
  olds.(0) <- atomic_min x 0 2.0;
  olds.(1) <- atomic_max x 0 nan;
  olds.(2) <- atomic_sub x 0 0.5;
  olds.(3) <- atomic_exch_float32 x 0 0.0;
  olds.(4) <- atomic_min x 0 (-0.0);
  olds.(5) <- atomic_max x 0 0.0;
  olds.(6) <- atomic_max x 0 (-0.0);
  olds.(7) <- atomic_add x 0 1.0

(* Each value that is swapped out is seen by exactly one thread. *)
let%kernel pass_on (slot : float32 vector) (seen : int32 vector) =
  ignore (atomic_inc seen (int_of_float (atomic_exch slot 0 (float (global_idx_x + 1)))))

let%kernel block_peak (x : float32 vector) (peaks : float32 vector) =
  let%shared peak = Array.create Float32 1 in
  if thread_idx_x = 0 then peak.(0) <- nan;
  barrier ();
  ignore (atomic_max peak 0 x.(global_idx_x));
  barrier ();
  if thread_idx_x = 0 then peaks.(block_idx_x) <- peak.(0)

let show v = Vector.iter (fun x -> if Float.is_nan x then print_string " nan" else Printf.printf " %g" x) v; print_newline ()
let data kind = Vector.init kind 6000 (fun i -> if i mod 6 = 5 || i mod 11 = 0 then nan else float (i * 7919 mod 6007 - 3000))

let () =
  List.iter
    (fun kind ->
      let x = data kind and low = Vector.create kind (2, 3) and high = Vector.of_list kind [nan] in
      Vector.fill low nan;
      extremes ~threads:6000 x low high;
      let least k = Seq.fold_left Float.min_num nan (Seq.init 1000 (fun j -> x.(6 * j + k))) in
      List.iter (fun k -> Printf.printf " %b" (compare low.(k mod 2, k mod 3) (least k) = 0)) [0; 1; 2; 3; 4; 5];
      Printf.printf " %b\n" (high.(0) = Vector.fold_left Float.max_num nan x))
    [Float32; Float64];
  let olds = Vector.create Float32 8 in
  in_turn ~threads:1 (Vector.of_list Float32 [nan]) olds;
  show olds;
  let slot = Vector.create Float32 1 and seen = Vector.create Int32 301 in
  pass_on ~threads:300 slot seen;
  seen.(int_of_float slot.(0)) <- Int32.succ seen.(int_of_float slot.(0));
  Printf.printf "%b\n" (Vector.for_all (( = ) 1l) seen);
  let peaks = Vector.create Float32 2 in
  block_peak ~grid:2 ~block:32 (Vector.init Float32 64 (fun i -> if i > 40 then nan else float (i - 100))) peaks;
  show peaks
(* stdout {|
 true true true true true true true
 true true true true true true true
 nan 2 2 1.5 0 -0 0 0
true
 -69 -60
|} *)
