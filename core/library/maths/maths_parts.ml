(* The functions that take a float apart into a fraction and an exponent, in the kernel language. The conventions are
   those of maths_exp.ml. *)

(** frexp on float32. A denormal's bits, read as an integer, are its value times 2^149. *)
let[@sarek.module] frexp32 (x : float32) : float32 * int32 =
  let size = Int32.bits_of_float x land 0x7fffffff in
  let is_denormal = size < 0x00800000 in
  let enlarged = Int32.bits_of_float (float size) in
  let bits = if is_denormal then enlarged else size in
  let fraction = copysign (Int32.float_of_bits (bits land 0x007fffff lor 0x3f000000)) x in
  let exponent = (bits lsr 23) - (if is_denormal then 126 + 149 else 126) in
  let is_special = size = 0 || size >= 0x7f800000 in
  if is_special then (x, 0) else (fraction, exponent)

(** frexp on float64. *)
let[@sarek.module] frexp64 (x : float64) : float64 * int32 =
  let is_denormal = abs x < 0x1p-1022 in
  let enlarged = x *. 0x1p54 in
  let bits = Int64.bits_of_float (abs (if is_denormal then enlarged else x)) in
  let fraction = copysign (Int64.float_of_bits (bits land 0xfffffffffffffL lor 0x3fe0000000000000L)) x in
  let exponent = Int64.to_int32 (bits lsr 52) - (if is_denormal then 1022 + 54 else 1022) in
  let is_special = x = 0.0 || not (abs x < infinity) in
  if is_special then (x, 0) else (fraction, exponent)

(** p 2^k with one rounding, for p near 1. Past the limit on k, that is 0 or infinite. *)
let[@sarek.module] times_power32 (p : float32) (k : int32) = scale32 p (float (clamp (-160) 160 k) +. shifter32)

(** As times_power32. *)
let[@sarek.module] times_power64 (p : float64) (k : int32) = scale64 p (float (clamp (-1100) 1100 k) +. shifter64)

(** x 2^n. The first clamp keeps the sum of the exponents from wrapping. *)
let[@sarek.module] ldexp_with times_power (fraction, (exponent : int32)) n =
  times_power fraction (exponent + clamp (-4096) 4096 n)

(** ldexp on float32. *)
let[@sarek.module] ldexp32 (x : float32) (n : int32) = ldexp_with times_power32 (frexp32 x) n

(** ldexp on float64. *)
let[@sarek.module] ldexp64 (x : float64) (n : int32) = ldexp_with times_power64 (frexp64 x) n

(** Both parts have the sign of x. *)
let[@sarek.module] modf_of x =
  let whole = floor (abs x) in
  let fraction = abs x -. whole in
  (copysign (if whole = infinity then 0.0 else fraction) x, copysign whole x)

(** modf on float32. *)
let[@sarek.module] modf32 (x : float32) : float32 * float32 = modf_of x

(** modf on float64. *)
let[@sarek.module] modf64 (x : float64) : float64 * float64 = modf_of x

(* Remainders *)

(** a mod b for positive floats whose quotient's whole part is a float too. That is then right or one too large, and
    either way the fused difference is exact. *)
let[@sarek.module] short_remainder a b =
  let rest = a -. floor (a /. b) *. b in
  let raised = rest +. b in
  if rest < 0.0 then raised else rest

(** a mod b for any positive floats, by long division of their fractions, with so many bits at each step. *)
let[@sarek.module] long_remainder frexp times_power (steps, (bits : int32)) a b =
  let (dividend, high) = frexp a and (divisor, low) = frexp b in
  let rest = ref dividend and left = ref (max (high - low) 0) in
  for _ = 1 to steps do
    let shift = min !left bits in
    rest := short_remainder (times_power !rest shift) divisor;
    left := !left - shift
  done;
  let result = if high < low then a else times_power !rest low in
  if divisor > 0.0 && dividend < 1.0 then result else nan

(** One step is enough for a quotient below `most`. A divisor below `least` could leave a denormal on the way. *)
let[@sarek.module] rem_with long_remainder (most, least) x y =
  let a = abs x and b = abs y in
  let short = short_remainder a b in
  let is_short = a /. b < most && b > least in
  let size = if a < b then a else if is_short then short else long_remainder a b in
  copysign size x

(** The exponents of two float32s differ by at most 276. *)
let[@sarek.module] rem32 (x : float32) (y : float32) =
  rem_with (fun a b -> long_remainder frexp32 times_power32 (12, 23) a b) (0x1p24, 0x1p-100) x y

(** Those of two float64s differ by at most 2097. *)
let[@sarek.module] rem64 (x : float64) (y : float64) =
  rem_with (fun a b -> long_remainder frexp64 times_power64 (41, 52) a b) (0x1p53, 0x1p-960) x y

(* Cube roots: x = 2^3k m, so cbrt x = 2^k cbrt m. *)

(** Newton's step from r towards m^(-1/3), which doubles its digits with no division. *)
let[@sarek.module] nearer_inverse_cbrt m r = r +. r *. (1.0 /. 3.0) *. (1.0 -. m *. r *. (r *. r))

(** The last step, on the root itself, has an exact residual. So the root of a cube is exact. *)
let[@sarek.module] cbrt_with inverse_cbrt times_power (fraction, (exponent : int32)) x =
  let k = (exponent + 1200) / 3 - 400 in
  let m = abs fraction *. float (1 lsl (exponent - 3 * k)) in
  let r = inverse_cbrt m in
  let root = m *. (r *. r) in
  let (square, square_low) = exact_product root root in
  let residual = (m -. square *. root) -. square_low *. root in
  let result = copysign (times_power (root +. residual *. (r *. r *. (1.0 /. 3.0))) k) fraction in
  if m > 0.0 && m < infinity then result else x

(** cbrt on float32. *)
let[@sarek.module] cbrt32 (x : float32) =
  cbrt_with (fun m -> nearer_inverse_cbrt m (inverse_cbrt32 m)) times_power32 (frexp32 x) x

(** cbrt on float64. *)
let[@sarek.module] cbrt64 (x : float64) =
  cbrt_with (fun m -> nearer_inverse_cbrt m (nearer_inverse_cbrt m (inverse_cbrt64 m))) times_power64 (frexp64 x) x
