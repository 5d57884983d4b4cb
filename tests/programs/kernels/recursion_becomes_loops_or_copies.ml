(* Tail calls of any shape are loops; sarek.inline allows exactly that many nested calls. *)
let rec is_even n = n = 0 || is_odd (n - 1)
and is_odd n = n <> 0 && is_even (n - 1)

let rec digits total = function 0 -> total | n -> digits (total + n mod 10) (n / 10)
let rec fold f acc first last = if first > last then acc else fold f (f acc first) (first + 1) last
let rec swap_down a b n = if n > 0 then swap_down b (a + 1) (n - 1) else 10 * a + b

let[@sarek.inline 4] rec depth n = if n = 0 then 0 else 1 + depth (n - 1)
let[@sarek.inline 9] rec ackermann m n =
  if m = 0 then n + 1 else if n = 0 then ackermann (m - 1) 1 else ackermann (m - 1) (ackermann m (n - 1))

let compute which i =
  match which with
  | 0 -> if is_even (1000 + i) then 1 else 0
  | 1 -> digits 0 (987 * i)
  | 2 -> fold (fun acc a -> fold (fun acc b -> acc + a * b) acc 1 a) 0 1 i
  | 3 -> swap_down 0 5 i
  | 4 -> depth i
  | _ -> ackermann 2 (i / 2)

let%kernel all (out : int32 vector) (paths : int32 vector) =
  let rec count r c = pragma ["sarek.inline 5"] (if r = 0 || c = 0 then 1 else count (r - 1) c + count r (c - 1)) in
  out.(global_idx_y, global_idx_x) <- compute global_idx_y global_idx_x;
  if global_idx_y = 0 then pragma ["unroll"] (for _ = 1 to 2 do
    paths.(global_idx_x) <- paths.(global_idx_x) + count 2 global_idx_x
  done)

let () =
  let out = Vector.create Int32 (6, 5) and paths = Vector.create Int32 5 in
  all ~threads:(5, 6) out paths;
  for which = 0 to 5 do
    for i = 0 to 4 do assert (Int32.to_int out.(which, i) = compute which i) done;
    Printf.printf "%ld " out.(which, 4)
  done;
  Printf.printf "| %ld %ld\n" paths.(1) paths.(4)

(* stdout {|
1 24 65 27 4 7 | 6 30
|} *)
