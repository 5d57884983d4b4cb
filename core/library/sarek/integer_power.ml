(* The routines behind Math.pow on integers, in the kernel language. They square once for each bit of the exponent,
   since a routine's loops must have a constant count. Only 1 and -1 have a negative power that is not 0. *)

(** Math.pow on int32. *)
let[@sarek.module] pow_int32 (base : int32) (exponent : int32) : int32 =
  let power = ref 1l and square = ref base in
  for bit = 0 to 30 do
    power := !power * (if (exponent lsr bit) land 1l = 1l then !square else 1l);
    square := !square * !square
  done;
  if exponent < 0l && base <> 1l && base <> -1l then 0l else !power

(** Math.pow on int64. *)
let[@sarek.module] pow_int64 (base : int64) (exponent : int64) : int64 =
  let power = ref 1L and square = ref base in
  for bit = 0 to 62 do
    power := !power * (if (exponent lsr bit) land 1L = 1L then !square else 1L);
    square := !square * !square
  done;
  if exponent < 0L && base <> 1L && base <> -1L then 0L else !power
