(* Each function runs in a kernel and on the host, before and after the host changes its tables. *)
type cell = Empty | Wall of int | Door of bool * int array
type route = { stops : int array; weight : float; origin : int * int }
module Rules = struct let steps = [| (1, 0); (0, -1); (-2, 5) |] end

let cube = Array.init 2 (fun i -> Array.init 3 (fun j -> Array.init 4 (fun k -> 100 * i + 10 * j + k)))
let ragged = [| [||]; [| 4 |]; [| 5; 6; 7 |]; [||]; [| 8; 9 |] |]
let cells = [| Empty; Wall 3; Empty; Empty |]
let routes = [| { stops = [| 1; 2 |]; weight = 0.5; origin = (1, 2) }; { stops = [| 3 |]; weight = 4.0; origin = (3, 4) } |]
let favourite = { stops = [| 7; 8; 9 |]; weight = 1.0; origin = (0, 0) }
let flags = [| true; false; true |] and wide = [| 1L; 5_000_000_000L |] and nothing = [||]
let growing = ref [| 1 |]

let sum = Array.fold_left ( + ) 0
let at table i = table.(i mod Array.length table)

let look i =
  let dx, dy = at Rules.steps i and route = at routes i in
  let cell = match at cells i with Empty -> 0 | Wall n -> n | Door (is_open, keys) -> if is_open then sum keys else -1 in
  let longest = ref ragged.(0) in
  for k = 0 to i mod 5 do if Array.length ragged.(k) > Array.length !longest then longest := ragged.(k) done;
  let either = if at flags i then favourite.stops else route.stops in
  cube.(i mod 2).(i mod 3).(i mod 4) + dx * dy + cell + sum (Array.map (fun x -> x * x) (at ragged i)) + sum !longest
  + sum either + snd route.origin + int_of_float (2.0 *. route.weight) + Int64.to_int (Int64.div (at wide i) 1000000L)
  + sum nothing + sum !growing

let%kernel run (out : int32 vector) = out.(global_idx_x) <- look global_idx_x

let report () =
  let out = Vector.create Int32 60 in
  run ~threads:60 out;
  Printf.printf "%b %ld\n" (Vector.to_array out = Array.init 60 (fun i -> Int32.of_int (look i))) out.(7)

let () =
  report ();
  cube.(1).(1).(3) <- -1; ragged.(2).(0) <- 1; favourite.stops.(1) <- 0; flags.(1) <- true;
  report ();
  ragged.(0) <- [| 1; 1; 1; 1 |]; cube.(0) <- Array.make 3 (Array.make 5 2); growing := [| 1; 2; 3 |];
  cells.(3) <- Door (true, [| 20; 30 |]);
  report ()

(* A table of floats takes the width that each use of it meets. *)
let thirds = [| 1.0 /. 3.0; 2.0 /. 3.0 |]
let%kernel widths (narrow : float32 vector) (broad : float64 vector) =
  narrow.(global_idx_x) <- thirds.(global_idx_x);
  broad.(global_idx_x) <- thirds.(global_idx_x)

let () =
  let narrow = Vector.create Float32 2 and broad = Vector.create Float64 2 in
  widths ~threads:2 narrow broad;
  Printf.printf "%.17g %.17g\n" narrow.(1) broad.(1)

(* An array of vectors, and a large table in a function of Parallel's. *)
let buffers = [| Vector.of_list Int32 [1l; 2l]; Vector.create Int32 2 |]
let%kernel step (from : int32) = buffers.(1 - from).(global_idx_x) <- 3 * buffers.(from).(global_idx_x)

let () =
  for turn = 0 to 2 do step ~threads:2 (turn land 1) done;
  let squares = Array.init 30000 (fun i -> i * i) in
  let looked_up = Parallel.map (fun i -> squares.(i)) (Vector.of_list Int32 [3l; 29999l]) in
  Printf.printf "%ld %ld %ld\n" buffers.(1).(1) looked_up.(0) looked_up.(1);
  try ignore (Parallel.init Int32 3 (fun i -> ragged.(1).(i))) with Kernel_fault _ -> print_endline "past a row"
(* stdout {|
true 5257
true 5128
true 5173
0.66666668653488159 0.66666666666666663
54 9 899940001
past a row
|} *)
