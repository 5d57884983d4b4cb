(* Parallel.sum_by_key. It uses no atomics, and the order of each sum depends only on the keys and the number of
   bins. *)

(* For few bins. A thread adds a stretch of elements, in order, into its own row of a table, whose columns are then
   added up. A stretch is long enough for the table to be a fraction of the input. *)
let sum_in_table bins keys v result =
  let n = Vector.length v and stretch = max 256 (4 * bins) and plus = plus_for v in
  let rows = chunks n stretch in
  let table = Vector.create (widened_kind v) (rows * bins) in
  let%kernel sum_by_key keys v table =
    let row = get_global_id 0 in
    for k = 0 to min stretch (n - row * stretch) - 1 do
      let key = keys.(row * stretch + k) in
      if key >= 0 && key < bins then table.(row * bins + key) <- plus table.(row * bins + key) v.(row * stretch + k)
    done
  in
  sum_by_key ~threads:rows keys v table;
  consume (fun table -> sum_lines (1, rows, bins) (code (fun sum i _ -> plus sum table.(i))) result) table
[@@private]

(* Equal keys are neighbours, and `term i` belongs to keys.(i). A thread adds up each run in a stretch of 32. Its first
   and last runs may go on in other stretches, so those two are the terms of the next round, unless this is the last. *)
let rec sum_runs bins keys term (result : 'a vector) =
  let n = Vector.length keys and kind = widened_kind result and plus = plus_for result in
  let threads = chunks n 32 and zero = zero_in kind in
  let end_keys = scratch Vector.int32 (2 * threads) and end_sums = scratch kind (2 * threads) in
  let%kernel add_runs keys end_keys end_sums result =
    let start = 32 * get_global_id 0 and own = 2 * get_global_id 0 in
    let first = keys.(start) in
    let key = ref first and sum = ref zero and first_sum = ref zero in
    let finish key sum = if key >= 0 && key < bins then result.(key) <- sum in
    for i = start to start + min 31 (n - 1 - start) do
      if keys.(i) <> !key then begin
        if !key = first && threads > 1 then first_sum := !sum else finish !key !sum;
        key := keys.(i);
        sum := zero
      end;
      sum := plus !sum (term i)
    done;
    if threads = 1 then finish !key !sum;
    end_keys.(own) <- first; end_keys.(own + 1) <- !key;
    end_sums.(own) <- !first_sum; end_sums.(own + 1) <- !sum
  in
  add_runs ~threads keys end_keys end_sums result;
  if threads > 1 then sum_runs bins end_keys (code (fun i -> end_sums.(i))) result;
  discard end_keys;
  discard end_sums
[@@private]

let sum_in_order_of_keys bins keys v result =
  let rec bits_of n = if n = 0 then 0 else 1 + bits_of (n / 2) in
  let inside = map (fun key -> if key >= 0 && key < bins then key else bins) keys in
  let sorted, origins = consume (sort_with_origins (bits_of bins, code (fun key shift -> key lsr shift))) inside in
  sum_runs bins sorted (code (fun i -> v.(origins.(i)))) result;
  discard sorted;
  discard origins
[@@private]

(** For each k from 0 to bins - 1, the sum of the elements of v whose key is k. Other keys are skipped. The sums are of
    v's kind, and have the same bits in every run. *)
let sum_by_key ~bins (keys : int32 vector) (v : 'a vector) : 'a vector =
  check_bins "sum_by_key" bins;
  check_numbers "sum_by_key" v;
  check_pair "sum_by_key" "keys" keys "the vector" v;
  let result = Vector.create (Vector.kind v) bins in
  if Vector.length v > 0 then (if bins <= 512 then sum_in_table else sum_in_order_of_keys) bins keys v result;
  result
