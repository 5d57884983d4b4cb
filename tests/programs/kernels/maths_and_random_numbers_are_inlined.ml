(* A generic kernel takes the routines of each launch's width, and draws the host's random numbers. *)
let formula x = exp (sin x) +. Float.pow x 1.5 -. atan2 (log x) (hypot x 1.0) +. sqrt (floor x)

let%kernel evaluate v = let i = get_global_id 0 in v.(i) <- formula v.(i)
let%kernel qualified (x : float32) = Printf.printf "%.3f %.3f\n" (Float32.tanh x) Float64.(erf (of_float32 x))
let%kernel draw (bits : int32 vector) (uniform : float32 vector) (normal : float32 vector) seed =
  let i = get_global_id 0 in
  bits.(i) <- Rand.bits seed i;
  uniform.(i) <- Rand.uniform seed i;
  normal.(i) <- Rand.normal seed i

let () =
  List.iter
    (fun (kind, tolerance) ->
      let v = Vector.of_list kind [0.5; 2.25] in
      evaluate ~threads:2 v;
      Printf.printf "%b\n" (abs_float (v.(0) -. formula 0.5) +. abs_float (v.(1) -. formula 2.25) < tolerance))
    [(Float32, 1e-4); (Float64, 1e-9)];
  qualified ~threads:1 0.5;
  let bits = Vector.create Int32 4 and uniform = Vector.create Float32 4 and normal = Vector.create Float32 4 in
  draw ~threads:4 bits uniform normal 0;
  Printf.printf "%lx %b %b\n" bits.(0) (uniform.(3) = Rand.uniform 0 3) (abs_float (normal.(2) -. Rand.normal 0 2) < 1e-4)

(* stdout {|
true
true
0.462 0.520
6627e8d5 true true
|} *)
