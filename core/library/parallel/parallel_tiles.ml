(* A pass of the radix sort in a GPU's manner, over four bits, for a device without warp operations of its own.

   A block of 128 threads takes a tile of 1664 keys. One kernel counts each tile's digits, and a scan of those counts,
   digit by digit, gives the place of each tile's run of each digit. A second kernel sorts a tile in shared memory, so
   that it writes whole runs. A thread ranks 13 keys: an odd stride avoids bank conflicts, and under 16 lets one int64
   hold the thread's sixteen counters. *)

let[@sarek.module] each_in_tile n visit =
  let start = 1664 * get_group_id 0 in
  for k = 0 to 12 do
    let place = 128 * k + get_local_id 0 in
    let i = start + place in
    if i >= 0 && i < n then visit place i
  done
[@@private]

let digit_counter ~digits ~share digit_of =
  let digits = constant digits and share = constant share in
  let%kernel count_digits keys (shift : int32) counts =
    let%shared own = Array.create Int32 (digits ()) in
    let t = get_local_id 0 and n = Vector.length keys in
    let own_digits = create_array (share ()) Local and start = share () * get_local_size 0 * get_group_id 0 in
    let index k = start + get_local_size 0 * k + t in
    (* All the loads come first, so that they are in flight together. *)
    for k = 0 to share () - 1 do own_digits.(k) <- digit_of keys.(max 0 (min (index k) (n - 1))) shift done;
    if t < digits () then own.(t) <- 0;
    barrier ();
    for k = 0 to share () - 1 do
      if index k >= 0 && index k < n then ignore (atomic_inc own (own_digits.(k) land (digits () - 1)))
    done;
    barrier ();
    if t < digits () then counts.(t * grid_dim_x + get_group_id 0) <- own.(t)
  in
  count_digits
[@@private]

(* Where a thread's counter of a digit lies. The gaps keep the scan's threads on different banks. *)
let[@sarek.module] counter digit t = let k = 128 * digit + t in k + k lsr 4 [@@private]

(* Replaces each of the block's counts with the sum of those before it. A thread owns `share` of them from
   `first`, as far as they lie below `limit`. *)
let[@sarek.module] scan_counts counts first share limit =
  let%shared sums = Array.create Int32 256 in
  let t = get_local_id 0 and own = ref 0 in
  let each_own visit = for k = 0 to share - 1 do if first + k < limit then visit (first + k) done in
  each_own (fun i -> own := !own + counts.(i));
  let through = ref !own in
  for step = 0 to 6 do
    let side = 128 * (step land 1) and distance = 1 lsl step in
    sums.(side + t) <- !through;
    barrier ();
    if t >= distance then through := !through + sums.(side + (t - distance))
  done;
  let before = ref (!through - !own) in
  each_own (fun i ->
      let count = counts.(i) in
      counts.(i) <- !before;
      before := !before + count);
  !through
[@@private]

(* A block for each digit. *)
let%kernel place_runs (tiles : int32) (counts : int32 vector) (totals : int32 vector) =
  let share = (tiles + 127) / 128 and row = tiles * get_group_id 0 in
  let total = scan_counts counts (row + share * get_local_id 0) share (row + tiles) in
  if get_local_id 0 = 127 then totals.(get_group_id 0) <- total
[@@private]

(* `origins` says where each key began, and is empty if nobody asks. *)
let digit_mover digit_of =
  let%kernel move_digits keys origins (shift : int32) starts totals moved_keys moved_origins =
    let%shared tile = create_array 1664 Shared in
    let%shared order = Array.create Int32 1664 in
    let%shared counters = Array.create Int32 2176 in
    let%shared offsets = Array.create Int32 16 in
    let n = Vector.length keys and t = get_local_id 0 and start = 1664 * get_group_id 0 in
    let field packed digit = Int64.to_int32 (packed lsr (4 * digit)) land 15 in
    let rank_keys visit =
      let packed = ref 0L in
      for k = 0 to 12 do
        let place = 13 * t + k in
        if place < n - start then begin
          let digit = digit_of tile.(place) shift in
          visit place digit (field !packed digit);
          packed := !packed + (1L lsl (4 * digit))
        end
      done;
      !packed
    in
    each_in_tile n (fun place i -> tile.(place) <- keys.(i));
    barrier ();
    let packed = rank_keys (fun _ _ _ -> ()) in
    for digit = 0 to 15 do counters.(counter digit t) <- field packed digit done;
    barrier ();
    ignore (scan_counts counters (17 * t) 16 2176);
    barrier ();
    ignore (rank_keys (fun place digit rank -> order.(counters.(counter digit t) + rank) <- place));
    if t < 16 then begin
      let run = ref starts.(t * grid_dim_x + get_group_id 0) in
      for digit = 0 to 14 do if digit < t then run := !run + totals.(digit) done;
      offsets.(t) <- !run - counters.(counter t 0)
    end;
    barrier ();
    each_in_tile n (fun place _ ->
        let from = order.(place) in
        let key = tile.(from) in
        let target = offsets.(digit_of key shift) + place in
        moved_keys.(target) <- key;
        if Vector.length origins > 0 then moved_origins.(target) <- origins.(start + from))
  in
  move_digits
[@@private]

(* A tile has `share` keys for each of a block's threads. *)
let tiled_pass ~bits ~threads ~share n digit_of (move_digits : kernel) =
  let digits = 1 lsl bits and grid = chunks n (threads * share) in
  let count_digits = digit_counter ~digits ~share digit_of in
  let counts = scratch Vector.int32 (digits * grid) and totals = scratch Vector.int32 digits in
  let pass (shift : int) (keys, origins) (moved_keys, moved_origins) =
    count_digits ~grid ~block:threads keys shift counts;
    place_runs ~grid:digits ~block:128 grid counts totals;
    move_digits ~grid ~block:threads keys origins shift counts totals moved_keys moved_origins
  in
  (bits, pass, counts)
[@@private]

let pass_by_tiles n digits_of =
  let digit_of = code (fun key shift -> digits_of key shift land 15) in
  tiled_pass ~bits:4 ~threads:128 ~share:13 n digit_of (digit_mover digit_of)
[@@private]
