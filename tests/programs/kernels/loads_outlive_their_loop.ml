(* What a thread loaded last is still there after the loop, though its neighbours went on for longer. *)
let steps = Vector.of_list Int32 [10l; 20l; 30l; 40l; 50l; 60l; 70l; 80l]

let%kernel search (wanted : int32 vector) (found : int32 vector) =
  let i = global_idx_x in
  let at = ref 0 and step = ref 0 in
  while (step := steps.(!at land 7); !at < 7 && !step < wanted.(i)) do incr at done;
  found.(0, i) <- !step;
  at := 0;
  while steps.(!at land 7) < wanted.(i) && !at < 7 do incr at done;
  found.(1, i) <- steps.(!at land 7);
  let rec first k = let step = steps.(k land 7) in if k < 7 && step < wanted.(i) then first (k + 1) else step in
  found.(2, i) <- first 0;
  for k = 0 to (wanted.(i) / 10) land 7 do step := steps.(k) done;
  found.(3, i) <- !step

let () =
  let found = Vector.create Int32 (4, 4) in
  search ~grid:1 ~block:4 (Vector.of_list Int32 [45l; 1l; 79l; 21l]) found;
  Vector.iteri (fun i x -> Printf.printf "%ld%s" x (if i mod 4 = 3 then "\n" else " ")) found

(* stdout {|
50 10 80 30
50 10 80 30
50 10 80 30
50 10 80 30
|} *)
