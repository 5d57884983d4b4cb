(* Parallel.histogram: a function gives each element's bin, and atomics count them. *)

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

(** Counts the integer k in bin k, or any numbers in equal bins over range, whose last bin includes its upper end.
    For floats the range is that of the finite elements unless given. What falls in no bin is not counted. *)
let histogram ?range ~bins (v : 'a vector) : int32 vector =
  check_numbers "histogram" v;
  if bins < 1 then invalid_arg (Printf.sprintf "Parallel.histogram: ~bins must be 1 or more, not %d" bins);
  let holds_floats = holds Vector.float32 v || holds Vector.float64 v in
  match range with
  | None when holds Vector.int64 v ->
    count_bins bins (code (fun k -> Int64.to_int32 (max (-1) (min k 0x7fffffff)))) v
  | None when not holds_floats -> count_bins bins (code (fun k -> k)) v
  | _ ->
    let low, high = match range with Some range -> range | None -> finite_range (cast v) in
    if not (low < high && Float.is_finite low && Float.is_finite high) then
      invalid_arg (Printf.sprintf "Parallel.histogram: ~range must rise and be finite, but is (%g, %g)" low high);
    (* A power of two keeps the widest ranges from overflowing, and changes no rounding. *)
    let scale = if high -. low > 1e28 then 0x1p-40 else 1.0 in
    let start = low *. scale and stop = high *. scale in
    let bin_of =
      code (fun x ->
          let place = (x * scale - start) * float bins / (stop - start) in
          if x >= low && x <= high then min (int_of_float place) (bins - 1) else -1)
    in
    if holds_floats then count_bins bins bin_of v else count_bins bins (code (fun k -> bin_of (float64_of_int k))) v
