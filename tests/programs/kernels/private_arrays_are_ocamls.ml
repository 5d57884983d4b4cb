(* Each function gives the same in a kernel as on the host. *)
type particle = { mutable place : int; charge : int }

let digest a = Array.fold_left (fun h x -> (h * 31 + x) land 0xFFFFF) 7 a
let digest_rows m = digest (Array.map digest m)

let literals i =
  let boxes = [| [| 14; 4; 13; 1 |]; [| 0; 15; 7 |]; [| 4; 1; 14; 8; 2 |] |] in
  let pairs = [| (1, true); (5, false); (2, true) |] and evens = [| 0; 2; 4; 6 |] in
  let row = boxes.(i mod 3) and n, is_on = pairs.(i mod 3) in
  row.(i mod Array.length row) + (if is_on then n else evens.(i land 3)) + digest_rows boxes

let two_names i =
  let a = [| 1; 2; 3 |] and b = Array.make 3 i in
  let either = if i land 1 = 0 then a else b and same = a in
  either.(i mod 3) <- 50;
  same.(0) <- same.(0) + 7;
  let rows = Array.make 2 b in
  rows.(0).(1) <- 9;
  digest a + digest b + digest rows.(1)

let product a b =
  Array.init (Array.length a) (fun r ->
      Array.init (Array.length b.(0)) (fun c ->
          let sum = ref 0 in
          Array.iteri (fun k x -> sum := !sum + x * b.(k).(c)) a.(r);
          !sum))

let matrices i =
  let m = Array.make_matrix 3 2 1 and n = Array.init_matrix 2 3 (fun r c -> r + c * i) in
  m.(i mod 3).(i land 1) <- i;
  let p = product m n in
  let first = p.(0) in
  p.(0) <- p.(2);
  p.(2) <- first;
  digest_rows p

let fresh_in_each_iteration i =
  let total = ref 0 in
  for k = 1 to 3 do
    let counts = [| 0; 0 |] in
    counts.((i + k) land 1) <- counts.(0) + counts.(1) + k;
    total := 3 * !total + digest counts
  done;
  !total

(* Threads leave these loops at different iterations, each with the array that it made last. *)
exception Carried of int array
let out_of_a_loop i =
  let rec last k = let pair = [| k; 2 * k |] in if k >= i mod 5 then pair else last (k + 1) in
  try
    for k = 0 to 3 do let pair = Array.make 2 k in if k = i then raise (Carried pair) done;
    digest (last 0)
  with Carried pair -> digest pair

let library i =
  let a = Array.init 7 (fun k -> (k + 3) * (i + 5) mod 11) in
  let sorted = Array.copy a and stable = Array.mapi (fun k x -> (x / 4, k)) a in
  Array.sort compare sorted;
  Array.stable_sort (fun (x, _) (y, _) -> y - x) stable;
  Array.blit a 0 a 2 4;
  Array.fill a (i mod 3) 2 (-1);
  let joined = Array.append (Array.sub a (i mod 4) 3) (Array.map2 ( * ) sorted (snd (Array.split stable))) in
  digest joined + (if Array.mem 3 a then 1 else 0) + (if Array.for_all2 ( <= ) a sorted then 2 else 0)
  + Array.fold_right (fun x h -> 2 * h - x) sorted 0 + Array.length (Array.make 0 1)

let records i =
  let swarm = Array.init 3 (fun k -> { place = k; charge = i }) in
  swarm.(i mod 3).place <- 10;
  for k = 0 to 2 do swarm.(k).place <- swarm.(k).place + swarm.(k).charge done;
  digest (Array.map (fun p -> p.place) swarm)

let () =
  List.iter
    (fun (name, on_host, in_kernel) ->
      Printf.printf "%s %b\n" name (Vector.to_array in_kernel = Array.init 24 (fun i -> Int32.of_int (on_host i))))
    [ ("literals", literals, Parallel.init Int32 24 literals);
      ("two names", two_names, Parallel.init Int32 24 two_names);
      ("matrices", matrices, Parallel.init Int32 24 matrices);
      ("iterations", fresh_in_each_iteration, Parallel.init Int32 24 fresh_in_each_iteration);
      ("out of a loop", out_of_a_loop, Parallel.init Int32 24 out_of_a_loop);
      ("library", library, Parallel.init Int32 24 library);
      ("records", records, Parallel.init Int32 24 records) ]
(* stdout {|
literals true
two names true
matrices true
iterations true
out of a loop true
library true
records true
|} *)
