(* isarek, in the same GPU formulation as opencl.cl. The file is cut at the "==" lines, and each section's `run`
   takes the workload's arguments. *)

(* == saxpy *)
let%kernel saxpy (n : int32) (a : float32) (x : float32 vector) (y : float32 vector) =
  let i = get_global_id 0 in
  if i < n then y.(i) <- a *. x.(i) +. y.(i)
let run n a x y = Execute.run saxpy ~grid:((n + 255) / 256, 1, 1) ~block:(256, 1, 1) [Int n; Float a; Vec x; Vec y]

(* == pi *)
let%kernel pi (n : int32) (out : float32 vector) =
  let i = get_global_id 0 in
  if i < n then
    let x = (float i +. 0.5) /. float n in
    out.(i) <- 4.0 /. (1.0 +. x *. x)
let run n out = Execute.run pi ~grid:(n / 256, 1, 1) ~block:(256, 1, 1) [Int n; Vec out]

(* == mandelbrot *)
let%kernel mandelbrot (n : int32) (iters : int32) (x0 : float32) (y0 : float32) (dx : float32) (dy : float32) (out : int32 vector) =
  let px = get_global_id 0 and py = get_global_id 1 in
  if px < n && py < n then begin
    let cx = x0 +. float px *. dx and cy = y0 +. float py *. dy in
    let x = ref 0.0 and y = ref 0.0 and k = ref 0 in
    while !k < iters && !x *. !x +. !y *. !y <= 4.0 do
      let t = !x *. !x -. !y *. !y +. cx in
      y := 2.0 *. !x *. !y +. cy;
      x := t;
      incr k
    done;
    out.(py * n + px) <- !k
  end
let run n iters x0 y0 dx dy out =
  Execute.run mandelbrot ~grid:(n / 16, n / 16, 1) ~block:(16, 16, 1)
    [Int n; Int iters; Float x0; Float y0; Float dx; Float dy; Vec out]

(* == matmul *)
let%kernel matmul (n : int32) (a : float32 vector) (b : float32 vector) (c : float32 vector) =
  let j = get_global_id 0 and i = get_global_id 1 in
  let s = ref 0.0 in
  for k = 0 to n - 1 do s := !s +. a.(i * n + k) *. b.(k * n + j) done;
  c.(i * n + j) <- !s
let run n a b c = Execute.run matmul ~grid:(n / 16, n / 16, 1) ~block:(16, 16, 1) [Int n; Vec a; Vec b; Vec c]

(* == matmul_tiled *)
let%kernel matmul_tiled (n : int32) (a : float32 vector) (b : float32 vector) (c : float32 vector) =
  let%shared ta = Array.create Float32 256 in
  let%shared tb = Array.create Float32 256 in
  let j = get_global_id 0 and i = get_global_id 1 in
  let tx = get_local_id 0 and ty = get_local_id 1 in
  let s = ref 0.0 in
  for tile = 0 to n / 16 - 1 do
    ta.(ty * 16 + tx) <- a.(i * n + tile * 16 + tx);
    tb.(ty * 16 + tx) <- b.((tile * 16 + ty) * n + j);
    barrier ();
    for k = 0 to 15 do s := !s +. ta.(ty * 16 + k) *. tb.(k * 16 + tx) done;
    barrier ()
  done;
  c.(i * n + j) <- !s
let run n a b c = Execute.run matmul_tiled ~grid:(n / 16, n / 16, 1) ~block:(16, 16, 1) [Int n; Vec a; Vec b; Vec c]

(* == reduce *)
let run (_ : int) x out = Vector.set out 0 (Parallel.sum x)

(* == reduce_blocks *)
let%kernel block_sums (n : int32) (x : float32 vector) (out : float32 vector) =
  let%shared part = Array.create Float32 256 in
  let i = get_global_id 0 and t = get_local_id 0 in
  part.(t) <- (if i < n then x.(i) else 0.0);
  barrier ();
  let s = ref 128 in
  while !s > 0 do
    if t < !s then part.(t) <- part.(t) +. part.(t + !s);
    barrier ();
    s := !s lsr 1
  done;
  if t = 0 then out.(get_group_id 0) <- part.(0)
let rec run n x =
  let step sums = Execute.run block_sums ~grid:(n / 256, 1, 1) ~block:(256, 1, 1) [Int n; Vec x; Vec sums] in
  if n <= 256 then step else
    let sums = Vector.create Float32 (n / 256) in
    let rest = run (n / 256) sums in
    fun out -> step sums; rest out

(* == nbody *)
let%kernel nbody (n : int32) (eps : float32) (x : float32 vector) (y : float32 vector) (z : float32 vector)
    (m : float32 vector) (ax : float32 vector) (ay : float32 vector) (az : float32 vector) =
  let i = get_global_id 0 in
  let xi = x.(i) and yi = y.(i) and zi = z.(i) in
  let sx = ref 0.0 and sy = ref 0.0 and sz = ref 0.0 in
  for j = 0 to n - 1 do
    let dx = x.(j) -. xi and dy = y.(j) -. yi and dz = z.(j) -. zi in
    let r = 1.0 /. sqrt (dx *. dx +. dy *. dy +. dz *. dz +. eps) in
    let f = m.(j) *. r *. r *. r in
    sx := !sx +. f *. dx; sy := !sy +. f *. dy; sz := !sz +. f *. dz
  done;
  ax.(i) <- !sx; ay.(i) <- !sy; az.(i) <- !sz
let run n eps x y z m ax ay az =
  Execute.run nbody ~grid:(n / 256, 1, 1) ~block:(256, 1, 1) [Int n; Float eps; Vec x; Vec y; Vec z; Vec m; Vec ax; Vec ay; Vec az]

(* == black_scholes *)
let cnd d =
  let k = 1.0 /. (1.0 +. 0.2316419 *. abs_float d) in
  let p = k *. (0.31938153 +. k *. (-0.356563782 +. k *. (1.781477937 +. k *. (-1.821255978 +. k *. 1.330274429)))) in
  let w = 0.39894228 *. exp (-0.5 *. d *. d) *. p in
  if d > 0.0 then 1.0 -. w else w
let%kernel black_scholes (n : int32) (r : float32) (v : float32) (s : float32 vector) (k : float32 vector)
    (t : float32 vector) (call : float32 vector) (put : float32 vector) =
  let i = get_global_id 0 in
  if i < n then begin
    let vt = v *. sqrt t.(i) in
    let d = (log (s.(i) /. k.(i)) +. (r +. 0.5 *. v *. v) *. t.(i)) /. vt in
    let c1 = cnd d and c2 = cnd (d -. vt) and e = k.(i) *. exp (-. r *. t.(i)) in
    call.(i) <- s.(i) *. c1 -. e *. c2;
    put.(i) <- e *. (1.0 -. c2) -. s.(i) *. (1.0 -. c1)
  end
let run n r v s k t call put =
  Execute.run black_scholes ~grid:(n / 256, 1, 1) ~block:(256, 1, 1) [Int n; Float r; Float v; Vec s; Vec k; Vec t; Vec call; Vec put]

(* == stencil *)
let%kernel stencil (n : int32) (a : float32 vector) (out : float32 vector) =
  let x = get_global_id 0 and y = get_global_id 1 in
  let i = y * n + x in
  if x > 0 && x < n - 1 && y > 0 && y < n - 1 then
    out.(i) <- 0.2 *. (a.(i) +. a.(i - 1) +. a.(i + 1) +. a.(i - n) +. a.(i + n))
let run n a out = Execute.run stencil ~grid:(n / 16, n / 16, 1) ~block:(16, 16, 1) [Int n; Vec a; Vec out]

(* == histogram histogram_blocks *)
let%kernel histogram (n : int32) (x : float32 vector) (bins : int32 vector) =
  let%shared mine = Array.create Int32 256 in
  let t = get_local_id 0 and chunk = n / grid_dim_x in
  let lo = get_group_id 0 * chunk in
  mine.(t) <- 0;
  barrier ();
  let i = ref t in
  while !i < chunk do
    ignore (atomic_add mine (int_of_float (x.(lo + !i) *. 256.0)) 1);
    i := !i + 256
  done;
  barrier ();
  ignore (atomic_add bins t mine.(t))
let run n x bins =
  Vector.fill bins 0l;
  Execute.run histogram ~grid:(n / 4096, 1, 1) ~block:(256, 1, 1) [Int n; Vec x; Vec bins]

(* == transpose *)
let%kernel transpose (n : int32) (a : float32 vector) (out : float32 vector) =
  let x = get_global_id 0 and y = get_global_id 1 in
  out.(x * n + y) <- a.(y * n + x)
let run n a out = Execute.run transpose ~grid:(n / 16, n / 16, 1) ~block:(16, 16, 1) [Int n; Vec a; Vec out]

(* == gather *)
let%kernel gather (n : int32) (x : float32 vector) (index : int32 vector) (out : float32 vector) =
  let i = get_global_id 0 in
  if i < n then out.(i) <- x.(index.(i))
let run n x index out = gather ~grid:(n / 256) ~block:256 n x index out

(* == hash *)
let%kernel hash (n : int32) (rounds : int32) (out : int32 vector) =
  let i = get_global_id 0 in
  let h = ref i in
  for _ = 1 to rounds do
    h := (!h lxor (!h lsr 16)) * 0x7feb352d;
    h := (!h lxor (!h lsr 15)) * 0x46ca68b5 + 1
  done;
  if i < n then out.(i) <- !h
let run n rounds out = hash ~grid:(n / 256) ~block:256 n rounds out

(* == oscillator *)
let%kernel oscillator (n : int32) (steps : int32) (start : float64 vector) (out : float64 vector) =
  let i = get_global_id 0 in
  if i < n then begin
    let x = ref start.(i) and v = ref 0.0 in
    for _ = 1 to steps do
      v := !v -. 0.01 *. (!x *. !x *. !x);
      x := !x +. 0.01 *. !v
    done;
    out.(i) <- !x
  end
let run n steps start out = oscillator ~grid:(n / 256) ~block:256 n steps start out

(* == records *)
type particle = { x : float32; y : float32; vx : float32; vy : float32 } [@@sarek.type]
let%kernel records (n : int32) (ps : particle vector) (out : float32 vector) =
  let i = get_global_id 0 in
  if i < n then
    let p = ps.(i) in
    out.(i) <- 0.5 *. (p.vx *. p.vx +. p.vy *. p.vy) +. sqrt (p.x *. p.x +. p.y *. p.y)
let run n (flat : float32 vector) =
  let particle i = { x = flat.(4 * i); y = flat.(4 * i + 1); vx = flat.(4 * i + 2); vy = flat.(4 * i + 3) } in
  let ps = Parallel.init particle_custom n particle in
  fun out -> records ~grid:(n / 256) ~block:256 n ps out

(* == small_blocks *)
let%kernel smooth (n : int32) (x : float32 vector) (out : float32 vector) =
  let i = get_global_id 0 in
  if i > 0 && i < n - 1 then out.(i) <- 0.25 *. x.(i - 1) +. 0.5 *. x.(i) +. 0.25 *. x.(i + 1)
let run n x out = smooth ~grid:(n / 8) ~block:8 n x out
