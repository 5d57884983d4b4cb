(* A sort of plain keys for Native. The keys become integers of the same order, each core sorts a run of those with vqsort,
   and rounds of merges join the runs. *)

(* Merges each pair of runs, whose length is a multiple of 128. A thread finds by bisection how many of the outputs before
   its own 256 come from the left run. A run that is used up reads as `greatest`, which at worst ties with a real key. *)
let merge_runs greatest length keys =
  let n = Vector.length keys in
  let merged = fresh (Vector.kind keys) n in
  let%kernel merge keys merged =
    let first = 256 * get_global_id 0 in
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
      least
    in
    if first <= n - 256 then for k = 0 to 255 do merged.(first + k) <- take () done
    else for k = first to n - 1 do merged.(k) <- take () done
  in
  merge ~threads:(chunks n 256) keys merged;
  merged
[@@private]

(* It takes over `keys`, a new vector of int32s or int64s. A run takes about 30 ms at most, which an interrupt waits for. *)
let sort_integers (keys : 'a vector) =
  let n = Vector.length keys and threads = min (Device.cores (Device.get_default ())) (chunks (Vector.length keys) 65536) in
  let length = 128 * chunks n (128 * threads * chunks n (threads lsl 22)) in
  let greatest : 'a = if holds Vector.int32 keys then cast Int32.max_int else cast Int64.max_int in
  let rec join length keys = if length >= n then keys else join (2 * length) (consume (merge_runs greatest length) keys) in
  sort_runs keys length threads;
  join length keys
[@@private]

(* Zeros have one key and so have NaNs, so `sorted` has lost their signs and payloads. These come back from v, in order. *)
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

let[@sarek.module] float32_of_key key = Int32.float_of_bits (if key < 0 then -key lor Int32.min_int else key) [@@private]
let[@sarek.module] float64_of_key key = Int64.float_of_bits (if key < 0 then -key lor Int64.min_int else key) [@@private]

let sort_by_merging (v : 'a vector) : 'a vector =
  let keys_as kind key_of = let keys = fresh kind (Vector.length v) in write_map key_of v keys; keys in
  let through kind key_of of_key =
    let sorted = consume (map_to (Vector.kind v) of_key) (sort_integers (keys_as (cast kind) key_of)) in
    restore_ties (cast v) (cast sorted);
    sorted
  in
  if holds Vector.float64 v then through Vector.int64 (code key_of_float64) (code float64_of_key)
  else if holds_floats v then through (cast Vector.int32) (code key_of_float32) (code float32_of_key)
  else sort_integers (keys_as (Vector.kind v) (code unchanged))
[@@private]
