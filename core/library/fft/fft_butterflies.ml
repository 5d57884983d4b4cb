(* Butterflies: forward transforms of a few elements, in one thread's registers. Each is kernel code that reads input r
   with `get r`, once, and hands output q to `put q`. *)

let times_minus_i z = { Complex.re = z.Complex.im; im = 0. -. z.Complex.re } [@@private]

let[@sarek.module] butterfly2 get put =
  let a = get 0 and b = get 1 in
  put 0 (Complex.add a b);
  put 1 (Complex.sub a b)
[@@private]

(* a - i b and a + i b. *)
let quarter_turns a b =
  Complex.({ re = a.re +. b.im; im = a.im -. b.re }, { re = a.re -. b.im; im = a.im +. b.re })
[@@private]

let[@sarek.module] butterfly4 get put =
  let a = get 0 and b = get 1 and c = get 2 and d = get 3 in
  let even = Complex.add a c and odd = Complex.add b d in
  let second, fourth = quarter_turns (Complex.sub a c) (Complex.sub b d) in
  put 0 (Complex.add even odd);
  put 1 second;
  put 2 (Complex.sub even odd);
  put 3 fourth
[@@private]

(* z times root k 16, for the k that `in_two_rounds` asks for. *)
let[@sarek.module] turn_by_sixteenths k z =
  let c = 0.92387953251128675613 and s = 0.38268343236508977173 and h = 0.70710678118654752440 in
  let times re im = Complex.mul z { Complex.re; im } and x = z.Complex.re and y = z.Complex.im in
  if k = 0 then z
  else if k = 1 then times c (-.s)
  else if k = 2 then { Complex.re = h *. (x +. y); im = h *. (y -. x) }
  else if k = 3 then times s (-.c)
  else if k = 4 then times_minus_i z
  else if k = 6 then { Complex.re = h *. (y -. x); im = -.h *. (x +. y) }
  else times (-.c) s
[@@private]

(* Cooley and Tukey's step for 4 * count elements: `count` butterflies of four, and then four of `count`. *)
let[@sarek.module] in_two_rounds count second_round get put =
  let between = create_array (4 * count) Local in
  for a = 0 to count - 1 do
    butterfly4
      (fun r -> get (r * count + a))
      (fun q z -> between.(q * count + a) <- turn_by_sixteenths (q * a * 4 / count) z)
  done;
  for q = 0 to 3 do second_round (fun a -> between.(q * count + a)) (fun p z -> put (4 * p + q) z) done
[@@private]

(* Inputs r and n - r meet conjugate roots, and so do outputs q and n - q, which saves three products in four. *)
let[@sarek.module] odd_butterfly n roots get put =
  let half = n / 2 and first = get 0 in
  let sums = create_array half Local and differences = create_array half Local and total = ref first in
  for r = 1 to half do
    let a = get r and b = get (n - r) in
    sums.(r - 1) <- Complex.add a b;
    differences.(r - 1) <- Complex.sub a b;
    total := Complex.add !total sums.(r - 1)
  done;
  put 0 !total;
  for q = 1 to half do
    let plus_multiple sum x z = Complex.{ re = sum.re +. (x *. z.re); im = sum.im +. (x *. z.im) } in
    let cosines = ref first and sines = ref { Complex.re = 0.; im = 0. } in
    for r = 1 to half do
      let w = roots.(q * r mod n) in
      cosines := plus_multiple !cosines w.Complex.re sums.(r - 1);
      sines := plus_multiple !sines w.Complex.im differences.(r - 1)
    done;
    let mirrored, own = quarter_turns !cosines !sines in
    put q own;
    put (n - q) mirrored
  done
[@@private]

let butterfly kind radix =
  match radix with
  | 2 -> Parallel.code butterfly2
  | 4 -> Parallel.code butterfly4
  | 8 -> Parallel.code (fun get put -> in_two_rounds 2 butterfly2 get put)
  | 16 -> Parallel.code (fun get put -> in_two_rounds 4 butterfly4 get put)
  | _ ->
    let roots = table kind ("roots", radix, 1) radix (fun k -> root k radix) and radix = Parallel.constant radix in
    Parallel.code (fun get put -> odd_butterfly (radix ()) roots get put)
[@@private]
