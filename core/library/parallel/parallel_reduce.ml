(* Reductions, scans and filter. A thread folds 16 consecutive elements from the left, and the totals are folded
   likewise until one is left. That tree depends on the length alone, so every device gives the same bits. *)

(* Calls `visit` on the indices below n of a thread's chunk. A whole chunk has no test between its loads. *)
let[@sarek.module] each_in_chunk n visit =
  let start = 16 * get_global_id 0 in
  if start <= n - 16 then pragma ["unroll"] (for k = 0 to 15 do visit (start + k) done)
  else for i = start to n - 1 do visit i done
[@@private]

let folder f zero =
  let%kernel fold v totals =
    let total = ref zero in
    each_in_chunk (Vector.length v) (fun i -> total := f !total v.(i));
    totals.(get_global_id 0) <- !total
  in
  fold
[@@private]

(* The total of each chunk, in a new vector of that kind. *)
let fold_chunks (fold : kernel) kind v =
  let totals = scratch kind (chunks (Vector.length v) 16) in
  fold ~threads:(Vector.length totals) v totals;
  totals
[@@private]

let rec fold_all fold (v : 'a vector) : 'a =
  if Vector.length v = 1 then v.(0) else consume (fold_all fold) (fold_chunks fold (Vector.kind v) v)
[@@private]

(* Calls `fold_as kind to_element f zero`, with the kind in which v's totals are kept, and the kernel code that makes
   one an element again.

   Narrow integers are ints on the host, so their totals are kept as int64s, and the pragma lets all of f's other ints
   be as wide. A function that is written for int32s alone, as Int32.add is, does not pass the kernel's check with
   those, and gets the 32 bits that it asks for. *)
let with_totals f (zero : 'a) (v : 'a vector) (fold_as : 'total kind -> 'convert -> 'f -> 'total -> 'result) =
  let as_read () = fold_as (widened_kind v) (code unchanged) (cast f) (cast zero) in
  let as_int64s to_element =
    let on_int64 = code (fun (total : int64) x -> pragma ["sarek.wide_int"] (f total (Int64.of_int x))) in
    fold_as (cast Vector.int64) to_element on_int64 (cast (Int64.of_int (cast zero)))
  in
  if holds Vector.uint32 v then as_int64s (code unchanged)
  else if holds_ints v then try as_int64s (code Int64.to_int32) with Kernel_error _ -> as_read ()
  else as_read ()
[@@private]

(** Folds the elements in order with an associative f, whose identity is zero. A total of bytes has 64 bits. *)
let reduce (f : 'code) (zero : 'a) (v : 'a vector) : 'a =
  if Vector.length v = 0 then zero
  else
    with_totals f zero v (fun kind _ f zero ->
        let fold = folder f zero in
        as_element v kind (consume (fold_all fold) (fold_chunks fold kind v)))

(** Folds each line along that axis as reduce does, into a vector of v's kind that lacks the axis. *)
let reduce_axis ~axis (f : 'code) (zero : 'a) (v : 'a vector) : 'a vector =
  let v, (outer, length, inner), shape = lines_along "reduce_axis" axis v in
  let result = scratch_shaped (Vector.kind v) shape and stride = constant_if_one inner in
  with_totals f zero v (fun kind to_element f zero ->
      let fold_lines to_element length v totals =
        let per_line = max 1 (chunks length 16) in
        let%kernel fold_lines v totals =
          let chunk = get_global_id 0 / stride () and total = ref zero in
          let first = 16 * (chunk mod per_line) in
          let start = (chunk / per_line * length + first) * stride () + get_global_id 0 mod stride () in
          for k = 0 to min 15 (length - 1 - first) do total := f !total v.(start + k * stride ()) done;
          totals.(get_global_id 0) <- to_element !total
        in
        fold_lines ~threads:(Vector.length totals) v totals
      in
      let rec run length v =
        if length <= 16 then fold_lines to_element length v (cast result)
        else begin
          let totals = scratch kind (outer * chunks length 16 * inner) in
          (* Where no chunk lies across two lines, reduce's kernel serves, whose loads are faster. *)
          if inner = 1 && length mod 16 = 0 then folder f zero ~threads:(Vector.length totals) v totals
          else fold_lines (code unchanged) length v totals;
          consume (run (chunks length 16)) totals
        end
      in
      run length (cast v));
  keep result

let write_scan kind to_element f zero v result =
  let fold = folder f zero in
  let rec run to_element v result =
    let%kernel scan v carries result =
      let chunk = get_global_id 0 in
      let total = ref (if chunk > 0 then carries.(chunk - 1) else zero) in
      each_in_chunk (Vector.length v) (fun i -> total := f !total v.(i); result.(i) <- to_element !total)
    in
    let threads = chunks (Vector.length v) 16 in
    let carries = scratch kind (max 1 threads) in
    if threads > 1 then consume (fun totals -> run (code unchanged) totals carries) (fold_chunks fold kind v);
    consume (fun carries -> scan ~threads v carries result) carries
  in
  run to_element (cast v) (cast result)
[@@private]

(** The running totals under an associative f whose identity is zero: element i folds v.(0) to v.(i), inclusive. They
    go in a new vector of v's kind and shape, or in into. *)
let scan ?into (f : 'code) (zero : 'a) (v : 'a vector) : 'a vector =
  write_result "scan" into (Vector.kind v) (Vector.shape v) ~is_in_the_way:(is_shifted v) (fun result ->
      with_totals f zero v (fun kind to_element f zero -> write_scan kind to_element f zero v result))

let running_counts (counts : int32 vector) =
  let ends = scratch_like Vector.int32 counts in
  write_scan Vector.int32 (code unchanged) Int32.add 0l counts ends;
  ends
[@@private]

(* Index 0 serves as the identity, since it wins only where it should. *)
let best name beats (v : 'a vector) =
  if holds_complex v then check_ordered name v;
  check_not_empty name v;
  let better =
    code (fun i j ->
        let a = v.(i) and b = v.(j) in
        if beats b a || (a <> a && b = b) || (a = b && j < i) then j else i)
  in
  let%kernel search winners =
    let winner = ref 0 in
    each_in_chunk (Vector.length v) (fun i -> winner := better !winner i);
    winners.(get_global_id 0) <- !winner
  in
  let winners = scratch Vector.int32 (chunks (Vector.length v) 16) in
  search ~threads:(Vector.length winners) winners;
  Int32.to_int (consume (fold_all (folder better 0l)) winners)
[@@private]

(** The flat index of the first least element. NaNs are passed over. *)
let argmin (v : 'a vector) : int = best "argmin" (code (fun a b -> a < b)) v

(** The flat index of the first greatest element. NaNs are passed over. *)
let argmax (v : 'a vector) : int = best "argmax" (code (fun a b -> a > b)) v

(* Both take a word of bits for each chunk of v, and the running count of those bits. *)
let compact_chunks v chosen ends result =
  let%kernel compact v chosen ends result =
    let bits = chosen.(get_global_id 0) in
    let place = ref (ends.(get_global_id 0) - popcount bits) in
    each_in_chunk (Vector.length v) (fun i ->
        if (bits lsr (i land 15)) land 1 = 1 then begin result.(!place) <- v.(i); incr place end)
  in
  compact ~threads:(Vector.length chosen) v chosen ends result
[@@private]

(* A CPU scatters slowly, so a block of one thread walks 256 chunks in order. It has no branch to mispredict: every
   element is stored, and one that is not chosen is overwritten by the next. Whole chunks go at once for as long as
   that stays within the block's own places. *)
let compact_stretches v chosen ends result =
  let%kernel compact v chosen ends result =
    let first = 256 * get_group_id 0 in
    let stop = ends.(min (first + 255) (Vector.length ends - 1)) in
    let place = ref (ends.(first) - popcount chosen.(first)) and i = ref (16 * first) in
    while !place <= stop - 16 do
      let bits = chosen.(!i lsr 4) in
      for k = 0 to 15 do
        result.(!place) <- v.(!i + k);
        place := !place + ((bits lsr k) land 1)
      done;
      i := !i + 16
    done;
    while !place < stop do
      result.(!place) <- v.(!i);
      place := !place + ((chosen.(!i lsr 4) lsr (!i land 15)) land 1);
      incr i
    done
  in
  compact ~grid:(chunks (Vector.length chosen) 256) ~block:1 v chosen ends result
[@@private]

(** The elements of which p holds, in order. *)
let filter (p : 'code) (v : 'a vector) : 'a vector =
  let threads = chunks (Vector.length v) 16 in
  (* p is asked once: a chunk remembers its answers as bits. *)
  let launch_choose chosen counts p =
    let%kernel choose v chosen counts =
      let bits = ref 0 in
      each_in_chunk (Vector.length v) (fun i -> if p v.(i) then bits := !bits lor (1 lsl (i land 15)));
      chosen.(get_global_id 0) <- !bits;
      counts.(get_global_id 0) <- popcount !bits
    in
    choose ~threads v chosen counts
  in
  let compact = if suits_tiles (Device.get_default ()) then compact_chunks else compact_stretches in
  let chosen = scratch Vector.int32 threads and counts = scratch Vector.int32 threads in
  with_uint32_of v Vector.bool p (launch_choose chosen counts);
  let result = scratch (Vector.kind v) (Int32.to_int (sum counts)) in
  consume (fun ends -> compact v chosen ends result) (consume running_counts counts);
  discard chosen;
  keep result
