(* Mutable captures give their value at the launch, and a kernel made in a function has that call's captures. *)
type mode = Plain | Scaled of float
type settings = { title : string; mutable mode : mode; mutable finish : float -> float; bounds : float * float }

let offset = ref 1.0
let table = Vector.of_list Float64 [10.0; 20.0]
let settings = { title = "demo"; mode = Plain; finish = Fun.id; bounds = (0.0, 500.0) }

let%kernel apply (out : float64 vector) =
  let x = table.(1) +. !offset and (low, high) = settings.bounds in
  out.(0) <- settings.finish (max low (min high (match settings.mode with Plain -> x | Scaled k -> k *. x)))

let out = Vector.create Float64 1
let report () = apply ~threads:1 out; Printf.printf "%.10g\n" out.(0)

let filler value wanted = [%kernel fun () -> if wanted then out.(0) <- value]

let () =
  report ();
  offset := 0.1; report ();
  table.(1) <- 30.0; report ();
  settings.mode <- Scaled 2.0; report ();
  settings.mode <- Scaled 100.0; report ();
  settings.finish <- (fun x -> -.x); report ();
  settings.mode <- Plain; settings.finish <- Fun.id; report ();
  let kernels = [filler 1.0 true; filler 2.0 false; filler 3.0 true] in
  List.iter (fun k -> Execute.run k ~threads:1 []; Printf.printf "%g\n" out.(0)) kernels

(* stdout {|
21
20.1
30.1
60.2
500
-500
30.1
1
1
3
|} *)
