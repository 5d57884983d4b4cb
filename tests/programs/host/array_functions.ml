let ints a = print_endline (String.concat " " (Array.to_list (Array.map string_of_int a)))
let fails f = print_endline (try ignore (f ()); "no failure" with e -> Printexc.to_string e)
let squares = Array.init 6 (fun i -> i * i)

let () =
  List.iter ints [Array.sub squares 2 3; Array.append squares [| -1 |]; Array.concat [[| 1 |]; [||]; [| 2; 3 |]]];
  List.iter ints [Array.mapi ( + ) squares; Array.map2 ( * ) squares squares; Array.of_list [7; 8]];
  ints [| Array.fold_left ( - ) 0 squares; Array.fold_right ( - ) squares 0 |];
  ints [| Option.get (Array.find_opt (( < ) 5) squares); Option.get (Array.find_index (( = ) 16) squares) |];
  Printf.printf "%b %b %b\n" (Array.mem 9 squares) (Array.exists (( > ) 0) squares) (Array.for_all (( <= ) 0) squares);
  ints (Array.of_seq (Seq.filter (fun n -> n mod 2 = 0) (Array.to_seq squares)))

(* A copy is separate, and an overlapping blit reads before it writes. *)
let () =
  let a = Array.copy squares in
  Array.blit a 0 a 1 4;
  ints a;
  Array.fill a 1 2 (-1);
  Array.map_inplace succ a;
  List.iter ints [a; squares]

let () =
  let grid = Array.make_matrix 2 3 0 in
  grid.(0).(1) <- 5;
  Array.iter ints grid;
  Array.iter ints (Array.init_matrix 2 2 (fun r c -> (10 * r) + c))

(* Both sorts leave equal keys where OCaml's do. *)
let () =
  let by_hundreds a b = compare (a / 100) (b / 100) in
  [0; 1; 2; 3; 4; 5; 11; 23]
  |> List.iter (fun count ->
         let a = Array.init count (fun i -> (100 * (i * 7 mod 5)) + i) in
         let b = Array.copy a in
         Array.sort by_hundreds a;
         Array.stable_sort by_hundreds b;
         List.iter ints [a; b])

let () =
  fails (fun () -> squares.(6));
  fails (fun () -> List.map (Array.get squares) [-1]);
  fails (fun () -> Array.make (-1) 0);
  fails (fun () -> Array.make max_int 0);
  fails (fun () -> Array.init (-1) succ);
  fails (fun () -> Array.sub squares 4 3);
  fails (fun () -> Array.sub squares max_int max_int);
  fails (fun () -> Array.blit squares 0 squares 1 6);
  fails (fun () -> Array.fill squares 0 (-1) 0);
  fails (fun () -> Array.map2 ( + ) squares [||])

(* stdout {|
4 9 16
0 1 4 9 16 25 -1
1 2 3
0 2 6 12 20 30
0 1 16 81 256 625
7 8
-55 -15
9 4
true false true
0 4 16
0 0 1 4 9 25
1 0 0 5 10 26
0 1 4 9 16 25
0 5 0
0 0 0
0 1
10 11


0
0
0 201
0 201
0 201 402
0 201 402
0 103 201 402
0 103 201 402
0 103 201 304 402
0 103 201 304 402
5 0 10 103 108 206 201 309 304 407 402
0 5 10 103 108 201 206 304 309 402 407
5 10 0 15 20 108 103 118 113 206 211 221 216 201 309 319 314 304 412 422 407 402 417
0 5 10 15 20 103 108 113 118 201 206 211 216 221 304 309 314 319 402 407 412 417 422
Invalid_argument("index out of bounds")
Invalid_argument("index out of bounds")
Invalid_argument("Array.make")
Invalid_argument("Array.make")
Invalid_argument("Array.init")
Invalid_argument("Array.sub")
Invalid_argument("Array.sub")
Invalid_argument("Array.blit")
Invalid_argument("Array.fill")
Invalid_argument("Array.map2: arrays must have the same length")
|} *)
