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

(* stdout {|
40
40
|} *)
