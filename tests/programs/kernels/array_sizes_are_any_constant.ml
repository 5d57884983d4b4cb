(* A size may come from helpers and loops over the block's size and captured ints, and follows a capture that changes. *)
let rec power_above n p = if p >= n then p else power_above n (2 * p)
let triangle n = let total = ref 0 in for j = n downto 1 do total := !total + j done; !total
let extra = ref 0

let%kernel sizes (wanted : bool) =
  let padded = power_above block_dim_x 1 in
  if wanted then begin
    let%shared (tile : float32) = padded in
    let own = create_array (if !extra > 0 then triangle !extra else Array.length tile / 2) Local in
    if thread_idx_x = 0 then Printf.printf "%d %d %d\n" (Array.length tile) (Array.length own) own.(0)
  end

let () = List.iter (fun (block, n) -> extra := n; sizes ~grid:1 ~block true) [(5, 0); (5, 4); (5, 3); (9, 0)]

(* stdout {|
8 4 0
8 10 0
8 6 0
16 8 0
|} *)
