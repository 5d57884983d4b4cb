(* Shuffles move any plain value, and may stand under a condition that whole warps share. *)
let%kernel exchange () =
  let t = thread_idx_x in
  let (far, is_third) = warp_shuffle (Int64.of_int32 t lsl 33, t mod 3 = 0) 3 in
  let up = warp_shuffle_up t 2 and down = warp_shuffle_down t 2 and own = warp_shuffle t 40 in
  let sum = ref (float t) in
  if t < 32 then for bit = 0 to 4 do sum := !sum +. warp_shuffle_xor !sum (1 lsl bit) done;
  let ballot = if t / warp_size = 1 then warp_ballot (lane_id < 3 || t = 63) else 0 in
  let all = warp_vote_all (t < 40) and any = warp_vote_any (t = 50) in
  if lane_id = 1 || lane_id = 31 then
    Printf.printf "%d: %Ld %b, %d %d %d, %g, %x %b %b\n" t (far asr 33) is_third up down own !sum ballot all any

let () = exchange ~grid:1 ~block:64 ()

(* stdout {|
1: 3 true, 1 3 1, 496, 0 true false
31: 3 true, 29 31 31, 496, 0 true false
33: 35 false, 33 35 33, 33, 80000007 false true
63: 35 false, 61 63 63, 63, 80000007 false true
|} *)
