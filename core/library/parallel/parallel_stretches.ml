(* A pass of the radix sort in a CPU's manner, over eight bits.

   A block of one thread, which Native makes into scalar code, walks a stretch of keys in order. One kernel counts each
   stretch's digits, a scan of those counts, digit by digit, says where each stretch's run of each digit ends, and a
   second kernel walks backwards and fills the runs from their ends. *)

(* Short enough for a driver that stops loops after 65535 turns. *)
let stretch_length = 32768 [@@private]

let pass_by_stretches n digits_of =
  let first_of_stretch = code (fun () -> stretch_length * get_group_id 0) in
  let last_of_stretch =
    code (fun keys -> first_of_stretch () + min stretch_length (Vector.length keys - first_of_stretch ()) - 1)
  in
  let%kernel count_digits keys (shift : int32) counts =
    let%shared own = Array.create Int32 256 in
    for digit = 0 to 255 do own.(digit) <- 0 done;
    for i = first_of_stretch () to last_of_stretch keys do
      let digit = digits_of keys.(i) shift land 255 in
      own.(digit) <- own.(digit) + 1
    done;
    for digit = 0 to 255 do counts.(digit * grid_dim_x + get_group_id 0) <- own.(digit) done
  in
  let%kernel move_digits keys origins (shift : int32) ends moved_keys moved_origins =
    let%shared own = Array.create Int32 256 in
    for digit = 0 to 255 do own.(digit) <- ends.(digit * grid_dim_x + get_group_id 0) done;
    for i = last_of_stretch keys downto first_of_stretch () do
      let key = keys.(i) in
      let digit = digits_of key shift land 255 in
      let target = own.(digit) - 1 in
      own.(digit) <- target;
      moved_keys.(target) <- key;
      if Vector.length origins > 0 then moved_origins.(target) <- origins.(i)
    done
  in
  let grid = chunks n stretch_length in
  let counts = scratch Vector.int32 (256 * grid) in
  let pass (shift : int) (keys, origins) (moved_keys, moved_origins) =
    count_digits ~grid ~block:1 keys shift counts;
    consume
      (fun ends -> move_digits ~grid ~block:1 keys origins shift ends moved_keys moved_origins)
      (running_counts counts)
  in
  (8, pass, counts)
[@@private]
