(* Rand in kernels: Philox4x32-10, from Salmon et al., "Parallel random numbers: as easy as 1, 2, 3" (2011).

   Rand.uniform and Rand.normal are computed as float32s, so each is the same number in both widths. rand.c gives the
   same on the host. *)

(** The high and low words of the product, reading both as unsigned. *)
let[@sarek.module] wide_product (multiplier : int64) (word : int32) =
  let product = multiplier * (Int64.of_int32 word land 0xffffffffL) in
  (Int64.to_int32 (product lsr 32), Int64.to_int32 product)

(** One round, on the counter and the key. *)
let[@sarek.module] philox_round ((c0, c1, c2, c3), ((k0 : int32), (k1 : int32))) =
  let (high0, low0) = wide_product 0xd2511f53L c0 in
  let (high1, low1) = wide_product 0xcd9e8d57L c2 in
  ((high1 lxor c1 lxor k0, low1, high0 lxor c3 lxor k1, low0), (k0 + 0x9e3779b9, k1 + 0xbb67ae85))

(** Four random words from a counter of four words and a key of two. *)
let[@sarek.module] philox counter key =
  let five state = philox_round (philox_round (philox_round (philox_round (philox_round state)))) in
  fst (five (five (counter, key)))

(** Rand.bits. *)
let[@sarek.module] rand_bits (seed : int32) (i : int32) =
  let (first, _, _, _) = philox (i, 0, 0, 0) (seed, 0) in
  first

(** Rand.uniform as a float32. *)
let[@sarek.module] rand_uniform32 (seed : int32) (i : int32) : float32 = float (rand_bits seed i lsr 8) *. 0x1p-24

(** Rand.uniform as a float64. *)
let[@sarek.module] rand_uniform64 (seed : int32) (i : int32) = Float64.of_float32 (rand_uniform32 seed i)

(** Rand.normal as a float32, by Box and Muller's transform of the second and third words, so that it is independent of
    Rand.uniform. The sine of twice an angle within pi/4 of 0 is distributed as that of any angle. *)
let[@sarek.module] rand_normal32 (seed : int32) (i : int32) : float32 =
  let (_, second, third, _) = philox (i, 0, 0, 0) (seed, 0) in
  let radius = sqrt (-8.0 *. log32 (float ((second lsr 1) lor 1) *. 0x1p-31)) in
  let angle = float third *. 0x1.921fb6p-32 in
  radius *. odd_series sin_tail32 angle *. even_series cos_tail32 angle

(** Rand.normal as a float64. *)
let[@sarek.module] rand_normal64 (seed : int32) (i : int32) = Float64.of_float32 (rand_normal32 seed i)

(** The middle of the one of 2^52 equal parts of the interval from 0 to 1 that two words choose. *)
let[@sarek.module] fine_fraction (high : int32) (low : int32) : float64 =
  float (high lsr 6) *. 0x1p-26 +. (float (low lsr 6) *. 0x1p-52 +. 0x1p-53)

(** Rand.uniform64. *)
let[@sarek.module] rand_fine_uniform64 (seed : int32) (i : int32) =
  let (first, second, _, _) = philox (i, 0, 0, 0) (seed, 0) in
  fine_fraction first second

(** Rand.normal64, by the same transform as Rand.normal. It needs four words, so it has a counter of its own. *)
let[@sarek.module] rand_fine_normal64 (seed : int32) (i : int32) : float64 =
  let (first, second, third, fourth) = philox (i, 1, 0, 0) (seed, 0) in
  let radius = sqrt (-8.0 *. log64 (fine_fraction first second)) in
  let angle = (fine_fraction third fourth -. 0.5) *. half_pi in
  radius *. odd_series sin_tail64 angle *. even_series cos_tail64 angle
