(* Every function of Complex gives in a kernel what it gives on the host, to the precision of the vector's kind. *)
let functions z w =
  let open Complex in
  let real x = { re = x; im = 0.0 } in
  function
  | 0 -> add (neg z) (sub (conj w) i)
  | 1 -> mul z w
  | 2 -> div z w
  | 3 -> inv z
  | 4 -> sqrt z
  | 5 -> exp z
  | 6 -> log z
  | 7 -> pow z w
  | 8 -> polar (norm z) (arg w)
  | _ -> if z = w then zero else add one (real (norm2 z))

let%kernel apply z out =
  let k = get_global_id 0 and n = get_global_id 1 in
  out.(n, k) <- functions z.(n) z.((n + 1) mod Vector.length z) k

let inputs = List.map (fun (re, im) -> { Complex.re; im }) [(1.5, -0.25); (-0.75, 2.0); (0.0, -1.0); (-3.0, 0.5)]

let () =
  List.iter
    (fun (kind, tolerance) ->
      let z = Vector.of_list kind inputs and out = Vector.create kind (4, 10) and close = ref 0 in
      apply ~threads:(10, 4) z out;
      for n = 0 to 3 do
        for k = 0 to 9 do
          let wanted = functions z.(n) z.((n + 1) mod 4) k in
          if Complex.norm (Complex.sub out.(n, k) wanted) <= tolerance *. Complex.norm wanted then incr close
        done
      done;
      Printf.printf "%d\n" !close)
    [(Complex32, 2e-6); (Complex64, 4e-15)]

(* As a field, in a shared array, and through one of its parts. *)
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
40
40
1 0
0 1
1.1000000000 1.1000000238 false
|} *)
