(* The later types hide the fields and a constructor of the earlier ones, which the places still call for. *)
type narrow = { x : float32; y : float32 } [@@sarek.type]
type state = Off | At of narrow [@@sarek.type]
type wide = { x : float64; y : float64 } [@@sarek.type]
type switch = Off | On [@@sarek.type]

let%kernel fill (points : narrow vector) (states : state vector) =
  let i = global_idx_x in
  let sum (p : narrow) = p.x +. p.y in
  let origin : narrow = { x = 0.0; y = 0.0 } in
  points.(i) <- (if i = 0 then { x = sum { x = 1.0; y = 2.0 }; y = 0.1 } else origin);
  states.(i) <- (match i with 0 -> At { x = 5.0; y = 6.0 } | _ -> Off);
  let plain = { x = 0.1; y = 0.0 } in
  Printf.printf "%b %g %.9f\n" (states.(i) = Off) points.(i).x plain.x

let () = fill ~threads:2 (Vector.create narrow_custom 2) (Vector.create state_custom 2)
(* stdout {|
false 3 0.100000000
true 0 0.100000000
|} *)
