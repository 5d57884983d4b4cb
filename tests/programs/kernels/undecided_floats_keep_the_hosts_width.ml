(* A float that nothing decides has 64 bits if it comes from a capture or an int64, or the kernel has float64s. *)
let tiny = 1e-50
let wide = Vector.create Float64 1

let%kernel from_capture () = Printf.printf "%b %b\n" (tiny > 0.0) (1e-50 > 0.0)
let%kernel from_int64 n = Printf.printf "%.1f\n" (float n)
let%kernel beside out = let mass = 1e-50 in out.(0) <- (if mass > 0.0 then 1.0 else -1.0)
let%kernel beside_captured () = wide.(0) <- (if float 16777217 > 16777216.0 then 2.0 else -2.0)
let%kernel meets_float32 (x : float32) = Printf.printf "%b\n" (x +. tiny > 0.0)

let () =
  from_capture ~threads:1 ();
  from_int64 ~threads:1 16777217L;
  from_int64 ~threads:1 16777217;
  let narrow = Vector.create Float32 1 in
  beside ~threads:1 wide;
  beside ~threads:1 narrow;
  Printf.printf "%g %g\n" wide.(0) narrow.(0);
  beside_captured ~threads:1 ();
  Printf.printf "%g\n" wide.(0);
  meets_float32 ~threads:1 0.0

(* The library's constants are captured floats too. *)
let digits_of_pi _ = int_of_float (Float.pi *. 1e8)
let () = Printf.printf "%ld\n" (Parallel.init Int32 1 digits_of_pi).(0)

(* stdout {|
true false
16777217.0
16777216.0
1 -1
2
false
314159265
|} *)
