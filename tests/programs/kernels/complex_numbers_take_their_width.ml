(* Complex numbers of both widths: as fields, in a shared array, and through one of their parts. *)
type wave = { mode : int32; near : complex32; far : Complex.t } [@@sarek.type]

let%kernel reverse (waves : wave vector) z =
  z.(thread_idx_x).re <- 9.0;
  let%shared s = Array.create Complex32 2 in
  let t = thread_idx_x in
  s.(t) <- waves.(t).near;
  barrier ();
  z.(t) <- s.(1 - t);
  z.(t).im <- float waves.(t).mode;
  waves.(t).far <- Complex.add waves.(t).far Complex.one

let () =
  let tenth = { Complex.re = 0.1; im = 0.0 } and z = Vector.create Complex32 2 in
  let waves = Vector.init wave_custom 2 (fun i -> { mode = Int32.of_int i; near = { tenth with re = float i }; far = tenth }) in
  reverse ~grid:1 ~block:2 waves z;
  Vector.iter (fun { Complex.re; im } -> Printf.printf "%g %g\n" re im) z;
  let wide = Vector.of_list Complex64 [tenth; waves.(1).far] in
  Vector.blit wide 0 z 0 2;
  Printf.printf "%.10f %.10f %b\n" wide.(1).re z.(1).re (wide = z)

(* stdout {|
1 0
0 1
1.1000000000 1.1000000238 false
|} *)
