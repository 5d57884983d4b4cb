(* The kernels of isarek.ml, without exits, exceptions or collectives. *)
let blocks n size = (n + size - 1) / size

(* == break_escape *)
let%kernel escape (n : int32) (limit : int32) (counts : int32 vector) =
  let cx = 3.0 *. float global_idx_x /. float n -. 2.0 and cy = 3.0 *. float global_idx_y /. float n -. 1.5 in
  let x = ref 0.0 and y = ref 0.0 and count = ref limit and k = ref 0 and has_escaped = ref false in
  while not !has_escaped && !k < limit do
    let xx = !x *. !x and yy = !y *. !y in
    if xx +. yy > 4.0 then begin count := !k; has_escaped := true end
    else begin y := 2.0 *. !x *. !y +. cy; x := xx -. yy +. cx end;
    incr k
  done;
  counts.(global_idx_y * n + global_idx_x) <- !count
let run n limit counts = escape ~grid:(n / 32, n / 8) ~block:(32, 8) n limit counts

(* == raise_first_hit *)
let[@sarek.module] find m lows highs x =
  let k = ref 0 and hit = ref (-1) and is_found = ref false in
  while not !is_found && !k < m do
    if abs_float (2.0 *. x -. lows.(!k) -. highs.(!k)) < 0.02 then begin hit := !k; is_found := true end;
    incr k
  done;
  !hit
let%kernel first_hit (m : int32) (lows : float32 vector) highs (points : float32 vector) (hits : int32 vector) =
  hits.(global_idx_x) <- find m lows highs points.(global_idx_x)
let run n m lows highs points hits = first_hit ~grid:(n / 256) ~block:256 m lows highs points hits

(* == break_row_search *)
let%kernel row_search (n : int32) (starts : int32 vector) (keys : int32 vector) (places : int32 vector) =
  let row = global_idx_x in
  if row < n then begin
    let place = ref (-1) and j = ref starts.(row) and stop = starts.(row + 1) and is_found = ref false in
    while not !is_found && !j < stop do
      if keys.(!j) < 8 then begin place := !j; is_found := true end;
      incr j
    done;
    places.(row) <- !place
  end
let run n starts keys places = row_search ~grid:(blocks n 256) ~block:256 n starts keys places

(* == return_guard *)
let%kernel guard (n : int32) (x : float32 vector) (y : float32 vector) =
  let i = global_idx_x in
  if i < n then y.(i) <- 2.0 *. x.(i) +. 1.0
let run n x y = guard ~grid:(blocks n 256) ~block:256 n x y

(* == block_sums *)
let%kernel block_sums (x : float32 vector) (sums : float32 vector) =
  let%shared (part : float32) = () in
  let t = thread_idx_x and width = ref (block_dim_x / 2) in
  part.(t) <- x.(global_idx_x);
  while !width > 0 do
    barrier ();
    if t < !width then part.(t) <- part.(t) +. part.(t + !width);
    width := !width / 2
  done;
  if t = 0 then sums.(block_idx_x) <- part.(0)
let run n x sums = block_sums ~grid:(n / 256) ~block:256 x sums

(* == block_prefixes *)
let%kernel block_prefixes (x : int32 vector) (sums : int32 vector) =
  let%shared (part : int32) = () in
  let t = thread_idx_x and distance = ref 1 in
  part.(t) <- x.(global_idx_x);
  while !distance < block_dim_x do
    barrier ();
    let before = if t >= !distance then part.(t - !distance) else 0 in
    barrier ();
    part.(t) <- before + part.(t);
    distance := 2 * !distance
  done;
  sums.(global_idx_x) <- part.(t)
let run n x sums = block_prefixes ~grid:(n / 256) ~block:256 x sums
