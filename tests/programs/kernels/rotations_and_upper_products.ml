let mix32 a b n = Int32.(logxor (mul_high a b) (add (rotate_left a n) (add (rotate_right b n) (rotate_right a 7))))
let mix64 a b n = Int64.(logxor (mul_high a b) (add (rotate_left a n) (add (rotate_right b n) (rotate_left a 40))))

let%kernel mix (a : int32 vector) (b : int64 vector) out32 out64 =
  let i = global_idx_x in
  out32.(i) <- mix32 a.(i mod 6) a.(i / 36) (i - 80);
  out64.(i) <- mix64 b.(i mod 6) b.(i / 36) (i - 80)

let () =
  Printf.printf "%lx %lx %lx\n" (Int32.mul_high (-1l) (-1l)) (Int32.rotate_left 0x80000001l 4) (Int32.rotate_right 1l 33);
  Printf.printf "%Lx %Lx\n" (Int64.mul_high (-1L) 0x100000001L) (Int64.rotate_left 0x8000000000000001L (-4));
  let a = Vector.of_list Int32 [0l; 1l; -1l; Int32.min_int; 0x9E3779B9l; 0x12345678l] in
  let b = Vector.of_list Int64 [0xFFFFFFFFL; 1L; -1L; Int64.min_int; 0x9E3779B97F4A7C15L; 0x123456789ABCDEFL] in
  let out32 = Vector.create Int32 216 and out64 = Vector.create Int64 216 in
  mix ~threads:216 a b out32 out64;
  let on_host f v = List.init 216 (fun i -> f (Vector.get v (i mod 6)) (Vector.get v (i / 36)) (i - 80)) in
  Printf.printf "%b %b\n" (Vector.to_list out32 = on_host mix32 a) (Vector.to_list out64 = on_host mix64 b)

(* stdout {|
fffffffe 18 80000000
100000000 1800000000000000
true true
|} *)
