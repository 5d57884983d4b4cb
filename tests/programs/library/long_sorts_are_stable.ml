(* Long enough that a CPU sorts by stretches, of which the last is short. *)
let n = 40_001
let keys = Vector.init Int32 n (fun i -> Int32.of_int (i * 7919 mod 1001 * 2_000_003 - 1_000_000_000))
let order = List.stable_sort (fun i j -> compare keys.(i) keys.(j)) (List.init n Fun.id)
let sorted, origins = Parallel.sort_by_key keys (Vector.init Int32 n Int32.of_int)

let () =
  Printf.printf "%b %b\n"
    (List.map Int32.to_int (Vector.to_list origins) = order)
    (Vector.to_list sorted = List.map (Vector.get keys) order)

(* stdout {|
true true
|} *)
