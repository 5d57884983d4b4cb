(* A section's `run` takes the workload's arguments and fills the last one. *)
let blocks n size = (n + size - 1) / size

(* == layernorm *)
let%kernel layernorm (width : int32) (gain : float32 vector) (source : float32 vector) (out : float32 vector) =
  let%shared sums = Array.create Float32 256 in
  let%shared squares = Array.create Float32 256 in
  let t = thread_idx_x and first = block_idx_x * width in
  let sum = ref 0.0 and square = ref 0.0 and i = ref thread_idx_x in
  while !i < width do
    let x = source.(first + !i) in
    sum := !sum +. x; square := !square +. x *. x; i := !i + block_dim_x
  done;
  sums.(t) <- !sum; squares.(t) <- !square;
  barrier ();
  let half = ref (block_dim_x / 2) in
  while !half > 0 do
    if t < !half then begin
      sums.(t) <- sums.(t) +. sums.(t + !half); squares.(t) <- squares.(t) +. squares.(t + !half)
    end;
    barrier ();
    half := !half / 2
  done;
  let mean = sums.(0) /. float width in
  let scale = 1.0 /. sqrt (squares.(0) /. float width -. mean *. mean +. 1e-5) in
  i := t;
  while !i < width do
    out.(first + !i) <- (source.(first + !i) -. mean) *. scale *. gain.(!i); i := !i + block_dim_x
  done
let run rows width gain source out = layernorm ~grid:rows ~block:256 width gain source out

(* == gemv *)
let%kernel gemv (rows : int32) (columns : int32) (matrix : float32 vector) (x : float32 vector) (y : float32 vector) =
  let row = global_idx_x / 32 and lane = thread_idx_x land 31 in
  if row < rows then begin
    let sum = ref 0.0 and j = ref lane in
    while !j < columns do sum := !sum +. matrix.(row * columns + !j) *. x.(!j); j := !j + 32 done;
    for step = 0 to 4 do sum := !sum +. warp_shuffle_down !sum (16 lsr step) done;
    if lane = 0 then y.(row) <- !sum
  end
let run rows columns matrix x y = gemv ~grid:(blocks (32 * rows) 256) ~block:256 rows columns matrix x y

(* == convolution *)
let%kernel convolution (channels : int32) (side : int32) (weights : float32 vector) (source : float32 vector)
    (out : float32 vector) =
  let index = global_idx_x in
  if index < channels * side * side then begin
    let x = index mod side and y = index / side mod side and filter = index / (side * side) in
    let sum = ref 0.0 in
    for c = 0 to channels - 1 do
      for ky = 0 to 2 do
        for kx = 0 to 2 do
          let sy = y + ky - 1 and sx = x + kx - 1 in
          if sy >= 0 && sy < side && sx >= 0 && sx < side then
            sum := !sum +. weights.(((filter * channels + c) * 3 + ky) * 3 + kx) *. source.((c * side + sy) * side + sx)
        done
      done
    done;
    out.(index) <- max !sum 0.0
  end
let run channels side weights source out =
  convolution ~grid:(blocks (channels * side * side) 256) ~block:256 channels side weights source out

(* == elimination *)
let%kernel elimination_start (n : int32) (start : float32 vector) (a : float32 vector) =
  if global_idx_x < n then a.(global_idx_x) <- start.(global_idx_x)
let%kernel elimination (n : int32) (k : int32) (a : float32 vector) =
  let j = global_idx_x and i = global_idx_y in
  if i > k && j > k && i < n && j < n then
    a.(i * n + j) <- a.(i * n + j) -. a.(i * n + k) /. a.(k * n + k) *. a.(k * n + j)
let run n start a =
  elimination_start ~grid:(blocks (n * n) 256) ~block:256 (n * n) start a;
  for k = 0 to n - 2 do elimination ~grid:(blocks n 32, blocks n 8) ~block:(32, 8) n k a done

(* == disparity *)
let%kernel disparity (w : int32) (h : int32) (left : uint8 vector) (right : uint8 vector) (out : uint8 vector) =
  let x = global_idx_x and y = global_idx_y in
  if x >= 18 && x < w - 2 && y >= 2 && y < h - 2 then begin
    let least = ref 1000000 and best = ref 0 in
    for d = 0 to 15 do
      let cost = ref 0 in
      for dy = -2 to 2 do
        for dx = -2 to 2 do
          cost := !cost + abs (left.((y + dy) * w + x + dx) - right.((y + dy) * w + x + dx - d))
        done
      done;
      if !cost < !least then begin least := !cost; best := d end
    done;
    out.(y * w + x) <- !best
  end
let run w h left right out = disparity ~grid:(blocks w 16, blocks h 16) ~block:(16, 16) w h left right out

