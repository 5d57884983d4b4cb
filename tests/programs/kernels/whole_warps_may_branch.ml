(* A warp operation may stand under any condition that whole warps share. Each kernel sums the rows that it takes. *)
let[@sarek.module] sum_row (v : int32 vector) (sums : int32 vector) row =
  let total = ref v.(32 * row + lane_id) and distance = ref 16 in
  while !distance > 0 do
    total := !total + warp_shuffle_down !total !distance;
    distance := !distance / 2
  done;
  if lane_id = 0 then sums.(row) <- !total

let%kernel by_quotient v sums n = let row = global_idx_x / 32 in if row < n then sum_row v sums row

let%kernel by_others v sums n =
  let g = block_idx_x * block_dim_x + thread_idx_x in
  if g < 32 * (n - 3) then sum_row v sums (g lsr 5)
  else if g - lane_id = 32 * (n - 2) || g - g mod 32 = 32 * n then sum_row v sums (g / warp_size)

let%kernel by_rows v sums n =
  let row = ref (block_idx_x * block_dim_y + thread_idx_y) in
  while !row < n do
    if v.(32 * !row) <> 64 then sum_row v sums !row;
    row := !row + grid_dim_x * block_dim_y
  done

let show launch =
  let sums = Vector.create Int32 6 in
  launch (Vector.init Int32 192 Int32.of_int) sums;
  Vector.iter (Printf.printf " %ld") sums;
  print_newline ()

let () =
  show (fun v sums -> by_quotient ~grid:2 ~block:128 v sums 5);
  show (fun v sums -> by_others ~grid:3 ~block:64 v sums 5);
  show (fun v sums -> by_rows ~grid:2 ~block:(32, 2) v sums 6)

(* stdout {|
 496 1520 2544 3568 4592 0
 496 1520 0 3568 0 5616
 496 1520 0 3568 4592 5616
|} *)
