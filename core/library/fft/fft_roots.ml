(* Tables of roots of unity. The host works them out in float64, so every device multiplies by the same numbers. *)

(* exp (-2 pi i k / n), for k >= 0. Symmetries bring the angle under pi / 4 exactly, before anything is rounded. *)
let root k n =
  let eighths = 8 * (k mod n) in
  let octant = eighths / n and rest = eighths mod n in
  let angle = Float.pi /. 4. *. (float (if octant land 1 = 0 then rest else n - rest) /. float n) in
  let c = cos angle and s = sin angle in
  let x, y = if (octant + 1) land 2 = 0 then (c, s) else (s, c) in
  { Complex.re = (if (octant + 2) land 4 = 0 then x else 0. -. x); im = (if octant < 4 then 0. -. y else y) }
[@@private]

(* The same less 1, for a small angle, without the cancellation. *)
let root_less_one k n =
  let half = (root k (2 * n)).Complex.im in
  { (root k n) with Complex.re = -2. *. half *. half }
[@@private]

(* The latest tables, newest first. They are only read, so the host keeps their elements even if a device is lost. *)
let tables : ((string * int * int) * Complex.t vector) list ref = ref [] [@@private]

let table (kind : Complex.t kind) key length entry =
  let is_wanted (other, v) = other = key && Vector.kind v = kind in
  match List.find_opt is_wanted !tables with
  | Some (_, v) -> v
  | None ->
    let v = Vector.init kind length entry in
    (* At most 64 tables and 2^22 entries stay, which is enough for several transforms of any length. *)
    let rec keep count room = function
      | ((_, v) as first) :: rest when count > 0 && Vector.length v <= room ->
        first :: keep (count - 1) (room - Vector.length v) rest
      | _ -> []
    in
    if length <= 1 lsl 22 then tables := keep 64 (1 lsl 22) ((key, v) :: !tables);
    v
[@@private]

(* Kernel code that multiplies input r of a pass's butterfly by its twiddle factor, root (r * k) (radix * span).

   A long table would be as large as the data. So there the factor is a root for the upper bits of k, plus its product
   with the small difference that the lower seven make, which loses hardly more than one rounding. *)
let twiddle kind (radix, span) =
  let n = radix * span and table name = table kind (name, radix, span) in
  if span = 1 then Parallel.code (fun _ _ z -> z)
  else if span <= 2048 then
    let roots = table "twiddles" n (fun i -> root (i / span * (i mod span)) n) in
    Parallel.code (fun r k z -> if r = 0 then z else Complex.mul z roots.(r * span + k))
  else
    let columns = Parallel.chunks span 128 in
    let coarse = table "coarse" (radix * columns) (fun i -> root (i / columns * 128 * (i mod columns)) n)
    and fine = table "fine" (radix * 128) (fun i -> root_less_one (i / 128 * (i mod 128)) n) in
    Parallel.code (fun r k z ->
        if r = 0 then z
        else
          let w = coarse.(r * columns + k lsr 7) in
          Complex.mul z (Complex.add w (Complex.mul w fine.(r * 128 + k land 127))))
[@@private]
