(* Joining two runs of threads is only allowed where they touch, so any other order or operand is a fault. *)
type run = { first : int; last : int }
let join a b = assert (a.last + 1 = b.first); { first = a.first; last = b.last }

let[@sarek.module] rank () = (thread_idx_z * block_dim_y + thread_idx_y) * block_dim_x + thread_idx_x

let%kernel in_blocks (out : int32 vector) =
  let t = rank () in
  let whole = block_reduce join { first = t; last = t } and part = block_scan join { first = t; last = t } in
  out.(t) <- (if whole.first = 0 && part = { first = 0; last = t } then whole.last + 1 else -1)

let () =
  [ (32, 9, 1); (5, 3, 3) ] |> List.iter (fun ((x, y, z) as block) ->
    let out = Vector.create Int32 (x * y * z) in
    in_blocks ~grid:1 ~block out;
    Printf.printf "%ld %b\n" out.(0) (Vector.fold_left (fun all n -> all && n = out.(0)) true out))

(* The whole block agrees on a reduction, so it can end a loop that has barriers. Floats add as a balanced tree. *)
let%kernel halve (v : float32 vector) (out : float32 vector) =
  let t = rank () in
  let x = ref v.(t) in
  while block_reduce max !x > 1.0 do x := !x /. 2.0 done;
  if t >= 32 then out.(t - 32) <- warp_reduce ( +. ) !x

let () =
  let v = Vector.init Float32 64 (fun i -> 100.0 /. float (i + 3)) and out = Vector.create Float32 32 in
  halve ~grid:1 ~block:(16, 4) v out;
  let single x = Int32.float_of_bits (Int32.bits_of_float x) in
  let rec tree first n = if n = 1 then v.(first) /. 64.0 else single (tree first (n / 2) +. tree (first + n / 2) (n / 2)) in
  Printf.printf "%b\n" (Vector.fold_left (fun all x -> all && x = tree 32 32) true out)

(* stdout {|
288 true
45 true
true
|} *)
