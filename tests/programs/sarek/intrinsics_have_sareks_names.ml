module Math = Sarek_stdlib.Math
module Single = Sarek_stdlib.Float32
module Double = Sarek_float64.Float64

let offset = ref 0l

let%kernel powers (base : int32 vector) (exponent : int32 vector) (out : int32 vector) =
  out.(global_idx_x) <- Math.pow base.(global_idx_x) exponent.(global_idx_x)

let%kernel others (i : int32 vector) (l : int64 vector) (s : float32 vector) (d : float64 vector) =
  let open Std in
  i.(1) <- Math.(xor (logical_and i.(0) 6l) 1l) + [%global offset];
  i.(2) <- mod_int32 (Int32.mul_int32 (abs_int32 i.(0)) (clz_int32 1l)) (max_int32 100l (popcount_int32 i.(0)));
  l.(0) <- add_int64 (spoc_powint l.(0) 39L) 1L;
  s.(0) <- Single.minus (div_float32 (Math.pow s.(0) 3.0) 2.0) (Single.fmod 5.5 2.0);
  d.(0) <- Double.mul_float64 (sqrt_f64 d.(0)) (fma_f64 2.0 3.0 (fabs_f64 (cos_f64 0.0)));
  if i.(0) < 0 then return_unit ();
  i.(0) <- 0

let () =
  let pairs = [(3l, 19l); (3l, 40l); (-2l, 31l); (0l, 0l); (2l, -1l); (-1l, -3l); (1l, Int32.min_int); (7l, Int32.max_int)] in
  let out = Vector.create Int32 8 in
  powers ~threads:8 (Vector.of_list Int32 (List.map fst pairs)) (Vector.of_list Int32 (List.map snd pairs)) out;
  assert (Vector.to_list out = List.map (fun (base, exponent) -> Math.pow base exponent) pairs);
  Vector.iter (Printf.printf "%ld ") out;
  let i = Vector.of_list Int32 [-5l; 0l; 0l] and l = Vector.of_list Int64 [3L] in
  let s = Vector.of_list Float32 [2.0] and d = Vector.of_list Float64 [16.0] in
  offset := 100l;
  others ~threads:1 i l s d;
  Printf.printf "/ %ld %ld %ld %Ld %g %g %g\n" i.(0) i.(1) i.(2) l.(0) s.(0) d.(0) (Single.add_float32 1.0 2.0)
(* stdout {|
1162261467 689956897 -2147483648 1 0 -1 1 -1227133513 / -5 103 55 4052555153018976268 2.5 28 3
|} *)
