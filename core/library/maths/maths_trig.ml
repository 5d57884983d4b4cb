(* Trigonometric functions and their inverses, in the kernel language. The conventions are those of maths_exp.ml.

   An angle is reduced to x = k pi/2 + r with |r| <= pi/4. Only the two low bits of k matter. *)

(** pi / 2. *)
let half_pi = 1.5707963267948966

(** Payne and Hanek's reduction of m 2^e, as k and a signed fraction of 128 bits. Digits of 2/pi that add only
    multiples of 4 are skipped, and the next `limbs` times 32 of them are multiplied by m, from the lowest up. *)
let[@sarek.module] quarter_turns two_over_pi (limbs : int32) (m : int64) (e : int32) =
  let mask = 0xffffffffL in
  let start = e + 30 in
  let high = ref 0L and low = ref 0L and carry = ref 0L and below = ref 0L in
  for step = 0 to limbs do
    let place = (start lsr 5) + limbs - step in
    let digits = (two_over_pi (place lsr 1) lsr (32 - 32 * (place land 1))) land mask in
    let limb = (((digits lsl 32) lor !below) lsr (32 - (start land 31))) land mask in
    let sum = (m land mask) * limb + (!carry land mask) in
    carry := (m lsr 32) * limb + (!carry lsr 32) + (sum lsr 32);
    low := (!low lsr 32) lor (!high lsl 32);
    high := (!high lsr 32) lor (sum lsl 32);
    below := digits
  done;
  (Int64.to_int32 ((!high + 0x2000000000000000L) lsr 62), (!high lsl 2) lor (!low lsr 62), !low lsl 2)

(** Gives k and r for x, given the quarter turns of |x|. *)
let[@sarek.module] angle_of_turns (pi_1, pi_2, _) x ((k : int32), (high : int64), (low : int64)) =
  let lead = float high in
  let rest = float (low lsr 11) *. 0x1p-53 +. float (high - Int64.of_float lead) in
  let r = (lead *. pi_1 +. (lead *. pi_2 +. rest *. pi_1)) *. 0x1p-64 in
  ((if x < 0.0 then -k else k), r *. copysign 1.0 x +. x *. 0.0)

