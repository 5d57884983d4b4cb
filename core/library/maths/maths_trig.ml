(* Trigonometric functions and their inverses, in the kernel language. The conventions are those of maths_exp.ml.

   An angle is reduced to x = k pi/2 + r with |r| <= pi/4. Only the two low bits of k matter. *)

(** pi / 2. *)
let half_pi = 1.5707963267948966

(** The rounded sum and its exact error, whichever operand is the larger. *)
let[@sarek.module] exact_sum_unordered a b =
  let sum = a +. b in
  let from_b = sum -. a in
  (sum, (a -. (sum -. from_b)) +. (b -. from_b))

(** Takes whole turns from a number of quarter turns, exactly. *)
let[@sarek.module] within_a_turn q = q -. 4.0 *. floor (0.25 *. q +. 0.5)

(** Payne and Hanek's reduction, for any angle: x times each piece of 2/pi, exactly and without its whole turns, adds up
    to k and a fraction in two floats. Every thread takes every piece, so the table is read at one place at a time. *)
let[@sarek.module] multiply_out two_over_pi (pieces, ratio) (pi_1, pi_2, _) x =
  let scaled = ref x and k = ref 0.0 and high = ref 0.0 and low = ref 0.0 in
  for i = 0 to pieces - 1 do
    let (product, product_low) = exact_product !scaled (two_over_pi i) in
    let (first, first_low) = exact_sum_unordered !high (within_a_turn product) in
    let (second, second_low) = exact_sum_unordered first (within_a_turn product_low) in
    let whole = floor (second +. 0.5) in
    let (fraction, fraction_low) = exact_sum (second -. whole) (!low +. first_low +. second_low) in
    k := !k +. whole;
    high := fraction;
    low := fraction_low;
    scaled := !scaled *. ratio
  done;
  (!k, !high *. pi_1 +. (!high *. pi_2 +. !low *. pi_1))

(** Gives k + shifter, which has k in its low bits, and r. Up to the limit, Cody and Waite's reduction is enough. *)
let[@sarek.module] reduce_angle two_over_pi layout (pi_1, pi_2, pi_3) shifter limit x =
  let t = x *. 0.6366197723675814 +. shifter in
  let k = t -. shifter in
  let r = ((x -. k *. pi_1) -. k *. pi_2) -. k *. pi_3 in
  if abs x > limit then
    let (k, r) = multiply_out two_over_pi layout (pi_1, pi_2, pi_3) x in
    (k +. shifter, r)
  else (t, r)

(** Gives k and r. *)
let[@sarek.module] reduce_angle32 (x : float32) =
  let (t, r) = reduce_angle two_over_pi32 (two_over_pi_layout32 ()) (half_pi_parts32 ()) 0x1.8p23 0x1p20 x in
  (Int32.bits_of_float t, r)

(** As reduce_angle32. *)
let[@sarek.module] reduce_angle64 (x : float64) =
  let (t, r) = reduce_angle two_over_pi64 (two_over_pi_layout64 ()) (half_pi_parts64 ()) 0x1.8p52 0x1p40 x in
  (Int64.to_int32 (Int64.bits_of_float t), r)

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

(** The angle of (x, y), with the special cases of C's atan2: two zeros have the ratio 0, and two infinities 1. Positive
    floats are in the order of their bits. *)
let[@sarek.module] atan2_with bits_of tail y x =
  let run = abs x and rise = abs y in
  let is_steep = bits_of rise > bits_of run in
  let quotient = (if is_steep then run else rise) /. (if is_steep then rise else run) in
  let is_equal = bits_of run = bits_of rise && run = rise in
  let if_equal = if bits_of run = 0 then 0.0 else 1.0 in
  let angle = angle_of_ratio tail is_steep (if is_equal then if_equal else quotient) in
  let mirrored = 2.0 *. half_pi -. angle in
  copysign (if copysign 1.0 x < 0.0 then mirrored else angle) y

(** atan on float32. *)
let[@sarek.module] atan32 (x : float32) = atan_with atan_tail32 x

(** atan on float64. *)
let[@sarek.module] atan64 (x : float64) = atan_with atan_tail64 x

(** atan2 on float32. *)
let[@sarek.module] atan232 (y : float32) (x : float32) = atan2_with Int32.bits_of_float atan_tail32 y x

(** atan2 on float64. *)
let[@sarek.module] atan264 (y : float64) (x : float64) = atan2_with Int64.bits_of_float atan_tail64 y x
