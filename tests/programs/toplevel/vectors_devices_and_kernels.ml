let v = Vector.init Float32 1000 (fun i -> float i /. 10.0);;
Vector.init UInt8 (2, 3) Fun.id;;
Vector.create Int64 0;;
Vector.kind v;;
Device.get_device_by_backend "interpreter";;
let%kernel scale (a : float32) (x : float32 vector) = x.(global_idx_x) <- a *. x.(global_idx_x);;

(* stdout {|
val v : float vector = <float32 vector of 1000: 0; 0.1; 0.2; 0.3; 0.4; 0.5; 0.6; ...; 99.9>
- : int vector = <uint8 vector of 2 x 3: 0; 1; 2; 3; 4; 5>
- : int64 vector = <int64 vector of 0>
- : float kind = <kind float32>
- : device = <CPU Interpreter (Sequential) (Interpreter)>
val scale : kernel = <scale (a : float32) (x : float32 vector)>
|} *)
