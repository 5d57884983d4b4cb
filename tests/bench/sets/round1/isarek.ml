(* Line for line as in cuda.cu. A section's `run` takes the workload's arguments and fills the last one. *)
let blocks n size = (n + size - 1) / size

(* == sobel *)
let%kernel sobel (w : int32) (h : int32) (src : uint8 vector) (dst : uint8 vector) =
  let x = global_idx_x and y = global_idx_y in
  if x < w && y < h then begin
    if x = 0 || y = 0 || x = w - 1 || y = h - 1 then dst.(y * w + x) <- 0
    else begin
      let at dx dy = src.((y + dy) * w + x + dx) in
      let gx = at 1 (-1) + 2 * at 1 0 + at 1 1 - at (-1) (-1) - 2 * at (-1) 0 - at (-1) 1 in
      let gy = at (-1) 1 + 2 * at 0 1 + at 1 1 - at (-1) (-1) - 2 * at 0 (-1) - at 1 (-1) in
      dst.(y * w + x) <- min 255 (int_of_float (0.5 *. sqrt (float (gx * gx + gy * gy))))
    end
  end
let run w h src dst = sobel ~grid:(blocks w 16, blocks h 16) ~block:(16, 16) w h src dst

(* == cell_list *)
let%kernel cell_list (n : int32) (side : int32) (starts : int32 vector) (xs : float32 vector) (ys : float32 vector)
    (zs : float32 vector) (forces : float32 vector) =
  let i = global_idx_x in
  if i < n then begin
    let x = xs.(i) and y = ys.(i) and z = zs.(i) in
    let cx = int_of_float x and cy = int_of_float y and cz = int_of_float z in
    let fx = ref 0.0 and fy = ref 0.0 and fz = ref 0.0 in
    for nz = max 0 (cz - 1) to min (side - 1) (cz + 1) do
      for ny = max 0 (cy - 1) to min (side - 1) (cy + 1) do
        for nx = max 0 (cx - 1) to min (side - 1) (cx + 1) do
          let cell = (nz * side + ny) * side + nx in
          for j = starts.(cell) to starts.(cell + 1) - 1 do
            let dx = x -. xs.(j) and dy = y -. ys.(j) and dz = z -. zs.(j) in
            let square = dx *. dx +. dy *. dy +. dz *. dz in
            if square < 1.0 && square > 0.0 then begin
              let push = 1.0 /. sqrt square -. 1.0 in
              fx := !fx +. push *. dx; fy := !fy +. push *. dy; fz := !fz +. push *. dz
            end
          done
        done
      done
    done;
    forces.(3 * i) <- !fx; forces.(3 * i + 1) <- !fy; forces.(3 * i + 2) <- !fz
  end
let run n side starts xs ys zs forces = cell_list ~grid:(blocks n 128) ~block:128 n side starts xs ys zs forces

(* == dct8 *)
let%kernel dct8 (w : int32) (h : int32) (basis : float32 vector) (src : float32 vector) (dst : float32 vector) =
  let left = global_idx_x * 8 and top = global_idx_y * 8 in
  if left < w && top < h then begin
    let line = create_array 8 Local and rows = create_array 64 Local in
    for y = 0 to 7 do
      for x = 0 to 7 do line.(x) <- src.((top + y) * w + left + x) done;
      for u = 0 to 7 do
        let sum = ref 0.0 in
        for x = 0 to 7 do sum := !sum +. basis.(u * 8 + x) *. line.(x) done;
        rows.(y * 8 + u) <- !sum
      done
    done;
    for v = 0 to 7 do
      for u = 0 to 7 do
        let sum = ref 0.0 in
        for y = 0 to 7 do sum := !sum +. basis.(v * 8 + y) *. rows.(y * 8 + u) done;
        dst.((top + v) * w + left + u) <- !sum
      done
    done
  end
let run w h basis src dst = dct8 ~grid:(blocks w 128, blocks h 64) ~block:(16, 8) w h basis src dst

(* == fft512 *)
let%kernel fft512 (twiddles : float32 vector) (src : float32 vector) (dst : float32 vector) =
  let%shared re = Array.create Float32 512 in
  let%shared im = Array.create Float32 512 in
  let t = thread_idx_x and first = block_idx_x * 1024 in
  re.(t) <- src.(first + t); re.(t + 256) <- src.(first + t + 256);
  im.(t) <- src.(first + t + 512); im.(t + 256) <- src.(first + t + 768);
  for stage = 0 to 8 do
    let span = 1 lsl stage in
    let k = t land (span - 1) in
    let wr = twiddles.(k lsl (8 - stage)) and wi = twiddles.(256 + (k lsl (8 - stage))) in
    barrier ();
    let ar = re.(t) and ai = im.(t) in
    let br = wr *. re.(t + 256) -. wi *. im.(t + 256) and bi = wr *. im.(t + 256) +. wi *. re.(t + 256) in
    barrier ();
    let j = (t - k) * 2 + k in
    re.(j) <- ar +. br; im.(j) <- ai +. bi;
    re.(j + span) <- ar -. br; im.(j + span) <- ai -. bi
  done;
  barrier ();
  dst.(first + t) <- re.(t); dst.(first + t + 256) <- re.(t + 256);
  dst.(first + t + 512) <- im.(t); dst.(first + t + 768) <- im.(t + 256)
let run count twiddles src dst = fft512 ~grid:count ~block:256 twiddles src dst

(* == hough *)
let%kernel hough_clear (n : int32) (votes : int32 vector) = if global_idx_x < n then votes.(global_idx_x) <- 0
let%kernel hough (n : int32) (angles : int32) (radii : int32) (cosines : int32 vector) (sines : int32 vector)
    (xs : int32 vector) (ys : int32 vector) (votes : int32 vector) =
  let i = global_idx_x in
  if i < n then begin
    let x = xs.(i) and y = ys.(i) in
    for a = 0 to angles - 1 do
      let radius = ((x * cosines.(a) + y * sines.(a)) asr 10) + radii / 2 in
      ignore (atomic_add votes (a * radii + radius) 1)
    done
  end
let run n angles radii cosines sines xs ys votes =
  hough_clear ~grid:(blocks (angles * radii) 256) ~block:256 (angles * radii) votes;
  hough ~grid:(blocks n 256) ~block:256 n angles radii cosines sines xs ys votes
