(* Complex numbers, on the host and in kernels. Their type, `t = { re : float; im : float }`, is predefined.
   Where two operands are annotated 'z, it is so that a kernel refuses two widths at the call, and not in here. *)

(** 0. *)
let zero = { re = 0.; im = 0. }

(** 1. *)
let one = { re = 1.; im = 0. }

(** The square root of -1. *)
let i = { re = 0.; im = 1. }

(** The negation. *)
let neg z = { re = -.z.re; im = -.z.im }

(** The conjugate. *)
let conj z = { z with im = -.z.im }

(** The sum. *)
let add (a : 'z) (b : 'z) = { re = a.re +. b.re; im = a.im +. b.im }

(** The difference. *)
let sub (a : 'z) (b : 'z) = { re = a.re -. b.re; im = a.im -. b.im }

(** The product. *)
let mul (a : 'z) (b : 'z) = { re = (a.re *. b.re) -. (a.im *. b.im); im = (a.re *. b.im) +. (a.im *. b.re) }

(** The quotient, by Smith's method, which avoids overflow on the way. *)
let div (a : 'z) (b : 'z) =
  let is_steep = abs_float b.re < abs_float b.im in
  let rotate z = if is_steep then { re = z.im; im = -.z.re } else z in
  let a = rotate a and b = rotate b in
  let ratio = b.im /. b.re in
  let scale = b.re +. (ratio *. b.im) in
  { re = (a.re +. (ratio *. a.im)) /. scale; im = (a.im -. (ratio *. a.re)) /. scale }

(** 1 / z. *)
let inv z = div one z

(** The square of the magnitude. *)
let norm2 z = (z.re *. z.re) +. (z.im *. z.im)

(** The magnitude. *)
let norm z = hypot z.re z.im

(** The angle, from -pi to pi. *)
let arg z = atan2 z.im z.re

(** From a magnitude and an angle. *)
let polar magnitude angle = { re = magnitude *. cos angle; im = magnitude *. sin angle }

(** The square root whose real part is not negative. *)
let sqrt z =
  let larger = sqrt ((0.5 *. abs_float z.re) +. (0.5 *. norm z)) in
  if larger = 0. then zero
  else if z.re >= 0. then { re = larger; im = 0.5 *. z.im /. larger }
  else { re = 0.5 *. abs_float z.im /. larger; im = (if z.im < 0. then -.larger else larger) }

(** e to the power z. *)
let exp z = polar (exp z.re) z.im

(** The natural logarithm. *)
let log z = { re = log (norm z); im = arg z }

(** The first to the power of the second. *)
let pow (base : 'z) (exponent : 'z) = exp (mul exponent (log base))
