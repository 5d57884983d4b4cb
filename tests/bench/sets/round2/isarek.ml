(* Line for line as in cuda.cu. A section's `run` takes the workload's arguments and fills the last one. *)
let blocks n size = (n + size - 1) / size

(* == fdtd *)
let%kernel fdtd_start (n : int32) (start : float32 vector) (hx : float32 vector) (hy : float32 vector)
    (ez : float32 vector) =
  let i = global_idx_x in
  if i < n then begin ez.(i) <- start.(i); hx.(i) <- 0.0; hy.(i) <- 0.0 end
let%kernel fdtd_magnetic (n : int32) (hx : float32 vector) (hy : float32 vector) (ez : float32 vector) =
  let x = global_idx_x and y = global_idx_y in
  if x < n && y < n then begin
    let i = y * n + x in
    if y < n - 1 then hx.(i) <- hx.(i) -. 0.5 *. (ez.(i + n) -. ez.(i));
    if x < n - 1 then hy.(i) <- hy.(i) +. 0.5 *. (ez.(i + 1) -. ez.(i))
  end
let%kernel fdtd_electric (n : int32) (medium : float32 vector) (hx : float32 vector) (hy : float32 vector)
    (ez : float32 vector) =
  let x = global_idx_x and y = global_idx_y in
  if x >= 1 && x < n && y >= 1 && y < n then begin
    let i = y * n + x in
    ez.(i) <- ez.(i) +. medium.(i) *. (hy.(i) -. hy.(i - 1) -. hx.(i) +. hx.(i - n))
  end
let run n steps medium start hx hy ez =
  let grid = (blocks n 32, blocks n 8) in
  fdtd_start ~grid:(blocks (n * n) 256) ~block:256 (n * n) start hx hy ez;
  for _ = 1 to steps do
    fdtd_magnetic ~grid ~block:(32, 8) n hx hy ez;
    fdtd_electric ~grid ~block:(32, 8) n medium hx hy ez
  done

(* == resample *)
let lerp a b t = a +. t *. (b -. a)
let%kernel resample (w : int32) (h : int32) (cosine : float32) (sine : float32) (src : uint8 vector)
    (dst : uint8 vector) =
  let x = global_idx_x and y = global_idx_y in
  if x < w && y < h then begin
    let dx = float (x - w / 2) and dy = float (y - h / 2) in
    let u = cosine *. dx -. sine *. dy +. float (w / 2) and v = sine *. dx +. cosine *. dy +. float (h / 2) in
    let out = (y * w + x) * 3 in
    if u >= 0.0 && v >= 0.0 && u < float (w - 1) && v < float (h - 1) then begin
      let left = int_of_float u and top = int_of_float v in
      let fu = u -. float left and fv = v -. float top and p = (top * w + left) * 3 in
      for c = 0 to 2 do
        let upper = lerp (float src.(p + c)) (float src.(p + 3 + c)) fu in
        let lower = lerp (float src.(p + 3 * w + c)) (float src.(p + 3 * w + 3 + c)) fu in
        dst.(out + c) <- int_of_float (lerp upper lower fv +. 0.5)
      done
    end else
      for c = 0 to 2 do dst.(out + c) <- 0 done
  end
let run w h cosine sine src dst = resample ~grid:(blocks w 16, blocks h 16) ~block:(16, 16) w h cosine sine src dst

(* == knn *)
let%kernel knn (n : int32) (m : int32) (points : float32 vector) (queries : float32 vector) (nearest : int32 vector) =
  let i = global_idx_x in
  if i < n then begin
    let x = queries.(3 * i) and y = queries.(3 * i + 1) and z = queries.(3 * i + 2) in
    let best = create_array 8 Local and which = create_array 8 Local in
    for k = 0 to 7 do best.(k) <- 1e30; which.(k) <- -1 done;
    for j = 0 to m - 1 do
      let dx = points.(3 * j) -. x and dy = points.(3 * j + 1) -. y and dz = points.(3 * j + 2) -. z in
      let square = dx *. dx +. dy *. dy +. dz *. dz in
      if square < best.(7) then begin
        let k = ref 7 in
        while !k > 0 && best.(!k - 1) > square do
          best.(!k) <- best.(!k - 1);
          which.(!k) <- which.(!k - 1);
          decr k
        done;
        best.(!k) <- square;
        which.(!k) <- j
      end
    done;
    for k = 0 to 7 do nearest.(8 * i + k) <- which.(k) done
  end
let run n m points queries nearest = knn ~grid:(blocks n 128) ~block:128 n m points queries nearest

(* == align *)
let%kernel align (firsts : uint8 vector) (seconds : uint8 vector) (scores : int32 vector) =
  let%shared second = Array.create Int32 128 in
  let%shared waves = Array.create Int32 (2 * 129) in
  let%shared top = Array.create Int32 1 in
  let t = thread_idx_x in
  let base = firsts.(global_idx_x) in
  second.(t) <- seconds.(global_idx_x);
  waves.(t + 1) <- 0;
  waves.(129 + t + 1) <- 0;
  if t = 0 then begin waves.(0) <- 0; waves.(129) <- 0; top.(0) <- 0 end;
  let left = ref 0 and corner = ref 0 and best = ref 0 in
  for diagonal = 0 to 254 do
    barrier ();
    let column = diagonal - t and now = diagonal mod 2 in
    if column >= 0 && column < 128 then begin
      let up = waves.((1 - now) * 129 + t) in
      let paired = !corner + (if base = second.(column) then 2 else -1) in
      left := max (max 0 paired) (max up !left - 1);
      waves.(now * 129 + t + 1) <- !left;
      corner := up;
      best := max !best !left
    end
  done;
  ignore (atomic_max top 0 !best);
  barrier ();
  if t = 0 then scores.(block_idx_x) <- top.(0)
let run pairs firsts seconds scores = align ~grid:pairs ~block:128 firsts seconds scores

(* == zbuffer *)
let%kernel zbuffer_clear (n : int32) (depth : int32 vector) = if global_idx_x < n then depth.(global_idx_x) <- 0x7f800000
let%kernel zbuffer (n : int32) (side : int32) (xs : float32 vector) (ys : float32 vector) (zs : float32 vector)
    (depth : int32 vector) =
  let i = global_idx_x in
  if i < n then begin
    let z = zs.(i) and half = 0.5 *. float side in
    let u = (xs.(i) /. z +. 1.0) *. half and v = (ys.(i) /. z +. 1.0) *. half in
    if u >= 0.0 && v >= 0.0 && u < float side && v < float side then
      ignore (atomic_min depth (int_of_float v * side + int_of_float u) (Int32.bits_of_float z))
  end
let run n side xs ys zs depth =
  zbuffer_clear ~grid:(blocks (side * side) 256) ~block:256 (side * side) depth;
  zbuffer ~grid:(blocks n 256) ~block:256 n side xs ys zs depth
