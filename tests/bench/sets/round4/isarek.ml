(* Line for line as in cuda.cu. A section's `run` takes the workload's arguments and fills the last one. *)
let blocks n size = (n + size - 1) / size

(* == floyd *)
let%kernel floyd_start (n : int32) (weights : int32 vector) (paths : int32 vector) =
  if global_idx_x < n then paths.(global_idx_x) <- weights.(global_idx_x)
let%kernel floyd (n : int32) (k : int32) (paths : int32 vector) =
  let i = global_idx_y and j = global_idx_x in
  if i < n && j < n then begin
    let through = paths.(i * n + k) + paths.(k * n + j) in
    if through < paths.(i * n + j) then paths.(i * n + j) <- through
  end
let run n steps weights paths =
  floyd_start ~grid:(blocks (n * n) 256) ~block:256 (n * n) weights paths;
  for k = 0 to steps - 1 do floyd ~grid:(blocks n 32, blocks n 8) ~block:(32, 8) n k paths done

(* == attention *)
let%kernel attention (n : int32) (m : int32) (queries : float32 vector) (keys : float32 vector)
    (values : float32 vector) (out : float32 vector) =
  let i = global_idx_x in
  if i < n then begin
    let query = create_array 32 Local and sum = create_array 32 Local in
    for d = 0 to 31 do query.(d) <- queries.(i * 32 + d); sum.(d) <- 0.0 done;
    let largest = ref (-1e30) and total = ref 0.0 in
    for j = 0 to m - 1 do
      let score = ref 0.0 in
      for d = 0 to 31 do score := !score +. query.(d) *. keys.(j * 32 + d) done;
      let next = max !largest !score in
      let scale = exp (!largest -. next) and weight = exp (!score -. next) in
      total := !total *. scale +. weight;
      for d = 0 to 31 do sum.(d) <- sum.(d) *. scale +. weight *. values.(j * 32 + d) done;
      largest := next
    done;
    for d = 0 to 31 do out.(i * 32 + d) <- sum.(d) /. !total done
  end
let run n m queries keys values out = attention ~grid:(blocks n 128) ~block:128 n m queries keys values out

(* == backproject *)
let%kernel backproject (n : int32) (angles : int32) (cosines : float32 vector) (sines : float32 vector)
    (sinogram : float32 vector) (slice : float32 vector) =
  let x = global_idx_x and y = global_idx_y in
  if x < n && y < n then begin
    let px = float (x - n / 2) and py = float (y - n / 2) and sum = ref 0.0 in
    for a = 0 to angles - 1 do
      let place = px *. cosines.(a) +. py *. sines.(a) +. float n in
      let left = int_of_float place in
      if left >= 0 && left < 2 * n - 1 then begin
        let share = place -. float left and at = a * 2 * n + left in
        sum := !sum +. (1.0 -. share) *. sinogram.(at) +. share *. sinogram.(at + 1)
      end
    done;
    slice.(y * n + x) <- !sum
  end
let run n angles cosines sines sinogram slice =
  backproject ~grid:(blocks n 16, blocks n 16) ~block:(16, 16) n angles cosines sines sinogram slice

(* == grep *)
let%kernel grep (n : int32) (m : int32) (text : uint8 vector) (word : uint8 vector) (starts : uint8 vector) =
  let i = global_idx_x in
  if i < n then begin
    let j = ref 0 in
    if i + m <= n then while !j < m && text.(i + !j) = word.(!j) do incr j done;
    starts.(i) <- (if !j = m then 1 else 0)
  end
let run n m text word starts = grep ~grid:(blocks n 256) ~block:256 n m text word starts

(* == pool *)
let%kernel pool (planes : int32) (height : int32) (width : int32) (source : float32 vector) (out : float32 vector) =
  let index = global_idx_x and rows = height / 2 and columns = width / 2 in
  if index < planes * rows * columns then begin
    let column = index mod columns and row = index / columns mod rows and plane = index / columns / rows in
    let best = ref (-1e30) in
    for y = max (2 * row - 1) 0 to min (2 * row + 1) (height - 1) do
      for x = max (2 * column - 1) 0 to min (2 * column + 1) (width - 1) do
        best := max !best source.((plane * height + y) * width + x)
      done
    done;
    out.(index) <- !best
  end
let run planes height width source out =
  pool ~grid:(blocks (planes * (height / 2) * (width / 2)) 256) ~block:256 planes height width source out
