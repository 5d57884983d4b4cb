(* A fault names the exception, with its arguments where they are small. No handler takes a failwith. *)
exception Singular of int * float32
exception Far of int64
let pivot row x = if x < 0.5 then raise (Singular (row, x)) else x

let%kernel solve (out : float32 vector) (modes : int32 vector) =
  let i = global_idx_x and mode = modes.(0) in
  (* A fault is no exit, so a barrier may follow one. *)
  if i = 2 && mode = 0 then raise (Far 1L);
  (try if i = 2 && mode = 1 then failwith "100% stuck"; if i = 2 && mode = 2 then invalid_arg "mass" with _ -> ());
  barrier ();
  out.(i) <- (try pivot i (if i = 2 then 0.25 else 1.0) with Singular (row, _) when row = mode -> 0.0)

let launch mode = solve ~grid:1 ~block:4 (Vector.create Float32 4) (Vector.of_list Int32 [Int32.of_int mode])
let () =
  for mode = 0 to 2 do
    try launch mode with Kernel_fault report -> print_endline (List.hd (String.split_on_char '\n' report))
  done;
  launch 3

(* stdout {|
Kernel_fault: uncaught exception Far
Kernel_fault: Failure: 100% stuck
Kernel_fault: Invalid_argument: mass
|} *)
(* error {|
uncaught exception Singular (2, 0.25)
line 4, column 35
thread 2 of block 0
|} *)
