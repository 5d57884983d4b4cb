(* The discrete Fourier transform, of any length. A length's factors decide the arithmetic, and the device only how the
   passes move their data, so every device gives the same bits.

   The inverse is the forward transform with the real and imaginary parts exchanged, before it and after. *)

(* A butterfly's work for each element grows with its radix, and past this Bluestein's method takes less. *)
let greatest_radix = 61 [@@private]

(* The radix of each pass, or None if n has a prime factor that is too large. *)
let radices_of n =
  let rec from radix n =
    if n = 1 then Some []
    else if radix > greatest_radix then None
    else if n mod radix = 0 then Option.map (List.cons radix) (from radix (n / radix))
    else from (match radix with 16 | 8 | 4 -> radix / 2 | 2 -> 3 | odd -> odd + 2) n
  in
  from 16 n
[@@private]

let exchange_if is_inverse z = if is_inverse then { Complex.re = z.Complex.im; im = z.Complex.re } else z [@@private]

let reader ~is_inverse v =
  if Parallel.holds_complex v then Parallel.code (fun i -> exchange_if is_inverse v.(i))
  else Parallel.code (fun i -> exchange_if is_inverse { Complex.re = v.(i); im = 0. })
[@@private]

let writer ~is_inverse ~(scale : float) v =
  Parallel.code (fun i z -> v.(i) <- exchange_if is_inverse Complex.{ re = scale *. z.re; im = scale *. z.im })
[@@private]

(* This and the next give a new flat vector, with each of v's lines transformed and then multiplied by `scale`. *)
let transform_by_passes kind ~is_inverse ~scale radices lines (v : Complex.t vector) =
  let joins_passes = Parallel.suits_tiles (Device.get_default ()) in
  let rec run span radices source =
    let pass, radix, rest =
      match radices with
      | 16 :: 16 :: rest when joins_passes -> (double_pass kind lines, 256, rest)
      | _ -> (single_pass kind lines ~radix:(List.hd radices), List.hd radices, List.tl radices)
    in
    let target = Parallel.scratch kind (Vector.length v) in
    pass ~span (reader ~is_inverse source) (writer ~is_inverse ~scale:(if rest = [] then scale else 1.) target);
    if source != v then Parallel.discard source;
    if rest = [] then target else run (span * radix) rest target
  in
  run 1 radices v
[@@private]

(* Bluestein's method. Since 2 j q = j^2 + q^2 - (q - j)^2, the transform is a convolution with a chirp, between two
   products with it. Transforms whose length is a power of two do that convolution. *)
let transform_by_chirp kind ~is_inverse ~scale (outer, length, inner) v =
  let rec power_above n = if n >= (2 * length) - 1 then n else power_above (2 * n) in
  let padded = power_above 1 in
  if outer * padded * inner > 0x7fffffff then
    invalid_arg
      (Printf.sprintf "Fft: the length %d has a large prime factor, so it needs a vector of %d elements, past 2^31"
         length (outer * padded * inner));
  let chirp = table kind ("chirp", length, 1) length (fun k -> root (k * k) (2 * length)) in
  let transform ~is_inverse ~scale (outer, inner) element =
    Parallel.consume
      (transform_by_passes kind ~is_inverse ~scale (Option.get (radices_of padded)) (outer, padded, inner))
      (Parallel.tabulate kind (outer * padded * inner) element)
  in
  let get = reader ~is_inverse v and stride = Parallel.constant_if_one inner in
  (* Element i of lines of one length: its index along its line, and its flat index among lines of the other length. *)
  let relocate own other =
    Parallel.code (fun i ->
        let row = i / stride () in
        (row mod own, (row / own * other + row mod own) * stride () + i mod stride ()))
  in
  let from_padded = relocate padded length and to_padded = relocate length padded in
  let filter =
    transform ~is_inverse:false ~scale:(1. /. float padded) (1, 1)
      (Parallel.code (fun k ->
           let distance = min k (padded - k) in
           if distance < length then Complex.conj chirp.(distance) else Complex.zero))
  and spectrum =
    transform ~is_inverse:false ~scale:1. (outer, inner)
      (Parallel.code (fun i ->
           let k, source = from_padded i in
           if k < length then Complex.mul (get source) chirp.(k) else Complex.zero))
  in
  let convolved =
    transform ~is_inverse:true ~scale:1. (outer, inner)
      (Parallel.code (fun i -> Complex.mul spectrum.(i) filter.(i / stride () mod padded)))
  in
  let result = Parallel.scratch kind (Vector.length v) in
  let put = writer ~is_inverse ~scale result in
  let%kernel fft_chirp () =
    let k, source = to_padded (get_global_id 0) in
    put (get_global_id 0) (Complex.mul convolved.(source) chirp.(k))
  in
  fft_chirp ~threads:(Vector.length v) ();
  List.iter Parallel.discard [filter; spectrum; convolved];
  result
[@@private]

let transform who ~is_inverse axis (v : 'a vector) : Complex.t vector =
  if not (Parallel.holds_floats v || Parallel.holds_complex v) then
    invalid_arg (who ^ " needs a vector of floats or of complex numbers; Parallel.map_to converts");
  let is_wide = Parallel.holds Vector.float64 v || Parallel.holds Vector.complex64 v in
  let kind = if is_wide then Vector.complex64 else Vector.complex32 and shape = Vector.shape v in
  let axes = match axis with Some axis -> [axis] | None -> List.rev (List.mapi (fun axis _ -> axis) shape) in
  let lines_of axis = fst (Parallel.around_axis who axis v) and v : Complex.t vector = cast v in
  let along source ((_, length, _) as lines) =
    let scale = if is_inverse then 1. /. float length else 1. in
    let result =
      match radices_of length with
      | Some radices -> transform_by_passes kind ~is_inverse ~scale radices lines source
      | None -> transform_by_chirp kind ~is_inverse ~scale lines source
    in
    if source != v then Parallel.discard source;
    result
  in
  let result =
    match List.filter (fun (outer, length, inner) -> length > 1 && outer * inner > 0) (List.map lines_of axes) with
    | [] -> Parallel.tabulate kind (Vector.length v) (reader ~is_inverse:false v)
    | lines -> List.fold_left along v lines
  in
  Parallel.keep (Vector.reshape result shape)
[@@private]

(** The discrete Fourier transform along that axis, or along all: element q is the sum over j of v.(j) times
    exp (-2 pi i j q / n). It takes floats or complex numbers, and gives complex numbers of their width. *)
let forward ?axis (v : 'a vector) : Complex.t vector = transform "Fft.forward" ~is_inverse:false axis v

(** Undoes forward: the same sum with exp (2 pi i j q / n), divided by n. *)
let inverse ?axis (v : 'a vector) : Complex.t vector = transform "Fft.inverse" ~is_inverse:true axis v
