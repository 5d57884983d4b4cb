(* Outcomes that no order changes, on vectors and shared arrays; and the old value that each atomic gives. *)
let%kernel crowd (ints : int32 vector) (longs : int64 vector) (singles : float32 vector) (doubles : float64 vector) =
  let%shared local = Array.create Int32 1 in
  let i = global_idx_x in
  if thread_idx_x = 0 then local.(0) <- 0;
  barrier ();
  ignore (atomic_add_int32 local 0 i);
  ignore (atomic_sub ints 1 i); ignore (atomic_min ints 2 (5 - i)); ignore (atomic_max_global_int32 ints 3 i);
  ignore (atomic_or ints 4 (1 lsl (i mod 5))); ignore (atomic_xor ints 5 (i + 1)); ignore (atomic_dec ints 6);
  ignore (atomic_add_int64 longs 0 (Int64.of_int32 i lsl 32)); ignore (atomic_inc longs 1);
  ignore (atomic_add_float32 singles 0 0.5); ignore (atomic_add doubles 0 1e10);
  barrier ();
  if thread_idx_x = 0 then ignore (atomic_add ints 0 local.(0))

let%kernel alone (cell : int32 vector) =
  let a = atomic_exch cell 0 12 in
  let b = atomic_and cell 0 6 in
  let c = atomic_cas cell 0 5 99 in
  let d = atomic_cas cell 0 4 7 in
  Printf.printf "%d %d %d %d %d\n" a b c d (atomic_inc cell 0)

let () =
  let ints = Vector.create Int32 7 and longs = Vector.create Int64 2 in
  let singles = Vector.create Float32 1 and doubles = Vector.create Float64 1 in
  crowd ~grid:2 ~block:20 ints longs singles doubles;
  Vector.iter (Printf.printf "%ld ") ints;
  Printf.printf "%Ld %Ld %g %g\n" longs.(0) longs.(1) singles.(0) doubles.(0);
  alone ~threads:1 (Vector.of_list Int32 [3l])

(* stdout {|
780 -780 -34 39 31 40 -40 3350074490880 40 20 4e+11
3 12 4 4 7
|} *)
