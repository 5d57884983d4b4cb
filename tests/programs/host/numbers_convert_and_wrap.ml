let row show l = print_endline (String.concat " " (List.map show l))
let maybe show = function Some x -> show x | None -> "-"

let () =
  ["0"; "-0x10"; "+7"; "0o17"; "0u9"; "1__2"; "_1"; ""; "-"; "0x"; " 1"; "1 "; "1.0"; "4611686018427387903";
   "4611686018427387904"; "-4611686018427387904"; "0x7fffffffffffffff"; "0x8000000000000000"; "99999999999999999999"]
  |> row (fun s -> maybe string_of_int (int_of_string_opt s));
  ["2147483647"; "2147483648"; "0xFFFFFFFF"; "-2147483648"] |> row (fun s -> maybe Int32.to_string (Int32.of_string_opt s));
  ["1"; "-.5"; "1e3"; "1_000.5"; "0x1p4"; "inf"; "nan"; ""; "1,5"; "2x"]
  |> row (fun s -> maybe string_of_float (float_of_string_opt s))

let () =
  let open Int32 in
  row to_string [succ max_int; neg min_int; abs (-5l); div min_int (-1l); rem min_int (-1l); lognot 5l; of_float (-2.7)];
  row to_string [unsigned_div (-1l) 10l; unsigned_rem (-1l) 10l; shift_right_logical (-1l) 28; min 1l (-1l)];
  row string_of_int [compare (-1l) 1l; unsigned_compare (-1l) 1l]

let () =
  let open Int64 in
  row to_string [pred min_int; mul max_int 3L; div min_int (-1L); unsigned_div (-1L) 3L; shift_right min_int 62];
  row to_string [bits_of_float (-2.); of_float 1e18; of_string "-9223372036854775808"];
  print_endline (try to_string (rem 1L zero) with Division_by_zero -> "Division_by_zero")

(* Operators are values too. *)
let () =
  row (fun f -> string_of_int (f (-17) 3)) [( + ); ( - ); ( * ); ( / ); ( mod ); ( land ); ( lor ); ( lxor ); ( lsl ); ( lsr ); ( asr )];
  row (fun f -> string_of_float (f 7.5 2.)) [( +. ); ( -. ); ( *. ); ( /. ); ( ** ); mod_float; hypot; atan2; copysign];
  [(1., 2.); (2., 2.); (nan, 2.)]
  |> List.iter (fun (x, y) -> row (fun f -> string_of_bool (f x y)) [( = ); ( <> ); ( < ); ( <= ); ( > ); ( >= )])

let () =
  let open Float in
  row to_string [round (-2.5); trunc (-2.7); cbrt 27.; exp2 10.; log2 8.; fma 2. 3. 4.; ldexp 1. 10; fst (frexp 12.)];
  row to_string [min 0. (-0.); max (-0.) 0.; min nan 1.; max 1. nan; min_num nan 1.; snd (modf (-2.25)); succ 1. -. 1.];
  row string_of_bool [is_integer 1e300; is_integer 0.5; is_finite infinity; equal nan nan; sign_bit (-0.)];
  row string_of_bool [classify_float 1e-310 = FP_subnormal; classify_float (-1. /. 0.) = FP_infinite]

(* stdout {|
0 -16 7 15 9 12 - - - - - - - 4611686018427387903 - -4611686018427387904 -1 - -
2147483647 - -1 -2147483648
1. -0.5 1000. 1000.5 16. inf nan - - -
-2147483648 -2147483648 5 -2147483648 0 -6 -2
429496729 5 15 -1
-1 1
9223372036854775807 9223372036854775805 -9223372036854775808 6148914691236517205 -2
-4611686018427387904 1000000000000000000 -9223372036854775808
Division_by_zero
-14 -20 -51 -5 -2 3 -17 -20 -136 1152921504606846973 -3
9.5 5.5 15. 3.75 56.25 1.5 7.76208734813 1.31019393505 7.5
false true true true false false
true false false true false true
false true false false false false
-3. -2. 3. 1024. 3. 10. 1024. 0.75
-0. 0. nan nan 1. -2. 2.22044604925e-16
true false false true true
true true
|} *)
