open Complex

let show z = Printf.printf "%.12g %+.12gi\n" z.re z.im
let a = { re = 3.; im = -4. } and b = { re = -1.; im = 2.5 }

let () =
  List.iter show [add a b; sub a (conj b); mul a (neg b); div a b; div b { re = 2.; im = 1. }; inv i];
  List.iter show [sqrt a; sqrt b; sqrt (neg one); sqrt zero; exp b; log a; pow a b; polar 2. 1.];
  Printf.printf "%g %g %g\n" (norm a) (norm2 a) (arg b)

(* stdout {|
2 -1.5i
4 -1.5i
-7 -11.5i
-1.79310344828 -0.48275862069i
0.1 +1.2i
0 -1i
2 -1i
0.919940868634 +1.35878298554i
0 +1i
0 +0i
-0.294724265585 +0.22016559793i
1.60943791243 -0.927295218002i
0.479946777325 -1.97404545079i
1.08060461174 +1.68294196962i
5 25 1.9513
|} *)
