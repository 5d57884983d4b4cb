(* A pass of the radix sort over eight bits, for a device whose warps can vote.

   It counts and places runs as the pass by tiles does. A block of 256 threads then sorts its tile in shared memory.
   Each warp ranks a stretch of the tile, 32 keys at a time: eight ballots tell a lane which others have its digit, and
   the last of those adds their number to the warp's counter of that digit. *)

let[@sarek.module] lanes_with_digit digit =
  let lanes = ref (-1) in
  for bit = 0 to 7 do
    let is_set = digit land (1 lsl bit) <> 0 in
    let votes = warp_ballot is_set in
    lanes := !lanes land (if is_set then votes else lnot votes)
  done;
  !lanes
[@@private]

let[@sarek.module] sum_before count = block_scan ( + ) count - count [@@private]

(* Masks and clamps that change nothing let every index be proved, so that no launch has to be waited for. *)
let warp_mover ~share ~has_origins digit_of =
  let each_key = unrolled share and share = constant share and has_origins = constant (if has_origins then 1 else 0) in
  let%kernel move_digits keys origins (shift : int32) starts totals moved_keys moved_origins =
    let size = 256 * share () and has_origins = has_origins () = 1 in
    let%shared tile = create_array size Shared in
    let%shared tile_origins = Array.create Int32 (if has_origins then size else 1) in
    let%shared counters = Array.create Int32 (8 * 256) in
    let%shared offsets = Array.create Int32 256 in
    let own_keys = create_array (share ()) Local and ranks = create_array (share ()) Local in
    let last = Vector.length keys - 1 and t = get_local_id 0 and start = size * get_group_id 0 in
    let warp = t lsr 5 in
    let source k = start + 32 * (share () * warp + k) + lane_id in
    (* Places past the end rank after every key. *)
    let digit_at k = if source k <= last then digit_of own_keys.(k) shift else 255 in
    each_key (fun k -> own_keys.(k) <- keys.(min (source k) last));
    let run_start = starts.(t * grid_dim_x + get_group_id 0) in
    for w = 0 to 7 do counters.(256 * w + t) <- 0 done;
    let run_start = run_start + sum_before totals.(t) in
    barrier ();
    each_key (fun k ->
        let digit = digit_at k in
        let peers = lanes_with_digit digit in
        let leader = 31 - clz peers and among_peers = popcount (peers land lnot (-1 lsl lane_id)) in
        let earlier = if lane_id = leader then atomic_add counters (256 * warp + digit) (among_peers + 1) else 0 in
        ranks.(k) <- warp_shuffle earlier (leader land 31) + among_peers);
    barrier ();
    let count = ref 0 in
    for w = 0 to 7 do count := !count + counters.(256 * w + t) done;
    let place = ref (sum_before !count) in
    offsets.(t) <- run_start - !place;
    for w = 0 to 7 do
      let count = counters.(256 * w + t) in
      counters.(256 * w + t) <- !place;
      place := !place + count
    done;
    barrier ();
    each_key (fun k ->
        let place = (counters.(256 * warp + digit_at k) + ranks.(k)) land (size - 1) in
        tile.(place) <- own_keys.(k);
        if has_origins then tile_origins.(place) <- origins.(min (source k) last));
    barrier ();
    each_key (fun k ->
        let place = 256 * k + t in
        let key = tile.(place) in
        let target = max 0 (min last (offsets.(digit_of key shift) + place)) in
        if start + place <= last then begin
          moved_keys.(target) <- key;
          if has_origins then moved_origins.(target) <- tile_origins.(place)
        end)
  in
  move_digits
[@@private]

let pass_by_warps ~share ~has_origins n digits_of =
  let digit_of = code (fun key shift -> digits_of key shift land 255) in
  tiled_pass ~bits:8 ~threads:256 ~share n digit_of (warp_mover ~share ~has_origins digit_of)
[@@private]
