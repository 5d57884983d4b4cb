(* Compilers like to assume that an absolute value is not negative, and that an index does not wrap. *)
let%kernel wraps (v : int32 vector) (out : int32 vector) (low : int32) (step : int32) =
  let g = get_global_id 0 in
  let x = low + g in
  out.(3 * g) <- (if abs x >= 0 then 1 else 0);
  out.(3 * g + 1) <- (if (if x < 0 then -x else x) >= 0 then 1 else 0);
  let i = ref (g + step) and sum = ref 0 in
  for _ = 0 to 2 do
    if !i >= 0 && !i < Vector.length v then sum := !sum + v.(!i);
    i := !i + step
  done;
  out.(3 * g + 2) <- !sum

let%kernel walks (v : int32 vector) (out : int32 vector) (n : int32) =
  let i = ref (2 * get_global_id 0 + Int32.max_int) and sum = ref 0 in
  for _ = 0 to 2 do
    sum := !sum + v.(n - 1 - !i);
    i := !i + Int32.max_int
  done;
  out.(get_global_id 0) <- !sum

let () =
  try walks ~threads:32 (Vector.create Int32 100) (Vector.create Int32 32) Int32.max_int
  with Kernel_fault _ -> print_endline "faulted"

let () =
  let v = Vector.of_list Int32 [10l; 20l; 30l] and out = Vector.create Int32 9 in
  wraps ~threads:3 v out Int32.min_int Int32.max_int;
  Vector.iter (Printf.printf "%ld ") out;
  print_newline ()

(* stdout {|
faulted
0 0 0 1 1 0 1 1 10 
|} *)
