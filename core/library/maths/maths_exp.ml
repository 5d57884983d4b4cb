(* Exponentials, logarithms and the functions made of them, in the kernel language.

   A function without a width in its name serves both widths, and takes what differs between them as its first
   arguments. A product written inside a sum is one fused multiply-add, and the error bounds rely on that. Both arms of
   a choice are computed first, so that the choice needs no branch.

   Some drivers take a float32 denormal for 0 in arithmetic and comparisons. Where that would change a result by more
   than a denormal, as in a logarithm, the operand is read through its bits. *)

(** Unlike min and max, it keeps a NaN. *)
let[@sarek.module] clamp low high x =
  let raised = if x < low then low else x in
  if raised > high then high else raised

(** The rounded sum and its exact error, where a is 0 or no smaller than b. *)
let[@sarek.module] exact_sum a b =
  let sum = a +. b in
  (sum, (a -. sum) +. b)

(** The rounded product and its exact error. *)
let[@sarek.module] exact_product a b =
  let product = a *. b in
  (product, a *. b -. product)

(** log 2. *)
let log_2 = 0.6931471805599453

(** 1 / log 2. *)
let log2_e = 1.4426950408889634

(* Exponentials: x = k log 2 + r, so exp x = 2^k exp r. *)

(** Adding it rounds a float to an integer k, and leaves k plus twice the exponent's bias in the sum's low bits. *)
let shifter32 = 0x1.8p23 +. 254.0

(** As shifter32. *)
let shifter64 = 0x1.8p52 +. 2046.0

(** p 2^k, given t = k + shifter32. Two factors reach the denormals and infinity, with one rounding. *)
let[@sarek.module] scale32 (p : float32) (t : float32) =
  let both = Int32.bits_of_float t in
  let first = both lsr 1 in
  p *. Int32.float_of_bits (first lsl 23) *. Int32.float_of_bits ((both - first) lsl 23)

(** As scale32. *)
let[@sarek.module] scale64 (p : float64) (t : float64) =
  let both = Int64.bits_of_float t in
  let first = both lsr 1 in
  p *. Int64.float_of_bits (first lsl 52) *. Int64.float_of_bits ((both - first) lsl 52)

(** Gives k + shifter, and r. *)
let[@sarek.module] exp_reduce shifter (ln2_high, ln2_low) x =
  let t = x *. log2_e +. shifter in
  let k = t -. shifter in
  (t, (x -. k *. ln2_high) -. k *. ln2_low)

(** factor * exp x, which overflows only if the product does. *)
let[@sarek.module] exp_times32 factor (x : float32) =
  let (t, r) = exp_reduce shifter32 (ln2_parts32 ()) (clamp (-104.0) 90.0 x) in
  scale32 (factor *. (1.0 +. r *. (1.0 +. r *. exp_tail32 r))) t

(** As exp_times32. *)
let[@sarek.module] exp_times64 factor (x : float64) =
  let (t, r) = exp_reduce shifter64 (ln2_parts64 ()) (clamp (-746.0) 711.0 x) in
  scale64 (factor *. (1.0 +. r *. (1.0 +. r *. exp_tail64 r))) t

(** exp on float32. *)
let[@sarek.module] exp32 (x : float32) = exp_times32 1.0 x

(** exp on float64. *)
let[@sarek.module] exp64 (x : float64) = exp_times64 1.0 x

(** 2^x, which is exact at whole numbers. Past the limit it is 0 or infinite. *)
let[@sarek.module] exp2_with scale tail shifter limit x =
  let inside = clamp (-.limit) limit x in
  let t = inside +. shifter in
  let r = (inside -. (t -. shifter)) *. log_2 in
  scale (1.0 +. r *. (1.0 +. r *. tail r)) t

(** exp2 on float32. *)
let[@sarek.module] exp232 (x : float32) = exp2_with scale32 exp_tail32 shifter32 151.0 x

