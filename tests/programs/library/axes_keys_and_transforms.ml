let show name v =
  Printf.printf "%s:" name;
  Vector.iter (Printf.printf " %g") v;
  print_newline ()

let () =
  let m = Vector.init Float32 (70, 2) (fun i -> float (i mod 5)) in
  show "columns" (Parallel.sum_axis ~axis:0 m);
  show "by key" (Parallel.sum_by_key ~bins:2 (Vector.init Int32 140 (fun i -> Int32.of_int (i mod 3))) m);
  let spectrum = Fft.forward (Vector.of_list Float32 [1.; 2.; 3.; 4.]) in
  Vector.iter (fun z -> Printf.printf "%g%+gi " z.Complex.re z.Complex.im) spectrum;
  print_endline "|"

(* stdout {|
columns: 140 140
by key: 93 95
10+0i -2+2i -2+0i -2-2i |
|} *)
