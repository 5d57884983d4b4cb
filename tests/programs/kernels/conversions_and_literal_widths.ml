(* Literals and `float` take their width from context, else that of a float64 parameter. Float to integer saturates. *)
let%kernel convert (big : int32) (x : float32) (open_width : float) =
  let narrow : float32 = float big and wide : float64 = float_of_int big in
  Printf.printf "%.1f %.1f %.1f %.1f\n" narrow wide (float big) (float64_of_int big);
  Printf.printf "%.10f %.10f %.10f\n" 0.1 (0.1 +. 0.0G) open_width;
  Printf.printf "%.10f %.10f\n" (Float64.of_float32 x) (Float64.to_float32 open_width);
  Printf.printf "%d %d %d\n" (int_of_float (x *. -29.0)) (int_of_float (x *. 1e30)) (int_of_float ((x -. x) /. 0.0));
  Printf.printf "%Ld %d\n" (Int64.of_int32 big * 1000) (Int64.to_int32 (Int64.of_int32 big * 256));
  Printf.printf "%x %g\n" (Int32.bits_of_float x) (Int32.float_of_bits (big + 0x3F000000 - 1));
  Printf.printf "%g %g %g %g\n" (Float.round (x -. 2.6)) (Float.trunc (x -. 2.0)) (copysign 3.0 (-.x)) (min nan x)

let () = convert ~threads:1 16777217 0.1 0.1

(* A plain literal of 63 bits would be negative as an int, but not where it stands for an int64. *)
let%kernel multiplier () = Printf.printf "%Lx " 0x5851F42D4C957F2D
let () = multiplier ~threads:1 (); Printf.printf "%Lx %d\n" 0x5851F42D4C957F2D 0x7FFFFFFFFFFFFFFF

(* stdout {|
16777216.0 16777217.0 16777217.0 16777217.0
0.1000000000 0.1000000000 0.1000000000
0.1000000015 0.1000000015
-2 2147483647 0
16777217000 256
3dcccccd 2
-3 -1 -3 0.1
5851f42d4c957f2d 5851f42d4c957f2d -1
|} *)
