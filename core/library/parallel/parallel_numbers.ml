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
