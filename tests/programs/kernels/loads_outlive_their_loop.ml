(* What a thread read last in a loop's head is still there after the loop, though its neighbours went on for longer. *)
let steps = Vector.init Int32 256 (fun i -> Int32.of_int (10 * i + 10))

let show kernel =
  let out = Vector.create Int32 8 in
  Execute.run kernel ~grid:1 ~block:4 [Vec out];
  Printf.printf "%ld %ld %ld %ld\n" out.(0) out.(1) out.(2) out.(3)

let%kernel from_a_vector (out : int32 vector) =
  let t = thread_idx_x and at = ref 0 and step = ref 0 in
  while (step := steps.(!at land 255); !step <= 10 * t) do incr at done;
  out.(t) <- !step

let%kernel loaded_again (out : int32 vector) =
  let t = thread_idx_x and at = ref 0 in
  while steps.(!at land 255) <= 10 * t do incr at done;
  out.(t) <- steps.(!at land 255)

let%kernel from_shared_memory (out : int32 vector) =
  let%shared copy = Array.create Int32 4 in
  let t = thread_idx_x and at = ref 0 and step = ref 0 in
  copy.(t) <- steps.(t);
  barrier ();
  while (step := copy.(!at land 3); !at < t) do incr at done;
  out.(t) <- !step

let%kernel from_an_atomic (out : int32 vector) =
  let t = thread_idx_x and old = ref 0 in
  while (old := atomic_add out (t + 4) 10; !old <= 10 * t) do () done;
  out.(t) <- !old

let () = List.iter show [from_a_vector; loaded_again; from_shared_memory; from_an_atomic]

(* stdout {|
10 20 30 40
10 20 30 40
10 20 30 40
10 20 30 40
|} *)