(** exp2 on float64. *)
let[@sarek.module] exp264 (x : float64) = exp2_with scale64 exp_tail64 shifter64 1076.0 x

(** 2^k (exp r - 1) + (2^k - 1), in halves since 2^k alone may overflow. *)
let[@sarek.module] expm1_with scale tail (t, r) x =
  let half = scale 0.5 t in
  let result = 2.0 *. (half *. (r +. r *. r *. tail r) +. (half -. 0.5)) in
  if abs x < 0x1p-54 then x else result

(** expm1 on float32. *)
let[@sarek.module] expm132 (x : float32) =
  expm1_with scale32 exp_tail32 (exp_reduce shifter32 (ln2_parts32 ()) (clamp (-20.0) 89.0 x)) x

(** expm1 on float64. *)
let[@sarek.module] expm164 (x : float64) =
  expm1_with scale64 exp_tail64 (exp_reduce shifter64 (ln2_parts64 ()) (clamp (-40.0) 710.0 x)) x

(* Logarithms: x = 2^e (1 + f), so log x = e log 2 + log (1 + f). *)

(** Gives e and f for a positive x, with 1 + f between sqrt 0.5 and sqrt 2. *)
let[@sarek.module] log_reduce32 (x : float32) : float32 * float32 =
  let is_denormal = x < 0x1p-126 in
  let enlarged = float (Int32.bits_of_float x) in
  let bits = Int32.bits_of_float (if is_denormal then enlarged else x) in
  let e = (bits - 0x3f3504f3) asr 23 in
  (float (e - (if is_denormal then 149 else 0)), Int32.float_of_bits (bits - (e lsl 23)) -. 1.0)

(** As log_reduce32. *)
let[@sarek.module] log_reduce64 (x : float64) : float64 * float64 =
  let is_denormal = x < 0x1p-1022 in
  let enlarged = x *. 0x1p54 in
  let bits = Int64.bits_of_float (if is_denormal then enlarged else x) in
  let e = (bits - 0x3fe6a09e667f3bcdL) asr 52 in
  (float (Int64.to_int32 e - (if is_denormal then 54 else 0)), Int64.float_of_bits (bits - (e lsl 52)) -. 1.0)

(** The result where x is positive and finite, and elsewhere what every logarithm gives. `bits` are those of x. *)
let[@sarek.module] log_limits bits x result =
  let if_positive = if x < infinity then result else x in
  let otherwise = if bits lsl 1 = 0 then neg_infinity else nan in
  if bits > 0 then if_positive else otherwise

(** Gives e and log (1 + f) to `combine`. *)
let[@sarek.module] log_with32 combine (x : float32) =
  let (e, f) = log_reduce32 x in
  log_limits (Int32.bits_of_float x) x (combine e (f +. f *. f *. log_tail32 f))

(** As log_with32. *)
let[@sarek.module] log_with64 combine (x : float64) =
  let (e, f) = log_reduce64 x in
  log_limits (Int64.bits_of_float x) x (combine e (f +. f *. f *. log_tail64 f))

(** log (2^e m), given e and log m. *)
let[@sarek.module] in_base_e e log_m = e *. log_2 +. log_m

(** log2 (2^e m), which is exact at powers of 2. *)
let[@sarek.module] in_base_2 e log_m = log_m *. log2_e +. e

(** log10 (2^e m), given log10 2 in two parts, which make it exact at powers of 10. *)
let[@sarek.module] in_base_10 (high, low) e log_m = e *. high +. (log_m *. 0.4342944819032518 +. e *. low)

(** log on float32. *)
let[@sarek.module] log32 (x : float32) = log_with32 in_base_e x

(** log on float64. *)
let[@sarek.module] log64 (x : float64) = log_with64 in_base_e x

(** log2 on float32. *)
let[@sarek.module] log232 (x : float32) = log_with32 in_base_2 x

