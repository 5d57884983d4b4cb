(* Counters at the ends of their type, exits inside handlers and conditions, and a return from a helper. *)
let[@sarek.module] only_below n = if global_idx_x >= n then return ()

let%kernel exits (v : int32 vector) (out : int32 vector) (top : int32) =
  only_below 6;
  let i = global_idx_x and sum = ref 0 in
  for k = top - i to top do if k = 5 then break (); incr sum done;
  for k = -top - 1 + i downto -top - 1 do if k = 5 then break (); sum := !sum + 10 done;
  for k = 0 to max_int do if k > i then break (); sum := !sum + 100 done;
  out.(0, i) <- !sum;
  sum := 0;
  for k = 20 downto 1 do
    try
      if k mod 3 = 0 then continue ();
      if k < 2 * i then break ();
      if k mod 4 = 0 then raise Exit;
      sum := !sum + k
    with Exit -> if k = 8 + i then break ()
  done;
  out.(1, i) <- !sum;
  (* The condition would be out of bounds, were it tested again after the break. *)
  let k = ref i in
  while v.(!k) > 0 do incr k; if !k = Vector.length v then break () done;
  out.(2, i) <- !k;
  while (decr k; if !k < i then break (); true) do if !k = 4 then return () done;
  out.(3, i) <- 1 + (if i = 1 then return () else !k)

let () =
  let out = Vector.init Int32 (4, 8) (fun _ -> -1l) in
  exits ~threads:8 (Vector.of_list Int32 [1l; 1l; 0l; 1l; 1l; 1l]) out 2147483647;
  for r = 0 to 3 do for i = 0 to 7 do Printf.printf " %ld" out.(r, i) done; print_newline () done

(* An exit that the whole block takes may skip barriers, and one thread's own may come between them. *)
exception Settled of int
let%kernel relax (v : int32 vector) =
  let%shared s = Array.create Int32 5 in
  let t = thread_idx_x in
  if block_idx_x = 1 then return ();
  let rounds =
    try
      for round = 0 to 99 do
        s.(t) <- v.(t);
        barrier ();
        if s.(0) = s.(4) then raise (Settled round);
        (try if t = 4 then raise Exit; v.(t) <- s.(t + 1) with Exit -> ());
        barrier ()
      done;
      -1
    with Settled round -> round
  in
  barrier ();
  if t > 0 then return ();
  v.(0) <- rounds

let () =
  let v = Vector.init Int32 5 (fun i -> Int32.of_int (10 * i)) in
  relax ~grid:2 ~block:5 v;
  Vector.iter (Printf.printf " %ld") v;
  print_newline ()

(* stdout {|
 111 222 333 444 555 666 -1 -1
 84 98 96 91 84 84 -1 -1
 2 2 2 6 6 6 -1 -1
 0 -1 2 -1 -1 5 -1 -1
 4 40 40 40 40
|} *)
