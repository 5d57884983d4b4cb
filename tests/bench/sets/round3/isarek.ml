(* Line for line as in cuda.cu. A section's `run` takes the workload's arguments and fills the last one. *)
let blocks n size = (n + size - 1) / size

(* == ising *)
let[@sarek.module] scramble (key : int32) =
  let h = (key lxor (key lsr 16)) * 0x7feb352d in
  let h = (h lxor (h lsr 15)) * 0x846ca68b in
  h lxor (h lsr 16)
let%kernel ising_start (n : int32) (start : uint8 vector) (spins : uint8 vector) =
  if global_idx_x < n then spins.(global_idx_x) <- start.(global_idx_x)
let%kernel ising (n : int32) (step : int32) (odds : int32 vector) (spins : uint8 vector) =
  let y = global_idx_y in
  let x = 2 * global_idx_x + (y + step) mod 2 in
  if x < n && y < n then begin
    let left = if x = 0 then n - 1 else x - 1 and right = if x = n - 1 then 0 else x + 1 in
    let up = if y = 0 then n - 1 else y - 1 and down = if y = n - 1 then 0 else y + 1 in
    let spin = spins.(y * n + x) in
    let ones = spins.(y * n + left) + spins.(y * n + right) + spins.(up * n + x) + spins.(down * n + x) in
    let like = if spin = 1 then ones else 4 - ones in
    if scramble ((step * n + y) * n + x) lsr 8 < odds.(like) then spins.(y * n + x) <- 1 - spin
  end
let run n sweeps odds start spins =
  ising_start ~grid:(blocks (n * n) 256) ~block:256 (n * n) start spins;
  for step = 0 to 2 * sweeps - 1 do ising ~grid:(blocks n 64, blocks n 8) ~block:(32, 8) n step odds spins done

(* == triangles *)
let%kernel triangles (m : int32) (starts : int32 vector) (tails : int32 vector) (heads : int32 vector)
    (counts : int32 vector) =
  let e = global_idx_x in
  if e < m then begin
    let u = tails.(e) and v = heads.(e) in
    let i = ref starts.(u) and i_end = starts.(u + 1) and j = ref starts.(v) and j_end = starts.(v + 1) in
    let count = ref 0 in
    while !i < i_end && !j < j_end do
      let a = heads.(!i) and b = heads.(!j) in
      if a < b then incr i
      else if b < a then incr j
      else begin incr count; incr i; incr j end
    done;
    counts.(e) <- !count
  end
let run m starts tails heads counts = triangles ~grid:(blocks m 256) ~block:256 m starts tails heads counts

(* == thomas *)
let%kernel thomas (n : int32) (lower : float64 vector) (diagonal : float64 vector) (upper : float64 vector)
    (right : float64 vector) (x : float64 vector) =
  let s = global_idx_x in
  if s < n then begin
    let c = create_array 64 Local and d = create_array 64 Local in
    c.(0) <- upper.(s) /. diagonal.(s);
    d.(0) <- right.(s) /. diagonal.(s);
    for i = 1 to 63 do
      let at = i * n + s in
      let scale = 1.0 /. (diagonal.(at) -. lower.(at) *. c.(i - 1)) in
      c.(i) <- upper.(at) *. scale;
      d.(i) <- (right.(at) -. lower.(at) *. d.(i - 1)) *. scale
    done;
    let next = ref 0.0 in
    for i = 63 downto 0 do
      next := d.(i) -. c.(i) *. !next;
      x.(i * n + s) <- !next
    done
  end
let run n lower diagonal upper right x = thomas ~grid:(blocks n 128) ~block:128 n lower diagonal upper right x

(* == radix *)
let%kernel radix (shift : int32) (keys : int32 vector) (sorted : int32 vector) =
  let%shared tile = Array.create Int32 256 in
  let%shared warp_ones = Array.create Int32 8 in
  let t = thread_idx_x and warp = thread_idx_x / 32 and key = ref keys.(global_idx_x) in
  for bit = shift to shift + 3 do
    let is_one = (!key lsr bit) land 1 = 1 in
    let votes = warp_ballot is_one in
    if lane_id = 0 then warp_ones.(warp) <- popcount votes;
    barrier ();
    let before = ref (popcount (votes land ((1 lsl lane_id) - 1))) and total = ref 0 in
    for other = 0 to 7 do
      if other < warp then before := !before + warp_ones.(other);
      total := !total + warp_ones.(other)
    done;
    tile.(if is_one then 256 - !total + !before else t - !before) <- !key;
    barrier ();
    key := tile.(t)
  done;
  sorted.(global_idx_x) <- !key
let run n shift keys sorted = radix ~grid:(n / 256) ~block:256 shift keys sorted

(* == join *)
let[@sarek.module] home (bits : int32) (key : int32) = (key * 0x9e3779b1) lsr (32 - bits)
let%kernel join_clear (size : int32) (slots : int32 vector) (counts : int32 vector) =
  let i = global_idx_x in
  if i < size then begin slots.(i) <- 0; counts.(i) <- 0 end
let%kernel join_insert (n : int32) (bits : int32) (keys : int32 vector) (slots : int32 vector) (counts : int32 vector) =
  let i = global_idx_x in
  if i < n then begin
    let key = keys.(i) in
    let slot = ref (home bits key) and is_placed = ref false in
    while not !is_placed do
      let old = atomic_cas slots !slot 0 key in
      if old = 0 || old = key then is_placed := true else slot := (!slot + 1) land ((1 lsl bits) - 1)
    done;
    ignore (atomic_add counts !slot 1)
  end
let%kernel join_probe (n : int32) (bits : int32) (probes : int32 vector) (slots : int32 vector) (counts : int32 vector)
    (matches : int32 vector) =
  let i = global_idx_x in
  if i < n then begin
    let key = probes.(i) in
    let slot = ref (home bits key) in
    while slots.(!slot) <> 0 && slots.(!slot) <> key do slot := (!slot + 1) land ((1 lsl bits) - 1) done;
    matches.(i) <- counts.(!slot)
  end
let run n bits keys probes slots counts matches =
  join_clear ~grid:(blocks (1 lsl bits) 256) ~block:256 (1 lsl bits) slots counts;
  join_insert ~grid:(blocks n 256) ~block:256 n bits keys slots counts;
  join_probe ~grid:(blocks n 256) ~block:256 n bits probes slots counts matches