(* == crc *)
let%kernel crc (n : int32) (size : int32) (table : int32 vector) (bytes : uint8 vector) (sums : int32 vector) =
  let i = global_idx_x in
  if i < n then begin
    let sum = ref (-1) in
    for k = 0 to size - 1 do sum := table.((!sum lxor bytes.(i * size + k)) land 255) lxor (!sum lsr 8) done;
    sums.(i) <- lnot !sum
  end
let run n size table bytes sums = crc ~grid:(blocks n 128) ~block:128 n size table bytes sums

(* == hotspot *)
let%kernel hotspot (n : int32) (power : float32 vector) (heat : float32 vector) (out : float32 vector) =
  let%shared tile = Array.create Float32 (18 * 18) in
  let tx = thread_idx_x and ty = thread_idx_y and x = global_idx_x and y = global_idx_y in
  let at x y = heat.(min (max y 0) (n - 1) * n + min (max x 0) (n - 1)) in
  let c = (ty + 1) * 18 + tx + 1 in
  tile.(c) <- at x y;
  if tx = 0 then tile.(c - 1) <- at (x - 1) y;
  if tx = 15 then tile.(c + 1) <- at (x + 1) y;
  if ty = 0 then tile.(c - 18) <- at x (y - 1);
  if ty = 15 then tile.(c + 18) <- at x (y + 1);
  barrier ();
  if x < n && y < n then begin
    let around = tile.(c - 1) +. tile.(c + 1) +. tile.(c - 18) +. tile.(c + 18) in
    out.(y * n + x) <- tile.(c) +. 0.1 *. (around -. 4.0 *. tile.(c) +. power.(y * n + x))
  end
let run n power heat out = hotspot ~grid:(blocks n 16, blocks n 16) ~block:(16, 16) n power heat out

(* == mri *)
let%kernel mri (n : int32) (m : int32) (samples : float32 vector) (xs : float32 vector) (ys : float32 vector)
    (out : float32 vector) =
  let i = global_idx_x in
  if i < n then begin
    let re = ref 0.0 and im = ref 0.0 in
    for k = 0 to m - 1 do
      let phase = 6.2831853 *. (samples.(3 * k) *. xs.(i) +. samples.(3 * k + 1) *. ys.(i)) in
      re := !re +. samples.(3 * k + 2) *. cos phase;
      im := !im +. samples.(3 * k + 2) *. sin phase
    done;
    out.(2 * i) <- !re; out.(2 * i + 1) <- !im
  end
let run n m samples xs ys out = mri ~grid:(blocks n 256) ~block:256 n m samples xs ys out

(* == embedding *)
let%kernel embedding (bags : int32) (width : int32) (starts : int32 vector) (words : int32 vector)
    (table : float32 vector) (out : float32 vector) =
  let index = global_idx_x in
  if index < bags * width then begin
    let bag = index / width and d = index mod width and sum = ref 0.0 in
    for k = starts.(bag) to starts.(bag + 1) - 1 do sum := !sum +. table.(words.(k) * width + d) done;
    out.(index) <- !sum
  end
let run bags width starts words table out =
  embedding ~grid:(blocks (bags * width) 256) ~block:256 bags width starts words table out

(* == argmax *)
let%kernel argmax (rows : int32) (columns : int32) (scores : float32 vector) (best : int32 vector) =
  let row = global_idx_x in
  if row < rows then begin
    let most = ref scores.(row * columns) and place = ref 0 in
    for j = 1 to columns - 1 do
      let score = scores.(row * columns + j) in
      if score > !most then begin most := score; place := j end
    done;
    best.(row) <- !place
  end
let run rows columns scores best = argmax ~grid:(blocks rows 128) ~block:128 rows columns scores best

(* == upsample *)
let%kernel upsample (w : int32) (h : int32) (source : float32 vector) (out : float32 vector) =
  let x = global_idx_x and y = global_idx_y in
  if x < 2 * w && y < 2 * h then begin
    let x0 = x / 2 and y0 = y / 2 in
    let x1 = min (x0 + x mod 2) (w - 1) and y1 = min (y0 + y mod 2) (h - 1) in
    out.(y * 2 * w + x) <-
      0.25 *. (source.(y0 * w + x0) +. source.(y0 * w + x1) +. source.(y1 * w + x0) +. source.(y1 * w + x1))
  end
let run w h source out = upsample ~grid:(blocks (2 * w) 32, blocks (2 * h) 8) ~block:(32, 8) w h source out

(* == distances *)
let%kernel distances (n : int32) (dimensions : int32) (points : float32 vector) (out : float32 vector) =
  let j = global_idx_x and i = global_idx_y in
  if i < n && j < n then begin
    let sum = ref 0.0 in
    for d = 0 to dimensions - 1 do
      let gap = points.(i * dimensions + d) -. points.(j * dimensions + d) in
      sum := !sum +. gap *. gap
    done;
    out.(i * n + j) <- sqrt !sum
  end
let run n dimensions points out = distances ~grid:(blocks n 16, blocks n 16) ~block:(16, 16) n dimensions points out
