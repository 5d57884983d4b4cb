(* Composing the maps x -> a x + b is associative, but does not commute. *)
type affine = { a : int32; b : int32 } [@@sarek.type]

let compose f g = { a = Int32.mul g.a f.a; b = Int32.add (Int32.mul g.a f.b) g.b }
let identity = { a = 1l; b = 0l }
let counts v = String.concat " " (List.map Int32.to_string (Vector.to_list v))

let () =
  let n = 4100 in
  let steps = Vector.init affine_custom n (fun i -> { a = Int32.of_int (2 * i + 3); b = Int32.of_int i }) in
  let running = snd (List.fold_left_map (fun f g -> (compose f g, compose f g)) identity (Vector.to_list steps)) in
  Printf.printf "scan %b\n" (Vector.to_list (Parallel.scan compose identity steps) = running);
  Printf.printf "reduce %b\n" (Parallel.reduce compose identity steps = List.nth running (n - 1));
  let v = Vector.init Float32 n (fun i -> float (i mod 10)) in
  Printf.printf "sum %g, dot %g\n" (Parallel.sum v) (Parallel.dot v v);
  v.(0) <- nan;
  v.(4099) <- infinity;
  Printf.printf "argmin %d\n" (Parallel.argmin v);
  Printf.printf "histogram %s\n" (counts (Parallel.histogram ~range:(0.0, 9.0) ~bins:3 v));
  let limit = 8.5 in
  let kept = Parallel.filter (fun x -> x > limit) v in
  Printf.printf "filter %d, from %g to %g\n" (Vector.length kept) kept.(0) kept.(409)

(* stdout {|
scan true
reduce true
sum 18450, dot 116850
argmin 10
histogram 1229 1230 1639
filter 410, from 9 to inf
|} *)
