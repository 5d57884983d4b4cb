(* What the body leaves open is decided by each launch: by its vectors, else by the width of an argument. *)
type pair = { a : int32; b : float32 } [@@sarek.type]

let%kernel reverse src dst = let i = get_global_id 0 in dst.(Vector.length dst - 1 - i) <- src.(i)
let%kernel square x = Printf.printf "%d\n" (x * x)
let%kernel third x (loudly : bool) = if loudly then Printf.printf "%.12f\n" (x /. 3.0)

let reversed kind values =
  let dst = Vector.create kind (List.length values) in
  reverse ~threads:(List.length values) (Vector.of_list kind values) dst;
  Vector.get dst 0

let () =
  Printf.printf "%g %Ld %d %g\n" (reversed Float64 [1.0; 1e200]) (reversed Int64 [1L; 5000000000L])
    (reversed UInt8 [1; 2; 255]) (reversed pair_custom [{ a = 1l; b = 1.5 }; { a = 2l; b = 2.5 }]).b;
  List.iter (fun arg -> Execute.run square ~threads:1 [arg]) [Int 100000; Int64 100000; Int32 3];
  third ~threads:1 1.0 true;
  third ~threads:1 1.0 false;
  third ~threads:1 (Float64 1.0) true

(* stdout {|
1e+200 5000000000 255 2.5
1410065408
10000000000
9
0.333333343267
0.333333333333
|} *)
