(* x * x is 1 + 2^-11 + 2^-24, whose last term only a fused operation keeps. The kernel is compared with the
   fma function, and its IR is read for the rest. *)
let%kernel forms (x : float32) (y : float32) (out : float32 vector) =
  let product = x *. x in
  out.(0) <- (x *. x -. y) -. fma x x (-.y);
  out.(1) <- (y -. x *. x) -. fma (-.x) x y;
  out.(2) <- (x *. x -. y *. 1.0) -. fma x x (-.y);
  out.(3) <- product -. y

let count_fused kernel =
  let words = String.split_on_char ' ' (Kernel.source "ir" kernel) in
  List.length (List.filter (String.starts_with ~prefix:"fma") words)

let square x = x *. x
let out = Vector.create Float32 4

let () =
  forms ~threads:1 (1.0 +. 0x1p-12) (1.0 +. 0x1p-11) out;
  Vector.iter (fun d -> Printf.printf "%g " (abs_float d)) out;
  Printf.printf "| %d %d %d %d\n"
    (count_fused [%kernel fun v -> v.(0) <- 1.0 +. v.(1) *. v.(2)])
    (count_fused [%kernel fun v -> v.(0) <- v.(1) *. v.(2) +. v.(3) *. v.(4) +. 1.0])
    (count_fused [%kernel fun v -> v.(0) <- square v.(1) +. 1.0])
    (count_fused [%kernel fun (v : int32 vector) -> v.(0) <- v.(1) * v.(2) + 1])

(* stdout {|
0 0 0 0 | 1 1 0 0
|} *)
