(* What each kind of number allows, and how it is added up. *)

(* Real numbers and bools have an order. *)
let check_ordered name v =
  if holds_complex v then
    invalid_arg
      (Printf.sprintf "Parallel.%s needs real numbers; Parallel.map_to %s Complex.norm gives some" name
         (if holds Vector.complex32 v then "Float32" else "Float64"));
  if not (holds_scalars v) then
    invalid_arg (Printf.sprintf "Parallel.%s needs a vector of numbers, not of records or variants" name)
[@@private]

(* Real and complex numbers have sums. *)
let check_numbers name v =
  if holds Vector.bool v then
    invalid_arg
      (Printf.sprintf
         "Parallel.%s needs numbers, not bools; Parallel.map_to Int32 (fun b -> if b then 1 else 0) converts" name);
  if not (holds_complex v) then check_ordered name v
[@@private]

(* Kernel code for a + b, and for sum + a * b. *)
let plus_for v = if holds_complex v then code Complex.add else code (fun a b -> a + b) [@@private]

let plus_product_for v =
  if holds_complex v then
    code (fun sum a b ->
        Complex.{ re = sum.re +. (a.re *. b.re) -. (a.im *. b.im); im = sum.im +. (a.re *. b.im) +. (a.im *. b.re) })
  else code (fun sum a b -> sum + a * b)
[@@private]

(* A total in that kind, as an element of v. The narrow integers are ints on the host, and their totals are not. *)
let as_element (v : 'a vector) (kind : 'total kind) (total : 'total) : 'a =
  if not (holds_ints v) then cast total
  else if kind = cast Vector.int64 then cast (Int64.to_int (cast total))
  else cast (Int32.to_int (cast total))
[@@private]

(* UInt32 is an int on the host and an int64 in a kernel, where a function's other ints have 32 bits. So a function
   that is well typed may not pass the kernel's check with it, as in `fun x -> x / k` for a captured k.

   If `has_uint32`, such an f is launched again as `adapt widens store`. That is kernel code which calls f under the
   pragma for wide ints, on arguments that have been through `argument widens`, and passes the result through `store`.
   The widest reading that passes is the closest to the host's, so it comes first. *)
let with_uint32 has_uint32 (result : 'a kind) (f : 'code) (adapt : bool -> 'store -> 'code) (launch : 'code -> unit) =
  (* A kernel that its device refuses, for a type that it lacks, has passed the check. *)
  let is_refusal report = String.ends_with ~suffix:" does not have" (List.hd (String.split_on_char '\n' report)) in
  let passes f = try launch f; true with Kernel_error report when not (is_refusal report) -> false in
  let passes_adapted () =
    let conversions =
      if result = cast Vector.uint32 then [code Int64.of_int]
      else if holds_ints (Vector.create result 0) then [code Int32.of_int]
      else []
    in
    let passes_with widens = List.exists (fun store -> passes (adapt widens store)) (code unchanged :: conversions) in
    passes_with true || passes_with false
  in
  (* If no reading passes, the error is that of f as it is written. *)
  if not (has_uint32 && (passes f || passes_adapted ())) then launch f
[@@private]

let is_uint32 v = holds Vector.uint32 v [@@private]

(* Kernel code that makes an index, or an element of v, an argument of such a function. *)
let index_argument widens = if widens then code Int64.of_int else code unchanged [@@private]
let argument widens v = index_argument (widens && holds_ints v) [@@private]

(* with_uint32, for a function of one element of v. *)
let with_uint32_of v result (f : 'code) launch =
  let adapt widens store =
    let of_v = argument widens v in
    code (fun x -> pragma ["sarek.wide_int"] (store (f (of_v x))))
  in
  with_uint32 (is_uint32 v || result = cast Vector.uint32) result f adapt launch
[@@private]
