(* Reductions, scans and filter. A thread folds 16 consecutive elements from the left, and the totals are folded
   likewise until one is left. That tree depends on the length alone, so every device gives the same bits. *)

(* Calls `visit` on the indices below n of a thread's chunk. A whole chunk has no test between its loads. *)
let[@sarek.module] each_in_chunk n visit =
  let start = 16 * get_global_id 0 in
  if start <= n - 16 then pragma ["unroll"] (for k = 0 to 15 do visit (start + k) done)
  else for i = start to n - 1 do visit i done
[@@private]

(* For partial results, whose memory the next ones can then have. *)
let consume f v =
  let result = f v in
  discard v;
  result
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
  let totals = fresh kind (chunks (Vector.length v) 16) in
  fold ~threads:(Vector.length totals) v totals;
  totals
[@@private]

let rec fold_all fold (v : 'a vector) : 'a =
  if Vector.length v = 1 then v.(0) else consume (fold_all fold) (fold_chunks fold (Vector.kind v) v)
[@@private]

(* Bytes are ints on the host, so their totals are kept as int64s, and the pragma lets all of f's other ints be as
   wide. A function that is written for int32s alone, as Int32.add is, does not pass the kernel's check with those,
   and gets the 32 bits that it asks for. *)
let with_byte_totals f ~wide ~narrow =
  let on_int64 = code (fun (total : int64) x -> pragma ["sarek.wide_int"] (f total (Int64.of_int x))) in
  try wide on_int64 with Kernel_error _ -> narrow ()
[@@private]

let reduce_as (kind : 'b kind) f zero v : 'b =
  let fold = folder f zero in
  consume (fold_all fold) (fold_chunks fold kind v)
[@@private]

(** Folds the elements in order with an associative f, whose identity is zero. A total of bytes has 64 bits. *)
let reduce (f : 'code) (zero : 'a) (v : 'a vector) : 'a =
  if Vector.length v = 0 then zero
  else if is_narrow v then
    with_byte_totals f
      ~wide:(fun f -> cast (Int64.to_int (reduce_as Vector.int64 f (Int64.of_int (cast zero)) v)))
      ~narrow:(fun () -> cast (Int32.to_int (reduce_as Vector.int32 f zero v)))
  else reduce_as (Vector.kind v) f zero v

let unchanged total = total [@@private]

(* Totals are of that kind, and `to_element` makes one an element of the result. *)
let scan_as kind to_element f zero (v : 'a vector) : 'a vector =
  let fold = folder f zero in
  let scanner to_element =
    let%kernel scan v carries result =
      let chunk = get_global_id 0 in
      let total = ref (if chunk > 0 then carries.(chunk - 1) else zero) in
      each_in_chunk (Vector.length v) (fun i -> total := f !total v.(i); result.(i) <- to_element !total)
    in
    scan
  in
  let rec run (scan : kernel) v =
    let threads = chunks (Vector.length v) 16 in
    let carries = if threads > 1 then consume (run (scanner unchanged)) (fold_chunks fold kind v) else fresh kind 1 in
    let result = like (Vector.kind v) v in
    consume (fun carries -> scan ~threads v carries result) carries;
    result
  in
  run (scanner to_element) v
[@@private]

(** The running totals under an associative f whose identity is zero: element i folds v.(0) to v.(i), inclusive. *)
let scan (f : 'code) (zero : 'a) (v : 'a vector) : 'a vector =
  if is_narrow v then
    with_byte_totals f
      ~wide:(fun f -> scan_as (cast Vector.int64) (code Int64.to_int32) f (Int64.of_int (cast zero)) v)
      ~narrow:(fun () -> scan_as (cast Vector.int32) unchanged f zero v)
  else scan_as (Vector.kind v) unchanged f zero v

(* Addition commutes, so neighbouring threads can read neighbouring elements. A block of 64 threads adds up 64 rows of
   64 terms; then 8 threads add up those sums, and one the rest. *)
let[@sarek.module] add_block n zero add_term sums =
  let%shared parts = create_array 64 Shared in
  let t = get_local_id 0 and sum = ref zero in
  let start = 4096 * get_group_id 0 + t in
  if get_group_id 0 < n / 4096 then for row = 0 to 63 do sum := add_term !sum (start + 64 * row) done
  else for row = 0 to (n - 1 - start) asr 6 do sum := add_term !sum (start + 64 * row) done;
  parts.(t) <- !sum;
  barrier ();
  if t < 8 then begin
    for row = 1 to 7 do sum := !sum + parts.(t + 8 * row) done;
    parts.(t) <- !sum
  end;
  barrier ();
  if t = 0 then begin
    for k = 1 to 7 do sum := !sum + parts.(k) done;
    sums.(get_group_id 0) <- !sum
  end
[@@private]

let launch_blocks kind n (launch : int -> 'a vector -> unit) =
  let sums = fresh kind (chunks n 4096) in
  launch (Vector.length sums) sums;
  sums
[@@private]

let rec add_up (zero : 'a) (v : 'a vector) : 'a =
  let n = Vector.length v in
  if n <= 1 then if n = 0 then zero else v.(0)
  else
    let%kernel sum v zero sums = add_block (Vector.length v) zero (fun sum i -> sum + v.(i)) sums in
    consume (add_up zero) (launch_blocks (Vector.kind v) n (fun grid sums -> sum ~grid ~block:64 v zero sums))
[@@private]

(* The sum of the terms that `add_term sum i` adds, as a value of v's host type. Bytes are added up as int64s. *)
let sum_terms name (v : 'a vector) add_term add_byte_term : 'a =
  let n = Vector.length v in
  let total kind zero add_term =
    let%kernel sum sums = add_block n zero add_term sums in
    consume (add_up zero) (launch_blocks kind n (fun grid sums -> sum ~grid ~block:64 sums))
  in
  if is_narrow v then cast (Int64.to_int (total Vector.int64 0L add_byte_term))
  else total (Vector.kind v) (zero_of name v) add_term
[@@private]

(** The sum of the elements, by one tree on every device. Bytes do not wrap. *)
let sum (v : 'a vector) : 'a =
  if is_narrow v then sum_terms "sum" v () (code (fun sum i -> sum + Int64.of_int32 v.(i)))
  else add_up (zero_of "sum" v) v

(** The sum of x.(i) * y.(i), by one tree on every device. *)
let dot (x : 'a vector) (y : 'a vector) : 'a =
  check_pair "dot" "the first vector" x "the second" y;
  check_kinds "dot" x y;
  sum_terms "dot" x
    (code (fun sum i -> sum + x.(i) * y.(i)))
    (code (fun sum i -> sum + Int64.of_int32 (x.(i) * y.(i))))

(* Index 0 serves as the identity, since it wins only where it should. *)
let best name beats (v : 'a vector) =
  if Vector.length v = 0 then invalid_arg (Printf.sprintf "Parallel.%s: the vector is empty" name);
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
  let winners = fresh Vector.int32 (chunks (Vector.length v) 16) in
  search ~threads:(Vector.length winners) winners;
  Int32.to_int (fold_all (folder better 0l) winners)
[@@private]

(** The flat index of the first least element. NaNs are passed over. *)
let argmin (v : 'a vector) : int = best "argmin" (code (fun a b -> a < b)) v

(** The flat index of the first greatest element. NaNs are passed over. *)
let argmax (v : 'a vector) : int = best "argmax" (code (fun a b -> a > b)) v

(** The elements of which p holds, in order. *)
let filter (p : 'code) (v : 'a vector) : 'a vector =
  let threads = chunks (Vector.length v) 16 in
  (* p is asked once: a chunk remembers its answers as bits. *)
  let%kernel choose v chosen counts =
    let bits = ref 0 in
    each_in_chunk (Vector.length v) (fun i -> if p v.(i) then bits := !bits lor (1 lsl (i land 15)));
    chosen.(get_global_id 0) <- !bits;
    counts.(get_global_id 0) <- popcount !bits
  in
  let%kernel compact v chosen ends result =
    let bits = chosen.(get_global_id 0) in
    let place = ref (ends.(get_global_id 0) - popcount bits) in
    each_in_chunk (Vector.length v) (fun i ->
        if (bits lsr (i land 15)) land 1 = 1 then begin result.(!place) <- v.(i); incr place end)
  in
  let chosen = fresh Vector.int32 threads and counts = fresh Vector.int32 threads in
  choose ~threads v chosen counts;
  let result = fresh (Vector.kind v) (Int32.to_int (add_up 0l counts)) in
  compact ~threads v chosen (scan Int32.add 0l counts) result;
  result