(** log2 on float64. *)
let[@sarek.module] log264 (x : float64) = log_with64 in_base_2 x

(** log10 on float32. *)
let[@sarek.module] log1032 (x : float32) = log_with32 (fun e m -> in_base_10 (log10_2_parts32 ()) e m) x

(** log10 on float64. *)
let[@sarek.module] log1064 (x : float64) = log_with64 (fun e m -> in_base_10 (log10_2_parts64 ()) e m) x

(** The logarithm of the rounded 1 + x, corrected for that rounding. *)
let[@sarek.module] log1p_with log x =
  let u = 1.0 +. x in
  let rough = log u in
  let corrected = rough +. (x -. (u -. 1.0)) /. u in
  let result = if abs rough < infinity then corrected else rough in
  if u = 1.0 then x else result

(** log1p on float32. *)
let[@sarek.module] log1p32 (x : float32) = log1p_with log32 x

(** log1p on float64. *)
let[@sarek.module] log1p64 (x : float64) = log1p_with log64 x

(* Powers: x^y = exp (y log x). The exponential turns the product's absolute error into a relative one, so the
   logarithm and the product are each carried as the sum of two floats. *)

(** log (2^e (1 + f)) as two floats, from log (1 + f) = 2 s + 2/3 s^3 + s^5 tail, where s = f / (2 + f). *)
let[@sarek.module] wide_log tail (ln2_high, ln2_low) (e, f) =
  let inverse = 1.0 /. (2.0 +. f) in
  let s = f *. inverse in
  let s_low = ((f -. 2.0 *. s) -. s *. f) *. inverse in
  let (z, z_low) = exact_product s s in
  let (cube, cube_low) = exact_product s z in
  let two_thirds = 2.0 /. 3.0 in
  let (third_term, third_low) = exact_product cube two_thirds in
  let small = cube *. ((2.0 -. 3.0 *. two_thirds) /. 3.0) +. ((s *. z_low +. cube_low) *. two_thirds +. third_low) in
  let slope = 2.0 +. z *. (2.0 +. 2.0 *. z) in
  let rest = cube *. z *. tail z +. (slope *. s_low +. small) in
  let (first, first_low) = exact_sum (e *. ln2_high) (2.0 *. s) in
  let (second, second_low) = exact_sum first third_term in
  exact_sum second (e *. ln2_low +. (first_low +. second_low +. rest))

(** exp (p + p_low), close enough that a result which is a float comes out exactly. Past the limit, exp is 0 or
    infinite. *)
let[@sarek.module] wide_exp scale tail shifter (ln2_high, ln2_low) limit (p, p_low) =
  let inside = clamp (-.limit) limit p in
  let t = inside *. log2_e +. shifter in
  let k = t -. shifter in
  let (r, r_low) = exact_sum (inside -. k *. ln2_high) ((if inside = p then p_low else 0.0) -. k *. ln2_low) in
  let (sum, sum_low) = exact_sum 1.0 r in
  scale (sum +. (r *. r *. tail r +. (r_low *. sum +. sum_low))) t

(** y log |x| as two floats, given log |x| as two. *)
let[@sarek.module] pow_exponent bits_of x y (high, low) =
  let (p, p_low) = exact_product y (log_limits (bits_of (abs x)) (abs x) high) in
  (p, y *. low +. p_low)

