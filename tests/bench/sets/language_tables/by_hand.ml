(* The kernels of isarek.ml, with captured vectors for their tables. *)
let blocks n size = (n + size - 1) / size
let wrap i n = if i < 0 then i + n else if i >= n then i - n else i

let[@sarek.module] collide (cx, cy, opposite, weight) w h (omega : float32) solid src dst =
  let x = global_idx_x and y = global_idx_y in
  if x < w && y < h then begin
    let f = create_array 9 Local in
    let rho = ref 0.0 and mx = ref 0.0 and my = ref 0.0 in
    for q = 0 to 8 do
      f.(q) <- src.((q * h + wrap (y - cy.(q)) h) * w + wrap (x - cx.(q)) w);
      rho := !rho +. f.(q);
      mx := !mx +. float cx.(q) *. f.(q);
      my := !my +. float cy.(q) *. f.(q)
    done;
    let ux = !mx /. !rho and uy = !my /. !rho and is_solid = solid.(y * w + x) <> 0 in
    let base = 1.0 -. 1.5 *. (ux *. ux +. uy *. uy) in
    for q = 0 to 8 do
      let cu = 3.0 *. (float cx.(q) *. ux +. float cy.(q) *. uy) in
      let balance = weight.(q) *. !rho *. (base +. cu +. 0.5 *. cu *. cu) in
      dst.((q * h + y) * w + x) <- (if is_solid then f.(opposite.(q)) else f.(q) +. omega *. (balance -. f.(q)))
    done
  end

let[@sarek.module] encipher box (words : int32 vector) out =
  let word = ref words.(global_idx_x) in
  for round = 1 to 8 do
    let byte k = box.((!word lsr (8 * k)) land 255) lsl (8 * ((k + 1) land 3)) in
    let mixed = byte 0 lor byte 1 lor byte 2 lor byte 3 in
    word := (mixed lxor (mixed lsr 3)) + round
  done;
  out.(global_idx_x) <- !word

(* == literal_lbm captured_lbm *)
let cx = Vector.of_list Int32 [0; 1; 0; -1; 0; 1; -1; -1; 1]
let cy = Vector.of_list Int32 [0; 0; 1; 0; -1; 1; 1; -1; -1]
let opposite = Vector.of_list Int32 [0; 3; 4; 1; 2; 7; 8; 5; 6]
let weight = Vector.init Float32 9 (fun q -> if q = 0 then 4. /. 9. else if q < 5 then 1. /. 9. else 1. /. 36.)
let%kernel lbm w h omega solid src dst = collide (cx, cy, opposite, weight) w h omega solid src dst
let run w h omega solid src dst = lbm ~grid:(blocks w 32, blocks h 8) ~block:(32, 8) w h omega solid src dst

(* == literal_sbox captured_sbox *)
let box = Vector.init Int32 256 (fun i -> Int32.of_int ((i * (2 * i + 1) + 99) land 255))
let%kernel sbox words out = encipher box words out
let run n words out = sbox ~threads:n words out
