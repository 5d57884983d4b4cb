(* ref, mut and mutable make the same thing, which is read with or without ! and gives its value as a number. *)
let%kernel spell (out : int32 vector) =
  let a = ref 1 and b = mut 10 in
  let mutable c = 100 in
  let double x = 2 * x in
  a := !a + a;
  b := double b;
  c := c + 1;
  incr a; incr b; decr c;
  let before = a in
  a := 50;
  let pair = ref (1, 2) in
  pair := (snd !pair, fst !pair);
  let next () = incr c; !c in
  out.(0) <- before; out.(1) <- a; out.(2) <- !b; out.(3) <- fst pair;
  (* Operands are computed from right to left, as on the host. *)
  out.(4) <- next () - next ()

let out = Vector.create Int32 5
let () = spell ~threads:1 out; Vector.iter (Printf.printf "%ld\n") out

(* stdout {|
3
50
21
2
1
|} *)
