let () =
  Printf.printf "%g %g %g %g %g\n" (rsqrt 16.) (erf 0.5) (fma 2. 3. 1.) (fabs (-2.)) (pow 2. (log2 8.));
  Printf.printf "%d %d %d\n" (popcount (-1)) (popcount (-1l)) (popcount (-1L));
  Printf.printf "%d %d %d %d\n" (clz 0) (clz 0l) (clz 1L) (Int32.clz (-1l));
  Printf.printf "%.9g %.9g\n" (Float64.to_float32 0.1) Float32.(sqrt (of_int 4) +. epsilon);
  Printf.printf "%g %ld\n" (Float64.of_float32 (float64_of_int 3)) (Float32.to_int32 (-2.5))

(* stdout {|
0.25 0.5205 7 2 8
63 32 64
63 32 63 0
0.100000001 2.00000012
3 -2
|} *)
