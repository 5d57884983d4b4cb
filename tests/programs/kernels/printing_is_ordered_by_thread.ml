(* A thread's lines stay together, also those of a helper that the host can call too. *)
let trace i x = Printf.printf "[%2d] %+.2e %b\n" i x (x > 0.0)

let%kernel talk (v : float32 vector) =
  let i = global_idx_x in
  trace i v.(i);
  barrier ();
  if thread_idx_x = 0 then Printf.printf "block %ld is 100%% done: %Lx%!\n" block_idx_x (1L lsl 40)

let () = talk ~grid:2 ~block:2 (Vector.of_list Float32 [1.5; -0.25; 0.0; 1024.0]); trace 4 1.0

(* stdout {|
[ 0] +1.50e+00 true
block 0 is 100% done: 10000000000
[ 1] -2.50e-01 false
[ 2] +0.00e+00 false
block 1 is 100% done: 10000000000
[ 3] +1.02e+03 true
[ 4] +1.00e+00 true
|} *)
