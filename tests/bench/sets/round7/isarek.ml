(* A section's `run` takes the workload's arguments and fills the last one. *)
let blocks n size = (n + size - 1) / size
let%kernel clear (n : int32) (v : float32 vector) = if global_idx_x < n then v.(global_idx_x) <- 0.0

(* == derivative *)
let%kernel derivative (n : int32) (f : float32 vector) (out : float32 vector) =
  let%shared line = Array.create Float32 (256 + 8) in
  let i = global_idx_x and t = thread_idx_x + 4 in
  line.(t) <- (if i < n then f.(i) else 0.0);
  if thread_idx_x < 4 then line.(t - 4) <- (if i >= 4 then f.(i - 4) else 0.0);
  if thread_idx_x >= 252 then line.(t + 4) <- (if i + 4 < n then f.(i + 4) else 0.0);
  barrier ();
  if i < n then
    out.(i) <- 0.8 *. (line.(t + 1) -. line.(t - 1)) -. 0.2 *. (line.(t + 2) -. line.(t - 2))
               +. 0.038 *. (line.(t + 3) -. line.(t - 3)) -. 0.0036 *. (line.(t + 4) -. line.(t - 4))
let run n f out = derivative ~grid:(blocks n 256) ~block:256 n f out

(* == dilate *)
let%kernel dilate (w : int32) (h : int32) (radius : int32) (image : uint8 vector) (out : uint8 vector) =
  let x = global_idx_x and y = global_idx_y in
  if x < w && y < h then begin
    let most = ref 0 in
    for dy = -radius to radius do
      for dx = -radius to radius do
        let sx = x + dx and sy = y + dy in
        if dx * dx + dy * dy <= radius * radius && sx >= 0 && sx < w && sy >= 0 && sy < h then
          most := max !most image.(sy * w + sx)
      done
    done;
    out.(y * w + x) <- !most
  end
let run w h radius image out = dilate ~grid:(blocks w 32, blocks h 8) ~block:(32, 8) w h radius image out

(* == pagerank *)
let%kernel push (n : int32) (starts : int32 vector) (heads : int32 vector) (ranks : float32 vector)
    (next : float32 vector) =
  let u = global_idx_x in
  if u < n then begin
    let first = starts.(u) and stop = starts.(u + 1) in
    let share = ranks.(u) /. float (stop - first) in
    for e = first to stop - 1 do ignore (atomic_add next heads.(e) share) done
  end
let run n starts heads ranks next =
  clear ~grid:(blocks n 256) ~block:256 n next;
  push ~grid:(blocks n 256) ~block:256 n starts heads ranks next

(* == ellpack *)
let%kernel ellpack (n : int32) (width : int32) (columns : int32 vector) (values : float32 vector) (x : float32 vector)
    (y : float32 vector) =
  let row = global_idx_x in
  if row < n then begin
    let sum = ref 0.0 in
    for k = 0 to width - 1 do
      let column = columns.(k * n + row) in
      if column >= 0 then sum := !sum +. values.(k * n + row) *. x.(column)
    done;
    y.(row) <- !sum
  end
let run n width columns values x y = ellpack ~grid:(blocks n 256) ~block:256 n width columns values x y

(* == im2col *)
let%kernel im2col (channels : int32) (side : int32) (image : float32 vector) (out : float32 vector) =
  let index = global_idx_x in
  if index < channels * side * side then begin
    let x = index mod side and y = index / side mod side and c = index / side / side in
    for ky = 0 to 2 do
      for kx = 0 to 2 do
        let sy = y + ky - 1 and sx = x + kx - 1 in
        out.((((c * 3 + ky) * 3 + kx) * side + y) * side + x) <-
          (if sy >= 0 && sx >= 0 && sy < side && sx < side then image.((c * side + sy) * side + sx) else 0.0)
      done
    done
  end
let run channels side image out = im2col ~grid:(blocks (channels * side * side) 256) ~block:256 channels side image out