(** Cody and Waite's reduction, for moderate angles. The first number that it gives has k in its low bits. *)
let[@sarek.module] subtract_turns shifter (pi_1, pi_2, pi_3) x =
  let t = x *. 0.6366197723675814 +. shifter in
  let k = t -. shifter in
  (t, ((x -. k *. pi_1) -. k *. pi_2) -. k *. pi_3)

(** Gives k and r. *)
let[@sarek.module] reduce_angle32 (x : float32) : int32 * float32 =
  let (t, r) = subtract_turns 0x1.8p23 (half_pi_parts32 ()) x in
  if abs x > 0x1p16 then
    let bits = Int32.bits_of_float (abs x) in
    let m = Int64.of_int32 ((bits land 0x7fffff) lor 0x800000) in
    angle_of_turns (half_pi_parts32 ()) x (quarter_turns two_over_pi32 3 m ((bits lsr 23) - 150))
  else (Int32.bits_of_float t, r)

(** As reduce_angle32. *)
let[@sarek.module] reduce_angle64 (x : float64) : int32 * float64 =
  let (t, r) = subtract_turns 0x1.8p52 (half_pi_parts64 ()) x in
  if abs x > 0x1p40 then
    let bits = Int64.bits_of_float (abs x) in
    let m = (bits land 0xfffffffffffffL) lor 0x10000000000000L in
    angle_of_turns (half_pi_parts64 ()) x (quarter_turns two_over_pi64 6 m (Int64.to_int32 (bits lsr 52) - 1075))
  else (Int64.to_int32 (Int64.bits_of_float t), r)

(** x + x^3 tail, the form of an odd function near 0. *)
let[@sarek.module] odd_series tail x =
  let z = x *. x in
  x +. x *. z *. tail z

(** 1 + x^2 tail. *)
let[@sarek.module] even_series tail x =
  let z = x *. x in
  1.0 +. z *. tail z

(** The sine of k pi/2 + r, and a number of quarter turns more. *)
let[@sarek.module] sine sin_tail cos_tail (more : int32) ((k : int32), r) =
  let quadrant = k + more in
  let s = odd_series sin_tail r in
  let c = even_series cos_tail r in
  let size = if quadrant land 1 = 0 then s else c in
  let negated = -.size in
  if quadrant land 2 = 0 then size else negated

(** The tangent of k pi/2 + r. *)
let[@sarek.module] tangent tail ((k : int32), r) =
  let t = odd_series tail r in
  let turned = -1.0 /. t in
  if k land 1 = 0 then t else turned

(** The reduction loses the sign of a zero. *)
let[@sarek.module] unless_zero x result = if x = 0.0 then x else result

(** sin on float32. *)
let[@sarek.module] sin32 (x : float32) = unless_zero x (sine sin_tail32 cos_tail32 0 (reduce_angle32 x))

(** sin on float64. *)
let[@sarek.module] sin64 (x : float64) = unless_zero x (sine sin_tail64 cos_tail64 0 (reduce_angle64 x))

(** cos on float32. *)
let[@sarek.module] cos32 (x : float32) = sine sin_tail32 cos_tail32 1 (reduce_angle32 x)

(** cos on float64. *)
let[@sarek.module] cos64 (x : float64) = sine sin_tail64 cos_tail64 1 (reduce_angle64 x)

(** tan on float32. *)
let[@sarek.module] tan32 (x : float32) = unless_zero x (tangent tan_tail32 (reduce_angle32 x))

(** tan on float64. *)
let[@sarek.module] tan64 (x : float64) = unless_zero x (tangent tan_tail64 (reduce_angle64 x))

(* Inverses *)

(** asin a for a up to 1/2. For a larger a, half of acos a, which is asin (sqrt ((1 - a) / 2)). *)
let[@sarek.module] folded_asin tail a =
  let square = a *. a in
  let folded = 0.5 -. 0.5 *. a in
  let root = sqrt folded in
  let z = if a > 0.5 then folded else square in
  let s = if a > 0.5 then root else a in
  s +. s *. z *. tail z

(** The inverse sine. *)
let[@sarek.module] asin_with tail x =
  let p = folded_asin tail (abs x) in
  let far = half_pi -. 2.0 *. p in
  copysign (if abs x > 0.5 then far else p) x

(** The inverse cosine. *)
let[@sarek.module] acos_with tail x =
  let p = copysign (folded_asin tail (abs x)) x in
  let near = half_pi -. p in
  let far = 2.0 *. p +. (if x < 0.0 then 2.0 *. half_pi else 0.0) in
  if abs x > 0.5 then far else near

(** asin on float32. *)
let[@sarek.module] asin32 (x : float32) = asin_with asin_tail32 x

(** asin on float64. *)
let[@sarek.module] asin64 (x : float64) = asin_with asin_tail64 x

(** acos on float32. *)
let[@sarek.module] acos32 (x : float32) = acos_with asin_tail32 x

(** acos on float64. *)
let[@sarek.module] acos64 (x : float64) = acos_with asin_tail64 x

(** The angle whose tangent is the ratio, at most 1; or whose cotangent it is, if it is steep. *)
let[@sarek.module] angle_of_ratio tail is_steep ratio =
  let angle = odd_series tail ratio in
  let complement = half_pi -. angle in
  if is_steep then complement else angle

(** The inverse tangent. *)
let[@sarek.module] atan_with tail x =
  let a = abs x in
  let inverse = 1.0 /. a in
  copysign (angle_of_ratio tail (a > 1.0) (if a > 1.0 then inverse else a)) x

(** The angle of (x, y), with the special cases of C's atan2: two zeros have the ratio 0, and two infinities 1. *)
let[@sarek.module] atan2_with tail y x =
  let run = abs x and rise = abs y in
  let is_steep = rise > run in
  let quotient = (if is_steep then run else rise) /. (if is_steep then rise else run) in
  let if_equal = if run = 0.0 then 0.0 else 1.0 in
  let angle = angle_of_ratio tail is_steep (if run = rise then if_equal else quotient) in
  let mirrored = 2.0 *. half_pi -. angle in
  copysign (if copysign 1.0 x < 0.0 then mirrored else angle) y

(** atan on float32. *)
let[@sarek.module] atan32 (x : float32) = atan_with atan_tail32 x

(** atan on float64. *)
let[@sarek.module] atan64 (x : float64) = atan_with atan_tail64 x

(** atan2 on float32. *)
let[@sarek.module] atan232 (y : float32) (x : float32) = atan2_with atan_tail32 y x

(** atan2 on float64. *)
let[@sarek.module] atan264 (y : float64) (x : float64) = atan2_with atan_tail64 y x