(** x^y given |x|^y, with the special cases of C's pow. *)
let[@sarek.module] pow_sign x y magnitude =
  let is_whole = floor y = y in
  let is_even = 2.0 *. floor (0.5 *. y) = y in
  let signed = copysign magnitude x in
  let if_whole = if is_even then magnitude else signed in
  let if_fraction = if x < 0.0 && x > neg_infinity then nan else magnitude in
  let result = if is_whole then if_whole else if_fraction in
  if y = 0.0 || x = 1.0 || (x = -1.0 && is_even) then 1.0 else result

(** A small normal number in place of a denormal: as a power it too is not whole, and gives 1. *)
let[@sarek.module] not_denormal32 (x : float32) : float32 =
  let stand_in = copysign 0x1p-100 x in
  if abs x < 0x1p-126 && Int32.bits_of_float x lsl 1 <> 0 then stand_in else x

(** pow on float32. *)
let[@sarek.module] pow32 (x : float32) (y : float32) =
  let ln2 = ln2_parts32 () in
  let y = not_denormal32 y in
  let exponent = pow_exponent Int32.bits_of_float x y (wide_log atanh_tail32 ln2 (log_reduce32 (abs x))) in
  pow_sign (not_denormal32 x) y (wide_exp scale32 exp_tail32 shifter32 ln2 105.0 exponent)

(** pow on float64. *)
let[@sarek.module] pow64 (x : float64) (y : float64) =
  let ln2 = ln2_parts64 () in
  let exponent = pow_exponent Int64.bits_of_float x y (wide_log atanh_tail64 ln2 (log_reduce64 (abs x))) in
  pow_sign x y (wide_exp scale64 exp_tail64 shifter64 ln2 746.0 exponent)

(* Hyperbolic functions *)

(** sinh x, given half of exp |x|. Near 0 the difference would cancel. *)
let[@sarek.module] sinh_with tail half x =
  let a = abs x in
  let z = a *. a in
  let near = a +. a *. z *. tail z in
  let far = half -. 0.25 /. half in
  copysign (if a < 1.0 then near else far) x

(** sinh on float32. *)
let[@sarek.module] sinh32 (x : float32) = sinh_with sinh_tail32 (exp_times32 0.5 (abs x)) x

(** sinh on float64. *)
let[@sarek.module] sinh64 (x : float64) = sinh_with sinh_tail64 (exp_times64 0.5 (abs x)) x

(** cosh x, given half of exp |x|. *)
let[@sarek.module] cosh_of half = half +. 0.25 /. half

(** cosh on float32. *)
let[@sarek.module] cosh32 (x : float32) = cosh_of (exp_times32 0.5 (abs x))

(** cosh on float64. *)
let[@sarek.module] cosh64 (x : float64) = cosh_of (exp_times64 0.5 (abs x))

(** Past 20, tanh rounds to 1 in both widths. *)
let[@sarek.module] tanh_with expm1 x =
  let a = abs x in
  let e = expm1 (2.0 *. (if a > 20.0 then 20.0 else a)) in
  copysign (e /. (e +. 2.0)) x

(** tanh on float32. *)
let[@sarek.module] tanh32 (x : float32) = tanh_with expm132 x

(** tanh on float64. *)
let[@sarek.module] tanh64 (x : float64) = tanh_with expm164 x

(** log (a + sqrt (a^2 + 1)), in a form that does not cancel near 0. Where the square could overflow, it is log 2a. *)
let[@sarek.module] asinh_with log1p x =
  let a = abs x in
  let is_huge = a > 0x1p60 in
  let excess = a +. a *. a /. (1.0 +. sqrt (a *. a +. 1.0)) in
  copysign (log1p (if is_huge then a else excess) +. (if is_huge then log_2 else 0.0)) x

(** asinh on float32. *)
let[@sarek.module] asinh32 (x : float32) = asinh_with log1p32 x

(** asinh on float64. *)
let[@sarek.module] asinh64 (x : float64) = asinh_with log1p64 x

(** log (x + sqrt (x^2 - 1)), from x - 1, which is exact near 1. A huge x is treated as in asinh_with. *)
let[@sarek.module] acosh_with log1p x =
  let t = x -. 1.0 in
  let is_huge = x > 0x1p60 in
  let excess = t +. sqrt (t *. t +. 2.0 *. t) in
  let result = log1p (if is_huge then x else excess) +. (if is_huge then log_2 else 0.0) in
  if x < 1.0 then nan else result

(** acosh on float32. *)
let[@sarek.module] acosh32 (x : float32) = acosh_with log1p32 x

(** acosh on float64. *)
let[@sarek.module] acosh64 (x : float64) = acosh_with log1p64 x

(** Half of log ((1 + a) / (1 - a)). That ratio less 1 is 2a plus a term whose rounding hardly counts near 0. *)
let[@sarek.module] atanh_with log1p x =
  let twice = 2.0 *. abs x in
  let result = 0.5 *. log1p (twice *. (abs x /. (1.0 -. abs x)) +. twice) in
  if abs x > 1.0 then nan else copysign result x

(** atanh on float32. *)
let[@sarek.module] atanh32 (x : float32) = atanh_with log1p32 x

(** atanh on float64. *)
let[@sarek.module] atanh64 (x : float64) = atanh_with log1p64 x

(* Others *)

(** Past the limit, erf rounds to 1. *)
let[@sarek.module] erf_with exp near far limit x =
  let a = abs x in
  let below_one = a +. a *. near (a *. a) in
  let above_one = 1.0 -. exp (far (a -. 1.0)) in
  let inside = if a < 1.0 then below_one else above_one in
  copysign (if a >= limit then 1.0 else inside) x

(** erf on float32. *)
let[@sarek.module] erf32 (x : float32) = erf_with exp32 erf_near32 erf_far32 4.0 x

(** erf on float64. *)
let[@sarek.module] erf64 (x : float64) = erf_with exp64 erf_near64 erf_far64 6.0 x

(** erfc a = exp (-a^2) (1 + p) / (1 + 2a), where p is small and smooth in t = a / (a + 3) (Shepherd and Laframboise,
    1981). The quotient is corrected for its own rounding, and for that of a^2. Past 28, erfc rounds to 0. *)
let[@sarek.module] erfc_with exp_times tail x =
  let a = if abs x > 28.0 then 28.0 else abs x in
  let t = a /. (a +. 3.0) in
  let p = t *. tail (t -. 0.5) in
  let inverse = 1.0 /. (1.0 +. 2.0 *. a) in
  let rough = p *. inverse +. inverse in
  let residual = 2.0 *. (0.5 -. a *. rough) +. (p -. rough) in
  let (square, square_low) = exact_product a a in
  let result = exp_times (rough +. (residual *. inverse -. rough *. square_low)) (-.square) in
  let mirrored = 2.0 -. result in
  if x < 0.0 then mirrored else result

(** erfc on float32. *)
let[@sarek.module] erfc32 (x : float32) = erfc_with exp_times32 erfc_tail32 x

(** erfc on float64. *)
let[@sarek.module] erfc64 (x : float64) = erfc_with exp_times64 erfc_tail64 x

(** Operands beyond `limit` or its inverse, a power of 2, are scaled so that their squares stay in range. *)
let[@sarek.module] hypot_with limit x y =
  let larger = max (abs x) (abs y) in
  let up = limit *. limit in
  let down = 1.0 /. up in
  let is_huge = larger > limit in
  let is_tiny = larger < 1.0 /. limit in
  let into = if is_huge then down else if is_tiny then up else 1.0 in
  let back = if is_huge then up else if is_tiny then down else 1.0 in
  let a = x *. into in
  let b = y *. into in
  let result = back *. sqrt (a *. a +. b *. b) in
  if larger = infinity then infinity else result

(** hypot on float32. *)
let[@sarek.module] hypot32 (x : float32) (y : float32) = hypot_with 0x1p50 x y

(** hypot on float64. *)
let[@sarek.module] hypot64 (x : float64) (y : float64) = hypot_with 0x1p400 x y

(** rsqrt on float32. *)
let[@sarek.module] rsqrt32 (x : float32) = 1.0 /. sqrt x

(** rsqrt on float64. *)
let[@sarek.module] rsqrt64 (x : float64) = 1.0 /. sqrt x
