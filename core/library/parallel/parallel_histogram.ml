(* Parallel.histogram: a function gives each element's bin, and atomics count them.

   With a range, the host works out the least element that each bin can hold. A kernel then finds an element's bin by
   comparing it with those, so that no rounding on the device can move it across an edge. *)

(* A block counts 16384 elements in shared memory, unless there are too many bins for that. *)
let count_bins bins bin_of v =
  let counts = Vector.create Vector.int32 bins and n = Vector.length v in
  let tally =
    code (fun into i -> let bin = bin_of v.(i) in if bin >= 0 && bin < bins then ignore (atomic_inc into bin))
  in
  if bins > 4096 then [%kernel fun counts -> tally counts (get_global_id 0)] ~threads:n counts
  else begin
    let%kernel histogram counts =
      let%shared own = Array.create Int32 4096 in
      let t = get_local_id 0 in
      let each first last visit = for k = 0 to (last - first - t) asr 8 do visit (first + t + 256 * k) done in
      each 0 (bins - 1) (fun bin -> own.(bin) <- 0);
      barrier ();
      let first = 16384 * get_group_id 0 in
      each first (first + min 16383 (n - 1 - first)) (tally own);
      barrier ();
      each 0 (bins - 1) (fun bin -> if own.(bin) > 0 then ignore (atomic_add counts bin own.(bin)))
    in
    histogram ~grid:(chunks n 16384) ~block:256 counts
  end;
  counts
[@@private]

let finite_range (v : float vector) =
  let low = reduce (fun a b -> if Float.is_finite b && not (a <= b) then b else a) nan v
  and high = reduce (fun a b -> if Float.is_finite b && not (a >= b) then b else a) nan v in
  let margin = max 0.5 (1e-6 *. abs_float low) in
  if low < high then (low, high) else if low = high then (low -. margin, high +. margin) else (0., 1.)
[@@private]

(* Each of the two functions below makes the kernel code that gives an element's bin, or -1. They take the edges that
   `bin_edges` gives, and the last bin that an element can be in. *)
let bin_by_bisection edges last_bin =
  let least = edges.(0) and greatest = edges.(Vector.length edges - 1) in
  code (fun x ->
      let bin = ref 0 and count = ref (last_bin + 1) in
      while !count > 1 do
        let half = !count / 2 in
        if x >= edges.(!bin + half) then bin := !bin + half;
        count := !count - half
      done;
      if x >= least && x <= greatest then !bin else -1)
[@@private]

(* An element's place along the range is estimated in bins, and is off by less than `slack`, which is under half a bin.
   Only an element that is so near an edge is compared with it. The place is measured from the point of the range that
   is nearest to zero, so that the subtraction neither overflows nor loses more than a rounding of the range's width. *)
let bin_by_estimate ~low ~scale ~slack (edges : 'a vector) last_bin =
  let bins = Vector.length edges - 1 in
  let least = edges.(0) and greatest = edges.(bins) in
  let origin = max least (min greatest (zero_in (Vector.kind edges))) in
  let with_conversion host_float kernel_float =
    let offset = ((host_float (cast origin) -. low) *. scale) +. slack and doubt = 2. *. slack in
    code (fun x ->
        let place_at_most = kernel_float (x - origin) * scale + offset in
        let whole = floor place_at_most in
        let bin = int_of_float whole and is_inside = x >= least && x <= greatest in
        if is_inside && place_at_most - whole <= doubt then min (if x >= edges.(bin) then bin else bin - 1) last_bin
        else if is_inside then bin
        else -1)
  in
  let of_integer host_float = with_conversion (cast host_float) (code (fun k -> float32_of_int k)) in
  if holds Vector.int64 edges then of_integer Int64.to_float
  else if holds Vector.int32 edges then of_integer Int32.to_float
  else with_conversion Fun.id unchanged
[@@private]

let count_in_range bins low high (v : 'a vector) =
  match bin_edges (widened_kind v) low high bins with
  | _, -1 -> Vector.create Vector.int32 bins
  | edges, last_bin ->
    (* An estimate is rounded five times, and an edge may have been rounded by a millionth of a bin. The limits on the
       scale keep an estimate clear of a float32's overflow and underflow. *)
    let rounding = if holds Vector.float64 v then 0x1p-53 else 0x1p-24 and scale = float bins /. (high -. low) in
    let slack = (6. *. rounding *. float (bins + 1)) +. 2e-6 in
    let can_estimate = slack < 0.45 && scale > 1e-30 && scale < 1e30 in
    count_bins bins ((if can_estimate then bin_by_estimate ~low ~scale ~slack else bin_by_bisection) edges last_bin) v
[@@private]

let check_bins name bins =
  if bins < 1 || bins >= 0x7fffffff then
    invalid_arg (Printf.sprintf "Parallel.%s: ~bins must be 1 or more, and under 2^31 - 1, not %d" name bins)
[@@private]

(** Counts the integer k in bin k, or any numbers in equal bins over range, whose last bin includes its upper end.
    For floats the range is that of the finite elements unless given. What falls in no bin is not counted. *)
let rec histogram ?range ~bins (v : 'a vector) : int32 vector =
  check_ordered "histogram" v;
  check_bins "histogram" bins;
  match range with
  | _ when holds Vector.bool v ->
    consume (histogram ?range ~bins) (cast (map_to Vector.uint8 (fun b -> if b then 1 else 0) v))
  | None when widened_kind v = Vector.int64 ->
    count_bins bins (code (fun k -> Int64.to_int32 (max (-1) (min k 0x7fffffff)))) v
  | None when not (holds_floats v) -> count_bins bins (code (fun k -> k)) v
  | _ ->
    let low, high = match range with Some range -> range | None -> finite_range (cast v) in
    if not (low < high && Float.is_finite low && Float.is_finite high) then
      invalid_arg (Printf.sprintf "Parallel.histogram: ~range must rise and be finite, but is (%g, %g)" low high);
    count_in_range bins low high v
