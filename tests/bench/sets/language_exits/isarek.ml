(* A section's `run` takes the workload's arguments and fills the last one. *)
let blocks n size = (n + size - 1) / size

(* == break_escape *)
let%kernel escape (n : int32) (limit : int32) (counts : int32 vector) =
  let cx = 3.0 *. float global_idx_x /. float n -. 2.0 and cy = 3.0 *. float global_idx_y /. float n -. 1.5 in
  let x = ref 0.0 and y = ref 0.0 and count = ref limit in
  for k = 0 to limit - 1 do
    let xx = !x *. !x and yy = !y *. !y in
    if xx +. yy > 4.0 then begin count := k; break () end;
    y := 2.0 *. !x *. !y +. cy;
    x := xx -. yy +. cx
  done;
  counts.(global_idx_y * n + global_idx_x) <- !count
let run n limit counts = escape ~grid:(n / 32, n / 8) ~block:(32, 8) n limit counts

(* == raise_first_hit *)
exception Found of int
let[@sarek.module] find m lows highs x =
  try
    for k = 0 to m - 1 do if abs_float (2.0 *. x -. lows.(k) -. highs.(k)) < 0.02 then raise (Found k) done;
    -1
  with Found k -> k
let%kernel first_hit (m : int32) (lows : float32 vector) highs (points : float32 vector) (hits : int32 vector) =
  hits.(global_idx_x) <- find m lows highs points.(global_idx_x)
let run n m lows highs points hits = first_hit ~grid:(n / 256) ~block:256 m lows highs points hits

(* == break_row_search *)
let%kernel row_search (n : int32) (starts : int32 vector) (keys : int32 vector) (places : int32 vector) =
  let row = global_idx_x in
  if row >= n then return ();
  let place = ref (-1) in
  for j = starts.(row) to starts.(row + 1) - 1 do
    if keys.(j) < 8 then begin place := j; break () end
  done;
  places.(row) <- !place
let run n starts keys places = row_search ~grid:(blocks n 256) ~block:256 n starts keys places

(* == return_guard *)
let%kernel guard (n : int32) (x : float32 vector) (y : float32 vector) =
  let i = global_idx_x in
  if i >= n then return ();
  y.(i) <- 2.0 *. x.(i) +. 1.0
let run n x y = guard ~grid:(blocks n 256) ~block:256 n x y

(* == block_sums *)
let%kernel block_sums (x : float32 vector) (sums : float32 vector) =
  let sum = block_reduce ( +. ) x.(global_idx_x) in
  if thread_idx_x = 0 then sums.(block_idx_x) <- sum
let run n x sums = block_sums ~grid:(n / 256) ~block:256 x sums

(* == block_prefixes *)
let%kernel block_prefixes (x : int32 vector) (sums : int32 vector) =
  sums.(global_idx_x) <- block_scan ( + ) x.(global_idx_x)
let run n x sums = block_prefixes ~grid:(n / 256) ~block:256 x sums
