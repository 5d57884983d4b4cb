(* Line for line as in cuda.cu. A section's `run` takes the workload's arguments and fills the last one. *)
let blocks n size = (n + size - 1) / size

(* == bilateral *)
let%kernel bilateral (w : int32) (h : int32) (source : float32 vector) (out : float32 vector) =
  let x = global_idx_x and y = global_idx_y in
  if x < w && y < h then begin
    let centre = source.(y * w + x) and sum = ref 0.0 and total = ref 0.0 in
    for dy = -2 to 2 do
      for dx = -2 to 2 do
        if x + dx >= 0 && x + dx < w && y + dy >= 0 && y + dy < h then begin
          let value = source.((y + dy) * w + x + dx) in
          let gap = value -. centre in
          let weight = exp (-0.125 *. float (dx * dx + dy * dy) -. 8.0 *. gap *. gap) in
          sum := !sum +. weight *. value;
          total := !total +. weight
        end
      done
    done;
    out.(y * w + x) <- !sum /. !total
  end
let run w h source out = bilateral ~grid:(blocks w 16, blocks h 16) ~block:(16, 16) w h source out

(* == wavelet *)
let%kernel wavelet (w : int32) (h : int32) (source : int32 vector) (out : int32 vector) =
  let k = global_idx_x and y = global_idx_y in
  if k < w / 2 && y < h then begin
    let at x = source.(y * w + (if x < 0 then -x else if x >= w then 2 * w - 2 - x else x)) in
    let detail x = at x - ((at (x - 1) + at (x + 1)) asr 1) in
    let after = detail (2 * k + 1) in
    out.(y * w + k) <- at (2 * k) + ((detail (2 * k - 1) + after + 2) asr 2);
    out.(y * w + w / 2 + k) <- after
  end
let run w h source out = wavelet ~grid:(blocks (w / 2) 64, blocks h 4) ~block:(64, 4) w h source out

(* == chacha *)
let%kernel chacha (n : int32) (key : int32 vector) (plain : int32 vector) (out : int32 vector) =
  let i = global_idx_x in
  if i < n then begin
    let s = create_array 16 Local in
    let start k = if k = 12 then i else key.(k) in
    let step a b d bits =
      s.(a) <- s.(a) + s.(b);
      let mixed = s.(d) lxor s.(a) in
      s.(d) <- (mixed lsl bits) lor (mixed lsr (32 - bits)) in
    let quarter a b c d = step a b d 16; step c d b 12; step a b d 8; step c d b 7 in
    for k = 0 to 15 do s.(k) <- start k done;
    for _ = 1 to 4 do
      for k = 0 to 3 do quarter k (4 + k) (8 + k) (12 + k) done;
      for k = 0 to 3 do quarter k (4 + (k + 1) mod 4) (8 + (k + 2) mod 4) (12 + (k + 3) mod 4) done
    done;
    for k = 0 to 15 do out.(16 * i + k) <- plain.(16 * i + k) lxor (s.(k) + start k) done
  end
let run n key plain out = chacha ~grid:(blocks n 256) ~block:256 n key plain out

(* == binomial *)
let%kernel binomial (strikes : float32 vector) (moves : float32 vector) (prices : float32 vector) =
  let%shared values = Array.create Float32 256 in
  let t = thread_idx_x and strike = strikes.(block_idx_x) and move = moves.(block_idx_x) in
  let up = exp move and spot = ref (exp (move *. float (2 * thread_idx_x - 255))) in
  let rise = (1.0002 -. 1.0 /. up) /. (up -. 1.0 /. up) in
  let if_up = rise /. 1.0002 and if_down = (1.0 -. rise) /. 1.0002 in
  values.(t) <- max (strike -. !spot) 0.0;
  barrier ();
  for step = 254 downto 0 do
    spot := !spot *. up;
    let held = if t <= step then if_up *. values.(t + 1) +. if_down *. values.(t) else 0.0 in
    barrier ();
    if t <= step then values.(t) <- max held (strike -. !spot);
    barrier ()
  done;
  if t = 0 then prices.(block_idx_x) <- values.(0)
let run n strikes moves prices = binomial ~grid:n ~block:256 strikes moves prices

(* == components *)
let%kernel components_start (n : int32) (labels : int32 vector) (next : int32 vector) =
  if global_idx_x < n then next.(global_idx_x) <- labels.(global_idx_x)
let%kernel components (m : int32) (tails : int32 vector) (heads : int32 vector) (labels : int32 vector)
    (next : int32 vector) =
  let e = global_idx_x in
  if e < m then begin
    let u = tails.(e) and v = heads.(e) in
    if labels.(u) < labels.(v) then ignore (atomic_min next v labels.(u)) else ignore (atomic_min next u labels.(v))
  end
let run n m tails heads labels next =
  components_start ~grid:(blocks n 256) ~block:256 n labels next;
  components ~grid:(blocks m 256) ~block:256 m tails heads labels next