(* == neighbours *)
let%kernel neighbours (n : int32) (count : int32) (lists : int32 vector) (xs : float32 vector) (ys : float32 vector)
    (energies : float32 vector) =
  let i = global_idx_x in
  if i < n then begin
    let x = xs.(i) and y = ys.(i) and energy = ref 0.0 in
    for k = 0 to count - 1 do
      let j = lists.(k * n + i) in
      let dx = xs.(j) -. x and dy = ys.(j) -. y in
      let r2 = dx *. dx +. dy *. dy +. 0.5 in
      if r2 < 1.0 then begin
        let r6 = 1.0 /. (r2 *. r2 *. r2) in
        energy := !energy +. r6 *. (r6 -. 1.0)
      end
    done;
    energies.(i) <- !energy
  end
let run n count lists xs ys energies = neighbours ~grid:(blocks n 128) ~block:128 n count lists xs ys energies

(* == centroids *)
let%kernel centroids (n : int32) (dimensions : int32) (labels : int32 vector) (points : float32 vector)
    (sums : float32 vector) =
  let index = global_idx_x in
  if index < n * dimensions then
    ignore (atomic_add sums (labels.(index / dimensions) * dimensions + index mod dimensions) points.(index))
let run n dimensions labels points sums =
  clear ~grid:(blocks (Vector.length sums) 256) ~block:256 (Vector.length sums) sums;
  centroids ~grid:(blocks (n * dimensions) 256) ~block:256 n dimensions labels points sums

(* == odd_even *)
let%kernel odd_even (keys : int32 vector) (out : int32 vector) =
  let%shared row = Array.create Int32 128 in
  let t = thread_idx_x and first = 128 * block_idx_x in
  row.(t) <- keys.(first + t);
  row.(t + 64) <- keys.(first + t + 64);
  barrier ();
  for phase = 0 to 127 do
    let i = 2 * t + phase mod 2 in
    if i + 1 < 128 then begin
      let a = row.(i) and b = row.(i + 1) in
      row.(i) <- min a b;
      row.(i + 1) <- max a b
    end;
    barrier ()
  done;
  out.(first + t) <- row.(t);
  out.(first + t + 64) <- row.(t + 64)
let run rows keys out = odd_even ~grid:rows ~block:64 keys out

(* == advect *)
let%kernel advect (w : int32) (h : int32) (u : float32 vector) (v : float32 vector) (dye : float32 vector)
    (out : float32 vector) =
  let x = global_idx_x and y = global_idx_y in
  if x < w && y < h then begin
    let px = min (max (float x -. u.(y * w + x)) 0.0) (float w -. 1.5) in
    let py = min (max (float y -. v.(y * w + x)) 0.0) (float h -. 1.5) in
    let x0 = int_of_float px and y0 = int_of_float py in
    let s = px -. float x0 and t = py -. float y0 and at = y0 * w + x0 in
    out.(y * w + x) <- (1.0 -. t) *. ((1.0 -. s) *. dye.(at) +. s *. dye.(at + 1))
                       +. t *. ((1.0 -. s) *. dye.(at + w) +. s *. dye.(at + w + 1))
  end
let run w h u v dye out = advect ~grid:(blocks w 32, blocks h 8) ~block:(32, 8) w h u v dye out

(* == poisson *)
let%kernel poisson (w : int32) (h : int32) (is_wall : uint8 vector) (p : float32 vector) (out : float32 vector) =
  let x = global_idx_x and y = global_idx_y in
  if x < w && y < h then begin
    let i = y * w + x and sum = ref 0.0 and count = ref 0 in
    let add j = if is_wall.(j) = 0 then begin sum := !sum +. p.(j); incr count end in
    if x > 0 then add (i - 1);
    if x < w - 1 then add (i + 1);
    if y > 0 then add (i - w);
    if y < h - 1 then add (i + w);
    out.(i) <- (if !count > 0 then !sum /. float !count else 0.0)
  end
let run w h is_wall p out = poisson ~grid:(blocks w 32, blocks h 8) ~block:(32, 8) w h is_wall p out
