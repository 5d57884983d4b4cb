(* The same text is run by the host and by a kernel, on the corners of both widths. *)
let narrow which a b =
  let open Int32 in
  match which with
  | 0 -> unsigned_div a b | 1 -> unsigned_rem a b | 2 -> of_int (unsigned_compare a b) | 3 -> of_int (compare a b)
  | 4 -> div a b | 5 -> rem a b | 6 -> logxor (lognot a) (logor (neg b) (logand a b))
  | 7 -> add (shift_left a 3) (sub (shift_right a 5) (shift_right_logical b 7))
  | 8 -> of_int (100 * popcount a + clz b)
  | _ -> mul (min (succ a) (abs b)) (max (pred a) minus_one)

let wide which a b =
  let open Int64 in
  match which with
  | 0 -> unsigned_div a b | 1 -> unsigned_rem a b | 2 -> of_int (unsigned_compare a b) | 3 -> of_int (compare a b)
  | 4 -> div a b | 5 -> rem a b | 6 -> logxor (lognot a) (logor (neg b) (logand a b))
  | 7 -> add (shift_left a 35) (sub (shift_right a 5) (shift_right_logical b 47))
  | 8 -> of_int (100 * popcount a + clz b)
  | _ -> mul (min (succ a) (abs b)) (max (pred a) minus_one)

let agreements kind f values =
  let v = Vector.of_list kind values and n = List.length values in
  let out = Vector.create kind (10, n, n) and count = ref 0 in
  let all = [%kernel fun () ->
    out.(global_idx_z, global_idx_y, global_idx_x) <- f global_idx_z v.(global_idx_y) v.(global_idx_x)] in
  Execute.run all ~threads:(n, n, 10) [];
  Vector.iteri (fun i r -> if r = f (i / (n * n)) v.(i / n mod n) v.(i mod n) then incr count) out;
  Printf.printf "%d of %d\n" !count (10 * n * n)

let%kernel count_bits () =
  Printf.printf "%d %d %d %d %d %d\n" (popcount 0xF0F0F0F0) (popcount (-1L)) (clz 1) (clz 0) (clz 0L) (1 lsl 33)

let () =
  agreements Int32 narrow [1l; -1l; 7l; -7l; 1000l; Int32.max_int; Int32.min_int];
  agreements Int64 wide [1L; -1L; 7L; -7L; 5000000000L; Int64.max_int; Int64.min_int];
  count_bits ~threads:1 ()

(* stdout {|
490 of 490
490 of 490
16 64 31 32 64 2
|} *)
