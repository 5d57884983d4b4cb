(* A sort of plain keys for Native. The keys become integers of the same order, each core sorts a run of those with
   vqsort, and rounds of merges join the runs. *)

(* Merges each pair of runs, and stores `of_key` of the keys. A thread makes a stretch of the outputs, and first finds
   by bisection how many of those before it come from the left run. A run that is used up reads as the greatest integer,
   which at worst ties with a real key. The blocks lie along y, which keeps Native's gang to 32 threads and halves the
   time to compile. *)
let merge_runs ~stretch length kind of_key (keys : 'a vector) =
  let n = Vector.length keys in
  let merged = scratch kind n and last_thread = (n - 1) / stretch in
  let greatest : 'a = if holds Vector.int32 keys then cast Int32.max_int else cast Int64.max_int in
  let%kernel merge keys merged =
    let first = stretch * min (32 * block_idx_y + thread_idx_x) last_thread in
    let left = (first / length) land lnot 1 * length in
    let right = left + min length (n - left) in
    let stop = right + min length (n - right) and before = first - left in
    let key_at i = keys.(max 0 (min i (n - 1))) in
    let low = ref (max 0 (before - (stop - right))) and high = ref (min before (right - left)) in
    while !low < !high do
      let middle = (!low + !high) lsr 1 in
      if key_at (left + middle) <= key_at (right + before - middle - 1) then low := middle + 1 else high := middle
    done;
    let head i limit = let key = key_at i in if i < limit then key else greatest in
    let i = ref (left + !low) and j = ref (right + before - !low) in
    let a = ref (head !i right) and b = ref (head !j stop) in
    let take () =
      let least = min !a !b and is_left = !a <= !b in
      let place = (if is_left then !i else !j) + 1 in
      let next = head place (if is_left then right else stop) in
      if is_left then begin i := place; a := next end else begin j := place; b := next end;
      of_key least
    in
    (* The loop's bounds are the same for all threads, so that Native can store several outputs at once. *)
    if 32 * block_idx_y + thread_idx_x > last_thread then ()
    else if first <= n - stretch then for k = 0 to stretch - 1 do merged.(first + k) <- take () done
    else for k = first to n - 1 do merged.(k) <- take () done
  in
  merge ~grid:(1, (last_thread / 32) + 1) ~block:32 keys merged;
  merged
[@@private]

(* `key_of` gives a key of that kind, Int32 or Int64, and `of_key` undoes it. *)
let sort_as_keys kind key_of of_key (v : 'a vector) : 'a vector =
  let n = Vector.length v in
  let threads = min (Device.cores (Device.get_default ())) (chunks n 65536) in
  (* Long stretches merge half as fast again as short ones. An odd number of cache lines keeps their ends in different
     sets of the cache. *)
  let stretch = 16 * (min 256 (n / (4096 * threads)) lor 1) in
  (* vqsort takes up to 0.12 s over the longest run, which an interrupt must wait for. Shorter runs need more merges. *)
  let length = stretch * chunks n (stretch * threads * chunks n (threads lsl 24)) in
  let rec join length keys =
    if length >= n then consume (fun keys -> written (Vector.kind v) [n] (write_map of_key keys)) keys
    else if 2 * length >= n then consume (merge_runs ~stretch length (Vector.kind v) of_key) keys
    else join (2 * length) (consume (merge_runs ~stretch length kind (code unchanged)) keys)
  in
  let keys = written kind [n] (write_map key_of v) in
  sort_runs keys length threads;
  join length keys
[@@private]

(* Zeros have one key and so have NaNs, so `sorted` has lost their signs and payloads. These come back from v, in
   order. *)
let restore_ties (v : float vector) (sorted : float vector) =
  let n = Vector.length v in
  let rec count_while p low high =
    if low = high then low
    else
      let middle = (low + high) / 2 in
      if p sorted.(middle) then count_while p (middle + 1) high else count_while p low middle
  in
  let restore p start = consume (fun ties -> Vector.blit ties 0 sorted start (Vector.length ties)) (filter p v) in
  let negatives = count_while (fun x -> x < 0.) 0 n and numbers = count_while (fun x -> x = x) 0 n in
  if negatives < n && sorted.(negatives) = 0. then restore (fun x -> x = 0.) negatives;
  if numbers < n then restore (fun x -> x <> x) numbers
[@@private]

(* Integers that are in the order of the floats, with NaN last; and the floats again. *)
let[@sarek.module] key_of_float32 (x : float32) =
  let bits = Int32.bits_of_float x in
  if x <> x then Int32.max_int else if bits < 0 then -(bits land Int32.max_int) else bits
[@@private]

let[@sarek.module] key_of_float64 (x : float64) =
  let bits = Int64.bits_of_float x in
  if x <> x then Int64.max_int else if bits < 0 then -(bits land Int64.max_int) else bits
[@@private]

let[@sarek.module] float32_of_key key =
  Int32.float_of_bits (if key < 0 then -key lor Int32.min_int else key)
[@@private]

let[@sarek.module] float64_of_key key =
  Int64.float_of_bits (if key < 0 then -key lor Int64.min_int else key)
[@@private]

let sort_by_merging (v : 'a vector) : 'a vector =
  if not (holds_floats v) then sort_as_keys (Vector.kind v) (code unchanged) (code unchanged) v
  else begin
    let sorted =
      if holds Vector.float64 v then sort_as_keys Vector.int64 (code key_of_float64) (code float64_of_key) v
      else sort_as_keys Vector.int32 (code key_of_float32) (code float32_of_key) v
    in
    restore_ties (cast v) (cast sorted);
    sorted
  end
[@@private]
