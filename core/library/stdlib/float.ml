(* What Float, Float32 and Float64 share, beside their builtins. *)

type t = float

(** 0. *)
let zero = 0.

(** 1. *)
let one = 1.

(** -1. *)
let minus_one = -1.

(** The float nearest to pi. *)
let pi = 0x1.921fb54442d18p+1

(** Positive infinity. *)
let infinity = infinity

(** Negative infinity. *)
let neg_infinity = neg_infinity

(** Not a number. *)
let nan = nan

(** The largest finite float. *)
let max_float = max_float

(** The smallest positive normal float. *)
let min_float = min_float

(** The gap from 1.0 to the next float. *)
let epsilon = epsilon_float

(** Whether it is NaN. *)
let is_nan (x : float) = x <> x

(** Whether it is neither infinite nor NaN. *)
let is_finite x = x -. x = 0.

(** Whether it is infinity or neg_infinity. *)
let is_infinite x = abs_float x = infinity

(** Whether it is a whole number. *)
let is_integer x = is_finite x && trunc x = x

(** Whether its sign is negative, as that of -0. is. *)
let sign_bit x = copysign 1. x < 0.

(** The next float upwards. *)
let succ x = next_after x infinity

(** The next float downwards. *)
let pred x = next_after x neg_infinity

(** The smaller, or NaN if either is. *)
let min x y = if is_nan x || x < y || (x = y && sign_bit x) then x else y

(** The larger, or NaN if either is. *)
let max x y = if is_nan x || x > y || (x = y && sign_bit y) then x else y

(** The smaller and the larger. *)
let min_max x y = (min x y, max x y)

(** The smaller; given one NaN, the other. *)
let min_num x y = if is_nan x then y else if is_nan y then x else min x y

(** The larger; given one NaN, the other. *)
let max_num x y = if is_nan x then y else if is_nan y then x else max x y

(** The order of floats, in which NaN is the least and equals itself. *)
let compare (x : float) y = compare x y

(** Whether compare gives 0. *)
let equal x y = compare x y = 0

(** Rounds towards zero. *)
let to_int x = int_of_float x

(** Rounds towards zero. *)
let to_int32 x = int32_of_float x

(** Twelve significant digits. *)
let to_string = string_of_float

(** Reads a float, or raises Failure. *)
let of_string = float_of_string

(** Reads a float, if the text is one. *)
let of_string_opt = float_of_string_opt

(** Whether it is normal, subnormal, zero, infinite or NaN. *)
let classify_float = classify_float
